// Xiaomi's MiMo.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char mimo_v2_flash[] = "mimo_v2_flash";
}  // namespace family

namespace models {

// clang-format off
using MiMoV2Flash = Architecture<Hidden{4096}, Vocab{152576}, Tokens{262144},
    Layers<1, Gqa<QueryHeads{64}, KvHeads{4}, HeadDim{192}, ValueDim{128}>, GatedMlp<Width{16384}>>,
    Layers<4, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{192}, ValueDim{128}>, SlidingWindow<Tokens{128}>,
        Moe<Experts{256}, Active{8}, Width{2048}>, With<Trait::sinks, Trait::window_spares_query>>,
    Layers<1, Gqa<QueryHeads{64}, KvHeads{4}, HeadDim{192}, ValueDim{128}>, Moe<Experts{256}, Active{8}, Width{2048}>>,
    Repeat<7,
        Layers<5, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{192}, ValueDim{128}>, SlidingWindow<Tokens{128}>,
            Moe<Experts{256}, Active{8}, Width{2048}>, With<Trait::sinks, Trait::window_spares_query>>,
        Layers<1, Gqa<QueryHeads{64}, KvHeads{4}, HeadDim{192}, ValueDim{128}>,
            Moe<Experts{256}, Active{8}, Width{2048}>>>,
    With<family::mimo_v2_flash, Trait::balance_buffer, Trait::bare_drafts, Trait::windowed_drafts, DraftLayers{1}>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
