// Written by `kvsize emit`.
#pragma once

#include <kvsize/kvsize.hpp>

namespace kvsize::emitted::for_Compressed {

inline constexpr char family[] = "deepseek_v4";

template <std::uint32_t n>
using Kind1 = Layers<
    n,
    TiedKv<QueryHeads{64}, HeadDim{512}, QueryRank{1024}, Groups{8}, Rank{1024}>,
    SlidingWindow<Tokens{128}>,
    Moe<Experts{256}, Active{6}, Width{2048}, SharedWidth{2048}>,
    With<Compression{128}>>;

template <std::uint32_t n>
using Kind2 = Layers<
    n,
    TiedKv<QueryHeads{64}, HeadDim{512}, QueryRank{1024}, Groups{8}, Rank{1024}>,
    SlidingWindow<Tokens{128}>,
    SparseIndexer<Heads{64}, HeadDim{128}>,
    Moe<Experts{256}, Active{6}, Width{2048}, SharedWidth{2048}>,
    With<Compression{4}>>;

using Type = Architecture<
    Hidden{4096},
    Vocab{129280},
    Tokens{1048576},
    Kind1<3>,
    Repeat<20, Kind2<1>, Kind1<1>>,
    With<family, Trait::sinks, Trait::balance_buffer, HyperStreams{4}>>;

}  // namespace kvsize::emitted::for_Compressed

using Compressed = kvsize::emitted::for_Compressed::Type;

// In the format that the source declares.
inline constexpr kvsize::Bytes Compressed_weight_bytes{568651782062U};
