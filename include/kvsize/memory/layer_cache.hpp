// What one layer holds for one sequence, buffer by buffer.
#pragma once

#include <cstdint>

#include "kvsize/memory/cache_rules.hpp"
#include "kvsize/model/check.hpp"

namespace kvsize {
inline namespace v0_2 {

struct LayerBytes {
    Bytes keys{};  // or latents; compressed entries included
    Bytes values{};
    Bytes index{};
    Bytes convolution{};
    Bytes state{};
    Bytes source_keys{};  // cross-attention's
    Bytes source_values{};

    constexpr Bytes total() const { return keys + values + index + convolution + state + source_keys + source_values; }
};

struct LayerCache {
    LayerBytes unit;      // one row of each buffer; the convolution and the state are one row each
    Retention retention;  // as the rules stretch it
    std::uint32_t compression = 0;
    std::uint32_t index_pool = 0;  // if not 0, the indexer keeps one key for every so many tokens
    Tokens source{};

    // The rows that hold the latest tokens, and those that hold compressed entries.
    constexpr std::uint64_t recent_rows(Tokens tokens) const {
        return value_of(detail::lesser(tokens, retention.span));
    }
    constexpr std::uint64_t pooled_rows(Tokens tokens) const {
        return compression == 0 ? 0 : value_of(tokens) / compression;
    }
    constexpr std::uint64_t index_rows(Tokens tokens) const {
        return index_pool == 0 ? recent_rows(tokens) : value_of(tokens) / index_pool;
    }

    constexpr LayerBytes bytes(Tokens tokens) const {
        const std::uint64_t rows = detail::saturating_add(recent_rows(tokens), pooled_rows(tokens));
        LayerBytes held = unit;
        held.keys = unit.keys * rows;
        held.values = unit.values * rows;
        held.index = unit.index * index_rows(tokens);
        held.source_keys = unit.source_keys * value_of(source);
        held.source_values = unit.source_values * value_of(source);
        return held;
    }
};

namespace detail {

// Sizes a layer's rows, and remembers whether a block failed to divide one.
class RowSizer {
public:
    constexpr explicit RowSizer(const CacheRules& rules)
        : precision_(rules.precision), alignment_(rules.row_alignment) {}

    constexpr Bytes keys(const Attention& a) {
        if (a.kind == Attention::Kind::heads) return aligned(row(precision_.keys, a.kv_heads, a.key_dim));
        const Precision& latent = or_keys(precision_.latent);
        const Precision& rope = or_keys(precision_.rope);
        if (latent == rope) return aligned(row(latent, 1, a.key_row()));
        return aligned(row(latent, 1, a.key_row() - a.rope_dim) + row(rope, 1, a.rope_dim));
    }
    constexpr Bytes values(const Attention& a) {
        return a.kind == Attention::Kind::heads ? aligned(row(precision_.values, a.kv_heads, a.value_dim)) : Bytes{0};
    }
    constexpr Bytes index(const Indexer& indexer) { return aligned(row(or_keys(precision_.index), 1, indexer.dim)); }
    constexpr Bytes convolution(const Recurrent& r, const NgramTable& n) {
        return aligned(row(precision_.convolution, 1, r.conv_history() + n.conv_history()) + n.recent_token_ids());
    }
    constexpr Bytes state(const Recurrent& r) {
        const std::uint32_t heads = r.heads != 0 && r.width % r.heads == 0 ? r.heads : 1;
        return aligned(row(precision_.state, heads, r.state_elements() / heads));
    }

    constexpr bool all_divided() const { return all_divided_; }

private:
    constexpr const Precision& or_keys(const Precision& own) const { return own.empty() ? precision_.keys : own; }
    constexpr Bytes aligned(Bytes size) const { return alignment_ == Bytes{1} ? size : round_up(size, alignment_); }

    constexpr Bytes row(const Precision& type, std::uint64_t heads, std::uint64_t dim) {
        if (type.blocked() && !type.divides(type.head_bytes != 0 ? dim : heads * dim)) all_divided_ = false;
        return type.bytes(heads, dim);
    }

    const CachePrecision& precision_;
    Bytes alignment_;
    bool all_divided_ = true;
};

// For a layer and rules that have passed check().
constexpr Result<LayerCache> checked_layer_cache(const Layer& layer, const CacheRules& rules, Tokens models_source) {
    RowSizer rows(rules);
    LayerCache cache;
    if (layer.owns_kv()) {
        cache.unit.keys = rows.keys(layer.attention);
        cache.unit.values = rows.values(layer.attention);
    }
    if (layer.owns_index()) cache.unit.index = rows.index(layer.indexer);
    cache.source = !layer.caches_source() ? Tokens{0} : rules.source != Tokens{0} ? rules.source : models_source;
    if (cache.source != Tokens{0}) {
        cache.unit.source_keys = rows.keys(layer.attention);
        cache.unit.source_values = rows.values(layer.attention);
    }
    if (layer.recurrent || layer.ngrams) {
        cache.unit.convolution = rows.convolution(layer.recurrent, layer.ngrams);
        cache.unit.state = rows.state(layer.recurrent);
    }
    if (!rows.all_divided()) return errors::block_must_divide_the_row();
    if (layer.retention.limited() && !rules.full_windows) {
        cache.retention = {layer.retention.kind, layer.retention.span + (rules.prefill_chunk - Tokens{1})};
    }
    cache.compression = layer.compression;
    cache.index_pool = layer.compression != 0 ? layer.compression : layer.indexer.pool;
    return cache;
}

}  // namespace detail

// A layer alone does not know its model's source length, and so takes it only from the rules.
constexpr Result<LayerCache> layer_cache(const Layer& layer, const CacheRules& rules = {}, Tokens models_source = {}) {
    if (const Error error = check(layer)) return error;
    if (const Error error = check(rules)) return error;
    return detail::checked_layer_cache(layer, rules, models_source);
}

constexpr Result<LayerCache> layer_cache(const ModelView& model, std::uint32_t index, const CacheRules& rules = {}) {
    if (index >= model.depth()) return errors::count_is_out_of_range();
    return layer_cache(model.layer(index), rules, model.source_tokens);
}

}  // namespace v0_2
}  // namespace kvsize
