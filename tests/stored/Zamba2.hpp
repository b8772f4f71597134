// Written by `kvsize emit`.
#pragma once

#include <kvsize/kvsize.hpp>

namespace kvsize::emitted::for_Zamba2 {

inline constexpr char family[] = "zamba2";

template <std::uint32_t n>
using Kind1 = Layers<n, Mamba2<Heads{8}, HeadDim{640}, StateDim{64}, Groups{1}, Kernel{4}>>;

template <std::uint32_t n>
using Kind2 = Layers<
    n,
    Mha<QueryHeads{32}, HeadDim{160}>,
    Mamba2<Heads{8}, HeadDim{640}, StateDim{64}, Groups{1}, Kernel{4}>,
    GatedMlp<Width{10240}>,
    With<AdapterRank{128}>>;

template <std::uint32_t n>
using Kind3 = Layers<
    n,
    Mha<QueryHeads{32}, HeadDim{160}>,
    Mamba2<Heads{8}, HeadDim{640}, StateDim{64}, Groups{1}, Kernel{4}>,
    GatedMlp<Width{10240}>,
    With<AdapterRank{128}, Trait::borrowed_block>>;

using Type = Architecture<
    Hidden{2560},
    Vocab{32000},
    Tokens{4096},
    Kind1<6>,
    Kind2<1>,
    Repeat<6, Kind1<5>, Kind3<1>>,
    Kind1<4>,
    Kind3<1>,
    Kind1<3>,
    Kind3<1>,
    Kind1<2>,
    With<family, Trait::tied_embeddings, Trait::fused_gate_up, Trait::conv_bias>>;

}  // namespace kvsize::emitted::for_Zamba2

using Zamba2 = kvsize::emitted::for_Zamba2::Type;

// In the format that the source declares.
inline constexpr kvsize::Bytes Zamba2_weight_bytes{4963696672U};
