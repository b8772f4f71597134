"""Made-up `vllm serve` lines for the models of vllm_models.py."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from vllm_models import MODELS

WITH_MTP = ("experts-mtp", "latent", "sparse-latent", "compressed", "delta", "delta-tower", "delta-indexer",
            "pooled-indexer")
WITH_EXPERTS = ("sinks", "chunks", "experts", "experts-fp8", "experts-mtp", "latent", "sparse-latent", "delta")
WITH_ADAPTERS = ("dense", "tied", "most-windows", "experts", "experts-mtp", "latent", "delta-tower", "mamba-hybrid")
WITH_HEADS = ("dense", "tied", "sinks", "experts", "delta-tower")
WITH_STATE = ("delta", "delta-tower", "mamba-hybrid", "mamba-beside", "mamba-alone")
WITH_PLAIN_HEADS = ("dense", "tied", "all-windows", "most-windows", "experts", "delta", "mamba-hybrid")
WITHOUT_TOWERS = ("sparse-heads", "shared-compression", "pooled-indexer")  # their processors need a tokenizer

# An H100 has a back end for nearly everything, so it gets most of the lines.
LINES_FOR_EACH_MODEL = {"h100": 4, "b200": 1, "a100": 1, "rtx-4090": 1, "rtx-5090": 1, "t4": 1, "mi300x": 1,
                        "rx-7900-xtx": 1, "arc-pro-b60": 1}
BEFORE_HOPPER = ("t4", "a100", "rtx-4090")

# For ordinary heads, for MLA, and for sparse MLA.
BACKENDS = {
    "nvidia": (["FLASH_ATTN", "FLASHINFER", "TRITON_ATTN", "FLEX_ATTENTION"],
               ["FLASH_ATTN_MLA", "FLASHMLA", "FLASHINFER_MLA", "CUTLASS_MLA", "TRITON_MLA"],
               ["FLASHMLA_SPARSE", "FLASHINFER_MLA_SPARSE", "FLASH_ATTN_MLA_SPARSE"]),
    "amd": (["ROCM_ATTN", "ROCM_AITER_FA", "ROCM_AITER_UNIFIED_ATTN", "TRITON_ATTN"], ["TRITON_MLA"],
            ["ROCM_AITER_MLA_SPARSE"]),
    "intel": (["FLASH_ATTN", "TRITON_ATTN", "FLASHINFER"], ["FLASH_ATTN_MLA", "TRITON_MLA"], ["XPU_MLA_SPARSE"]),
}
MAKERS = {"mi300x": "amd", "rx-7900-xtx": "amd", "arc-pro-b60": "intel"}


@dataclass
class Line:
    model: str
    flags: list[str]
    environment: dict[str, str] = field(default_factory=dict)


def speculation(method: str, tokens: int, **keys: object) -> list[str]:
    return ["--speculative-config", json.dumps({"method": method, "num_speculative_tokens": tokens, **keys})]


def common_flags(model: str, chance: random.Random) -> Iterator[list[str]]:
    """Each is used in about a quarter of the lines."""
    yield ["-tp", chance.choice(["2", "4", "8"])]
    yield ["--max-num-batched-tokens", chance.choice(["1500", "3K", "20k"])]
    yield ["--max-num-seqs", chance.choice(["1", "24", "300"])]
    yield ["--kv-cache-dtype", "fp8"]
    yield chance.choice([["--block-size", chance.choice(["16", "32", "128", "256"])], ["--no-enable-prefix-caching"]])
    yield chance.choice([["--no-async-scheduling"], ["--async-scheduling-depth", "3"], ["--dtype", "float16"],
                         ["--performance-mode", "throughput"], ["--no-enable-chunked-prefill"], ["-pp", "2"],
                         ["-pp", "3"]])
    if model in WITH_STATE:
        yield chance.choice([["--mamba-ssm-cache-dtype", "float16"], ["--mamba-cache-dtype", "float32"]])
    if model in WITH_MTP:
        yield speculation("mtp", chance.choice([1, 2, 5]))


def random_line(model: str, chance: random.Random) -> Line:
    flags = ["--max-model-len", chance.choice(["1000", "9k", "16K", "auto", "50000"])]
    for choice in common_flags(model, chance):
        flags += choice if chance.random() < 0.27 else []
    return Line(model, flags)


def feature_lines(chance: random.Random) -> Iterator[Line]:
    def split() -> list[str]:
        return chance.choice([[], ["-tp", "2"], ["-tp", "4"], ["-pp", "2"]])

    for model in WITH_MTP:
        yield Line(model, speculation("mtp", chance.choice([1, 3])) + split())
    for model in WITH_EXPERTS:
        yield Line(model, ["-dp", chance.choice(["2", "4"]), "-tp", chance.choice(["1", "2"])])
        yield Line(model, ["-dp", chance.choice(["2", "3"]), "-tp", "2", "-ep"])
    for model in WITH_ADAPTERS:
        rank = chance.choice(["32", "128"])
        yield Line(model, ["--enable-lora", "--max-loras", "6", "--max-lora-rank", rank] + split())
    for model in WITH_HEADS:
        yield Line(model, speculation("eagle3", 3, model="eagle3") + split())
    for model in WITH_PLAIN_HEADS:
        yield Line(model, ["--kv-cache-dtype", chance.choice(["int8_per_token_head", "int4_per_token_head", "nvfp4"])])
        yield Line(model, speculation("ngram", 4, prompt_lookup_max=3))
    for model in ("dense", "most-windows", "half-windows", "delta-tower"):
        yield Line(model, speculation("draft_model", 2, model="draft-model") + split())
    for model in ("half-windows", "two-head-sizes", "chunks", "all-windows", "delta"):
        yield Line(model, ["--disable-hybrid-kv-cache-manager"])
    for model in ("dense", "latent", "sparse-latent"):
        yield Line(model, ["--kv-offloading-size", "7.5", "-tp", "4"])
        yield Line(model, ["--kv-offloading-size", "3", "-pp", "2"])
    for model in ("dense", "experts", "delta-tower"):
        yield from (Line(model, ["--cpu-offload-gb", size] + split()) for size in ("0.15", "0.38", "0.4"))
    for model in ("dense", "latent", "delta"):
        yield Line(model, ["-tp", "8", "-dcp", "2"])


def backend_lines(card: str, chance: random.Random) -> Iterator[Line]:
    for_heads, for_latents, for_sparse = BACKENDS[MAKERS.get(card, "nvidia")]
    models = dict.fromkeys(("half-windows", "sinks", "images", "two-head-sizes", "mamba-hybrid"), for_heads)
    models |= {"latent": for_latents, "sparse-latent": for_sparse}
    for model, backends in models.items():
        for backend in [*chance.sample(backends, min(2, len(backends))), "auto"]:
            spelling = chance.choice(["--attention-backend", "--attention-config.backend"])
            types = ["auto", "auto", "fp8"] if backend != "auto" else ["fp8", "fp8", "fp8_e5m2"]
            flags = [spelling, backend, "--kv-cache-dtype", chance.choice(types), "--max-model-len", "4000"]
            yield Line(model, flags + chance.choice([[], ["--block-size", "128"], ["--block-size", "32"]]))
    if card in ("b200", "h100"):
        for kind in ("auto", "fp8"):
            yield Line("compressed", ["--attention-backend", "FLASHINFER_MLA_SPARSE_DSV4", "--kv-cache-dtype", kind])
            yield Line("pooled-indexer", ["--kv-cache-dtype", "fp8_ds_mla" if kind == "auto" else kind])
        yield Line("shared-compression", ["--kv-cache-dtype", "fp8_ds_mla"])
        yield Line("compressed", ["--attention-config.indexer_kv_dtype", "mxfp4"])
        yield from (Line("experts", ["-tp", "4", "--moe-backend", kernels]) for kernels in ("auto", "triton"))
    if card == "mi300x":
        yield Line("dense", ["--kv-offloading-size", "3"])
        yield Line("dense", ["--kv-cache-dtype", "turboquant_4bit_nc"])


def single_lines() -> Iterator[Line]:
    lora = ["--enable-lora", "--max-loras", "8", "--max-lora-rank", "256"]
    yield Line("tied", speculation("dflash", 15, model="dflash"))
    yield Line("tied", speculation("draft_model", 2, model="other-vocabulary"))
    yield Line("tied", speculation("eagle3", 2, model="eagle3", draft_tensor_parallel_size=1) + ["-tp", "4"])
    for draft in ("draft-model", "dense"):
        yield Line("dense", speculation("draft_model", 2, model=draft, draft_tensor_parallel_size=1) + ["-tp", "4"])
    yield Line("dense", ["--attention-backend", "XFORMERS"])
    yield Line("tied", speculation("mtp", 1))
    yield Line("lightning", ["-tp", "16"])
    yield Line("delta-tower", ["--runner", "pooling"])
    yield Line("shared-indexers", ["-tp", "8", "-dcp", "4"])
    yield Line("latent", ["-tp", "8", "-dcp", "4", "--dcp-q-replicate"])
    yield Line("latent", ["--max-model-len", "900"], {"VLLM_MLA_DISABLE": "1"})
    yield Line("delta-indexer", ["--engram-config.cpu_offload", "false", "-tp", "2"])
    yield Line("dense", ["--max-num-seqs", "8", "--max-num-active-seqs", "9"])
    yield Line("dense", ["--enable-extensible-kv-cache"])
    yield Line("dense", ["--kv-cache-dtype", "turboquant_k8v4", "--block-size", "16"])
    yield Line("tied", ["--kv-cache-dtype", "turboquant_k3v4_nc", "-tp", "2"])
    yield Line("delta", ["--kv-cache-dtype", "turboquant_3bit_nc"])
    yield Line("mamba-hybrid", ["--kv-cache-dtype", "turboquant_4bit_nc", "-tp", "2"])
    yield Line("half-windows", ["--kv-cache-dtype", "turboquant_4bit_nc"])
    yield Line("tied", lora + ["--fully-sharded-loras", "-tp", "4"])
    yield Line("tied", lora + ["--lora-target-modules", "qkv_proj", "down_proj"])
    yield Line("experts", lora + ["--max-expert-lora-rank", "8"])
    yield Line("experts", ["-dp", "5"])
    yield Line("experts", ["-tp", "4", "-ep", "--enable-eplb", "--eplb-config.num_redundant_experts", "12"])
    yield Line("dense", ["-dp", "2", "-ep"])
    yield Line("dense", ["--block-size", "24"])
    yield Line("dense", ["--num-gpu-blocks-override", "777"])
    yield Line("dense", ["--max-num-batched-tokens", "100", "--max-num-seqs", "101"])
    yield Line("dense", ["-pp", "3"], {"VLLM_PP_LAYER_PARTITION": "2,7,2"})
    yield Line("half-windows", ["--disable-sliding-window"])
    yield Line("yarn", ["--max-model-len", "30000"])
    yield Line("yarn", ["--max-model-len", "30000"], {"VLLM_ALLOW_LONG_MAX_MODEL_LEN": "1"})
    yield Line("delta-tower", ["--limit-mm-per-prompt", '{"image": 0}'])
    yield Line("delta-tower", ["--limit-mm-per-prompt.image", "0", "--limit-mm-per-prompt.video", "0"])
    yield Line("delta-tower", ["-tp", "2", "--mm-encoder-tp-mode", "data"])
    yield Line("mamba-hybrid", ["--mamba-ssm-cache-dtype", "int8", "--mamba-backend", "flashinfer"])
    for model in ("dense-fp8", "dense-awq", "experts-fp8"):
        yield from (Line(model, ["-tp", ranks]) for ranks in ("2", "4", "16"))
    yield from (Line(model, []) for model in MODELS)


def shows_what_happens(card: str, line: Line) -> bool:
    """False where the outcome is up to kernels, which do nothing here."""
    if line.model in ("compressed", "shared-compression"):
        # Older cards fail at the first kernel, and V4.1's collectives need a device.
        return card not in BEFORE_HOPPER and not (line.model == "shared-compression" and "-tp" in line.flags)
    return line.model != "sinks-mxfp4" or card != "h100"  # Hopper's kernels pad the experts as they repack them


def lines_for(card: str) -> list[Line]:
    chance = random.Random(card)
    lines = [random_line(model, chance) for model in MODELS for _ in range(LINES_FOR_EACH_MODEL[card])
             if model != "dropped"]
    if card == "h100":
        lines += [*feature_lines(chance), *single_lines()]
    lines = [line for line in (*lines, *backend_lines(card, chance)) if shows_what_happens(card, line)]
    for line in lines:
        line.flags += ["--kv-cache-memory-bytes", str(chance.randrange(300_000_000, 6_000_000_000))]
        line.flags += ["--enforce-eager"] if chance.random() < 0.7 else []
        line.flags += ["--language-model-only"] if line.model in WITHOUT_TOWERS else []
    return lines
