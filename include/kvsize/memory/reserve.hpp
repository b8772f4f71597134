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

    bool samples = true;        // false for a model that gives embeddings or scores
    Tokens image_tokens{4096};  // that the tower makes at once
    std::uint32_t patches_per_token = 4;
    Tokens cached_image_tokens{};  // of the tower's outputs that are kept, if more than it makes at once
    Tokens largest_graph{512};
    Tokens largest_prefill_graph{};    // if a few larger graphs are captured for prompts alone
    Tokens drafted{};                  // for each sequence
    Tokens expanded_latents{};         // cached tokens that MLA expands to every head at once
    Tokens rotary_positions{};         // for which RoPE's angles are kept in a table
    std::uint32_t expert_peers = 1;    // replicas whose batches all pass through this rank's experts
    Bytes least_workspace{};           // what other kernels need of the experts' workspace
    std::uint32_t workspaces = 1;      // one for each batch that overlaps another
    std::uint32_t sampling_ranks = 1;  // that divide the sequences to sample
};

namespace detail {

// Activations have 16 bits.
constexpr Bytes activations_of(std::uint64_t width, Tokens tokens) { return Bytes{2} * width * value_of(tokens); }

// The elements that a block has alive for each token at its peak: its feed-forward block's inner tensors, which ranks
// divide, and four copies of the residual stream.
constexpr std::uint64_t widest_step(const Layer& layer, std::uint64_t hidden, std::uint32_t ranks) {
    const std::uint64_t width = greater(layer.dense.width, layer.mixture.shared_width);
    return divide_up((layer.dense.kind == Dense::Kind::plain ? 2 : 3) * width, ranks) + 4 * hidden;
}

// The forward pass, the tower and the sampler run one after another, so the peak is the largest of the three.
constexpr Bytes peak_activations(const ModelView& model, std::uint32_t ranks, const PeakLoad& load) {
    Bytes peak{};
    for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
        const Layer& layer = model.kind(i);
        const Attention& a = layer.attention;
        const std::uint64_t expanded = a.kind == Attention::Kind::latent ? a.query_width() + a.output_width() : 0;
        peak = greater(peak, activations_of(widest_step(layer, model.hidden, ranks), load.batch_tokens));
        peak = greater(peak, activations_of(expanded / ranks, load.expanded_latents));
    }
    if (load.towers && model.tower) {
        const std::uint64_t width = widest_step(model.tower.blocks.layer, model.tower.hidden, ranks);
        peak = greater(peak, activations_of(width, load.image_tokens * load.patches_per_token));
    }
    if (!load.samples || model.has(Trait::no_head)) return peak;
    // A sampled row is the logits at 16 bits, and three tensors like them at 32. A drafted row is only checked.
    const Bytes rows = divide_up(Bytes{29} * model.vocab, 2) + activations_of(model.vocab, load.drafted);
    return greater(peak, rows * divide_up(value_of(load.sequences), load.sampling_ranks) +
                             activations_of(model.hidden, load.batch_tokens));
}

// Buffers that stay allocated: the experts' two workspaces, the tables of rotary angles, and the tower's outputs.
constexpr Bytes standing_buffers(const ModelView& model, const Parallelism& split, const PeakLoad& load) {
    std::uint64_t routed = 0;
    std::uint64_t full_rope = 0;
    std::uint64_t local_rope = 0;
    for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
        const Layer& layer = model.kind(i);
        const Mixture& m = layer.mixture;
        const std::uint64_t input = m.latent_width != 0 ? m.latent_width : model.hidden;
        const std::uint64_t inner = std::uint64_t{2} * m.width / (split.expert ? 1 : greater(split.tensor, 1U));
        routed = greater(routed, m.active * (input + greater(input, inner)));
        const Attention& a = layer.attention;
        std::uint64_t& rope = layer.retention.kind == Retention::Kind::window ? local_rope : full_rope;
        rope = greater<std::uint64_t>(rope, a.kind == Attention::Kind::heads ? a.key_dim : a.rope_dim);
    }
    const Tokens positions = load.rotary_positions;
    const Bytes workspace =
        greater(activations_of(routed, load.batch_tokens * load.expert_peers), load.least_workspace);
    const Tokens images = greater(load.image_tokens, load.cached_image_tokens);
    return workspace * load.workspaces + activations_of(full_rope, positions) +
           activations_of(local_rope, lesser(model.context, positions)) +
           activations_of(load.towers && model.tower ? model.hidden : 0, images);
}

