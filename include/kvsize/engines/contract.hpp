// What an engine is given, and what it supplies. plan/ does the rest, once for all of them.
//
// struct Engine {
//     using Settings = ...;  // its own, with its own defaults
//     using Details = ...;   // its own figures
//     static constexpr bool tensor_parallel = ...;  // otherwise it gives each GPU whole layers
//
//     // The format that it turns this checkpoint's weights into, if it does not keep them as they are.
//     static constexpr Conversion conversion(const Checkpoint&, const Settings&);
//     // Settles what it would choose for itself. Settings that it has resolved resolve to themselves.
//     static constexpr Result<Settings> resolve(const Subject&, Settings);
//     static constexpr Result<Details> allocate(const Subject&, const Settings&, Bound);
//     static constexpr Footprint footprint(const Subject&, const Settings&, const Details&);
//     // False if it has no such setting, or the settings are so already.
//     static constexpr bool apply(const Change&, Settings&);
// };
#pragma once

#include <cstdint>

#include "kvsize/hardware/hardware.hpp"
#include "kvsize/memory/checkpoint.hpp"
#include "kvsize/memory/estimate.hpp"
#include "kvsize/memory/footprint.hpp"

namespace kvsize {
inline namespace v0_2 {

struct Subject {
    Checkpoint target;
    Hardware hardware;
    const Checkpoint* draft = nullptr;  // the model that speculates for the target, if it is a separate one

    constexpr Subject(const Checkpoint& checkpoint, const Hardware& machine = {})
        : target(checkpoint), hardware(machine) {}
};

constexpr Error check(const Subject& subject) {
    if (const Error error = check(subject.hardware)) return error;
    if (const Error error = check(subject.target)) return error;
    return subject.draft != nullptr ? check(*subject.draft) : Error{};
}

struct Conversion {
    bool happens = false;
    WeightFormat format;

    constexpr Conversion() = default;
    constexpr explicit Conversion(const WeightFormat& to) : happens(true), format(to) {}
};

// One change to a question, in terms that all engines share. Only the field that its kind names is read.
struct Change {
    enum class Kind : std::uint8_t {
        context,
        sequences,
        eight_bit_cache,
        utilization,
        weights,  // an engine accepts this only if it can quantize to that format as it loads
        offload,  // let the engine choose what stays on the host
        split,
    };

    Kind kind = Kind::context;
    Tokens context{};
    Sequences sequences{};
    double utilization = 0;
    WeightFormat weights;
    Parallelism split;

    constexpr explicit Change(Kind without_value) : kind(without_value) {}
    constexpr explicit Change(Tokens to) : context(to) {}
    constexpr explicit Change(Sequences to) : kind(Kind::sequences), sequences(to) {}
    constexpr explicit Change(double to) : kind(Kind::utilization), utilization(to) {}
    constexpr explicit Change(const WeightFormat& to) : kind(Kind::weights), weights(to) {}
    constexpr explicit Change(const Parallelism& to) : kind(Kind::split), split(to) {}
};

// What the operating system takes of Hardware::ram: from a bare server's share to that of a desktop with a browser
// open. A small machine runs a lighter system, and a pool of unified memory is net of the system already.
constexpr Estimate system_use(const Hardware& hardware) {
    const Bytes ram = hardware.ram_holds_system && !hardware.gpu().unified() ? hardware.ram : Bytes{0};
    return {detail::lesser(512_MiB, ram / 8), detail::lesser(2_GiB, ram / 4), detail::lesser(4_GiB, ram / 2)};
}

inline constexpr std::uint32_t gpus_in_a_node = 8;

// How an operator divides a model among `gpus`: tensor ranks as far as the heads and one node allow, and then stages.
constexpr Parallelism operator_split(const ModelView& model, std::uint32_t gpus) {
    std::uint32_t tensor = gpus_in_a_node;
    while (tensor > 1 && (gpus % tensor != 0 || !detail::heads_divide(model, tensor))) tensor /= 2;
    return {tensor, gpus / tensor};
}

namespace detail {

// Gives a split that names no ranks all of the GPUs.
constexpr void spread(Parallelism& split, const Subject& subject) {
    if (split.ranks() != 1 || subject.hardware.count() <= 1) return;
    const Parallelism usual = operator_split(subject.target.model, subject.hardware.count());
    split.tensor = usual.tensor;
    split.pipeline = usual.pipeline;
}

// For `apply`: whether that changed anything.
template <class T>
constexpr bool assign(T& setting, const T& value) {
    const bool differs = setting != value;
    setting = value;
    return differs;
}

// Where the weights are not known, an engine can still size its cache.
inline constexpr Weights no_weights{};

constexpr const Weights& weights_or_none(const Checkpoint& checkpoint) {
    return checkpoint.weights != nullptr ? *checkpoint.weights : no_weights;
}

}  // namespace detail

}  // namespace v0_2
}  // namespace kvsize
