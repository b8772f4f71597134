// The pages of each layer's caches: what one block of tokens, or one recurrent state, takes on a rank.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/server.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

struct Page {
    // What a request holds on to.
    enum class Keeps : std::uint8_t {
        everything,
        window,
        dflash_window,  // a DFlash head's, which skips what a long prompt leaves behind
        chunk,
        source,       // the encoder's output, for cross-attention
        state,        // a recurrent state, and copies of it
        ngram_state,  // the same for an n-gram table, which every rank holds whole
        ring,         // one block, written round and round
    };

    Keeps keeps = Keeps::everything;
    std::uint64_t tokens = 0;
    Bytes bytes{};
    std::uint64_t span = 0;  // of a window or chunk
    bool paddable = true;    // MLA's kernels cannot step over padding
    bool draft = false;

    constexpr bool holds_state() const { return keeps == Keeps::state || keeps == Keeps::ngram_state; }
    constexpr bool windowed() const { return keeps == Keeps::window || keeps == Keeps::dflash_window; }

    // Layers can be in one group only if they can share a table of blocks.
    constexpr bool shares_table(const Page& other) const {
        return keeps == other.keeps && tokens == other.tokens && span == other.span;
    }
};

// The distinct pages of some layers, and how many caches have each.
class PageCounts {
public:
    struct Entry {
        Page page;
        std::uint64_t count = 0;
    };

    constexpr void add(const Page& page, std::uint64_t count) {
        std::uint32_t i = 0;
        while (i < size_ && !(entries_[i].page.shares_table(page) && entries_[i].page.bytes == page.bytes)) ++i;
        overflows = overflows || i == capacity;
        if (i == capacity) return;
        if (i == size_) entries_[size_++].page = page;
        entries_[i].page.draft = entries_[i].page.draft && page.draft;
        entries_[i].count += count;
    }

    constexpr const Entry* begin() const { return entries_; }
    constexpr const Entry* end() const { return entries_ + size_; }

    static constexpr std::uint32_t capacity = 16;
    bool overflows = false;

private:
    Entry entries_[capacity] = {};
    std::uint32_t size_ = 0;
};

class Pages {
public:
    constexpr explicit Pages(const Server& server) : server_(server), settings_(server.settings) {
        block_ = settings_.block_size != Tokens{0} ? value_of(settings_.block_size) : preferred_block(server);
        if (server.has.state && server.has.attention) grow_block_to_hold_a_state();
    }

    // What the attention back end takes by default. The sparse ones take nothing smaller.
    static constexpr std::uint64_t preferred_block(const Server& server) {
        if (server.has.compressed) return 256;
        return server.has.sparse_heads && !server.has.state ? 128 : 64;
    }

    constexpr std::uint64_t block() const { return block_; }

    // The caches of the layers in `range`, and of whatever drafts for the model if `with_draft`.
    constexpr PageCounts of(LayerRange range, bool with_draft) const {
        PageCounts counts;
        add_layers(counts, server_.model, range, false);
        if (with_draft && server_.mtp_layers() != 0) {
            add_layer(counts, shard(draft_layer(server_.model), settings_.split.tensor), server_.mtp_layers(), true);
        }
        if (with_draft && server_.draft != nullptr) {
            add_layers(counts, server_.draft->model, {0, server_.draft->model.depth()}, true);
        }
        return counts;
    }

private:
    constexpr void add_layers(PageCounts& counts, const ModelView& model, LayerRange range, bool draft) const {
        for (std::uint32_t kind = 0; kind < model.kind_count(); ++kind) {
            std::uint64_t count = 0;
            for (std::uint32_t i = range.begin; i < range.end; ++i) count += model.kind_of(i) == kind ? 1U : 0U;
            if (count != 0) add_layer(counts, shard(model.kind(kind), settings_.split.tensor), count, draft);
        }
    }

    // `layer` is one rank's share.
    constexpr void add_layer(PageCounts& counts, const Layer& layer, std::uint64_t count, bool draft) const {
        const auto add = [&](Page page) {
            page.draft = draft;
            counts.add(page, count);
        };
        if (layer.attention.kind == Attention::Kind::tied_kv) return add_compressed(layer, add);
        if (layer.owns_kv()) add(attention_page(layer, draft));
        if (layer.owns_kv() && layer.indexer) add_indexer(layer, add);
        if (layer.caches_source()) add({Page::Keeps::source, block_, token_bytes(layer.attention) * block_});
        if (layer.recurrent) add({Page::Keeps::state, block_, greater(state_bytes(layer), state_page_)});
        if (layer.ngrams) add({Page::Keeps::ngram_state, block_, greater(ngram_bytes(layer), state_page_)});
    }

