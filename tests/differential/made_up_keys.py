"""One made-up model for each architecture that made_up_ggufs.py does not draw at random, as its GGUF keys."""

from __future__ import annotations

from made_up_ggufs import Json
from made_up_pairs import HYPER, INDEXER, KEYS, LATENT, PAIRS, heads

DENSE: Json = {key: value for key, value in KEYS.items() if "expert" not in key} | {
    "attention.head_count_kv": 4, "attention.layer_norm_epsilon": 1e-5, "logit_scale": 1.0}
UNGROUPED = DENSE | {"attention.head_count_kv": 16}
SPARSE = DENSE | KEYS
NARROW = SPARSE | {"feed_forward_length": 768}  # for experts that have no key of their own
WINDOW: Json = {"attention.sliding_window": 512, "rope.freq_base_swa": 1e4}
SLIDING = [True, False, True, True, False, True, True, False]
MARKED = WINDOW | {"attention.sliding_window_pattern": SLIDING}
SSM: Json = {"ssm.conv_kernel": 4, "ssm.inner_size": 2048, "ssm.state_size": 128, "ssm.time_step_rank": 16,
             "ssm.group_count": 8}
MLA = SPARSE | LATENT | {"attention.key_length": 576, "attention.key_length_mla": 192, "rope.dimension_count": 64,
                         "attention.head_count_kv": 1}
SOME_INDEXERS = INDEXER | {"attention.indexer.types": [True, False, False, True, True, False, True, False]}
SITU: Json = {"attn_res.block_size": 2, "activation.situ_beta": 4.0, "activation.situ_linear_beta": 25.0}
KIMI = MLA | SITU | {"attention.head_count_kv": [0, 0, 0, 1] * 2, "expert_latent_length": 1024}
RWKV = DENSE | {"attention.head_count": 0, "attention.head_count_kv": 0, "wkv.head_size": 64}
RWKV6 = RWKV | {"time_mix_extra_dim": 32, "time_decay_extra_dim": 64}
RWKV7 = RWKV | {f"attention.{name}_lora_rank": 64 for name in ("decay", "iclr", "value_residual_mix", "gate")}
INKLING = SPARSE | MARKED | SITU | {
    "attention.head_count_kv": [4 if slides else 2 for slides in SLIDING], "shortconv.l_cache": 4,
    "attention.qk_clip": 8.0, "attention.relative_length": 16, "attention.relative_extent": 1024,
    "attention.relative_clip": 8.0, "attention.log_scale_floor": 1024, "attention.log_scale_alpha": 0.1,
    "vocab_size_unpadded": 16000}
ENCODER = UNGROUPED | {"context_length": 8192, "attention.causal": False, "pooling_type": 1,
                       "tokenizer.ggml.token_type_count": 2}

MODELS: dict[str, Json] = {
    **dict.fromkeys(["chameleon", "codeshell", "maincoder", "pangu-embedded", "plamo", "refact"], DENSE),
    **dict.fromkeys(["cogvlm", "jais", "qwen", "talkie"], UNGROUPED),
    **dict.fromkeys(["arctic", "grok"], NARROW),
    **dict.fromkeys(["bert", "eurobert", "jina-bert-v2", "jina-bert-v3", "neo-bert", "nomic-bert"], ENCODER),
    **dict.fromkeys(["gemma-embedding", "modern-bert"], ENCODER | WINDOW),
    **{name: SPARSE | PAIRS[name][1] for name
       in ("bailingmoe3", "deepseek4", "deepseek41", "glm5-next", "minimax-m3", "qwen4exp")},
    "arwkv7": RWKV7 | {"token_shift_count": 1},
    "bailingmoe": SPARSE,
    "clover_moe": SPARSE | SSM | {"full_attention_interval": 4},
    "deepseek2-ocr": SPARSE | UNGROUPED | {"leading_dense_block_count": 1},
    "domynedge": DENSE | MARKED | {"rope.dimension_count_swa": 64, "attention.rope_pattern": SLIDING},
    "dots3note": MLA | MARKED | INDEXER | {
        "attention.indexer.types": [not slides for slides in SLIDING], "attention.kv_lora_rank_swa": 1024,
        "attention.key_length_swa": 1088, "attention.value_length_swa": 1024, "attention.key_length_mla_swa": 256,
        "attention.value_length_mla_swa": 64},
    "graniteswitch": DENSE | {"adapters.count": 2, "adapters.lora_rank": 32, "adapters.token_ids_activate": [1, 2],
                              "adapters.token_ids_substitute": [3, 4]},
    "grovemoe": SPARSE | {"expert_chunk_feed_forward_length": 128, "expert_group_scale": 0.05, "experts_per_group": 2},
    "hrm_text": UNGROUPED | {"block_count": 12, "hrm.layers_per_stack": 2, "hrm.h_cycles": 2, "hrm.l_cycles": 2},
    "hunyuan_vl": DENSE | {"rope.dimension_sections": [16, 16, 16, 16]},
    "hy_v4": MLA | SOME_INDEXERS | HYPER | {"hyper_connection.magnitude": 2.0},
    "inkling2": INKLING,
    "inkling2_loop": INKLING | {"loop.start": 2, "loop.end": 6, "loop.count": 3, "loop.gate_rank": 16},
    "k2-horizon": SPARSE | {"leading_dense_block_count": 1},
    "kimi-k3": KIMI,
    "kimi-k31": KIMI | INDEXER,
    "lfm3": DENSE | WINDOW | {"attention.head_count_kv": [0, 4] * 4, "shortconv.l_cache": 3,
                              "attention.sliding_window_pattern": [False, True, False, False] * 2},
    "limite": DENSE | WINDOW | {"attention.scale": 0.1},
    "maion-coder": SPARSE | MARKED | {"interleave_moe_layer_step": 2, "moe_latent_size": 1024},
    "maple": SPARSE | MARKED | {"swiglu_clamp_exp": 7.0},
    "mistral-large4": MLA | SOME_INDEXERS | {"attention.kv_source_map": [0, 0, 0, 3, 4, 4, 6, 6]},
    "muse-spark": SPARSE | MARKED | {"moe_latent_size": 1024, "final_logit_softcapping": 30.0,
                                     "post_norm_epsilon": 1e-5},
    "nanbeige": DENSE | {"block_count": 5, "num_loops": 2},
    "nomic-bert-moe": SPARSE | ENCODER | {"expert_feed_forward_length": 4096, "moe_every_n_layers": 2},
    "openelm": DENSE | heads(4, 64) | {"attention.head_count": [12] * 4 + [16] * 4,
                                       "attention.head_count_kv": [3] * 4 + [4] * 4},
    "orion": UNGROUPED | {"embedding_length": 2560},  # CUDA has no flash attention for a head of 160
    "plamo2": DENSE | SSM | {"ssm.group_count": 0, "attention.head_count_kv": [0, 4] * 4},
    "plamo3": DENSE | WINDOW,
    "ricursive": DENSE | WINDOW,
    "rwkv6": RWKV6,
    "rwkv6qwen2": RWKV6 | {"token_shift_count": 1},
    "rwkv7": RWKV7,
    "sensenova_u1": DENSE | {"rope.freq_base_spatial": 1e4},
    "smallthinker": SPARSE | WINDOW,
    "spark2_5": DENSE | MARKED,
    "xing4_0": MLA | HYPER,
    "zaya1": SPARSE | heads(2, 128) | {"ssm.conv_kernel": 2, "router_hidden_size": 256, "expert_used_count": 1},
}

