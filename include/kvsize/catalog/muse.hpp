// Muse.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char muse_glimmer[] = "muse_glimmer";
}  // namespace family

namespace models {

// clang-format off
using MuseGlimmer30B = Architecture<Hidden{6656}, Vocab{202048}, Tokens{131072},
    Repeat<13,
        Layers<3, Gqa<QueryHeads{32}, KvHeads{2}, HeadDim{128}>, SlidingWindow<Tokens{2048}>, GatedMlp<Width{19968}>>,
        Layers<1, Gqa<QueryHeads{32}, KvHeads{2}, HeadDim{128}>, GatedMlp<Width{19968}>>>,
    VisionTower<Hidden{1536},
        Layers<50, Mha<QueryHeads{16}, HeadDim{96}>, Mlp<Width{8960}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{72591360}>,
    With<family::muse_glimmer, Trait::sandwich_norms, Trait::output_gate>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
