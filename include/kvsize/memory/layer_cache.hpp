// What one layer holds for one sequence, buffer by buffer.
#pragma once

#include <cstdint>

#include "kvsize/model/check.hpp"
#include "kvsize/precision.hpp"

namespace kvsize {
inline namespace v0_2 {

struct CachePrecision {
    Precision keys = f16;  // also latents, compressed entries and indexer keys
    Precision values = f16;
    Precision state = f32;
    Precision convolution = f16;

    constexpr CachePrecision() = default;
    constexpr CachePrecision(Precision keys_and_values) : keys(keys_and_values), values(keys_and_values) {}
    constexpr CachePrecision(Precision of_keys, Precision of_values, Precision of_state = f32)
        : keys(of_keys), values(of_values), state(of_state) {}
};

struct LayerBytes {
    Bytes keys{};  // or latents; compressed entries included
    Bytes values{};
    Bytes index{};
    Bytes convolution{};
    Bytes state{};

    constexpr Bytes total() const { return keys + values + index + convolution + state; }
};

struct LayerCache {
    LayerBytes unit;  // one row of keys, values and index; all of the convolution and state
    Retention retention;
    std::uint32_t compression = 0;

    constexpr LayerBytes bytes(Tokens tokens) const {
        const std::uint64_t recent = value_of(detail::lesser(tokens, retention.span));
        const std::uint64_t pooled = compression == 0 ? 0 : value_of(tokens) / compression;
        return {unit.keys * recent + unit.keys * pooled, unit.values * recent + unit.values * pooled,
                unit.index * (compression == 0 ? recent : pooled), unit.convolution, unit.state};
    }
};

namespace detail {

// For a layer that has passed check().
constexpr Result<LayerCache> checked_layer_cache(const Layer& layer, const CachePrecision& precision) {
    if (precision.keys.empty() || precision.values.empty() || precision.state.empty() ||
        precision.convolution.empty()) {
        return errors::precision_must_not_be_empty();
    }
    const bool owns_kv = layer.owns_kv();
    const std::uint64_t keys = owns_kv ? layer.attention.key_row() : 0;
    const std::uint64_t values = owns_kv ? layer.attention.value_row() : 0;
    const std::uint64_t index = owns_kv ? layer.indexer.dim : 0;
    const std::uint64_t history = layer.recurrent.conv_history() + layer.ngrams.conv_history();
    const std::uint64_t state = layer.recurrent.state_elements();
    if (!precision.keys.divides(keys) || !precision.values.divides(values) || !precision.keys.divides(index) ||
        !precision.convolution.divides(history) || !precision.state.divides(state)) {
        return errors::block_must_divide_the_row();
    }
    const LayerBytes unit{precision.keys.bytes(keys), precision.values.bytes(values), precision.keys.bytes(index),
                          precision.convolution.bytes(history) + layer.ngrams.recent_token_ids(),
                          precision.state.bytes(state)};
    return LayerCache{unit, layer.retention, layer.compression};
}

}  // namespace detail

constexpr Result<LayerCache> layer_cache(const Layer& layer, const CachePrecision& precision = {}) {
    if (const Error error = check(layer)) return error;
    return detail::checked_layer_cache(layer, precision);
}

}  // namespace v0_2
}  // namespace kvsize
