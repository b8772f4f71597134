// Yes-or-no facts about a model or a layer. Most can be given to a layer or, once for all layers, to the model.
#pragma once

#include <cstdint>

namespace kvsize {
inline namespace v0_2 {

enum class Trait : std::uint64_t {
    none = 0,

    // The ends of the model. These are never given to a layer.
    tied_embeddings = 1ULL << 0U,  // the output head is the embedding table
    head_bias = 1ULL << 1U,
    embedding_norm = 1ULL << 2U,
    no_final_norm = 1ULL << 3U,
    unmodelled_tower = 1ULL << 4U,  // a vision or audio tower exists that is not described
    cache_only = 1ULL << 5U,        // the description settles the cache, but not the weights
    no_head = 1ULL << 41U,          // it gives embeddings or scores, and no tokens
    no_embedding = 1ULL << 45U,     // a draft head that borrows its target's

    // Norms. Without these, a layer has one before its mixer and one before its feed-forward block.
    norm_bias = 1ULL << 6U,
    parallel_block = 1ULL << 7U,    // one norm feeds both
    sandwich_norms = 1ULL << 8U,    // one after each as well
    weightless_norms = 1ULL << 9U,  // they, and the final norm, have no parameters
    sub_norms = 1ULL << 10U,        // one before each output projection

    // Attention.
    qkv_bias = 1ULL << 11U,
    no_key_bias = 1ULL << 42U,  // qkv_bias spares the keys
    output_bias = 1ULL << 12U,
    qk_norm = 1ULL << 13U,       // one head wide
    full_qk_norm = 1ULL << 14U,  // all heads wide
    output_gate = 1ULL << 15U,   // a gate for each output element
    gated_query = 1ULL << 16U,   // the same, as the second half of the query projection
    head_gate = 1ULL << 17U,     // a gate for each head
    sinks = 1ULL << 18U,
    fused_qkv = 1ULL << 19U,
    wide_input = 1ULL << 46U,      // reads the embedding beside the hidden state, with a norm for each (EAGLE-3)
    keys_as_values = 1ULL << 20U,  // no V projection; V is still cached
    broadcast_kv = 1ULL << 21U,    // the projection repeats K and V for every query head

    // Whose cache a layer reads. These are never given to the model.
    shared_cache = 1ULL << 22U,           // reads an earlier layer's cache, and has no K or V projection
    own_index = 1ULL << 56U,              // it keeps indexer keys of its own all the same
    cross_attention = 1ULL << 23U,        // attends to a source, such as an image, in place of the text
    added_cross_attention = 1ULL << 43U,  // attends to the text and then, with as many heads again, to a source
    uncached = 1ULL << 44U,               // an encoder's layer, which sees its whole input at once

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

    // Blocks that several layers share (see AdapterRank), or that run more than once.
    borrowed_block = 1ULL << 39U,  // an earlier layer owns the weights
    attention_adapters = 1ULL << 40U,

    // Variants of the above.
    window_spares_query = 1ULL << 47U,    // the window counts earlier tokens, and transformers keeps one more
    bare_drafts = 1ULL << 48U,            // draft layers have no embedding or head of their own
    windowed_drafts = 1ULL << 51U,        // draft layers slide, and have the first layer's MLP
    unconverted_drafts = 1ULL << 52U,     // conversion to GGUF leaves the draft layers out
    averaged_streams = 1ULL << 49U,       // hyper-connections end in a plain mean
    full_rank_gates = 1ULL << 50U,        // in Kimi delta attention
    full_rank_output_gate = 1ULL << 53U,  // the same, for the output gate alone
    disjoint_pools = 1ULL << 54U,         // compression has no overlap or positions, and indexes the pooled entries
    bare_convolution = 1ULL << 55U,       // a short convolution lies inside other blocks, and has no projections
};

constexpr Trait operator|(Trait a, Trait b) {
    return Trait{static_cast<std::uint64_t>(a) | static_cast<std::uint64_t>(b)};
}

// Whether `set` holds any of `traits`.
constexpr bool has(Trait set, Trait traits) {
    return (static_cast<std::uint64_t>(set) & static_cast<std::uint64_t>(traits)) != 0;
}

namespace detail {
inline constexpr Trait traits_of_models = Trait::tied_embeddings | Trait::head_bias | Trait::embedding_norm |
                                          Trait::no_final_norm | Trait::unmodelled_tower | Trait::cache_only |
                                          Trait::no_head | Trait::no_embedding | Trait::bare_drafts |
                                          Trait::windowed_drafts | Trait::unconverted_drafts | Trait::averaged_streams;
inline constexpr Trait traits_of_layers = Trait::shared_cache | Trait::own_index | Trait::cross_attention |
                                          Trait::added_cross_attention | Trait::uncached | Trait::borrowed_block;
}  // namespace detail

}  // namespace v0_2
}  // namespace kvsize
