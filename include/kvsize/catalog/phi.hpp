// Phi.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char phi3[] = "phi3";
}  // namespace family

namespace models {

// clang-format off
using Phi3Mini4K = Architecture<Hidden{3072}, Vocab{32064}, Tokens{4096},
    Layers<32, Mha<QueryHeads{32}, HeadDim{96}>, SlidingWindow<Tokens{2047}>, GatedMlp<Width{8192}>>,
    With<family::phi3, Trait::fused_qkv, Trait::fused_gate_up>>;

using Phi4 = Architecture<Hidden{5120}, Vocab{100352}, Tokens{16384},
    Layers<40, Gqa<QueryHeads{40}, KvHeads{10}, HeadDim{128}>, GatedMlp<Width{17920}>>,
    With<family::phi3, Trait::fused_qkv, Trait::fused_gate_up>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
