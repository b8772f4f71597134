// The pages of DeepSeek V4 and V4.1. A layer keeps a window of entries, one pooled entry for every so many tokens, and
// the tokens that are still to be pooled.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/entries.hpp"
#include "kvsize/engines/vllm/page.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

class CompressedPages {
public:
    constexpr explicit CompressedPages(const Server& server)
        : shared_(server.family.has(Quirk::shared_compression)), dim_(server.model.layer(0).attention.key_dim) {
        const Settings& settings = server.settings;
        const bool mi355 = settings.gpu.maker == Maker::amd && settings.gpu.generation == Generation{950};
        fp4_keys_ = settings.fp4_indexer || (mi355 && settings.rocm_aiter && !shared_);
        if (shared_ && is_server_blackwell(settings.gpu)) {
            const bool four_bits = server.kv_type != KvType::fp8_ds_mla && !settings.lora;
            recent_ = Bytes{dim_ + dim_ / 32};                            // MXFP8
            pooled_ = four_bits ? Bytes{dim_ / 2 + dim_ / 16} : recent_;  // NVFP4
            block_alignment_ =
                Bytes{least_common_multiple(least_common_multiple(value_of(recent_), value_of(pooled_)), 256)};
        } else if (settings.attention_backend == Backend::flashinfer_mla_sparse_dsv4 &&
                   settings.gpu.nvidia_below(120)) {
            recent_ = pooled_ = (server.fp8_cache() ? fp8 : bf16).bytes(dim_);
        } else {
            recent_ = pooled_ = Bytes{dim_ + deepseek_rope_dim + 8};  // FlashMLA's FP8, with 8 bytes of scales
            page_alignment_ = Bytes{576};
        }
    }

    constexpr Bytes block_alignment() const { return block_alignment_; }

    // Calls `add(Page)` for each cache of the layer.
    template <class Add>
    constexpr void list(const Layer& layer, std::uint64_t block, const Add& add) const {
        add(window(shared_ ? 32 : 64, recent_, lesser(value_of(layer.retention.span), max_setting)));
        const std::uint64_t ratio = layer.compression;
        if (ratio == 0) return;

        const auto add_pooled = [&](Bytes entry, std::uint64_t width) {
            add({Page::Keeps::everything, block, round_up(entry * (block / ratio), page_alignment_)});
            const std::uint64_t overlap = layer.indexer ? 2 : 1;
            if (!shared_) add(window(8 / overlap, f32.bytes(2 * overlap * width), overlap * ratio));
        };
        add_pooled(pooled_, dim_);
        const std::uint64_t key_dim = layer.indexer.dim;
        if (layer.indexer) add_pooled(fp4_keys_ ? Bytes{key_dim / 2 + key_dim / 32} : with_scales(key_dim), key_dim);
        if (shared_ && ratio > 1) add(ring_page(8, f32.bytes(2 * dim_)));
    }

private:
    constexpr Page window(std::uint64_t tokens, Bytes each, std::uint64_t span) const {
        return {Page::Keeps::window, tokens, round_up(each * tokens, page_alignment_), span};
    }

    bool shared_;
    std::uint64_t dim_;
    bool fp4_keys_ = false;
    Bytes recent_{};  // an entry of the window
    Bytes pooled_{};
    Bytes page_alignment_{512};
    Bytes block_alignment_{1};
};

}  // namespace vllm::detail
}  // namespace v0_2
}  // namespace kvsize