    // 8-bit entries of sparse attention have a float32 scale for every 128 elements.
    static constexpr Bytes with_scales(std::uint64_t elements) {
        return Bytes{elements} + f32.bytes(divide_up(elements, 128));
    }

    constexpr Bytes token_bytes(Attention a) const {
        const Gpu& gpu = settings_.gpu;
        const bool expands = a.kind == Attention::Kind::latent && server_.family.has(Quirk::expands_latent);
        if (expands) a = mha(QueryHeads{a.query_heads}, HeadDim{a.key_dim});  // V is padded to K's width
        if (a.kind == Attention::Kind::latent && server_.has.sparse_latent) {
            // Data-centre Blackwell reads plain FP8, and the other Blackwell cards read only this layout.
            const bool scaled = server_.kv_type == KvType::fp8_ds_mla || gpu.nvidia_from(120) ||
                                (server_.kv_type == KvType::fp8 && !gpu.nvidia_from(100));
            if (scaled) return with_scales(a.latent_rank) + bf16.bytes(a.rope_dim);
        }
        const std::uint64_t elements = a.key_row() + a.value_row();
        switch (server_.kv_type) {
            case KvType::model_dtype: return server_.dtype.bytes(elements);
            case KvType::sixteen_bits: return f16.bytes(elements);
            case KvType::per_token_head: return Bytes{elements} + f32.bytes(2) * a.kv_heads;
            case KvType::int4_per_token_head: return Bytes{elements / 2} + f32.bytes(2) * a.kv_heads;
            case KvType::nvfp4: return Bytes{elements / 2 + elements / 16};
            default: return fp8.bytes(elements);
        }
    }

    // Where FlashAttention cannot read the cache's type, FlashInfer does, in blocks of at most 64 tokens.
    constexpr std::uint64_t window_block() const {
        const Gpu& gpu = settings_.gpu;
        const bool flashinfer =
            server_.kv_type == KvType::nvfp4 || (server_.fp8_cache() && (gpu.nvidia_below(90) || gpu.nvidia_from(120)));
        std::uint64_t tokens = flashinfer && server_.largest_unchunked_item() == Tokens{0} ? 64 : block_;
        while (block_ % tokens != 0) tokens /= 2;
        return tokens;
    }

    constexpr Page attention_page(const Layer& layer, bool draft) const {
        Page page{Page::Keeps::everything, block_};
        if (layer.retention.kind == Retention::Kind::chunk) {
            page.keeps = Page::Keeps::chunk;
        } else if (layer.retention.kind == Retention::Kind::window && !settings_.disable_sliding_window) {
            const bool dflash = draft && settings_.speculation.method == Speculation::Method::dflash;
            page = {dflash ? Page::Keeps::dflash_window : Page::Keeps::window, window_block()};
        }
        if (page.keeps != Page::Keeps::everything) page.span = lesser(value_of(layer.retention.span), max_setting);
        page.bytes = token_bytes(layer.attention) * page.tokens;
        page.paddable = layer.attention.kind != Attention::Kind::latent || server_.family.has(Quirk::expands_latent);
        return page;
    }

    template <class Add>
    constexpr void add_indexer(const Layer& layer, const Add& add) const {
        const std::uint64_t dim = layer.indexer.dim;
        const std::uint64_t pooling = greater(layer.indexer.pool, 1U);
        const Bytes key = layer.attention.kind == Attention::Kind::latent ? with_scales(dim) : bf16.bytes(dim);
        Page keys{Page::Keeps::everything, block_, key * (block_ / pooling)};
        keys.paddable = false;
        add(keys);
        if (pooling == 1) return;
        // Keys wait in a ring until a pool of them is whole.
        std::uint64_t ring = 1;
        while (ring < pooling + settings_.speculation.drafted()) ring *= 2;
        add({Page::Keeps::ring, ring, key * ring});
    }

