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

// Whatever small vectors a layer has that no part or trait describes.
enum class LayerParameters : std::uint32_t {};

namespace detail {
template <class>
inline constexpr bool never = false;
}  // namespace detail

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
    std::uint32_t extra_parameters = 0;
    Trait traits = Trait::none;

    // What add() was given twice, for check() to report. To replace a part, assign to its field.
    enum class Twice : std::uint8_t { nothing, attention, mlp, other } given_twice = Twice::nothing;

private:
    // Above its callers, where clang 14 needs it for constant evaluation.
    template <class Part>
    constexpr void set_once(Part& place, const Part& part, Twice what = Twice::other) {
        if (static_cast<bool>(place)) given_twice = what;
        place = part;
    }

public:
    constexpr void add(const Attention& part) { set_once(attention, part, Twice::attention); }
    constexpr void add(const Dense& part) { set_once(dense, part, Twice::mlp); }
    constexpr void add(const Mixture& part) { set_once(mixture, part, Twice::mlp); }
    constexpr void add(const Retention& part) { set_once(retention, part); }
    constexpr void add(const Indexer& part) { set_once(indexer, part); }
    constexpr void add(const Recurrent& part) { set_once(recurrent, part); }
    constexpr void add(const NgramTable& part) { set_once(ngrams, part); }
    constexpr void add(Compression ratio) { set_once(compression, detail::field(ratio)); }
    constexpr void add(AdapterRank rank) { set_once(adapter_rank, detail::field(rank)); }
    constexpr void add(LayerParameters n) { set_once(extra_parameters, detail::field(n)); }
    constexpr void add(Trait trait) { traits = traits | trait; }

    template <class Misplaced>
    constexpr void add(const Misplaced& /*part*/) {
        static_assert(detail::never<Misplaced>,
                      "kvsize: this is not part of a layer; give Layers, towers, a family and the model's options to "
                      "the Architecture");
    }

    constexpr bool has(Trait any) const { return kvsize::has(traits, any); }

    // Whether it is a further pass through an earlier layer, with a cache of its own and no weights.
    constexpr bool repeats() const { return has(Trait::borrowed_block) && adapter_rank == 0; }

    // Whether it caches keys and values of the text, an indexer's keys, and keys and values of the source.
    constexpr bool owns_kv() const {
        return attention && !has(Trait::shared_cache | Trait::cross_attention | Trait::uncached);
    }
    constexpr bool owns_index() const { return indexer && (owns_kv() || has(Trait::own_index)); }
    constexpr bool caches_source() const { return has(Trait::cross_attention | Trait::added_cross_attention); }
};

constexpr bool operator==(const Layer& a, const Layer& b) {
    return a.dense.width == b.dense.width && a.dense.kind == b.dense.kind && a.attention == b.attention &&
           a.retention == b.retention && a.indexer == b.indexer && a.recurrent == b.recurrent && a.ngrams == b.ngrams &&
           a.mixture == b.mixture && a.compression == b.compression && a.adapter_rank == b.adapter_rank &&
           a.extra_parameters == b.extra_parameters && a.traits == b.traits && a.given_twice == b.given_twice;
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
