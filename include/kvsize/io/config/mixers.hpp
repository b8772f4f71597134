// A layer's attention, from a family's settings.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "kvsize/io/config/layer_types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// What the parts of one layer are read with.
struct LayerSite {
    const Family& family;
    Settings& s;
    const ModelInfo& model;
    std::uint32_t index;
    LayerType type;
    bool shares_cache;
};

inline constexpr Key searched_blocks{"block_configs"};
inline constexpr Key layer_overrides{"per_layer_config"};

struct HeadCounts {
    std::uint32_t query = 0;
    std::uint32_t kv = 0;
    std::uint32_t dim = 0;
    std::uint32_t value_dim = 0;
    std::uint32_t rank = 0;  // this and the rest are of latent attention
    std::uint32_t query_rank = 0;
    std::uint32_t rope_dim = 0;
    std::uint32_t plain_dim = 0;
};

inline std::uint32_t* count_named(std::string_view key, HeadCounts& heads) {
    if (key == "num_attention_heads") return &heads.query;
    if (key == "num_key_value_heads") return &heads.kv;
    if (key == "head_dim") return &heads.dim;
    if (heads.rank == 0) return nullptr;
    if (key == "v_head_dim") return &heads.value_dim;
    if (key == "kv_lora_rank") return &heads.rank;
    if (key == "q_lora_rank") return &heads.query_rank;
    if (key == "qk_rope_head_dim") return &heads.rope_dim;
    return key == "qk_nope_head_dim" ? &heads.plain_dim : nullptr;
}

// transformers 5 saves settings that differ between layers under per_layer_config.
inline void apply_layer_overrides(const LayerSite& at, HeadCounts& heads) {
    Settings& s = at.s;
    const Json& layers = s.value(layer_overrides);
    if (!layers.is_null() && (!layers.is_object() || layers.size() > max_layers)) {
        return s.fail(layer_overrides, "must map layer numbers to settings");
    }
    for (auto layer = layers.begin(); layer != layers.end(); ++layer) {
        if (whole_number(layer.key()) != at.index) continue;
        for (const auto& [key, value] : layer->items()) {
            std::uint32_t* const count = count_named(key, heads);
            if (count == nullptr) return s.fail(layer_overrides, "sets " + excerpt(key) + ", which is not supported");
            *count = s.number(layer_overrides, value, 1, max_count);
        }
    }
}

inline std::uint32_t kv_heads_of(const LayerSite& at, std::uint32_t heads) {
    Settings& s = at.s;
    const HeadKeys& keys = at.family.heads;
    if (keys.rule == HeadKeys::Kv::multi_query && !at.model.has(Trait::broadcast_kv)) {
        return s.flag(keys.grouped) ? 1 : heads;
    }
    if (keys.rule == HeadKeys::Kv::counted_if && !s.flag(keys.grouped)) return heads;
    if (at.family.blocks == Blocks::searched) {
        const Json& block = member(s.of_layer(searched_blocks, at.index), "attention");
        return heads / s.number(searched_blocks, member(block, "n_heads_in_group"), 1, heads);
    }
    return s.count_or(keys.kv, heads);
}

inline void widen_full_layer(Settings& s, HeadCounts& heads, Layer& layer) {
    const bool keys_as_values = s.flag({"attention_k_eq_v"});
    if (keys_as_values) layer.add(Trait::keys_as_values);
    if (s.given(layer_overrides)) return;
    heads.dim = s.count({"global_head_dim", 512});
    if (keys_as_values) heads.kv = s.count_or({"num_global_key_value_heads"}, heads.kv);
}

