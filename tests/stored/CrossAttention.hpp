// Written by `kvsize emit`.
#pragma once

#include <kvsize/kvsize.hpp>

namespace kvsize::emitted::for_CrossAttention {

inline constexpr char family[] = "mllama";

template <std::uint32_t n>
using Kind1 = Layers<
    n,
    Gqa<QueryHeads{4}, KvHeads{2}, HeadDim{16}>,
    GatedMlp<Width{128}>,
    With<Trait::qk_norm, Trait::cross_attention>>;

template <std::uint32_t n>
using Kind2 = Layers<n, Gqa<QueryHeads{4}, KvHeads{2}, HeadDim{16}>, GatedMlp<Width{128}>>;

using Type = Architecture<
    Hidden{64},
    Vocab{100},
    Tokens{256},
    Repeat<2, Kind1<1>, Kind2<1>>,
    With<family, InputOnlyTokens{8}>>;

}  // namespace kvsize::emitted::for_CrossAttention

using CrossAttention = kvsize::emitted::for_CrossAttention::Type;

// In the format that the source declares.
inline constexpr kvsize::Bytes CrossAttention_weight_bytes{322824U};
