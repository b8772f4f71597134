// Microsoft: Phi and BitNet.
#pragma once

#include "kvsize/io/config/families/mistral.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::microsoft {

constexpr Family phi() {
    return decoder("phi", Vocab{51200}, Hidden{2048}, Width{8192}, Depth{24}, QueryHeads{32}, Tokens{2048}, plain_mlp,
                   all_biases | Trait::parallel_block | Trait::head_bias, Switch{"qk_layernorm", Trait::qk_norm});
}

constexpr Family phi3() {
    return decoder("phi3", Vocab{32064}, Hidden{3072}, Width{8192}, Depth{32}, QueryHeads{32}, Tokens{4096},
                   Trait::fused_qkv | Trait::fused_gate_up);
}

constexpr Family phimoe() {
    const Family f = like(mistral::seven_b(), "phimoe", Vocab{32064}, Width{6400}, Trait::norm_bias, attention_bias,
                          Switch{"lm_head_bias", Trait::head_bias});
    return with_experts(f, {"num_local_experts", 16}, Active{2});
}

constexpr Family bitnet() {
    Family f = decoder("bitnet", Vocab{128256}, Hidden{2560}, Width{6912}, Depth{30}, QueryHeads{20}, KvHeads{5},
                       Tokens{2048}, Trait::sub_norms, attention_bias);
    f.heads.dim = {};
    return f;
}

constexpr Family biogpt() {
    Family f = classic(decoder("biogpt", Vocab{42384}, Hidden{1024}, Width{4096}, Depth{24}, QueryHeads{16},
                               Tokens{1024}, tied | all_biases));
    f.extras.learned_positions = true;
    f.extras.unused_positions = 2;
    return f;
}

inline constexpr Family families[] = {
    phi(),    phi3(),
    phimoe(), bitnet(),
    biogpt(), like(phi3(), "phi4_multimodal", Vocab{200064}, KvHeads{8}, Tokens{131072}, Trait::unmodelled_tower)};
inline constexpr Wrapper wrappers[] = {
    flat_wrapper("phi3_v", "phi3"),
    flat_wrapper("phi4mm", "phi3"),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::microsoft
}  // namespace v0_2
}  // namespace kvsize
