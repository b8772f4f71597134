// The size of a block, and the pages that each layer's caches have at that size.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/backends.hpp"
#include "kvsize/engines/vllm/compressed.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

class Pages {
public:
    constexpr explicit Pages(const Server& server)
        : server_(server), settings_(server.settings), type_(server.kv_type) {
        choose_backends(server.model, true);
        if (server.draft != nullptr) choose_backends(server.draft->model, false);
        const std::uint64_t asked = value_of(settings_.block_size);
        if (asked % own_multiple() != 0) refusal_ = "no attention back end takes this block size";
        block_ = asked != 0 ? asked : greater(preferred_block_ != 0 ? preferred_block_ : 64, own_multiple());
        // A page of TurboQuant's must be as large as the smallest page of the layers that it spares.
        if (server.unquantized_ends() != 0) block_ = greater<std::uint64_t>(block_, 32);
        if (server.has.state && server.has.attention) grow_block_to_hold_a_state();
    }

    constexpr std::uint64_t block() const { return block_; }

    // Why some layer has no back end, or null.
    constexpr const char* refusal() const { return refusal_; }

    // Sparse MLA's kernels step through the pool by rows, so blocks whose pages lie side by side are this far apart.
    constexpr Bytes packed_alignment() const {
        if (server_.has.compressed) return CompressedPages(server_).block_alignment();
        if (latent_row_ == Bytes{0}) return Bytes{1};
        const bool paged = type_ == KvType::fp8_ds_mla && backend_ != Backend::rocm_aiter_mla_sparse;
        const std::uint64_t rows = paged ? 64 : backend_ == Backend::flashinfer_mla_sparse ? 32 : 1;
        return Bytes{least_common_multiple(value_of(latent_row_) * rows, value_of(with_scales(128)))};
    }

    // The caches of the layers in `range`, and of whatever drafts for the model if `with_draft`.
    constexpr PageCounts of(LayerRange range, bool with_draft) const {
        const ModelView& model = server_.model;
        const std::uint32_t spared = server_.unquantized_ends();
        const std::uint32_t last_spared = model.depth() - spared;
        PageCounts counts;
        add_layers(counts, model, {range.begin, lesser(range.end, spared)}, KvType::model_dtype);
        add_layers(counts, model, {greater(range.begin, spared), lesser(range.end, last_spared)}, type_);
        add_layers(counts, model, {greater(range.begin, last_spared), range.end}, KvType::model_dtype);
        if (with_draft && server_.mtp_layers() != 0) {
            add_layer({counts, server_.mtp_layers(), Owner::mtp}, on_rank(draft_layer(model)), type_);
        }
        if (with_draft && server_.draft != nullptr) {
            const ModelView& draft = server_.draft->model;
            add_layers(counts, draft, {0, draft.depth()}, server_.kv_type, Owner::draft);
        }
        return counts;
    }

private:
    enum class Owner : std::uint8_t { target, mtp, draft };

    // Counts each page that it is given for so many layers.
    struct Adder {
        PageCounts& counts;
        std::uint64_t layers;
        Owner owner;

        constexpr void operator()(Page page) const {
            page.draft = owner != Owner::target;
            counts.add(page, layers);
        }
    };

    constexpr Layer on_rank(Layer layer, Owner owner = Owner::target) const {
        if (owner != Owner::draft) return shard(layer, settings_.split.tensor);
        // A window that all of the target's layers have is a setting of the whole engine.
        if (server_.has.only_windows && !layer.retention.limited()) layer.retention = server_.model.layer(0).retention;
        return shard(layer, server_.draft_cache_ranks());
    }

