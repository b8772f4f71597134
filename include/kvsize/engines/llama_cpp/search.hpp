// What --fit makes of a launch: the context and the offload that leave its margin free.
#pragma once

#include <cstdint>

#include "kvsize/engines/llama_cpp/allocation.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp {

struct Fitted {
    Tokens context{};
    Offload offload;
};

namespace detail {

// --fit moves layers only where nothing about their place has been set.
constexpr bool fit_places_layers(const Launch& launch) {
    const Offload& offload = launch.offload;
    const std::uint32_t count = offload.devices.given ? offload.devices.count : launch.gpus.count;
    return launch.settings.fit && count != 0 && offload.gpu_layers == all_layers && offload.mode == SplitMode::layer &&
           !offload.moves_tensors() && (count == 1 || !offload.has_split());
}

// What --fit lets llama.cpp's own buffers take. The back end's share comes out of the margin.
constexpr Bytes target_of(const Launch& launch, std::uint32_t gpu) {
    const Gpus& gpus = launch.gpus;
    const Bytes runtime = runtime_on(gpus.makers[gpu]).at(launch.settings.bound);
    return gpus.memory[gpu] - greater(gpus.margin + gpus.extra_margin[gpu], runtime);
}

// --fit measures with the pipeline's buffers, although llama.cpp could do without them.
constexpr Allocation measured(const Launch& launch) { return Server(launch, true).allocation(); }

constexpr bool within_margins(const Launch& launch) {
    const Allocation allocation = measured(launch);
    for (std::uint32_t i = 0; i < launch.gpus.count; ++i) {
        if (!fits(allocation.gpus[i].total(), target_of(launch, i))) return false;
    }
    return true;
}

// Fills the GPUs from the last, with slots from the head down, and writes their counts as the split.
constexpr void pack(Launch& launch) {
    const Placement placement(launch.model, launch.gpus, launch.offload);
    float* const split = launch.offload.split;
    std::uint64_t left = placement.offloaded;
    for (std::uint32_t i = placement.count - 1; i > 0; --i) {
        const auto holds = [&](std::uint64_t slots) {
            split[i] = static_cast<float>(slots);
            split[0] = static_cast<float>(left - slots);
            const std::uint32_t gpu = placement.order[i];
            return fits(measured(launch).gpus[gpu].total(), target_of(launch, gpu));
        };
        const std::uint64_t taken = largest(left, holds);
        left -= taken;
        split[i] = static_cast<float>(taken);
        split[0] = static_cast<float>(left);
    }
}

// Whether the launch is within the margins, as it is or, where it has no split, with one that this gives it.
constexpr bool balance(Launch& launch) {
    if (within_margins(launch)) return true;
    const Placement placement(launch.model, launch.gpus, launch.offload);
    if (placement.count < 2 || placement.by_tensor || launch.offload.has_split()) return false;
    pack(launch);
    return within_margins(launch);
}

// These counts with a split that fits, or no layers at all.
constexpr Offload attempt(Launch launch, std::uint64_t gpu_layers, std::uint64_t cpu_moe) {
    launch.offload.gpu_layers = field(gpu_layers);
    launch.offload.cpu_moe = field(cpu_moe);
    const Offload unsplit = launch.offload;
    if (gpu_layers != 0 && balance(launch)) return launch.offload;
    launch.offload = unsplit;
    launch.offload.gpu_layers = 0;
    return launch.offload;
}

constexpr Offload checked_best_offload(const Launch& launch) {
    const std::uint32_t blocks = block_count(launch.model);
    const std::uint32_t all = blocks + 1;
    std::uint32_t cpu_moe = lesser(launch.offload.cpu_moe, blocks);
    if (const Offload whole = attempt(launch, all, cpu_moe); whole.gpu_layers != 0) return whole;

    // From here some weights are on the host, and each step only frees memory, so both searches can bisect.
    if (has_experts(launch.model) && cpu_moe < blocks) {
        const std::uint64_t steps =
            largest(blocks - cpu_moe, [&](std::uint64_t n) { return attempt(launch, all, all - n).gpu_layers != 0; });
        if (steps != 0) return attempt(launch, all, all - steps);
        cpu_moe = blocks;
    }
    const auto holds = [&](std::uint64_t layers) { return attempt(launch, layers, cpu_moe).gpu_layers != 0; };
    return attempt(launch, largest(all - 1, holds), cpu_moe);
}

constexpr std::uint64_t streams_of(const Settings& settings) { return settings.unified ? 1 : value_of(settings.slots); }

// The trained context in every stream.
constexpr Tokens whole_context(const ModelInfo& model, const Settings& settings) {
    return Tokens{lesser(saturating_multiply(value_of(model.default_context()), streams_of(settings)), max_setting)};
}

// --fit looks only at the sums over the GPUs, and interpolates between the shortest and the longest context.
constexpr Tokens checked_fitted_context(Launch launch) {
    const Settings& settings = launch.settings;
    const std::uint64_t streams = streams_of(settings);
    const std::uint64_t most = value_of(whole_context(launch.model, settings));
    const std::uint64_t least = saturating_multiply(value_of(settings.least_fitted_context), streams);
    const Placement placement(launch.model, launch.gpus, launch.offload);
    if (least >= most || (placement.count == 0 && launch.gpus.ram == Bytes{0})) return Tokens{most};

    const auto sum_at = [&](std::uint64_t context) {
        launch.settings.context = Tokens{context};
        const Allocation allocation = measured(launch);
        Device sum = placement.count == 0 ? allocation.host : Device{};
        for (std::uint32_t i = 0; i < placement.count; ++i) {
            const Device& gpu = allocation.gpus[placement.order[i]];
            sum.weights += gpu.weights;
            sum.cache += gpu.total() - gpu.weights;
        }
        return sum;
    };
    Bytes target = placement.count == 0 ? launch.gpus.ram - launch.gpus.margin : Bytes{0};
    for (std::uint32_t i = 0; i < placement.count; ++i) target += target_of(launch, placement.order[i]);
    const Device longest = sum_at(most);
    if (fits(longest.total(), target)) return Tokens{most};
    if (placement.count > 1 && placement.offloaded != 0) {
        // It allows for half a layer to be wasted on each GPU, or for half a matrix of experts.
        const bool experts = has_experts(launch.model);
        const Bytes layer = divide_up(longest.weights, lesser(placement.offloaded, launch.model.depth()));
        target = target - divide_up(layer * (placement.count + 1), experts ? 6 : 2);
    }
    const Bytes shortest = sum_at(greater<std::uint64_t>(least, 1)).total();
    if (target <= shortest) return Tokens{greater(least, cell_padding * streams)};
    const double share =
        static_cast<double>(value_of(target - shortest)) / static_cast<double>(value_of(longest.total() - shortest));
    const std::uint64_t context = least + static_cast<std::uint64_t>(static_cast<double>(most - least) * share);
    return Tokens{greater(context - context % (cell_padding * streams), greater(least, cell_padding * streams))};
}

constexpr Fitted checked_fit(Launch launch) {
    Tokens& context = launch.settings.context;
    if (context == Tokens{0}) {
        const bool acts = launch.settings.fit && launch.offload.mode != SplitMode::tensor;
        context = acts ? checked_fitted_context(launch) : launch.model.default_context();
    }
    return {context, fit_places_layers(launch) ? checked_best_offload(launch) : launch.offload};
}

}  // namespace detail

