// Moonshot AI: Kimi.
#pragma once

#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::moonshot {

constexpr Family with_kimi_delta(Family f, Heads heads) {
    f.state.kind = Kind::kimi_delta;
    f.state.heads = {"linear_attn_config.num_heads", field(heads), "linear_num_heads"};
    f.state.head_dim = {"linear_attn_config.head_dim", 128, "linear_head_dim"};
    f.state.kernel = {"linear_attn_config.short_conv_kernel_size", 4, "linear_conv_kernel_dim"};
    return f;
}

constexpr Family linear_hybrid(Family f) {
    f = with_kimi_delta(deepseek::with_latent_attention(f), Heads{32});
    f = with_experts(f, {"num_experts", 256, "num_local_experts"}, Active{8}, Width{1024});
    f.never_tied = true;
    rename(f.context, "model_max_length", "max_position_embeddings");
    f.layers.pattern = Pattern::listed_from_one;
    f.latent.query_rank.fallback = 0;
    rename(f.experts.active, "num_experts_per_token", "num_experts_per_tok");
    f.experts.shared_count = {"num_shared_experts", 1, "n_shared_experts"};
    f = with_dense_layers(f, deepseek::first_dense_layers(1));
    return f;
}

constexpr Family kimi_linear() {
    return linear_hybrid(decoder("kimi_linear", Vocab{163840}, Hidden{2304}, Width{9216}, Depth{27}, QueryHeads{32},
                                 Tokens{1048576}, Trait::balance_buffer, attention_bias));
}

// It brings its own code, and no published description settles its weights.
constexpr Family kimi_k3() { return linear_hybrid(decoder("kimi_k3", Trait::cache_only)); }

inline Bytes stem(const TowerSite& t) {
    const std::uint64_t positions =
        t.factor({"init_pos_emb_height", 64, "pos_emb_height"}) * t.factor({"init_pos_emb_width", 64, "pos_emb_width"});
    return t.patches() + t.vectors(positions + 3);
}

inline Bytes projector(const TowerSite& t) {
    constexpr Key kernel{"merge_kernel_size", 2};
    const std::uint64_t merged = t.width * t.vision.element(kernel, 0, 1024) * t.vision.element(kernel, 1, 1024);
    return Bytes{2} * t.wrapper.count({"projection_hidden_size", 1152}) + two_linears(merged, merged, t.text_width);
}

constexpr VisionEncoder encoder() {
    VisionEncoder e;
    e.traits = all_biases;
    e.stem = stem;
    e.channels = fixed(3);
    e.width = {"vt_hidden_size", 1152, "hidden_size"};
    e.mlp_width = {"vt_intermediate_size", 4304, "intermediate_size"};
    e.depth = {"vt_num_hidden_layers", 27, "num_hidden_layers"};
    e.heads = {"vt_num_attention_heads", 16, "num_attention_heads"};
    e.patch.fallback = 14;
    return e;
}

inline constexpr Family families[] = {like(deepseek::v3(), "kimi_k2"), kimi_linear(), kimi_k3()};
inline constexpr Wrapper wrappers[] = {
    wrapper("kimi_k25", "kimi_k2", encoder(), projector).with(Tying::usual),
    wrapper("kimi_k3", "kimi_k3").with(Tying::by_text),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::moonshot
}  // namespace v0_2
}  // namespace kvsize
