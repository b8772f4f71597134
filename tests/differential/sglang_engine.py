"""Starts SGLang's scheduler as far as its pools, and reads the figures that it would log."""

from __future__ import annotations

import argparse
import functools
import importlib
import types
from dataclasses import dataclass, field
from typing import Any

import torch
import torch.distributed
from sglang.srt import runtime_context, server_args
from sglang.srt.distributed import parallel_state
from sglang.srt.managers import scheduler
from sglang.srt.model_loader import loader

from calculator import Json
from sglang_without_gpu import change_card, remembering_functions
from without_gpu import CARDS, ShapesOnly, patch, returning

SKIPPED_STEPS = ("init_soft_watchdog", "init_metrics_collector", "init_ipc_channels", "init_idle_sleeper",
                 "init_tokenizer", "init_mamba_backend", "init_all_attention_backends", "init_all_cuda_graphs",
                 "init_streams")
VALUES: dict[object, str] = {0: "none", None: "one", "?": "optional", "+": "list", "*": "list"}


class PoolsAreBuilt(BaseException):
    """Stops the scheduler, which it carries, before it would serve."""


@dataclass
class Rank:
    """The first rank of a pipeline stage. Stages take the least of some figures, which `agreed` holds in order."""

    free_before: int
    free_after: int
    stage: int = 0
    agreed: list[int] = field(default_factory=list)
    offered: list[int] = field(default_factory=list)
    loaded: bool = False

    def free_memory(self, *args: object) -> tuple[int, int]:
        return self.free_after if self.loaded else self.free_before, self.free_before

    def all_reduce(self, tensor: Any, op: object = None, **kwargs: object) -> None:
        if op == torch.distributed.ReduceOp.MIN and tensor.dtype == torch.int64 and tensor.dim() == 0:
            self.offered.append(int(tensor))
            if len(self.offered) <= len(self.agreed):
                tensor.fill_(self.agreed[len(self.offered) - 1])


def skip_what_needs_files_or_a_gpu() -> None:
    def stop(self: Any) -> None:
        raise PoolsAreBuilt(self)

    def plain_group(self: Any, *args: Any, **kwargs: Any) -> None:
        make_group(self, *args, **{name: False if name.startswith("use_") else kwargs[name] for name in kwargs})

    nothing, make_group = returning(None), parallel_state.GroupCoordinator.__init__
    patch(parallel_state.GroupCoordinator, __init__=plain_group)
    patch(scheduler.Scheduler, emit_metrics_constants=stop, **dict.fromkeys(SKIPPED_STEPS, nothing))
    patch(scheduler, prewarm_graph_pool_borrow=nothing, refresh_deep_gemm_layout_memory_budget=nothing)
    patch(scheduler.Scheduler, forward_stream=None)
    patch("sglang.srt.distributed.bootstrap", _prewarm_nccl=nothing, _prewarm_lm_head_all_to_all=nothing,
          monkey_patch_p2p_access_check=nothing, initialize_attn_tp_push_comm=nothing,
          maybe_init_shared_mooncake_transfer_engine=nothing)
    patch("sglang.srt.managers.tp_worker", broadcast_pyobj=lambda value, *args, **kwargs: value, get_tokenizer=nothing,
          get_processor=nothing, get_tokenizer_from_processor=nothing)
    runner = importlib.import_module("sglang.srt.model_executor.model_runner")
    patch(runner, reserve_rope_cache_for_long_sequences=nothing)
    patch(runner.ModelRunner, maybe_precompile_model_kernels_after_loading=nothing, prewarm_sampling=nothing,
          maybe_init_expert_location_metadata=nothing)
    patch(importlib.import_module("sglang.srt.speculative.eagle_worker_v2").EAGLEWorkerV2, prewarm_sampling=nothing)
    patch(importlib.import_module("sglang.srt.mem_cache.memory_pool").MHATokenToKVPool,
          _init_kv_copy_and_warmup=nothing)
    patch("sglang.srt.distributed.device_communicators.symm_workspace", is_symm_workspace_supported=returning(False))
    host = importlib.import_module("sglang.srt.mem_cache.pool_host.common")
    patch(host, _cuda_host_register=nothing)
    patch(host.HostTensorAllocator,
          allocate=lambda self, dims, dtype, device: torch.empty(dims, dtype=dtype, device="meta"))
    importlib.import_module("sglang.srt.models.registry")
    remembering_functions()

    # Working out the flags' types takes a quarter of each start, so it is done once, here.
    structs = importlib.import_module("msgspec.structs")
    patch(structs, fields=functools.cache(structs.fields))
    flags()


