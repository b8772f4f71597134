// A paged cache: groups of layers that take and free pages together, and slots of recurrent state.
#pragma once

#include <cstdint>

#include "kvsize/memory/rank_cache.hpp"

namespace kvsize {
inline namespace v0_2 {

// Each window, chunk and compression ratio, full attention, and cross-attention.
inline constexpr std::uint32_t max_page_groups = detail::max_bounded_terms + 2;

// Layers that keep the same tokens. A page holds one block of tokens for all of them.
struct PageGroup {
    Retention retention;
    std::uint32_t compression = 0;  // if not 0, its pages hold one entry for every so many tokens
    bool of_source = false;         // cross-attention's
    Bytes page_bytes{};
    std::uint64_t fewest_pages = 0;  // that a sequence holds
    std::uint64_t most_pages = 0;
    std::uint32_t layer_count = 0;
    std::uint64_t layer_bits[max_layers / 64] = {};

    KVSIZE_HOST_DEVICE constexpr bool holds(std::uint32_t layer) const {
        return (layer_bits[layer / 64] >> layer % 64 & 1U) != 0;
    }
};

// What a sequence needs of a pool, or what a pool has free: pages of each group, and state slots.
struct PageCounts {
    std::uint64_t pages[max_page_groups] = {};
    std::uint64_t state_slots = 0;

    KVSIZE_HOST_DEVICE constexpr PageCounts& operator+=(const PageCounts& more) {
        for (std::uint32_t i = 0; i < max_page_groups; ++i) pages[i] = detail::saturating_add(pages[i], more.pages[i]);
        state_slots = detail::saturating_add(state_slots, more.state_slots);
        return *this;
    }

    // Each count stops at zero.
    KVSIZE_HOST_DEVICE constexpr PageCounts& operator-=(const PageCounts& less) {
        for (std::uint32_t i = 0; i < max_page_groups; ++i) pages[i] -= detail::lesser(pages[i], less.pages[i]);
        state_slots -= detail::lesser(state_slots, less.state_slots);
        return *this;
    }
};

KVSIZE_HOST_DEVICE constexpr bool fits(const PageCounts& need, const PageCounts& have) {
    for (std::uint32_t i = 0; i < max_page_groups; ++i) {
        if (need.pages[i] > have.pages[i]) return false;
    }
    return need.state_slots <= have.state_slots;
}

// Owns its figures, is trivially copyable, and can be queried in CUDA device code.
class PagePool {
public:
    KVSIZE_HOST_DEVICE constexpr std::uint32_t group_count() const { return group_count_; }
    KVSIZE_HOST_DEVICE constexpr const PageGroup& group(std::uint32_t index) const { return groups_[index]; }

    // One sequence's recurrent state, in all layers.
    KVSIZE_HOST_DEVICE constexpr Bytes slot_bytes() const { return slot_bytes_; }

    // The most that a sequence holds on its way to `tokens`: of one group, and of all.
    KVSIZE_HOST_DEVICE constexpr std::uint64_t pages(std::uint32_t index, Tokens tokens) const {
        const std::uint64_t blocks = detail::divide_up(value_of(tokens), page_tokens_);
        return detail::lesser(detail::greater(blocks, groups_[index].fewest_pages), groups_[index].most_pages);
    }
    KVSIZE_HOST_DEVICE constexpr PageCounts need(Tokens tokens) const {
        PageCounts counts;
        for (std::uint32_t i = 0; i < group_count_; ++i) counts.pages[i] = pages(i, tokens);
        counts.state_slots = slot_bytes_ == Bytes{0} ? 0 : 1;
        return counts;
    }

    // What a running sequence takes besides, to grow from one length to another.
    KVSIZE_HOST_DEVICE constexpr PageCounts growth(Tokens from, Tokens to) const {
        PageCounts counts = need(to);
        return counts -= need(from);
    }

    KVSIZE_HOST_DEVICE constexpr Bytes bytes(const PageCounts& counts) const {
        Bytes sum = slot_bytes_ * counts.state_slots;
        for (std::uint32_t i = 0; i < group_count_; ++i) sum += groups_[i].page_bytes * counts.pages[i];
        return sum;
    }

    // The pool that `budget` buys, in the proportions that serve the most sequences of `typical` tokens. What is left
    // becomes more pages of the groups that grow with a sequence, in equal numbers.
    KVSIZE_HOST_DEVICE constexpr PageCounts divide(Bytes budget, Tokens typical) const {
        PageCounts counts = need(typical);
        const Bytes each = bytes(counts);
        const std::uint64_t sequences = each == Bytes{0} ? 0 : budget / each;
        counts.state_slots *= sequences;
        Bytes one_more{};
        for (std::uint32_t i = 0; i < group_count_; ++i) {
            counts.pages[i] *= sequences;
            if (grows(i)) one_more += groups_[i].page_bytes;
        }
        const std::uint64_t spare = one_more == Bytes{0} ? 0 : (budget - bytes(counts)) / one_more;
        for (std::uint32_t i = 0; i < group_count_; ++i) counts.pages[i] += grows(i) ? spare : 0;
        return counts;
    }

private:
    friend constexpr Result<PagePool> page_pool(const ModelView& model, const CacheRules& rules, Tokens block,
                                                const Parallelism& split, std::uint32_t stage);

    KVSIZE_HOST_DEVICE constexpr bool grows(std::uint32_t index) const {
        return groups_[index].most_pages == detail::unlimited;
    }

    constexpr Error add(const LayerCache& cache, const CacheRules& rules, Tokens block, LayerRange run) {
        const LayerBytes& unit = cache.unit;
        const std::uint64_t tokens = value_of(block);
        const Bytes entry = unit.keys + unit.values;
        slot_bytes_ += (unit.convolution + unit.state) * (run.end - run.begin);

        PageGroup recent;
        recent.retention = cache.retention;
        recent.page_bytes = (cache.index_pool == 0 ? entry + unit.index : entry) * tokens;
        recent.most_pages =
            detail::paged_span(cache.retention, rules, tokens) / (cache.retention.limited() ? tokens : 1);

        PageGroup pooled;
        if (cache.index_pool != 0) {  // a compressed layer pools its entries as it does its index
            if (tokens % cache.index_pool != 0) return errors::block_must_be_a_multiple_of_each_compression_ratio();
            pooled.compression = cache.index_pool;
            pooled.page_bytes =
                (cache.compression != 0 ? entry + unit.index : unit.index) * (tokens / cache.index_pool);
            pooled.most_pages = detail::unlimited;
        }

        PageGroup source;
        source.of_source = true;
        source.page_bytes = (unit.source_keys + unit.source_values) * tokens;
        source.fewest_pages = source.most_pages = detail::divide_up(value_of(cache.source), tokens);

        return join(recent, run) && join(pooled, run) && join(source, run) ? Error{}
                                                                           : errors::more_than_8_window_sizes();
    }

    // Adds layers, each of which takes `like.page_bytes` of a page, to the group that keeps what `like` does.
    constexpr bool join(const PageGroup& like, LayerRange run) {
        if (like.page_bytes == Bytes{0}) return true;
        std::uint32_t i = 0;
        while (i < group_count_ &&
               !(groups_[i].retention == like.retention && groups_[i].compression == like.compression &&
                 groups_[i].of_source == like.of_source)) {
            ++i;
        }
        if (i == max_page_groups) return false;
        PageGroup& joined = groups_[i];
        if (i == group_count_) {
            ++group_count_;
            joined = like;
            joined.page_bytes = Bytes{0};
        }
        for (std::uint32_t layer = run.begin; layer < run.end; ++layer) {
            joined.page_bytes += like.page_bytes;
            joined.layer_bits[layer / 64] |= std::uint64_t{1} << layer % 64;
            ++joined.layer_count;
        }
        return true;
    }

    std::uint64_t page_tokens_ = 1;  // context ranks take turns with tokens, so a page spans a block of each
    Bytes slot_bytes_{};
    std::uint32_t group_count_ = 0;
    PageGroup groups_[max_page_groups] = {};
};

// The pool of the whole model, in pages of `block` tokens or, with a `split`, of each rank in one `stage`. Groups are
// in the order of their first layers.
constexpr Result<PagePool> page_pool(const ModelView& model, const CacheRules& rules, Tokens block,
                                     const Parallelism& split, std::uint32_t stage) {
    if (const Error error = detail::check_stage(model, split, stage)) return error;
    if (const Error error = detail::check_paging(rules, block)) return error;
    PagePool pool;
    pool.page_tokens_ = value_of(block) * split.context;
    const LayerRange range = stage_layers(model.depth(), split.pipeline, stage);
    for (std::uint32_t i = range.begin, run = 0; i < range.end; i += run) {
        run = model.run_length(i, range.end);
        const Result<LayerCache> cache = detail::rank_cache(model, i, rules, split);
        if (!cache) return cache.error();
        if (const Error error = pool.add(*cache, rules, block, {i, i + run})) return error;
    }
    return pool;
}

constexpr Result<PagePool> page_pool(const ModelView& model, const CacheRules& rules, Tokens block,
                                     const Parallelism& split = {}) {
    return page_pool(model, rules, block, split, 0);
}

}  // namespace v0_2
}  // namespace kvsize
