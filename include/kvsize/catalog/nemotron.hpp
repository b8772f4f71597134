// Nemotron 3.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char nemotron_h[] = "nemotron_h";
}  // namespace family

namespace models {

// clang-format off
// `pairs` of a Mamba layer and an expert layer, with attention between the two of the last pair.
template <std::uint32_t pairs, class State, class Mixture>
using NemotronBlock = Repeat<1,
    Repeat<pairs - 1, Layers<1, State>, Layers<1, Mixture>>,
    Layers<1, State>, Layers<1, Gqa<QueryHeads{32}, KvHeads{2}, HeadDim{128}>>, Layers<1, Mixture>>;

// Blocks of three, four and five pairs, one more of four, and then four pairs with no attention.
template <std::uint32_t threes, std::uint32_t fours, std::uint32_t fives, class State, class Mixture>
using NemotronLayers = Repeat<1,
    Repeat<threes, NemotronBlock<3, State, Mixture>>, Repeat<fours, NemotronBlock<4, State, Mixture>>,
    Repeat<fives, NemotronBlock<5, State, Mixture>>, NemotronBlock<4, State, Mixture>,
    Repeat<4, Layers<1, State>, Layers<1, Mixture>>>;

using Nemotron3Nano = Architecture<Hidden{2688}, Vocab{131072}, Tokens{262144},
    NemotronLayers<5, 0, 0, Mamba2<Heads{64}, HeadDim{64}, StateDim{128}, Groups{8}, Kernel{4}, Tokens{128}>,
        Moe<Experts{128}, Active{6}, Width{1856}, SharedWidth{3712}>>,
    With<family::nemotron_h, Trait::ungated_experts, Trait::balance_buffer, Trait::conv_bias, Trait::float32_state>>;

using Nemotron3Super = Architecture<Hidden{4096}, Vocab{131072}, Tokens{262144},
    NemotronLayers<0, 3, 4, Mamba2<Heads{128}, HeadDim{64}, StateDim{128}, Groups{8}, Kernel{4}, Tokens{128}>,
        Moe<Experts{512}, Active{22}, Width{2688}, SharedWidth{5376}, Hidden{1024}>>,
    With<family::nemotron_h, Trait::ungated_experts, Trait::balance_buffer, Trait::conv_bias, Trait::float32_state,
        Trait::bare_drafts, DraftLayers{1}>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
