// How much of a card vLLM allows itself, and what it needs there besides weights and cache.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/entries.hpp"
#include "kvsize/engines/vllm/weights.hpp"
#include "kvsize/hardware/gpu_sizes.hpp"
#include "kvsize/memory/reserve.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

// An indexer gathers the keys of several requests of full length at once.
constexpr Bytes indexer_workspace(const Server& server) {
    if (!server.has.sparse_latent && !server.has.compressed) return Bytes{0};
    const std::uint64_t requests = server.max_model_len <= Tokens{262'144} ? 40 : 16;
    const bool fourfold = server.has.compressed && !server.family.has(Quirk::shared_compression);
    return with_scales(128) * (value_of(server.max_model_len) * requests / (fourfold ? 4 : server.has.key_pool));
}

// What the profiling run puts through the model.
constexpr PeakLoad profiled_load(const Server& server) {
    const Settings& settings = server.settings;
    PeakLoad load{server.sequences, server.batch_tokens};
    load.towers = server.largest_item() != Tokens{0} && settings.multimodal.profiled;
    load.image_tokens = greater(server.largest_item(), server.batch_tokens);
    load.patches_per_token = server.family.media.patches_per_token;
    load.graphs = server.uses_graphs() && (settings.charges_graphs || server.extensible_cache());
    load.samples = !settings.pooling;
    if (settings.batch_sharded_sampling) load.sampling_ranks = settings.split.tensor;
    if (settings.max_cudagraph_capture_size != Tokens{0}) {
        load.largest_graph = settings.max_cudagraph_capture_size;
    } else if (server.family.has(Quirk::larger_graphs)) {
        load.largest_graph = Tokens{1024};
    } else if (is_server_blackwell(settings.gpu)) {
        load.largest_prefill_graph = lesser(server.batch_tokens, Tokens{8192});
    }
    load.drafted = Tokens{settings.speculation.drafted()};
    load.rotary_positions = lesser(greater(server.model.context, server.model.extended_context), Tokens{max_width});
    load.expert_peers = settings.data_parallel;
    load.workspaces = settings.dual_batch_overlap ? 2 : 1;
    load.least_workspace = indexer_workspace(server);
    load.cached_image_tokens = settings.multimodal.encoder_cache;
    if (server.has.latent && !server.has.sparse_latent) {
        const Tokens wanted = greater(server.max_model_len * 8, Tokens{256} * value_of(server.sequences));
        load.expanded_latents = lesser(wanted, Tokens{65536});
    }
    return load;
}

// To save states for the prefix cache, the delta rules' Triton kernels keep one layer's state for every sequence.
// From Hopper on, NVIDIA's cards use FlashInfer's, which keep only a few.
constexpr Bytes checkpoint_buffer(const Server& server) {
    const Gpu& gpu = server.settings.gpu;
    const bool triton = server.settings.triton_gdn_prefill || gpu.nvidia_below(90) || gpu.maker == Maker::amd;
    if (!triton || !server.has.gated_delta || !server.caches_prefixes()) return Bytes{0};
    std::uint64_t largest = 0;
    for (std::uint32_t i = 0; i < server.model.kind_count(); ++i) {
        largest =
            greater(largest, shard(server.model.kind(i), server.settings.split.tensor).recurrent.state_elements());
    }
    return f32.bytes(largest) * value_of(server.sequences);
}

// The balancer moves experts through a buffer as large as one layer's. DeepEP has a buffer of 1 GiB and, for low
// latency, room for a whole batch for every expert: twice to send, twice to receive, and twice to compute.
constexpr Bytes expert_buffers(const Server& server) {
    const Settings& settings = server.settings;
    const Weights* weights = server.target.weights;
    Bytes sum =
        settings.balances_experts && weights != nullptr ? RankWeights(server, *weights).largest_experts() : Bytes{0};
    if (settings.used_all_to_all() != AllToAll::collectives) sum += 1_GiB;
    if (settings.used_all_to_all() != AllToAll::low_latency) return sum;
    std::uint64_t experts = 0;
    for (std::uint32_t i = 0; i < server.model.kind_count(); ++i) {
        experts = greater<std::uint64_t>(experts, server.model.kind(i).mixture.experts);
    }
    return sum + activations_of(experts * server.model.hidden, server.batch_tokens) * 6;
}

struct Budget {
    Bytes reserve{};
    Bytes usable{};  // for weights, reserve and cache; 0 without a card
    const char* refusal = nullptr;
};

constexpr Result<Budget> budget_of(const Server& server) {
    const Settings& settings = server.settings;
    const bool extensible = server.extensible_cache();
    const double by_default = extensible ? 1 : default_utilization;
    const Result<Bytes> requested = usable_memory(
        settings.card_memory(), settings.gpu_memory_utilization != 0 ? settings.gpu_memory_utilization : by_default);
    if (!requested) return requested.error();

    const Reserve reserve =
        estimate_reserve(server.model, settings.split, profiled_load(server), settings.gpu, settings.bound);
    Budget budget{reserve.total() + checkpoint_buffer(server) + expert_buffers(server), *requested};
    const Bytes idle_use = settings.gpu.memory != Bytes{0} ? settings.gpu.idle_use : usual_idle_use;
    const Bytes free = settings.card_memory() - idle_use;
    if (extensible) {
        // Whatever share it is given, it leaves a margin of the card free for what warm-up did not show.
        const Bytes margin = greater(settings.gpu.maker == Maker::amd ? 2_GiB : 1_GiB, reserve.activations * 3 / 4);
        budget.usable = lesser(*requested, free - margin);
    } else if (*requested > free) {
        budget.refusal = "less of the card is free than gpu-memory-utilization asks for";
    }
    if (settings.states_cache_size()) budget.usable = free;
    return budget;
}

}  // namespace vllm::detail
}  // namespace v0_2
}  // namespace kvsize
