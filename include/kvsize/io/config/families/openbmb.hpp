// OpenBMB: MiniCPM.
#pragma once

#include <cmath>

#include "kvsize/io/config/families/deepseek.hpp"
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
    Wrapper w = wrapper(name, name).with(Tying::by_text);
    w.text_family_of = language_model_of;
    return w;
}

inline constexpr Family families[] = {minicpm3(), minicpm(), minicpm5_moe()};
inline constexpr Wrapper wrappers[] = {
    versioned("minicpmv"),
    versioned("minicpmo"),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::openbmb
}  // namespace v0_2
}  // namespace kvsize
