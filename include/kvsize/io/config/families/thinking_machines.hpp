// Thinking Machines Lab: Inkling.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::thinking_machines {

// Convolutions follow the keys, the values and both blocks. Positions are relative biases that each head projects.
inline Bytes inkling_parts(const PartSite& p) {
    const Layer& layer = p.layer;
    const std::uint64_t channels = 2 * (layer.attention.key_row() + p.hidden);
    p.layer.add(short_conv(Width{field(lesser<std::uint64_t>(channels, max_width + 1))},
                           Kernel{p.config.count({"sconv_kernel_size", 4, "conv_kernel_size"})}));
    const std::uint64_t reach =
        layer.retention.limited() ? value_of(layer.retention.span) : p.config.count({"rel_extent", 1024});
    const Bytes positions = (p.vectors(layer.attention.query_heads) + Bytes{reach}) * p.config.count({"d_rel", 16});
    // The router also scores the shared experts, and the block has one scale.
    return positions + p.vectors(layer.mixture ? layer.mixture.shared_width / layer.mixture.width : 0) + Bytes{1};
}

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

inline constexpr Family families[] = {inkling()};
inline constexpr Wrapper wrappers[] = {
    wrapper("inkling_mm_model", "inkling").with(Tying::by_text),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::thinking_machines
}  // namespace v0_2
}  // namespace kvsize