inline Attention head_attention(const LayerSite& at, std::uint32_t query_heads, Layer& layer) {
    Settings& s = at.s;
    const HeadKeys& keys = at.family.heads;
    const std::uint64_t input = std::uint64_t{at.model.hidden} * (at.family.blocks == Blocks::shared ? 2 : 1);
    HeadCounts heads;
    heads.query = query_heads;
    heads.dim = s.count_or(keys.dim, input / query_heads);
    heads.kv = kv_heads_of(at, query_heads);
    if (at.type == LayerType::full && keys.rule == HeadKeys::Kv::wide_in_full) widen_full_layer(s, heads, layer);
    heads.value_dim = s.amount(keys.value_dim);
    if (at.type == LayerType::sliding) {
        heads.query = s.count_or(keys.query_in_windows, heads.query);
        heads.kv = s.count_or(keys.kv_in_windows, heads.kv);
        heads.dim = s.count_or(keys.dim_in_windows, heads.dim);
        heads.value_dim = s.count_or(keys.value_dim_in_windows, heads.value_dim);
        if (s.flag(keys.sinks_in_windows)) layer.add(Trait::sinks);
    }
    apply_layer_overrides(at, heads);
    if (at.type == LayerType::sliding && keys.rule == HeadKeys::Kv::twice_in_windows) heads.kv *= 2;
    if (const Json& gating = s.value(keys.gating); !gating.is_null()) {
        const bool per_head = !s.given(keys.gating) || gating == true || text_of(gating) == "per-head";
        layer.add(per_head ? Trait::head_gate : Trait::output_gate);
    }
    if (heads.query % heads.kv != 0) {
        s.fail(keys.kv, "(" + std::to_string(heads.kv) + ") does not divide the " + std::to_string(heads.query) +
                            " query heads");
    }
    return gqa(QueryHeads{heads.query}, KvHeads{heads.kv}, HeadDim{heads.dim},
               ValueDim{heads.value_dim != 0 ? heads.value_dim : heads.dim});
}

inline Attention latent_attention(const LayerSite& at, std::uint32_t query_heads) {
    Settings& s = at.s;
    const bool own_keys = at.type == LayerType::sliding && at.family.latent_in_windows.rank.name != nullptr;
    const LatentKeys& keys = own_keys ? at.family.latent_in_windows : at.family.latent;
    HeadCounts heads;
    heads.query = own_keys ? s.count(at.family.heads.query_in_windows, max_count) : query_heads;
    heads.rank = s.count(keys.rank);
    heads.rope_dim = s.amount(keys.rope_dim);
    heads.plain_dim = s.amount(keys.plain_dim);
    heads.value_dim = s.count_or(keys.value_dim, at.model.hidden / heads.query);
    heads.query_rank = s.amount(keys.query_rank);
    apply_layer_overrides(at, heads);
    if (keys.some_without_rope && !uses_rope(s, at.index)) heads.plain_dim += std::exchange(heads.rope_dim, 0U);
    return mla(QueryHeads{heads.query}, Rank{heads.rank}, RopeDim{heads.rope_dim}, HeadDim{heads.plain_dim},
               ValueDim{heads.value_dim}, QueryRank{heads.query_rank});
}

inline Attention attention_of(const LayerSite& at, Layer& layer) {
    Settings& s = at.s;
    const HeadKeys& keys = at.family.heads;
    const LatentKeys& latent = at.family.latent;
    const Json& own_heads = s.of_layer(keys.query_by_layer, at.index);
    const std::uint32_t heads =
        own_heads.is_null() ? s.count(keys.query, max_count) : s.number(keys.query_by_layer, own_heads, 1, max_count);
    switch (at.family.mixer) {
        case Mixer::latent:
            if (!s.flag(latent.enabled)) break;
            return latent_attention(at, heads);
        case Mixer::tied_kv:
            return tied_kv(QueryHeads{heads}, HeadDim{s.count(keys.dim)}, QueryRank{s.count(latent.query_rank)},
                           Groups{s.count({"o_groups", 8})}, Rank{s.count({"o_lora_rank", 1024})});
        case Mixer::heads: break;
    }
    return head_attention(at, heads, layer);
}

