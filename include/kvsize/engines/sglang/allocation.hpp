// The pools that SGLang makes of its budget.
#pragma once

#include <cstdint>

#include "kvsize/engines/sglang/cells.hpp"
#include "kvsize/engines/sglang/refusals.hpp"
#include "kvsize/engines/sglang/weights.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace sglang {

// What each rank of one pipeline stage holds.
struct Stage {
    Bytes weights{};
    Bytes kv{};
    Bytes state{};
};

// The counts are those of the start-up log, which are for one attention-DP rank.
struct Allocation {
    const char* refusal = nullptr;  // why SGLang would not start
    bool has_pools = false;         // otherwise the sizes are one request's

    double mem_fraction_static = 0;
    Tokens chunked_prefill_size{};  // 0 where prefill is not chunked
    Tokens page_size{};
    Tokens context_length{};
    Precision cache;

    Tokens max_total_num_tokens{};
    Tokens swa_tokens{};  // 0 where there is one pool
    std::uint64_t mamba_slots = 0;
    Sequences max_running_requests{};
    Sequences at_full_length{};  // how many of those the pools hold, if each is as long as the context
    Tokens host_cache_tokens{};

    // On each rank. The last two are outside the budget.
    Bytes free_before_loading{};
    Bytes host_cache{};
    Bytes request_table{};
    Bytes working_memory{};
    Stage stages[max_stages] = {};
};

namespace detail {

class Allocator {
public:
    constexpr Allocator(const Server& server, Allocation& result) : server_(server), asked_(server.asked), a_(result) {}

    // Sets the counts, or says why there are none.
    constexpr const char* size_pools(double budget) {
        if (budget <= 0) return "the weights leave nothing for the cache within mem-fraction-static";
        if (server_.shapes.state) {
            const StatePool pool = size_state_pool(server_, budget);
            a_.mamba_slots = pool.slots;
            budget -= pool.charged;
            if (pool.slots < slots_per_request(server_)) return "the state pool is too small for one request";
            if (budget <= 0) return "the state pool leaves nothing for the cache";
        }
        if (const char* refusal = size_token_pools(real(whole(budget)))) return refusal;

        const std::uint64_t tokens = value_of(a_.max_total_num_tokens);
        const std::uint64_t by_pool = whole(real(tokens) / real(value_of(server_.context)) * 512);
        const auto by_default = lesser<std::uint64_t>(greater<std::uint64_t>(by_pool, 2048), 4096);
        std::uint64_t running = lesser(server_.requests != 0 ? server_.requests_on_rank() : by_default, tokens / 2);
        if (server_.shapes.state) running = lesser(running, a_.mamba_slots / slots_per_request(server_));
        a_.max_running_requests = Sequences{running};

        std::uint64_t held = lesser(running, a_.max_total_num_tokens / server_.context);
        if (server_.two_pools()) held = lesser(held, a_.swa_tokens / kept_by_window());
        a_.at_full_length = Sequences{held};
        return running == 0 ? "the pool is too small for one request" : nullptr;
    }

    constexpr void count_bytes() {
        // Each pool has one page or slot more, for padding. Without pools, the sizes are one request's.
        const std::uint64_t full = value_of(a_.has_pools ? a_.max_total_num_tokens + a_.page_size : server_.context);
        const std::uint64_t sliding =
            value_of(a_.has_pools ? round_up(a_.swa_tokens, a_.page_size) + a_.page_size : kept_by_window());
        const std::uint64_t rows = value_of(a_.max_running_requests) + 1;
        const Bytes sliding_map{a_.swa_tokens != Tokens{0} ? sizeof(std::int64_t) * full : 0};
        const StateSizes state(server_);
        for (std::uint32_t i = 0; i < asked_.split.pipeline; ++i) {
            const Cell cell = cells_of(server_, server_.layers_of(i)).allocated;
            const std::uint64_t layers = state_layers(server_, i);
            a_.stages[i].kv = cell.bytes(full, sliding) + sliding_map;
            a_.stages[i].state = (state.slot * (a_.has_pools ? a_.mamba_slots + 1 : 1) + state.undo * rows) * layers;
            if (asked_.host_cache && a_.has_pools) add_host_cache(cell, state.slot * layers);
        }
        const std::uint64_t row = value_of(server_.context) + server_.decode_ahead();
        a_.request_table = Bytes{sizeof(std::int32_t)} * row * (rows + incoming_requests(server_));
    }

private:
    constexpr std::uint64_t whole_pages(double tokens) const { return whole(tokens) / server_.page * server_.page; }

    constexpr Tokens kept_by_window() const {
        return lesser(server_.context, server_.shapes.window.span + a_.page_size);
    }

    // Where the number of requests bounds what windows can hold, that is the sliding pool. Otherwise this is 0.
    constexpr std::uint64_t sliding_bound() const {
        const bool applies = !server_.caches_prefixes() && server_.requests != 0 && !server_.pooled_layers();
        if (!applies || !server_.two_pools() || !asked_.chunked_prefill) return 0;
        constexpr std::uint64_t steps_between_evictions = 128;
        const std::uint64_t request = server_.window() + server_.page +
                                      steps_between_evictions * greater(server_.drafting.tokens, 1U) +
                                      server_.decode_ahead();
        const std::uint64_t in_flight = (server_.overlaps() ? 2 : 1) * server_.chunk + server_.page;
        return round_up(saturating_add(saturating_multiply(request, server_.requests_on_rank()), in_flight),
                        server_.page);
    }

