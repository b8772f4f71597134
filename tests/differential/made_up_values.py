"""The values that made_up_configs.py gives each key, and what some of transformers' classes need besides."""

from __future__ import annotations

import re
from typing import Any

Json = dict[str, Any]

# Values by a pattern for the key. They are small, and so off every default.
SIZES: dict[str, list[Any]] = {
    r"vocab_size(_per_layer_input)?": [1000, 1200],
    r"(prefix_dense_|dense_|shared_|(moe_)?shared_expert_)?intermediate_size(_mlp)?|ffn_(dim|hidden_size)"
    r"|n_inner|block_ff_dim|share_expert_dim|d_ff|first_dense_intermediate_size"
    r"|share_expert_dims|ffn_config.ffn_hidden_size|(en|de)coder_ffn_dim": [320, 448, 600],
    r"moe_(intermediate|hidden)_size|expert_ffn_hidden_size|o_lora_rank|kv_lora_rank"
    r"|word_embed_proj_dim": [48, 96, 160],
    r"q_lora_rank|moe_latent_size": [96, 160],
    r"qk_(nope|rope)_head_dim|v_head_dim|laurel_rank|adapter_rank|hc_lowrank": [16, 48],
    r"linear_(key_|value_|attn_config.)?head_dim|mamba_head_dim": [16, 48],
    r"index(er)?_head_dim|.*sparse_index_dim|global_head_dim": [64, 96],
    r"hidden_size_per_layer_input": [32, 64],
    r"((ffn_config.)?moe_num|num|num_local|n_routed)_experts|zero_expert_num": [6, 12],
    r"num_experts_per_tok(en)?|top_k_experts|moe_k|moe_topk|(ffn_config.)?moe_top_k": [3],
    r"(n|num|moe_num)_shared_experts|num_mem_blocks|decoder_sparse_step|interleave_moe_layer_step": [1, 2, 3],
    r"moe_layer_(interval|end_index)|prefix_dense_sliding_window_pattern": [2, 3],
    r"first_k_dense_replace|num_dense_layers|max_window_layers|num_kv_shared_layers|num_dense_blocks"
    r"|moe_layer_start_index": [0, 1, 2],
    r"sliding_window(_size)?|attention_chunk_size|local_attention_window": [16, 33],
    r"sliding_window_pattern|no_rope_layer_interval|global_att\w+_every_n_layers|full_attention_interval"
    r"|layer_group_size|(attn|expert)_layer_period|index_topk_freq|compress_rate(_|s\.).*": [2, 3],
    r"(attn|expert)_layer_offset|index_skip_topk_offset": [0, 1],
    r".*conv_kernel(_dim|_size)?|mamba_d_conv|conv_L_cache|hc_(mult|count)|altup_num_inputs": [2, 3, 5],
    r"(ssm_)?state_size|mamba_d_state|time_step_rank|mamba_dt_rank|(mamba_)?chunk_size": [8, 24],
    r"(mamba_)?n_?groups|o_groups|linear_num_key_heads|index(er)?_n_heads|.*num_index_heads|ngram_size": [2, 4],
    r"heads_per_ngram|num_nextn_predict_layers|num_mtp_layers|mtp_num_hidden_layers": [2, 4],
    r"linear_(num_value|num|attn_config.num)_heads|mamba_n_heads|n_mamba_heads|mamba_num_heads": [4, 8],
    r"(mamba_)?expand": [1, 2],
    r"mamba_d_ssm": [256, None],
    r"mamba_ssm(_cache)?_dtype": ["float32", "bfloat16"],
    r"[HL]_cycles|n_recurrent_loops|cca_time[01]|sconv_kernel_size": [3, 4],
    r"n_(in|out)put_layers|dense_mlp_idx": [1, 2],
    r"recurrent_kv_cache_mode": ["last_loop"],
    r"d_rel|rel_extent|router_hidden_size|local_attention|swa_(v_head_dim|qk_nope_head_dim|k?._lora_rank)": [24, 48],
    r"swa_head_dim": [64, 96],
    r"swa_num_attention_heads": [16],
    r"swa_num_key_value_heads": [4],
    r"shared_experts_intermediate_size": [80],
    r"(output|decoder|unpadded)_vocab_size": [900],
    r"additional_vocab_size|gated_norm_rank": [8, 24],
    r"dff|hidden_dim": [320, 448],
    r"qk_norm_type": ["olmo"],
    r"ple_embed_dim": [192],
    r"ngram_vocab_size_base|make_ngram_vocab_size_divisible_by": [100, 500],
    r"n_positions|max_position_embeddings|max_seq_len|max_(source|target)_positions": [90, 100],
    r"(task_)?type_vocab_size|num_mel_bins|relative_attention_num_buckets": [6, 8],
    r"index_kpool|indexer_compress_ratio": [2, 8],
    r"(rope_parameters.)?partial_rotary_factor": [0.25, 0.5],
    r"feed_forward_proj": ["gated-gelu"],
    r"num_ln_in_parallel_attn|num_global_key_value_heads": [1, 2],
    r"block_multiple_of": [48],
    r"block_ffn_dim_multiplier": [1.3],
    r"gating": [True, "per-head", "per-element"],
    r"use_bidirectional_attention": [True, "all"],
}
TOWER_SIZES: dict[str, list[Any]] = {
    r"(vt_)?hidden_size|embed_dim|width|d_model": [96, 192],
    r"projection_(intermediate_size|dim)|encoder_ffn_dim|output_dim|downsample_hidden_size|num_mel_bins": [20, 44],
    r"(encoder_)?layers|scale_factor|merger_times|patch_temporal": [3, 4],
    r"encoder_attention_heads": [4],
    r"num_patches": [16, 64],
    r"mlp_ratio": [2, 5.0],
    r"downsample_ratio": [0.25],
    r"norm_type": ["rms_norm"],
    r"(vt_|alignment_)?intermediate_size|output_proj_dims|.*(out|projector|projection)_hidden_size": [200, 384],
    r"projector_(in|out)put_dim|vision_output_dim|mm_(embed_dim|posemb_size)|audio_embed_dim"
    r"|(num_)?position_embedding(s|_size)": [256, 400],
    r"depth|(vt_)?num_(hidden|global)_layers|num_channels|in_(channels|chans)|max_num_tiles": [2, 5],
    r"(num_|(vt_)?num_attention_|attention_)?heads": [4, 8],
    r"num_key_value_heads": [1, 2],
    r"head_dim|patch_size|(init_)?pos_emb_(height|width)": [8, 20],
    r"image_size": [120, 160],
    r"temporal_patch_size|pooling_kernel_size|spatial_merge_size|downsample_factor|conv_kernel_size": [1, 3],
    r"(merge|window)_kernel_size": [[1, 3]],
    r"subsampling_conv_channels": [[64, 16], [30, 24]],
    r"deepstack_visual_indexes|vision_feature_layer": [[0, 1]],
    r"supported_aspect_ratios": [[[1, 1], [1, 2], [2, 1]]],
}
NOT_SWITCHES = re.compile(
    r"use_cache|output_|return_dict|is_(encoder_)?decoder|kernels|mambapy|_scan|add_cross|mem_eff|long_context"
    r"|weight_on_input")


