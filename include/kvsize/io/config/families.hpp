// The families, one row each: the defaults, key names and structure of transformers' classes.
// docs/families.md says how to add one.
#pragma once

#include <cstdint>
#include <string_view>

#include "kvsize/io/config/layer_types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// A boolean key that turns traits on or off. Its default is whether the family's row has them.
struct Switch {
    std::string_view key;
    Trait traits = Trait::none;
    bool inverted = false;
};

struct Family {
    // Class defaults. Zero means derived: as many KV heads as query heads, hidden size / heads, 4 x hidden size.
    struct Shape {
        std::uint32_t vocab, hidden, mlp_width, layers, heads, kv_heads, head_dim, context;
    };

    const char* name;  // the model_type, less any "_text"
    Shape shape;
    Trait traits = Trait::none;
    Switch switches[6] = {};
    std::string_view settings[4] = {};  // see Settings
    LayerRule rule = rules::uniform;
    Recurrent::Kind recurrent = Recurrent::Kind::none;
};

namespace family_table {

using Kind = Recurrent::Kind;
using T = Trait;

inline constexpr Trait tied = T::tied_embeddings;
inline constexpr Trait all_biases = T::qkv_bias | T::output_bias | T::mlp_bias;
inline constexpr Trait gpt = all_biases | T::norm_bias | T::fused_qkv;
inline constexpr Trait gemma3 = tied | T::sandwich_norms | T::qk_norm;
inline constexpr Trait qwen_hybrid = T::qk_norm | T::gated_query | T::shared_expert_gate;
inline constexpr Trait state_biases = T::state_input_bias | T::state_output_bias;

inline constexpr Switch attention_bias{"attention_bias", T::qkv_bias | T::output_bias};
inline constexpr Switch input_bias{"attention_bias", T::qkv_bias};
inline constexpr Switch mlp_bias{"mlp_bias", T::mlp_bias};
inline constexpr Switch mamba_conv_bias{"mamba_conv_bias", T::conv_bias};
inline constexpr Switch mamba_proj_bias{"mamba_proj_bias", state_biases};
inline constexpr Switch use_conv_bias{"use_conv_bias", T::conv_bias};
inline constexpr Switch use_bias{"use_bias", state_biases};
inline constexpr Switch conv_bias{"conv_bias", T::conv_bias | state_biases};

// clang-format off
inline constexpr std::string_view implied_head = "head_dim:";
inline constexpr std::string_view plain_mlp = "plain_mlp:=true";
inline constexpr std::string_view classic = "plain_mlp:=true head_dim: num_key_value_heads:";
inline constexpr std::string_view gpt2_names = "hidden_size:n_embd,hidden_size num_hidden_layers:n_layer,num_hidden_layers "
    "num_attention_heads:n_head,num_attention_heads max_position_embeddings:n_positions,max_position_embeddings intermediate_size:n_inner";
inline constexpr std::string_view qwen_window = "use_sliding_window=false sliding_window=4096 max_window_layers=28";
inline constexpr std::string_view mixtral_experts =
    "experts:num_local_experts,num_experts=8 active:num_experts_per_tok=2 expert_width:intermediate_size";
inline constexpr std::string_view qwen_experts = "decoder_sparse_step=1 mlp_only_layers";
inline constexpr std::string_view deepseek_experts = "experts:n_routed_experts,num_local_experts=256 active:num_experts_per_tok=8 "
    "expert_width:moe_intermediate_size=2048 shared_experts:n_shared_experts=1";
inline constexpr std::string_view latent =
    "kv_lora_rank=512 q_lora_rank=1536 qk_rope_head_dim=64 qk_nope_head_dim=128 v_head_dim=128";
inline constexpr std::string_view sparse_latent = "experts:num_experts,n_routed_experts,num_local_experts=256 mlp_layer_types "
    "dense_layers:first_k_dense_replace=3 indexer_heads:index_n_heads=64 indexer_dim:index_head_dim=128 always_indexed:=true";
inline constexpr std::string_view gated_delta = "period:full_attention_interval=4 kernel:linear_conv_kernel_dim=4 "
    "state_dim:linear_key_head_dim=128 state_head_dim:linear_value_head_dim=128 groups:linear_num_key_heads=16 "
    "state_heads:linear_num_value_heads=32";
inline constexpr std::string_view qwen_hybrid_experts = "experts:num_experts=512 active:num_experts_per_tok=10 "
    "expert_width:moe_intermediate_size=512 shared_width:shared_expert_intermediate_size=512";
inline constexpr std::string_view mamba_names = "state_dim:state_size=16 expand=2 kernel:conv_kernel=4 step_rank:time_step_rank "
    "layer_types: max_position_embeddings: no_mlp:=true";
inline constexpr std::string_view mamba2_names = "state_heads:mamba_n_heads=128 state_head_dim:mamba_d_head groups:mamba_n_groups=1 "
    "state_dim:mamba_d_state=256 kernel:mamba_d_conv=4 expand:mamba_expand=2 scan_chunk:mamba_chunk_size=256";
inline constexpr std::string_view kimi_names = "max_position_embeddings:model_max_length,max_position_embeddings q_lora_rank "
    "experts:num_experts,num_local_experts=256 active:num_experts_per_token,num_experts_per_tok=8 "
    "expert_width:moe_intermediate_size=1024 shared_experts:num_shared_experts,n_shared_experts=1 mlp_layer_types "
    "dense_layers:first_k_dense_replace=1 attention_layers:linear_attn_config.full_attn_layers "
    "recurrent_layers:linear_attn_config.kda_layers state_heads:linear_attn_config.num_heads,linear_num_heads=32 "
    "state_head_dim:linear_attn_config.head_dim,linear_head_dim=128 "
    "kernel:linear_attn_config.short_conv_kernel_size,linear_conv_kernel_dim=4 never_tied:=true";
inline constexpr std::string_view lfm2_names = "kernel:conv_L_cache=3 tie_word_embeddings:tie_embedding,tie_word_embeddings "
    "attention_layers:full_attn_idxs attention_by_default:=true";

inline constexpr Family rows[] = {
//   name                vocab  hidden    mlp layers heads kv  dim  context
    // Dense, with the same attention in every layer.
    {"llama",           { 32000, 4096, 11008, 32,  32,  0,   0,    2048}, T::none, {attention_bias, mlp_bias}},
    {"mistral",         { 32000, 4096, 14336, 32,  32,  8,   0,  131072}, T::none, {}, {"sliding_window=4096"}},
    {"ministral",       { 32000, 4096, 14336, 32,  32,  8,   0,  131072}, T::none, {}, {"sliding_window=4096"}},
    {"ministral3",      {131072, 4096, 14336, 34,  32,  8, 128,  262144}},
    {"qwen3_vl",        {151936, 4096, 22016, 32,  32, 32, 128,  128000}, T::qk_norm, {attention_bias}},
    {"gemma",           {256000, 3072, 24576, 28,  16, 16, 256,    8192}, tied, {attention_bias}},
    {"cohere",          {256000, 8192, 22528, 40,  64,  0,   0,    8192}, tied | T::parallel_block,
        {attention_bias, {"use_qk_norm", T::full_qk_norm}}},
    {"olmo",            { 50304, 4096, 11008, 32,  32,  0,   0,    2048}, T::weightless_norms, {attention_bias}},
    {"olmo2",           { 50304, 4096, 11008, 32,  32,  0,   0,    2048}, T::full_qk_norm, {attention_bias}},
    {"granite",         { 32000, 4096, 11008, 32,  32,  0,   0,    2048}, T::none, {attention_bias, mlp_bias}},
    {"apertus",         {131072, 4096, 14336, 32,  32,  0,   0,   65536}, T::qk_norm | T::learned_activation, {attention_bias}, {plain_mlp}},
    {"arcee",           { 32000, 2560, 18432, 32,  32,  0,   0,    4096}, T::none, {attention_bias, mlp_bias}, {plain_mlp}},
    {"nemotron",        {256000, 6144, 24576, 32,  48,  0,   0,    4096}, T::norm_bias, {attention_bias, mlp_bias}, {plain_mlp}},
    {"bitnet",          {128256, 2560,  6912, 30,  20,  5,   0,    2048}, T::sub_norms, {attention_bias}},
    {"hunyuan_v1_dense",{290943, 4096, 11008, 32,  32,  0,   0,    2048}, T::qk_norm, {attention_bias}},
    {"glm",             {151552, 4096, 13696, 40,  32,  2, 128,  131072}, T::qkv_bias | T::fused_gate_up, {input_bias}},
    {"glm4",            {151552, 4096, 13696, 40,  32,  2, 128,  131072}, T::qkv_bias | T::fused_gate_up | T::sandwich_norms, {input_bias}},
    {"phi",             { 51200, 2048,  8192, 24,  32,  0,   0,    2048}, all_biases | T::norm_bias | T::parallel_block | T::head_bias,
        {{"qk_layernorm", T::qk_norm}}, {plain_mlp}},
    {"phi3",            { 32064, 3072,  8192, 32,  32,  0,   0,    4096}, T::fused_qkv | T::fused_gate_up},
    {"starcoder2",      { 49152, 3072, 12288, 30,  24,  2,   0,    4096}, tied | all_biases | T::norm_bias, {{"use_bias", all_biases}}, {plain_mlp}},
    {"stablelm",        { 50304, 2560,  6912, 32,  32, 32,   0,    4096}, T::norm_bias,
        {{"use_qkv_bias", T::qkv_bias}, {"qk_layernorm", T::full_qk_norm}, {"use_parallel_residual", T::parallel_block}}, {implied_head}},
    {"mllama",          {128256, 4096, 14336, 40,  32,  8,   0,  131072}, T::none, {},
        {"never_tied:=true input_only_tokens:=8 cross_attention_layers=[3,8,13,18,23,28,33,38]", implied_head}, rules::listed_cross},

    // The GPT generation.
    {"gpt2",            { 50257,  768,     0, 12,  12,  0,   0,    1024}, tied | gpt, {}, {"position_offset:=0 add_cross_attention", gpt2_names, classic}},
    {"gpt_bigcode",     { 50257,  768,     0, 12,  12,  0,   0,    1024}, tied | gpt, {}, {"position_offset:=0 add_cross_attention multi_query=true", gpt2_names, classic}},
    {"gptj",            { 50400, 4096,     0, 28,  16,  0,   0,    2048}, T::mlp_bias | T::norm_bias | T::parallel_block | T::head_bias, {}, {gpt2_names, classic}},
    {"codegen",         { 50400, 4096,     0, 28,  16,  0,   0,    2048}, T::mlp_bias | T::norm_bias | T::parallel_block | T::head_bias | T::fused_qkv, {}, {gpt2_names, classic}},
    {"gpt_neox",        { 50432, 6144, 24576, 44,  64,  0,   0,    2048}, gpt, {attention_bias}, {classic}},
    {"bloom",           {250880,   64,     0,  2,   8,  0,   0,       0}, tied | gpt | T::embedding_norm, {},
        {"hidden_size:n_embed,hidden_size num_hidden_layers:n_layer,num_hidden_layers num_attention_heads:n_head,num_attention_heads intermediate_size:", classic}},
    {"mpt",             { 50368, 2048,     0, 24,  16,  0,   0,    2048}, tied | T::fused_qkv, {},
        {"hidden_size:d_model,hidden_size num_hidden_layers:n_layers,num_hidden_layers num_attention_heads:n_heads,num_attention_heads "
         "max_position_embeddings:max_seq_len intermediate_size:", classic}},
    {"opt",             { 50272,  768,  3072, 12,  12,  0,   0,    2048}, tied | all_biases | T::norm_bias,
        {{"enable_bias", all_biases}, {"layer_norm_elementwise_affine", T::weightless_norms, true},
         {"do_layer_norm_before", T::no_final_norm, true}, {"_remove_final_layer_norm", T::no_final_norm}},
        {"position_offset:=2 intermediate_size:ffn_dim word_embed_proj_dim", classic}},
    {"falcon",          { 65024, 4544,     0, 32,  71,  0,   0,    2048}, tied | T::norm_bias | T::fused_qkv | T::parallel_block,
        {{"bias", all_biases}, {"parallel_attn", T::parallel_block}, {"new_decoder_architecture", T::broadcast_kv}},
        {"hidden_size:n_embed,hidden_size num_key_value_heads:num_kv_heads intermediate_size:ffn_hidden_size multi_query=true "
         "num_ln_in_parallel_attn", classic}},

    // Windows in some layers.
    {"qwen2",           {151936, 4096, 22016, 32,  32, 32,   0,   32768}, T::qkv_bias, {}, {qwen_window}, rules::late_windows},
    {"qwen3",           {151936, 4096, 22016, 32,  32, 32, 128,   32768}, T::qk_norm, {attention_bias}, {qwen_window}, rules::late_windows},
    {"qwen2_vl",        {152064, 8192, 29568, 80,  64,  8,   0,   32768}, T::qkv_bias, {}, {"max_window_layers=80", qwen_window, implied_head}, rules::late_windows},
    {"qwen2_5_vl",      {152064, 8192, 29568, 80,  64,  8,   0,   32768}, T::qkv_bias, {}, {"max_window_layers=80", qwen_window, implied_head}, rules::late_windows},
    {"gemma2",          {256000, 2304,  9216, 26,   8,  4, 256,    8192}, tied | T::sandwich_norms, {attention_bias},
        {"sliding_window=4096 period:=2"}, rules::periodic_window},
    {"gemma3",          {262208, 2304,  9216, 26,   8,  4, 256,  131072}, gemma3, {attention_bias},
        {"sliding_window=4096 period:sliding_window_pattern=6 use_bidirectional_attention"}, rules::periodic_window},
    {"gemma3n",         {262400, 2048, 16384, 35,   8,  2, 256,   32768}, gemma3, {attention_bias},
        {"sliding_window=512 period:=5 num_kv_shared_layers=15 vocab_size_per_layer_input=262144 hidden_size_per_layer_input=256 "
         "altup_num_inputs=4 laurel_rank=64"}, rules::periodic_window},
    {"gemma4",          {262144, 2304,  9216, 30,   8,  4, 256,  131072}, gemma3 | T::scaled_router, {attention_bias},
        {"sliding_window=512 period:=6 last_layer_full:=true num_kv_shared_layers vocab_size_per_layer_input=262144 "
         "hidden_size_per_layer_input=256 global_head_dim=512 num_global_key_value_heads attention_k_eq_v use_double_wide_mlp "
         "use_bidirectional_attention enable_moe_block experts:num_experts active:top_k_experts expert_width:moe_intermediate_size"},
        rules::periodic_window},
    {"cohere2",         {256000, 8192, 22528, 40,  64,  0,   0,    8192}, tied | T::parallel_block, {attention_bias},
        {"sliding_window=4096 period:sliding_window_pattern=4"}, rules::periodic_window},
    {"olmo3",           { 50304, 4096, 11008, 32,  32,  0,   0,    2048}, T::full_qk_norm, {attention_bias},
        {"sliding_window=4096 period:=4"}, rules::periodic_window},
    {"exaone4",         {102400, 4096, 16384, 32,  32, 32,   0,    2048}, T::qk_norm, {},
        {"sliding_window=4096 period:sliding_window_pattern=4"}, rules::periodic_window},
    {"smollm3",         {128256, 2048, 11008, 36,  16,  4,   0,   32768}, tied, {attention_bias, mlp_bias},
        {"windows:use_sliding_window no_rope_layers no_rope_layer_interval=4"}, rules::windows_without_rope},

    // Mixtures of experts.
    {"mixtral",         { 32000, 4096, 14336, 32,  32,  8,   0,  131072}, T::none, {}, {mixtral_experts}},
    {"phimoe",          { 32064, 4096,  6400, 32,  32,  8,   0,  131072}, T::norm_bias, {attention_bias, {"lm_head_bias", T::head_bias}},
        {"experts:num_local_experts=16", mixtral_experts}},
    {"granitemoe",      { 32000, 4096, 11008, 32,  32,  0,   0,    2048}, T::none, {attention_bias}, {mixtral_experts}},
    {"olmoe",           { 50304, 2048,  2048, 16,  16,  0,   0,    4096}, T::full_qk_norm, {attention_bias},
        {"experts:num_experts,num_local_experts=64 active:num_experts_per_tok=8", mixtral_experts}},
    {"minimax_m2",      {200064, 3072,  1536, 62,  48,  8, 128,  196608}, T::full_qk_norm | T::balance_buffer, {},
        {"experts:num_local_experts,num_experts=256 active:num_experts_per_tok=8", mixtral_experts}},
    {"minimax_m3_vl",   {200064, 6144, 12288, 60,  64,  4, 128,  524288}, T::qk_norm | T::fused_gate_up | T::balance_buffer, {},
        {"intermediate_size:dense_intermediate_size experts:num_local_experts,num_experts=128 active:num_experts_per_tok=4 "
         "expert_width:intermediate_size=3072 shared_width:shared_intermediate_size=3072 mlp_layer_types moe_layer_freq "
         "indexed_layers:sparse_attention_config.sparse_attention_freq "
         "indexer_heads:sparse_attention_config.sparse_num_index_heads,index_n_heads=4 "
         "indexer_dim:sparse_attention_config.sparse_index_dim,index_head_dim=128"}, rules::flagged_indexers},
    {"qwen2_moe",       {151936, 2048,  5632, 24,  16, 16,   0,   32768}, T::qkv_bias | T::shared_expert_gate, {{"qkv_bias", T::qkv_bias}},
        {"experts:num_experts=60 active:num_experts_per_tok=4 expert_width:moe_intermediate_size=1408 "
         "shared_width:shared_expert_intermediate_size=5632", qwen_experts, qwen_window}, rules::early_windows},
    {"qwen3_moe",       {151936, 2048,  6144, 24,  32,  4,   0,   32768}, T::qk_norm, {attention_bias},
        {"experts:num_experts,num_local_experts=128 active:num_experts_per_tok=8 expert_width:moe_intermediate_size=768", qwen_experts, qwen_window}},
    {"qwen3_vl_moe",    {151936, 2048,  5632, 24,  16, 16,   0,  128000}, tied | T::qk_norm, {attention_bias},
        {"experts:num_experts,num_local_experts=60 active:num_experts_per_tok=4 expert_width:moe_intermediate_size=1408", qwen_experts}},
    {"gpt_oss",         {201088, 2880,  2880, 36,  64,  8,  64,  131072}, T::qkv_bias | T::output_bias | T::sinks | T::expert_bias, {attention_bias},
        {"sliding_window=128 period:=2 experts:num_local_experts,num_experts=128 active:num_experts_per_tok=4", mixtral_experts}, rules::periodic_window},
    {"llama4",          {202048, 5120, 16384, 48,  40,  8, 128,  131072}, T::none, {attention_bias},
        {"intermediate_size:intermediate_size_mlp experts:num_local_experts=16 active:num_experts_per_tok=1 "
         "expert_width:intermediate_size=8192 shared_experts:=1 moe_layers decoder_sparse_step:interleave_moe_layer_step=1 "
         "attention_chunk_size=8192 no_rope_layers no_rope_layer_interval=4"}, rules::chunks_with_rope},
    {"glm4_moe",        {151552, 4096, 10944, 46,  96,  8,   0,  131072}, T::balance_buffer, {input_bias, {"use_qk_norm", T::qk_norm}},
        {"experts:n_routed_experts,num_local_experts=128 expert_width:moe_intermediate_size=1408 dense_layers:first_k_dense_replace=1 "
         "draft_layers:num_nextn_predict_layers,num_mtp_layers", deepseek_experts}},
    {"solar_open",      {196608, 4096,     0, 48,  64,  8, 128,  131072}, T::balance_buffer, {input_bias},
        {"experts:n_routed_experts,num_local_experts=128 expert_width:moe_intermediate_size=1280", deepseek_experts}},
    {"dots1",           {152064, 4608, 10944, 62,  32, 32,   0,    2048}, T::qk_norm | T::balance_buffer, {attention_bias},
        {"experts:n_routed_experts,num_local_experts active:num_experts_per_tok expert_width:moe_intermediate_size=1408 "
         "shared_experts:n_shared_experts dense_layers:first_k_dense_replace sliding_window=4096 max_window_layers=62"}, rules::late_windows},
    {"hy_v3",           {120832, 4096, 13312, 80,  64,  8, 128,  131072}, T::qk_norm | T::balance_buffer, {attention_bias, mlp_bias},
        {"experts:num_experts,num_local_experts=192 expert_width:moe_intermediate_size=1536 shared_experts:num_shared_experts=1 "
         "mlp_layer_types dense_layers:=1", deepseek_experts}},
    {"afmoe",           {200192, 2048,  6144, 32,  16,  0, 128,   16384}, T::qk_norm | T::output_gate | T::sandwich_norms | T::balance_parameter, {attention_bias},
        {"experts:num_experts=64 active:num_experts_per_tok=6 expert_width:moe_intermediate_size=1408 shared_experts:num_shared_experts=2 "
         "dense_layers:num_dense_layers=1 sliding_window=1024 period:global_attn_every_n_layers=4"}, rules::periodic_window},
    {"mimo_v2_flash",   {152576, 4096, 16384, 48,  64,  4, 192,  131072}, T::balance_buffer, {input_bias},
        {"shared_experts: mlp_layer_types dense_layers:=1 v_head_dim=128 sliding_window=128 period:=6 wide_windows:=true", deepseek_experts},
        rules::first_and_periodic},
    {"laguna",          {100352, 2048,  8192, 40,  48,  8, 128,  131072}, T::qk_norm | T::balance_parameter, {attention_bias},
        {"experts:num_experts=256 active:num_experts_per_tok=8 mlp_layer_types dense_layers:=1 sliding_window=512 gating=true "
         "num_attention_heads_per_layer", qwen_hybrid_experts}, rules::all_full},

    // Latent and compressed attention.
    {"deepseek_v2",     {102400, 4096, 11008, 32,  32,  0,   0,    2048}, T::none, {attention_bias, mlp_bias},
        {"experts:n_routed_experts,num_experts=64 active:num_experts_per_tok expert_width:moe_intermediate_size=1407 "
         "shared_experts:n_shared_experts=2 dense_layers:first_k_dense_replace", latent}},
    {"deepseek_v3",     {129280, 7168, 18432, 61, 128,  0,   0,    4096}, T::balance_buffer, {attention_bias},
        {"dense_layers:first_k_dense_replace=3", deepseek_experts, latent}},
    {"kimi_k2",         {129280, 7168, 18432, 61, 128,  0,   0,    4096}, T::balance_buffer, {attention_bias},
        {"dense_layers:first_k_dense_replace=3", deepseek_experts, latent}},
    {"glm4_moe_lite",   {154880, 2048, 10240, 47,  20,  0,   0,  202752}, T::balance_buffer, {attention_bias},
        {"experts:n_routed_experts,num_local_experts=64 active:num_experts_per_tok=4 expert_width:moe_intermediate_size=1536 "
         "mlp_layer_types dense_layers:=1 q_lora_rank=768 qk_nope_head_dim=192 v_head_dim=256", deepseek_experts, latent}},
    {"mistral4",        {131072, 4096, 12288, 36,  32,  0,   0, 1048576}, T::none, {attention_bias},
        {"experts:n_routed_experts,num_local_experts=128 active:num_experts_per_tok=4 dense_layers:first_k_dense_replace "
         "kv_lora_rank=256 q_lora_rank=1024 qk_nope_head_dim=64", deepseek_experts, latent}},
    {"minicpm3",        { 73448, 2560,  6400, 62,  40,  0,   0,   32768}, tied, {attention_bias, mlp_bias},
        {"kv_lora_rank=256 q_lora_rank=768 qk_rope_head_dim=32 qk_nope_head_dim=64 v_head_dim"}},
    {"deepseek_v32",    {129280, 7168, 18432, 61, 128,  0,   0,  163840}, T::balance_buffer, {attention_bias},
        {sparse_latent, deepseek_experts, latent}, rules::all_full},
    {"glm_moe_dsa",     {154880, 6144, 12288, 78,  64,  0,   0,  202752}, T::balance_buffer, {attention_bias},
        {"q_lora_rank=2048 qk_nope_head_dim=192 v_head_dim=256 indexer_heads:index_n_heads=32 indexer_types:indexer_types,index_topk_pattern "
         "index_topk_freq=1 index_skip_topk_offset=2 draft_layers:num_nextn_predict_layers", sparse_latent, deepseek_experts, latent}, rules::all_full},
    {"deepseek_v4",     {129280, 4096,     0, 43,  64,  1, 512, 1048576}, T::sinks | T::balance_buffer, {mlp_bias},
        {"active:num_experts_per_tok=6 shared_experts:=1 q_lora_rank=1024 o_groups=8 o_lora_rank=1024 sliding_window=128 compress_ratios "
         "sparse_ratio:compress_rate_csa,compress_rates.compressed_sparse_attention=4 "
         "dense_ratio:compress_rate_hca,compress_rates.heavily_compressed_attention=128 "
         "indexer_heads:index_n_heads=64 indexer_dim:index_head_dim=128 hyper_streams:hc_mult=4", deepseek_experts}, rules::by_compression},

    // Recurrent and hybrid.
    {"mamba",           { 50280,  768,     0, 32,   0,  0,   0,       0}, tied | T::conv_bias, {use_bias, use_conv_bias},
        {"state_width:intermediate_size", mamba_names}, rules::all_recurrent, Kind::mamba},
    {"falcon_mamba",    { 50280,  768,     0, 32,   0,  0,   0,       0}, tied | T::conv_bias, {use_bias, use_conv_bias},
        {"state_width:intermediate_size", mamba_names}, rules::all_recurrent, Kind::mamba},
    {"mamba2",          { 32768, 4096,     0, 64,   0,  0,   0,       0}, T::conv_bias, {use_bias, use_conv_bias},
        {"state_heads:num_heads=128 state_head_dim:head_dim=64 state_dim:state_size=128 groups:n_groups=8 scan_chunk:chunk_size=256", mamba_names},
        rules::all_recurrent, Kind::mamba2},
    {"jamba",           { 65536, 4096, 14336, 32,  32,  8,   0,  262144}, T::conv_bias | T::state_input_norms, {mamba_conv_bias, mamba_proj_bias},
        {"layer_types: period:attn_layer_period=8 offset:attn_layer_offset=4 experts:num_experts,num_local_experts=16 "
         "expert_layer_period=2 expert_layer_offset=1 state_dim:mamba_d_state=16 step_rank:mamba_dt_rank", mixtral_experts, mamba2_names},
        rules::offset_attention, Kind::mamba},
    {"bamba",           {128000, 4096, 14336, 32,  32,  8,   0,  262144}, T::conv_bias, {attention_bias, mlp_bias, mamba_conv_bias, mamba_proj_bias},
        {"layer_types: attention_layers:attn_layer_indices", mamba2_names}, rules::listed_attention, Kind::mamba2},
    {"granitemoehybrid",{ 32000, 4096, 11008, 32,  32,  0,   0,    2048}, T::conv_bias | T::fused_gate_up, {attention_bias, mamba_conv_bias, mamba_proj_bias},
        {"layer_types:layer_types,layers_block_type intermediate_size:shared_intermediate_size=1024 expert_width:intermediate_size=11008 "
         "shared_width:shared_intermediate_size=1024", mixtral_experts, mamba2_names}, rules::all_recurrent, Kind::mamba2},
    {"falcon_h1",       {128000, 4096, 14336, 32,  32,  8,   0,    8192}, T::conv_bias | T::no_state_norm,
        {attention_bias, mlp_bias, mamba_conv_bias, {"mamba_proj_bias", T::state_input_bias}, {"projectors_bias", T::state_output_bias},
         {"mamba_rms_norm", T::no_state_norm, true}},
        {"layer_types: state_width:mamba_d_ssm=1024", mamba2_names}, rules::all_hybrid, Kind::mamba2},
    {"zamba2",          { 32000, 2560,     0, 54,  32,  0,   0,    4096}, tied | T::conv_bias | T::fused_gate_up,
        {{"add_bias_linear", state_biases | T::mlp_bias}, {"use_shared_attention_adapter", T::attention_adapters}},
        {"layer_types:layers_block_type,layer_types hybrid_layers:=[6,12,18,24,30,36,42,47,51] state_heads:n_mamba_heads=8 "
         "state_head_dim: groups:mamba_ngroups=1 state_dim:mamba_d_state=64 scan_chunk:chunk_size=256 head_dim:head_dim,attention_head_dim "
         "adapter_rank=128 num_mem_blocks=1", mamba2_names}, rules::listed_hybrids, Kind::mamba2},
    {"nemotron_h",      {131072, 4096, 21504,  0,  32,  8, 128,    4096}, T::conv_bias | T::ungated_experts | T::balance_buffer,
        {mlp_bias, use_bias, use_conv_bias},
        {"layer_types:layers_block_type,layer_types hybrid_override_pattern=\"ME*-\" state_heads:mamba_num_heads=128 "
         "state_head_dim:mamba_head_dim=64 state_dim:ssm_state_size=128 groups:mamba_n_groups,n_groups=8 kernel:mamba_d_conv,conv_kernel=4 "
         "scan_chunk:mamba_chunk_size,chunk_size=128 state_dtype:mamba_ssm_cache_dtype=\"float32\" "
         "experts:n_routed_experts,num_local_experts=8 active:num_experts_per_tok=2 expert_width:moe_intermediate_size=7688 "
         "shared_width:moe_shared_expert_intermediate_size=7688 moe_latent_size never_tied:=true", plain_mlp}, rules::lettered, Kind::mamba2},
    {"lfm2",            { 65536, 2560, 12288, 32,  32,  8,   0,  128000}, tied | T::qk_norm, {conv_bias},
        {"intermediate_size:block_ff_dim,intermediate_size block_auto_adjust_ff_dim=true block_ffn_dim_multiplier=1 block_multiple_of=256",
         lfm2_names}, rules::listed_attention, Kind::short_conv},
    {"lfm2_moe",        { 65536, 2048,  7168, 32,  32,  8,   0,  128000}, tied | T::qk_norm | T::balance_buffer, {conv_bias, {"use_expert_bias", T::balance_buffer}},
        {"experts:num_experts=32 active:num_experts_per_tok=4 expert_width:moe_intermediate_size=1792 dense_layers:num_dense_layers=2",
         lfm2_names}, rules::listed_attention, Kind::short_conv},
    {"minimax",         { 32000, 4096, 14336, 32,  32,  8,   0,  131072}, T::none, {}, {"period:=2 offset:=0", mixtral_experts},
        rules::offset_attention, Kind::lightning},
    {"qwen3_next",      {151936, 2048,  5632, 48,  16,  2, 256,   32768}, qwen_hybrid, {attention_bias},
        {gated_delta, qwen_hybrid_experts, qwen_experts}, rules::periodic_attention, Kind::gated_delta},
    {"qwen3_5",         {248320, 4096, 12288, 32,  16,  4, 256,   32768}, T::qk_norm | T::gated_query, {attention_bias},
        {"state_dtype:mamba_ssm_dtype", gated_delta}, rules::periodic_attention, Kind::gated_delta},
    {"qwen3_5_moe",     {248320, 2048,     0, 40,  16,  2, 256,   32768}, qwen_hybrid, {attention_bias},
        {"state_dtype:mamba_ssm_dtype experts:num_experts=256 active:num_experts_per_tok=8", gated_delta, qwen_hybrid_experts},
        rules::periodic_attention, Kind::gated_delta},
    {"qwen4_exp",       {248320, 2048,     0, 40,  16,  2, 256,   32768}, qwen_hybrid | T::weightless_norms, {attention_bias},
        {"state_dtype:mamba_ssm_dtype hyper_streams:hc_count=4 hyper_rank:hc_lowrank=320 always_indexed:=true indexer_heads:indexer_n_heads "
         "indexer_dim:indexer_head_dim indexer_kv_heads ple_layer_ids ple_embed_dim ple_conv_kernel_size=4 ngram_size=3 heads_per_ngram=8 "
         "ngram_vocab_size_base=20000000 make_ngram_vocab_size_divisible_by=128", gated_delta, qwen_hybrid_experts},
        rules::periodic_attention, Kind::gated_delta},
    {"kimi_linear",     {163840, 2304,  9216, 27,  32,  0,   0, 1048576}, T::balance_buffer, {attention_bias}, {kimi_names, latent},
        rules::listed_from_one, Kind::kimi_delta},

    // Families that bring their own code. There is no class to take defaults from, so the file must say everything.
    {"kimi_k3",         {}, T::cache_only, {}, {kimi_names, latent}, rules::listed_from_one, Kind::kimi_delta},
    {"exaone",          {}, T::none, {}, {"num_hidden_layers:num_layers,num_hidden_layers"}},
    {"internlm2",       {}, T::fused_qkv | T::qkv_bias | T::output_bias, {{"bias", T::qkv_bias | T::output_bias}}, {implied_head}},
    {"qwen",            {}, T::fused_qkv | T::qkv_bias, {{"no_bias", T::output_bias | T::mlp_bias, true}},
        {"head_dim:kv_channels num_key_value_heads: width_of_both_halves:=true model_max_length:seq_length"}},
    {"chatglm",         {}, T::fused_qkv | T::fused_gate_up, {{"add_qkv_bias", T::qkv_bias}, {"add_bias_linear", all_biases}},
        {"vocab_size:padded_vocab_size num_hidden_layers:num_layers intermediate_size:ffn_hidden_size head_dim:kv_channels "
         "max_position_embeddings:seq_length num_key_value_heads:multi_query_group_num=1 multi_query_attention"}},
    {"nemotron-nas",    {}, T::none, {attention_bias, mlp_bias}, {"block_configs", implied_head}},
};
// clang-format on

}  // namespace family_table

inline const Family* find_family(std::string_view model_type) {
    for (const std::string_view suffix : {"_text", "_text_model"}) {
        if (ends_with(model_type, suffix)) model_type.remove_suffix(suffix.size());
    }
    for (const Family& family : family_table::rows) {
        if (family.name == model_type) return &family;
    }
    return nullptr;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
