// Liquid AI: LFM.
#pragma once

#include "kvsize/io/config/families/google.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::liquid {

constexpr Family with_short_convolutions(Family f) {
    f.add(Switch{"conv_bias", Trait::conv_bias | state_biases});
    rename(f.tied, "tie_embedding", "tie_word_embeddings");
    f.layers.pattern = Pattern::listed_or_all;
    f.state.kind = Kind::short_conv;
    f.state.kernel = {"conv_L_cache", 3};
    return f;
}

constexpr Family lfm2() {
    Family f = with_short_convolutions(decoder("lfm2", Vocab{65536}, Hidden{2560}, Depth{32}, QueryHeads{32},
                                               KvHeads{8}, Tokens{128000}, tied | Trait::qk_norm));
    f.layers.listed = {"full_attn_idxs"};
    f.mlp.sized = MlpKeys::Sized::two_thirds;
    f.mlp.width = {"block_ff_dim", 12288, "intermediate_size"};
    return f;
}

constexpr Family lfm2_moe() {
    Family f = with_short_convolutions(decoder(
        "lfm2_moe", Vocab{65536}, Hidden{2048}, Width{7168}, Depth{32}, QueryHeads{32}, KvHeads{8}, Tokens{128000},
        tied | Trait::qk_norm | Trait::balance_buffer, Switch{"use_expert_bias", Trait::balance_buffer}));
    f = with_experts(f, {"num_experts", 32}, Active{4}, Width{1792});
    f.experts.dense_layers = {"num_dense_layers", 2};
    return f;
}

constexpr Family lfm3() {
    Family f = with_short_convolutions(
        decoder("lfm3", Vocab{128000}, Hidden{2048}, Width{7680}, Depth{24}, QueryHeads{16}, KvHeads{4}, HeadDim{128},
                Tokens{128000}, tied | Trait::qk_norm | Trait::sandwich_norms | Trait::head_gate, attention_bias,
                Switch{"use_sandwich_norm", Trait::sandwich_norms}, Switch{"use_attention_gate", Trait::head_gate}));
    f.tied = {"tie_word_embeddings"};
    f.state.kernel.fallback = 7;
    return with_windows(f, Tokens{256}, {}, Pattern::stated);
}

// SigLIP 2 counts its positions, where the first has an image size.
inline Bytes stem(const TowerSite& t) {
    return t.patches() + t.vectors(t.vision.count({"num_patches", 256}) + 3) + google::pooling_head(t);
}

inline Bytes projector(const TowerSite& t) {
    const std::uint64_t side = t.wrapper.count({"downsample_factor", 2}, 1024);
    const std::uint64_t merged = t.width * side * side;
    return Bytes{t.wrapper.flag(yes_no("projector_use_layernorm", true)) ? 2 * merged : 0} +
           two_linears(merged, t.wrapper.count({"projector_hidden_size", 2560}), t.text_width,
                       t.wrapper.flag(yes_no("projector_bias", true)));
}

constexpr VisionEncoder siglip2() {
    VisionEncoder e = google::siglip();
    e.stem = stem;
    return e;
}

inline constexpr Family families[] = {lfm2(), lfm2_moe(), lfm3()};
inline constexpr Wrapper wrappers[] = {
    wrapper("lfm2_vl", "lfm2", siglip2(), projector).with(Tying::tied_by_default).with_any_text(),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::liquid
}  // namespace v0_2
}  // namespace kvsize
