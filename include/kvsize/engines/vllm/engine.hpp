// `vllm serve`, as `ask` takes it.
#pragma once

#include <cstdint>

#include "kvsize/engines/contract.hpp"
#include "kvsize/engines/vllm/allocation.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm {

struct Engine {
    // The card comes from the subject's hardware.
    struct Settings : vllm::Settings {
        bool spread = true;  // a split of one rank grows to use every GPU

        constexpr Settings(Tokens length = {}) { max_model_len = length; }
    };
    using Details = Allocation;
    static constexpr bool tensor_parallel = true;

    static constexpr Conversion conversion(const Checkpoint& checkpoint, const Settings& settings) {
        // The card is not known yet. Where it alone makes the dtype float32, `allocate` converts the weights.
        const Precision dtype = settings.dtype.empty() ? bf16 : settings.dtype;
        if (!detail::converts(checkpoint, dtype, settings)) return {};
        return Conversion(detail::converted_format(dtype, settings));
    }

    static constexpr Result<Settings> resolve(const Subject& subject, Settings settings) {
        if (settings.spread && settings.data_parallel == 1) detail::spread(settings.split, subject);
        settings.gpu = subject.hardware.smallest(settings.split.ranks() * settings.data_parallel);
        return settings;
    }

    static constexpr Result<Allocation> allocate(const Subject& subject, Settings settings, Bound bound) {
        settings.bound = bound;
        return vllm::allocate(subject.target, settings, subject.draft);
    }

    static constexpr Footprint footprint(const Subject& subject, const Settings& settings, const Allocation& a) {
        const ModelView& model = subject.target.model;
        const std::uint32_t replicas = settings.data_parallel;
        Footprint result;
        result.refusal = a.refusal;
        result.weights = a.weights;
        result.split = settings.split;
        result.context = a.max_model_len;
        result.context_limit = detail::derived_max_len(model, *family_of(model), settings);
        if (result.context_limit == Tokens{0} || settings.allow_long_max_model_len) result.context_limit = any_length;
        result.sequences = detail::lesser(a.decoding_at_once, a.max_num_seqs) * replicas;
        result.pooled = true;
        result.self_judged = settings.states_cache_size();
        result.host.weights = a.host_weights * replicas + a.host_tables;
        result.host.cache = a.host_cache * replicas;
        result.spills = result.host.need() != Bytes{0};
        for (std::uint32_t i = 0; i < settings.split.pipeline; ++i) {
            const Stage& stage = a.stages[i];
            // Without a budget there is no pool, so the cache is one request's.
            DeviceUse use{stage.weights, a.has_budget ? stage.cache : stage.request, a.reserve};
            use.count = settings.split.tensor * replicas;
            if (settings.card_memory() != Bytes{0}) use.limit_to(a.usable);
            result.add_gpus(use);
            result.kv += use.cache * use.count;
        }
        return result;
    }

    static constexpr bool apply(const Change& change, Settings& settings) {
        switch (change.kind) {
            case Change::Kind::context:
                settings.max_model_len = change.context;
                settings.fit_max_model_len = false;
                return true;
            case Change::Kind::sequences:
                settings.max_num_seqs = change.sequences;
                return change.sequences >= settings.max_num_active_seqs;
            case Change::Kind::eight_bit_cache: return detail::assign(settings.kv_type, KvType::fp8);
            case Change::Kind::utilization: settings.gpu_memory_utilization = change.utilization; return true;
            case Change::Kind::weights:
                if (!(change.weights.packing == packings::fp8_tensor)) return false;
                settings.quantization = change.weights.packing;
                return true;
            case Change::Kind::split:
                if (settings.partition.stages != 0 && settings.partition.stages != change.split.pipeline) return false;
                settings.spread = false;
                settings.split = change.split;
                return true;
            default: return false;
        }
    }
};

}  // namespace vllm
}  // namespace v0_2
}  // namespace kvsize
