"""Makes up config.json files: other depths, widths, windows and switches for each of transformers' classes."""

from __future__ import annotations

import dataclasses
import random
import re
from typing import Any

import transformers

from calculator import Json

WRAPPERS = """gemma3 gemma4 llava mistral3 aya_vision llama4 mllama qwen2_vl qwen2_5_vl exaone4_5 qwen3_vl qwen3_vl_moe
    qwen3_5 qwen3_5_moe qwen4_exp kimi_k25 minimax_m3_vl""".split()

# By a pattern for the key. Any key may also be left out, to try the class's default.
CHOICES: dict[str, list[Any]] = {
    r"vocab_size(_per_layer_input)?": [160_000, 262_144],
    r"(dense_|shared_|shared_expert_|moe_shared_expert_)?intermediate_size(_mlp)?|ffn_(dim|hidden_size)|n_inner": [
        320, 512, 1000],
    r"moe_intermediate_size|o_lora_rank|kv_lora_rank|ple_embed_dim|word_embed_proj_dim": [64, 128, 192],
    r"q_lora_rank|moe_latent_size": [96, 160, None],
    r"qk_nope_head_dim|v_head_dim|linear_(key_|value_)?head_dim|laurel_rank|adapter_rank|hc_lowrank": [16, 32, 48],
    r"index_head_dim": [64, 128],
    r"hidden_size_per_layer_input": [32, 64],
    r"(num|num_local|n_routed)_experts": [8, 12],
    r"num_experts_per_tok|top_k_experts": [1, 2],
    r"(n|num)_shared_experts|num_mem_blocks|decoder_sparse_step|interleave_moe_layer_step": [1, 2],
    r"first_k_dense_replace|num_dense_layers|max_window_layers|num_kv_shared_layers": [0, 1, 3],
    r"sliding_window": [16, 33, 100, 4096, None],
    r"attention_chunk_size": [16, 48, 8192],
    r"sliding_window_pattern|no_rope_layer_interval|global_attn_every_n_layers|(attn|expert)_layer_period": [2, 3],
    r"(attn|expert)_layer_offset": [0, 1],
    r"(linear_)?conv_kernel(_dim)?|mamba_d_conv|conv_L_cache|ple_conv_kernel_size|hc_(mult|count)|altup_num_inputs": [
        2, 3, 4],
    r"(ssm_)?state_size|mamba_d_state|time_step_rank|mamba_dt_rank": [8, 24],
    r"(mamba_)?n_?groups|o_groups|linear_num_key_heads|index_n_heads|ngram_size": [2, 4],
    r"linear_num_(value_)?heads|mamba_n_heads|n_mamba_heads|mamba_num_heads": [4, 8],
    r"mamba_expand": [1, 2],
    r"mamba_d_ssm": [256, None],
    r"ngram_vocab_size_base": [1000, 5000],
    r"n_positions|max_position_embeddings|max_seq_len": [512, 2048],
    r"num_ln_in_parallel_attn": [1, 2, None],
    r"block_multiple_of": [64, 256],
    r"block_ffn_dim_multiplier": [1.0, 1.3],
    r"gating": [True, "per-head", "per-element"],
}
AUDIO: dict[str, list[Any]] = {
    "hidden_size": [96, 128], "num_hidden_layers": [1, 3], "num_attention_heads": [4, 8], "conv_kernel_size": [3, 7],
    "output_proj_dims": [80, 256], "subsampling_conv_channels": [[64, 16], [30, 24]],
}
NOT_SWITCHES = re.compile(
    r"use_cache|output_|return_dict|is_(encoder_)?decoder|kernels|mambapy|_scan|add_cross|mem_eff")

# Keys that a class takes without declaring them, or needs in order to build.
EXTRAS: dict[str, dict[str, list[Any]]] = {
    r"gemma3_text|cohere2": {"sliding_window_pattern": [2, 3, 6]},
    r"gemma4_text": {"global_head_dim": [64, 96], "num_global_key_value_heads": [1, None], "num_experts": [4],
                     "top_k_experts": [2], "moe_intermediate_size": [64]},
    r"qwen3_next|qwen3_5.*|qwen4.*": {"full_attention_interval": [2, 3, 4]},
    r"qwen4.*": {"indexer_n_heads": [2, 4], "indexer_kv_heads": [1], "indexer_head_dim": [64], "indexer_budget": [16],
                 "indexer_compress_ratio": [4], "ple_layer_ids": [[], [1]], "ple_embed_dim": [192],
                 "eos_token_id": [1]},
    r"glm_moe_dsa": {"index_topk_freq": [1, 2, 3], "index_skip_topk_offset": [1, 2, 3]},
    r"deepseek_v32|glm_moe_dsa|deepseek_v4": {"q_lora_rank": [96, 160]},
    r"deepseek_v2|dots1": {"num_experts_per_tok": [2], "n_routed_experts": [8], "n_shared_experts": [1, 2]},
    r"deepseek_v(3|32)": {"n_group": [1], "topk_group": [1]},
    r"qwen(2|2_5|3)_vl.*": {"rope_parameters": [
        {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [8, 12, 12]}]},
    r"gpt2": {"pad_token_id": [None]},
    r"gptj|codegen": {"rotary_dim": [16]},
    r"mimo_v2_flash": {"head_dim": [96, 192], "num_key_value_heads": [1, 2]},
    r"deepseek_v4": {"num_key_value_heads": [1], "head_dim": [64, 128]},
    r"mamba2": {"num_heads": [8], "head_dim": [64], "hidden_size": [256]},
}