    constexpr void choose_backends(const ModelView& model, bool of_target) {
        Layer last;
        for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
            const Layer layer = model.kind(i);
            const bool seen = layer.attention == last.attention && layer.retention == last.retention &&
                              layer.indexer == last.indexer && layer.traits == last.traits;
            if (seen || layer.attention.kind == Attention::Kind::tied_kv) continue;
            if (layer.owns_kv() || layer.caches_source()) choose_backend(on_rank(layer), of_target);
            last = layer;
        }
    }

    constexpr void choose_backend(const Layer& layer, bool of_target) {
        const BackendVariant* variant = backend_for(server_, layer, server_.kv_type, of_target);
        if (variant == nullptr) {
            refusal_ = settings_.attention_backend != Backend::automatic
                           ? "this attention back end cannot serve this model, cache type and block size on this card"
                           : "no attention back end serves this model, cache type and block size on this card";
            return;
        }
        const bool own_kernels = layer.indexer && layer.attention.kind == Attention::Kind::heads;
        preferred_block_ = greater<std::uint64_t>(preferred_block_, own_kernels ? 64 : variant->blocks.preferred);
        // MiniMax M3's dense layers share a table with its sparse ones, and so must read their blocks whole.
        const std::uint64_t largest_read = variant->blocks.largest_read;
        const bool beside_sparse = server_.has.sparse_heads && !server_.has.state && !own_kernels && of_target;
        if (beside_sparse && largest_read != 0 && largest_read < own_multiple()) {
            refusal_ = "this attention back end cannot read the blocks of this model's sparse layers";
        }
        if (!server_.has.sparse_latent || !of_target) return;
        backend_ = variant->backend;
        const bool desk_blackwell = backend_ == Backend::flashinfer_mla_sparse_sm120;
        if (desk_blackwell || (backend_ == Backend::flashmla_sparse && server_.fp8_cache())) type_ = KvType::fp8_ds_mla;
        // Only the desk cards' kernels drop the room for a rotary part that a model does not have.
        const Attention& a = layer.attention;
        latent_row_ = desk_blackwell && a.rope_dim == 0 ? with_scales(a.latent_rank) : token_bytes(server_, a, type_);
    }

    // What the kernels of indexers and compressors need a block to be a multiple of.
    constexpr std::uint64_t own_multiple() const {
        const Mechanisms& has = server_.has;
        const Gpu& gpu = settings_.gpu;
        if (server_.family.has(Quirk::shared_compression)) {
            return (class_of(gpu) & ~(on::hopper | on::desk_blackwell | on::mi300)) != 0 ? 128 : 64;
        }
        if (has.compressed) return 256;
        if (has.sparse_heads && !has.state) return 128;
        if (!has.sparse_latent) return 1;
        if (has.key_pool > 1) return std::uint64_t{has.key_pool} * (gpu.nvidia_from(120) ? 64 : 32);
        return gpu.maker == Maker::amd ? 16 : 64;
    }

    // A page of attention must be large enough to hold a whole state, which is then padded to match it.
    constexpr void grow_block_to_hold_a_state() {
        const Mechanisms& has = server_.has;
        Bytes state{};
        Bytes token{1};
        for (std::uint32_t i = 0; i < server_.model.kind_count(); ++i) {
            const Layer layer = on_rank(server_.model.kind(i));
            state = greater(state, greater(state_bytes(server_, layer), ngram_state_bytes(server_, layer)));
            if (layer.attention) token = greater(token, token_bytes(server_, layer.attention, type_));
        }
        if (server_.draft != nullptr && !has.latent) {
            const Bytes of_draft =
                token_bytes(server_, on_rank(server_.draft->model.layer(0), Owner::draft).attention, type_);
            if (of_draft > token) token = Bytes{least_common_multiple(value_of(token), value_of(of_draft))};
        }
        // The delta rules can save a state for the prefix cache only between their chunks of 64 tokens, and Intel's
        // kernels for them know no smaller block.
        auto step = greater<std::uint64_t>(block_, has.latent ? 128 : 16);
        const bool delta_rule = has.gated_delta || has.kimi_delta;
        if (delta_rule && server_.caches_prefixes()) step = least_common_multiple(step, 64);
        block_ = greater(block_, round_up(divide_up(value_of(state), value_of(token)), step));
        if (delta_rule && settings_.gpu.maker == Maker::intel) block_ = round_up(block_, 64);
        state_page_ = token * block_;
    }

    constexpr void add_layers(PageCounts& counts, const ModelView& model, LayerRange range, KvType type,
                              Owner owner = Owner::target) const {
        if (range.begin >= range.end) return;
        KindTally tally(model, range.begin, range.end);
        for (std::uint32_t kind = 0; kind < model.kind_count(); ++kind) {
            const std::uint32_t layers = tally.take(kind);
            if (layers != 0) add_layer({counts, layers, owner}, on_rank(model.kind(kind), owner), type);
        }
    }

    constexpr void add_layer(const Adder& add, const Layer& layer, KvType type) const {
        if (layer.attention.kind == Attention::Kind::tied_kv) return CompressedPages(server_).list(layer, block_, add);
        if (layer.owns_kv()) add(attention_page(layer, type, add.owner));
        if (layer.owns_kv() && layer.indexer) add_indexer(add, layer);
        if (layer.caches_source()) {
            add({Page::Keeps::source, block_, token_bytes(server_, layer.attention, type) * block_});
        }
        if (layer.recurrent) add({Page::Keeps::state, block_, greater(state_bytes(server_, layer), state_page_)});
        if (layer.ngrams) {
            add({Page::Keeps::ngram_state, block_, greater(ngram_state_bytes(server_, layer), state_page_)});
        }
    }

    // A window's block is the largest part of a whole block that its kernels read at once.
    constexpr std::uint64_t window_block(const Layer& layer, KvType type, Owner owner) const {
        const BackendVariant* variant = backend_for(server_, layer, type, owner != Owner::draft);
        std::uint64_t tokens =
            variant != nullptr && variant->blocks.largest_read != 0 ? variant->blocks.largest_read : block_;
        while (block_ % tokens != 0) tokens /= 2;
        return tokens;
    }

    constexpr Page attention_page(const Layer& layer, KvType type, Owner owner) const {
        Page page{Page::Keeps::everything, block_};
        if (layer.retention.kind == Retention::Kind::chunk) {
            page.keeps = Page::Keeps::chunk;
        } else if (layer.retention.kind == Retention::Kind::window && !settings_.disable_sliding_window) {
            const bool dflash = owner == Owner::draft && settings_.speculation.method == Speculation::Method::dflash;
            page = {dflash ? Page::Keeps::dflash_window : Page::Keeps::window, window_block(layer, type, owner)};
        }
        if (page.keeps != Page::Keeps::everything) page.span = lesser(value_of(layer.retention.span), max_setting);
        const bool sparse = latent_row_ != Bytes{0} && owner != Owner::draft;
        page.bytes = (sparse ? latent_row_ : token_bytes(server_, layer.attention, type)) * page.tokens;
        page.paddable = layer.attention.kind != Attention::Kind::latent || server_.family.has(Quirk::expands_latent);
        return page;
    }

    constexpr void add_indexer(const Adder& add, const Layer& layer) const {
        const std::uint64_t dim = layer.indexer.dim;
        const std::uint64_t pool = greater(layer.indexer.pool, 1U);
        const bool latent = layer.attention.kind == Attention::Kind::latent;
        Page keys{Page::Keeps::everything, block_, (latent ? with_scales(dim) : bf16.bytes(dim)) * (block_ / pool)};
        keys.paddable = false;
        add(keys);
        const Bytes waiting = bf16.bytes(latent ? 2 * dim : dim);  // beside MLA, a key has a gate
        if (pool > 1) add(ring_page(pool + settings_.speculation.drafted(), waiting));
    }

    const Server& server_;
    const Settings& settings_;
    KvType type_;  // of the target's cache, in the layout that its back end uses
    const char* refusal_ = nullptr;
    std::uint64_t preferred_block_ = 0;
    std::uint64_t block_ = 0;
    Bytes state_page_{};

    // Of sparse MLA.
    Backend backend_ = Backend::automatic;
    Bytes latent_row_{};
};

}  // namespace vllm::detail
}  // namespace v0_2
}  // namespace kvsize
