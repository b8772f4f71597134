// The share of a card that SGLang gives to weights and pools, and what it needs besides. It profiles nothing: a
// formula sets the share, and the rest has to fit in what is left.
#pragma once

#include <cstdint>

#include "kvsize/engines/sglang/server.hpp"
#include "kvsize/memory/reserve.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace sglang::detail {

constexpr double real(std::uint64_t n) { return static_cast<double>(n); }
constexpr double real(Bytes size) { return real(value_of(size)); }
constexpr std::uint64_t whole(double x) { return x > 0 ? to_whole(x, false) : 0; }

constexpr bool has_decode_graphs(const Server& server) {
    return server.asked.decode_graphs && server.asked.phases != Phases::prefill;
}

constexpr bool has_prefill_graphs(const Server& server) {
    const Settings& asked = server.asked;
    const bool unsuited = server.pooled_layers() || server.shapes.state.kind == Recurrent::Kind::kimi_delta ||
                          (server.multimodal() && !server.family.has(Quirk::graphs_with_images)) ||
                          (server.backend == Backend::trtllm_mla && !server.multimodal());
    return asked.prefill_graphs && asked.phases != Phases::decode && asked.split.pipeline == 1 && !unsuited;
}

constexpr std::uint64_t largest_decode_graph(const Server& server) {
    const Settings& asked = server.asked;
    if (asked.largest_decode_graph != Sequences{0}) return value_of(asked.largest_decode_graph);
    if (asked.max_running_requests != Sequences{0}) return server.requests_on_rank();
    const bool wide = asked.split.tensor >= 4;
    if (server.card() < 60_GiB) return server.card() < 20_GiB ? 8 : wide ? 160 : 128;
    return server.card() < 160_GiB && !wide ? 256 : 512;
}

// The sizes step by 4 up to 32, by 16 up to 256, and so on.
constexpr std::uint64_t prefill_graph_count(const Server& server) {
    const Settings& asked = server.asked;
    std::uint64_t largest = asked.chunked_prefill ? server.chunk : 0;
    if (asked.max_total_tokens != Tokens{0}) largest = lesser(largest, value_of(asked.max_total_tokens));
    if (asked.named_llama_2) largest = lesser<std::uint64_t>(largest, 4096);
    // DeepEP settles the sizes before the chunk is known, and keeps only multiples of 8.
    const bool deepep = asked.exchange == Exchange::deepep;
    largest = Server::given_or(asked.largest_prefill_graph, deepep ? 2048 : largest);
    const auto between = [largest](std::uint64_t from, std::uint64_t to, std::uint64_t step) {
        return (lesser(greater(largest, from), to) - from) / step;
    };
    return between(0, 32, deepep ? 8 : 4) + between(32, 256, 16) + between(256, 512, 32) + between(512, 1024, 64) +
           between(1024, 4096, 256) + between(4096, unlimited, 512);
}

// The most tokens in one forward pass.
constexpr std::uint64_t batch_tokens(const Server& server) {
    const Settings& asked = server.asked;
    if (asked.phases == Phases::decode) {
        return Server::given_or(Sequences{server.requests}, largest_decode_graph(server)) *
               greater(server.drafting.tokens, 1U);
    }
    return asked.chunked_prefill ? server.chunk * asked.attention_dp : value_of(asked.max_prefill_tokens);
}

constexpr double reserved_mebibytes(const Server& server) {
    const Settings& asked = server.asked;
    const bool deepep = asked.exchange == Exchange::deepep;
    const double decoding = real(largest_decode_graph(server));
    double sum = 512 + 1.5 * real(greater<std::uint64_t>(batch_tokens(server), 2048)) + 128 * real(asked.split.ranks());
    if (has_decode_graphs(server)) sum += 2 * decoding;
    if (asked.attention_dp > 1 && asked.phases != Phases::prefill) {
        sum += (decoding > 300 ? 4.5 : 3) * decoding * asked.attention_dp;
    }
    if (has_prefill_graphs(server)) {
        sum += (server.latent() ? 1536 : 8 * real(prefill_graph_count(server))) + (deepep ? 1024 : 0);
    }
    if (server.card() > 60_GiB) sum = greater(sum, 10240.0);
    return sum + (deepep && has_decode_graphs(server) ? 2048 : 0);
}

