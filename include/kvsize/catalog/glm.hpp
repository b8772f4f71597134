// GLM.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char glm4_moe[] = "glm4_moe";
inline constexpr char glm4_moe_lite[] = "glm4_moe_lite";
inline constexpr char glm_moe_dsa[] = "glm_moe_dsa";
inline constexpr char glm4v[] = "glm4v";
inline constexpr char glm5_next[] = "glm5_next";
}  // namespace family

namespace models {

// clang-format off
using Glm4_5Air = Architecture<Hidden{4096}, Vocab{151552}, Tokens{131072},
    Layers<1, Gqa<QueryHeads{96}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{10944}>>,
    Layers<45, Gqa<QueryHeads{96}, KvHeads{8}, HeadDim{128}>,
        Moe<Experts{128}, Active{8}, Width{1408}, SharedWidth{1408}>>,
    With<family::glm4_moe, Trait::qkv_bias, Trait::balance_buffer, DraftLayers{1}>>;

using Glm4_5 = Architecture<Hidden{5120}, Vocab{151552}, Tokens{131072},
    Layers<3, Gqa<QueryHeads{96}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{12288}>>,
    Layers<89, Gqa<QueryHeads{96}, KvHeads{8}, HeadDim{128}>,
        Moe<Experts{160}, Active{8}, Width{1536}, SharedWidth{1536}>>,
    With<family::glm4_moe, Trait::qkv_bias, Trait::qk_norm, Trait::balance_buffer, DraftLayers{1}>>;

using Glm4_7Flash = Architecture<Hidden{2048}, Vocab{154880}, Tokens{202752},
    Layers<1, Mla<QueryHeads{20}, Rank{512}, RopeDim{64}, HeadDim{192}, ValueDim{256}, QueryRank{768}>,
        GatedMlp<Width{10240}>>,
    Layers<46, Mla<QueryHeads{20}, Rank{512}, RopeDim{64}, HeadDim{192}, ValueDim{256}, QueryRank{768}>,
        Moe<Experts{64}, Active{4}, Width{1536}, SharedWidth{1536}>>,
    With<family::glm4_moe_lite, Trait::balance_buffer, DraftLayers{1}>>;

using Glm5 = Architecture<Hidden{6144}, Vocab{154880}, Tokens{202752},
    Layers<3, Mla<QueryHeads{64}, Rank{512}, RopeDim{64}, HeadDim{192}, ValueDim{256}, QueryRank{2048}>,
        SparseIndexer<Heads{32}, HeadDim{128}>, GatedMlp<Width{12288}>>,
    Layers<75, Mla<QueryHeads{64}, Rank{512}, RopeDim{64}, HeadDim{192}, ValueDim{256}, QueryRank{2048}>,
        SparseIndexer<Heads{32}, HeadDim{128}>, Moe<Experts{256}, Active{8}, Width{2048}, SharedWidth{2048}>>,
    With<family::glm_moe_dsa, Trait::balance_buffer, DraftLayers{1}>>;

using Glm4_6VFlash = Architecture<Hidden{4096}, Vocab{151552}, Tokens{131072},
    Layers<40, Gqa<QueryHeads{32}, KvHeads{2}, HeadDim{128}>, GatedMlp<Width{13696}>>,
    VisionTower<Hidden{1536}, Layers<24, Mha<QueryHeads{12}, HeadDim{128}>, GatedMlp<Width{4096}>>,
        Parameters{212947456}>,
    With<family::glm4v, Trait::sandwich_norms, Trait::qkv_bias, Trait::fused_gate_up>>;

using Glm5_3Flash = Architecture<Hidden{4096}, Vocab{154880}, Tokens{1048576},
    Layers<3, KimiDelta<Heads{64}, HeadDim{128}, Kernel{4}>, GatedMlp<Width{12288}>>,
    Repeat<10,
        Layers<1, Mla<QueryHeads{64}, Rank{512}, RopeDim{0}, HeadDim{256}, ValueDim{256}, QueryRank{1536}>,
            SparseIndexer<Heads{32}, HeadDim{128}, Pooling{4}, Width{256}>,
            Moe<Experts{288}, Active{8}, Width{2048}, SharedWidth{2048}>>,
        Layers<3, KimiDelta<Heads{64}, HeadDim{128}, Kernel{4}>,
            Moe<Experts{288}, Active{8}, Width{2048}, SharedWidth{2048}>>>,
    Layers<1, Mla<QueryHeads{64}, Rank{512}, RopeDim{0}, HeadDim{256}, ValueDim{256}, QueryRank{1536}>,
        SparseIndexer<Heads{32}, HeadDim{128}, Pooling{4}, Width{256}>,
        Moe<Experts{288}, Active{8}, Width{2048}, SharedWidth{2048}>>,
    Layers<1, KimiDelta<Heads{64}, HeadDim{128}, Kernel{4}>,
        Moe<Experts{288}, Active{8}, Width{2048}, SharedWidth{2048}>>,
    VisionTower<Hidden{1024},
        Layers<24, Mha<QueryHeads{16}, HeadDim{64}>, GatedMlp<Width{4096}>,
            With<Trait::qkv_bias, Trait::output_bias, Trait::qk_norm, Trait::mlp_bias>>,
        Parameters{160602112}>,
    With<family::glm5_next, Trait::balance_buffer, Trait::averaged_streams, HyperStreams{4}, DraftLayers{1}>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
