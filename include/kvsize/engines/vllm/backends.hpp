// vLLM's attention back ends: where each runs, what it cannot do, which blocks it takes, and which one a layer gets.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/server.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

// The tables below are written in three sets of bits: the cards that a back end runs `on`, the types of cache that it
// `reads`, and the things for which it has `no` kernels.
namespace on {
inline constexpr unsigned turing = 1U << 0U;
inline constexpr unsigned ampere = 1U << 1U;
inline constexpr unsigned ada = 1U << 2U;
inline constexpr unsigned hopper = 1U << 3U;
inline constexpr unsigned server_blackwell = 1U << 4U;
inline constexpr unsigned desk_blackwell = 1U << 5U;
inline constexpr unsigned mi300 = 1U << 6U;         // and its successors
inline constexpr unsigned large_radeon = 1U << 7U;  // gfx1100 and gfx1201
inline constexpr unsigned other_amd = 1U << 8U;
inline constexpr unsigned intel = 1U << 9U;

inline constexpr unsigned amd = mi300 | large_radeon | other_amd;
inline constexpr unsigned any = ~0U;
}  // namespace on

namespace reads {
inline constexpr unsigned plain = 1U << 0U;
inline constexpr unsigned e4m3 = 1U << 1U;
inline constexpr unsigned e5m2 = 1U << 2U;
inline constexpr unsigned ds_mla = 1U << 3U;
inline constexpr unsigned per_token_head = 1U << 4U;
inline constexpr unsigned nvfp4 = 1U << 5U;
inline constexpr unsigned turboquant = 1U << 6U;

inline constexpr unsigned usual = plain | e4m3;
inline constexpr unsigned by_triton = usual | e5m2 | per_token_head;
}  // namespace reads

namespace no {
inline constexpr unsigned float32 = 1U << 0U;
inline constexpr unsigned float16 = 1U << 1U;
inline constexpr unsigned window = 1U << 2U;
inline constexpr unsigned sinks = 1U << 3U;
inline constexpr unsigned images = 1U << 4U;  // whose tokens attend to each other
inline constexpr unsigned source = 1U << 5U;  // a model with cross-attention
inline constexpr unsigned connector = 1U << 6U;
inline constexpr unsigned context_split = 1U << 7U;
inline constexpr unsigned small_head = 1U << 8U;      // below 128
inline constexpr unsigned narrow_head = 1U << 9U;     // below 256
inline constexpr unsigned wide_head = 1U << 10U;      // above 256
inline constexpr unsigned odd_head = 1U << 11U;       // other than 64, 128, 256 and 512
inline constexpr unsigned ragged_head = 1U << 12U;    // other than 80 and the multiples of 32
inline constexpr unsigned uneven_head = 1U << 13U;    // keys and values of different sizes
inline constexpr unsigned unshared_head = 1U << 14U;  // a KV head for each query head
inline constexpr unsigned bare_latent = 1U << 15U;    // with no rotary part
inline constexpr unsigned soft_cap = 1U << 16U;

// What several rows have in common.
inline constexpr unsigned in_flashinfer = float32 | source | odd_head | uneven_head;
inline constexpr unsigned in_flash_attn_2 = float32 | sinks | images | wide_head;
inline constexpr unsigned in_rocm = images | context_split | uneven_head;
inline constexpr unsigned in_rocm_attn = in_rocm | sinks | source | connector | wide_head | ragged_head;
}  // namespace no

// The tokens in a block.
struct BlockSizes {
    std::uint16_t multiple = 16;
    std::uint16_t largest_read = 0;  // a larger block is read in parts of at most this size; 0 if it is read whole
    std::uint16_t preferred = 64;
};

namespace blocks {
constexpr BlockSizes multiple_of(std::uint16_t tokens) { return {tokens, 0, greater<std::uint16_t>(tokens, 64)}; }
constexpr BlockSizes read_up_to(std::uint16_t tokens) { return {16, tokens}; }
constexpr BlockSizes read_only_by(std::uint16_t tokens) { return {tokens, tokens}; }
constexpr BlockSizes preferring(std::uint16_t tokens) { return {16, 0, tokens}; }
}  // namespace blocks

