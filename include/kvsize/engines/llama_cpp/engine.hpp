// llama-server, as `ask` takes it.
#pragma once

#include <cstdint>

#include "kvsize/engines/contract.hpp"
#include "kvsize/engines/llama_cpp/host_caches.hpp"
#include "kvsize/engines/llama_cpp/search.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp {

struct Engine {
    struct Settings : llama_cpp::Settings {
        Offload offload;
        Bytes margin = 1_GiB;  // --fit-target, as in Gpus
        Bytes extra_margin[max_gpus] = {};
        const char* rejection = nullptr;  // why llama-server would stop before it loads anything

        // Set by resolve.
        bool placed_by_fit = false;
        bool stays_on_gpus = false;  // --fit left nothing on the host, and a longer context must not either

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
        return Conversion(format.plain == f32 ? gguf::f32 : gguf::f16);
    }

    static constexpr Result<Settings> resolve(const Subject& subject, Settings settings) {
        const ModelView& model = subject.target.model;
        if (subject.draft != nullptr) settings.draft.checkpoint = subject.draft;
        const Gpus gpus = gpus_of(subject, settings);
        if (shares_given(settings) > gpus.count) return errors::more_shares_than_gpus();
        const detail::Launch launch{model, detail::weights_or_none(subject.target), settings, gpus, settings.offload};
        if (const Error error = launch.check()) return error;
        // Without sizes, --fit is taken to find room for everything.
        const bool sized = subject.target.weights != nullptr && (subject.hardware.count() != 0 || gpus.count == 0);
        if (!sized) {
            const Tokens whole = settings.fit ? detail::whole_context(model, settings) : model.default_context();
            if (settings.context == Tokens{0}) settings.context = whole;
        } else if (settings.stays_on_gpus && detail::fit_places_layers(launch)) {
            settings.offload = detail::attempt(launch, detail::block_count(model) + 1, 0);
            if (settings.offload.gpu_layers == 0) settings.rejection = "--fit would leave layers on the host";
        } else {
            const Fitted fitted = detail::checked_fit(launch);
            settings.placed_by_fit = settings.placed_by_fit || detail::fit_places_layers(launch);
            settings.context = fitted.context;
            settings.offload = fitted.offload;
            settings.stays_on_gpus = settings.placed_by_fit && !spills(model, settings.offload);
        }
        return settings;
    }

    static constexpr Result<Allocation> allocate(const Subject& subject, Settings settings, Bound bound) {
        settings.bound = bound;
        return llama_cpp::allocate(subject.target.model, detail::weights_or_none(subject.target), settings,
                                   gpus_of(subject, settings), settings.offload);
    }

    static constexpr Footprint footprint(const Subject& subject, const Settings& settings, const Allocation& a) {
        Footprint result;
        result.refusal = settings.rejection != nullptr ? settings.rejection : a.refusal;
        result.weights = a.weights;
        result.kv = a.kv;
        result.state = a.state;
        result.host = {a.host.weights, a.host.cache, a.host.output + a.host.compute};
        result.context = a.context;
        result.spills = spills(subject.target.model, settings.offload) || !settings.offload_cache;
        result.context_limit = detail::whole_context(subject.target.model, settings);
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
            case Change::Kind::sequences:
                set_slots(settings, detail::greater(change.sequences, Sequences{1}));
                if (settings.stays_on_gpus) release_placement(settings.offload);
                return true;
            case Change::Kind::eight_bit_cache: settings.keys = settings.values = q8_0; return true;
            case Change::Kind::offload:
                release_placement(settings.offload);
                settings.offload.overrides = {};
                settings.fit = true;
                return true;
            case Change::Kind::split: return !settings.offload.has_split() && !settings.offload.devices.given;
            default: return false;
        }
    }

private:
    static constexpr bool spills(const ModelView& model, const Offload& offload) {
        bool any =
            offload.gpu_layers <= detail::block_count(model) || (offload.cpu_moe != 0 && detail::has_experts(model));
        for (std::uint64_t i = 0; i < offload.overrides.size; ++i) {
            any = any || offload.overrides.first[i].device == on_host;
        }
        return any || (offload.devices.given && offload.devices.count == 0);
    }

    // The context is that of all the slots, so it grows with them: each gets what one sequence could reach before.
    static constexpr void set_slots(Settings& settings, Sequences slots) {
        settings.context =
            Tokens{value_of(settings.context) / detail::greater<std::uint64_t>(detail::streams_of(settings), 1)} *
            value_of(slots);
        settings.slots = slots;
        settings.unified = false;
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
        gpus.ram = subject.hardware.ram - system_use(subject.hardware).centre;
        for (std::uint32_t i = 0; i < max_gpus; ++i) gpus.extra_margin[i] = settings.extra_margin[i];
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
