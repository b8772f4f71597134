// What fits: the generic layout and the weights, on one GPU or several.
#pragma once

#include <cstdint>

#include "kvsize/memory/reserve.hpp"
#include "kvsize/memory/weights.hpp"
#include "kvsize/memory/workload.hpp"

namespace kvsize {
inline namespace v0_2 {

inline constexpr std::uint32_t max_listed_devices = 64;

// Its cache rules, `precision` among them, are members of its own.
struct Deployment : CacheRules {
    Tokens block{1};
    Parallelism split{};

    // The usable memory of each rank, stage after stage. One entry stands for every rank; with none, no verdict.
    Bytes devices[max_listed_devices] = {};
    std::uint32_t device_count = 0;

    bool reserve_given = false;  // otherwise it is estimated
    Bytes reserve{};

    constexpr Deployment& add_device(Bytes usable) {
        if (device_count < max_listed_devices) devices[device_count] = usable;
        ++device_count;
        return *this;
    }
    constexpr Deployment& set_reserve(Bytes on_each_rank) {
        reserve_given = true;
        reserve = on_each_rank;
        return *this;
    }
    constexpr Bytes reserve_for(const ModelView& model) const {
        return reserve_given ? reserve : estimate_reserve(model, split).total();
    }
};

// What each rank of a pipeline stage holds.
struct Stage {
    Bytes weights{};
    Bytes cache{};
    Bytes reserve{};
    Bytes memory{};  // of its smallest device

    constexpr Bytes need() const { return weights + cache + reserve; }
};

struct Plan {
    Stage stages[max_stages] = {};
    Bytes kv{};     // over all sequences and ranks
    Bytes state{};  // likewise

    // The verdict, if there are devices.
    bool fits = false;
    std::uint32_t tightest = 0;  // the stage with the least to spare
    // For a workload of one length, each with the other held. The context stops at the trained one.
    Sequences max_sequences{};
    Tokens max_context{};
};

namespace detail {

constexpr Stage plan_stage(const ModelView& model, const Weights& weights, const Workload& workload,
                           const Deployment& deployment, const CacheLayout& layout, std::uint32_t index) {
    const Parallelism& split = deployment.split;
    Stage stage{weights.on_rank(model, split, index), workload.bytes(layout), deployment.reserve_for(model),
                deployment.devices[0]};
    if (deployment.device_count > 1) {
        stage.memory = too_large;
        for (std::uint32_t rank = 0; rank < split.tensor; ++rank) {
            stage.memory = lesser(stage.memory, deployment.devices[index * split.tensor + rank]);
        }
    }
    return stage;
}

constexpr Sequences most_sequences(const CacheLayout& layout, const Workload& workload, Bytes budget) {
    const Bytes shared = layout.shared_bytes(workload.longest(), workload.prefix());
    const Bytes own = layout.bytes(workload.longest()) - shared;
    if (!fits(shared + own, budget)) return Sequences{0};
    return Sequences{own == Bytes{0} ? unlimited : value_of(budget - shared) / value_of(own)};
}

constexpr Tokens longest_context(const CacheLayout& layout, const Workload& workload, Bytes budget, Tokens limit) {
    if (workload.prefix() == Tokens{0}) return lesser(limit, layout.max_context(budget, workload.sequences()));
    return Tokens{largest(value_of(lesser(limit, layout.max_context(budget))), [&](std::uint64_t tokens) {
        Workload trial(Tokens{tokens}, workload.sequences());
        return fits(trial.share_prefix(workload.prefix()).bytes(layout), budget);
    })};
}

constexpr bool tighter(const Stage& a, const Stage& b) { return a.need() + b.memory > b.need() + a.memory; }

}  // namespace detail

constexpr Result<Plan> plan(const ModelView& model, const Weights& weights, const Workload& workload,
                            const Deployment& deployment) {
    const Parallelism& split = deployment.split;
    if (const Error error = check(model, split)) return error;
    if (const Error error = check(model, weights)) return error;
    if (const Error error = check(workload)) return error;
    if (deployment.device_count > max_listed_devices ||
        (deployment.device_count > 1 && deployment.device_count != split.ranks())) {
        return errors::device_count_must_match_the_split();
    }
    Plan result;
    result.fits = deployment.device_count != 0;
    if (result.fits && workload.uniform()) {
        result.max_sequences = Sequences{detail::unlimited};
        result.max_context = model.context != Tokens{0} ? model.context : Tokens{detail::unlimited};
    }
    for (std::uint32_t i = 0; i < split.pipeline; ++i) {
        const auto layout = detail::stage_layout(model, deployment, deployment.block, split, i);
        if (!layout) return layout.error();
        const Stage stage = result.stages[i] = detail::plan_stage(model, weights, workload, deployment, *layout, i);
        const Bytes state = layout->state_bytes(workload.sequences()) - layout->source_bytes(workload.sequences());
        result.kv += (stage.cache - state) * split.tensor;
        result.state += state * split.tensor;
        result.fits = result.fits && fits(stage.need(), stage.memory);
        if (detail::tighter(stage, result.stages[result.tightest])) result.tightest = i;

        const Bytes budget = stage.memory - (stage.weights + stage.reserve);
        if (!fits(stage.weights + stage.reserve, stage.memory)) {
            result.max_sequences = Sequences{0};
            result.max_context = Tokens{0};
        }
        result.max_sequences = detail::lesser(result.max_sequences, detail::most_sequences(*layout, workload, budget));
        result.max_context = detail::longest_context(*layout, workload, budget, result.max_context);
    }
    return result;
}

// The split with the fewest ranks on which the workload fits, each rank like the deployment's first device; among
// equals, the one with the fewest stages. Context and expert parallelism stay as given. No ranks: nothing fits.
constexpr Result<Parallelism> fewest_gpus(const ModelView& model, const Weights& weights, const Workload& workload,
                                          Deployment deployment) {
    if (const Error error = check(model, deployment.split)) return error;
    if (const Error error = check(model, weights)) return error;
    if (const Error error = check(workload)) return error;
    if (deployment.device_count == 0) return errors::device_count_must_match_the_split();
    deployment.device_count = 1;
    Parallelism& split = deployment.split;
    const auto all_stages_fit = [&] {
        for (std::uint32_t i = split.pipeline; i-- > 0;) {
            const auto layout = detail::stage_layout(model, deployment, deployment.block, split, i);
            if (!layout) return false;
            const Stage stage = detail::plan_stage(model, weights, workload, deployment, *layout, i);
            if (!fits(stage.need(), stage.memory)) return false;
        }
        return true;
    };

    constexpr std::uint32_t most_tensor_ranks = 256;
    Parallelism best{0, 0, split.context, split.expert};
    for (split.tensor = 1; split.tensor <= most_tensor_ranks; ++split.tensor) {
        if (best.ranks() != 0 && split.tensor > best.ranks()) break;
        if (!detail::heads_divide(model, split.tensor) ||
            !detail::context_divides(model, split.tensor, split.context)) {
            continue;
        }
        for (split.pipeline = 1; split.pipeline <= detail::lesser(model.depth(), max_stages); ++split.pipeline) {
            if (best.ranks() != 0 && split.ranks() > best.ranks()) break;
            if (all_stages_fit()) best = split;
        }
    }
    return best;
}

}  // namespace v0_2
}  // namespace kvsize