def layer_lists(model_type: str, depth: int, rng: random.Random) -> Json:
    """Settings with an entry for each layer."""

    def each(*choices: Any) -> list[Any]:
        return [rng.choice(choices) for _ in range(depth)]

    some = sorted(rng.sample(range(1, depth), 2))
    rest = [i + 1 for i in range(depth) if i not in some]
    options: dict[str, Json] = {
        "nemotron_h": {"hybrid_override_pattern": "M*" + "".join(each(*"M*-E"))},
        "bamba": {"attn_layer_indices": some},
        "lfm2": {"full_attn_idxs": some},
        "lfm2_moe": {"layer_types": [*each("conv", "full_attention")[1:], "full_attention"]},
        "granitemoehybrid": {"layer_types": [*each("mamba", "attention")[1:], "attention"]},
        "zamba2": {"layers_block_type": [*each("mamba", "hybrid")[1:], "hybrid"]},
        "mllama_text_model": {"cross_attention_layers": some},
        "kimi_linear": {"linear_attn_config": {"full_attn_layers": [i + 1 for i in some], "kda_layers": rest}},
        "deepseek_v4": {"compress_ratios": [*each(0, 4, 128), 0]},
        "minimax_m3_vl_text": {"moe_layer_freq": each(0, 1),
                               "sparse_attention_config": {"sparse_attention_freq": each(0, 1)}},
        "laguna": {"num_attention_heads_per_layer": each(8, 16)},
        "gemma3n_text": {"intermediate_size": each(256, 512), "num_kv_shared_layers": rng.choice([0, depth // 8])},
    }
    return options.get(model_type, {})


def fields(model_type: str) -> Json:
    return {field.name: field.default for field in dataclasses.fields(transformers.CONFIG_MAPPING[model_type])}


def language_config(model_type: str, rng: random.Random) -> Json:
    defaults = fields(model_type)
    depth, heads = rng.randint(4, 9), rng.choice([4, 8])
    config: Json = {"model_type": model_type, "pad_token_id": 0}
    for key, default in defaults.items():
        choices = next((values for pattern, values in CHOICES.items() if re.fullmatch(pattern, key)), None)
        if choices is None and isinstance(default, bool) and not NOT_SWITCHES.search(key):
            choices = [False, True]
        if choices and rng.random() < 0.8:
            config[key] = rng.choice(choices)

    latent = "kv_lora_rank" in defaults
    for names, value in [("hidden_size n_embd d_model", heads * 64), ("num_hidden_layers n_layer n_layers", depth),
                         ("num_attention_heads n_head n_heads", heads),
                         ("num_key_value_heads num_kv_heads", heads if latent else rng.choice([1, 2, heads]))]:
        config |= {name: value for name in names.split() if name in defaults}
    if not latent and "vl" not in model_type and rng.random() < 0.5:
        config["head_dim"] = rng.choice([32, 128])
    if "layer_types" in defaults and "sliding_window" in defaults and rng.random() < 0.3:
        config |= {"layer_types": [rng.choice(["sliding_attention", "full_attention"]) for _ in range(depth)],
                   "sliding_window": 24, "use_sliding_window": True}
    if "mlp_layer_types" in defaults and model_type != "deepseek_v4" and rng.random() < 0.3:
        config["mlp_layer_types"] = [rng.choice(["dense", "sparse"]) for _ in range(depth)]
    for pattern, extras in EXTRAS.items():
        if re.fullmatch(pattern, model_type):
            config |= {key: rng.choice(values) for key, values in extras.items()}
    return config | layer_lists(model_type, depth, rng)


def multimodal_config(model_type: str, rng: random.Random) -> Json:
    sample = transformers.CONFIG_MAPPING[model_type]()
    vision = sample.vision_config or transformers.CONFIG_MAPPING[f"{model_type}_vision"]()
    shape = {r"hidden_size|embed_dim": [96, 192], r"intermediate_size": [200, 384], r"patch_size": [14, 28],
             r"depth|num_(hidden|global)_layers": [2, 3], r"(num_|num_attention_|attention_)heads": [12],
             r"num_key_value_heads": [12, 4], r"out_hidden_size|projector_(in|out)put_dim": [256]}
    tower: Json = {"model_type": vision.model_type}
    for key in fields(vision.model_type):
        tower |= {key: rng.choice(values) for pattern, values in shape.items() if re.fullmatch(pattern, key)}
    text = language_config(sample.text_config.model_type, rng)
    text["tie_word_embeddings"] = rng.random() < 0.5
    config = {"model_type": model_type, "text_config": text, "vision_config": tower,
              "tie_word_embeddings": text["tie_word_embeddings"]}
    if model_type == "gemma4" and rng.random() < 0.5:
        config["audio_config"] = {key: rng.choice(values) for key, values in AUDIO.items() if rng.random() < 0.8}
    return config


def model_types(families: list[str]) -> list[str]:
    """transformers' names for those of kvsize's families that it has, and then its multimodal wrappers."""
    names = [next((name for name in (f"{family}_text", f"{family}_text_model", family)
                   if name in transformers.CONFIG_MAPPING), "") for family in families]
    return [name for name in names if name] + WRAPPERS


def make_up(model_type: str, rng: random.Random) -> Json:
    return multimodal_config(model_type, rng) if model_type in WRAPPERS else language_config(model_type, rng)