def become(rank: Rank) -> None:
    def build_model(self: Any, *, model_config: Any, device_config: object) -> Any:
        quantization = loader._get_quantization_config(model_config, self.load_config)
        with loader.set_default_torch_dtype(model_config.dtype), torch.device("meta"):
            model = loader._initialize_model(model_config, self.load_config, quantization)
        rank.loaded = True
        return model.eval()

    patch(loader.DefaultModelLoader, load_model=build_model)
    patch(loader.ModelOptModelLoader, load_model=build_model)
    patch(torch.cuda, mem_get_info=rank.free_memory)
    patch(torch.distributed, all_reduce=rank.all_reduce)


def tensor_bytes(owner: object, seen: set[int], depth: int = 0) -> int:
    """Of the storages that a pool can reach, and that are not yet `seen`."""
    if isinstance(owner, torch.Tensor):
        storage = owner.untyped_storage()
        fresh = owner.is_meta and storage._cdata not in seen
        seen.add(storage._cdata)
        return int(storage.nbytes()) if fresh else 0
    if isinstance(owner, (list, tuple, dict)):
        items = list(owner.values()) if isinstance(owner, dict) else owner
        return sum(tensor_bytes(item, seen, depth) for item in items) if items and not isinstance(items[0], int) else 0
    if depth > 5 or not type(owner).__module__.startswith("sglang.srt.mem_cache") or id(owner) in seen:
        return 0
    seen.add(id(owner))
    names = [name for fields in ("__dict__", "__slots__", "__struct_fields__") for name in getattr(owner, fields, ())]
    return sum(tensor_bytes(getattr(owner, name, None), seen, depth + 1) for name in names)


def figures_of(started: Any) -> Json:
    runner = started.tp_worker.model_runner
    schedule = runtime_context.get_schedule()
    state = getattr(runner.req_to_token_pool, "mamba_pool", None)
    drafts = started.draft_worker._draft_model_runners() if started.draft_worker else []
    pools = [getattr(state, "mamba_cache", None), *(each.token_to_kv_pool for each in (runner, *drafts))]
    seen: set[int] = set()
    host = started.tree_cache.cache_controller.mem_pool_host if started.enable_hierarchical_cache else None
    figures = {"context": runner.model_config.context_len,
               "mem_fraction_static": schedule.mem_fraction_static,
               "chunked_prefill_size": schedule.chunked_prefill_size,
               "page_size": schedule.page_size,
               "max_total_num_tokens": started.max_total_num_tokens,
               "swa_tokens": runner.memory_pool_config.swa_max_total_num_tokens,
               "mamba_slots": state and state.size,
               "max_running_requests": started.max_running_requests,
               "host_cache_tokens": host and host.size,
               "request_table_bytes": tensor_bytes(runner.req_to_token_pool.req_to_token, seen),
               "cache_bytes": tensor_bytes(pools, seen),
               "weight_bytes": tensor_bytes(list(runner.model.parameters()), seen)}
    return {name: value for name, value in figures.items() if value is not None}


def start(gpu: str, words: list[str], rank: Rank) -> Json:
    """SGLang keeps its configuration in globals, so call this only once in a process."""
    change_card(CARDS[gpu])
    become(rank)
    with ShapesOnly():
        arguments = server_args.prepare_server_args(words)
        arguments.resolve_once()
        arguments.check_server_args()
        world_rank = scheduler.spawn_world_rank(arguments, tp_rank=0, pp_rank=rank.stage)
        ranks = scheduler.SpawnRanks(world_rank=world_rank, dp_rank=None, gpu_id=0)
        runtime_context.publish(arguments, role="scheduler", ranks=ranks)
        try:
            scheduler.Scheduler(arguments, types.SimpleNamespace(nccl_port=1))
        except PoolsAreBuilt as built:
            return figures_of(built.args[0])
    raise SystemExit("the scheduler did not stop at its pools")


def flags() -> list[Json]:
    parser = argparse.ArgumentParser(add_help=False)
    server_args.ServerArgs.add_cli_args(parser)
    # A flag that was removed takes anything, only to say so.
    return [{"names": action.option_strings,
             "values": "none" if action.option_strings[0] in server_args.REMOVED_FLAGS else VALUES[action.nargs]}
            for action in parser._actions]
