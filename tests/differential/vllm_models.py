"""Made-up configs, one for each way in which vLLM lays out a cache, and heads that draft for some of them."""

from __future__ import annotations

from calculator import Json


def config(model_type: str, architecture: str, **keys: object) -> Json:
    return {"model_type": model_type, "architectures": [architecture], "dtype": "bfloat16", "vocab_size": 49152,
            "hidden_size": 2048, "intermediate_size": 6144, "num_hidden_layers": 10, "num_attention_heads": 16,
            "num_key_value_heads": 4, "head_dim": 128, "max_position_embeddings": 65536, "tie_word_embeddings": False,
            "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2, **keys}


def without(source: Json, *keys: str) -> Json:
    return {key: value for key, value in source.items() if key not in keys}


def pattern(*counts: tuple[str, int], repeats: int) -> list[str]:
    return [name for name, count in counts for _ in range(count)] * repeats


def windows(local: int, repeats: int, span: int) -> Json:
    types = pattern(("sliding_attention", local), ("full_attention", 1), repeats=repeats)
    return {"layer_types": types, "num_hidden_layers": len(types), "sliding_window": span}


def with_tower(model_type: str, architecture: str, text: Json, **tower: object) -> Json:
    return {"model_type": model_type, "architectures": [architecture], "dtype": "bfloat16",
            "tie_word_embeddings": text["tie_word_embeddings"], "text_config": without(text, "architectures"),
            "vision_config": {"hidden_size": 1024, "intermediate_size": 3072, **tower}}


def latent(model_type: str, architecture: str, **keys: object) -> Json:
    shape = config(model_type, architecture, num_attention_heads=32, num_key_value_heads=32, kv_lora_rank=512,
                   q_lora_rank=1024, qk_rope_head_dim=64, qk_nope_head_dim=128, v_head_dim=128, **ROUTED)
    return {**without(shape, "head_dim"), **keys}


def compressed(model_type: str, architecture: str, **keys: object) -> Json:
    shape = config(
        model_type, architecture, num_hidden_layers=11, num_attention_heads=64, num_key_value_heads=1, head_dim=512,
        qk_rope_head_dim=64, q_lora_rank=1024, o_groups=8, o_lora_rank=512, sliding_window=128, num_hash_layers=0,
        hc_mult=4, hc_eps=1e-6, hc_sinkhorn_iters=20, rms_norm_eps=1e-6, hidden_act="silu", norm_topk_prob=True,
        swiglu_limit=10.0, compress_rope_theta=160000, rope_theta=10000, topk_method="noaux_tc",
        scoring_func="sqrtsoftplus", quantization_config={**FP8_BLOCKS, "scale_fmt": "ue8m0"}, expert_dtype="fp4",
        rope_scaling={"type": "yarn", "factor": 4, "original_max_position_embeddings": 16384}, **ROUTED,
        **{**INDEXER, "index_topk": 512})
    return {**without(shape, "first_k_dense_replace", "intermediate_size"), **keys}


ROUTED: Json = {"n_routed_experts": 24, "num_experts_per_tok": 4, "moe_intermediate_size": 1024, "n_shared_experts": 1,
                "first_k_dense_replace": 2, "n_group": 1, "topk_group": 1, "num_nextn_predict_layers": 1}
EXPERTS: Json = {"num_experts": 20, "num_experts_per_tok": 3, "moe_intermediate_size": 768, "norm_topk_prob": True}
DELTA: Json = {"num_hidden_layers": 12, "full_attention_interval": 4, "head_dim": 256, "num_key_value_heads": 2,
               "linear_num_key_heads": 8, "linear_num_value_heads": 24, "linear_key_head_dim": 128,
               "linear_value_head_dim": 128, "linear_conv_kernel_dim": 4, "mtp_num_hidden_layers": 1}
INDEXER: Json = {"index_n_heads": 32, "index_head_dim": 128, "index_topk": 2048}
MAMBA2: Json = {"mamba_n_heads": 64, "mamba_d_head": 64, "mamba_d_state": 96, "mamba_n_groups": 8, "mamba_expand": 2}
FP8_BLOCKS: Json = {"quant_method": "fp8", "activation_scheme": "dynamic", "weight_block_size": [128, 128]}
AWQ: Json = {"quant_method": "awq", "bits": 4, "group_size": 128, "zero_point": True, "version": "gemm"}

MODELS: dict[str, Json] = {
    "dense": config("llama", "LlamaForCausalLM", num_hidden_layers=11),
    "tied": config("qwen3", "Qwen3ForCausalLM", tie_word_embeddings=True, num_key_value_heads=8),
    "dense-fp8": config("qwen3", "Qwen3ForCausalLM", intermediate_size=5376, quantization_config=FP8_BLOCKS),
    "dense-awq": config("qwen3", "Qwen3ForCausalLM", intermediate_size=5376, dtype="float16", quantization_config=AWQ),
    "linear-rope": config("llama", "LlamaForCausalLM", max_position_embeddings=6000,
                          rope_scaling={"rope_type": "linear", "factor": 3.0}),
    "yarn": config("qwen3", "Qwen3ForCausalLM", max_position_embeddings=20000,
                   rope_scaling={"rope_type": "yarn", "factor": 4.0, "original_max_position_embeddings": 16384}),
    "all-windows": config("mistral", "MistralForCausalLM", sliding_window=3000),
    "half-windows": config("gemma2", "Gemma2ForCausalLM", tie_word_embeddings=True, **windows(1, 7, 1500)),
    "most-windows": config("gemma3_text", "Gemma3ForCausalLM", tie_word_embeddings=True, **windows(5, 3, 700)),
    "two-head-sizes": config("gemma4_text", "Gemma4ForCausalLM", tie_word_embeddings=True, head_dim=256,
                             global_head_dim=512, num_global_key_value_heads=1, attention_k_eq_v=True,
                             hidden_size_per_layer_input=0, **windows(4, 3, 900)),
    "sinks": config("gpt_oss", "GptOssForCausalLM", hidden_size=1920, intermediate_size=1920, head_dim=64,
                    num_local_experts=16, num_experts_per_tok=2, **windows(1, 5, 200)),
    "sinks-mxfp4": config("gpt_oss", "GptOssForCausalLM", hidden_size=2880, intermediate_size=2880, head_dim=64,
                          num_local_experts=16, num_experts_per_tok=2, **windows(1, 3, 128),
                          quantization_config={"quant_method": "mxfp4"}),
    "chunks": config("llama4_text", "Llama4ForCausalLM", num_hidden_layers=12, intermediate_size=1024,
                     intermediate_size_mlp=4096, num_local_experts=8, attention_chunk_size=4096),
    "experts": config("qwen3_moe", "Qwen3MoeForCausalLM", **EXPERTS),
    "experts-fp8": config("qwen3_moe", "Qwen3MoeForCausalLM", quantization_config=FP8_BLOCKS, **EXPERTS),
    "experts-mtp": config("glm4_moe", "Glm4MoeForCausalLM", **ROUTED),
    "latent": latent("deepseek_v3", "DeepseekV3ForCausalLM"),
    "sparse-latent": latent("deepseek_v32", "DeepseekV32ForCausalLM", **INDEXER),
    "compressed": compressed("deepseek_v4", "DeepseekV4ForCausalLM", compress_ratios=[0, 0] + [4, 128] * 4 + [4, 0]),
    "shared-compression": {
        "model_type": "deepseek_v41", "architectures": ["DeepseekV41ForCausalLM"], "dtype": "bfloat16",
        "quantization_config": {**FP8_BLOCKS, "scale_fmt": "ue8m0", "weight_block_size": [32, 32]},
        "text_config": without(compressed(
            "deepseek_v41_text", "", compress_ratios=[0, 0] + [2] * 5 + [1] * 4, kv_source_layer_ids=[2, 5, 7],
            index_source_layer_ids=[2, 5, 7, 9], candidate_source_layer_id=7, candidate_block_size=8,
            candidate_topk_blocks=2048, engram_layer_ids=[], num_nextn_predict_layers=0, n_routed_experts=128),
            "architectures", "quantization_config")},
    "sparse-heads": with_tower("minimax_m3_vl", "MiniMaxM3SparseForConditionalGeneration", config(
        "minimax_m3_vl_text", "", num_attention_heads=64, intermediate_size=1024, dense_intermediate_size=4096,
        shared_intermediate_size=1024, num_local_experts=16, num_experts_per_tok=2, moe_layer_freq=[0, 0] + [1] * 8,
        sparse_attention_config={"use_sparse_attention": True, "sparse_index_dim": 128, "sparse_num_index_heads": 4,
                                 "sparse_topk_blocks": 16, "sparse_block_size": 128, "sparse_score_type": "max",
                                 "sparse_attention_freq": [0, 0] + [1] * 8, "sparse_init_block": 0,
                                 "sparse_local_block": 1, "sparse_disable_index_value": [0, 0] + [1] * 8})),
    "delta": config("qwen3_next", "Qwen3NextForCausalLM", shared_expert_intermediate_size=512, **EXPERTS,
                    **without(DELTA, "mtp_num_hidden_layers")),
    "delta-tower": with_tower("qwen3_5", "Qwen3_5ForConditionalGeneration",
                              config("qwen3_5_text", "", mamba_ssm_dtype="float32", **DELTA),
                              depth=14, num_heads=16, out_hidden_size=2048, deepstack_visual_indexes=[]),
    "delta-indexer": config("qwen4_exp_text", "Qwen4ExpForCausalLM", shared_expert_intermediate_size=512,
                            mamba_ssm_dtype="float32", indexer_n_heads=4, indexer_head_dim=128, indexer_kv_heads=1,
                            indexer_compress_ratio=4, indexer_budget=2048, ple_layer_ids=[2], ple_embed_dim=2048,
                            ngram_vocab_size_base=30000, partial_rotary_factor=0.25,
                            output_gate_type="sigmoid", **EXPERTS, **DELTA),
    "kimi-delta": latent("kimi_linear", "KimiLinearForCausalLM", q_lora_rank=None, mla_use_nope=True, num_experts=24,
                         num_experts_per_token=4, num_shared_experts=1, num_nextn_predict_layers=0,
                         model_max_length=65536,
                         linear_attn_config={"full_attn_layers": [4, 8, 10], "kda_layers": [1, 2, 3, 5, 6, 7, 9],
                                             "num_heads": 16, "head_dim": 128, "short_conv_kernel_size": 4}),
    "mamba-hybrid": without(config("nemotron_h", "NemotronHForCausalLM", hybrid_override_pattern="M-M*-M-M-*M-M-M*-",
                                   mamba_num_heads=48, mamba_head_dim=64, ssm_state_size=128, n_groups=8),
                            "num_hidden_layers"),
    "mamba-beside": config("falcon_h1", "FalconH1ForCausalLM", mamba_d_ssm=4096, **MAMBA2),
    "mamba-alone": without(config("mamba2", "Mamba2ForCausalLM", num_heads=64, head_dim=64, state_size=64, n_groups=8),
                           "max_position_embeddings", "num_attention_heads", "num_key_value_heads",
                           "intermediate_size"),
    "short-conv": config("lfm2", "Lfm2ForCausalLM", full_attn_idxs=[2, 5, 8], block_auto_adjust_ff_dim=False,
                         block_dim=2048, conv_dim=2048, conv_L_cache=3, tie_word_embeddings=True),
    # Without the checkpoint's own code, transformers overwrites head_dim with qk_rope_head_dim, so here they agree.
    "lightning": latent("bailing_hybrid", "BailingMoeV2_5ForCausalLM", head_dim=64, num_hidden_layers=12,
                        layer_group_size=4, group_norm_size=8, num_experts=24, num_shared_experts=1, use_bias=False,
                        use_qkv_bias=False, use_qk_norm=True, hidden_act="silu", rms_norm_eps=1e-6, rope_theta=10000,
                        routed_scaling_factor=2.5, score_function="sigmoid", moe_router_enable_expert_bias=True,
                        moe_shared_expert_intermediate_size=1024, num_nextn_predict_layers=0),
    "pooled-indexer": with_tower("glm5_next", "Glm5NextForConditionalGeneration", latent(
        "glm5_next_text", "", num_hidden_layers=12, qk_rope_head_dim=0, qk_nope_head_dim=256, v_head_dim=256,
        index_kpool=4, indexer_rope_interleave=True, first_k_dense_replace=3, mla_use_nope=True, mhc=True,
        topk_method="noaux_tc", scoring_func="sigmoid", **INDEXER,
        layer_types=pattern(("linear_attention", 3), ("deepseek_sparse_attention", 1), repeats=3),
        linear_attn_config={"num_heads": 32, "head_dim": 128, "short_conv_kernel_size": 4, "gate_lower_bound": -5.0}),
        depth=2, num_heads=16, out_hidden_size=2048),
    "shared-indexers": latent("glm_moe_dsa", "GlmMoeDsaForCausalLM", qk_nope_head_dim=192, v_head_dim=256,
                              index_topk_freq=3, **INDEXER),
    "gated-indexer": latent("hy_v4", "HYV4ForCausalLM", qk_nope_head_dim=192, v_head_dim=256,
                            layer_types=["indexed_attention"] * 10, **INDEXER),
    "paired-latents": without(latent("longcat_flash", "LongcatFlashForCausalLM", num_layers=4, ffn_hidden_size=6144,
                                     expert_ffn_hidden_size=1024, moe_topk=4, zero_expert_num=8,
                                     zero_expert_type="identity", mla_scale_q_lora=True, mla_scale_kv_lora=True),
                              "num_hidden_layers", "num_nextn_predict_layers"),
    "images": with_tower("gemma3", "Gemma3ForConditionalGeneration",
                         config("gemma3_text", "", tie_word_embeddings=True, **windows(5, 2, 700)),
                         num_hidden_layers=6, num_attention_heads=16, image_size=896, patch_size=14,
                         vision_use_head=False),
    "dropped": config("bamba", "BambaForCausalLM", attn_layer_indices=[3, 7], **MAMBA2),
}

DRAFTS: dict[str, Json] = {
    "draft-model": config("qwen3", "Qwen3ForCausalLM", hidden_size=1024, intermediate_size=2048, num_hidden_layers=5,
                          num_key_value_heads=8, head_dim=64, tie_word_embeddings=True),
    "other-vocabulary": config("qwen3", "Qwen3ForCausalLM", num_hidden_layers=2, vocab_size=32768),
    "eagle3": config("llama", "LlamaForCausalLMEagle3", num_hidden_layers=1, draft_vocab_size=16384),
    "dflash": config("qwen3", "DFlashDraftModel", num_hidden_layers=3, block_size=16, num_target_layers=10,
                     dflash_config={"mask_token_id": 3, "target_layer_ids": [1, 4, 7]}),
}
