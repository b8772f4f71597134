// Gemma.
#pragma once

#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace family {
inline constexpr char gemma2[] = "gemma2";
inline constexpr char gemma3[] = "gemma3";
inline constexpr char gemma4[] = "gemma4";
inline constexpr char gemma4_unified[] = "gemma4_unified";
}  // namespace family

namespace models {

// clang-format off
using Gemma2_9B = Architecture<Hidden{3584}, Vocab{256000}, Tokens{8192},
    Repeat<21,
        Layers<1, Gqa<QueryHeads{16}, KvHeads{8}, HeadDim{256}>, SlidingWindow<Tokens{4096}>,
            GatedMlp<Width{14336}>>,
        Layers<1, Gqa<QueryHeads{16}, KvHeads{8}, HeadDim{256}>, GatedMlp<Width{14336}>>>,
    With<family::gemma2, Trait::tied_embeddings, Trait::sandwich_norms>>;

using Gemma2_27B = Architecture<Hidden{4608}, Vocab{256000}, Tokens{8192},
    Repeat<23,
        Layers<1, Gqa<QueryHeads{32}, KvHeads{16}, HeadDim{128}>, SlidingWindow<Tokens{4096}>,
            GatedMlp<Width{36864}>>,
        Layers<1, Gqa<QueryHeads{32}, KvHeads{16}, HeadDim{128}>, GatedMlp<Width{36864}>>>,
    With<family::gemma2, Trait::tied_embeddings, Trait::sandwich_norms>>;

using Gemma3_1B = Architecture<Hidden{1152}, Vocab{262144}, Tokens{32768},
    Repeat<4,
        Layers<5, Mqa<QueryHeads{4}, HeadDim{256}>, SlidingWindow<Tokens{512}>, GatedMlp<Width{6912}>>,
        Layers<1, Mqa<QueryHeads{4}, HeadDim{256}>, GatedMlp<Width{6912}>>>,
    Layers<2, Mqa<QueryHeads{4}, HeadDim{256}>, SlidingWindow<Tokens{512}>, GatedMlp<Width{6912}>>,
    With<family::gemma3, Trait::tied_embeddings, Trait::sandwich_norms, Trait::qk_norm>>;

using Gemma3_4B = Architecture<Hidden{2560}, Vocab{262208}, Tokens{131072},
    Repeat<5,
        Layers<5, Gqa<QueryHeads{8}, KvHeads{4}, HeadDim{256}>, SlidingWindow<Tokens{1024}>, GatedMlp<Width{10240}>>,
        Layers<1, Gqa<QueryHeads{8}, KvHeads{4}, HeadDim{256}>, GatedMlp<Width{10240}>>>,
    Layers<4, Gqa<QueryHeads{8}, KvHeads{4}, HeadDim{256}>, SlidingWindow<Tokens{1024}>, GatedMlp<Width{10240}>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{8349696}>,
    With<family::gemma3, Trait::tied_embeddings, Trait::sandwich_norms, Trait::qk_norm>>;

using Gemma3_27B = Architecture<Hidden{5376}, Vocab{262208}, Tokens{131072},
    Repeat<10,
        Layers<5, Gqa<QueryHeads{32}, KvHeads{16}, HeadDim{128}>, SlidingWindow<Tokens{1024}>,
            GatedMlp<Width{21504}>>,
        Layers<1, Gqa<QueryHeads{32}, KvHeads{16}, HeadDim{128}>, GatedMlp<Width{21504}>>>,
    Layers<2, Gqa<QueryHeads{32}, KvHeads{16}, HeadDim{128}>, SlidingWindow<Tokens{1024}>, GatedMlp<Width{21504}>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, Mlp<Width{4304}>,
            With<Trait::norm_bias, Trait::qkv_bias, Trait::output_bias, Trait::mlp_bias>>,
        Parameters{11593728}>,
    With<family::gemma3, Trait::tied_embeddings, Trait::sandwich_norms, Trait::qk_norm>>;

using Gemma4_E4B = Architecture<Hidden{2560}, Vocab{262144}, Tokens{131072},
    Repeat<4,
        Layers<5, Gqa<QueryHeads{8}, KvHeads{2}, HeadDim{256}>, SlidingWindow<Tokens{512}>, GatedMlp<Width{10240}>>,
        Layers<1, Gqa<QueryHeads{8}, KvHeads{2}, HeadDim{512}>, GatedMlp<Width{10240}>>>,
    Repeat<3,
        Layers<5, Gqa<QueryHeads{8}, KvHeads{2}, HeadDim{256}>, SlidingWindow<Tokens{512}>,
            GatedMlp<Width{10240}>, With<Trait::shared_cache>>,
        Layers<1, Gqa<QueryHeads{8}, KvHeads{2}, HeadDim{512}>, GatedMlp<Width{10240}>, With<Trait::shared_cache>>>,
    VisionTower<Hidden{768},
        Layers<16, Mha<QueryHeads{12}, HeadDim{64}>, GatedMlp<Width{3072}>,
            With<Trait::sandwich_norms, Trait::qk_norm>>,
        Parameters{327041312}>,
    With<family::gemma4, Trait::tied_embeddings, Trait::sandwich_norms, Trait::qk_norm, Trait::scaled_router,
        LayerInputVocab{262144}, LayerInputWidth{256}>>;

using Gemma4_26B_A4B = Architecture<Hidden{2816}, Vocab{262144}, Tokens{262144},
    Repeat<5,
        Layers<5, Gqa<QueryHeads{16}, KvHeads{8}, HeadDim{256}>, SlidingWindow<Tokens{1024}>,
            GatedMlp<Width{2112}>, Moe<Experts{128}, Active{8}, Width{704}>>,
        Layers<1, Gqa<QueryHeads{16}, KvHeads{2}, HeadDim{512}>, GatedMlp<Width{2112}>,
            Moe<Experts{128}, Active{8}, Width{704}>, With<Trait::keys_as_values>>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, GatedMlp<Width{4304}>,
            With<Trait::sandwich_norms, Trait::qk_norm>>,
        Parameters{27721728}>,
    With<family::gemma4, Trait::tied_embeddings, Trait::sandwich_norms, Trait::qk_norm, Trait::scaled_router>>;

using Gemma4_31B = Architecture<Hidden{5376}, Vocab{262144}, Tokens{262144},
    Repeat<10,
        Layers<5, Gqa<QueryHeads{32}, KvHeads{16}, HeadDim{256}>, SlidingWindow<Tokens{1024}>,
            GatedMlp<Width{21504}>>,
        Layers<1, Gqa<QueryHeads{32}, KvHeads{4}, HeadDim{512}>, GatedMlp<Width{21504}>,
            With<Trait::keys_as_values>>>,
    VisionTower<Hidden{1152},
        Layers<27, Mha<QueryHeads{16}, HeadDim{72}>, GatedMlp<Width{4304}>,
            With<Trait::sandwich_norms, Trait::qk_norm>>,
        Parameters{30670848}>,
    With<family::gemma4, Trait::tied_embeddings, Trait::sandwich_norms, Trait::qk_norm, Trait::scaled_router>>;

using Gemma4_12B = Architecture<Hidden{3840}, Vocab{262144}, Tokens{262144},
    Repeat<8,
        Layers<5, Gqa<QueryHeads{16}, KvHeads{8}, HeadDim{256}>, SlidingWindow<Tokens{1024}>, GatedMlp<Width{15360}>>,
        Layers<1, Mqa<QueryHeads{16}, HeadDim{512}>, GatedMlp<Width{15360}>, With<Trait::keys_as_values>>>,
    VisionTower<Hidden{3840}, Layers<1, With<Trait::weightless_norms>>, Parameters{52379904}>,  // it has no blocks
    With<family::gemma4_unified, Trait::tied_embeddings, Trait::sandwich_norms, Trait::qk_norm>>;
// clang-format on

}  // namespace models
}  // namespace v0_2
}  // namespace kvsize