// When vLLM takes a back end that was not named.
enum class Chosen : std::uint8_t { always, for_images, with_aiter, never };

// One back end on some cards, for some kinds of cache.
struct BackendVariant {  // NOLINT(clang-analyzer-optin.performance.Padding): in the order in which a row reads
    Backend backend;
    unsigned cards;
    unsigned caches;
    unsigned lacks;
    BlockSizes blocks{};
    Chosen chosen = Chosen::always;
};

// Each table is in vLLM's order of preference.
// clang-format off
inline constexpr BackendVariant backends_for_heads[] = {
    {Backend::triton_flashinfer, on::server_blackwell, reads::usual | reads::e5m2, no::in_flashinfer | no::narrow_head,
     blocks::read_only_by(64), Chosen::for_images},
    {Backend::triton_attn, on::hopper, reads::usual, no::context_split | no::narrow_head, {}, Chosen::for_images},
    {Backend::flashinfer, on::server_blackwell, reads::usual | reads::e5m2 | reads::nvfp4,
     no::in_flashinfer | no::images | no::wide_head | no::unshared_head, blocks::read_up_to(1024)},
    {Backend::flashinfer, on::server_blackwell, reads::usual | reads::e5m2 | reads::nvfp4,
     no::in_flashinfer | no::images, blocks::read_up_to(64)},
    {Backend::flashinfer, on::server_blackwell, reads::usual, no::in_flashinfer, blocks::read_up_to(64), Chosen::never},

    {Backend::flash_attn, on::ampere | on::ada | on::desk_blackwell, reads::plain, no::in_flash_attn_2},
    {Backend::flash_attn, on::hopper, reads::usual, no::float32 | no::images},
    {Backend::flash_attn, on::server_blackwell | on::intel, reads::usual, no::float32},
    {Backend::flashinfer, on::hopper | on::desk_blackwell, reads::usual, no::in_flashinfer, blocks::read_up_to(64)},
    {Backend::flashinfer, on::ampere | on::ada, reads::usual, no::in_flashinfer | no::sinks, blocks::read_up_to(64)},
    {Backend::flashinfer, on::hopper | on::desk_blackwell, reads::e5m2, no::in_flashinfer | no::images,
     blocks::read_up_to(64)},
    {Backend::flashinfer, on::ampere | on::ada, reads::e5m2, no::in_flashinfer | no::sinks | no::images,
     blocks::read_up_to(64)},
    {Backend::flashinfer, on::ampere | on::ada | on::hopper | on::desk_blackwell, reads::nvfp4,
     no::in_flashinfer | no::sinks | no::small_head, blocks::read_up_to(64)},

    {Backend::rocm_attn, on::mi300 | on::other_amd, reads::usual, no::in_rocm_attn, blocks::preferring(16)},
    {Backend::rocm_attn, on::amd, reads::e5m2, no::in_rocm_attn, blocks::preferring(16)},
    {Backend::rocm_attn, on::large_radeon, reads::usual, no::in_rocm_attn, blocks::preferring(16), Chosen::never},
    {Backend::rocm_aiter_fa, on::mi300, reads::usual | reads::e5m2,
     no::in_rocm | no::float32 | no::source | no::odd_head | no::wide_head, blocks::read_up_to(32), Chosen::with_aiter},
    {Backend::rocm_aiter_unified_attn, on::amd, reads::usual | reads::e5m2, no::in_rocm | no::float32},

    {Backend::triton_attn, on::turing | on::ampere, reads::plain | reads::per_token_head, no::context_split},
    {Backend::triton_attn, on::intel, reads::plain, no::context_split},
    {Backend::triton_attn, on::intel, reads::by_triton, no::context_split, {}, Chosen::for_images},
    {Backend::triton_attn, ~(on::turing | on::ampere | on::intel), reads::by_triton, no::context_split},
    {Backend::flex_attention, ~on::intel, reads::plain, no::sinks | no::source | no::context_split | no::soft_cap},
    {Backend::turboquant, on::any, reads::turboquant,
     no::float32 | no::window | no::sinks | no::images | no::source | no::context_split},
};

