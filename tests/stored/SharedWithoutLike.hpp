// Written by `kvsize emit`.
#pragma once

#include <kvsize/kvsize.hpp>

namespace kvsize::emitted::for_SharedWithoutLike {

inline constexpr char family[] = "gemma3n";

template <std::uint32_t n>
using Kind1 = Layers<n, Gqa<QueryHeads{4}, KvHeads{2}, HeadDim{16}>, SlidingWindow<Tokens{8}>, GatedMlp<Width{128}>>;

template <std::uint32_t n>
using Kind2 = Layers<
    n,
    Gqa<QueryHeads{4}, KvHeads{2}, HeadDim{16}>,
    SlidingWindow<Tokens{8}>,
    GatedMlp<Width{128}>,
    With<Trait::shared_cache>>;

template <std::uint32_t n>
using Kind3 = Layers<
    n,
    Gqa<QueryHeads{4}, KvHeads{2}, HeadDim{16}>,
    GatedMlp<Width{128}>,
    With<Trait::shared_cache>>;

using Type = Architecture<
    Hidden{64},
    Vocab{100},
    Tokens{256},
    Kind1<2>,
    Kind2<2>,
    Kind3<1>,
    With<
        family,
        Trait::tied_embeddings,
        Trait::sandwich_norms,
        Trait::qk_norm,
        LayerInputVocab{262144},
        LayerInputWidth{256},
        AltUpStreams{4},
        LaurelRank{64}>>;

}  // namespace kvsize::emitted::for_SharedWithoutLike

using SharedWithoutLike = kvsize::emitted::for_SharedWithoutLike::Type;

// In the format that the source declares.
inline constexpr kvsize::Bytes SharedWithoutLike_weight_bytes{672077440U};
