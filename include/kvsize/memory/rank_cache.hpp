// What a layout, an arena and a pool have in common: the layers that one rank caches.
#pragma once

#include <cstdint>

#include "kvsize/memory/layer_cache.hpp"
#include "kvsize/memory/parallelism.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline constexpr std::uint32_t max_bounded_terms = 8;  // windows, chunks and compression ratios

constexpr Error check_stage(const ModelView& model, const Parallelism& split, std::uint32_t stage) {
    if (const Error error = check(model, split)) return error;
    return stage < split.pipeline ? Error{} : errors::count_is_out_of_range();
}

constexpr Error check_paging(const CacheRules& rules, Tokens block) {
    if (block == Tokens{0}) return errors::setting_must_not_be_zero();
    return value_of(block) > max_setting ? errors::setting_is_past_the_limit() : check(rules);
}

constexpr Result<LayerCache> rank_cache(const ModelView& model, std::uint32_t index, const CacheRules& rules,
                                        const Parallelism& split) {
    if (split.tensor == 1) return checked_layer_cache(model.layer(index), rules, model.source_tokens);
    return checked_layer_cache(shard(model.layer(index), split.tensor), rules, model.source_tokens);
}

// The most token slots that a layer holds in blocks. A window can begin anywhere in a block, and so straddle one more
// than it fills. A chunk of whole blocks begins on a boundary.
constexpr std::uint64_t paged_span(const Retention& retention, const CacheRules& rules, std::uint64_t block) {
    const std::uint64_t span = value_of(retention.span);
    if (!retention.limited()) return span;
    const std::uint64_t unstretched = span - (value_of(rules.prefill_chunk) - 1);
    if (retention.kind == Retention::Kind::chunk && unstretched % block == 0) return round_up(span, block);
    return saturating_add(round_up(span - 1, block), block);
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
