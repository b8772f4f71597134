// Recurrent state has a pool of slots, which comes out of the budget before any token does.
#pragma once

#include <cstdint>

#include "kvsize/engines/sglang/budget.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace sglang::detail {

constexpr std::uint64_t state_layers(const Server& server, std::uint32_t stage) {
    const LayerRange range = server.layers_of(stage);
    std::uint64_t count = 0;
    for (std::uint32_t i = range.begin; server.shapes.state && i < range.end; ++i) {
        count += server.model.layer(i).recurrent ? 1U : 0U;
    }
    return count;
}

constexpr StateStrategy state_strategy(const Server& server) {
    const Settings& asked = server.asked;
    if (asked.state_strategy != StateStrategy::by_model) return asked.state_strategy;
    const bool wanted = asked.overlap_schedule || asked.page_size > Tokens{1};
    return wanted && !server.family.has(Quirk::no_extra_buffer) ? StateStrategy::extra_buffer
                                                                : StateStrategy::no_buffer;
}

// Besides its own state, a request may pin cached ones, and buffers that track where the next will be taken.
constexpr std::uint64_t slots_per_request(const Server& server) {
    if (!server.caches_prefixes()) return 1;
    const StateStrategy strategy = state_strategy(server);
    if (strategy == StateStrategy::no_buffer) return 3;
    return strategy == StateStrategy::extra_buffer && server.overlaps() ? 5 : 4;
}

// Of one layer on one rank.
struct StateSizes {
    Bytes slot{};
    Bytes undo{};          // for each request, to take back rejected drafts
    Bytes undo_charged{};  // what SGLang counts for that
    bool replays = false;  // it keeps each drafted token's update, not a copy of the state

    constexpr explicit StateSizes(const Server& server) {
        Layer layer;
        layer.recurrent = server.shapes.state;
        const Recurrent r = shard(layer, server.attention_ranks()).recurrent;
        const Precision asked = server.asked.mamba_ssm_dtype;
        const Bytes matrix = (asked.empty() ? f32 : asked).bytes(r.state_elements());
        slot = bf16.bytes(r.conv_history()) + matrix;
        if (!server.drafting || !r || server.asked.phases == Phases::prefill) return;

        const std::uint64_t drafted = server.drafting.tokens;
        const bool chain = server.drafting.top_k == 1;
        replays = chain && r.kind == Recurrent::Kind::gated_delta;
        // Along one chain, each token's convolution overlaps the last one's.
        const bool overlapping = chain && r.kind != Recurrent::Kind::kimi_delta;
        undo =
            bf16.bytes(overlapping ? r.conv_history() + r.conv_channels() * (drafted - 1) : r.conv_history() * drafted);
        undo += (replays ? f32.bytes(r.width + std::uint64_t{r.heads} * (r.state_dim + 1)) : matrix) * drafted;
        undo_charged = replays ? undo : slot * drafted;
    }
};

// A decode server has room for requests that are still being sent to it.
constexpr std::uint64_t incoming_requests(const Server& server) {
    const bool few = server.asked.max_running_requests != Sequences{0} && server.requests_on_rank() <= 32;
    return server.asked.phases == Phases::decode && few ? 2 * server.requests_on_rank() : 0;
}

struct StatePool {
    std::uint64_t slots = 0;
    double charged = 0;
};

// Every stage is charged as the one with the most such layers.
constexpr StatePool size_state_pool(const Server& server, double budget) {
    const Settings& asked = server.asked;
    std::uint64_t layers = 0;
    for (std::uint32_t stage = 0; stage < asked.split.pipeline; ++stage) {
        layers = greater(layers, state_layers(server, stage));
    }
    const StateSizes sizes(server);
    const double slot = real(sizes.slot * layers);
    const double undo = real(sizes.undo_charged * layers);
    const std::uint64_t each = slots_per_request(server);
    const auto running = [&](std::uint64_t slots) { return lesser(server.requests_on_rank(), slots / each); };

    StatePool pool;
    if (asked.max_mamba_cache_size != 0) {
        pool.slots = asked.max_mamba_cache_size / asked.attention_dp;
    } else if (!server.caches_prefixes() && server.requests != 0) {
        pool.slots = server.requests_on_rank();
    } else {
        const double share = budget * asked.mamba_full_memory_ratio / (1 + asked.mamba_full_memory_ratio);
        const double copies = undo != 0 ? server.drafting.tokens : 0;
        pool.slots = whole((share - slot * (1 + copies)) / (slot * (1 + copies / real(each))));
        if (sizes.replays && pool.slots != 0) {
            // What the copies would have taken goes to more requests.
            const double freed = real(running(pool.slots) + 1) * (slot * copies - undo);
            const std::uint64_t more = whole(freed / (real(each) * slot + undo));
            pool.slots = greater(pool.slots, each * running(pool.slots + more * each));
        }
    }
    pool.charged = real(pool.slots + 1) * slot + real(running(pool.slots) + 1) * undo;
    return pool;
}

}  // namespace sglang::detail
}  // namespace v0_2
}  // namespace kvsize
