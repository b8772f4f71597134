// An estimate of what a serving engine needs on each GPU besides weights and cache. The constants are set at or above
// most of vLLM's start-up logs on H100s; docs/accuracy.md gives the error.
#pragma once

#include <cstdint>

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
