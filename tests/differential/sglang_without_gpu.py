"""Lets SGLang's Python start without a GPU or a network, as one rank of a pretended group."""

from __future__ import annotations

import functools
import gc
import importlib
import types
from typing import Any

import torch
import torch.distributed
from torch.testing._internal.distributed.fake_pg import FakeStore

from without_gpu import CARDS, Anything, Card, forbid_network, patch, replace_packages, returning, simulate_cuda

KERNEL_PACKAGES = ("triton", "triton_kernels", "sgl_kernel", "sglang_kernel", "flashinfer", "deep_gemm", "deep_ep",
                   "tvm_ffi", "cutlass", "cuda", "tilelang", "quack", "flash_attn", "pynvml", "numba",
                   "torch_memory_saver")
SERVER_PACKAGES = ("xgrammar", "outlines", "llguidance", "interegular", "IPython", "torchaudio", "torchcodec",
                   "torchvision", "soundfile", "timm", "tiktoken", "sentencepiece", "openai_harmony", "zstandard",
                   "mistral_common", "anthropic", "scipy", "sglang.srt.multimodal.exact_gpu_image_preprocess")


def replace_collectives() -> None:
    start, group = torch.distributed.init_process_group, torch.distributed.new_group

    def start_alone(*args: Any, world_size: int, rank: int, **kwargs: Any) -> None:
        start("fake", store=FakeStore(), world_size=world_size, rank=rank)

    patch(torch.distributed, init_process_group=start_alone, barrier=returning(None), monitored_barrier=returning(None),
          new_group=lambda ranks=None, **kwargs: group(ranks, backend="fake"))


def refuse() -> None:
    raise RuntimeError("the harness has no driver")


def simulate() -> None:
    """Call this once, before SGLang is imported."""
    forbid_network()
    replace_packages(KERNEL_PACKAGES + SERVER_PACKAGES)
    simulate_cuda(CARDS["h100"])
    replace_collectives()
    patch(torch.cuda, is_available=returning(True), _lazy_init=returning(None), init=returning(None),
          is_bf16_supported=returning(True), manual_seed=returning(None), MemPool=Anything, use_mem_pool=Anything,
          device=Anything)
    target = types.SimpleNamespace(backend="cuda", arch=90)
    patch(importlib.import_module("triton").runtime.driver.active, get_current_target=returning(target))
    patch("pynvml", NVMLError=Exception, NVMLError_NotSupported=NotImplementedError, nvmlInit=refuse)
    patch("deep_gemm", get_num_sms=returning(128))
    patch(torch, get_device_module=returning(torch.cuda))
    patch("psutil", virtual_memory=returning(types.SimpleNamespace(available=1 << 45, total=1 << 45, free=1 << 45)))


@functools.cache
def remembering_functions() -> list[Any]:
    cached = type(remembering_functions)
    return [found for found in gc.get_objects() if type(found) is cached and found.__module__.startswith("sglang")]


def change_card(card: Card) -> None:
    simulate_cuda(card)
    patch("sglang.srt.utils.device", get_nvgpu_memory_capacity=returning(card.mebibytes))
    for function in remembering_functions():
        if function.__module__.startswith(("sglang.srt.utils", "sglang.srt.platforms")):
            function.cache_clear()
