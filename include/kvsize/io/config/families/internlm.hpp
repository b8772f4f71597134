// Shanghai AI Laboratory: InternLM.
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

inline constexpr Family families[] = {internlm2()};
inline constexpr GgufArchitecture gguf_names[] = {gguf_name("internlm2", "internlm2")};
inline constexpr Maker maker{families, gguf_names};

}  // namespace detail::makers::internlm
}  // namespace v0_2
}  // namespace kvsize
