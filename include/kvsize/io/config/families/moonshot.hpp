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
    return with_dense_layers(f, deepseek::first_dense_layers(1));
}

// Each block reads a weighted sum of earlier ones' outputs, scored by a norm and a vector.
inline constexpr Key residual_blocks{"attn_res_block_size"};

inline Bytes k3_norms(const PartSite& p) {
    const std::uint32_t latent_norm = p.config.flag({"latent_moe_use_norm"}) ? p.layer.mixture.latent_width : 0;
    return p.vectors(p.config.given(residual_blocks) ? 4 : 0) + Bytes{latent_norm};
}

inline Bytes k3_last_score(const EndSite& e) { return e.vectors(e.config.given(residual_blocks) ? 2 : 0); }

// It brings its own code, and follows vLLM's.
constexpr Family kimi_k3() {
    Family f =
        linear_hybrid(decoder("kimi_k3", Trait::balance_buffer, Switch{"mla_use_output_gate", Trait::output_gate},
                              Switch{"linear_attn_config.use_full_rank_gate", Trait::full_rank_output_gate}));
    f.experts.latent_width = {"routed_expert_hidden_size"};
    f.layers.extras = k3_norms;
    f.extras.ends = k3_last_score;
    f.extras.unsupported = {"dsa_config"};
    return f;
}

// Kimi K3's language model calls itself kimi_linear.
inline void adapt_to_k3(Family& f, ConfigValues& config) {
    static constexpr Family k3 = kimi_k3();
    if (config.given(k3.experts.latent_width)) f = k3;
}

constexpr Family kimi_linear() {
    Family f = linear_hybrid(decoder("kimi_linear", Vocab{163840}, Hidden{2304}, Width{9216}, Depth{27}, QueryHeads{32},
                                     Tokens{1048576}, Trait::balance_buffer, attention_bias));
    f.adapt = adapt_to_k3;
    return f;
}

inline Bytes patches_and_positions(const TowerSite& t) {
    return t.patches() + t.vectors(t.factor({"init_pos_emb_height", 64, "pos_emb_height"}) *
                                   t.factor({"init_pos_emb_width", 64, "pos_emb_width"}));
}

inline Bytes merger(const TowerSite& t, bool biased) {
    const std::uint64_t merged = t.width * t.area({"merge_kernel_size", 2});
    return two_linears(merged, merged, t.text_width, biased);
}

inline Bytes stem(const TowerSite& t) { return patches_and_positions(t) + t.vectors(3); }

inline Bytes projector(const TowerSite& t) {
    return Bytes{2} * t.wrapper.count({"projection_hidden_size", 1152}) + merger(t, true);
}

// K3's encoder has no biases, and its projector's norm comes last.
inline Bytes k3_stem(const TowerSite& t) { return patches_and_positions(t) + t.vectors(1); }

inline Bytes k3_projector(const TowerSite& t) { return merger(t, false) + Bytes{t.text_width}; }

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

constexpr VisionEncoder k3_encoder() {
    VisionEncoder e = encoder();
    e.traits = Trait::none;
    e.stem = k3_stem;
    e.attention_width = {"qkv_hidden_size"};
    return e;
}

inline constexpr Family families[] = {like(deepseek::v3(), "kimi_k2"), kimi_linear(), kimi_k3()};
inline constexpr Wrapper wrappers[] = {
    wrapper("kimi_k25", "kimi_k2", encoder(), projector).with(Tying::tied_by_default),
    wrapper("kimi_k3", "kimi_k3", k3_encoder(), k3_projector).with(Tying::by_text),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::moonshot
}  // namespace v0_2
}  // namespace kvsize
