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

inline constexpr Family families[] = {internlm2(), internlm3()};
inline constexpr Wrapper wrappers[] = {
    wrapper("internvl", "qwen2").with(Tying::usual).with_any_parts(),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::internlm
}  // namespace v0_2
}  // namespace kvsize