inline constexpr BackendVariant backends_for_latents[] = {
    {Backend::flashinfer_mla, on::server_blackwell, reads::usual, no::float32, blocks::multiple_of(32)},
    {Backend::cutlass_mla, on::server_blackwell, reads::usual, no::float32, blocks::multiple_of(128)},
    {Backend::flash_attn_mla, on::hopper, reads::plain, no::float32},
    {Backend::flash_attn_mla, on::intel, reads::plain, no::float32 | no::context_split, blocks::multiple_of(64)},
    {Backend::flashmla, on::hopper, reads::usual, no::float32, blocks::multiple_of(64)},
    {Backend::rocm_aiter_mla, on::mi300, reads::usual | reads::e5m2, no::float32, blocks::multiple_of(1),
     Chosen::with_aiter},
    {Backend::triton_mla, on::turing | on::ampere, reads::plain, no::float32},
    {Backend::triton_mla, ~(on::turing | on::ampere), reads::usual, no::float32},
};

inline constexpr BackendVariant backends_for_sparse_latents[] = {
    {Backend::flashinfer_mla_sparse, on::server_blackwell, reads::usual, no::float32 | no::sinks},
    {Backend::flash_attn_mla_sparse, on::hopper, reads::plain, no::float32 | no::sinks | no::context_split},
    {Backend::flashmla_sparse, on::hopper | on::server_blackwell, reads::usual | reads::ds_mla,
     no::float32 | no::float16 | no::bare_latent},
    {Backend::flashinfer_mla_sparse_sm90, on::hopper, reads::usual, no::float32 | no::float16 | no::context_split},
    {Backend::flashmla_sparse, on::hopper, reads::plain | reads::ds_mla, no::float32 | no::float16},
    {Backend::flashinfer_mla_sparse_sm120, on::desk_blackwell, reads::usual | reads::ds_mla, no::float32 | no::float16},
    {Backend::rocm_aiter_mla_sparse, on::amd, reads::usual | reads::e5m2 | reads::ds_mla, no::float32},
    {Backend::xpu_mla_sparse, on::intel, reads::plain, no::float32},
};
// clang-format on

// 0 for a card that is known only by its size.
constexpr unsigned class_of(const Gpu& gpu) {
    const auto generation = value_of(gpu.generation);
    switch (gpu.maker) {
        case Maker::intel: return on::intel;
        case Maker::amd:
            if (generation == 1100 || generation == 1201) return on::large_radeon;
            return generation >= 940 && generation < 1000 ? on::mi300 : on::other_amd;
        case Maker::nvidia:
            if (generation < 89) return generation < 80 ? on::turing : on::ampere;
            if (generation < 100) return generation < 90 ? on::ada : on::hopper;
            return generation < 120 ? on::server_blackwell : on::desk_blackwell;
        default: return 0;
    }
}

constexpr unsigned class_of(KvType type) {
    switch (type) {
        case KvType::model_dtype:
        case KvType::sixteen_bits: return reads::plain;
        case KvType::fp8: return reads::e4m3;
        case KvType::fp8_e5m2: return reads::e5m2;
        case KvType::fp8_ds_mla: return reads::ds_mla;
        case KvType::per_token_head:
        case KvType::int4_per_token_head: return reads::per_token_head;
        case KvType::nvfp4: return reads::nvfp4;
        default: return reads::turboquant;
    }
}

