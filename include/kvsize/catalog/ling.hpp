// Ling.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char bailing_hybrid[] = "bailing_hybrid";
}  // namespace family

namespace models {

// clang-format off
using Ling3Flash = Architecture<Hidden{2560}, Vocab{157184}, Tokens{262144},
    Layers<2, KimiDelta<Heads{32}, HeadDim{128}, Kernel{4}>, GatedMlp<Width{6144}>>,
    Layers<3, KimiDelta<Heads{32}, HeadDim{128}, Kernel{4}>, Moe<Experts{512}, Active{8}, Width{768}, SharedWidth{768}>>,
    Repeat<6,
        Layers<1, Mla<QueryHeads{32}, Rank{512}, RopeDim{64}, HeadDim{128}, ValueDim{128}>,
            Moe<Experts{512}, Active{8}, Width{768}, SharedWidth{768}>>,
        Layers<5, KimiDelta<Heads{32}, HeadDim{128}, Kernel{4}>,
            Moe<Experts{512}, Active{8}, Width{768}, SharedWidth{768}>>>,
    Layers<1, Mla<QueryHeads{32}, Rank{512}, RopeDim{64}, HeadDim{128}, ValueDim{128}>,
        Moe<Experts{512}, Active{8}, Width{768}, SharedWidth{768}>>,
    With<family::bailing_hybrid, Trait::head_gate, Trait::balance_buffer, Trait::full_rank_gates, Trait::bare_drafts,
        DraftLayers{1}>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
