// llama.cpp's KV cache and recurrent state.
#pragma once

#include <cstdint>

#include "kvsize/engines/llama_cpp/families.hpp"
#include "kvsize/engines/llama_cpp/settings.hpp"
#include "kvsize/memory/cache_rules.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp::detail {

inline constexpr std::uint64_t cell_padding = 256;
inline constexpr std::uint64_t max_slots = 256;
inline constexpr Bytes tensor_alignment{32};

// The blocks of a GGUF file are the model's layers, and then its MTP layers.
constexpr std::uint32_t block_count(const ModelView& model) { return model.depth() + model.gguf_draft_layers(); }

constexpr bool is_cache_type(const Precision& type) {
    return type == f16 || type == q8_0 || type == q4_0 || type == f32 || type == bf16 || type == fp8 || type == q5_1 ||
           type == q5_0 || type == q4_1 || type == iq4_nl;
}

struct BlockCache {
    Bytes kv{};
    Bytes pools{};  // the part of `kv` that is pooled entries
    Bytes state{};
    Bytes rotations{};  // the Hadamard matrices through which a quantized cache is written and read
};

// What a context runs: a model's own layers, or its MTP layers alone.
enum class Part : std::uint8_t { trunk, draft_layers };

// The sizes that one llama_context settles on, for a model and settings that have been checked.
class Context {
public:
    constexpr Context(const ModelView& of_model, const Settings& with_settings, Part of_part = Part::trunk)
        : model(of_model),
          settings(with_settings),
          family(family_of(model)),
          part(of_part),
          flash_attention(settings.flash_attention && !family.has(Quirk::no_flash_attention)),
          slots(value_of(settings.slots)),
          streams(settings.unified ? 1 : slots) {
        const std::uint64_t asked =
            value_of(settings.context != Tokens{0} ? settings.context : model.default_context());
        micro_batch = lesser(lesser(value_of(settings.micro_batch), value_of(settings.batch)), asked);
        cells = round_up(round_up(asked, cell_padding) / streams, cell_padding);
        for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
            widest_rope_ = greater(widest_rope_, model.kind(i).attention.rope_dim);
            widest_value_ = greater(widest_value_, heads(model.kind(i)).value_row());
        }
        // To take back rejected tokens, the state is kept as it was after each drafted one.
        const Speculation& speculation = settings.speculation;
        if (family.has(Quirk::state_rollback) &&
            (speculation.method == Speculation::Method::mtp || speculation.uses_head())) {
            state_copies += speculation.drafted();
        }
    }

    // The blocks of the file that this context runs.
    constexpr std::uint32_t first_block() const { return part == Part::trunk ? 0 : model.depth(); }
    constexpr std::uint32_t end_block() const { return part == Part::trunk ? model.depth() : block_count(model); }

    // The kinds of layer among them.
    constexpr std::uint32_t kind_count() const { return part == Part::trunk ? model.kind_count() : 1; }
    constexpr std::uint32_t kind_of(std::uint32_t block) const {
        return part == Part::trunk ? model.kind_of(block) : 0;
    }
    constexpr Layer kind(std::uint32_t index) const { return part == Part::trunk ? model.kind(index) : draft_layer(); }

    // An MTP layer with MLA attends to everything, and so has no index.
    constexpr Layer draft_layer() const {
        Layer layer = kvsize::draft_layer(model);
        if (layer.attention.kind != Attention::Kind::heads) layer.indexer = {};
        return layer;
    }

    // The layer's attention as llama.cpp caches it.
    constexpr Attention heads(const Layer& layer) const {
        Attention a = layer.attention;
        if (a.kind == Attention::Kind::latent) a.rope_dim = widest_rope_;  // even in a layer that has no rotary part
        if (family.has(Quirk::expanded_latent) && a.kind == Attention::Kind::latent) {
            a.kind = Attention::Kind::heads;
            a.kv_heads = a.query_heads;
        }
        return a;
    }

    constexpr bool windowed(const Layer& layer) const {
        return layer.retention.limited() &&
               (family.has(Quirk::windows) || (family.has(Quirk::windows_at_64_layers) && model.depth() == 64));
    }

    constexpr std::uint64_t window_of(const Layer& layer) const {
        const std::uint64_t span = family.has(Quirk::window_of_4096) ? 4096 : value_of(layer.retention.span);
        return lesser(family.has(Quirk::window_of_8192) ? 8192 : span, cells);
    }

    // Every slot has a stream of its own beside compressed attention, even where the cache is unified.
    constexpr std::uint64_t streams_of(const Layer& layer) const {
        return layer.attention.kind == Attention::Kind::tied_kv && part == Part::trunk ? slots : streams;
    }

    constexpr std::uint64_t cells_of(const Layer& layer) const {
        if (layer.has(Trait::uncached)) return micro_batch;  // an encoder attends within its micro-batch
        if (!windowed(layer) || settings.full_windows) return cells;
        // One micro-batch is kept beyond the window, so that a batch never evicts what it attends to.
        return round_up(lesser(cells, window_of(layer) * (slots / streams_of(layer)) + micro_batch), cell_padding);
    }

    constexpr std::uint64_t compressed_cells_of(const Layer& layer) const {
        return layer.compression == 0 ? 0 : round_up(divide_up(cells, layer.compression), cell_padding);
    }

    constexpr bool owns_kv(std::uint32_t block, const Layer& layer) const {
        return family.has(Quirk::fixed_sharing) ? block < 20 : layer.owns_kv();
    }

    // Without flash attention V is stored transposed, and every layer takes the widest row.
    constexpr Bytes row_of(const Layer& layer) const {
        const Attention a = heads(layer);
        const bool padded = !flash_attention && a.value_row() != 0;
        return settings.keys.bytes(a.key_row()) + settings.values.bytes(padded ? widest_value_ : a.value_row());
    }

    constexpr Bytes index_row_of(const Layer& layer) const {
        if (!layer.indexer) return Bytes{0};
        if (family.has(Quirk::pooled_index_keys)) {
            return settings.keys.bytes(std::uint64_t{layer.indexer.dim} * (family.has(Quirk::index_gates) ? 3 : 2));
        }
        // The index is an ordinary cache with one head, so outside MLA it has values too, which nothing reads.
        const Attention& a = layer.attention;
        return settings.keys.bytes(layer.indexer.dim) +
               settings.values.bytes(a.kind == Attention::Kind::heads ? a.value_dim : 0);
    }

    // `copies` of what one sequence keeps whatever its length.
    constexpr Bytes state_of(const Layer& layer, std::uint64_t copies) const {
        const auto tensor = [copies](std::uint64_t elements) {
            return round_up(f32.bytes(elements) * copies, tensor_alignment);
        };
        if (layer.compression != 0) {
            // A value and a score for each token that waits to be pooled. Beside an indexer, the pools overlap.
            const std::uint64_t key = layer.attention.key_dim;
            const bool overlap = layer.indexer && !family.has(Quirk::shared_pools);
            return tensor((overlap ? 4 * (key + layer.indexer.dim) : key) * layer.compression) * 2;
        }
        if (!layer.recurrent) return Bytes{0};
        return tensor(layer.recurrent.conv_history()) + tensor(layer.recurrent.state_elements()) +
               tensor(layer.ngrams.conv_history());
    }

    // For a layer that owns its keys and values.
    constexpr BlockCache cache_of(const Layer& layer) const {
        BlockCache cache;
        cache.state = state_of(layer, slots * state_copies);
        if (!layer.attention || layer.has(Trait::uncached)) return cache;
        const Bytes row = row_of(layer);
        const Bytes index_row = index_row_of(layer);
        cache.pools = (row + index_row) * compressed_cells_of(layer) * streams_of(layer);
        cache.kv = (layer.compression == 0 ? row + index_row : row) * cells_of(layer) * streams_of(layer) + cache.pools;
        const Attention a = heads(layer);
        const std::uint64_t head = a.key_row() / a.kv_heads;
        if (settings.keys.blocked() && head % 64 == 0) {
            const std::uint64_t side = head & (~head + 1);  // the largest power of two that divides it
            cache.rotations = f32.bytes(side * side);
        }
        if (settings.values.blocked() && a.value_row() != 0 && a.value_dim % 64 == 0) cache.rotations += 16_KiB;
        return cache;
    }

    // Why llama.cpp would not create this context, or null.
    constexpr const char* refusal() const {
        const Precision& keys = settings.keys;
        const Precision& values = settings.values;
        if (!is_cache_type(keys) || !is_cache_type(values)) return "llama-server does not offer this cache type";
        if (slots > max_slots) return "there can be at most 256 slots";
        if (cells == 0) return "the context is too short for this many slots";
        if (values.blocked() && !flash_attention) return "a quantized V cache needs flash attention";
        if (part == Part::draft_layers && model.gguf_draft_layers() == 0) return "the model has no MTP layers";
        for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
            if (const char* reason = refusal_for(model.kind(i))) return reason;
        }
        return nullptr;
    }

    const ModelView& model;
    const Settings& settings;
    Family family;
    Part part;
    bool flash_attention;
    std::uint64_t slots;
    std::uint64_t streams;
    std::uint64_t cells = 0;  // in each stream
    std::uint64_t micro_batch = 0;
    std::uint64_t state_copies = 1;  // for each slot

private:
    constexpr const char* refusal_for(const Layer& layer) const {
        const Precision& keys = settings.keys;
        const Precision& values = settings.values;
        const Attention a = heads(layer);
        const bool latent = a.kind == Attention::Kind::latent;
        const bool keys_only = latent || a.kind == Attention::Kind::tied_kv;
        if (keys_only && keys != values) return "an MLA model needs the same type for K and V";
        if ((keys_only || layer.indexer || model.is_family("dflash")) && (keys == fp8 || values == fp8)) {
            return "an FP8 cache does not work with MLA, sparse attention or DFlash";
        }
        if (!keys.divides(flash_attention && !latent ? a.key_dim : a.key_row())) {
            return "the K type's block size does not divide the head size";
        }
        if (!values.divides(latent ? a.latent_rank : a.value_dim)) {
            return "the V type's block size does not divide the head size";
        }
        return nullptr;
    }

    std::uint32_t widest_rope_ = 0;
    std::uint64_t widest_value_ = 0;
};

}  // namespace llama_cpp::detail
}  // namespace v0_2
}  // namespace kvsize
