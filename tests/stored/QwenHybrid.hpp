// Written by `kvsize emit`.
#pragma once

#include <kvsize/kvsize.hpp>

namespace kvsize::emitted::for_QwenHybrid {

inline constexpr char family[] = "qwen3_next";

template <std::uint32_t n>
using Kind1 = Layers<
    n,
    GatedDelta<Heads{32}, HeadDim{128}, StateDim{128}, Groups{16}, Kernel{4}>,
    Moe<Experts{512}, Active{10}, Width{512}, SharedWidth{512}>>;

template <std::uint32_t n>
using Kind2 = Layers<
    n,
    Gqa<QueryHeads{16}, KvHeads{2}, HeadDim{256}>,
    Moe<Experts{512}, Active{10}, Width{512}, SharedWidth{512}>>;

using Type = Architecture<
    Hidden{2048},
    Vocab{151936},
    Tokens{262144},
    Repeat<12, Kind1<3>, Kind2<1>>,
    With<family, Trait::qk_norm, Trait::gated_query, Trait::shared_expert_gate>>;

}  // namespace kvsize::emitted::for_QwenHybrid

using QwenHybrid = kvsize::emitted::for_QwenHybrid::Type;

// In the format that the source declares.
inline constexpr kvsize::Bytes QwenHybrid_weight_bytes{159348782592U};