// Graphs are captured for 1, 2 and 4 tokens, every 8 up to 256, and every 16 after that.
constexpr std::uint64_t graph_sizes(std::uint64_t largest) {
    if (largest < 8) return largest / 2 + 1;
    return 3 + lesser<std::uint64_t>(largest, 256) / 8 + (greater<std::uint64_t>(largest, 256) - 256) / 16;
}

// There is one set of graphs for mixed batches and one for decoding, and the driver keeps each kernel of each. They
// share a pool of activations, which is 48 MiB for 512 tokens.
constexpr Bytes graph_bytes(const ModelView& model, const Parallelism& split, const PeakLoad& load) {
    const Tokens decoding = (load.drafted + Tokens{1}) * value_of(load.sequences);
    const std::uint64_t graphs = graph_sizes(value_of(lesser(decoding * 2, load.largest_graph))) +
                                 graph_sizes(value_of(lesser(decoding, load.largest_graph)));
    const Tokens more = greater(load.largest_prefill_graph, Tokens{512}) - Tokens{512};
    const Layer last = model.layer(greater(model.depth(), 1U) - 1);
    const Bytes pool = 48_MiB + activations_of(widest_step(last, model.hidden, greater(split.tensor, 1U)), more);
    return pool + 240_KiB * graphs * divide_up(model.depth(), greater(split.pipeline, 1U));
}

// What is outside PyTorch's allocator: kernels as they load, libraries' handles, and the collectives' buffers.
constexpr Bytes outside_allocator(const Parallelism& split, const Gpu& gpu, Bound bound) {
    constexpr Estimate libraries{64_MiB, 256_MiB, 640_MiB};
    constexpr Estimate nvlink_collectives{384_MiB, 1536_MiB, 2048_MiB};
    constexpr Estimate other_collectives{0_MiB, 64_MiB, 512_MiB};
    // With one pool, whatever the process takes on the host as it starts is charged to the GPU.
    constexpr Estimate host_process{256_MiB, 1024_MiB, 2560_MiB};

    Bytes sum = libraries.at(bound);
    if (split.tensor > 1) {
        sum += (gpu.data_centre && gpu.nvidia_from(90) ? nvlink_collectives : other_collectives).at(bound);
    }
    if (gpu.unified() && gpu.maker == Maker::nvidia) sum += host_process.at(bound);
    return sum;
}

constexpr Bytes within(Bytes centre, std::uint64_t percent, Bound bound) {
    const Bytes spread = centre / 100 * percent;
    return Estimate{centre - spread, centre, centre + spread}.at(bound);
}

}  // namespace detail

constexpr Reserve estimate_reserve(const ModelView& model, const Parallelism& split, const PeakLoad& load,
                                   const Gpu& gpu = {}, Bound bound = Bound::centre) {
    // Towers differ most in what their attention keeps.
    const std::uint64_t percent = load.towers && model.tower ? 60 : 30;
    Reserve reserve;
    reserve.activations =
        detail::within(detail::peak_activations(model, detail::greater(split.tensor, 1U), load), percent, bound);
    reserve.runtime = detail::standing_buffers(model, split, load) + detail::outside_allocator(split, gpu, bound);
    if (load.graphs) reserve.graphs = detail::within(detail::graph_bytes(model, split, load), 50, bound);
    return reserve;
}

// For a server that runs as many sequences as vLLM's defaults allow on an H100.
constexpr Reserve estimate_reserve(const ModelView& model, const Parallelism& split = {},
                                   Tokens batch_tokens = Tokens{8192}) {
    Gpu hopper;
    hopper.maker = Maker::nvidia;
    hopper.generation = Generation{90};
    hopper.data_centre = true;
    return estimate_reserve(model, split, PeakLoad{Sequences{1024}, batch_tokens}, hopper);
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