// A tower lowers the default by its size relative to ViT-L's.
constexpr double tower_factor(const Server& server) {
    const Family& family = server.family;
    const Tower& tower = server.model.tower;
    const double depth = family.has(Quirk::tower_without_layers) ? 0
                         : family.has(Quirk::tower_depth_unread) ? 24
                                                                 : tower.blocks.count;
    const double width = family.has(Quirk::tower_as_wide_as_text) ? server.model.hidden : tower.hidden;
    const double size = family.has(Quirk::tower_unread) ? 1 : depth * width * width / (24.0 * 1024 * 1024);
    return 0.95 * greater(0.8, lesser(1.05, 1 - 0.1 * (size - 1)));
}

constexpr Result<double> static_fraction(const Server& server) {
    if (server.asked.mem_fraction_static != 0) return server.asked.mem_fraction_static;
    const double card = real(server.card() / 1_MiB);
    const double thousandths = (card - reserved_mebibytes(server)) / greater(card, 1.0) * 1000;
    // A large prefill chunk on a small card takes it below 0.
    const double share = (real(whole(thousandths + 0.5)) - real(whole(0.5 - thousandths))) / 1000;
    if (!server.multimodal() || server.asked.phases == Phases::decode) return share;
    if (!server.model.tower) return errors::default_fraction_depends_on_the_tower();
    return share * tower_factor(server);
}

// Set aside from the budget, for images' embeddings and for features on their way to the scheduler.
constexpr Bytes multimodal_reserve(const Server& server) {
    const Settings& asked = server.asked;
    if (!server.multimodal()) return Bytes{0};
    const bool tuned = server.family.has(Quirk::features_on_hopper) && server.hopper() && server.card() >= 60_GiB;
    const bool cached = is_on(asked.image_cache, !tuned);
    const bool streams = tuned && !cached;
    const Bytes features = streams && asked.max_running_requests >= Sequences{400} ? 3_GiB : 1_GiB;
    return (cached ? asked.image_cache_size : Bytes{0}) +
           (is_on(asked.features_on_gpu, streams && asked.nodes == 1) ? features : Bytes{0});
}

// The bytes for all pools, which can be negative. The fraction is of what was free, not of the card.
constexpr double budget_of(const Server& server, const FreeMemory& free, double fraction) {
    // Ranks agree on their free memory through a float32.
    const auto agreed = [&](Bytes size) {
        return server.asked.split.ranks() > 1 ? static_cast<double>(static_cast<float>(value_of(size))) : real(size);
    };
    return agreed(free.after) - agreed(free.before) * (1 - fraction) - real(multimodal_reserve(server));
}

// The collectives' buffers exist by the time that SGLang first looks.
constexpr Bytes estimate_free_before(const Server& server, Bound bound) {
    constexpr Estimate process{0_MiB, 128_MiB, 512_MiB};
    constexpr Estimate nvlink_collectives{512_MiB, 1024_MiB, 2048_MiB};
    constexpr Estimate other_collectives{128_MiB, 256_MiB, 512_MiB};
    constexpr Estimate host_processes{1_GiB, 3_GiB, 6_GiB};
    Bytes taken = (server.gpu.unified() ? host_processes : process).at(bound);
    if (server.asked.split.ranks() > 1) {
        taken +=
            (server.gpu.data_centre && server.gpu.nvidia_from(90) ? nvlink_collectives : other_collectives).at(bound);
    }
    return server.gpu.free_when_idle() - taken;
}

// Activations, graphs and workspaces, for a rank that runs up to `running` requests.
constexpr Bytes estimate_working_memory(const Server& server, std::uint64_t running, Bound bound) {
    PeakLoad load{Sequences{lesser(running, largest_decode_graph(server))},
                  Tokens{batch_tokens(server) / server.asked.attention_dp}};
    load.towers = server.multimodal();
    load.drafted = Tokens{server.drafting.tokens};
    load.expert_peers = server.asked.attention_dp;
    load.graphs = has_decode_graphs(server) || has_prefill_graphs(server);
    return estimate_reserve(server.model, server.asked.split, load, Gpu{}, bound).total();
}

}  // namespace sglang::detail
}  // namespace v0_2
}  // namespace kvsize
