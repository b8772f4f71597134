// What Hugging Face transformers' caches hold, which is sometimes more than the generic layout.
#pragma once

#include <cstdint>

#include "kvsize/engines/transformers/families.hpp"
#include "kvsize/memory/layer_cache.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace transformers {

inline constexpr const char* version = "5.27.1";

enum class Cache : std::uint8_t { dynamic, preallocated };  // DynamicCache and StaticCache

struct Settings {
    Tokens context{};
    Sequences sequences{1};
    Precision dtype = bf16;
    Cache cache = Cache::dynamic;
    Tokens source{};  // what cross-attention reads; 0 is the model's usual length
};

struct Allocation {
    const char* refusal = nullptr;  // why transformers raises an error, if it does
    Bytes kv{};
    Bytes state{};

    constexpr bool starts() const { return refusal == nullptr; }
};

namespace detail {

using namespace kvsize::detail;

// A pool has its entry as soon as it has a token, and there is always room for one pool's tokens to wait in.
constexpr Bytes pooled_elements(std::uint64_t dim, std::uint64_t pool, std::uint64_t waiting_dim,
                                std::uint64_t tokens) {
    return Bytes{dim} * divide_up(tokens, pool) + Bytes{waiting_dim} * pool;
}

constexpr Bytes index_and_pooled_elements(const Layer& layer, std::uint64_t tokens) {
    const Indexer& indexer = layer.indexer;
    if (layer.compression == 0) {
        return pooled_elements(indexer.dim, greater(indexer.pool, 1U), indexer.waiting_dim, tokens);
    }
    // Tokens wait with their gates. Pools that overlap are twice as wide, and keep the last pool's tokens too.
    const std::uint64_t dim = std::uint64_t{layer.attention.key_dim} + indexer.dim;
    return pooled_elements(dim, layer.compression, dim * (indexer ? 8 : 2), tokens);
}

constexpr std::uint64_t tokens_kept(const Layer& layer, const Settings& settings) {
    const std::uint64_t tokens = value_of(settings.context);
    if (!layer.retention.limited()) return tokens;
    const std::uint64_t span =
        saturating_add(value_of(layer.retention.span), layer.has(Trait::window_spares_query) ? 1U : 0U);
    if (settings.cache == Cache::preallocated) return lesser(tokens, span);
    // The dynamic cache drops a token as soon as the next one cannot see it, but a slice from -0 is the whole tensor.
    return span == 1 ? tokens : lesser(tokens, span - 1);
}

constexpr Bytes kv_bytes(const ModelInfo& model, const Layer& layer, const Settings& settings) {
    const Attention& a = layer.attention;
    const Bytes row{a.key_row() + (a.kind == Attention::Kind::tied_kv ? a.key_row() : a.value_row())};
    Bytes elements = layer.owns_kv() ? row * tokens_kept(layer, settings) : Bytes{0};
    if (layer.caches_source()) {
        elements += row * value_of(settings.source != Tokens{0} ? settings.source : model.source_tokens);
    }
    const Precision index = model.is_family("dots3_note") ? f32 : settings.dtype;
    const Bytes size = elements * settings.dtype.block_bytes;
    if (!layer.owns_kv() && !layer.owns_index()) return size;
    return size + index_and_pooled_elements(layer, value_of(settings.context)) * index.block_bytes;
}

// The convolution keeps its newest column too, and all but MiniMax's state is float32.
constexpr Bytes state_bytes(const ModelInfo& model, const Layer& layer, const Precision& dtype) {
    const Recurrent& r = layer.recurrent;
    if (model.is_family("zaya")) return dtype.bytes(r.conv_history());  // it keeps only what the next token reads
    const Precision convolution = model.is_family("inkling") || model.is_family("inkling2") ? f32 : dtype;
    const Precision state = r.kind == Recurrent::Kind::lightning ? dtype : f32;
    return convolution.bytes(r.conv_channels() * r.kernel + layer.ngrams.conv_history()) +
           layer.ngrams.recent_token_ids() + state.bytes(r.state_elements());
}

}  // namespace detail

constexpr Result<Allocation> allocate(const ModelView& model, const Settings& settings) {
    if (const Error error = check(model)) return error;
    if (settings.dtype.empty()) return errors::precision_must_not_be_empty();
    if (!builds(model)) return errors::engine_rule_for_this_model_is_not_known();
    if (settings.dtype.blocked() || settings.dtype.head_bytes != 0) {
        return errors::engine_rule_for_this_setting_is_not_known();
    }

    Allocation allocation;
    for (std::uint32_t i = 0; i < model.depth(); ++i) {
        const Layer& layer = model.layer(i);
        if (settings.cache == Cache::preallocated && layer.recurrent.kind == Recurrent::Kind::lightning) {
            allocation.refusal = "this model has a cache class of its own, and no static one";
        }
        allocation.kv += detail::kv_bytes(model, layer, settings) * value_of(settings.sequences);
        allocation.state += detail::state_bytes(model, layer, settings.dtype) * value_of(settings.sequences);
    }
    return allocation;
}

}  // namespace transformers
}  // namespace v0_2
}  // namespace kvsize
