"""What vLLM needs, besides without_gpu.py, to run without a GPU or a network."""

from __future__ import annotations

import importlib
import types
from typing import Any

import torch

from without_gpu import (CARDS, Anything, Card, add_stand_in, forbid_network, patch, replace_packages, returning,
                         simulate_cuda)

# By kvsize's names. An AMD card's capability is the start of its gfx number.
AMD_CARDS = {"mi300x": ("gfx942", Card("AMD Instinct MI300X", capability=94, mebibytes=196592)),
             "rx-7900-xtx": ("gfx1100", Card("AMD Radeon RX 7900 XTX", capability=110, mebibytes=24576))}
INTEL_CARDS = {"arc-pro-b60": Card("Intel(R) Arc(TM) Pro B60 Graphics", capability=0, mebibytes=23101)}

KERNEL_PACKAGES = ("triton", "flashinfer", "flashinfer_cubin", "deep_gemm", "cutlass", "cuda", "quack", "tilelang",
                   "tokenspeed_mla", "tvm_ffi", "numba", "vllm._C", "vllm._C_stable_libtorch", "vllm._flashmla_C",
                   "vllm._moe_C_stable_libtorch", "vllm._flashmla_extension_C", "vllm._flashkda_C",
                   "vllm._deepselect_C", "vllm.vllm_flash_attn._vllm_fa2_C", "vllm.vllm_flash_attn._vllm_fa3_C",
                   "vllm.vllm_flash_attn.cute", "vllm.vllm_flash_attn.layers", "vllm.vllm_flash_attn.ops",
                   "vllm.third_party.deep_gemm", "vllm.third_party.flashmla.flash_mla_interface",
                   "vllm.third_party.fmha_sm100")
SERVER_PACKAGES = ("openai_harmony", "oss_harmony", "mistral_common", "xgrammar", "llguidance", "outlines_core", "lark",
                   "ijson", "cv2", "watchfiles", "anthropic", "mcp", "prometheus_fastapi_instrumentator",
                   "model_hosting_container_standards", "torchaudio", "torchvision", "soundfile")


def replace_compiled_operators(capability: int) -> None:
    def compiled(name: str) -> bool:
        return name.startswith(("_C", "_moe_C", "_flash", "_deepselect", "_rocm_C", "_xpu_C"))

    def operator(namespace: Any, name: str) -> Any:
        if name.startswith("__") or not compiled(namespace.name):
            return registered_operator(namespace, name)
        return add_stand_in(namespace, name)

    def register_fake(name: Any, *args: Any, **kwargs: Any) -> Any:
        return Anything() if compiled(str(name)) else register(name, *args, **kwargs)

    registered_operator, register = torch._ops._OpNamespace.__getattr__, torch.library.register_fake
    patch(torch.ops.deep_select, get_alignment_requirement=returning((1024, 32)))
    patch(torch.accelerator, device_index=Anything)
    patch(torch._ops._OpNamespace, __getattr__=operator)
    patch(torch.library, register_fake=register_fake)
    patch(torch.ops._C, cutlass_scaled_mm_supports_fp8=returning(capability >= 89),
          cutlass_scaled_mm_supports_block_fp8=returning(capability >= 90),
          cutlass_scaled_mm_supports_fp4=returning(capability >= 100),
          cutlass_group_gemm_supported=returning(90 <= capability < 110))


def simulate_platform(name: str, card: Card, absent: tuple[str, ...] = ()) -> None:
    replace_packages(KERNEL_PACKAGES + SERVER_PACKAGES + absent)
    simulate_cuda(card)
    replace_compiled_operators(card.capability)
    patch("vllm.platforms", _current_platform=None, resolve_current_platform_cls_qualname=returning(name))


def simulate_amd(architecture: str, card: Card) -> None:
    """As in vLLM's ROCm image, which has AMD's AITER kernels."""
    simulate_platform("vllm.platforms.rocm.RocmPlatform", card, ("amdsmi", "aiter", "flash_attn", "vllm._rocm_C"))
    patch(torch.version, cuda=None, hip="7.2.0")
    patch("aiter", get_mla_metadata_info_v1=returning([(1, torch.int32)] * 6))
    patch("amdsmi", amdsmi_get_processor_handles=returning([0]),
          amdsmi_get_gpu_memory_total=returning(card.mebibytes << 20),
          amdsmi_get_gpu_asic_info=returning({"target_graphics_version": architecture, "device_id": "",
                                              "market_name": card.driver_name}))


def simulate_intel(card: Card) -> None:
    simulate_platform("vllm.platforms.xpu.XPUPlatform", card, ("vllm_xpu_kernels",))
    patch(torch.version, cuda=None)
    target = types.SimpleNamespace(backend="xpu", arch={})
    patch(importlib.import_module("triton.runtime.driver").active, get_current_target=returning(target))
    properties = types.SimpleNamespace(total_memory=card.mebibytes << 20, max_compute_units=160)
    patch(torch.xpu, get_device_name=returning(card.driver_name), get_device_properties=returning(properties),
          empty_cache=returning(None), reset_peak_memory_stats=returning(None), max_memory_allocated=returning(0),
          current_device=returning(0), is_current_stream_capturing=returning(False), Stream=Anything, Event=Anything,
          current_stream=Anything, default_stream=Anything, stream=Anything, graph_pool_handle=Anything)


def simulate(card: str) -> None:
    """Call this once in a process, before vLLM is imported: it decides some things by the card as it loads."""
    forbid_network()
    if card in AMD_CARDS:
        simulate_amd(*AMD_CARDS[card])
    elif card in INTEL_CARDS:
        simulate_intel(INTEL_CARDS[card])
    else:
        simulate_platform("vllm.platforms.cuda.NonNvmlCudaPlatform", CARDS[card])
    patch(importlib.import_module("vllm.platforms").current_platform.__class__, is_fully_connected=returning(True),
          is_pin_memory_available=returning(False), device_count=returning(64))
    patch("vllm.utils.network_utils", get_ip=returning("127.0.0.1"), get_loopback_ip=returning("127.0.0.1"),
          get_open_port=returning(29500), get_open_ports_list=lambda count=5: list(range(29500, 29500 + count)))
    patch("vllm.utils.platform_utils", is_uva_available=returning(True))
    patch("vllm.utils.flashinfer", has_nvidia_artifactory=returning(True),
          has_flashinfer_sparse_mla_sm120_config=returning(True), has_flashinfer_msa_per_token_topk=returning(True),
          has_flashinfer_sm90_nope_mla=returning(True))
    if card in CARDS:
        patch("vllm.vllm_flash_attn.flash_attn_interface", FA4_AVAILABLE=True)
