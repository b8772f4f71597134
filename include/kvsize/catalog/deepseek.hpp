// DeepSeek, and Kimi K2, which is built like it.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char deepseek_v2[] = "deepseek_v2";
inline constexpr char deepseek_v3[] = "deepseek_v3";
inline constexpr char deepseek_v32[] = "deepseek_v32";
inline constexpr char kimi_k2[] = "kimi_k2";
}  // namespace family

namespace models {

// clang-format off
using DeepSeekV2Lite = Architecture<Hidden{2048}, Vocab{102400}, Tokens{163840},
    Layers<1, Mla<QueryHeads{16}, Rank{512}, RopeDim{64}, HeadDim{128}, ValueDim{128}>, GatedMlp<Width{10944}>>,
    Layers<26, Mla<QueryHeads{16}, Rank{512}, RopeDim{64}, HeadDim{128}, ValueDim{128}>,
        Moe<Experts{64}, Active{6}, Width{1408}, SharedWidth{2816}>>,
    With<family::deepseek_v2>>;

using DeepSeekV3 = Architecture<Hidden{7168}, Vocab{129280}, Tokens{163840},
    Layers<3, Mla<QueryHeads{128}, Rank{512}, RopeDim{64}, HeadDim{128}, ValueDim{128}, QueryRank{1536}>,
        GatedMlp<Width{18432}>>,
    Layers<58, Mla<QueryHeads{128}, Rank{512}, RopeDim{64}, HeadDim{128}, ValueDim{128}, QueryRank{1536}>,
        Moe<Experts{256}, Active{8}, Width{2048}, SharedWidth{2048}>>,
    With<family::deepseek_v3, Trait::balance_buffer, Trait::unconverted_drafts, DraftLayers{1}>>;

using DeepSeekV3_2 = Architecture<Hidden{7168}, Vocab{129280}, Tokens{163840},
    Layers<3, Mla<QueryHeads{128}, Rank{512}, RopeDim{64}, HeadDim{128}, ValueDim{128}, QueryRank{1536}>,
        SparseIndexer<Heads{64}, HeadDim{128}>, GatedMlp<Width{18432}>>,
    Layers<58, Mla<QueryHeads{128}, Rank{512}, RopeDim{64}, HeadDim{128}, ValueDim{128}, QueryRank{1536}>,
        SparseIndexer<Heads{64}, HeadDim{128}>, Moe<Experts{256}, Active{8}, Width{2048}, SharedWidth{2048}>>,
    With<family::deepseek_v32, Trait::balance_buffer, DraftLayers{1}>>;

using KimiK2 = Architecture<Hidden{7168}, Vocab{163840}, Tokens{131072},
    Layers<1, Mla<QueryHeads{64}, Rank{512}, RopeDim{64}, HeadDim{128}, ValueDim{128}, QueryRank{1536}>,
        GatedMlp<Width{18432}>>,
    Layers<60, Mla<QueryHeads{64}, Rank{512}, RopeDim{64}, HeadDim{128}, ValueDim{128}, QueryRank{1536}>,
        Moe<Experts{384}, Active{8}, Width{2048}, SharedWidth{2048}>>,
    With<family::kimi_k2, Trait::balance_buffer>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
