// Each trait as it is spelt in code.
#pragma once

#include "kvsize/model/traits.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

struct TraitName {
    Trait trait;
    const char* name;
};

inline constexpr TraitName trait_names[] = {
    {Trait::tied_embeddings, "tied_embeddings"},
    {Trait::head_bias, "head_bias"},
    {Trait::embedding_norm, "embedding_norm"},
    {Trait::no_final_norm, "no_final_norm"},
    {Trait::unmodelled_tower, "unmodelled_tower"},
    {Trait::cache_only, "cache_only"},
    {Trait::no_head, "no_head"},
    {Trait::no_embedding, "no_embedding"},
    {Trait::norm_bias, "norm_bias"},
    {Trait::parallel_block, "parallel_block"},
    {Trait::sandwich_norms, "sandwich_norms"},
    {Trait::weightless_norms, "weightless_norms"},
    {Trait::sub_norms, "sub_norms"},
    {Trait::qkv_bias, "qkv_bias"},
    {Trait::no_key_bias, "no_key_bias"},
    {Trait::output_bias, "output_bias"},
    {Trait::qk_norm, "qk_norm"},
    {Trait::full_qk_norm, "full_qk_norm"},
    {Trait::output_gate, "output_gate"},
    {Trait::gated_query, "gated_query"},
    {Trait::head_gate, "head_gate"},
    {Trait::sinks, "sinks"},
    {Trait::fused_qkv, "fused_qkv"},
    {Trait::wide_input, "wide_input"},
    {Trait::keys_as_values, "keys_as_values"},
    {Trait::broadcast_kv, "broadcast_kv"},
    {Trait::shared_cache, "shared_cache"},
    {Trait::cross_attention, "cross_attention"},
    {Trait::added_cross_attention, "added_cross_attention"},
    {Trait::uncached, "uncached"},
    {Trait::mlp_bias, "mlp_bias"},
    {Trait::fused_gate_up, "fused_gate_up"},
    {Trait::learned_activation, "learned_activation"},
    {Trait::ungated_experts, "ungated_experts"},
    {Trait::expert_bias, "expert_bias"},
    {Trait::shared_expert_gate, "shared_expert_gate"},
    {Trait::balance_buffer, "balance_buffer"},
    {Trait::balance_parameter, "balance_parameter"},
    {Trait::scaled_router, "scaled_router"},
    {Trait::conv_bias, "conv_bias"},
    {Trait::state_input_bias, "state_input_bias"},
    {Trait::state_output_bias, "state_output_bias"},
    {Trait::no_state_norm, "no_state_norm"},
    {Trait::state_input_norms, "state_input_norms"},
    {Trait::float32_state, "float32_state"},
    {Trait::borrowed_block, "borrowed_block"},
    {Trait::attention_adapters, "attention_adapters"},
    {Trait::window_spares_query, "window_spares_query"},
    {Trait::bare_drafts, "bare_drafts"},
    {Trait::windowed_drafts, "windowed_drafts"},
    {Trait::unconverted_drafts, "unconverted_drafts"},
    {Trait::averaged_streams, "averaged_streams"},
    {Trait::full_rank_gates, "full_rank_gates"},
    {Trait::full_rank_output_gate, "full_rank_output_gate"},
    {Trait::bare_convolution, "bare_convolution"},
    {Trait::own_index, "own_index"},
    {Trait::disjoint_pools, "disjoint_pools"},
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
