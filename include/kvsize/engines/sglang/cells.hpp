// What one token takes in each of a rank's pools.
#pragma once

#include <cstdint>

#include "kvsize/engines/sglang/budget.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace sglang::detail {

// In bytes, which DeepSeek V4's pooled entries make fractional.
struct Cell {
    double full = 0;
    double sliding = 0;
    double indexers = 0;  // the part of `full` that is their keys
    double fixed = 0;     // whatever the number of tokens

    constexpr Bytes bytes(std::uint64_t full_tokens, std::uint64_t sliding_tokens) const {
        return Bytes{whole(full * real(full_tokens) + sliding * real(sliding_tokens) + fixed)};
    }
};

// SGLang charges a draft as so many more of the target's layers, and then allocates it in its own shape.
struct Cells {
    Cell charged;
    Cell allocated;
};

constexpr Precision model_precision(const Server& server) { return server.asked.dtype == f32 ? f32 : bf16; }

constexpr Precision cache_precision(const Server& server) {
    if (server.asked.kv_type != KvType::model_dtype) return server.asked.kv_type == KvType::bfloat16 ? bf16 : fp8;
    if (server.sparse_latent()) return server.gpu.nvidia_from(100) ? fp8 : bf16;
    return server.subject.target.cache == fp8 ? fp8 : model_precision(server);
}

// A row of FP8 has a float32 scale for each 128 elements.
constexpr Bytes scaled_fp8(std::uint64_t elements) { return Bytes{elements + elements / 128 * 4}; }

constexpr double entry_bytes(const Server& server, const Attention& a) {
    const Precision precision = cache_precision(server);
    if (a.kind != Attention::Kind::latent) {
        const std::uint64_t heads = greater(a.kv_heads / server.attention_ranks(), 1U);
        return real(precision.bytes(heads, std::uint64_t{a.key_dim} + a.value_dim));
    }
    // FlashMLA's sparse kernels keep the positional part in 16 bits.
    const Backend asked = server.asked.sparse_backend;
    const bool by_card =
        server.family.has(Quirk::own_sparse_kernels) ? !server.blackwell() : !server.gpu.nvidia_from(100);
    const bool flashmla = asked == Backend::by_card ? by_card : asked != Backend::trtllm_mla;
    const bool mixed = server.sparse_latent() && precision == fp8 && flashmla;
    return real(mixed ? scaled_fp8(a.latent_rank) + bf16.bytes(a.rope_dim) : precision.bytes(a.key_row()));
}

constexpr double indexer_bytes(const Server& server) {
    const std::uint32_t dim = server.shapes.indexer.dim;
    if (server.latent() || server.pooled_layers()) return real(scaled_fp8(dim));
    const bool has_fp8_kernel = server.hopper() || server.backend == Backend::trtllm_mha;
    return real(
        (server.asked.kv_type == KvType::fp8_e4m3 && has_fp8_kernel ? fp8 : model_precision(server)).bytes(dim));
}

// DeepSeek V4. Every layer keeps a window. Pooling 4 tokens keeps a ring of state for each sliding page, and pooling
// 128 keeps one for each request.
constexpr Cells pooled_cells(const Server& server, LayerRange range) {
    constexpr std::uint64_t page_alignment = 576;
    constexpr std::uint64_t rope_dim = 64;
    const std::uint64_t dim = server.shapes.sliding.key_dim;
    const std::uint64_t entry = dim + rope_dim + 8;  // FP8, but for the positional part, and its scales
    const auto paged = [&](std::uint64_t ratio) {
        return real(round_up(entry * (server.page / ratio), page_alignment)) / real(server.page);
    };
    const std::uint64_t rings = server.drafting ? 2 : 1;
    Cell cell;
    double padding = 0;
    for (std::uint32_t i = range.begin; i < range.end; ++i) {
        const Layer layer = server.model.layer(i);
        cell.sliding += paged(1);
        if (layer.compression == 0) continue;
        const double pooled =
            paged(layer.compression) + (layer.indexer ? indexer_bytes(server) / layer.compression : 0);
        cell.full += pooled;
        padding += pooled * real(server.page * (layer.compression - 1));  // a page of entries, not of tokens
        if (layer.indexer) {
            const double row = real(f32.bytes(4 * (dim + layer.indexer.dim)));
            cell.sliding += row * real(8 * rings) / real(server.page);
            padding += 4 * row;
        } else {
            const std::uint64_t rows = ((server.requests_on_rank() + 2) * rings + 1) * layer.compression;
            cell.fixed += real(f32.bytes(2 * dim) * rows);
        }
    }
    Cells cells{cell, cell};
    cells.allocated.fixed += padding;
    if (server.drafting) {
        const double depth = range.end - range.begin;
        cells.charged.full *= (depth + 1) / depth;
        cells.charged.sliding *= (depth + 1) / depth;
        cells.allocated.sliding += paged(1);
    }
    return cells;
}

// Layers that read another's cache, or an image's, get entries like the rest.
constexpr Cells cells_of(const Server& server, LayerRange range) {
    if (server.pooled_layers()) return pooled_cells(server, range);
    const double full = entry_bytes(server, server.shapes.full);
    const double sliding = entry_bytes(server, server.shapes.sliding);
    const bool two_pools = server.two_pools();
    Cell cell;
    for (std::uint32_t i = range.begin, run = 0; i < range.end; i += run) {
        const Layer layer = server.model.layer(i);
        run = server.model.run_length(i, range.end);
        if (two_pools && layer.retention.limited()) {
            cell.sliding += sliding * run;
        } else if (layer.attention) {
            cell.full += full * run;
            if (layer.indexer) cell.indexers += indexer_bytes(server) * run;
        }
    }
    cell.full += cell.indexers;
    Cells cells{cell, cell};
    if (!server.drafting) return cells;
    if (server.windowed_drafts()) {
        // SGLang charges one layer if a draft's path is given, and otherwise as many as the config states. A config
        // that states none is read as having one.
        const std::uint32_t counted = server.model.draft_layers > 1 ? server.model.draft_layers : 0;
        cells.charged.sliding += sliding * (server.subject.draft != nullptr ? 1 : counted);
        cells.allocated.sliding += sliding * server.draft_depth();
        return cells;
    }
    const double indexer = server.sparse_latent() ? indexer_bytes(server) : 0;
    const bool charged = server.subject.draft != nullptr || !server.family.has(Quirk::uncharged_draft);
    if (charged) cells.charged.full += (full + indexer) * server.draft_depth();
    const double own = server.drafts_with_mtp() ? full : entry_bytes(server, server.drafter().model.layer(0).attention);
    cells.allocated.full += (own + (server.drafts_with_mtp() ? indexer : 0)) * server.draft_depth();
    return cells;
}

}  // namespace sglang::detail
}  // namespace v0_2
}  // namespace kvsize
