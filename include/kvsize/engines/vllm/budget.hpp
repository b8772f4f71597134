// How much of a card vLLM allows itself, and what it needs there besides weights and cache.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/server.hpp"
#include "kvsize/hardware/gpu_sizes.hpp"
#include "kvsize/memory/reserve.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

// What the profiling run puts through the model.
constexpr PeakLoad profiled_load(const Server& server) {
    const Settings& settings = server.settings;
    PeakLoad load{server.sequences, server.batch_tokens};
    load.towers = server.largest_item() != Tokens{0} && settings.multimodal.profiled;
    load.image_tokens = greater(server.largest_item(), server.batch_tokens);
    load.patches_per_token = server.family.media.patches_per_token;
    load.graphs = server.uses_graphs() && (settings.charges_graphs || server.extensible_cache());
    load.samples = !settings.pooling;
    if (settings.max_cudagraph_capture_size != Tokens{0}) load.largest_graph = settings.max_cudagraph_capture_size;
    load.drafted = Tokens{settings.speculation.drafted()};
    load.rotary_positions = lesser(greater(server.model.context, server.model.extended_context), Tokens{max_width});
    load.expert_peers = settings.data_parallel;
    if (server.has.latent && !server.has.sparse_latent) {
        const Tokens wanted = greater(server.max_model_len * 8, Tokens{256} * value_of(server.sequences));
        load.expanded_latents = lesser(wanted, Tokens{65536});
    }
    return load;
}

// To save states for the prefix cache, the delta rules' Triton kernels keep one layer's state for every sequence.
// Hopper and data-centre Blackwell use FlashInfer's, which keep only a few.
constexpr Bytes checkpoint_buffer(const Server& server) {
    const Gpu& gpu = server.settings.gpu;
    Bytes largest{};
    for (std::uint32_t i = 0; server.caches_prefixes() && i < server.model.kind_count(); ++i) {
        const Recurrent r = shard(server.model.kind(i), server.settings.split.tensor).recurrent;
        const bool triton = r.kind == Recurrent::Kind::gated_delta && (gpu.nvidia_below(90) || gpu.maker == Maker::amd);
        if (triton) largest = greater(largest, f32.bytes(r.state_elements()));
    }
    return largest * value_of(server.sequences);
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
    Budget budget{reserve.total() + checkpoint_buffer(server), *requested};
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
