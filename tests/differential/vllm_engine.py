"""Starts vLLM as far as its cache plan: its own parser, configuration, workers, model classes and planner.

Import this after vllm_without_gpu.simulate(). Each pipeline stage is one process, which stands for its first rank.
"""

from __future__ import annotations

import contextlib
import importlib
import multiprocessing
import traceback
import types
from collections.abc import Iterable
from multiprocessing.connection import Connection
from typing import Any
from unittest import mock

import torch
from torch.testing._internal.distributed.fake_pg import FakeStore
from vllm.config import set_current_vllm_config
from vllm.distributed import parallel_state
from vllm.distributed.eplb.eplb_state import EplbState
from vllm.distributed.kv_transfer.kv_connector.v1.offloading.config import build_offloading_config
from vllm.engine.arg_utils import AsyncEngineArgs
from vllm.entrypoints.common.cli_args import make_arg_parser
from vllm.lora.layers import fused_moe
from vllm.model_executor.model_loader.default_loader import DefaultModelLoader
from vllm.model_executor.models import registry
from vllm.model_executor.models.utils import process_eagle_weight
from vllm.model_executor.offloader import get_offloader
from vllm.model_executor.offloader.uva import UVAOffloader
from vllm.platforms import current_platform
from vllm.usage.usage_lib import UsageContext
from vllm.utils.argparse_utils import FlexibleArgumentParser
from vllm.v1.engine.core import EngineCore
from vllm.v1.executor.abstract import Executor
from vllm.v1.kv_offload.cpu.spec import CPUOffloadingSpec
from vllm.v1.worker.gpu_worker import Worker
from vllm.v1.worker.worker_base import CompilationTimes

from calculator import Json
from without_gpu import ShapesOnly, patch, returning

PARSER = make_arg_parser(FlexibleArgumentParser())


class WorkerError(Exception):
    pass


def skip_what_needs_files_or_a_gpu() -> None:
    def load_weights(loader: object, model: Any, config: Any) -> None:
        # A head with a vocabulary of its own has its output layer in its checkpoint.
        if getattr(config.hf_config, "draft_vocab_size", None) not in (None, config.get_vocab_size()):
            process_eagle_weight(model, "lm_head.weight")

    def offload(*args: Any, **kwargs: Any) -> Any:
        with mock.patch.object(torch.nn.Parameter, "is_meta", False):  # it passes over parameters with no storage
            return move_to_host(*args, **kwargs)

    def adapt_experts(adapter: Any, layer: Any) -> None:
        # The adapter wants the kernel that repacking the weights would have chosen.
        kernel = mock.MagicMock(is_monolithic=False, impl=mock.MagicMock(spec=fused_moe.FusedMoEKernelModularImpl))
        patch(layer.routed_experts.quant_method, moe_kernel=kernel)
        patch(layer.routed_experts, _ensure_moe_quant_config_init=nothing)
        patch(layer, _replace_quant_method=nothing)
        construct_adapter(adapter, layer)

    nothing = returning(None)
    move_to_host, construct_adapter = UVAOffloader._maybe_offload_to_cpu, fused_moe.FusedMoEWithLoRA.__init__
    patch(registry, _run_in_subprocess=lambda function: function())
    patch("vllm.model_executor.model_loader.base_loader", process_weights_after_loading=nothing,
          finalize_layerwise_processing=nothing)
    patch(DefaultModelLoader, load_weights=load_weights)
    patch(type(current_platform), get_accelerator_view_from_cpu_tensor=staticmethod(lambda tensor: tensor))
    patch(UVAOffloader, _maybe_offload_to_cpu=offload)
    patch(fused_moe.FusedMoEWithLoRA, __init__=adapt_experts, set_mapping=nothing)
    patch(EplbState, add_model=nothing, start_async_loop=nothing)
    patch(fused_moe, FusedMoEModularMethod=nothing)


def import_model_classes(architectures: list[str]) -> None:
    for name in architectures:
        if name in registry.ModelRegistry.models:
            with contextlib.suppress(NotImplementedError):  # on this platform; a line that uses it is refused
                registry.ModelRegistry.models[name].load_model_cls()
    for module in ("vllm.v1.worker.gpu.model_runner", "vllm.model_executor.layers.quantization.fp8",
                   "vllm.v1.attention.backends.flashinfer", "vllm.v1.attention.backends.flex_attention"):
        importlib.import_module(module)


def flags() -> list[Json]:
    """Every spelling of every flag of `vllm serve`, and how many values it takes."""
    def values(action: Any) -> str:
        return {0: "none", None: "one", "?": "optional"}.get(action.nargs, "list")

    return [{"names": action.option_strings, "values": values(action)} for action in PARSER._actions
            if action.option_strings]


