// DeepSeek, and Kimi K2, which is built like it.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char deepseek_v2[] = "deepseek_v2";
inline constexpr char deepseek_v3[] = "deepseek_v3";
inline constexpr char deepseek_v32[] = "deepseek_v32";
inline constexpr char deepseek_v41[] = "deepseek_v41";
inline constexpr char kimi_k2[] = "kimi_k2";
}  // namespace family

namespace detail {
template <std::uint32_t count, class... Parts>
using DeepSeekV4_1Layers =
    Layers<count, TiedKv<QueryHeads{64}, HeadDim{512}, QueryRank{1280}, Groups{8}, Rank{1024}>,
           SlidingWindow<Tokens{128}>, Moe<Experts{384}, Active{6}, Width{2304}, SharedWidth{2304}>, Parts...>;
}  // namespace detail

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

using DeepSeekV4_1Flash = Architecture<Hidden{5120}, Vocab{129280}, Tokens{1048576},
    detail::DeepSeekV4_1Layers<1>,
    detail::DeepSeekV4_1Layers<1,
        NgramEmbedding<Vocab{384006168}, Heads{24}, HeadDim{256}, Tokens{4}, Kernel{1}, Width{20480}>>,
    Repeat<2,
        detail::DeepSeekV4_1Layers<1, SparseIndexer<Heads{32}, HeadDim{128}>, With<Compression{2}>>,
        detail::DeepSeekV4_1Layers<5>>,
    detail::DeepSeekV4_1Layers<1, SparseIndexer<Heads{32}, HeadDim{128}>, With<Compression{2}>,
        NgramEmbedding<Vocab{384016682}, Heads{24}, HeadDim{256}, Tokens{4}, Kernel{1}, Width{20480}>>,
    detail::DeepSeekV4_1Layers<5>,
    detail::DeepSeekV4_1Layers<1, SparseIndexer<Heads{32}, HeadDim{128}>, With<Compression{1}>>,
    Repeat<4, detail::DeepSeekV4_1Layers<3>, detail::DeepSeekV4_1Layers<1, With<LayerParameters{5406720}>>>,
    detail::DeepSeekV4_1Layers<3>,
    VisionTower<Hidden{1024},
        Layers<32, Mha<QueryHeads{16}, HeadDim{64}>, GatedMlp<Width{2816}>, With<Trait::qkv_bias, Trait::output_bias>>,
        Parameters{74030080}>,
    With<family::deepseek_v41, Trait::sinks, Trait::balance_buffer, Trait::unconverted_drafts, Trait::averaged_streams,
        Trait::disjoint_pools, HyperStreams{4}>>;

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
