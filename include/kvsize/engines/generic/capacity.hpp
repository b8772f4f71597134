// What fits: the generic layout and the weights, on one GPU or several.
#pragma once

#include <cstdint>

#include "kvsize/memory/reserve.hpp"
#include "kvsize/memory/weights.hpp"
#include "kvsize/memory/workload.hpp"

namespace kvsize {
inline namespace v0_2 {

inline constexpr std::uint32_t max_listed_devices = 64;

// How a model is served: the rules of its cache, its split, and the devices that hold it.
struct Deployment : CacheRules {
    Tokens block{1};
    Parallelism split{};

    // The usable memory of each rank, stage after stage. One entry stands for every rank; with none, no verdict.
    Bytes devices[max_listed_devices] = {};
    std::uint32_t device_count = 0;
    bool layers_follow_memory = false;  // with a device for each stage, a larger one takes more layers

    bool reserve_given = false;  // otherwise it is estimated
    Bytes reserve{};
    Gpu gpu{};  // what kind the devices are, for the estimate
    Bound bound = Bound::centre;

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

    constexpr LayerRange layers_of(std::uint32_t stage, std::uint32_t depth) const {
        const bool uneven = layers_follow_memory && device_count > 1 && device_count == split.pipeline;
        if (!uneven) return stage_layers(depth, split.pipeline, stage);
        const auto mebibytes = [&](std::uint32_t i) { return detail::divide_up(value_of(devices[i]), 1U << 20U); };
        std::uint64_t total = 1;
        for (std::uint32_t i = 0; i < device_count; ++i) total += mebibytes(i);
        LayerRange range;
        std::uint64_t so_far = 0;
        for (std::uint32_t i = 0; i <= stage; ++i) {
            so_far += mebibytes(i);
            const std::uint32_t share = detail::field((so_far * depth + total / 2) / total);
            // Every stage has a layer.
            range = {range.end, detail::lesser(detail::greater(share, range.end + 1), depth - (device_count - 1 - i))};
        }
        return range;
    }

    // An engine takes a long prompt a chunk at a time, and samples for at most so many sequences in one step.
    constexpr Bytes reserve_for(const ModelView& model, const Workload& workload = Tokens{8192},
                                bool with_towers = true) const {
        if (reserve_given) return reserve;
        const std::uint64_t chunk = gpu.data_centre ? 8192 : 2048;
        const std::uint64_t tokens =
            detail::saturating_multiply(value_of(workload.longest()), value_of(workload.sequences()));
        PeakLoad load{detail::lesser(workload.sequences(), Sequences{1024}), Tokens{detail::lesser(tokens, chunk)}};
        load.towers = with_towers;
        return estimate_reserve(model, split, load, gpu, bound).total();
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

constexpr Bytes reserve_of(const ModelView& model, const Weights& weights, const Workload& workload,
                           const Deployment& deployment) {
    return deployment.reserve_for(model, workload, weights.towers != Bytes{0});
}

constexpr Result<CacheLayout> stage_layout(const ModelView& model, const Deployment& deployment, std::uint32_t index) {
    return range_layout(model, deployment, deployment.block, deployment.split,
                        deployment.layers_of(index, model.depth()));
}

constexpr Stage plan_stage(const ModelView& model, const Weights& weights, const Workload& workload,
                           const Deployment& deployment, const CacheLayout& layout, std::uint32_t index) {
    const Parallelism& split = deployment.split;
    Stage stage{weights.on_rank(model, split, index, deployment.layers_of(index, model.depth())),
                workload.bytes(layout), reserve_of(model, weights, workload, deployment), deployment.devices[0]};
    if (deployment.device_count > 1) {
        stage.memory = too_large;
        for (std::uint32_t rank = 0; rank < split.tensor; ++rank) {
            stage.memory = lesser(stage.memory, deployment.devices[index * split.tensor + rank]);
        }
    }
    return stage;
}

constexpr bool tighter(const Stage& a, const Stage& b) { return a.need() + b.memory > b.need() + a.memory; }

// A plan without its limits.
constexpr Result<Plan> place(const ModelView& model, const Weights& weights, const Workload& workload,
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
    for (std::uint32_t i = 0; i < split.pipeline; ++i) {
        const Result<CacheLayout> layout = stage_layout(model, deployment, i);
        if (!layout) return layout.error();
        const Stage stage = result.stages[i] = plan_stage(model, weights, workload, deployment, *layout, i);
        const Bytes state = layout->state_bytes(workload.sequences()) - layout->source_bytes(workload.sequences());
        result.kv += (stage.cache - state) * split.tensor;
        result.state += state * split.tensor;
        result.fits = result.fits && fits(stage.need(), stage.memory);
        if (tighter(stage, result.stages[result.tightest])) result.tightest = i;
    }
    return result;
}

}  // namespace detail

constexpr Result<Plan> plan(const ModelView& model, const Weights& weights, const Workload& workload,
                            const Deployment& deployment) {
    Result<Plan> result = detail::place(model, weights, workload, deployment);
    if (!result || deployment.device_count == 0 || !workload.uniform()) return result;
    std::uint64_t most = detail::unlimited;
    std::uint64_t longest = model.context != Tokens{0} ? value_of(model.context) : detail::unlimited;
    for (std::uint32_t i = 0; i < deployment.split.pipeline; ++i) {
        const CacheLayout layout = *detail::stage_layout(model, deployment, i);
        const Stage& stage = result->stages[i];
        const auto holds = [&](Tokens tokens, Sequences sequences) {
            const Workload trial = Workload(tokens, sequences).share_prefix(workload.prefix());
            return fits(stage.weights + trial.bytes(layout) + detail::reserve_of(model, weights, trial, deployment),
                        stage.memory);
        };
        most = detail::largest_around(value_of(workload.sequences()), most,
                                      [&](std::uint64_t n) { return holds(workload.longest(), Sequences{n}); });
        longest = detail::largest_around(value_of(workload.longest()), longest,
                                         [&](std::uint64_t n) { return holds(Tokens{n}, workload.sequences()); });
    }
    result->max_sequences = Sequences{most};
    result->max_context = Tokens{longest};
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
    const Deployment asked = deployment;
    const auto reserve_with = [&](std::uint32_t stages) {
        Deployment trial = asked;
        trial.split.tensor = split.tensor;
        trial.split.pipeline = stages;
        return detail::reserve_of(model, weights, workload, trial);
    };
    const auto all_stages_fit = [&](Bytes reserve) {
        deployment.set_reserve(reserve);
        for (std::uint32_t i = split.pipeline; i-- > 0;) {
            const Result<CacheLayout> layout = detail::stage_layout(model, deployment, i);
            if (!layout) return false;
            const Stage stage = detail::plan_stage(model, weights, workload, deployment, *layout, i);
            if (!fits(stage.need(), stage.memory)) return false;
        }
        return true;
    };

    const std::uint32_t most_stages = detail::lesser(model.depth(), max_stages);
    constexpr std::uint32_t most_tensor_ranks = 256;
    Parallelism best{0, 0, split.context, split.expert};
    for (split.tensor = 1; split.tensor <= most_tensor_ranks; ++split.tensor) {
        if (best.ranks() != 0 && split.tensor > best.ranks()) break;
        if (!detail::heads_divide(model, split.tensor) ||
            !detail::context_divides(model, split.tensor, split.context)) {
            continue;
        }
        // For a model of many kinds of layer an estimate is most of the work, so the least one rules most splits out.
        const Bytes least = reserve_with(most_stages);
        for (split.pipeline = 1; split.pipeline <= most_stages; ++split.pipeline) {
            if (best.ranks() != 0 && split.ranks() > best.ranks()) break;
            if (all_stages_fit(least) && !check(model, split) && all_stages_fit(reserve_with(split.pipeline))) {
                best = split;
            }
        }
    }
    return best;
}

}  // namespace v0_2
}  // namespace kvsize
