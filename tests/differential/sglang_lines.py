"""Made-up `sglang serve` lines, for the made-up models that vLLM is asked about and a few more."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass

import vllm_models
from calculator import Json
from vllm_models import DRAFTS, config, latent, windows, with_tower

NOT_MODELLED = ("delta-indexer", "mamba-alone", "dropped")
SHARED = vllm_models.MODELS

# Keys that published configs have, and that SGLang has no default for.
ROUTING: Json = {"moe_layer_freq": 1, "topk_method": "noaux_tc", "scoring_func": "sigmoid"}
SECTIONED_ROPE: Json = {"rope_type": "default", "rope_theta": 1e6, "partial_rotary_factor": 0.25,
                        "mrope_section": [11, 11, 10]}
SPARSE_HEADS_TOWER: Json = {"num_hidden_layers": 12, "num_attention_heads": 16, "num_channels": 3, "image_size": 672,
                            "patch_size": 14, "hidden_act": "gelu", "layer_norm_eps": 1e-5, "rope_mode": "3d",
                            "position_embedding_type": "rope", "rope_theta": 1e4, "vision_segment_max_frames": 4,
                            "img_token_compression_config": {"spatial_merge_size": 2, "temporal_patch_size": 2}}
SPARSE_HEADS_TEXT: Json = {"rms_norm_eps": 1e-6, "rope_theta": 1e6, "rotary_dim": 64, "partial_rotary_factor": 0.5,
                           "hidden_act": "swigluoai", "swiglu_alpha": 1.7, "swiglu_limit": 7.0, "use_qk_norm": True,
                           "qk_norm_type": "per_head", "use_gemma_norm": True, "n_shared_experts": 1,
                           "scoring_func": "sigmoid", "use_routing_bias": True, "routed_scaling_factor": 2.0}
MXFP4: Json = {"quant_method": "mxfp4",
               "modules_to_not_convert": ["model.layers.*.self_attn", "model.layers.*.mlp.router", "lm_head"]}


def amended(source: Json, part: str, **keys: object) -> Json:
    return {**source, part: {**source[part], **keys}}


MODELS: dict[str, Json] = {
    **{name: model for name, model in SHARED.items() if name not in NOT_MODELLED},
    "half-windows": {**SHARED["half-windows"], "hidden_act": "gelu_pytorch_tanh"},
    "latent": {**SHARED["latent"], **ROUTING},
    "sparse-latent": {**SHARED["sparse-latent"], **ROUTING},
    "sparse-heads": amended(amended(SHARED["sparse-heads"], "vision_config", **SPARSE_HEADS_TOWER),
                            "text_config", **SPARSE_HEADS_TEXT),
    "delta-tower": amended(SHARED["delta-tower"], "text_config", rope_parameters=SECTIONED_ROPE),
    "chunks-tower": with_tower("llama4", "Llama4ForConditionalGeneration", SHARED["chunks"], num_hidden_layers=20,
                               intermediate_size=4096, vision_output_dim=4096),
    "ignored-windows": config("qwen2", "Qwen2ForCausalLM", use_sliding_window=True, **windows(1, 4, 1000)),
    "sinks-mxfp4": {**SHARED["sinks"], "quantization_config": MXFP4},
    "odd-heads": config("phi3", "Phi3ForCausalLM", hidden_size=1536, head_dim=96),
    "llama-2-named": config("llama", "LlamaForCausalLM", num_key_value_heads=16, max_position_embeddings=4096),
    "listed-windows": config("cohere2", "Cohere2ForCausalLM", tie_word_embeddings=True, **windows(3, 3, 2500)),
    "few-indexers": latent("glm_moe_dsa", "GlmMoeDsaForCausalLM", **vllm_models.INDEXER, **ROUTING,
                           indexer_types=["full", "shared", "shared"] * 3 + ["full"]),
    "small-latent": latent("deepseek_v2", "DeepseekV2ForCausalLM", num_nextn_predict_layers=0, moe_layer_freq=1,
                           scoring_func="softmax"),
    "tower": with_tower("qwen3_vl", "Qwen3VLForConditionalGeneration",
                        config("qwen3_vl_text", "",
                               rope_scaling={"rope_type": "default", "mrope_section": [24, 20, 20]}),
                        hidden_size=1280, depth=14, num_heads=16, out_hidden_size=2048, deepstack_visual_indexes=[]),
    "idle-tower": with_tower("gemma3", "Gemma3ForConditionalGeneration", SHARED["most-windows"],
                             num_hidden_layers=30, num_attention_heads=16, image_size=896, patch_size=14),
}
WINDOWED_MTP: Json = config(
    "mimo_v2_flash", "MiMoV2FlashForCausalLM", head_dim=192, v_head_dim=128, swa_num_attention_heads=16,
    swa_num_key_value_heads=8, swa_head_dim=192, swa_v_head_dim=128, sliding_window=128, sliding_window_size=128,
    hybrid_layer_pattern=[0, 1, 1, 1, 1] * 2, moe_layer_freq=[0] + [1] * 9, n_routed_experts=16, num_experts_per_tok=4,
    moe_intermediate_size=512, norm_topk_prob=True, n_group=1, topk_group=1, topk_method="noaux_tc",
    scoring_func="sigmoid", hidden_act="silu", layernorm_epsilon=1e-5, attention_bias=False,
    rope_parameters={"rope_type": "default", "rope_theta": 1e6})
# Families for which SGLang has no rule of its own.
ORDINARY: dict[str, Json] = {
    "dots1": config("dots1", "Dots1ForCausalLM", n_routed_experts=8, num_experts_per_tok=2, n_shared_experts=1),
    "gpt-neox": config("gpt_neox", "GPTNeoXForCausalLM", num_key_value_heads=16),
    "jais2": config("jais2", "Jais2ForCausalLM"),
    "minicpm3": config("minicpm3", "MiniCPM3ForCausalLM", num_key_value_heads=16, q_lora_rank=768, kv_lora_rank=256,
                       qk_nope_head_dim=64, qk_rope_head_dim=32, v_head_dim=128, scale_emb=12, scale_depth=1.4,
                       dim_model_base=256),
    "smollm3": config("smollm3", "SmolLM3ForCausalLM"),
    "solar-open": config("solar_open", "SolarOpenForCausalLM", n_routed_experts=8, num_experts_per_tok=2),
}
ALL_CONFIGS = {**MODELS, **ORDINARY,
               "windowed-mtp": WINDOWED_MTP, "windowed-mtps": {**WINDOWED_MTP, "num_nextn_predict_layers": 3},
               **{name: DRAFTS[name] for name in ("draft-model", "eagle3")}}

WITH_MTP = ("experts-mtp", "latent", "sparse-latent", "few-indexers", "compressed", "delta", "delta-tower")
WITH_HEADS = ("dense", "tied", "sinks", "experts")
WITH_EXPERTS = ("sinks-mxfp4", "experts", "experts-fp8", "experts-mtp", "latent", "sparse-latent", "compressed",
                "delta")
WITH_WINDOWS = ("half-windows", "most-windows", "two-head-sizes", "sinks", "chunks-tower", "listed-windows",
                "compressed")
WITH_STATE = ("delta", "delta-tower", "kimi-delta", "mamba-hybrid", "mamba-beside", "short-conv")
WITH_STAGES = ("dense", "tied", "sinks", "experts", "latent", "sparse-latent", "delta-tower", "mamba-hybrid")

LINES_FOR_EACH_MODEL = {"h100": 4, "b200": 2, "a100": 1, "rtx-4090": 1, "rtx-5090": 1}


@dataclass
class Line:
    gpu: str
    model: str
    flags: list[str]


def eagle(steps: int, top_k: int, tokens: int) -> list[str]:
    return ["--speculative-num-steps", str(steps), "--speculative-eagle-topk", str(top_k),
            "--speculative-num-draft-tokens", str(tokens)]


SHAPES: list[list[str]] = [[], eagle(2, 1, 3), eagle(4, 1, 9), eagle(3, 2, 6)]


def speculation(model: str, chance: random.Random) -> list[str]:
    shape = chance.choice(SHAPES)
    if model in WITH_MTP:
        return ["--speculative-algorithm", "EAGLE", *shape]
    return ["--speculative-algorithm", "EAGLE3", "--speculative-draft-model-path", "eagle3", *shape]


def common_flags(model: str, chance: random.Random) -> Iterator[list[str]]:
    """Each is used in about a quarter of the lines."""
    yield ["--tp-size", chance.choice(["2", "4", "8"])]
    yield ["--kv-cache-dtype", "fp8_e4m3"]
    yield ["--max-running-requests", chance.choice(["3", "40", "700"])]
    yield ["--page-size", chance.choice(["16", "32", "256"])]
    yield ["--disable-radix-cache"]
    yield chance.choice([["--mem-fraction-static", "0.71"], ["--chunked-prefill-size", "3072"],
                         ["--chunked-prefill-size", "-1"], ["--cuda-graph-max-bs-decode", "330"],
                         ["--disable-decode-cuda-graph"], ["--disable-prefill-cuda-graph"]])
    yield chance.choice([["--context-length", "3Ki"], ["--max-total-tokens", "70k"], ["--disable-overlap-schedule"]])
    if model in WITH_WINDOWS:
        yield ["--swa-full-tokens-ratio", chance.choice(["0.05", "0.33", "1"])]
    if model in WITH_STATE:
        yield chance.choice([["--mamba-ssm-dtype", "bfloat16"], ["--mamba-full-memory-ratio", "0.3"],
                             ["--max-mamba-cache-size", "77"], ["--mamba-radix-cache-strategy", "extra_buffer_lazy"]])
    if model in WITH_MTP + WITH_HEADS:
        yield speculation(model, chance)


def feature_flags(chance: random.Random) -> Iterator[tuple[str, list[str]]]:
    for model in WITH_MTP + WITH_HEADS:
        yield model, speculation(model, chance)
    for model in WITH_EXPERTS:
        yield model, ["--tp-size", "8", "--attn-dp-size", chance.choice(["2", "8"]),
                      *["--ep", "4"] * chance.choice([0, 1])]
    for model in WITH_STAGES:
        yield model, ["--pp-size", chance.choice(["2", "3", "4"])]
    for model in WITH_WINDOWS:
        yield model, ["--disable-radix-cache", "--max-running-requests", "19"]
    for model in ("dense", "sinks", "latent", "sparse-latent", "delta-tower"):
        yield model, ["--enable-hierarchical-cache", "--hicache-ratio", "1.7"]
        yield model, ["--enable-hierarchical-cache", "--hicache-size", "150", "--tp-size", "2"]
    for model in ("dense", "latent"):
        yield model, ["--disaggregation-mode", "prefill"]
        yield model, ["--disaggregation-mode", "decode", "--max-running-requests", chance.choice(["20", "5000"])]
    for backend in ("triton", "fa3", "flashinfer"):
        yield "most-windows", ["--attention-backend", backend]
    yield "latent", ["--attention-backend", "flashmla"]
    yield "latent", ["--tp-size", "8", "--attn-dp-size", "8", "--moe-a2a-backend", "deepep", "--enable-dp-lm-head",
                     "--moe-dense-tp-size", "1"]
    yield "two-head-sizes", ["--disable-hybrid-swa-memory"]
    yield "idle-tower", ["--enable-multimodal"]
    yield "delta-tower", ["--disable-multimodal"]
    yield "delta-tower", ["--mm-feature-transport", "cuda_ipc"]
    yield "delta", ["--mamba-radix-cache-strategy", "no_buffer"]
    yield "delta", ["--max-mamba-cache-size", "4"]
    yield "dense", ["--speculative-algorithm", "STANDALONE", "--speculative-draft-model-path", "draft-model"]
    yield "dense", ["--dtype", "float32"]
    yield "dense", ["--tp-size", "3"]
    yield "dense", ["--dp-size", "2"]
    yield "dense", ["--context-length", "70000"]
    yield "dense", ["--mem-fraction-static", "0.02"]
    yield "sinks", ["--max-total-tokens", "240"]
    yield "experts-fp8", ["--tp-size", "4"]
    for model in MODELS:
        yield model, []


def fixed_lines() -> Iterator[Line]:
    drafting = ["--speculative-algorithm", "EAGLE"]
    for gpu in "h100", "b200":
        yield Line(gpu, "windowed-mtp", [])
        yield Line(gpu, "windowed-mtp", drafting)
    yield Line("h100", "windowed-mtp", [*drafting, *eagle(2, 1, 3), "--tp-size", "8", "--page-size", "64"])
    yield Line("h100", "windowed-mtp", [*drafting, "--disable-radix-cache", "--max-running-requests", "19"])
    yield Line("h100", "windowed-mtp", [*drafting, "--speculative-draft-model-path", "windowed-mtp"])
    yield Line("h100", "windowed-mtps", drafting)
    for model in "latent", "experts-mtp", "delta":
        yield Line("h100", model, ["--tp-size", "4", "--moe-a2a-backend", "deepep"])
    yield Line("h100", "tower", ["--mm-feature-transport", "cpu", "--max-running-requests", "500"])
    for model in ORDINARY:
        yield Line("h100", model, ["--tp-size", "2"])


def all_lines() -> list[Line]:
    chance = random.Random("sglang")
    lines = [Line("h100", model, flags) for model, flags in feature_flags(chance)]
    for gpu, count in LINES_FOR_EACH_MODEL.items():
        for model in [*MODELS] * count:
            chosen = [flags for flags in common_flags(model, chance) if chance.random() < 0.25]
            lines.append(Line(gpu, model, [word for flags in chosen for word in flags]))
    lines += fixed_lines()
    return [line for i, line in enumerate(lines) if line not in lines[:i]]
