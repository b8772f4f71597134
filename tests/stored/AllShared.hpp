// Written by `kvsize emit`.
#pragma once

#include <kvsize/kvsize.hpp>

namespace kvsize::emitted::for_AllShared {

inline constexpr char family[] = "gemma3n";

using Type = Architecture<
    Hidden{64},
    Vocab{100},
    Tokens{0},
    Layers<2, Mha<QueryHeads{4}, HeadDim{16}>, GatedMlp<Width{128}>, With<Trait::shared_cache>>,
    With<family, Trait::cache_only>>;

}  // namespace kvsize::emitted::for_AllShared

using AllShared = kvsize::emitted::for_AllShared::Type;
