// What one token, or one recurrent state, takes in a layer's cache. Every `layer` here is one rank's share.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/server.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

// 8-bit entries of sparse attention have a float32 scale for every 128 elements.
constexpr Bytes with_scales(std::uint64_t elements) { return Bytes{elements} + f32.bytes(divide_up(elements, 128)); }

// DeepSeek's layouts keep the rotary part of an entry at 16 bits.
inline constexpr std::uint64_t deepseek_rope_dim = 64;

// A key below 8 bits has a 16-bit norm, and a value a 16-bit scale and zero.
constexpr Bytes turboquant_bytes(const Attention& a, std::uint64_t key_bits, std::uint64_t value_bits) {
    const std::uint64_t key = divide_up(a.key_dim * key_bits, 8) + (key_bits < 8 ? 2 : 0);
    return Bytes{round_up(key + divide_up(a.key_dim * value_bits, 8) + 4, 2)} * a.kv_heads;
}

constexpr Bytes token_bytes(const Server& server, Attention a, KvType type) {
    const bool expands = a.kind == Attention::Kind::latent && server.family.has(Quirk::expands_latent);
    if (expands) a = mha(QueryHeads{a.query_heads}, HeadDim{a.key_dim});  // V is padded to K's width
    const std::uint64_t elements = a.key_row() + a.value_row();
    switch (type) {
        case KvType::model_dtype: return server.dtype.bytes(elements);
        case KvType::sixteen_bits: return f16.bytes(elements);
        case KvType::fp8:
        case KvType::fp8_e5m2: return fp8.bytes(elements);
        case KvType::fp8_ds_mla: return with_scales(a.latent_rank) + bf16.bytes(deepseek_rope_dim);
        case KvType::per_token_head: return Bytes{elements} + f32.bytes(2) * a.kv_heads;
        case KvType::int4_per_token_head: return Bytes{elements / 2} + f32.bytes(2) * a.kv_heads;
        case KvType::nvfp4: return Bytes{elements / 2 + elements / 16};
        case KvType::turboquant_k8v4: return turboquant_bytes(a, 8, 4);
        case KvType::turboquant_k4v4: return turboquant_bytes(a, 4, 4);
        case KvType::turboquant_k3v4: return turboquant_bytes(a, 3, 4);
        case KvType::turboquant_k3v3: return turboquant_bytes(a, 3, 3);
    }
    return Bytes{0};
}

// A convolution keeps the drafted tokens' inputs beside its history.
constexpr Bytes convolution_bytes(const Server& server, std::uint64_t history, std::uint64_t channels) {
    const Precision asked = server.settings.mamba_cache_dtype;
    return (asked.empty() ? server.dtype : asked).bytes(history + channels * server.settings.speculation.drafted());
}

constexpr Bytes state_bytes(const Server& server, const Layer& layer) {
    const Settings& settings = server.settings;
    const Recurrent& r = layer.recurrent;
    Precision state = settings.mamba_cache_dtype.empty() ? server.dtype : settings.mamba_cache_dtype;
    if (r.kind != Recurrent::Kind::lightning) {
        const bool float32 = layer.has(Trait::float32_state) || server.model.has(Trait::float32_state);
        if (float32 || r.kind == Recurrent::Kind::kimi_delta) state = f32;
        if (!settings.mamba_ssm_cache_dtype.empty()) state = settings.mamba_ssm_cache_dtype;
    }
    return convolution_bytes(server, r.conv_history(), r.kernel == 0 ? 0 : r.conv_channels()) +
           state.bytes(r.state_elements());
}

constexpr Bytes ngram_state_bytes(const Server& server, const Layer& layer) {
    return convolution_bytes(server, layer.ngrams.conv_history(), layer.ngrams.channels);
}

}  // namespace vllm::detail
}  // namespace v0_2
}  // namespace kvsize