    // DeepSeek V4 keeps a window of entries, one pooled entry for every so many tokens, and the tokens that are still
    // to be pooled. Every page is a whole number of FlashMLA's 576-byte rows.
    template <class Add>
    constexpr void add_compressed(const Layer& layer, const Add& add) const {
        const auto page = [](Page::Keeps keeps, std::uint64_t tokens, Bytes bytes, std::uint64_t span = 0) {
            return Page{keeps, tokens, round_up(bytes, Bytes{576}), span};
        };
        // The rotary part stays at 16 bits, and the scales of the rest take 8 bytes.
        constexpr std::uint64_t rope_dim = 64;
        const Bytes entry{layer.attention.key_dim + rope_dim + 8};
        add(page(Page::Keeps::window, 64, entry * 64, lesser(value_of(layer.retention.span), max_setting)));
        const std::uint64_t ratio = layer.compression;
        if (ratio == 0) return;
        const std::uint64_t overlap = layer.indexer ? 2 : 1;
        const auto add_pooled = [&](Bytes pooled, std::uint64_t dim) {
            const std::uint64_t waiting = 8 / overlap;
            add(page(Page::Keeps::everything, block_, pooled * (block_ / ratio)));
            add(page(Page::Keeps::window, waiting, f32.bytes(2 * overlap * dim) * waiting, overlap * ratio));
        };
        add_pooled(entry, layer.attention.key_dim);
        if (layer.indexer) add_pooled(with_scales(layer.indexer.dim), layer.indexer.dim);
    }

    constexpr Precision conv_precision() const {
        return settings_.mamba_cache_dtype.empty() ? server_.dtype : settings_.mamba_cache_dtype;
    }

    // A convolution also keeps the drafted tokens' inputs.
    constexpr Bytes state_bytes(const Layer& layer) const {
        const Recurrent& r = layer.recurrent;
        const std::uint64_t drafted = r.kernel == 0 ? 0 : r.conv_channels() * settings_.speculation.drafted();
        const bool float32 =
            r.kind == Recurrent::Kind::kimi_delta || has(server_.model.traits | layer.traits, Trait::float32_state);
        Precision state = float32 ? f32 : conv_precision();
        if (!settings_.mamba_ssm_cache_dtype.empty() && r.kind != Recurrent::Kind::lightning) {
            state = settings_.mamba_ssm_cache_dtype;
        }
        return conv_precision().bytes(r.conv_history() + drafted) + state.bytes(r.state_elements());
    }

    constexpr Bytes ngram_bytes(const Layer& layer) const {
        if (!layer.ngrams) return Bytes{0};
        const std::uint64_t drafted = layer.ngrams.channels * settings_.speculation.drafted();
        return conv_precision().bytes(layer.ngrams.conv_history() + drafted);
    }

    constexpr Bytes widest_token(const ModelView& model) const {
        Bytes widest{1};
        for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
            widest = greater(widest, token_bytes(shard(model.kind(i), settings_.split.tensor).attention));
        }
        return widest;
    }

    // A page of attention must be large enough to hold a whole state, which is then padded to match it.
    constexpr void grow_block_to_hold_a_state() {
        const ModelView& model = server_.model;
        Bytes state{};
        bool chunked_scan = false;
        for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
            const Layer layer = shard(model.kind(i), settings_.split.tensor);
            const Recurrent::Kind kind = layer.recurrent.kind;
            state = greater(state, greater(state_bytes(layer), ngram_bytes(layer)));
            chunked_scan = chunked_scan || kind == Recurrent::Kind::gated_delta || kind == Recurrent::Kind::kimi_delta;
        }
        Bytes token = widest_token(model);
        if (server_.draft != nullptr && !server_.has.latent) {
            const Bytes of_draft = widest_token(server_.draft->model);
            if (of_draft > token) token = Bytes{least_common_multiple(value_of(token), value_of(of_draft))};
        }
        // The delta rules can save a state for the prefix cache only between their chunks of 64 tokens.
        auto alignment = greater<std::uint64_t>(block_, server_.has.latent ? 128 : 16);
        if (chunked_scan && server_.caches_prefixes()) alignment = least_common_multiple(alignment, 64);
        block_ = greater(block_, round_up(divide_up(value_of(state), value_of(token)), alignment));
        state_page_ = token * block_;
    }

    static constexpr std::uint64_t least_common_multiple(std::uint64_t a, std::uint64_t b) {
        std::uint64_t divisor = a;
        for (std::uint64_t rest = b; rest != 0;) {
            const std::uint64_t next = divisor % rest;
            divisor = rest;
            rest = next;
        }
        return saturating_multiply(a / divisor, b);
    }

    const Server& server_;
    const Settings& settings_;
    std::uint64_t block_ = 0;
    Bytes state_page_{};
};

}  // namespace vllm::detail
}  // namespace v0_2
}  // namespace kvsize
