// Everything that llama.cpp allocates, and on which device.
#pragma once

#include <cstdint>

#include "kvsize/engines/llama_cpp/compute.hpp"
#include "kvsize/memory/weights.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp {

struct Device {
    Bytes weights{};
    Bytes cache{};
    Bytes output{};
    Bytes compute{};  // an estimate

    constexpr Bytes total() const { return weights + cache + output + compute; }
};

struct Allocation {
    const char* refusal = nullptr;  // why llama.cpp would not start; the sizes are then what it was asked for
    Tokens context{};               // after padding, over all slots
    Tokens slot_context{};
    Bytes kv{};
    Bytes state{};
    Bytes weights{};
    Bytes output{};
    Bytes compute{};  // an estimate
    Device host;
    Device gpus[max_gpus] = {};
    Bytes shortfall{};  // by which the GPUs together miss their margin

    constexpr bool starts() const { return refusal == nullptr; }
    constexpr bool fits() const { return starts() && shortfall == Bytes{0}; }
};

namespace detail {

constexpr Error check_inputs(const ModelView& model, const Weights& weights, const Settings& settings, const Gpus& gpus,
                             const Offload& offload) {
    if (const Error error = check(model)) return error;
    if (const Error error = check(model, weights)) return error;
    if (const Error error = check_support(model)) return error;
    if (settings.keys.empty() || settings.values.empty()) return errors::precision_must_not_be_empty();
    if (any_zero(value_of(settings.batch), value_of(settings.micro_batch), value_of(settings.slots))) {
        return errors::setting_must_not_be_zero();
    }
    const Tokens context = settings.context != Tokens{0} ? settings.context : model.context;
    if (any_above(max_setting, value_of(context), value_of(settings.slots))) return errors::setting_is_past_the_limit();
    if (gpus.count > max_gpus) return errors::more_than_16_gpus();
    for (const float share : offload.split) {
        if (!(share >= 0 && share < 1e30F)) return errors::tensor_split_must_not_be_negative();
    }
    return {};
}

// llama.cpp places slots: each block of the file, and then the output head.
class Slots {
public:
    constexpr Slots(const ModelView& model, const Weights& weights, const Settings& settings)
        : context(model, settings),
          head(model.depth() + model.draft_layers),
          model_(model),
          weights_(weights),
          settings_(settings),
          peaks_(compute_peaks(model, settings, context)) {}

    constexpr Bytes experts(std::uint32_t slot) const {
        return slot < model_.depth() ? weights_.layers[slot].experts : Bytes{0};
    }

    constexpr Bytes weights(std::uint32_t slot, bool on_gpu) const {
        if (slot != head) {
            return slot < model_.depth() ? weights_.layers[slot].total() + weights_.layers[slot].padding : Bytes{0};
        }
        // A tied head is a second copy where it cannot share the embedding's buffer.
        const bool copied =
            weights_.head == Bytes{0} && (on_gpu || (!settings_.mmap && context.family.has(Quirk::head_copy)));
        return weights_.ends.total() + weights_.ends.padding + weights_.head +
               (copied ? round_up(weights_.embedding, tensor_alignment) : Bytes{0});
    }

    // The first GPU also runs the large batches of host layers, on a copy of one or two of their matrices at a time.
    constexpr Bytes gpu_compute(std::uint32_t gpu, bool has_layers, bool has_head, Bytes largest_on_host,
                                bool pipelined) const {
        const bool helps = gpu == 0 && largest_on_host != Bytes{0};
        Bytes peak = has_layers || helps ? peaks_.layer : Bytes{0};
        if (helps) peak = greater(peak, peaks_.feed_forward + divide_up(largest_on_host * 2, 3));
        if (has_head) peak = greater(peak, peaks_.logits);
        if (pipelined && peak != Bytes{0}) peak += peaks_.inputs * 4;  // one set for each batch in flight
        return peak;
    }

    constexpr Bytes host_compute(bool has_gpus) const {
        return has_gpus ? with_gaps(peaks_.inputs * 2) : greater(peaks_.layer, peaks_.logits);
    }

