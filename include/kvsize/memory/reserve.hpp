// An estimate of what a serving engine needs on each GPU besides weights and cache. It follows what vLLM's
// profiling run allocates; docs/accuracy.md gives the error.
#pragma once

#include <cstdint>

#include "kvsize/hardware/gpu.hpp"
#include "kvsize/memory/estimate.hpp"
#include "kvsize/memory/parallelism.hpp"

namespace kvsize {
inline namespace v0_2 {

struct Reserve {
    Bytes activations{};
    Bytes runtime{};
    Bytes graphs{};

    constexpr Bytes total() const { return activations + runtime + graphs; }
};

// The most that an engine is asked to do in one step. The defaults are one user's.
struct PeakLoad {
    Sequences sequences{1};
    Tokens batch_tokens{2048};
    bool towers = true;  // it encodes images, if the model can
    bool graphs = true;  // it captures CUDA graphs
};

namespace detail {

// Elements that are alive together for each token in the widest feed-forward block.
constexpr std::uint64_t widest_step(const ModelView& model, std::uint32_t ranks) {
    std::uint64_t width = 0;
    for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
        const Layer& layer = model.kind(i);
        const std::uint64_t routed = layer.mixture.active * (std::uint64_t{layer.mixture.width} + model.hidden);
        width = greater<std::uint64_t>(width, greater<std::uint64_t>(layer.dense.width, routed));
    }
    return divide_up(3 * width, greater(ranks, 1U)) + std::uint64_t{4} * model.hidden;
}

}  // namespace detail

constexpr Reserve estimate_reserve(const ModelView& model, const Parallelism& split, const PeakLoad& load,
                                   const Gpu& gpu = {}, Bound bound = Bound::centre) {
    // The forward pass is over before the sampler sorts the logits, so the peak is the larger of the two.
    const Bytes sampling = divide_up(Bytes{29} * model.vocab * value_of(load.sequences), 2);
    const Bytes forward = Bytes{2} * detail::widest_step(model, split.tensor) * value_of(load.batch_tokens);
    const Bytes encoding = load.towers && model.tower ? 1536_MiB : Bytes{0};
    const Bytes peak = detail::greater(detail::greater(sampling, forward), encoding);

    const Bytes collectives = split.tensor > 1 && gpu.nvidia_from(90) && gpu.data_centre ? 1900_MiB : Bytes{0};
    const Bytes runtime = Estimate{0_MiB, 256_MiB, 768_MiB}.at(bound) + collectives;
    const Bytes graphs = 128_MiB + 1_MiB * detail::lesser<std::uint64_t>(2 * value_of(load.sequences), 512);
    return {peak, runtime, load.graphs ? graphs : Bytes{0}};
}

// For a server that runs as many sequences as vLLM's defaults allow on an H100.
constexpr Reserve estimate_reserve(const ModelView& model, const Parallelism& split = {},
                                   Tokens batch_tokens = Tokens{8192}) {
    // The peak comes when the sampler sorts the logits of a full batch, so it follows the vocabulary.
    const Bytes sampling = Bytes{14'848} * model.vocab;
    const Bytes hidden_states = 360_MiB * detail::divide_up(value_of(batch_tokens), 8192);
    const Bytes collectives = split.tensor > 1 ? 1950_MiB : Bytes{0};
    const Bytes graphs = 512_MiB + 16_MiB * detail::divide_up(model.depth(), detail::greater(split.pipeline, 1U));
    const bool has_experts = model.any_layer([](const Layer& layer) { return layer.mixture.experts != 0; });
    const Bytes expert_kernels = has_experts ? 1_GiB : Bytes{0};  // their workspace, and padded weights
    return {sampling + hidden_states, 256_MiB + collectives + expert_kernels, graphs};
}

inline constexpr double default_utilization = 0.92;

// The share of a card that an engine allows itself, rounded up as vLLM does. `utilization` is in (0, 1].
constexpr Result<Bytes> usable_memory(Bytes card, double utilization = default_utilization) {
    if (!(utilization > 0 && utilization <= 1)) return errors::utilization_must_be_between_0_and_1();
    const double share = static_cast<double>(value_of(card)) * utilization;
    if (card == too_large || share >= static_cast<double>(value_of(card))) return card;
    const auto whole = static_cast<std::uint64_t>(share);
    return Bytes{static_cast<double>(whole) < share ? whole + 1 : whole};
}

}  // namespace v0_2
}  // namespace kvsize
