// `sglang serve`, as `ask` takes it.
#pragma once

#include <cstdint>

#include "kvsize/engines/sglang/allocation.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace sglang {

struct Engine {
    using Settings = sglang::Settings;
    using Details = Allocation;
    static constexpr bool tensor_parallel = true;

    static constexpr Conversion conversion(const Checkpoint& checkpoint, const Settings& settings) {
        if (checkpoint.weights == nullptr || checkpoint.quantized()) return {};
        if (settings.quantization.bits != 0) return Conversion(settings.quantization);
        if ((settings.dtype == f32) == (checkpoint.format.plain == f32)) return {};
        return Conversion(settings.dtype.empty() ? f16 : settings.dtype);
    }

    static constexpr Result<Settings> resolve(const Subject& subject, Settings settings) {
        if (settings.spread) detail::spread(settings.split, subject);
        return settings;
    }

    static constexpr Result<Allocation> allocate(const Subject& subject, const Settings& settings, Bound bound) {
        return sglang::allocate(subject, settings, bound);
    }

    static constexpr Footprint footprint(const Subject& subject, const Settings& settings, const Allocation& a) {
        const ModelView& model = subject.target.model;
        Footprint result;
        result.refusal = a.refusal;
        result.weights = detail::weights_or_none(subject.target).loaded();
        if (settings.drafting && subject.draft != nullptr && subject.draft->model.draft_layers == 0) {
            result.weights += detail::weights_or_none(*subject.draft).loaded();
        }
        result.split = settings.split;
        result.split.expert = settings.expert_ranks > 1;
        result.context = a.context_length;
        if (!settings.allow_longer_context) result.context_limit = detail::derived_context(model, *family_of(model));
        result.sequences = a.at_full_length * settings.attention_dp * settings.replicas;
        result.pooled = true;
        for (std::uint32_t i = 0; i < settings.split.pipeline; ++i) {
            const Stage& stage = a.stages[i];
            DeviceUse use{stage.weights, stage.kv + stage.state, a.request_table + a.working_memory};
            use.count = settings.split.tensor * settings.replicas;
            if (subject.hardware.count() != 0) use.limit_to(a.free_before_loading);
            result.add_gpus(use);
            result.kv += stage.kv * use.count;
            result.state += stage.state * use.count;
        }
        result.host.cache = a.host_cache * detail::divide_up(result.gpu_count(), settings.nodes);
        return result;
    }

    static constexpr bool apply(const Change& change, Settings& settings) {
        // Measured figures hold only for the weights and the split that they were measured with.
        const bool estimated = !settings.free_memory;
        switch (change.kind) {
            case Change::Kind::context: settings.context_length = change.context; return true;
            case Change::Kind::sequences: settings.max_running_requests = change.sequences; return true;
            case Change::Kind::eight_bit_cache: return detail::assign(settings.kv_type, KvType::fp8_e4m3);
            case Change::Kind::utilization: return detail::assign(settings.mem_fraction_static, change.utilization);
            case Change::Kind::weights:
                if (!estimated || !(change.weights.packing == packings::fp8_tensor)) return false;
                settings.quantization = change.weights.packing;
                return true;
            case Change::Kind::split:
                if (change.split.context != 1) return false;
                settings.free_memory = {};
                settings.spread = false;
                settings.split = {change.split.tensor, change.split.pipeline};
                settings.expert_ranks = change.split.expert ? change.split.tensor : 1;
                return true;
            default: return false;
        }
    }
};

}  // namespace sglang
}  // namespace v0_2
}  // namespace kvsize
