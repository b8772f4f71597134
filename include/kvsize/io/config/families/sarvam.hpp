// Sarvam AI, and BharatGen, whose Param 2 has the same structure.
#pragma once

#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::sarvam {

constexpr Family with_mixture(Family f, Experts count, Active active, Width width) {
    f = deepseek::with_shared_expert(f, count, active, width);
    f.add(Trait::balance_buffer);
    f.experts.count.second_alias = "num_experts";
    f.experts.shared_count.alias = "num_shared_experts";
    f.experts.dense_layers = deepseek::first_dense_layers(1);
    return f;
}

constexpr Family sarvam_mla() {
    Family f = deepseek::with_latent_attention(decoder("sarvam_mla", Vocab{262144}, Hidden{4096}, Width{16384},
                                                       Depth{32}, QueryHeads{64}, Tokens{4096}, attention_bias));
    f.latent.query_rank.fallback = 0;
    return with_mixture(f, Experts{128}, Active{8}, Width{2048});
}

constexpr Family sarvam_moe() {
    const Family f = decoder("sarvam_moe", Vocab{262144}, Hidden{4096}, Width{8192}, Depth{19}, QueryHeads{64},
                             KvHeads{4}, HeadDim{64}, Tokens{131072}, Trait::qk_norm, use_qk_norm,
                             Switch{"attention_bias", Trait::qkv_bias, "use_qkv_bias"});
    return with_mixture(f, Experts{128}, Active{6}, Width{1024});
}

constexpr Family param2moe() {
    Family f = like(sarvam_moe(), "param2moe", Vocab{128000}, Hidden{2048}, Width{9216}, Depth{21}, QueryHeads{32},
                    KvHeads{8}, Tokens{32768}, tied);
    f = with_mixture(f, Experts{64}, Active{6}, Width{2048});
    f.experts.shared_count.fallback = 2;
    return f;
}

inline constexpr Family families[] = {sarvam_mla(), sarvam_moe(), param2moe()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::sarvam
}  // namespace v0_2
}  // namespace kvsize
