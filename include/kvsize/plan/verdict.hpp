// Whether a question fits, on any engine.
#pragma once

#include <cstdint>

#include "kvsize/engines/contract.hpp"

namespace kvsize {
inline namespace v0_2 {

enum class Verdict : std::uint8_t {
    none,  // no memory was stated, or the weights are not known
    fits,
    does_not_fit,
};

// The weights as an engine holds them, which may not be as the checkpoint does.
struct HeldWeights {
    bool known = false;
    bool complete = false;  // these three are as in Weights
    bool estimated = false;
    Bytes stored{};
    WeightFormat format;
};

template <class Engine>
struct Judgement {
    typename Engine::Settings settings{};  // as the engine resolves them
    typename Engine::Details details{};
    Footprint footprint;
    HeldWeights weights;
    Verdict verdict = Verdict::none;
    bool certain = false;  // the verdict is the same at both ends of the estimates' range
    Estimate reserve;      // on the tightest GPU or, with none, on the host

    constexpr bool fits() const { return verdict == Verdict::fits; }
};

namespace detail {

// With unified memory, the host has only what the first GPU leaves of the pool.
constexpr void limit_host(Footprint& footprint, const Hardware& hardware, Bound bound) {
    DeviceUse& host = footprint.host;
    if (hardware.ram != Bytes{0}) host.limit_to(hardware.ram);
    if (hardware.gpu().unified()) host.limit_to(hardware.gpu().shared_pool - footprint.begin()->need());
    if (host.need() != Bytes{0}) host.reserve += system_use(hardware).at(bound);
}

constexpr Verdict verdict_of(const Footprint& footprint, const Subject& subject) {
    // A host's size says nothing about GPUs of unknown size.
    const bool on_gpus = footprint.begin() != footprint.end();
    const bool measured = on_gpus ? footprint.begin()->bounded : footprint.host.bounded;
    bool over = footprint.host.over() != Bytes{0};
    for (const DeviceUse& use : footprint) over = over || use.over() != Bytes{0};
    if (over) return Verdict::does_not_fit;
    if (!measured && !footprint.self_judged) return Verdict::none;
    if (footprint.refusal != nullptr) return Verdict::does_not_fit;
    return subject.target.weights != nullptr || !measured ? Verdict::fits : Verdict::none;
}

// For a subject whose weights are as the engine holds them, at one end of the estimates.
template <class Engine>
constexpr Error evaluate(const Subject& subject, const typename Engine::Settings& resolved, Bound bound,
                         typename Engine::Details& details, Footprint& footprint) {
    const Result<typename Engine::Details> allocated = Engine::allocate(subject, resolved, bound);
    if (!allocated) return allocated.error();
    details = *allocated;
    footprint = Engine::footprint(subject, resolved, details);
    limit_host(footprint, subject.hardware, bound);
    return subject.hardware.has_room_for(footprint.gpu_count()) ? Error{}
                                                                : errors::split_needs_more_gpus_than_there_are();
}

// What a search needs to know of one trial.
struct Outcome {
    Verdict verdict = Verdict::none;
    Sequences sequences{};
    Bytes reserve{};
    bool pooled = false;

    constexpr bool fits() const { return verdict == Verdict::fits; }
    // An engine can start with a pool that is too small for one sequence of its full length.
    constexpr bool serves() const { return fits() && (!pooled || sequences != Sequences{0}); }
};

// Settings that the engine cannot size have no verdict.
template <class Engine>
constexpr Outcome try_resolved(const Subject& subject, const typename Engine::Settings& resolved, Bound bound) {
    typename Engine::Details details{};
    Footprint footprint;
    if (evaluate<Engine>(subject, resolved, bound, details, footprint)) return {};
    const DeviceUse& device = footprint.gpu_count() != 0 ? footprint.tightest() : footprint.host;
    return {verdict_of(footprint, subject), footprint.sequences, device.reserve, footprint.pooled};
}

template <class Engine>
constexpr Outcome try_settings(const Subject& subject, const typename Engine::Settings& settings,
                               Bound bound = Bound::centre) {
    const Result<typename Engine::Settings> resolved = Engine::resolve(subject, settings);
    return resolved ? try_resolved<Engine>(subject, *resolved, bound) : Outcome{};
}

// Calls `use(const Subject&)` with the weights in `format`, which live only as long as that call.
template <class Use>
constexpr Error with_weights(const Subject& subject, const WeightFormat& format, Use use) {
    const Result<Weights> weights = weigh(subject.target.model, format, subject.target.tensors);
    if (!weights) return weights.error();
    Subject converted = subject;
    converted.target.weights = &*weights;
    converted.target.format = format;
    return use(converted);
}

// The same, with the weights as the engine holds them.
template <class Engine, class Use>
constexpr Error as_loaded(const Subject& subject, const typename Engine::Settings& settings, Use use) {
    if (const Error error = check(subject)) return error;
    const Conversion conversion = Engine::conversion(subject.target, settings);
    return conversion.happens ? with_weights(subject, conversion.format, use) : use(subject);
}

template <class Engine>
constexpr Error judge_loaded(const Subject& subject, const typename Engine::Settings& asked,
                             Judgement<Engine>& result) {
    const Result<typename Engine::Settings> resolved = Engine::resolve(subject, asked);
    if (!resolved) return resolved.error();
    result.settings = *resolved;
    if (const Error error = evaluate<Engine>(subject, *resolved, Bound::centre, result.details, result.footprint)) {
        return error;
    }
    result.weights.format = subject.target.format;
    if (const Weights* weights = subject.target.weights) {
        result.weights.known = true;
        result.weights.complete = weights->complete;
        result.weights.estimated = weights->estimated;
        result.weights.stored = weights->stored();
    }
    result.verdict = verdict_of(result.footprint, subject);

    const Outcome low = try_resolved<Engine>(subject, *resolved, Bound::low);
    const Outcome high = try_resolved<Engine>(subject, *resolved, Bound::high);
    const Footprint& footprint = result.footprint;
    result.reserve = {low.reserve, (footprint.gpu_count() != 0 ? footprint.tightest() : footprint.host).reserve,
                      high.reserve};
    result.certain = result.verdict != Verdict::none && low.verdict == result.verdict && high.verdict == result.verdict;
    return {};
}

}  // namespace detail

// The verdict alone, which is all that a `static_assert` needs. `ask` adds the limits and the remedies.
template <class Engine>
constexpr Result<Judgement<Engine>> judge(const Subject& subject, const typename Engine::Settings& settings = {}) {
    Result<Judgement<Engine>> result(InPlace{});
    const Error error = detail::as_loaded<Engine>(subject, settings, [&](const Subject& loaded) {
        return detail::judge_loaded<Engine>(loaded, settings, *result);
    });
    if (error) result.fail(error);
    return result;
}

}  // namespace v0_2
}  // namespace kvsize
