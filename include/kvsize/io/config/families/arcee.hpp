// Arcee AI.
#pragma once

#include "kvsize/io/config/families/meta.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::arcee {

constexpr Family arcee() { return like(meta::llama(), "arcee", Hidden{2560}, Width{18432}, Tokens{4096}, plain_mlp); }

constexpr Family afmoe() {
    Family f = decoder(
        "afmoe", Vocab{200192}, Hidden{2048}, Width{6144}, Depth{32}, QueryHeads{16}, HeadDim{128}, Tokens{16384},
        Trait::qk_norm | Trait::output_gate | Trait::sandwich_norms | Trait::balance_parameter, attention_bias);
    f = with_windows(f, Tokens{1024}, {"global_attn_every_n_layers", 4});
    f = with_experts(f, {"num_experts", 64}, Active{6}, Width{1408});
    f.experts.shared_count = {"num_shared_experts", 2};
    f.experts.dense_layers = {"num_dense_layers", 1};
    return f;
}

inline constexpr Family families[] = {arcee(), afmoe()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::arcee
}  // namespace v0_2
}  // namespace kvsize
