// An estimate of what loading takes from each rank's free memory.
#pragma once

#include <cstdint>

#include "kvsize/engines/sglang/budget.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace sglang::detail {

// The part of a layer's sliced weights that is its attention's or its state's, going by their elements.
constexpr double mixer_share(const Layer& layer, double hidden) {
    const Attention& a = layer.attention;
    const double mixer = (a.query_rank != 0 ? a.query_rank : hidden) * real(a.query_width()) +
                         (hidden + 2.0 * a.latent_rank) * real(a.output_width()) + 3 * hidden * layer.recurrent.width;
    return mixer / greater(mixer + 3 * hidden * (real(layer.dense.width) + layer.mixture.shared_width), 1.0);
}

// Spare experts, and the widths that MXFP4's kernels and Blackwell's round up to.
constexpr double expert_growth(const Server& server, const Mixture& mixture) {
    const auto padded = [](std::uint64_t n, std::uint64_t multiple) { return real(round_up(n, multiple)) / real(n); };
    const bool mxfp4 = server.subject.target.format.packing == packings::mxfp4;
    const std::uint64_t slice =
        divide_up(mixture.width, greater(server.asked.split.tensor / server.expert_ranks(), 1U));
    const bool tiled = mxfp4 || (server.blackwell() && !server.subject.target.quantized());
    return (1 + real(server.asked.redundant_experts) / mixture.experts) * padded(slice, tiled ? 128 : 1) *
           padded(server.model.hidden, mxfp4 ? 256 : 1);
}

// With DP attention, each group of ranks has the whole of the attention.
constexpr Bytes layer_on_rank(const Server& server, const LayerWeights& weights, const Layer& layer) {
    const Settings& asked = server.asked;
    LayerWeights mixer;
    mixer.sliced = weights.sliced * mixer_share(layer, server.model.hidden);
    mixer.key_value = weights.key_value;
    LayerWeights rest = weights;
    rest.sliced -= mixer.sliced;
    rest.key_value = Bytes{0};
    if (layer.mixture) rest.experts *= expert_growth(server, layer.mixture);
    // Where tokens are sent to their experts, each rank runs the shared expert on its own tokens, and so holds it
    // whole.
    if (layer.mixture ? asked.exchange != Exchange::none : asked.whole_dense_mlps) rest.sliced *= asked.split.tensor;
    return mixer.on_rank(layer, {server.attention_ranks()}) + rest.on_rank(layer, {asked.split.tensor});
}

// An EAGLE draft has an embedding and a head of its own until the pools are sized, and only then shares the target's.
constexpr Bytes draft_on_rank(const Server& server) {
    if (!server.drafting) return Bytes{0};
    const ModelView& model = server.drafter().model;
    const Weights& weights = weights_or_none(server.drafter());
    const Bytes table = divide_up(bf16.bytes(model.hidden) * model.vocab, server.asked.split.tensor);
    if (server.drafts_with_mtp()) {
        const LayerWeights layer = weights.layers[lesser(model.depth(), max_layers - 1)];
        return (table * 2 + layer_on_rank(server, layer, draft_layer(model))) * server.draft_depth();
    }
    return weights.on_rank(model, {server.asked.split.tensor}, 0) + (weights.embedding == Bytes{0} ? table : Bytes{0});
}

constexpr Bytes weights_on_rank(const Server& server, std::uint32_t stage) {
    const ModelView& model = server.model;
    const Weights& weights = weights_or_none(server.subject.target);
    const Settings& asked = server.asked;
    const std::uint32_t group = server.attention_ranks();
    Bytes sum = draft_on_rank(server);
    // Stages build more than they use: each has the tower or, in a text model with plain attention, the head.
    const bool last = stage + 1 == asked.split.pipeline;
    const Bytes head = weights.head == Bytes{0} && last && stage != 0 ? weights.embedding : weights.head;
    const bool spare_head = !server.has_tower() && !server.latent() && !server.shapes.state;
    if (server.multimodal() || !server.family.has(Quirk::tower_on_demand)) {
        sum += divide_up(weights.towers, asked.whole_tower ? 1 : group);
    }
    if (last || spare_head) sum += divide_up(head, asked.head_in_each_group ? group : asked.split.tensor);
    if (stage == 0) {
        sum += divide_up(weights.embedding + weights.lookups, server.family.has(Quirk::whole_embedding) ? 1 : group);
    }
    if (last) sum += weights.ends.total();
    const LayerRange range = server.layers_of(stage);
    for (std::uint32_t i = range.begin; i < range.end;) {
        const Layer layer = model.layer(i);
        for (const std::uint32_t end = i + model.run_length(i, range.end); i < end; ++i) {
            sum += layer_on_rank(server, weights.layers[i], layer);
        }
    }
    return sum;
}

// What the allocator cannot give back after loading.
inline constexpr Estimate loading_fragments{0_MiB, 96_MiB, 1024_MiB};

// It is built with the model, in float32.
constexpr Bytes rotary_table(const Server& server) {
    const Attention& a = server.shapes.full;
    const Tokens positions = lesser(derived_context(server.model, server.family), Tokens{1U << 20U});
    return f32.bytes(server.latent() ? a.rope_dim : a.key_dim) * value_of(positions);
}

}  // namespace sglang::detail
}  // namespace v0_2
}  // namespace kvsize
