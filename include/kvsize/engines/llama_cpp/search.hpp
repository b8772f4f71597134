// The best offload, and the longest context, within llama.cpp's margin.
#pragma once

#include <cstdint>

#include "kvsize/engines/llama_cpp/allocation.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp {
namespace detail {

class OffloadSearch {
public:
    constexpr OffloadSearch(const ModelView& model, const Weights& weights, const Settings& settings, const Gpus& gpus,
                            const Offload& given)
        : slots(model, weights, settings),
          model_(model),
          weights_(weights),
          settings_(settings),
          gpus_(gpus),
          given_(given) {
        for (std::uint32_t slot = 0; slot < slots.head && settings.offload_cache; ++slot) {
            const BlockCache cache = slots.context.block(slot);
            cache_[slot] = cache.kv + cache.state;
        }
    }

    // These counts with a split that fits, or no layers at all.
    constexpr Offload attempt(std::uint32_t gpu_layers, std::uint32_t cpu_moe) const {
        Offload offload = given_;
        offload.gpu_layers = gpu_layers;
        offload.cpu_moe = cpu_moe;
        const bool free_split = gpus_.count > 1 && !given_.has_split();
        if (fits(offload) || (free_split && pack(offload) && fits(offload))) return offload;
        offload.gpu_layers = 0;
        return offload;
    }

    Slots slots;

private:
    constexpr bool fits(const Offload& offload) const {
        return checked_allocate(model_, weights_, settings_, gpus_, offload).shortfall == Bytes{0};
    }

    // Fills the GPUs from the last, with slots from the head down, and writes their counts as the split.
    constexpr bool pack(Offload& offload) const {
        const std::uint32_t first = slots.head + 1 - offload.gpu_layers;
        Bytes largest_on_host{};
        for (std::uint32_t slot = 0; slot < slots.head; ++slot) {
            const Bytes experts = slot < offload.cpu_moe ? slots.experts(slot) : Bytes{0};
            largest_on_host = greater(largest_on_host, slot < first ? slots.weights(slot, false) : experts);
        }
        const bool pipelined = largest_on_host == Bytes{0} && settings_.offload_cache;
        std::uint32_t end = slots.head + 1;
        for (std::uint32_t gpu = gpus_.count; gpu-- > 0;) {
            const bool has_head = end == slots.head + 1;
            Bytes used = gpus_.margin + (gpu == 0 && settings_.offload_projector ? settings_.projector : Bytes{0});
            for (; end > first; --end, offload.split[gpu] += 1) {
                const std::uint32_t slot = end - 1;
                used += slots.weights(slot, true) - (slot < offload.cpu_moe ? slots.experts(slot) : Bytes{0}) +
                        cache_[slot];
                if (used + slots.gpu_compute(gpu, slot != slots.head, has_head, largest_on_host, pipelined) >
                    gpus_.memory[gpu]) {
                    break;
                }
            }
        }
        return end == first;
    }

    const ModelView& model_;
    const Weights& weights_;
    const Settings& settings_;
    const Gpus& gpus_;
    Offload given_;
    Bytes cache_[max_layers + 1] = {};
};

}  // namespace detail

// The placement that keeps the most on the GPUs: experts leave first, and then whole layers. A split in `given` is
// kept, and its cpu_moe is the least to use. `gpu_layers` is 0 if not even the head fits.
constexpr Result<Offload> best_offload(const ModelView& model, const Weights& weights, const Settings& settings,
                                       const Gpus& gpus, const Offload& given = {}) {
    if (const Error error = detail::check_inputs(model, weights, settings, gpus, given)) return error;
    if (gpus.count == 0) return errors::setting_must_not_be_zero();
    const detail::OffloadSearch search(model, weights, settings, gpus, given);
    const std::uint32_t all = search.slots.head + 1;
    std::uint32_t cpu_moe = detail::lesser(given.cpu_moe, model.depth());
    if (const Offload whole = search.attempt(all, cpu_moe); whole.gpu_layers != 0) return whole;

    // From here some weights are on the host, and each step only frees memory, so both searches can bisect.
    if (model.any_layer([](const Layer& layer) { return layer.mixture.experts != 0; }) && cpu_moe < model.depth()) {
        const std::uint64_t steps = detail::largest(model.depth() - cpu_moe, [&](std::uint64_t n) {
            return search.attempt(all, model.depth() + 1 - detail::field(n)).gpu_layers != 0;
        });
        if (steps != 0) return search.attempt(all, model.depth() + 1 - detail::field(steps));
        cpu_moe = model.depth();
    }
    const std::uint64_t layers = detail::largest(
        all - 1, [&](std::uint64_t n) { return search.attempt(detail::field(n), cpu_moe).gpu_layers != 0; });
    return search.attempt(detail::field(layers), cpu_moe);
}

// The longest -c that fits with this offload, up to the trained context in every slot; 0 if none does.
constexpr Result<Tokens> max_context(const ModelView& model, const Weights& weights, Settings settings,
                                     const Gpus& gpus, const Offload& offload = {}) {
    if (const Error error = detail::check_inputs(model, weights, settings, gpus, offload)) return error;
    const std::uint64_t streams = settings.unified ? 1 : value_of(settings.slots);
    const std::uint64_t step = detail::cell_padding * streams;
    const std::uint64_t limit =
        detail::lesser(detail::saturating_multiply(value_of(model.default_context()), streams), detail::max_setting);
    const auto fits = [&](std::uint64_t context) {
        settings.context = Tokens{detail::lesser(context, limit)};
        return detail::checked_allocate(model, weights, settings, gpus, offload).fits();
    };
    std::uint64_t longest =
        step * detail::largest(detail::divide_up(limit, step), [&](std::uint64_t steps) { return fits(steps * step); });
    // A context shorter than the micro-batch cuts that too, and then each token counts.
    if (longest < value_of(settings.micro_batch)) {
        longest += detail::largest(step - 1, [&](std::uint64_t more) { return fits(longest + more); });
    }
    return Tokens{detail::lesser(longest, limit)};
}

// What --fit makes of an unset context: the trained one, cut to what fits with all layers offloaded, but not below
// 4096.
constexpr Result<Tokens> fitted_context(const ModelView& model, const Weights& weights, const Settings& settings,
                                        const Gpus& gpus, const Offload& offload = {}) {
    const Result<Tokens> longest = max_context(model, weights, settings, gpus, offload);
    if (!longest) return longest;
    return detail::lesser(model.default_context(), detail::greater(*longest, Tokens{4096}));
}

}  // namespace llama_cpp
}  // namespace v0_2
}  // namespace kvsize
