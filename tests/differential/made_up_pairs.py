"""Made-up models of the newest cache mechanisms, as the keys of a GGUF file and, for most, as a config.json."""

from __future__ import annotations

from made_up_ggufs import Json

CONFIG: Json = {"hidden_size": 2048, "vocab_size": 16000, "max_position_embeddings": 262144, "num_hidden_layers": 8,
                "num_attention_heads": 16, "num_experts_per_tok": 4}
KEYS: Json = {
    "embedding_length": 2048, "vocab_size": 16000, "context_length": 262144, "block_count": 8,
    "attention.head_count": 16, "attention.layer_norm_rms_epsilon": 1e-5, "feed_forward_length": 4096,
    "expert_count": 32, "expert_used_count": 4, "expert_feed_forward_length": 768, "expert_shared_count": 1,
    "expert_shared_feed_forward_length": 768, "expert_weights_scale": 1.0, "expert_weights_norm": True,
    "expert_gating_func": 2,
}
INDEXER: Json = {"attention.indexer.head_count": 4, "attention.indexer.key_length": 128, "attention.indexer.top_k": 512}
RATIOS = [0, 0, 4, 128, 4, 128, 4, 128]
SHARED_RATIOS = [0, 0, 2, 2, 2, 1, 1, 1]
SPARSE = [0, 0, 1, 1, 1, 1, 1, 1]
LATENT: Json = {
    "attention.key_length": 512, "attention.value_length": 512, "attention.key_length_mla": 128,
    "attention.value_length_mla": 128, "attention.kv_lora_rank": 512, "attention.q_lora_rank": 512,
    "attention.head_count_kv": [0, 0, 0, 1] * 2, "rope.dimension_count": 0, "ssm.conv_kernel": 4, "kda.head_dim": 128,
    "leading_dense_block_count": 1,
}
HYPER: Json = {"hyper_connection.count": 4, "hyper_connection.sinkhorn_iterations": 20,
               "hyper_connection.epsilon": 1e-6}


def heads(count: int, size: int) -> Json:
    return {"attention.head_count_kv": count, "attention.key_length": size, "attention.value_length": size}


V4_CONFIG: Json = {
    "model_type": "deepseek_v4", "head_dim": 512, "num_key_value_heads": 1, "q_lora_rank": 512, "o_groups": 4,
    "o_lora_rank": 512, "index_head_dim": 128, "index_n_heads": 4, "sliding_window": 128, "hc_mult": 4,
    "compress_ratios": RATIOS, "n_routed_experts": 32, "moe_intermediate_size": 768}
V4_KEYS: Json = {
    **heads(1, 512), **INDEXER, "attention.q_lora_rank": 512, "attention.sliding_window": 128,
    "attention.output_group_count": 4, "attention.output_lora_rank": 512, "attention.compress_ratios": RATIOS,
    "attention.compress_rope_freq_base": 1e4, "rope.dimension_count": 64, "swiglu_clamp_exp": 10.0,
    **HYPER, "hash_layer_count": 0, "expert_gating_func": 4}

PAIRS: dict[str, tuple[Json, Json]] = {
    "deepseek4": (V4_CONFIG, V4_KEYS),
    "deepseek41": (
        V4_CONFIG | {"model_type": "deepseek_v41_text", "compress_ratios": SHARED_RATIOS,
                     "kv_source_layer_ids": [2, 5]},
        V4_KEYS | {"attention.compress_ratios": SHARED_RATIOS, "attention.kv_source_layers": [2, 5],
                   "attention.indexer.source_layers": [2, 4, 5], "hyper_connection.single_pass": True}),
    "minimax-m3": (
        {"model_type": "minimax_m3_vl_text", "head_dim": 128, "num_key_value_heads": 4, "num_local_experts": 32,
         "intermediate_size": 768, "shared_intermediate_size": 768, "dense_intermediate_size": 4096,
         "moe_layer_freq": SPARSE, "sparse_attention_config": {
             "sparse_attention_freq": SPARSE, "sparse_index_dim": 128, "sparse_num_index_heads": 4}},
        {**heads(4, 128), **INDEXER, "attention.indexer.top_k": 16, "attention.indexer.block_size": 128,
         "attention.indexer.local_blocks": 1, "leading_dense_block_count": 2, "rope.dimension_count": 64}),
    "qwen4exp": (
        {"model_type": "qwen4_exp_text", "head_dim": 256, "num_key_value_heads": 2, "full_attention_interval": 4,
         "linear_conv_kernel_dim": 4, "linear_key_head_dim": 128, "linear_value_head_dim": 128,
         "linear_num_key_heads": 8, "linear_num_value_heads": 16, "indexer_head_dim": 128, "indexer_n_heads": 4,
         "indexer_kv_heads": 1, "indexer_budget": 512, "indexer_compress_ratio": 4, "hc_count": 4, "hc_lowrank": 320,
         "num_experts": 32, "moe_intermediate_size": 768, "shared_expert_intermediate_size": 768, "ple_layer_ids": [2],
         "ngram_size": 3, "heads_per_ngram": 1, "ple_embed_dim": 2048, "ple_conv_kernel_size": 4,
         "ngram_vocab_size_base": 1000},
        {**heads(2, 256), **INDEXER, "attention.compress_ratios": [0, 0, 0, 4] * 2, "rope.dimension_count": 64,
         "rope.dimension_sections": [8, 12, 12, 0], "ssm.conv_kernel": 4, "ssm.inner_size": 2048,
         "ssm.state_size": 128, "ssm.time_step_rank": 16, "ssm.group_count": 8, "hyper_connection.count": 4,
         "hyper_connection.low_rank": 320, "embedding_length_per_layer_input": 1024, "ple.layers": [1],
         "ple.ngram_size": 3, "ple.heads_per_ngram": 1, "ple.conv_kernel": 4, "ple.eos_token_id": 1,
         "ple.layer_multipliers": [3, 5, 7], "ple.head_offsets": [0, 1000], "ple.head_vocab_sizes": [1000, 1000]}),
    "laguna": (
        {"model_type": "laguna", "head_dim": 128, "num_key_value_heads": 4, "sliding_window": 512, "num_experts": 32,
         "layer_types": ["full_attention", *["sliding_attention"] * 3] * 2, "intermediate_size": 4096,
         "moe_intermediate_size": 768, "shared_expert_intermediate_size": 768},
        {**heads(4, 128), "attention.sliding_window": 512, "leading_dense_block_count": 1}),
    "minimax-01": (
        {"model_type": "minimax", "head_dim": 128, "num_key_value_heads": 4, "num_local_experts": 32,
         "intermediate_size": 768, "layer_types": [*["linear_attention"] * 3, "full_attention"] * 2},
        {**heads(4, 128), "full_attention_interval": 4, "residual_scale": 1.0, "feed_forward_length": 768}),
    "glm5-next": ({}, {**LATENT, **INDEXER, **HYPER, "attention.indexer.kpool": 4}),
    "bailingmoe3": (
        {}, {**LATENT, "attention.key_length": 576, "attention.key_length_mla": 192, "rope.dimension_count": 64,
             "kda.gate_lower_bound": -5.0}),
    "glm-dsa": (
        {}, {**LATENT, **INDEXER, "attention.key_length": 576, "attention.key_length_mla": 192,
             "rope.dimension_count": 64, "attention.head_count_kv": 1,
             "attention.indexer.types": [True, False, False, True, True, False, True, False]}),
}
