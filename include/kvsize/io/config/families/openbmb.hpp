// OpenBMB: MiniCPM.
#pragma once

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

inline constexpr Family families[] = {minicpm3()};
inline constexpr GgufArchitecture gguf_names[] = {gguf_name("minicpm3", "minicpm3")};
inline constexpr Maker maker{families, gguf_names};

}  // namespace detail::makers::openbmb
}  // namespace v0_2
}  // namespace kvsize
