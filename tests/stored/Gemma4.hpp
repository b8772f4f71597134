// Written by `kvsize emit`.
#pragma once

#include <kvsize/kvsize.hpp>

namespace kvsize::emitted::for_Gemma4 {

inline constexpr char family[] = "gemma4";

template <std::uint32_t n>
using Kind1 = Layers<
    n,
    Gqa<QueryHeads{8}, KvHeads{2}, HeadDim{256}>,
    SlidingWindow<Tokens{512}>,
    GatedMlp<Width{10240}>>;

template <std::uint32_t n>
using Kind2 = Layers<n, Gqa<QueryHeads{8}, KvHeads{2}, HeadDim{512}>, GatedMlp<Width{10240}>>;

template <std::uint32_t n>
using Kind3 = Layers<
    n,
    Gqa<QueryHeads{8}, KvHeads{2}, HeadDim{256}>,
    SlidingWindow<Tokens{512}>,
    GatedMlp<Width{10240}>,
    With<Trait::shared_cache>>;

template <std::uint32_t n>
using Kind4 = Layers<
    n,
    Gqa<QueryHeads{8}, KvHeads{2}, HeadDim{512}>,
    GatedMlp<Width{10240}>,
    With<Trait::shared_cache>>;

using Type = Architecture<
    Hidden{2560},
    Vocab{262144},
    Tokens{131072},
    Repeat<4, Kind1<5>, Kind2<1>>,
    Repeat<3, Kind3<5>, Kind4<1>>,
    VisionTower<
        Hidden{768},
        Layers<
            16,
            Mha<QueryHeads{12}, HeadDim{64}>,
            GatedMlp<Width{3072}>,
            With<Trait::sandwich_norms, Trait::qk_norm>>,
        Parameters{327041312}>,
    With<
        family,
        Trait::tied_embeddings,
        Trait::sandwich_norms,
        Trait::qk_norm,
        Trait::scaled_router,
        LayerInputVocab{262144},
        LayerInputWidth{256}>>;

}  // namespace kvsize::emitted::for_Gemma4

using Gemma4 = kvsize::emitted::for_Gemma4::Type;

// In the format that the source declares.
inline constexpr kvsize::Bytes Gemma4_weight_bytes{15882201664U};
