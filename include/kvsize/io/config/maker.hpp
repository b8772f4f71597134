// What one file in families/ holds, and the words that all of them use.
#pragma once

#include "kvsize/io/config/family.hpp"
#include "kvsize/io/config/wrapper.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers {

struct Maker {
    Rows<Family> families;
    Rows<Wrapper> wrappers = {};
};

using Kind = Recurrent::Kind;

inline constexpr Dense::Kind plain_mlp = Dense::Kind::plain;

inline constexpr Trait tied = Trait::tied_embeddings;
inline constexpr Trait attention_biases = Trait::qkv_bias | Trait::output_bias;
inline constexpr Trait linear_biases = attention_biases | Trait::mlp_bias;
inline constexpr Trait all_biases = linear_biases | Trait::norm_bias;
inline constexpr Trait state_biases = Trait::state_input_bias | Trait::state_output_bias;

inline constexpr Switch attention_bias{"attention_bias", attention_biases};
inline constexpr Switch input_bias{"attention_bias", Trait::qkv_bias};
inline constexpr Switch mlp_bias{"mlp_bias", Trait::mlp_bias};
inline constexpr Switch use_qk_norm{"use_qk_norm", Trait::qk_norm};

// By default, all layers slide but every `period`-th.
constexpr Family with_windows(Family f, Tokens window, Key period, Pattern pattern = Pattern::periodic_window) {
    f.layers.pattern = pattern;
    f.layers.period = period;
    f.window.size.fallback = field(window);
    return f;
}

// Experts in every layer. With no `width`, they are as wide as the MLP.
constexpr Family with_experts(Family f, Key count, Active active, Width width = {}) {
    f.experts.in = ExpertKeys::In::later_layers;
    f.experts.count = count;
    f.experts.active = {"num_experts_per_tok", field(active)};
    if (width != Width{}) f.experts.width = {"moe_intermediate_size", field(width)};
    return f;
}

// Which layers have experts is in mlp_layer_types, or else all but the first few.
constexpr Family with_dense_layers(Family f, Key first) {
    f.experts.types = {"mlp_layer_types"};
    f.experts.dense_layers = first;
    return f;
}

// Layers that hold a short convolution beside their attention are "hybrid" in layer_types.
constexpr Family with_inner_convolutions(Family f, LayerPart convolutions) {
    f.add(Trait::bare_convolution);
    f.layers.full_type = "hybrid";
    f.layers.sliding_type = "hybrid_sliding";
    f.layers.extras = convolutions;
    return f;
}

// The GPT generation: plain MLPs, and a key and a value for every head.
constexpr Family classic(Family f) {
    f.mlp.kind = plain_mlp;
    f.heads.kv = {};
    f.heads.dim = {};
    return f;
}

// Gives a key other names, and keeps its default.
constexpr void rename(Key& key, const char* name, const char* alias = nullptr) { key = {name, key.fallback, alias}; }

}  // namespace detail::makers
}  // namespace v0_2
}  // namespace kvsize