    Context context;
    std::uint32_t head;

private:
    const ModelView& model_;
    const Weights& weights_;
    const Settings& settings_;
    ComputePeaks peaks_;
};

// The GPU of the `index`-th of `count` offloaded slots, in llama.cpp's own float arithmetic.
constexpr std::uint32_t gpu_of(const Gpus& gpus, const Offload& offload, std::uint32_t index, std::uint32_t count) {
    const bool given = offload.has_split();
    const auto share = [&](std::uint32_t i) {
        return given ? offload.split[i] : static_cast<float>(value_of(gpus.memory[i]));
    };
    float total = 0;
    for (std::uint32_t i = 0; i < gpus.count; ++i) total += share(i);
    float so_far = 0;
    for (std::uint32_t i = 0; total > 0 && i + 1 < gpus.count; ++i) {
        so_far += share(i);
        if (so_far / total > static_cast<float>(index) / static_cast<float>(count)) return i;
    }
    return gpus.count - 1;
}

constexpr Allocation checked_allocate(const ModelView& model, const Weights& weights, const Settings& settings,
                                      const Gpus& gpus, const Offload& offload) {
    const Slots slots(model, weights, settings);
    Allocation result;
    result.refusal = slots.context.refusal();
    result.slot_context = Tokens{slots.context.cells};
    result.context = Tokens{slots.context.cells * slots.context.streams};
    result.output = result.host.output = f32.bytes(model.vocab) * value_of(settings.slots);
    result.host.weights = weights.embedding + weights.lookups;

    const std::uint32_t offloaded = gpus.count == 0 ? 0 : lesser(offload.gpu_layers, slots.head + 1);
    const std::uint32_t first = slots.head + 1 - offloaded;
    bool has_layers[max_gpus] = {};
    std::uint32_t head_gpu = 0;  // a host head is computed on the first GPU
    Bytes largest_on_host{};
    for (std::uint32_t slot = 0; slot <= slots.head; ++slot) {
        const bool on_gpu = slot >= first;
        const std::uint32_t gpu = on_gpu ? gpu_of(gpus, offload, slot - first, offloaded) : 0;
        Device& device = on_gpu ? result.gpus[gpu] : result.host;
        const Bytes all = slots.weights(slot, on_gpu);
        const Bytes left_on_host = !on_gpu ? all : slot < offload.cpu_moe ? slots.experts(slot) : Bytes{0};
        device.weights += all - left_on_host;
        result.host.weights += left_on_host;
        largest_on_host = greater(largest_on_host, left_on_host);
        if (slot == slots.head) {
            head_gpu = gpu;
            break;
        }
        const BlockCache cache = slots.context.block(slot);
        (settings.offload_cache ? device : result.host).cache += cache.kv + cache.state;
        result.kv += cache.kv;
        result.state += cache.state;
        has_layers[gpu] = has_layers[gpu] || on_gpu;
    }
    (gpus.count != 0 && settings.offload_projector ? result.gpus[0] : result.host).weights += settings.projector;

    result.weights = result.host.weights;
    result.compute = result.host.compute = slots.host_compute(gpus.count != 0);
    const bool pipelined = gpus.count > 1 && largest_on_host == Bytes{0} && settings.offload_cache;
    for (std::uint32_t i = 0; i < gpus.count; ++i) {
        Device& device = result.gpus[i];
        device.compute = slots.gpu_compute(i, has_layers[i], i == head_gpu, largest_on_host, pipelined);
        result.weights += device.weights;
        result.compute += device.compute;
        if (device.total() != Bytes{0}) result.shortfall += device.total() + gpus.margin - gpus.memory[i];
    }
    return result;
}

}  // namespace detail

// `weights` should be a GGUF file's, or those of a gguf::Mix. With no GPUs, everything is on the host.
constexpr Result<Allocation> allocate(const ModelView& model, const Weights& weights, const Settings& settings = {},
                                      const Gpus& gpus = {}, const Offload& offload = {}) {
    if (const Error error = detail::check_inputs(model, weights, settings, gpus, offload)) return error;
    return detail::checked_allocate(model, weights, settings, gpus, offload);
}

}  // namespace llama_cpp
}  // namespace v0_2
}  // namespace kvsize
