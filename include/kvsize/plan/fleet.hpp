// More GPUs, as an operator would use them: one split that stays within a node if it can, and replicas of it.
#pragma once

#include <cstdint>

#include "kvsize/plan/limits.hpp"

namespace kvsize {
inline namespace v0_2 {

struct Fleet {
    std::uint64_t replicas = 0;  // 0: no split holds a sequence, or the engine is not told how many there are
    Parallelism split;
    Sequences sequences{};  // that each replica serves

    constexpr explicit operator bool() const { return replicas != 0; }
    constexpr std::uint64_t gpus() const { return replicas * split.ranks(); }
};

namespace detail {

inline constexpr std::uint32_t most_gpus_in_a_split = 64;

// The kinds of split, from the one that an operator tries first.
enum class Reach : std::uint8_t { tensor_group, one_node, several_nodes };

inline constexpr Reach reaches[] = {Reach::tensor_group, Reach::one_node, Reach::several_nodes};

constexpr Reach reach_of(const Parallelism& split, bool tensor_parallel) {
    if (split.ranks() > gpus_in_a_node) return Reach::several_nodes;
    return split.pipeline == 1 || !tensor_parallel ? Reach::tensor_group : Reach::one_node;
}

// Cards of a kind can be bought, but a mixed list is all there is, and so is a machine with unified memory unless the
// engine can span several.
constexpr std::uint32_t most_gpus(const Hardware& hardware, bool tensor_parallel) {
    const Gpu& gpu = hardware.gpu();
    const bool alone = gpu.unified() && !(tensor_parallel && gpu.maker == Maker::nvidia);
    return hardware.alike() && !alone ? most_gpus_in_a_split : hardware.count();
}

// Calls `done(const Parallelism&)` for the splits of one reach, fewest GPUs first, until it returns true.
template <class Engine, class Done>
constexpr bool any_split(const Subject& subject, Reach reach, Done done) {
    const ModelView& model = subject.target.model;
    const bool experts = model.any_layer([](const Layer& layer) { return layer.mixture.experts != 0; });
    const bool latent =
        model.any_layer([](const Layer& layer) { return layer.attention.kind == Attention::Kind::latent; });
    const std::uint32_t most = most_gpus(subject.hardware, Engine::tensor_parallel);
    for (std::uint32_t gpus = 1; gpus <= most; gpus += gpus < gpus_in_a_node ? 1 : gpus_in_a_node) {
        const Parallelism plain = Engine::tensor_parallel ? operator_split(model, gpus) : Parallelism{1, gpus};
        if (reach_of(plain, Engine::tensor_parallel) != reach || check(model, plain)) continue;
        if (done(plain)) return true;
        if (plain.tensor == 1) continue;
        // Whole experts need not be cut, and context ranks divide a latent that each tensor rank would hold whole.
        if (experts && done(Parallelism{plain.tensor, plain.pipeline, 1, true})) return true;
        if (latent && done(Parallelism{plain.tensor, plain.pipeline, plain.tensor})) return true;
    }
    return false;
}

// The same subject with enough GPUs for `split`.
template <class Engine>
constexpr Subject with_gpus_for(Subject subject, const Parallelism& split) {
    const Hardware& hardware = subject.hardware;
    const bool enough =
        Engine::tensor_parallel ? hardware.has_room_for(split.ranks()) : split.ranks() <= hardware.count();
    if (!enough) subject.hardware = hardware.with_count(field(split.ranks()));
    return subject;
}

// The fewest GPUs within the nearest reach that holds a sequence at all; among equals, the smallest replicas.
template <class Engine>
constexpr Fleet find_fleet(const Subject& subject, const typename Engine::Settings& asked, const Footprint& footprint) {
    Fleet best;
    const std::uint64_t wanted = value_of(footprint.sequences);
    if (!Engine::tensor_parallel || footprint.pooled || wanted == 0 || !subject.hardware.alike()) return best;
    for (const Reach reach : reaches) {
        any_split<Engine>(subject, reach, [&](const Parallelism& split) {
            if (best && split.ranks() >= best.gpus()) return true;
            typename Engine::Settings trial = asked;
            Engine::apply(Change(split), trial);
            const Subject replica = with_gpus_for<Engine>(subject, split);
            const std::uint64_t each =
                value_of(find_limit<Engine>(replica, trial, Sequences{1}, Sequences{wanted}, Bound::high).value);
            if (each == 0) return false;
            const std::uint64_t replicas = divide_up(wanted, each);
            const Fleet fleet{replicas, split, Sequences{divide_up(wanted, replicas)}};
            if (!best || fleet.gpus() < best.gpus()) best = fleet;
            return false;
        });
        if (best) break;
    }
    return best;
}

}  // namespace detail

}  // namespace v0_2
}  // namespace kvsize
