// Mistral and Mixtral.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char mistral[] = "mistral";
inline constexpr char mixtral[] = "mixtral";
}  // namespace family

namespace models {

// clang-format off
using Mistral7B_v0_1 = Architecture<Hidden{4096}, Vocab{32000}, Tokens{32768},
    Layers<32, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>, SlidingWindow<Tokens{4096}>, GatedMlp<Width{14336}>>,
    With<family::mistral>>;

using MistralNemo = Architecture<Hidden{5120}, Vocab{131072}, Tokens{131072},
    Layers<40, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{14336}>>,
    With<family::mistral>>;

using DevstralSmall = Architecture<Hidden{5120}, Vocab{131072}, Tokens{131072},
    Layers<40, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{32768}>>,
    With<family::mistral>>;

using Mixtral8x7B = Architecture<Hidden{4096}, Vocab{32000}, Tokens{32768},
    Layers<32, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>, Moe<Experts{8}, Active{2}, Width{14336}>>,
    With<family::mixtral>>;

using Mixtral8x22B = Architecture<Hidden{6144}, Vocab{32000}, Tokens{65536},
    Layers<56, Gqa<QueryHeads{48}, KvHeads{8}, HeadDim{128}>, Moe<Experts{8}, Active{2}, Width{16384}>>,
    With<family::mixtral>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
