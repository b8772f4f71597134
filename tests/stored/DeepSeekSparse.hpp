// Written by `kvsize emit`.
#pragma once

#include <kvsize/kvsize.hpp>

namespace kvsize::emitted::for_DeepSeekSparse {

inline constexpr char family[] = "deepseek_v32";

template <std::uint32_t n>
using Kind1 = Layers<
    n,
    Mla<QueryHeads{128}, Rank{512}, RopeDim{64}, HeadDim{128}, ValueDim{128}, QueryRank{1536}>,
    SparseIndexer<Heads{64}, HeadDim{128}>,
    GatedMlp<Width{18432}>>;

template <std::uint32_t n>
using Kind2 = Layers<
    n,
    Mla<QueryHeads{128}, Rank{512}, RopeDim{64}, HeadDim{128}, ValueDim{128}, QueryRank{1536}>,
    SparseIndexer<Heads{64}, HeadDim{128}>,
    Moe<Experts{256}, Active{8}, Width{2048}, SharedWidth{2048}>>;

using Type = Architecture<
    Hidden{7168},
    Vocab{129280},
    Tokens{163840},
    Kind1<3>,
    Kind2<58>,
    With<family, Trait::balance_buffer>>;

}  // namespace kvsize::emitted::for_DeepSeekSparse

using DeepSeekSparse = kvsize::emitted::for_DeepSeekSparse::Type;

// In the format that the source declares.
inline constexpr kvsize::Bytes DeepSeekSparse_weight_bytes{674030337216U};
