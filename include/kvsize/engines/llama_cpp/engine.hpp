// llama-server, as `ask` takes it.
#pragma once

#include <cstdint>

#include "kvsize/engines/contract.hpp"
#include "kvsize/engines/llama_cpp/search.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp {

struct Engine {
    struct Settings : llama_cpp::Settings {
        Offload offload;
        Bytes margin = 1_GiB;        // --fit-target
        bool placed_by_fit = false;  // set by resolve
        bool stays_on_gpus = false;  // --fit may choose the split, but may leave nothing on the host

        constexpr Settings(Tokens tokens = {}) { context = tokens; }
    };
    using Details = Allocation;
    static constexpr bool tensor_parallel = false;

    // It loads GGUF, whatever the source is.
    static constexpr Conversion conversion(const Checkpoint& checkpoint, const Settings& /*settings*/) {
        const WeightFormat& format = checkpoint.format;
        const bool weighable = checkpoint.tensors.size != 0 || !checkpoint.model.has(Trait::cache_only);
        if (format.kind == WeightFormat::Kind::mix || !weighable) return {};
        if (format.kind == WeightFormat::Kind::packed && format.packing == packings::mxfp4) {
            return Conversion(gguf::mxfp4_moe);
        }
        return Conversion(format.plain == f32 ? gguf::Mix{"F32", f32} : gguf::f16);
    }

    static constexpr Result<Settings> resolve(const Subject& subject, Settings settings) {
        const ModelView& model = subject.target.model;
        const Gpus gpus = gpus_of(subject, settings);
        if (shares_given(settings) > gpus.count) return errors::more_shares_than_gpus();
        if (subject.hardware.count() == 0 || subject.target.weights == nullptr) {
            if (settings.context == Tokens{0}) settings.context = model.default_context();
            return settings;
        }
        const Result<Fitted> fitted = fit(model, *subject.target.weights, settings, gpus, settings.offload);
        if (!fitted) return fitted.error();
        settings.placed_by_fit = settings.placed_by_fit || fitted->offload.gpu_layers != settings.offload.gpu_layers;
        settings.context = fitted->context;
        settings.offload = fitted->offload;
        if (settings.stays_on_gpus && spills(model, fitted->offload)) return errors::count_is_out_of_range();
        settings.stays_on_gpus = settings.placed_by_fit && !spills(model, settings.offload);
        return settings;
    }

    static constexpr Result<Allocation> allocate(const Subject& subject, Settings settings, Bound bound) {
        settings.bound = bound;
        return llama_cpp::allocate(subject.target.model, detail::weights_or_none(subject.target), settings,
                                   gpus_of(subject, settings), settings.offload);
    }

    static constexpr Footprint footprint(const Subject& subject, const Settings& settings, const Allocation& a) {
        Footprint result;
        result.refusal = a.refusal;
        result.weights = a.weights;
        result.kv = a.kv;
        result.state = a.state;
        result.host = {a.host.weights, a.host.cache, a.host.output + a.host.compute};
        result.context = a.context;
        result.spills = spills(subject.target.model, settings.offload) || !settings.offload_cache;
        const std::uint64_t streams = settings.unified ? 1 : value_of(settings.slots);
        result.context_limit =
            Tokens{detail::saturating_multiply(value_of(subject.target.model.default_context()), streams)};
        const Gpus gpus = gpus_of(subject, settings);
        for (std::uint32_t i = 0; i < gpus.count; ++i) {
            DeviceUse use{a.gpus[i].weights, a.gpus[i].cache, a.gpus[i].compute};
            if (subject.hardware.count() != 0) use.limit_to(gpus.memory[i] - a.gpus[i].runtime);
            result.add_gpus(use);
        }
        return result;
    }

    static constexpr bool apply(const Change& change, Settings& settings) {
        switch (change.kind) {
            case Change::Kind::context:
                settings.context = change.context;
                if (settings.stays_on_gpus) release_placement(settings.offload);
                return true;
            case Change::Kind::eight_bit_cache: settings.keys = settings.values = q8_0; return true;
            case Change::Kind::offload:
                release_placement(settings.offload);
                settings.fit = true;
                return true;
            case Change::Kind::split: return !settings.offload.has_split() && !settings.offload.devices.given;
            default: return false;
        }
    }

private:
    static constexpr bool spills(const ModelView& model, const Offload& offload) {
        return offload.gpu_layers <= model.depth() || offload.cpu_moe != 0;
    }

    static constexpr void release_placement(Offload& offload) {
        offload.gpu_layers = all_layers;
        offload.cpu_moe = 0;
        for (float& share : offload.split) share = 0;
    }

    static constexpr std::uint32_t shares_given(const Settings& settings) {
        std::uint32_t count = 0;
        for (std::uint32_t i = 0; i < max_gpus; ++i) count = settings.offload.split[i] > 0 ? i + 1 : count;
        return count;
    }

    // With no hardware, -ngl and -ts still say what goes where, on cards of no stated size.
    static constexpr Gpus gpus_of(const Subject& subject, const Settings& settings) {
        Gpus gpus;
        gpus.margin = settings.margin;
        for (std::uint32_t i = 0; i < subject.hardware.count(); ++i) gpus.add(subject.hardware.gpu(i));
        if (gpus.count == 0) {
            const bool offloads = settings.offload.gpu_layers != all_layers && settings.offload.gpu_layers != 0;
            gpus.count = detail::greater(shares_given(settings), offloads ? 1U : 0U);
        }
        return gpus;
    }
};

}  // namespace llama_cpp
}  // namespace v0_2
}  // namespace kvsize
