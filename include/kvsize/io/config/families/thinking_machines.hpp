// Thinking Machines Lab: Inkling.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::thinking_machines {

// Convolutions follow the keys, the values and both blocks.
inline void add_convolutions(const PartSite& p) {
    const std::uint64_t channels = 2 * (p.layer.attention.key_row() + p.hidden);
    p.layer.add(short_conv(Width{capped_width(channels)},
                           Kernel{p.config.count({"sconv_kernel_size", 4, "conv_kernel_size"})}));
}

inline constexpr Key position_rank{"d_rel", 16};

// Each head projects a few numbers, which weigh a table of biases by distance.
inline Bytes relative_positions(const PartSite& p) {
    const Retention& retention = p.layer.retention;
    const std::uint64_t reach = retention.limited() ? value_of(retention.span) : p.config.count({"rel_extent", 1024});
    return (p.vectors(p.layer.attention.query_heads) + Bytes{reach}) * p.config.count(position_rank);
}

// The router also scores the shared experts, and each feed-forward block has one scale.
inline Bytes inkling_parts(const PartSite& p) {
    add_convolutions(p);
    const Mixture& m = p.layer.mixture;
    return relative_positions(p) + p.vectors(m ? m.shared_width / m.width : 0) + Bytes{1};
}

// Queries and positions have scales. Each block's input is a sum of earlier outputs, scored by a vector. A full layer
// has such an input, with its norm, for each of Q, K and V, and computes its kernels for K and V from the token.
inline Bytes inkling2_parts(const PartSite& p) {
    add_convolutions(p);
    const Attention& a = p.layer.attention;
    const bool full = !p.layer.retention.limited();
    const std::uint64_t scores = 1U + (p.index == 0 ? 0U : full ? 3U : 1U);
    const Bytes kernels_and_norms = p.vectors(full ? std::uint64_t{2} * a.kv_heads * p.layer.recurrent.kernel + 2 : 0);
    return relative_positions(p) + Bytes{a.query_heads} * (a.key_dim + p.config.count(position_rank)) +
           p.vectors(scores) + kernels_and_norms;
}

inline Bytes last_score(const EndSite& e) { return e.vectors(1); }

// The published configs list their sliding layers, and use intermediate_size for the experts.
inline void adapt_to_published(Family& f, ConfigValues& config) {
    constexpr Key dense_width{"dense_intermediate_size"};
    if (config.given(f.layers.listed)) f.layers.pattern = Pattern::listed_windows;
    if (!config.given(dense_width)) return;
    f.experts.width = f.mlp.width;
    f.mlp.width = dense_width;
}

constexpr Family inkling() {
    Family f = decoder("inkling", Vocab{201024}, Hidden{6144}, Width{24576}, Depth{66}, QueryHeads{64}, KvHeads{8},
                       HeadDim{128}, Tokens{131072}, Trait::qk_norm | Trait::embedding_norm | Trait::balance_buffer);
    f = with_inner_convolutions(with_windows(f, Tokens{512}, fixed(6)), inkling_parts);
    f = with_experts(f, {"n_routed_experts", 256, "num_local_experts"}, Active{6}, Width{3072});
    f.never_tied = true;
    f.adapt = adapt_to_published;
    rename(f.window.size, "sliding_window", "sliding_window_size");
    rename(f.context, "model_max_length", "max_position_embeddings");
    f.layers.listed = {"local_layer_ids"};
    f.heads.query_in_windows = {"swa_num_attention_heads", 64};
    f.heads.kv_in_windows = {"swa_num_key_value_heads", 16};
    f.heads.dim_in_windows = {"swa_head_dim", 128};
    f.experts.shared_count = {"n_shared_experts", 2};
    return with_dense_layers(f, {"dense_mlp_idx"});
}

constexpr Family inkling2() {
    Family f = like(inkling(), "inkling2", Hidden{4608}, Depth{48}, QueryHeads{48}, Tokens{1048576},
                    Trait::output_gate | Trait::head_gate);
    f.traits = without(f.traits, Trait::qk_norm);
    f.adapt = nullptr;
    f.window.size.fallback = 1024;
    f.heads.query_in_windows.fallback = 48;
    f.heads.kv_in_windows.fallback = 8;
    f.layers.extras = inkling2_parts;
    f.extras.ends = last_score;
    f.extras.output_vocab = {"unpadded_vocab_size", 200058};
    f.experts = {};
    return with_experts(f, {"n_routed_experts", 384, "num_local_experts"}, Active{8}, Width{2304});
}

inline constexpr Family families[] = {inkling(), inkling2()};
inline constexpr Wrapper wrappers[] = {
    wrapper("inkling_mm_model", "inkling").with(Tying::by_text),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::thinking_machines
}  // namespace v0_2
}  // namespace kvsize
