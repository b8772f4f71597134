// One layer: any combination of attention, recurrent state and feed-forward blocks.
#pragma once

#include <cstdint>

#include "kvsize/model/attention.hpp"
#include "kvsize/model/feed_forward.hpp"
#include "kvsize/model/recurrent.hpp"
#include "kvsize/model/traits.hpp"

namespace kvsize {
inline namespace v0_2 {

// The layer's attention and MLP are a block shared between layers, tuned to each by adapters of this rank (Zamba2).
enum class AdapterRank : std::uint32_t {};

struct Layer {
    Attention attention;
    Retention retention;
    Indexer indexer;
    Recurrent recurrent;
    NgramTable ngrams;
    Dense dense;
    Mixture mixture;
    std::uint32_t compression = 0;
    std::uint32_t adapter_rank = 0;
    Trait traits = Trait::none;

    constexpr void add(const Attention& part) { attention = part; }
    constexpr void add(const Retention& part) { retention = part; }
    constexpr void add(const Indexer& part) { indexer = part; }
    constexpr void add(const Recurrent& part) { recurrent = part; }
    constexpr void add(const NgramTable& part) { ngrams = part; }
    constexpr void add(const Dense& part) { dense = part; }
    constexpr void add(const Mixture& part) { mixture = part; }
    constexpr void add(Compression ratio) { compression = detail::field(ratio); }
    constexpr void add(AdapterRank rank) { adapter_rank = detail::field(rank); }
    constexpr void add(Trait trait) { traits = traits | trait; }

    constexpr bool has(Trait any) const { return kvsize::has(traits, any); }
    constexpr bool owns_kv() const { return attention && !has(Trait::shared_cache | Trait::cross_attention); }
};

constexpr bool operator==(const Layer& a, const Layer& b) {
    return a.dense.width == b.dense.width && a.dense.kind == b.dense.kind && a.attention == b.attention &&
           a.retention == b.retention && a.indexer.heads == b.indexer.heads && a.indexer.dim == b.indexer.dim &&
           a.recurrent == b.recurrent && a.ngrams == b.ngrams && a.mixture == b.mixture &&
           a.compression == b.compression && a.adapter_rank == b.adapter_rank && a.traits == b.traits;
}

// Consecutive layers that are alike.
struct LayerRun {
    std::uint32_t count = 0;
    Layer layer;
};

template <class... Parts>
constexpr LayerRun layers(std::uint32_t count, const Parts&... parts) {
    LayerRun run{count, {}};
    (run.layer.add(parts), ...);
    return run;
}

}  // namespace v0_2
}  // namespace kvsize
