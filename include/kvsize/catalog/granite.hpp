// Granite.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char granitemoehybrid[] = "granitemoehybrid";
}  // namespace family

namespace models {

// clang-format off
using Granite4HSmall = Architecture<Hidden{4096}, Vocab{100352}, Tokens{131072},
    Repeat<4,
        Layers<5, Mamba2<Heads{128}, HeadDim{64}, StateDim{128}, Groups{1}, Kernel{4}>,
            Moe<Experts{72}, Active{10}, Width{768}, SharedWidth{1536}>>,
        Layers<1, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>,
            Moe<Experts{72}, Active{10}, Width{768}, SharedWidth{1536}>>,
        Layers<4, Mamba2<Heads{128}, HeadDim{64}, StateDim{128}, Groups{1}, Kernel{4}>,
            Moe<Experts{72}, Active{10}, Width{768}, SharedWidth{1536}>>>,
    With<family::granitemoehybrid, Trait::tied_embeddings, Trait::fused_gate_up, Trait::conv_bias>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