def join_process_groups(config: Any, stage: int) -> None:
    parallel = config.parallel_config
    if parallel.data_parallel_size == 1 or not config.model_config.is_moe:
        parallel.reconfigure_for_independent_dp_rank()
    parallel.rank = stage * parallel.tensor_parallel_size
    size = parallel.world_size_across_dp
    torch.distributed.init_process_group("fake", store=FakeStore(), rank=parallel.rank, world_size=size)
    new_group, construct = torch.distributed.new_group, parallel_state.GroupCoordinator.__init__

    def construct_alone(group: Any, group_ranks: object, local_rank: int, *args: Any, **kwargs: Any) -> None:
        construct(group, group_ranks, local_rank, "fake", False, False, kwargs.get("group_name"))
        group.device_communicator = mock.MagicMock()

    patch(torch.distributed, new_group=lambda ranks=None, **options: new_group(ranks, backend="fake"))
    patch(parallel_state.GroupCoordinator, __init__=construct_alone)
    patch(parallel_state, _WORLD=parallel_state.init_world_group(list(range(size)), 0, "fake"), _NODE_COUNT=1)
    parallel_state.initialize_model_parallel(parallel.tensor_parallel_size, parallel.pipeline_parallel_size,
                                             parallel.prefill_context_parallel_size,
                                             parallel.decode_context_parallel_size, backend="fake")


def distinct_bytes(tensors: Iterable[Any]) -> int:
    return sum({tensor.untyped_storage()._cdata: tensor.nbytes for tensor in tensors}.values())


class SimulatedWorker(Worker):  # type: ignore[misc]
    def start(self) -> None:
        current_platform.check_if_supports_dtype(self.model_config.dtype)
        self.device = self.device_config.device = torch.device("meta")
        join_process_groups(self.vllm_config, stage=self.rank)
        self._init_workspace_and_model_runner()
        self.model_runner.load_model()
        current_platform.update_block_size_for_backend(self.vllm_config)

    def determine_available_memory(self) -> Any:
        return self.cache_config.kv_cache_memory_bytes

    def initialize_from_config(self, plans: list[Any]) -> None:
        """Builds the attention back ends, which check the plan's block sizes."""
        plan = plans[self.rank]
        self.cache_config.num_gpu_blocks = plan.num_blocks
        self.cache_config.hash_block_size = plan.hash_block_size
        self.cache_config.cache_hit_alignment_tokens = plan.cache_hit_alignment_tokens
        self.model_runner.initialize_kv_cache(plan, is_profiling=False)

    def compile_or_warm_up_model(self) -> Any:
        return CompilationTimes(language_model=0, encoder=0)

    def weight_bytes(self) -> int:
        """Parameters as they are created, before any repacking; with a draft's and the adapters' slots."""
        models = [self.model_runner.get_model(), getattr(self.model_runner.speculator, "model", None)]
        modules = [module for model in models if isinstance(model, torch.nn.Module) for module in model.modules()]
        on_gpu = [module for module in modules if "HostEmbedding" not in type(module).__name__]  # an n-gram table
        tensors = [parameter for module in on_gpu for parameter in module.parameters(recurse=False)]
        for module in modules:
            for name, slots in vars(module).items():
                if "lora" in name and name.endswith("stacked"):
                    listed = slots if isinstance(slots, (list, tuple)) else [slots]
                    tensors += [slot for slot in listed if slot is not None and slot._base is None]
        return distinct_bytes(tensors) - int(getattr(get_offloader(), "cpu_offload_bytes", 0))


def serve_calls(config: Any, stage: int, engine: Connection) -> None:
    with ShapesOnly(), set_current_vllm_config(config):
        worker = SimulatedWorker(config, local_rank=0, rank=stage, distributed_init_method="")
        while True:
            method, args = engine.recv()
            try:
                engine.send(getattr(worker, method)(*args))
            except Exception:
                engine.send(WorkerError(traceback.format_exc()))


class SimulatedExecutor(Executor):  # type: ignore[misc]
    def _init_executor(self) -> None:
        self.stages = []
        for stage in range(self.parallel_config.pipeline_parallel_size):
            ours, theirs = multiprocessing.Pipe()
            multiprocessing.get_context("fork").Process(target=serve_calls, args=(self.vllm_config, stage, theirs),
                                                        daemon=True).start()
            theirs.close()
            self.stages.append(ours)
        self.collective_rpc("start")

    def collective_rpc(self, method: str, args: tuple[Any, ...] = ()) -> list[Any]:
        results = []
        for stage in self.stages:
            stage.send((method, args))
            results.append(stage.recv())
            if isinstance(results[-1], WorkerError):
                raise results[-1]
        return results

    def check_health(self) -> None:
        pass


def start(arguments: list[str]) -> Json:
    """What `vllm serve` logs for these arguments, which must state the cache's size. Raises what stops it."""
    parsed = PARSER.parse_args(["--skip-tokenizer-init", *arguments])
    config = AsyncEngineArgs.from_cli_args(parsed).create_engine_config(UsageContext.OPENAI_API_SERVER)
    executor = SimulatedExecutor(config)
    core = types.SimpleNamespace(model_executor=executor, collective_rpc=executor.collective_rpc)
    plan = EngineCore._initialize_kv_caches(core, config)
    figures = {
        "max_model_len": config.model_config.max_model_len,
        "num_blocks": plan.num_blocks,
        "blocks_per_request": sum(group.max_allocated_blocks_per_request(config) for group in plan.kv_cache_groups),
        "kv_cache_tokens": config.cache_config.kv_cache_size_tokens,
        "weights": executor.collective_rpc("weight_bytes"),
    }
    if config.cache_config.kv_offloading_size and len(plan.kv_cache_groups) == 1:
        host = build_offloading_config(config, plan)
        figures["host_cache_tokens"] = CPUOffloadingSpec(host).num_chunks * host.groups[0].tokens_per_block
    return figures