# The same models as a config.json.
MLA_CONFIG: Json = {"kv_lora_rank": 512, "q_lora_rank": 512, "qk_nope_head_dim": 128, "qk_rope_head_dim": 64,
                    "index_head_dim": 128, "index_n_heads": 4, "n_routed_experts": 32, "moe_intermediate_size": 768}
CONFIGS: dict[str, Json] = {
    "dots3note": MLA_CONFIG | {
        "model_type": "dots3_note", "sliding_window": 512,
        "layer_types": ["sliding_attention" if slides else "indexed_attention" for slides in SLIDING]},
    "hrm_text": {"model_type": "hrm_text", "num_hidden_layers": 12, "num_layers_per_stack": 2, "H_cycles": 2,
                 "L_cycles": 2},
    "mistral-large4": MLA_CONFIG | {
        "model_type": "mistral_large4_text", "kv_source_layers": [0, 0, 0, 3, 4, 4, 6, 6],
        "no_rope_layers": [1, 1, 1, 0, 1, 1, 1, 1],
        "indexer_types": ["full" if own else "shared" for own in SOME_INDEXERS["attention.indexer.types"]]},
    "nanbeige": {"model_type": "nanbeige", "num_hidden_layers": 5, "num_loops": 2, "num_key_value_heads": 4,
                 "intermediate_size": 4096},
    "zaya1": {"model_type": "zaya", "num_experts_per_tok": 1},
}

# Heads that draft for a model with the hidden size of KEYS, each with its --spec-type.
HEADS: dict[str, tuple[str, Json]] = {
    "eagle3": ("draft-eagle3", DENSE | {"block_count": 1, "target_layers": [1, 3, 5], "target_hidden_size": 2048}),
    "dflash": ("draft-dflash", DENSE | WINDOW | {
        "block_count": 3, "target_layers": [1, 2, 3, 4, 5], "block_size": 16, "tokenizer.ggml.mask_token_id": 1,
        "attention.sliding_window_pattern": [True, True, False]}),
    "gemma4-assistant": ("draft-mtp", DENSE | WINDOW | heads(4, 128) | {
        "block_count": 2, "nextn_predict_layers": 2, "embedding_length": 256, "embedding_length_out": 2048,
        "attention.key_length_swa": 128, "attention.value_length_swa": 128,
        "attention.sliding_window_pattern": [True, False]}),
}
TARGETS: dict[str, Json] = {
    "qwen3moe": SPARSE,
    "qwen35": DENSE | SSM | {"rope.dimension_sections": [8, 12, 12, 0]},
    "gemma4": DENSE | MARKED | heads(4, 128) | {
        "attention.key_length_swa": 128, "attention.value_length_swa": 128, "embedding_length_per_layer_input": 0},
}


def assistant_tensors() -> dict[str, list[int]]:
    """libllama cannot list these, since the assistant has only draft layers."""
    block = {"attn_q": [256, 2048], "attn_output": [2048, 256], "attn_q_norm": [128], "layer_output_scale": [1],
             "ffn_gate": [256, 4096], "ffn_up": [256, 4096], "ffn_down": [4096, 256],
             **dict.fromkeys(["attn_norm", "post_attention_norm", "ffn_norm", "post_ffw_norm"], [256])}
    ends = {"token_embd": [256, 16000], "output_norm": [256], "rope_freqs": [64],
            "nextn.pre_projection": [4096, 256], "nextn.post_projection": [256, 2048]}
    blocks = {f"blk.{i}.{name}": shape for i in range(2) for name, shape in block.items()}
    return {f"{name}.weight": shape for name, shape in (ends | blocks).items()}
