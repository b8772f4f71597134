// Shanghai AI Laboratory: InternLM and InternVL.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::internlm {

// It brings its own code, so the file must say everything.
constexpr Family internlm2() {
    Family f = decoder("internlm2", Trait::fused_qkv | attention_biases, Switch{"bias", attention_biases});
    f.heads.dim = {};
    return f;
}

constexpr Family internlm3() {
    return decoder("internlm3", Vocab{128512}, Hidden{4096}, Width{10240}, Depth{48}, QueryHeads{32}, KvHeads{2},
                   HeadDim{128}, Tokens{32768}, Switch{"attention_bias", attention_biases, "qkv_bias"},
                   Switch{"mlp_bias", Trait::mlp_bias, "bias"});
}

// InternViT's blocks each have two scales, and the config chooses their norms.
inline Bytes stem(const TowerSite& t) {
    ConfigValues& vision = t.vision;
    const std::uint64_t in_block = 2U + (vision.says({"norm_type"}, "rms_norm") ? 0U : 2U) +
                                   (vision.flag({"use_qk_norm", 0, "qk_normalization"}) ? 2U : 0U);
    const std::uint64_t positions =
        vision.flag(yes_no("use_absolute_position_embeddings", true)) ? t.positions() + 1 : 0;
    const std::uint64_t tokens = vision.flag({"use_mask_token"}) ? 2 : 1;
    const std::uint64_t last_norm = vision.flag(yes_no("use_mean_pooling", true)) ? 0 : 2;
    return t.patches() + t.vectors(1 + tokens + positions + in_block * t.blocks() + last_norm);
}

inline Bytes projector(const TowerSite& t) {
    constexpr Key ratio{"downsample_ratio"};
    const auto side =
        static_cast<std::uint64_t>(t.wrapper.given(ratio) ? lesser(1 / t.wrapper.real(ratio), 1024.0) : 2);
    const std::uint64_t merged = t.width * side * side;
    return Bytes{2 * merged} + two_linears(merged, t.text_width, t.text_width);
}

constexpr VisionEncoder encoder() {
    VisionEncoder e = sized({}, Hidden{1024}, Width{4096}, Depth{24}, Heads{16});
    e.traits = Trait::output_bias | Trait::mlp_bias;
    e.biases = {"attention_bias", Trait::qkv_bias, "qkv_bias"};
    e.stem = stem;
    e.patch.fallback = 14;
    e.image.fallback = 448;
    return e;
}

inline constexpr Family families[] = {internlm2(), internlm3()};
inline constexpr Wrapper wrappers[] = {
    wrapper("internvl", "qwen2", encoder(), projector).with_any_text(),
    wrapper("internvl_chat", "internlm2", encoder(), projector).with(Tying::by_text).with_any_text(),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::internlm
}  // namespace v0_2
}  // namespace kvsize
