// The generic cache: what an engine has to hold. Checked once, so that each query is a few multiplies.
#pragma once

#include <cstdint>

#include "kvsize/memory/rank_cache.hpp"

namespace kvsize {
inline namespace v0_2 {

namespace detail {
class LayoutBuilder;
}  // namespace detail

// Owns its figures, is trivially copyable, and can be queried in CUDA device code.
class CacheLayout {
public:
    KVSIZE_HOST_DEVICE constexpr Bytes bytes(Tokens tokens, Sequences sequences = Sequences{1}) const {
        const std::uint64_t n = value_of(tokens);
        if (value_of(sequences) < Line::sequence_limit) {
            if (n < early_.end) return early_.at(n, sequences);
            if (n < late_.end) return late_.at(n, sequences);
        }
        return detail::bytes_unless_saturated(sequence_bytes(n)) * value_of(sequences);
    }

    // The part of bytes() that does not depend on the length: recurrent state, and cross-attention's source.
    KVSIZE_HOST_DEVICE constexpr Bytes state_bytes(Sequences sequences = Sequences{1}) const {
        return Bytes{state_} * value_of(sequences);
    }

    // The part of state_bytes() that cross-attention holds.
    KVSIZE_HOST_DEVICE constexpr Bytes source_bytes(Sequences sequences = Sequences{1}) const {
        return Bytes{source_} * value_of(sequences);
    }

    // What a token adds while every window is still filling. Compressed entries, and the tokens that context ranks
    // take turns with, count pro rata, rounded up.
    KVSIZE_HOST_DEVICE constexpr Bytes bytes_per_token() const {
        Bytes sum{};
        for (std::uint32_t i = 0; i < term_count_; ++i) sum += divide_up(Bytes{terms_[i].bytes}, terms_[i].ratio);
        return divide_up(sum, context_ranks_);
    }

    // The part of one sequence's bytes that lies in a prefix common to all: whole blocks, and only those that a
    // window has not moved past. Recurrent state and a source are never shared.
    KVSIZE_HOST_DEVICE constexpr Bytes shared_bytes(Tokens tokens, Tokens prefix) const {
        if (prefix == Tokens{0}) return Bytes{0};
        const std::uint64_t held = slots(value_of(tokens));
        const std::uint64_t common = value_of(detail::lesser(prefix, tokens)) / context_ranks_ / block_ * block_;
        Bytes sum{};
        for (std::uint32_t i = 0; i < term_count_; ++i) {
            const Term& term = terms_[i];
            const std::uint64_t own = detail::lesser(held / term.ratio - common / term.ratio, term.limit);
            sum += Bytes{term.bytes} * (term.entries(held) - own);
        }
        return sum;
    }

    // Unbounded answers are the largest value of their type.
    KVSIZE_HOST_DEVICE constexpr Sequences max_sequences(Bytes budget, Tokens tokens) const {
        const std::uint64_t each = sequence_bytes(value_of(tokens));
        if (budget == too_large) return Sequences{0};
        return Sequences{each == 0 ? detail::unlimited : value_of(budget) / each};
    }

    KVSIZE_HOST_DEVICE constexpr Tokens max_context(Bytes budget, Sequences sequences = Sequences{1}) const {
        if (sequences == Sequences{0}) return Tokens{detail::unlimited};
        const std::uint64_t room = value_of(budget) / value_of(sequences);
        if (budget == too_large || room < state_) return Tokens{0};
        if (const std::uint64_t n = early_.last_within(room); n < early_.end) return Tokens{n};
        if (const std::uint64_t n = late_.last_within(room); n < late_.end && n >= early_.end) return Tokens{n};
        const std::uint64_t whole_blocks = most_slots(room - state_);
        if (whole_blocks == detail::unlimited) return Tokens{whole_blocks};
        return Tokens{detail::saturating_multiply(whole_blocks / block_ * block_, context_ranks_)};
    }

private:
    friend class detail::LayoutBuilder;

    // Layers that keep the same entries: one for every `ratio` tokens, up to `limit` of them.
    struct Term {
        std::uint64_t bytes = 0;
        std::uint64_t limit = 0;
        std::uint64_t ratio = 1;

        KVSIZE_HOST_DEVICE constexpr std::uint64_t entries(std::uint64_t tokens) const {
            return detail::lesser(ratio == 1 ? tokens : tokens / ratio, limit);
        }
    };

    // A stretch of lengths, up to but not including `end`, over which a sequence's size is linear. It ends before
    // `size_limit`, so that with fewer than `sequence_limit` sequences no product needs a check for overflow.
    struct Line {
        static constexpr std::uint64_t size_limit = std::uint64_t{1} << 48U;
        static constexpr std::uint64_t sequence_limit = std::uint64_t{1} << 16U;

        std::uint64_t end = 0;
        std::uint64_t base = 0;
        std::uint64_t slope = 0;

        KVSIZE_HOST_DEVICE constexpr Bytes at(std::uint64_t tokens, Sequences sequences) const {
            return Bytes{(base + slope * tokens) * value_of(sequences)};
        }
        KVSIZE_HOST_DEVICE constexpr std::uint64_t last_within(std::uint64_t room) const {
            return slope == 0 || room < base ? detail::unlimited : (room - base) / slope;
        }
    };

    // The token slots that one rank allocates for a sequence.
    KVSIZE_HOST_DEVICE constexpr std::uint64_t slots(std::uint64_t tokens) const {
        if (context_ranks_ != 1) tokens = detail::divide_up(tokens, context_ranks_);
        return block_ == 1 ? tokens : detail::round_up(tokens, block_);
    }

    KVSIZE_HOST_DEVICE constexpr std::uint64_t slot_bytes(std::uint64_t held) const {
        std::uint64_t sum = 0;
        for (std::uint32_t i = 0; i < term_count_; ++i) {
            sum = detail::saturating_add(sum, detail::saturating_multiply(terms_[i].bytes, terms_[i].entries(held)));
        }
        return sum;
    }

    KVSIZE_HOST_DEVICE constexpr std::uint64_t sequence_bytes(std::uint64_t tokens) const {
        return detail::saturating_add(state_, slot_bytes(slots(tokens)));
    }

    // Inverts slot_bytes. From a count that fits, each step adds what would fit if nothing stopped growing; compressed
    // entries, which grow in jumps, leave a short stretch to bisect.
    KVSIZE_HOST_DEVICE constexpr std::uint64_t most_slots(std::uint64_t room) const {
        std::uint64_t held = 0;
        for (;;) {
            std::uint64_t slope = 0;
            std::uint64_t jump = 0;
            for (std::uint32_t i = 0; i < term_count_; ++i) {
                const Term& term = terms_[i];
                if (held >= term.limit) continue;
                slope = detail::saturating_add(
                    slope, term.ratio == 1 ? term.bytes : detail::divide_up(term.bytes, term.ratio));
                if (term.ratio != 1) jump = detail::saturating_add(jump, term.bytes);
            }
            if (slope == 0) return detail::unlimited;
            const std::uint64_t left = room - slot_bytes(held);
            const std::uint64_t step = left > jump ? (left - jump) / slope : 0;
            if (step == 0) break;
            held = detail::saturating_add(held, step);
        }
        std::uint64_t step = 1;
        for (; step != 0 && held + step > held && slot_bytes(held + step) <= room; step *= 2) held += step;
        for (step /= 2; step != 0; step /= 2) {
            if (held + step > held && slot_bytes(held + step) <= room) held += step;
        }
        return held;
    }

    Line early_;  // before the first window fills
    Line late_;   // from there to the second
    std::uint64_t state_ = 0;
    std::uint64_t source_ = 0;
    std::uint64_t block_ = 1;
    std::uint64_t context_ranks_ = 1;
    std::uint32_t term_count_ = 0;
    Term terms_[detail::max_bounded_terms + 1] = {};
};

namespace detail {

class LayoutBuilder {
public:
    constexpr LayoutBuilder(Tokens block, std::uint32_t context_ranks) {
        layout_.block_ = value_of(block);
        layout_.context_ranks_ = context_ranks;
    }

    constexpr Error add(const LayerCache& cache, const CacheRules& rules, std::uint32_t count) {
        const LayerBytes& unit = cache.unit;
        const Bytes source = (unit.source_keys + unit.source_values) * round_up(value_of(cache.source), layout_.block_);
        layout_.source_ = value_of(Bytes{layout_.source_} + source * count);
        layout_.state_ = value_of(Bytes{layout_.state_} + (unit.convolution + unit.state + source) * count);

        const Bytes entry = (unit.keys + unit.values) * count;
        const Bytes index = unit.index * count;
        const std::uint64_t span = paged_span(cache.retention, rules, layout_.block_);
        const bool added =
            add_term(entry, span, 1) && (cache.compression == 0 || add_term(entry, unlimited, cache.compression)) &&
            (cache.index_pool == 0 ? add_term(index, span, 1) : add_term(index, unlimited, cache.index_pool));
        return added ? Error{} : errors::more_than_8_window_sizes();
    }

    constexpr CacheLayout finish() {
        if (!compressed_ && layout_.block_ == 1 && layout_.context_ranks_ == 1) {
            layout_.early_ = line_from(0);
            layout_.late_ = line_from(layout_.early_.end);
        }
        return layout_;
    }

private:
    constexpr bool add_term(Bytes bytes, std::uint64_t limit, std::uint64_t ratio) {
        if (bytes == Bytes{0}) return true;
        compressed_ = compressed_ || ratio != 1;
        std::uint32_t i = 0;
        while (i < layout_.term_count_ && (layout_.terms_[i].limit != limit || layout_.terms_[i].ratio != ratio)) ++i;
        if (i == layout_.term_count_) {
            if ((limit != unlimited || ratio != 1) && ++bounded_terms_ > max_bounded_terms) return false;
            layout_.terms_[layout_.term_count_++] = {0, limit, ratio};
        }
        layout_.terms_[i].bytes = value_of(Bytes{layout_.terms_[i].bytes} + bytes);
        return true;
    }

    constexpr CacheLayout::Line line_from(std::uint64_t start) const {
        CacheLayout::Line line{unlimited, layout_.state_, 0};
        for (std::uint32_t i = 0; i < layout_.term_count_; ++i) {
            const CacheLayout::Term& term = layout_.terms_[i];
            if (term.limit <= start) {
                line.base = saturating_add(line.base, saturating_multiply(term.bytes, term.limit));
            } else {
                line.slope = saturating_add(line.slope, term.bytes);
                line.end = lesser(line.end, term.limit);
            }
        }
        if (line.base >= CacheLayout::Line::size_limit) return {};
        if (line.slope != 0) line.end = lesser(line.end, (CacheLayout::Line::size_limit - line.base) / line.slope);
        return line;
    }

    CacheLayout layout_;
    std::uint32_t bounded_terms_ = 0;
    bool compressed_ = false;
};

// For a model and split that have passed check().
constexpr Result<CacheLayout> range_layout(const ModelView& model, const CacheRules& rules, Tokens block,
                                           const Parallelism& split, const LayerRange& range) {
    if (const Error error = check_paging(rules, block)) return error;
    LayoutBuilder builder(block, split.context);
    KindTally tally(model, range.begin, range.end);
    for (std::uint32_t i = range.begin, count = 0, left = range.end - range.begin; left != 0; ++i, left -= count) {
        count = tally.take(model.kind_of(i));
        if (count == 0) continue;
        const Result<LayerCache> cache = rank_cache(model, i, rules, split);
        if (!cache) return cache.error();
        if (const Error error = builder.add(*cache, rules, count)) return error;
    }
    return builder.finish();
}

}  // namespace detail

// The cache of the whole model or, with a `split`, of each rank in one `stage`. It is allocated in blocks of
// `block` tokens.
constexpr Result<CacheLayout> cache_layout(const ModelView& model, const CacheRules& rules = {},
                                           Tokens block = Tokens{1}, const Parallelism& split = {},
                                           std::uint32_t stage = 0) {
    if (const Error error = detail::check_stage(model, split, stage)) return error;
    return detail::range_layout(model, rules, block, split, stage_layers(model.depth(), split.pipeline, stage));
}

}  // namespace v0_2
}  // namespace kvsize
