// The question the other way round: in what form a model can run on a given machine.
#pragma once

#include <type_traits>

#include "kvsize/engines/generic/engine.hpp"
#include "kvsize/engines/llama_cpp/engine.hpp"
#include "kvsize/plan/ask.hpp"

namespace kvsize {
inline namespace v0_2 {

struct Candidate {
    bool runs = false;
    bool certain = false;
    bool by_llama_cpp = false;  // otherwise by the generic layout
    WeightFormat format;
    Bytes weights{};
    Bytes on_host{};  // if the GPUs do not hold it all
    Limit<Tokens> max_context;
};

namespace detail {

// Keeps the first form that certainly fits or, failing that, the first that probably does.
template <class Engine>
constexpr void consider(const Subject& subject, Tokens context, Candidate& best) {
    if (best.certain) return;
    const typename Engine::Settings settings{context};
    static_cast<void>(as_loaded<Engine>(subject, settings, [&](const Subject& loaded) {
        Judgement<Engine> judged;
        const Error error = judge_loaded<Engine>(loaded, settings, judged);
        // Without Hardware::ram, nothing is known of what the host can take.
        const bool unbounded = judged.footprint.spills && !judged.footprint.host.bounded;
        if (error || !judged.fits() || unbounded || (best.runs && !judged.certain)) return error;
        best.runs = true;
        best.certain = judged.certain;
        best.by_llama_cpp = std::is_same_v<Engine, llama_cpp::Engine>;
        best.format = judged.weights.format;
        best.weights = judged.footprint.weights;
        best.on_host = judged.footprint.spills ? judged.footprint.host.need() : Bytes{0};
        best.max_context = longest_context<Engine>(loaded, judged);
        return error;
    }));
}

template <class Engine>
constexpr void consider_smaller(const Subject& subject, const gguf::Mix& mix, Tokens context, Candidate& best) {
    if (best.certain) return;
    static_cast<void>(with_weights(subject, mix, [&](const Subject& smaller) {
        const Weights& own = *subject.target.weights;
        // A mix leaves out the towers, and that alone does not make it the smaller.
        if (smaller.target.weights->loaded() < own.loaded() - own.towers) consider<Engine>(smaller, context, best);
        return Error{};
    }));
}

}  // namespace detail

// A checkpoint as it is, for one sequence of `context`. What the GPUs cannot hold may go to a host of known size.
constexpr Candidate runs_as_it_is(const Checkpoint& checkpoint, const Hardware& hardware, Tokens context) {
    Candidate best;
    if (checkpoint.model.beyond_context(context)) return best;
    const Subject subject(checkpoint, hardware);
    if (checkpoint.format.kind == WeightFormat::Kind::mix) {
        detail::consider<llama_cpp::Engine>(subject, context, best);
    } else {
        detail::consider<generic::Engine>(subject, context, best);
    }
    return best;
}

// The largest of the checkpoint's own format and the usual GGUF mixes that the GPUs hold. Failing that, a 4-bit or
// 3-bit one that llama.cpp divides between them and the host.
constexpr Candidate best_format(const Checkpoint& checkpoint, const Hardware& hardware, Tokens context) {
    Candidate best;
    if (checkpoint.weights == nullptr || checkpoint.model.beyond_context(context)) return best;
    const Subject subject(checkpoint, hardware);
    detail::consider<generic::Engine>(subject, context, best);
    // No other mix improves on experts that were trained in MXFP4.
    if (checkpoint.format.packing == packings::mxfp4) {
        detail::consider_smaller<generic::Engine>(subject, gguf::mxfp4_moe, context, best);
    }
    const gguf::Mix* const mixes[] = {&gguf::q8_0, &gguf::q6_k, &gguf::q5_k_m, &gguf::q4_k_m, &gguf::q3_k_m};
    for (const gguf::Mix* mix : mixes) detail::consider_smaller<generic::Engine>(subject, *mix, context, best);
    if (best.runs || hardware.count() == 0 || hardware.ram == Bytes{0}) return best;

    if (checkpoint.format.packing.bits == 4) detail::consider<llama_cpp::Engine>(subject, context, best);
    detail::consider_smaller<llama_cpp::Engine>(subject, gguf::q4_k_m, context, best);
    detail::consider_smaller<llama_cpp::Engine>(subject, gguf::q3_k_m, context, best);
    return best;
}

}  // namespace v0_2
}  // namespace kvsize
