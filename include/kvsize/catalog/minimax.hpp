// MiniMax.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize::family {
inline constexpr char minimax_m2[] = "minimax_m2";
}  // namespace kvsize::family

namespace kvsize::models {

// clang-format off
using MiniMaxM2 = Architecture<Hidden{3072}, Vocab{200064}, Tokens{196608},
    Layers<62, Gqa<QueryHeads{48}, KvHeads{8}, HeadDim{128}>, Moe<Experts{256}, Active{8}, Width{1536}>>,
    With<family::minimax_m2, Trait::full_qk_norm, Trait::balance_buffer>>;
// clang-format on

}  // namespace kvsize::models