    constexpr const char* size_token_pools(double budget) {
        const double by_default = server_.pooled_layers() ? 0.1 : 0.8;
        const double ratio = asked_.swa_full_tokens_ratio != 0 ? asked_.swa_full_tokens_ratio : by_default;
        const std::uint64_t bound = sliding_bound();
        std::uint64_t room = unlimited;
        for (std::uint32_t i = 0; i < asked_.split.pipeline; ++i) {
            const Cell cell = cells_of(server_, server_.layers_of(i)).charged;
            const double each = cell.full + (bound != 0 ? 0 : ratio * cell.sliding);
            if (each != 0) room = lesser(room, whole_pages((budget - cell.fixed - real(bound) * cell.sliding) / each));
        }
        if (room == unlimited) room = Server::given_or(asked_.max_total_tokens, value_of(server_.context));
        const std::uint64_t limit = lesser(room, Server::given_or(asked_.max_total_tokens, room));
        const std::uint64_t tokens = whole_pages(real(limit));
        a_.max_total_num_tokens = Tokens{tokens};
        if (tokens == 0) {
            return bound != 0 ? "the sliding pool leaves nothing for the full one" : "the pool has no room for a page";
        }
        if (!server_.two_pools()) return nullptr;
        if (bound != 0) {
            a_.swa_tokens = Tokens{limit < room ? lesser(bound, limit) : bound};
            return nullptr;
        }
        a_.swa_tokens = Tokens{whole_pages(real(tokens) * ratio)};
        return value_of(a_.swa_tokens) <= server_.window() + server_.page ? "the sliding pool is smaller than a window"
                                                                          : nullptr;
    }

    // A stated size is shared among the pools as their bytes on the GPU are, and indexers' keys come on top of it.
    constexpr void add_host_cache(const Cell& cell, Bytes state_slot) {
        const double full = real(value_of(a_.max_total_num_tokens) + server_.page);
        const double on_gpu = full * cell.full + real(value_of(a_.swa_tokens) + server_.page) * cell.sliding +
                              real(state_slot * (a_.mamba_slots + 1));
        const bool stated = asked_.hicache_gigabytes != 0;
        const double ratio =
            stated ? asked_.hicache_gigabytes * 1e9 / (on_gpu - full * cell.indexers) : asked_.hicache_ratio;
        const Tokens tokens{whole_pages((stated ? full : full - real(server_.page)) * ratio) + server_.page};
        a_.host_cache_tokens = a_.host_cache_tokens == Tokens{0} ? tokens : lesser(a_.host_cache_tokens, tokens);
        a_.host_cache = greater(a_.host_cache, Bytes{whole(on_gpu * ratio)});
    }

    const Server& server_;
    const Settings& asked_;
    Allocation& a_;
};

// Every rank goes by the one with the least left.
constexpr FreeMemory load_weights(const Server& server, Bound bound, Allocation& a) {
    const FreeMemory& measured = server.asked.free_memory;
    Bytes most{};
    for (std::uint32_t i = 0; i < server.asked.split.pipeline; ++i) {
        a.stages[i].weights = weights_on_rank(server, i);
        most = greater(most, a.stages[i].weights);
    }
    if (measured) {
        for (std::uint32_t i = 0; i < server.asked.split.pipeline; ++i) {
            a.stages[i].weights = measured.before - measured.after - (most - a.stages[i].weights);
        }
        return measured;
    }
    if (server.subject.hardware.count() == 0) return {};
    const Bytes before = estimate_free_before(server, bound);
    a.working_memory = loading_fragments.at(bound) + rotary_table(server);
    return {before, before - most - a.working_memory};
}

}  // namespace detail

// For a checkpoint whose weights are as SGLang holds them. `ask<sglang::Engine>` sees to that.
constexpr Result<Allocation> allocate(const Subject& subject, const Settings& settings, Bound bound = Bound::centre) {
    if (const Error error = check(subject)) return error;
    if (const Error error = detail::check(subject.target.model, settings)) return error;
    const Result<Family> family = family_of(subject.target.model);
    if (!family) return family.error();
    const detail::Server server(subject, settings, *family);
    if (const Error error = detail::check(server)) return error;
    const Result<double> fraction = detail::static_fraction(server);
    if (!fraction) return fraction.error();

    Allocation a;
    a.mem_fraction_static = *fraction;
    if (settings.chunked_prefill) a.chunked_prefill_size = Tokens{server.chunk};
    a.page_size = Tokens{server.page};
    a.context_length = server.context;
    a.cache = server.pooled_layers() ? fp8 : detail::cache_precision(server);
    a.refusal = detail::early_refusal(server);
    const FreeMemory free = detail::load_weights(server, bound, a);
    a.free_before_loading = free.before;

    detail::Allocator allocator(server, a);
    const bool known = settings.free_memory || (subject.hardware.count() != 0 && subject.target.weights != nullptr);
    if (known && a.refusal == nullptr) {
        a.refusal = allocator.size_pools(detail::budget_of(server, free, *fraction));
        a.has_pools = a.refusal == nullptr;
    }
    allocator.count_bytes();
    const auto running = detail::greater<std::uint64_t>(value_of(a.max_running_requests), 1);
    a.working_memory += detail::estimate_working_memory(server, running, bound);
    return a;
}

}  // namespace sglang
}  // namespace v0_2
}  // namespace kvsize
