// Why vLLM would not start, whatever memory it had. Each check gives null if it has no objection.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/pages.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

constexpr const char* refuse_card(const Server& server) {
    const Gpu& gpu = server.settings.gpu;
    if (gpu.nvidia_below(75)) return "this release is built for CUDA 13, which needs compute capability 7.5";
    if (server.dtype == bf16 && gpu.nvidia_below(80)) return "bfloat16 needs compute capability 8.0";
    const WeightFormat& format = server.target.format;
    const bool microscaled = packed_as(format, packings::mxfp4) || packed_as(format, packings::mxfp8);
    if (microscaled && !server.has.compressed &&  // DeepSeek V4 has a loader of its own
        gpu.nvidia_below(80)) {
        return "MXFP4 and MXFP8 weights need compute capability 8.0";
    }
    if (server.has.sparse_latent && gpu.nvidia_below(90)) {
        return "sparse MLA needs compute capability 9.0";
    }
    return nullptr;
}

constexpr const char* refuse_model(const Server& server) {
    const Settings& settings = server.settings;
    if (server.family.has(Quirk::dropped)) return "this release no longer runs this family";
    if (server.dtype == f16 && server.family.has(Quirk::unstable_in_float16)) {
        return "this model is unstable in float16";
    }
    if (server.dtype != bf16 && server.family.has(Quirk::only_bfloat16)) return "this model runs only in bfloat16";
    if (settings.split.pipeline > 1 && server.family.has(Quirk::no_pipeline)) {
        return "this family has no pipeline stages";
    }
    if (server.longest != Tokens{0} && server.max_model_len > server.longest && !settings.allow_long_max_model_len) {
        return "max-model-len is past the model's context";
    }
    if (server.has.state && server.has.attention && !settings.hybrid_manager) {
        return "a model with attention and recurrent state needs the hybrid cache manager";
    }
    if (settings.split.expert && !server.has.experts) return "expert parallelism needs a model with experts";
    return nullptr;
}

constexpr const char* refuse_batch(const Server& server) {
    if (value_of(server.batch_tokens) < value_of(server.sequences)) {
        return "max-num-batched-tokens is less than max-num-seqs";
    }
    if (!server.chunks_prefill() && server.batch_tokens < server.max_model_len) {
        return "without chunked prefill, max-num-batched-tokens must reach max-model-len";
    }
    if (server.batch_tokens < server.largest_unchunked_item()) {
        return "max-num-batched-tokens is less than the largest image or video";
    }
    return nullptr;
}

// Before compute capability 8.9 only FlashInfer reads an FP8 cache.
constexpr bool flashinfer_can_attend(const Server& server) {
    const auto unsupported = [&](const Layer& layer) {
        const std::uint32_t dim = layer.attention.key_dim;
        const bool usual_head = dim == 64 || dim == 128 || dim == 256;
        return layer.attention && (!usual_head || has(server.model.traits | layer.traits, Trait::sinks));
    };
    return !server.settings.gpu.nvidia_below(80) && !server.has.latent && !server.model.any_layer(unsupported) &&
           server.largest_unchunked_item() == Tokens{0};
}

constexpr const char* refuse_cache(const Server& server) {
    const KvType type = server.kv_type;
    const bool has_latents = server.has.latent || server.has.compressed;
    const bool usual_kernels = server.has.attention && !server.has.compressed;
    if (server.fp8_cache() && usual_kernels && server.settings.gpu.nvidia_below(89) && !flashinfer_can_attend(server)) {
        return "an FP8 cache for this model needs compute capability 8.9";
    }
    if (type == KvType::fp8_ds_mla && !server.has.sparse_latent && !server.has.compressed) {
        return "fp8_ds_mla is only for sparse MLA";
    }
    if (has_latents && !server.fp8_cache() && type != KvType::model_dtype && type != KvType::sixteen_bits) {
        return "no MLA back end reads this type of cache";
    }
    const bool only_fp8 = server.has.compressed || (server.has.sparse_latent && server.settings.gpu.nvidia_from(120));
    if (type == KvType::sixteen_bits && only_fp8) return "this model's cache must be FP8 on this card";

    const bool sparse =
        server.has.sparse_latent || server.has.compressed || (server.has.sparse_heads && !server.has.state);
    if (value_of(server.settings.block_size) % (sparse ? Pages::preferred_block(server) : 16) != 0) {
        return "no attention back end takes this block size";
    }
    return nullptr;
}

// A rank's slice of a matrix must be whole, and so must the groups of weights in it that share a scale.
constexpr const char* refuse_split(const Server& server) {
    const Parallelism& split = server.settings.split;
    const Packing& packing = server.target.format.packing;
    const bool grouped = server.target.format.kind == WeightFormat::Kind::packed && packing.group_columns > 32;
    const std::uint64_t group = grouped && packing.scope != Packing::Scope::experts ? packing.group_columns : 1;
    // The experts' kernels can cut an FP8 block down to 32 weights.
    const std::uint64_t expert_group = grouped && packing.group_rows > 1 ? 32 : 1;
    const std::uint64_t expert_slices = split.expert ? 1 : server.expert_ranks();

    const auto any_cut = [&](std::uint64_t dense_unit, std::uint64_t expert_unit) {
        const auto cut = [](std::uint64_t width, std::uint64_t ranks, std::uint64_t unit) {
            return ranks > 1 && width % (ranks * unit) != 0;
        };
        return server.model.any_layer([&](const Layer& layer) {
            return cut(layer.dense.width, split.tensor, dense_unit) ||
                   cut(layer.attention.output_width(), split.tensor, dense_unit) ||
                   cut(layer.mixture.width, expert_slices, expert_unit);
        });
    };
    if (split.tensor > 1 && is_bitsandbytes(server.target.format) && server.settings.quantization.bits == 0) {
        return "tensor ranks cannot divide a bitsandbytes checkpoint";
    }
    if (server.family.has(Quirk::unrepeated_kv_heads) && split.tensor > server.model.layer(0).attention.kv_heads) {
        return "this family cannot have more tensor ranks than KV heads";
    }
    if (any_cut(1, 1)) return "the ranks do not divide a feed-forward block's width";
    return any_cut(group, expert_group) ? "the split cuts a block of quantized weights that share a scale" : nullptr;
}

constexpr const char* refuse_speculation(const Server& server) {
    const Speculation& speculation = server.settings.speculation;
    const std::uint32_t layers = server.mtp_layers();
    if (speculation.method == Speculation::Method::mtp && layers == 0) return "this model has no MTP layer";
    if (layers != 0 && speculation.drafted() > layers && speculation.drafted() % layers != 0) {
        return "the speculative tokens must be a multiple of the MTP layers";
    }
    if (speculation.method == Speculation::Method::draft_model && server.draft->model.vocab != server.model.vocab) {
        return "the draft model's vocabulary is not the target's";
    }
    return nullptr;
}

constexpr const char* refuse_settings(const Server& server) {
    using Check = const char* (*)(const Server&);
    constexpr Check checks[] = {refuse_model, refuse_card,  refuse_batch,
                                refuse_cache, refuse_split, refuse_speculation};
    for (const Check check : checks) {
        if (const char* reason = check(server)) return reason;
    }
    return nullptr;
}

}  // namespace vllm::detail
}  // namespace v0_2
}  // namespace kvsize
