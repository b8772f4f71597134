// Qwen3-VL and Qwen3-Omni.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char qwen3_omni_moe[] = "qwen3_omni_moe";
inline constexpr char qwen3_vl[] = "qwen3_vl";
inline constexpr char qwen3_vl_moe[] = "qwen3_vl_moe";
}  // namespace family

namespace models {

// clang-format off
using Qwen3VL4B = Architecture<Hidden{2560}, Vocab{151936}, Tokens{262144},
    Layers<36, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{9728}>>,
    VisionTower<Hidden{1024},
        Layers<24, Mha<QueryHeads{16}, HeadDim{64}>, Mlp<Width{4096}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{113038336}>,
    With<family::qwen3_vl, Trait::tied_embeddings, Trait::qk_norm>>;

using Qwen3VL8B = Architecture<Hidden{4096}, Vocab{151936}, Tokens{262144},
    Layers<36, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{12288}>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{164921728}>,
    With<family::qwen3_vl, Trait::qk_norm>>;

using Qwen3VL32B = Architecture<Hidden{5120}, Vocab{151936}, Tokens{262144},
    Layers<64, Gqa<QueryHeads{64}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{25600}>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{183800192}>,
    With<family::qwen3_vl, Trait::qk_norm>>;

using Qwen3VL30B_A3B = Architecture<Hidden{2048}, Vocab{151936}, Tokens{262144},
    Layers<48, Gqa<QueryHeads{32}, KvHeads{4}, HeadDim{128}>, Moe<Experts{128}, Active{8}, Width{768}>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{127164800}>,
    With<family::qwen3_vl_moe, Trait::qk_norm>>;

using Qwen3VL235B_A22B = Architecture<Hidden{4096}, Vocab{151936}, Tokens{262144},
    Layers<94, Gqa<QueryHeads{64}, KvHeads{4}, HeadDim{128}>, Moe<Experts{128}, Active{8}, Width{1536}>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{164921728}>,
    With<family::qwen3_vl_moe, Trait::qk_norm>>;

// The thinker, with its image and audio encoders. The talker is not described.
using Qwen3Omni30B_A3B = Architecture<Hidden{2048}, Vocab{152064}, Tokens{65536},
    Layers<48, Gqa<QueryHeads{32}, KvHeads{4}, HeadDim{128}>, Moe<Experts{128}, Active{8}, Width{768}>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{775091968}>,
    With<family::qwen3_omni_moe, Trait::qk_norm, Trait::unmodelled_tower>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