def rope(*sections: int) -> Json:
    """Rotary settings that give each axis of an image its share of a head."""
    return {"rope_type": "default", "rope_theta": 1e4, "mrope_section": list(sections)}


# What a class needs in order to build and run, by a pattern for its model type.
NEEDED: dict[str, Json] = {
    r"ministral|hunyuan_v1.*": {"head_dim": 128},
    r"ovis2": {"hidden_size": 4096, "vocab_size": 151936},
    r"nemotron": {"num_key_value_heads": 2},
    r"deepseek_v2|dots1": {"num_experts_per_tok": 2, "n_routed_experts": 8, "n_shared_experts": 1},
    r"qwen4_exp.*": {"indexer_n_heads": 2, "indexer_kv_heads": 1, "indexer_head_dim": 64, "indexer_budget": 16,
                     "indexer_compress_ratio": 4, "eos_token_id": 1},
    r"flint": {"layer_types": ["full_attention", *["sliding_attention"] * 48]},
    r"lfm3": {"layer_types": ["conv", "sliding_attention", "full_attention"] * 8},
    r"olmo_hybrid": {"linear_num_key_heads": 2, "linear_num_value_heads": 4, "linear_key_head_dim": 32,
                     "linear_value_head_dim": 64},
    r"dbrx": {"attn_config": {"rope_theta": 1e4, "clip_qkv": 8}},
    r"lara_mini": {"layer_types": ["linear_attention", "sliding_attention"] * 16 + ["full_attention"] * 2},
    r"hunyuan_vl_text": {"rope_parameters": rope(16, 24, 24)},
    r"cohere_compass_text": {"rope_parameters": {"full_attention": rope(24, 20, 20)}},
    r"chameleon|emu3": {"vocabulary_map": {"<image>": 1}},
    r"deepseek_ocr2.*": {"num_experts_per_tok": 2, "mlp_layer_types": ["sparse"] * 32},
    r"lfm2_moe": {"layer_types": ["conv", "full_attention"] * 16},
}
# What it needs besides, once it is small.
NEEDED_WHEN_SMALL: dict[str, Json] = {
    r"(qwen(2|2_5|3)_vl|qwen.*omni).*": {"rope_parameters": rope(8, 12, 12)},
    r"(hunyuan_vl|cosmos3_edge)_text": {"head_dim": 96, "rope_parameters": rope(16, 16, 16)},
    r"hy_v4_vl_text": {"qk_rope_head_dim": 48, "rope_parameters": rope(8, 8, 8)},
    r"cohere_compass_text": {
        "rope_parameters": {"full_attention": rope(8, 12, 12), "sliding_attention": rope(8, 12, 12)}},
    r"gemma4_text": {"num_experts": 4, "top_k_experts": 2, "moe_intermediate_size": 64},
    r"qwen4.*": {"eos_token_id": 1},
    r"glm4v.*|paddleocr.*": {"rope_parameters": rope(8, 12, 12) | {"partial_rotary_factor": 1.0}},
    r"glm_ocr.*": {"head_dim": 128, "rope_parameters": rope(16, 24, 24)},
    r"dots3.*": {"swa_num_attention_heads": 16, "swa_num_key_value_heads": 16},
    r"gptj|codegen": {"rotary_dim": 16},
    r"deepseek_v4": {"compress_rates": {"compressed_sparse_attention": 4, "heavily_compressed_attention": 128}},
}
# Besides full attention and, where a class has a window and is not here, sliding attention.
LAYER_TYPES = {
    r"lfm2.*": ["conv"],
    r"lfm3": ["conv", "sliding_attention"],
    r"zamba2": ["mamba", "hybrid"],
    r"zaya|inkling.*": ["hybrid_sliding", "hybrid"],
    r"nemotron_h": ["mamba", "mlp", "moe"],
    r"granitemoehybrid|minimax|qwen(3_next|3_5|4).*|kimi.*|bailing.*|glm5.*|olmo_hybrid": ["linear_attention"],
    r"lara_mini": ["linear_attention", "sliding_attention"],
}
# The only values of a key that a class takes.
ONLY: dict[str, dict[str, list[Any]]] = {
    r"glm5.*": {r"qk_rope_head_dim|head_dim": [0], r"index_skip_topk_offset": [4]},
    r"longcat_flash": {r"qk_rope_head_dim|head_dim": [16]},
    r"zaya": {r"num_experts_per_tok": [1]},
    r"ernie4_5_vl.*": {r"moe_intermediate_size": [[48, 16]], r"moe_layer_start_index": []},
    r"axk2": {r"moe_layer_freq": [2, 3]},
    r"(hunyuan_vl|cosmos3_edge)_text": {r"head_dim": [96]},
    r"hy_v4_vl_text": {r"qk_rope_head_dim|head_dim": [48]},
    r"deepseek_ocr2_text": {r"head_dim": []},
    r"gemma3_text": {r"use_bidirectional_\w+": [True]},
    r"helium": {r"head_dim": [64]},
    r"ernie4_5_moe": {r"num_nextn_predict_layers|num_mtp_layers": [1]},
    r"dbrx": {r"tie_word_embeddings": []},
}
# Their classes tie by default, but a checkpoint that omits the key holds a head, which loading keeps.
PUBLISHED_UNTIED = {"mistral3", "internvl", "deepseek_vl", "deepseek_vl_hybrid", "ovis2"}
# Keys that transformers ignores, or that kvsize refuses. tests/support/derived_configs.hpp guards them.
DERIVED = re.compile("|".join([
    r"\S+ (add_cross_attention|is_decoder|indexer_kv_heads|use_expert_bias|use_mla|routed_expert_hidden_size|cca)",
    r"\S+ vision_config.(vt_.*|init_pos.*|qkv_bias|qk_normalization)",
    r"(u?m)?t5 tie_word_embeddings", "mvp use_prompt", "deepseek_v2 num_key_value_heads",
    "bailing_hybrid architectures", "hrm num_layers_per_stack", "ernie4_5_vl_moe moe_layer_start_index",
    "mistral_large4 index_skip_topk_offset"]))
# Every family's heads are read by the same lines, but for the encoders, whose heads differ.
HEADS = {
    "llama": ["Model", "ForSequenceClassification", "ForTokenClassification", "ForQuestionAnswering"],
    "gptj": ["Model", "ForSequenceClassification"],
    "bert": ["Model", "ForPreTraining", "ForSequenceClassification", "ForTokenClassification", "ForQuestionAnswering"],
    "roberta": ["Model", "ForSequenceClassification"],
    "modernbert": ["Model", "ForSequenceClassification", "ForTokenClassification"],
    "bart": ["Model", "ForSequenceClassification"],
    "t5": ["EncoderModel"],
    "umt5": ["EncoderModel"],
    "distilbert": ["Model", "ForSequenceClassification", "ForTokenClassification"],
    "mpnet": ["Model", "ForSequenceClassification"],
    "qwen3_vl": ["Model"],
}
