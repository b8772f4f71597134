// An engine's own rules for its cache, as one value beside the model.
#pragma once

#include <cstdint>

#include "kvsize/precision.hpp"

namespace kvsize {
inline namespace v0_2 {

struct CachePrecision {
    Precision keys = f16;
    Precision values = f16;
    Precision state = f32;
    Precision convolution = f16;

    // Each of these that is empty is as the keys are.
    Precision latent;  // also one vector that is both key and value
    Precision rope;    // the rotary part, which follows a latent in its row
    Precision index;   // a sparse indexer's keys

    constexpr CachePrecision() = default;
    constexpr CachePrecision(Precision keys_and_values) : keys(keys_and_values), values(keys_and_values) {}
    constexpr CachePrecision(Precision of_keys, Precision of_values, Precision of_state = f32)
        : keys(of_keys), values(of_values), state(of_state) {}
};

// A precision converts to the rules that have nothing else to say. The setters chain, for constant expressions.
struct CacheRules {
    CachePrecision precision;
    Tokens prefill_chunk{1};    // tokens written before any is read, so that a window keeps window + chunk - 1
    bool full_windows = false;  // a window's buffers are as long as the context
    Tokens source{};            // what cross-attention caches; 0 for the model's own length
    Bytes row_alignment{1};
    Bytes buffer_alignment{64};  // of each offset in an arena

    constexpr CacheRules() = default;
    constexpr CacheRules(const CachePrecision& of_each_buffer) : precision(of_each_buffer) {}
    constexpr CacheRules(Precision keys_and_values) : precision(keys_and_values) {}
    constexpr CacheRules(Precision keys, Precision values, Precision state = f32) : precision(keys, values, state) {}

    constexpr CacheRules& set_prefill_chunk(Tokens tokens) {
        prefill_chunk = tokens;
        return *this;
    }
    constexpr CacheRules& set_full_windows() {
        full_windows = true;
        return *this;
    }
    constexpr CacheRules& set_source(Tokens tokens) {
        source = tokens;
        return *this;
    }
    constexpr CacheRules& align_rows(Bytes to) {
        row_alignment = to;
        return *this;
    }
    constexpr CacheRules& align_buffers(Bytes to) {
        buffer_alignment = to;
        return *this;
    }
    constexpr CacheRules& set_latent(Precision latent, Precision rope = {}) {
        precision.latent = latent;
        precision.rope = rope;
        return *this;
    }
    constexpr CacheRules& set_index(Precision index) {
        precision.index = index;
        return *this;
    }
    constexpr CacheRules& set_state(Precision state, Precision convolution) {
        precision.state = state;
        precision.convolution = convolution;
        return *this;
    }
};

namespace detail {
inline constexpr std::uint64_t max_setting = 0xFFFF'FFFF;

constexpr bool is_power_of_two(Bytes size) { return size != Bytes{0} && (value_of(size) & (value_of(size) - 1)) == 0; }
}  // namespace detail

constexpr Error check(const CacheRules& rules) {
    const CachePrecision& precision = rules.precision;
    if (precision.keys.empty() || precision.values.empty() || precision.state.empty() ||
        precision.convolution.empty()) {
        return errors::precision_must_not_be_empty();
    }
    if (rules.prefill_chunk == Tokens{0}) return errors::setting_must_not_be_zero();
    if (value_of(detail::greater(rules.prefill_chunk, rules.source)) > detail::max_setting) {
        return errors::setting_is_past_the_limit();
    }
    if (!detail::is_power_of_two(rules.row_alignment) || !detail::is_power_of_two(rules.buffer_alignment)) {
        return errors::alignment_must_be_a_power_of_two();
    }
    return {};
}

}  // namespace v0_2
}  // namespace kvsize
