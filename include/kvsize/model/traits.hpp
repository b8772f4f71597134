// Yes-or-no facts about a layer or, given once for the model, about all of its layers.
#pragma once

#include <cstdint>

namespace kvsize {
inline namespace v0_2 {

enum class Trait : std::uint64_t {
    none = 0,

    // The ends of the model.
    tied_embeddings = 1ULL << 0U,  // the output head is the embedding table
    head_bias = 1ULL << 1U,
    embedding_norm = 1ULL << 2U,
    no_final_norm = 1ULL << 3U,
    unmodelled_tower = 1ULL << 4U,  // a vision or audio tower exists that is not described
    cache_only = 1ULL << 5U,        // the description settles the cache, but not the weights

    // Norms. Without these, a layer has one before its mixer and one before its feed-forward block.
    norm_bias = 1ULL << 6U,
    parallel_block = 1ULL << 7U,    // one norm feeds both
    sandwich_norms = 1ULL << 8U,    // one after each as well
    weightless_norms = 1ULL << 9U,  // they, and the final norm, have no parameters
    sub_norms = 1ULL << 10U,        // one before each output projection

    // Attention.
    qkv_bias = 1ULL << 11U,
    output_bias = 1ULL << 12U,
    qk_norm = 1ULL << 13U,       // one head wide
    full_qk_norm = 1ULL << 14U,  // all heads wide
    output_gate = 1ULL << 15U,   // a gate for each output element
    gated_query = 1ULL << 16U,   // the same, as the second half of the query projection
    head_gate = 1ULL << 17U,     // a gate for each head
    sinks = 1ULL << 18U,
    fused_qkv = 1ULL << 19U,
    keys_as_values = 1ULL << 20U,   // no V projection; V is still cached
    broadcast_kv = 1ULL << 21U,     // the projection repeats K and V for every query head
    shared_cache = 1ULL << 22U,     // reads an earlier layer's cache, and has no K or V projection
    cross_attention = 1ULL << 23U,  // attends to an image, and caches nothing for text

    // Feed-forward blocks.
    mlp_bias = 1ULL << 24U,
    fused_gate_up = 1ULL << 25U,
    learned_activation = 1ULL << 26U,
    ungated_experts = 1ULL << 27U,
    expert_bias = 1ULL << 28U,  // on the router and on every expert
    shared_expert_gate = 1ULL << 29U,
    balance_buffer = 1ULL << 30U,     // a load-balancing offset for each expert, saved but not a parameter
    balance_parameter = 1ULL << 31U,  // the same, as a parameter
    scaled_router = 1ULL << 32U,      // learned router scales, and three more norms around the experts

    // Recurrent blocks.
    conv_bias = 1ULL << 33U,
    state_input_bias = 1ULL << 34U,
    state_output_bias = 1ULL << 35U,
    no_state_norm = 1ULL << 36U,
    state_input_norms = 1ULL << 37U,  // on Mamba's step, B and C
    float32_state = 1ULL << 38U,      // the checkpoint asks for it

    // Blocks that several layers share (see AdapterRank).
    borrowed_block = 1ULL << 39U,  // an earlier layer owns the weights
    attention_adapters = 1ULL << 40U,
};

constexpr Trait operator|(Trait a, Trait b) {
    return Trait{static_cast<std::uint64_t>(a) | static_cast<std::uint64_t>(b)};
}

// Whether `set` holds any of `traits`.
constexpr bool has(Trait set, Trait traits) {
    return (static_cast<std::uint64_t>(set) & static_cast<std::uint64_t>(traits)) != 0;
}

}  // namespace v0_2
}  // namespace kvsize