// Whether a layer chooses its tokens itself, where others reuse the choice of an earlier one.
inline bool owns_indexer(const IndexerKeys& keys, Settings& s, std::uint32_t i) {
    const Key& types = keys.types;
    if (!s.given(types)) {
        const std::uint32_t offset = s.amount(keys.offset);
        return i < offset || (i + 1 - offset) % greater(s.amount(keys.period), 1U) == 0;
    }
    const std::string_view letters = text_of(s.value(types));
    const std::string_view type = i < letters.size() ? letters.substr(i, 1) : text_of(s.of_layer(types, i));
    if (type == "full" || type == "F") return true;
    if (type != "shared" && type != "S") s.fail(types, "has the unknown entry " + excerpt(type));
    return false;
}

inline bool has_indexer(const LayerSite& at) {
    switch (at.family.indexer.in) {
        case IndexerKeys::In::no_layer: break;
        case IndexerKeys::In::marked_layers:
            return at.type == LayerType::indexed || at.type == LayerType::compressed_sparse;
        case IndexerKeys::In::every_layer: return true;
        case IndexerKeys::In::some_layers: return owns_indexer(at.family.indexer, at.s, at.index);
    }
    return false;
}

// Until its pool is full, a token's key is kept with its gate or, beside plain heads, with its rotary cosine and sine.
inline Indexer indexer_of(const LayerSite& at, const Attention& attention) {
    Settings& s = at.s;
    const IndexerKeys& keys = at.family.indexer;
    if (s.count_or(keys.kv_heads, 1) != 1) s.fail(keys.kv_heads, "is only supported at 1");
    const std::uint32_t dim = s.count(keys.dim);
    const std::uint32_t pool = s.amount(keys.pool);
    std::uint64_t waiting = pool == 0 ? 0 : 2 * dim;
    if (pool != 0 && attention.kind == Attention::Kind::heads) {
        const double rotary = s.real({"rope_parameters.partial_rotary_factor", 1, "partial_rotary_factor"});
        waiting = dim + 2 * static_cast<std::uint64_t>(rotary * attention.key_dim);
    }
    return sparse_indexer(Heads{s.count(keys.heads)}, HeadDim{dim}, Pooling{pool},
                          Width{field(lesser<std::uint64_t>(waiting, max_width))});
}

inline Compression compression_of(const LayerSite& at) {
    Settings& s = at.s;
    if (at.family.layers.pattern == Pattern::listed_compression) {
        return Compression{s.number(compression_ratios, s.of_layer(compression_ratios, at.index), 1, 2)};
    }
    return Compression{s.count(at.type == LayerType::compressed_sparse
                                   ? Key{"compress_rate_csa", 4, "compress_rates.compressed_sparse_attention"}
                                   : Key{"compress_rate_hca", 128, "compress_rates.heavily_compressed_attention"})};
}

inline void add_attention(const LayerSite& at, Layer& layer) {
    Settings& s = at.s;
    const Family& family = at.family;
    layer.add(attention_of(at, layer));
    if (at.type == LayerType::compressed_sparse || at.type == LayerType::compressed_dense) {
        layer.add(compression_of(at));
    }
    if (at.type == LayerType::sliding || layer.compression != 0) {
        const std::uint32_t window = window_of(family, s);
        if (window == 0) s.fail(family.window.size, "is unset or switched off, but layer_types has sliding layers");
        layer.add(sliding_window(Tokens{window}));
        if (s.given(family.window.earlier_tokens)) layer.add(Trait::window_spares_query);
    }
    if (at.type == LayerType::chunked) layer.add(chunked(Tokens{s.count(family.window.chunk)}));
    if (at.type == LayerType::cross) layer.add(Trait::cross_attention | Trait::qk_norm);
    if (at.shares_cache) layer.add(Trait::shared_cache);
    if (has_indexer(at)) layer.add(indexer_of(at, layer.attention));
    if (at.shares_cache && layer.indexer) layer.add(Trait::own_index);
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
