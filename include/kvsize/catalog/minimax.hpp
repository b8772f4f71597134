// MiniMax.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char minimax_m2[] = "minimax_m2";
}  // namespace family

namespace models {

// clang-format off
using MiniMaxM2 = Architecture<Hidden{3072}, Vocab{200064}, Tokens{196608},
    Layers<62, Gqa<QueryHeads{48}, KvHeads{8}, HeadDim{128}>, Moe<Experts{256}, Active{8}, Width{1536}>>,
    With<family::minimax_m2, Trait::full_qk_norm, Trait::balance_buffer>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
