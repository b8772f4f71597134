// What Hugging Face transformers' caches hold, which is sometimes more than the generic layout.
#pragma once

#include <cstdint>

#include "kvsize/engines/transformers/families.hpp"
#include "kvsize/memory/layer_cache.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace transformers {

inline constexpr const char* version = "5.17.0";

enum class Cache : std::uint8_t { dynamic, preallocated };  // DynamicCache and StaticCache

struct Settings {
    Tokens context{};
    Sequences sequences{1};
    Precision dtype = bf16;
    Cache cache = Cache::dynamic;
};

struct Allocation {
    const char* refusal = nullptr;  // why transformers raises an error, if it does
    Bytes kv{};
    Bytes state{};

    constexpr bool starts() const { return refusal == nullptr; }
};

namespace detail {

using namespace kvsize::detail;

// Tokens still waiting to be pooled are kept with their gates; overlapping pools also keep half of the last one.
constexpr Bytes compressed_elements(const Layer& layer, std::uint64_t tokens) {
    const std::uint64_t ratio = layer.compression;
    const Bytes width{std::uint64_t{layer.attention.key_dim} + layer.indexer.dim};
    const std::uint64_t waiting = 2 * (tokens % ratio) * (layer.indexer ? 2 : 1);
    const std::uint64_t overlap = layer.indexer && tokens >= ratio ? 2 * ratio : 0;
    return width * (tokens / ratio) + width * (waiting + overlap);
}

constexpr Bytes kv_bytes(const ModelInfo& model, const Family& family, const Layer& layer, const Settings& settings) {
    const Attention& a = layer.attention;
    // The dynamic cache drops a token as soon as the next one cannot see it.
    const std::uint64_t span = value_of(layer.retention.span);
    const bool trims = settings.cache == Cache::dynamic && layer.retention.limited() && span > 1;
    const std::uint64_t tokens = value_of(settings.context);
    const bool keeps_all = settings.cache == Cache::dynamic && span == 1;  // a slice from -0 is the whole tensor
    const std::uint64_t kept = keeps_all ? tokens : lesser(tokens, trims ? span - 1 : span);

    Bytes elements = Bytes{a.key_row() + a.value_row() + layer.indexer.dim} * kept;
    if (layer.compression != 0) {
        elements = Bytes{a.key_row()} * kept + compressed_elements(layer, tokens);
    } else if (a.kind == Attention::Kind::tied_kv || has(model.traits | layer.traits, Trait::broadcast_kv) ||
               (a.kind == Attention::Kind::latent && family.quirk == Quirk::expands_latent)) {
        const std::uint64_t heads = a.kind == Attention::Kind::tied_kv ? 1 : a.query_heads;
        elements = Bytes{heads * (std::uint64_t{a.key_dim} + a.value_dim) + layer.indexer.dim} * kept;
    }
    return elements * settings.dtype.block_bytes;
}

// The convolution keeps its newest column too, and all but MiniMax's state is float32.
constexpr Bytes state_bytes(const Layer& layer, const Precision& dtype) {
    const Recurrent& r = layer.recurrent;
    const Precision state = r.kind == Recurrent::Kind::lightning ? dtype : f32;
    return dtype.bytes(r.conv_channels() * r.kernel + layer.ngrams.conv_history()) + layer.ngrams.recent_token_ids() +
           state.bytes(r.state_elements());
}

}  // namespace detail

constexpr Result<Allocation> allocate(const ModelView& model, const Settings& settings) {
    if (const Error error = check(model)) return error;
    if (settings.dtype.empty()) return errors::precision_must_not_be_empty();
    const Result<Family> family = family_of(model);
    if (!family) return family.error();
    if (settings.dtype.blocked()) return errors::engine_rule_for_this_setting_is_not_known();

    Allocation allocation;
    for (std::uint32_t i = 0; i < model.depth(); ++i) {
        const Layer& layer = model.layer(i);
        if (settings.cache == Cache::preallocated &&
            (layer.compression != 0 || layer.recurrent.kind == Recurrent::Kind::lightning)) {
            allocation.refusal = "this model has a cache class of its own, and no static one";
        }
        if (layer.owns_kv())
            allocation.kv += detail::kv_bytes(model, *family, layer, settings) * value_of(settings.sequences);
        allocation.state += detail::state_bytes(layer, settings.dtype) * value_of(settings.sequences);
    }
    return allocation;
}

}  // namespace transformers
}  // namespace v0_2
}  // namespace kvsize