// What a back end must not lack for `layer`, which is one rank's share.
constexpr unsigned needs_of(const Server& server, const Layer& layer, bool of_target) {
    const Attention& a = layer.attention;
    const std::uint32_t dim = a.key_dim;
    const bool latent = a.kind == Attention::Kind::latent;
    const auto when = [](bool holds, unsigned need) { return holds ? need : 0U; };
    return when(server.dtype == f32, no::float32) | when(server.dtype == f16, no::float16) |
           when(layer.retention.kind == Retention::Kind::window, no::window) |
           when(layer.has(Trait::sinks) || (of_target && server.model.has(Trait::sinks)), no::sinks) |
           when(of_target && server.attends_within_images(), no::images) | when(server.has.source, no::source) |
           when(of_target && server.family.has(Quirk::soft_caps), no::soft_cap) |
           when(server.settings.used_connector() != Connector::none, no::connector) |
           when(server.settings.split.context > 1, no::context_split) | when(dim < 128, no::small_head) |
           when(dim < 256, no::narrow_head) | when(dim > 256, no::wide_head) |
           when(dim != 64 && dim != 128 && dim != 256 && dim != 512, no::odd_head) |
           when(dim != 80 && dim % 32 != 0, no::ragged_head) | when(!latent && dim != a.value_dim, no::uneven_head) |
           when(a.query_heads == a.kv_heads, no::unshared_head) | when(latent && a.rope_dim == 0, no::bare_latent);
}

// The back end that a layer must take, or `automatic`.
constexpr Backend backend_asked(const Server& server, const Layer& layer, unsigned needs) {
    const Backend named = server.settings.attention_backend;
    // Some layers choose for themselves, whatever the flag says.
    const bool sparse_heads = layer.indexer && layer.attention.kind == Attention::Kind::heads;
    const bool sparse_sinks = server.has.sparse_latent && (needs & no::sinks) != 0;
    if (sparse_heads || sparse_sinks || (needs & no::uneven_head) != 0) return Backend::automatic;
    if (named == Backend::absent) return Backend::automatic;  // refused elsewhere, but still sized

    constexpr unsigned without_version_4 = on::turing | on::ampere | on::ada | on::desk_blackwell | on::amd;
    const bool forced = named == Backend::automatic && server.family.has(Quirk::needs_flash_attention_4) &&
                        (class_of(server.settings.gpu) & without_version_4) != 0;
    if (!forced) return named;
    return server.kv_type == KvType::nvfp4 ? Backend::flashinfer : Backend::triton_attn;
}

// Null if no back end can serve the layer. A draft's layers choose theirs afresh.
constexpr const BackendVariant* backend_for(const Server& server, const Layer& layer, KvType type,
                                            bool of_target = true) {
    unsigned needs = needs_of(server, layer, of_target);
    const Backend asked = of_target ? backend_asked(server, layer, needs) : Backend::automatic;
    const bool images = (needs & no::images) != 0;
    if (asked == Backend::flash_attn && server.family.has(Quirk::needs_flash_attention_4)) needs &= ~no::images;

    const auto serves = [&](const BackendVariant& variant) {
        const bool by_default = variant.chosen == Chosen::always || (variant.chosen == Chosen::for_images && images) ||
                                (variant.chosen == Chosen::with_aiter && server.settings.rocm_aiter);
        return (asked == Backend::automatic ? by_default : asked == variant.backend) && (variant.lacks & needs) == 0 &&
               (variant.caches & class_of(type)) != 0 &&
               value_of(server.settings.block_size) % variant.blocks.multiple == 0;
    };
    const auto first_of = [&](const auto& variants) -> const BackendVariant* {
        // An unknown card is taken for an H100 or, where that would not do, for any card that would.
        const unsigned card = class_of(server.settings.gpu);
        const unsigned guesses[] = {card != 0 ? card : on::hopper, card != 0 ? card : on::any};
        for (const unsigned cards : guesses) {
            for (const BackendVariant& variant : variants) {
                if ((variant.cards & cards) != 0 && serves(variant)) return &variant;
            }
        }
        return nullptr;
    };
    const bool latent = layer.attention.kind == Attention::Kind::latent && !server.family.has(Quirk::expands_latent);
    if (!latent) return first_of(backends_for_heads);
    return server.has.sparse_latent && of_target ? first_of(backends_for_sparse_latents)
                                                 : first_of(backends_for_latents);
}

}  // namespace vllm::detail
}  // namespace v0_2
}  // namespace kvsize
