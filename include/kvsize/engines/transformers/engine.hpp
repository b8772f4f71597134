// transformers' `generate`, with a device map that balances the layers over the GPUs.
#pragma once

#include <cstdint>

#include "kvsize/engines/contract.hpp"
#include "kvsize/engines/transformers/allocation.hpp"
#include "kvsize/memory/reserve.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace transformers {

struct Engine {
    // An empty dtype is "auto", and a context of 0 is the trained one.
    struct Settings : transformers::Settings {
        constexpr Settings(Tokens tokens = {}, Sequences batch = Sequences{1}) {
            context = tokens;
            sequences = batch;
            dtype = {};
        }
    };
    struct Details : Allocation {
        Bytes reserve{};  // an estimate, for each GPU
    };
    static constexpr bool tensor_parallel = false;

    // It keeps float32 where a checkpoint declares it, and unpacks a GGUF file as it loads.
    static constexpr Conversion conversion(const Checkpoint& checkpoint, const Settings& settings) {
        const Precision dtype = dtype_for(checkpoint, settings);
        const bool resized = !checkpoint.quantized() && checkpoint.format.plain.block_bytes != dtype.block_bytes;
        return checkpoint.tensors.size != 0 || (resized && checkpoint.weights != nullptr) ? Conversion(dtype)
                                                                                          : Conversion();
    }

    static constexpr Result<Settings> resolve(const Subject& subject, Settings settings) {
        if (settings.context == Tokens{0}) settings.context = subject.target.model.default_context();
        settings.dtype = dtype_for(subject.target, settings);
        if (subject.hardware.count() > max_stages) return errors::more_stages_than_layers_or_64();
        return settings;
    }

    static constexpr Result<Details> allocate(const Subject& subject, const Settings& settings, Bound bound) {
        const Result<Allocation> cache = transformers::allocate(subject.target.model, settings);
        if (!cache) return cache.error();
        Details details{*cache};
        if (subject.hardware.count() == 0 && subject.hardware.ram == Bytes{0}) return details;
        // The whole prompt is one step.
        PeakLoad load{settings.sequences,
                      Tokens{detail::saturating_multiply(value_of(settings.context), value_of(settings.sequences))}};
        load.graphs = false;
        details.reserve = estimate_reserve(subject.target.model, {}, load, subject.hardware.gpu(), bound).total();
        return details;
    }

    static constexpr Footprint footprint(const Subject& subject, const Settings& settings, const Details& details) {
        const Hardware& hardware = subject.hardware;
        Footprint result;
        result.refusal = details.refusal;
        result.weights = detail::weights_or_none(subject.target).loaded();
        result.kv = details.kv;
        result.state = details.state;
        result.context = settings.context;
        result.sequences = settings.sequences;
        if (subject.target.model.context != Tokens{0}) result.context_limit = subject.target.model.context;

        const DeviceUse whole{result.weights, details.kv + details.state, details.reserve};
        if (hardware.count() == 0 && hardware.ram != Bytes{0}) result.host = whole;
        if (hardware.count() == 0 && hardware.ram == Bytes{0}) result.add_gpus(whole);
        Bytes all_free{};
        for (std::uint32_t i = 0; i < hardware.count(); ++i) all_free += hardware.gpu(i).free_when_idle();
        for (std::uint32_t i = 0; i < hardware.count(); ++i) {
            const Bytes free = hardware.gpu(i).free_when_idle();
            const double share = static_cast<double>(value_of(free)) /
                                 static_cast<double>(value_of(detail::greater(all_free, Bytes{1})));
            result.add_gpus(DeviceUse{whole.weights * share, whole.cache * share, whole.reserve}.limit_to(free));
        }
        return result;
    }

    static constexpr bool apply(const Change& change, Settings& settings) {
        switch (change.kind) {
            case Change::Kind::context: settings.context = change.context; return true;
            case Change::Kind::sequences: settings.sequences = change.sequences; return true;
            case Change::Kind::split: return true;
            default: return false;
        }
    }

private:
    static constexpr Precision dtype_for(const Checkpoint& checkpoint, const Settings& settings) {
        if (!settings.dtype.empty()) return settings.dtype;
        return checkpoint.dtype.empty() ? bf16 : checkpoint.dtype;
    }
};

}  // namespace transformers
}  // namespace v0_2
}  // namespace kvsize
