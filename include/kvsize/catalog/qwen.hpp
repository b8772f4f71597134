// Qwen.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char qwen2[] = "qwen2";
inline constexpr char qwen3[] = "qwen3";
inline constexpr char qwen3_moe[] = "qwen3_moe";
inline constexpr char qwen3_next[] = "qwen3_next";
inline constexpr char qwen3_5[] = "qwen3_5";
inline constexpr char qwen3_5_moe[] = "qwen3_5_moe";
}  // namespace family

namespace models {

// clang-format off
using Qwen2_5_0_5B = Architecture<Hidden{896}, Vocab{151936}, Tokens{32768},
    Layers<24, Gqa<QueryHeads{14}, KvHeads{2}, HeadDim{64}>, GatedMlp<Width{4864}>>,
    With<family::qwen2, Trait::tied_embeddings, Trait::qkv_bias>>;

using Qwen2_5_3B = Architecture<Hidden{2048}, Vocab{151936}, Tokens{32768},
    Layers<36, Gqa<QueryHeads{16}, KvHeads{2}, HeadDim{128}>, GatedMlp<Width{11008}>>,
    With<family::qwen2, Trait::tied_embeddings, Trait::qkv_bias>>;

using Qwen2_5_7B = Architecture<Hidden{3584}, Vocab{152064}, Tokens{32768},
    Layers<28, Gqa<QueryHeads{28}, KvHeads{4}, HeadDim{128}>, GatedMlp<Width{18944}>>,
    With<family::qwen2, Trait::qkv_bias>>;

using Qwen2_5_32B = Architecture<Hidden{5120}, Vocab{152064}, Tokens{32768},
    Layers<64, Gqa<QueryHeads{40}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{27648}>>,
    With<family::qwen2, Trait::qkv_bias>>;

using Qwen2_5_72B = Architecture<Hidden{8192}, Vocab{152064}, Tokens{32768},
    Layers<80, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{29568}>>,
    With<family::qwen2, Trait::qkv_bias>>;

using Qwen3_0_6B = Architecture<Hidden{1024}, Vocab{151936}, Tokens{40960},
    Layers<28, Gqa<QueryHeads{16}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{3072}>>,
    With<family::qwen3, Trait::tied_embeddings, Trait::qk_norm>>;

using Qwen3_4B_2507 = Architecture<Hidden{2560}, Vocab{151936}, Tokens{262144},
    Layers<36, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{9728}>>,
    With<family::qwen3, Trait::tied_embeddings, Trait::qk_norm>>;

using Qwen3_8B = Architecture<Hidden{4096}, Vocab{151936}, Tokens{40960},
    Layers<36, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{12288}>>,
    With<family::qwen3, Trait::qk_norm>>;

using Qwen3_14B = Architecture<Hidden{5120}, Vocab{151936}, Tokens{40960},
    Layers<40, Gqa<QueryHeads{40}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{17408}>>,
    With<family::qwen3, Trait::qk_norm>>;

using Qwen3_32B = Architecture<Hidden{5120}, Vocab{151936}, Tokens{40960},
    Layers<64, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{25600}>>,
    With<family::qwen3, Trait::qk_norm>>;

using Qwen3_30B_A3B = Architecture<Hidden{2048}, Vocab{151936}, Tokens{40960},
    Layers<48, Gqa<QueryHeads{32}, KvHeads{4}, HeadDim{128}>, Moe<Experts{128}, Active{8}, Width{768}>>,
    With<family::qwen3_moe, Trait::qk_norm>>;

using Qwen3_235B_A22B = Architecture<Hidden{4096}, Vocab{151936}, Tokens{40960},
    Layers<94, Gqa<QueryHeads{64}, KvHeads{4}, HeadDim{128}>, Moe<Experts{128}, Active{8}, Width{1536}>>,
    With<family::qwen3_moe, Trait::qk_norm>>;

using Qwen3Coder480B = Architecture<Hidden{6144}, Vocab{151936}, Tokens{262144},
    Layers<62, Gqa<QueryHeads{96}, KvHeads{8}, HeadDim{128}>, Moe<Experts{160}, Active{8}, Width{2560}>>,
    With<family::qwen3_moe, Trait::qk_norm>>;

using Qwen3Next80B = Architecture<Hidden{2048}, Vocab{151936}, Tokens{262144},
    Repeat<12,
        Layers<3, GatedDelta<Heads{32}, HeadDim{128}, StateDim{128}, Groups{16}, Kernel{4}>,
            Moe<Experts{512}, Active{10}, Width{512}, SharedWidth{512}>>,
        Layers<1, Gqa<QueryHeads{16}, KvHeads{2}, HeadDim{256}>,
            Moe<Experts{512}, Active{10}, Width{512}, SharedWidth{512}>>>,
    With<family::qwen3_next, Trait::qk_norm, Trait::gated_query, Trait::shared_expert_gate, Trait::bare_drafts, DraftLayers{1}>>;

using Qwen3_5_9B = Architecture<Hidden{4096}, Vocab{248320}, Tokens{262144},
    Repeat<8,
        Layers<3, GatedDelta<Heads{32}, HeadDim{128}, StateDim{128}, Groups{16}, Kernel{4}>, GatedMlp<Width{12288}>>,
        Layers<1, Gqa<QueryHeads{16}, KvHeads{4}, HeadDim{256}>, GatedMlp<Width{12288}>>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{44543872}>,
    With<family::qwen3_5, Trait::qk_norm, Trait::gated_query, Trait::float32_state, Trait::bare_drafts, DraftLayers{1}>>;

using Qwen3_5_27B = Architecture<Hidden{5120}, Vocab{248320}, Tokens{262144},
    Repeat<16,
        Layers<3, GatedDelta<Heads{48}, HeadDim{128}, StateDim{128}, Groups{16}, Kernel{4}>, GatedMlp<Width{17408}>>,
        Layers<1, Gqa<QueryHeads{24}, KvHeads{4}, HeadDim{256}>, GatedMlp<Width{17408}>>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{49263488}>,
    With<family::qwen3_5, Trait::qk_norm, Trait::gated_query, Trait::float32_state, Trait::bare_drafts, DraftLayers{1}>>;

using Qwen3_5_35B_A3B = Architecture<Hidden{2048}, Vocab{248320}, Tokens{262144},
    Repeat<10,
        Layers<3, GatedDelta<Heads{32}, HeadDim{128}, StateDim{128}, Groups{16}, Kernel{4}>,
            Moe<Experts{256}, Active{8}, Width{512}, SharedWidth{512}>>,
        Layers<1, Gqa<QueryHeads{16}, KvHeads{2}, HeadDim{256}>,
            Moe<Experts{256}, Active{8}, Width{512}, SharedWidth{512}>>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{35104640}>,
    With<family::qwen3_5_moe, Trait::qk_norm, Trait::gated_query, Trait::shared_expert_gate, Trait::float32_state, Trait::bare_drafts, DraftLayers{1}>>;

using Qwen3_5_122B_A10B = Architecture<Hidden{3072}, Vocab{248320}, Tokens{262144},
    Repeat<12,
        Layers<3, GatedDelta<Heads{64}, HeadDim{128}, StateDim{128}, Groups{16}, Kernel{4}>,
            Moe<Experts{256}, Active{8}, Width{1024}, SharedWidth{1024}>>,
        Layers<1, Gqa<QueryHeads{32}, KvHeads{2}, HeadDim{256}>,
            Moe<Experts{256}, Active{8}, Width{1024}, SharedWidth{1024}>>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{39824256}>,
    With<family::qwen3_5_moe, Trait::qk_norm, Trait::gated_query, Trait::shared_expert_gate, Trait::float32_state, Trait::bare_drafts, DraftLayers{1}>>;

using Qwen3_5_397B_A17B = Architecture<Hidden{4096}, Vocab{248320}, Tokens{262144},
    Repeat<15,
        Layers<3, GatedDelta<Heads{64}, HeadDim{128}, StateDim{128}, Groups{16}, Kernel{4}>,
            Moe<Experts{512}, Active{10}, Width{1024}, SharedWidth{1024}>>,
        Layers<1, Gqa<QueryHeads{32}, KvHeads{2}, HeadDim{256}>,
            Moe<Experts{512}, Active{10}, Width{1024}, SharedWidth{1024}>>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{44543872}>,
    With<family::qwen3_5_moe, Trait::qk_norm, Trait::gated_query, Trait::shared_expert_gate, Trait::float32_state, Trait::bare_drafts, DraftLayers{1}>>;

using Qwen3_6_27B = Architecture<Hidden{5120}, Vocab{248320}, Tokens{262144},
    Repeat<16,
        Layers<3, GatedDelta<Heads{48}, HeadDim{128}, StateDim{128}, Groups{16}, Kernel{4}>, GatedMlp<Width{17408}>>,
        Layers<1, Gqa<QueryHeads{24}, KvHeads{4}, HeadDim{256}>, GatedMlp<Width{17408}>>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{49263488}>,
    With<family::qwen3_5, Trait::qk_norm, Trait::gated_query, Trait::float32_state, Trait::bare_drafts, DraftLayers{1}>>;

using Qwen3_8_27B = Architecture<Hidden{5120}, Vocab{248320}, Tokens{262144},
    Repeat<16,
        Layers<3, GatedDelta<Heads{48}, HeadDim{128}, StateDim{128}, Groups{16}, Kernel{4}>, GatedMlp<Width{17408}>>,
        Layers<1, Gqa<QueryHeads{24}, KvHeads{4}, HeadDim{256}>, GatedMlp<Width{17408}>>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{49263488}>,
    With<family::qwen3_5, Trait::qk_norm, Trait::gated_query, Trait::float32_state, Trait::bare_drafts, DraftLayers{1}>>;

using Qwen2_5_1_5B = Architecture<Hidden{1536}, Vocab{151936}, Tokens{32768},
    Layers<28, Gqa<QueryHeads{12}, KvHeads{2}, HeadDim{128}>, GatedMlp<Width{8960}>>,
    With<family::qwen2, Trait::tied_embeddings, Trait::qkv_bias>>;

using Qwen2_5_14B = Architecture<Hidden{5120}, Vocab{152064}, Tokens{32768},
    Layers<48, Gqa<QueryHeads{40}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{13824}>>,
    With<family::qwen2, Trait::qkv_bias>>;

using Qwen3_1_7B = Architecture<Hidden{2048}, Vocab{151936}, Tokens{40960},
    Layers<28, Gqa<QueryHeads{16}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{6144}>>,
    With<family::qwen3, Trait::tied_embeddings, Trait::qk_norm>>;

using Qwen3_4B = Architecture<Hidden{2560}, Vocab{151936}, Tokens{40960},
    Layers<36, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{9728}>>,
    With<family::qwen3, Trait::tied_embeddings, Trait::qk_norm>>;

// These have the shapes of earlier models.
using Qwen2_5Coder7B = Qwen2_5_7B;
using Qwen2_5Coder14B = Qwen2_5_14B;
using Qwen2_5Coder32B = Qwen2_5_32B;
using Qwen3_6_35B_A3B = Qwen3_5_35B_A3B;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
