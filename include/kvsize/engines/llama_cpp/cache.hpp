// llama.cpp's KV cache and recurrent state.
#pragma once

#include <cstdint>

#include "kvsize/engines/llama_cpp/families.hpp"
#include "kvsize/engines/llama_cpp/settings.hpp"
#include "kvsize/memory/cache_layout.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp::detail {

inline constexpr std::uint64_t cell_padding = 256;
inline constexpr std::uint64_t max_slots = 256;
inline constexpr Bytes tensor_alignment{32};

constexpr bool is_cache_type(const Precision& type) {
    return type == f32 || type == f16 || type == bf16 || type == q8_0 || type == q5_1 || type == q5_0 || type == q4_1 ||
           type == q4_0 || type == iq4_nl;
}

struct BlockCache {
    Bytes kv{};
    Bytes state{};
};

// The sizes that a context settles on, for a model and settings that have been checked.
class Context {
public:
    constexpr Context(const ModelView& model, const Settings& settings)
        : family(family_of(model)), model_(model), settings_(settings) {
        const std::uint64_t asked =
            value_of(settings.context != Tokens{0} ? settings.context : model.default_context());
        micro_batch = lesser(lesser(value_of(settings.micro_batch), value_of(settings.batch)), asked);
        streams = settings.unified ? 1 : value_of(settings.slots);
        cells = round_up(round_up(asked, cell_padding) / streams, cell_padding);
        for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
            widest_value_ = greater(widest_value_, heads(model.kind(i)).value_row());
        }
    }

    // The layer's attention as llama.cpp caches it.
    constexpr Attention heads(const Layer& layer) const {
        Attention a = layer.attention;
        if (family.has(Quirk::expanded_latent) && a.kind == Attention::Kind::latent) {
            a.kind = Attention::Kind::heads;
            a.kv_heads = a.query_heads;
        }
        return a;
    }

    constexpr bool windowed(const Layer& layer) const {
        return layer.retention.limited() &&
               (family.has(Quirk::windows) || (family.has(Quirk::windows_at_64_layers) && model_.depth() == 64));
    }

    constexpr std::uint64_t cells_of(const Layer& layer) const {
        if (!windowed(layer) || settings_.full_windows) return cells;
        const std::uint64_t window =
            family.has(Quirk::fixed_chunk) ? 8192 : lesser(value_of(layer.retention.span), cells);
        // One micro-batch is kept beyond the window, so that a batch never evicts what it attends to.
        const std::uint64_t needed = window * (settings_.unified ? value_of(settings_.slots) : 1) + micro_batch;
        return round_up(lesser(cells, needed), cell_padding);
    }

    // Blocks past the model's depth are draft layers.
    constexpr BlockCache block(std::uint32_t index) const {
        const bool draft = index >= model_.depth();
        const Layer& layer = model_.layer(draft ? model_.depth() - 1 : index);
        if (draft && !family.has(Quirk::draft_cache)) return {};
        BlockCache cache;
        if (family.has(Quirk::fixed_sharing) ? index < 20 : layer.owns_kv()) {
            const Attention a = heads(layer);
            // Without flash attention V is stored transposed, and every layer takes the widest row.
            const std::uint64_t value_row =
                settings_.flash_attention || a.value_row() == 0 ? a.value_row() : widest_value_;
            const Bytes row = settings_.keys.bytes(a.key_row() + layer.indexer.dim) + settings_.values.bytes(value_row);
            cache.kv = row * cells_of(layer) * streams;
        }
        const std::uint64_t slots = value_of(settings_.slots);
        cache.state = round_up(f32.bytes(layer.recurrent.conv_history()) * slots, tensor_alignment) +
                      round_up(f32.bytes(layer.recurrent.state_elements()) * slots, tensor_alignment);
        return cache;
    }

    // Why llama.cpp would not create this context, or null.
    constexpr const char* refusal() const {
        const Precision& keys = settings_.keys;
        const Precision& values = settings_.values;
        if (!is_cache_type(keys) || !is_cache_type(values)) return "llama-server does not offer this cache type";
        if (value_of(settings_.slots) > max_slots) return "there can be at most 256 slots";
        if (cells == 0) return "the context is too short for this many slots";
        if (values.blocked() && !settings_.flash_attention) return "a quantized V cache needs flash attention";
        for (std::uint32_t i = 0; i < model_.kind_count(); ++i) {
            const Attention a = heads(model_.kind(i));
            const bool latent = a.kind == Attention::Kind::latent;
            if (latent && keys != values) return "an MLA model needs the same type for K and V";
            if (!keys.divides(settings_.flash_attention && !latent ? a.key_dim : a.key_row())) {
                return "the K type's block size does not divide the head size";
            }
            if (!values.divides(latent ? a.latent_rank : a.value_dim)) {
                return "the V type's block size does not divide the head size";
            }
        }
        return nullptr;
    }

    Family family;
    std::uint64_t micro_batch = 0;
    std::uint64_t streams = 0;
    std::uint64_t cells = 0;  // in each stream

private:
    const ModelView& model_;
    const Settings& settings_;
    std::uint64_t widest_value_ = 0;
};

}  // namespace llama_cpp::detail
}  // namespace v0_2
}  // namespace kvsize