// The placement that keeps the most on the GPUs, within the margin: experts leave first, and then whole layers. A split
// in `given` is kept, and its cpu_moe is the least to use. `gpu_layers` is 0 if not even the head fits.
constexpr Result<Offload> best_offload(const ModelView& model, const Weights& weights, const Settings& settings,
                                       const Gpus& gpus, const Offload& given = {}) {
    const detail::Launch launch{model, weights, settings, gpus, given};
    if (const Error error = launch.check()) return error;
    if (gpus.count == 0) return errors::setting_must_not_be_zero();
    return detail::checked_best_offload(launch);
}

// The longest -c that fits with this offload, up to the trained context in every slot; 0 if none does. Where --fit
// would place the layers, it is the longest with which --fit keeps them all on the GPUs, by a split of its own choice.
constexpr Result<Tokens> max_context(const ModelView& model, const Weights& weights, const Settings& settings,
                                     const Gpus& gpus, const Offload& offload = {}) {
    const detail::Launch launch{model, weights, settings, gpus, offload};
    if (const Error error = launch.check()) return error;
    const bool fitted = detail::fit_places_layers(launch);
    const std::uint64_t streams = detail::streams_of(settings);
    const std::uint64_t step = detail::cell_padding * streams;
    const std::uint64_t limit = value_of(detail::whole_context(model, settings));
    const auto fits = [&](std::uint64_t context) {
        detail::Launch trial = launch;
        trial.settings.context = Tokens{detail::lesser(context, limit)};
        return fitted ? detail::balance(trial) && detail::measured(trial).starts()
                      : detail::checked_allocate(trial).fits();
    };
    std::uint64_t longest =
        step * detail::largest(detail::divide_up(limit, step), [&](std::uint64_t steps) { return fits(steps * step); });
    // A context shorter than the micro-batch cuts that too, and then each token counts.
    if (longest < value_of(settings.micro_batch)) {
        longest += detail::largest(step - 1, [&](std::uint64_t more) { return fits(longest + more); });
    }
    return Tokens{detail::lesser(longest, limit)};
}

// What --fit makes of an unset context: the trained one in every stream, cut to fit, but not below
// `least_fitted_context`.
constexpr Result<Tokens> fitted_context(const ModelView& model, const Weights& weights, const Settings& settings,
                                        const Gpus& gpus, const Offload& offload = {}) {
    const detail::Launch launch{model, weights, settings, gpus, offload};
    if (const Error error = launch.check()) return error;
    return detail::checked_fitted_context(launch);
}

// The context and the offload that llama-server starts with. --fit settles each only if it is unset.
constexpr Result<Fitted> fit(const ModelView& model, const Weights& weights, const Settings& settings, const Gpus& gpus,
                             const Offload& offload = {}) {
    const detail::Launch launch{model, weights, settings, gpus, offload};
    if (const Error error = launch.check()) return error;
    return detail::checked_fit(launch);
}

}  // namespace llama_cpp
}  // namespace v0_2
}  // namespace kvsize
