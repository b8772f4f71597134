// `vllm serve`, as `ask` takes it.
#pragma once

#include <cstdint>

#include "kvsize/engines/contract.hpp"
#include "kvsize/engines/vllm/planner.hpp"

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
        if (checkpoint.weights == nullptr || checkpoint.quantized()) return {};
        if (settings.quantization.bits != 0) return Conversion(settings.quantization);
        return settings.dtype == f32 && checkpoint.format.plain != f32 ? Conversion(f32) : Conversion();
    }

    static constexpr Result<Settings> resolve(const Subject& subject, Settings settings) {
        if (settings.spread) detail::spread(settings.split, subject);
        settings.gpu = subject.hardware.smallest(settings.split.ranks());
        return settings;
    }

    static constexpr Result<Allocation> allocate(const Subject& subject, Settings settings, Bound bound) {
        settings.bound = bound;
        return vllm::allocate(subject.target, settings);
    }

    static constexpr Footprint footprint(const Subject& subject, const Settings& settings, const Allocation& a) {
        const Weights& weights = detail::weights_or_none(subject.target);
        Footprint result;
        result.refusal = a.refusal;
        result.weights = weights.loaded() - (settings.language_model_only ? weights.towers : Bytes{0});
        result.split = settings.split;
        result.context = a.max_model_len;
        result.context_limit = detail::derived_max_len(subject.target.model, *family_of(subject.target.model));
        if (result.context_limit == Tokens{0}) result.context_limit = any_length;
        result.sequences = detail::lesser(a.decoding_at_once, settings.running_sequences());
        result.pooled = true;
        result.self_judged = settings.kv_cache_memory != Bytes{0};
        for (std::uint32_t i = 0; i < settings.split.pipeline; ++i) {
            const Stage& stage = a.stages[i];
            // Without a budget there is no pool, so the cache is one request's.
            DeviceUse use{stage.weights, a.has_budget ? stage.cache : stage.request, a.reserve};
            use.count = settings.split.tensor;
            if (a.usable != Bytes{0}) use.limit_to(a.usable);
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
            case Change::Kind::sequences: settings.max_num_seqs = change.sequences; return true;
            case Change::Kind::eight_bit_cache: return detail::assign(settings.kv_type, KvType::fp8);
            case Change::Kind::utilization: settings.gpu_memory_utilization = change.utilization; return true;
            case Change::Kind::weights:
                if (!(change.weights.packing == packings::fp8_tensor)) return false;
                settings.quantization = change.weights.packing;
                return true;
            case Change::Kind::split:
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
