// OpenBMB: MiniCPM.
#pragma once

#include <cmath>

#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/families/google.hpp"
#include "kvsize/io/config/families/meta.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::openbmb {

constexpr Family minicpm3() {
    Family f = deepseek::with_latent_attention(like(meta::llama(), "minicpm3", Vocab{73448}, Hidden{2560}, Width{6400},
                                                    Depth{62}, QueryHeads{40}, Tokens{32768}, tied));
    f.latent.rank.fallback = 256;
    f.latent.query_rank.fallback = 768;
    f.latent.rope_dim.fallback = 32;
    f.latent.plain_dim.fallback = 64;
    f.latent.value_dim.fallback = 0;
    return f;
}

// It brings its own code, so the file must say everything.
constexpr Family minicpm() {
    Family f = decoder("minicpm", tied);
    f.heads.dim = {};
    return f;
}

constexpr Family minicpm5_moe() {
    const Family f =
        decoder("minicpm5_moe", Vocab{130560}, Hidden{2048}, Width{8192}, Depth{28}, QueryHeads{32}, KvHeads{2},
                HeadDim{128}, Tokens{524288}, Trait::gated_query | Trait::balance_buffer, attention_bias);
    return with_dense_layers(deepseek::with_shared_expert(f, Experts{160}, Active{16}, Width{512}),
                             deepseek::first_dense_layers(1));
}

// Learned queries attend to the patches. It has three layer norms, and a projection on each side.
inline Bytes resampler(const TowerSite& t) {
    const std::uint64_t width = t.text_width;
    const std::uint64_t rows = t.wrapper.count({"query_num", 64}) + (t.width != width ? t.width : 0) + 6 + width;
    return Bytes{width} * rows + linear(width, width) * 4;
}

// MiniCPM-V and MiniCPM-o keep their language model's keys at the top. The versions are those that vLLM runs.
inline const char* language_model_of(double version) {
    switch (std::lround(version * 10)) {
        case 20: return "minicpm";
        case 25:
        case 40: return "llama";
        case 26: return "qwen2";
        case 45: return "qwen3";
        default: return nullptr;
    }
}

constexpr Wrapper versioned(const char* name) {
    Wrapper w = wrapper(name, name, google::headless_siglip(), resampler).with(Tying::by_text);
    w.text_family_of = language_model_of;
    return w;
}

// From version 4.6, one more block of attention merges windows of patches inside the encoder.
inline Bytes merging_stem(const TowerSite& t) {
    const std::uint64_t window = t.area({"window_kernel_size", 2});
    return google::headless_stem(t) + linear(t.width, t.width) * 4 + t.vectors(2 + 2 * window) +
           two_linears(t.width * window, t.vision.count(t.keys.mlp_width) * window, t.width);
}

// Each step merges four patches, and the last gives the language model's width.
inline Bytes mergers(const TowerSite& t) {
    const auto step = [&](std::uint64_t output) {
        return t.vectors(8) + two_linears(4 * t.width, 4 * t.width, output);
    };
    return step(t.width) * (t.wrapper.count({"merger_times", 1}) - 1) + step(t.text_width);
}

constexpr Wrapper merging(const char* name) {
    VisionEncoder e = google::siglip();
    e.stem = merging_stem;
    return wrapper(name, "qwen3_5", e, mergers).with_any_text();
}

inline constexpr Family families[] = {minicpm3(), minicpm(), minicpm5_moe()};
inline constexpr Wrapper wrappers[] = {
    versioned("minicpmv"),
    versioned("minicpmo"),
    merging("minicpmv4_6"),
    merging("minicpmv4_7"),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::openbmb
}  // namespace v0_2
}  // namespace kvsize
