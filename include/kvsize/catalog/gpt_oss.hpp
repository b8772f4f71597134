// gpt-oss.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char gpt_oss[] = "gpt_oss";
}  // namespace family

namespace models {

// clang-format off
using GptOss20B = Architecture<Hidden{2880}, Vocab{201088}, Tokens{131072},
    Repeat<12,
        Layers<1, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{64}>, SlidingWindow<Tokens{128}>,
            Moe<Experts{32}, Active{4}, Width{2880}>>,
        Layers<1, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{64}>, Moe<Experts{32}, Active{4}, Width{2880}>>>,
    With<family::gpt_oss, Trait::qkv_bias, Trait::output_bias, Trait::sinks, Trait::expert_bias>>;

using GptOss120B = Architecture<Hidden{2880}, Vocab{201088}, Tokens{131072},
    Repeat<18,
        Layers<1, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{64}>, SlidingWindow<Tokens{128}>,
            Moe<Experts{128}, Active{4}, Width{2880}>>,
        Layers<1, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{64}>, Moe<Experts{128}, Active{4}, Width{2880}>>>,
    With<family::gpt_oss, Trait::qkv_bias, Trait::output_bias, Trait::sinks, Trait::expert_bias>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
