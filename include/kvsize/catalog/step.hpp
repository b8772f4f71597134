// StepFun's Step.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char step3p5[] = "step3p5";
}  // namespace family

namespace models {

// clang-format off
using Step3_7Flash = Architecture<Hidden{4096}, Vocab{128896}, Tokens{262144},
    Layers<1, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{11264}>>,
    Layers<2, Gqa<QueryHeads{96}, KvHeads{8}, HeadDim{128}>, SlidingWindow<Tokens{512}>, GatedMlp<Width{11264}>>,
    Layers<1, Gqa<QueryHeads{96}, KvHeads{8}, HeadDim{128}>, SlidingWindow<Tokens{512}>,
        Moe<Experts{288}, Active{8}, Width{1280}, SharedWidth{1280}>>,
    Repeat<10,
        Layers<1, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{128}>,
            Moe<Experts{288}, Active{8}, Width{1280}, SharedWidth{1280}>>,
        Layers<3, Gqa<QueryHeads{96}, KvHeads{8}, HeadDim{128}>, SlidingWindow<Tokens{512}>,
            Moe<Experts{288}, Active{8}, Width{1280}, SharedWidth{1280}>>>,
    Layers<1, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{128}>,
        Moe<Experts{288}, Active{8}, Width{1280}, SharedWidth{1280}>>,
    VisionTower<Hidden{1536},
        Layers<47, Mha<QueryHeads{16}, HeadDim{96}>, Mlp<Width{8960}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{242715648}>,
    With<family::step3p5, Trait::qk_norm, Trait::head_gate, Trait::balance_buffer, Trait::windowed_drafts,
        DraftLayers{3}>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
