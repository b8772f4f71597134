// Why vLLM would not start, whatever memory it had. Each check gives null if it has no objection.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/server.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

constexpr const char* refuse_card(const Server& server) {
    const Gpu& gpu = server.settings.gpu;
    if (gpu.nvidia_below(75)) return "this release is built for CUDA 13, which needs compute capability 7.5";
    if (server.dtype == bf16 && gpu.nvidia_below(80)) return "bfloat16 needs compute capability 8.0";
    if (gpu.maker == Maker::intel && server.family.has(Quirk::not_on_intel)) {
        return "this family has no kernels for Intel's cards";
    }
    const WeightFormat& format = server.target.format;
    const bool microscaled = packed_as(format, packings::mxfp4) || packed_as(format, packings::mxfp8);
    if (microscaled && gpu.nvidia_below(80)) return "MXFP4 and MXFP8 weights need compute capability 8.0";
    if ((server.has.sparse_latent || server.has.compressed) && gpu.nvidia_below(90)) {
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
    if (server.settings.max_num_active_seqs > server.sequences) return "max-num-active-seqs is more than max-num-seqs";
    const bool whole_items = server.attends_within_images() || !server.settings.multimodal.chunked;
    if (whole_items && server.batch_tokens < server.largest_item()) {
        return "max-num-batched-tokens is less than the largest image or video";
    }
    return nullptr;
}

// What the tables of back ends do not say. DeepSeek V4 chooses among kernels of its own.
constexpr const char* refuse_cache(const Server& server) {
    const Settings& settings = server.settings;
    const Backend backend = settings.attention_backend;
    const bool desk_blackwell = settings.gpu.nvidia_from(120);
    if (backend == Backend::absent) return "this release has no attention back end of that name";
    if (server.has.compressed) {
        if (backend == Backend::flashinfer_mla_sparse || backend == Backend::flashinfer_mla_sparse_sm120) {
            return "this attention back end does not serve DeepSeek V4";
        }
        if (settings.fp4_indexer && (settings.gpu.nvidia_below(100) || desk_blackwell)) {
            return "an MXFP4 indexer needs a data-centre Blackwell card";
        }
        const bool reads_sixteen_bits = backend == Backend::flashinfer_mla_sparse_dsv4 && !desk_blackwell;
        const bool readable = server.fp8_cache() || server.kv_type == KvType::model_dtype ||
                              (server.kv_type == KvType::sixteen_bits && reads_sixteen_bits);
        if (!readable) return "this model's cache must be FP8";
    }
    // DeepSeek V3.2 takes bfloat16 to mean "auto".
    const bool sixteen_bits = server.kv_type == KvType::sixteen_bits && !server.model.is_family("deepseek_v32");
    if (server.has.sparse_latent && desk_blackwell && sixteen_bits) {
        return "this model's cache must be FP8 on this card";
    }
    if (settings.extensible_kv_cache == Switch::on && settings.states_cache_size()) {
        return "the extensible cache cannot have a stated size";
    }
    return nullptr;
}

// A rank's slice of a matrix must be whole, and so must the groups of weights in it that share a scale.
constexpr const char* refuse_split(const Server& server) {
    const Parallelism& split = server.settings.split;
    const Packing& packing = server.target.format.packing;
    const bool grouped = server.target.format.kind == WeightFormat::Kind::packed && packing.group_columns > 32;
    const std::uint64_t group = grouped && packing.scope != Packing::Scope::experts ? packing.group_columns : 1;
    // From compute capability 8.9, the experts' kernels can cut an FP8 block down to 32 weights.
    const std::uint64_t least_block = server.settings.gpu.nvidia_below(89) ? packing.group_rows : 32;
    const std::uint64_t expert_group = grouped && packing.group_rows > 1 ? least_block : 1;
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
    if (server.has.lightning && 8 % split.tensor != 0) {
        return "the ranks do not divide the eight groups in which lightning attention is normed";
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
    const bool reads_layers = speculation.uses_head() && server.draft->model.feature_width > 2 * server.model.hidden;
    const bool passes_them_on = server.family.has(Quirk::heads_across_stages | Quirk::from_transformers);
    if (reads_layers && server.settings.split.pipeline > 1 && !passes_them_on) {
        return "this family cannot feed such a head across pipeline stages";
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
