#include "commands/compare_engines.hpp"

#include <kvsize/kvsize.hpp>

namespace calculator {
namespace {

template <class Engine>
EngineCapacity capacity_of(const char* name, const Subject& subject, const std::vector<Tokens>& contexts) {
    EngineCapacity capacity{name, {}, {}, {}, {}};
    for (const Tokens context : contexts) {
        capacity.users.emplace_back();
        if (subject.target.model.beyond_context(context)) continue;
        const Result<Answer<Engine>> answer = ask<Engine>(subject, typename Engine::Settings{context});
        if (!answer) capacity.note = answer.error().message;
        if (!answer || answer->verdict == Verdict::none) continue;
        if (!capacity.weights) capacity.weights = answer->footprint.weights;
        // An engine that leaves layers on the host is not serving from these GPUs alone.
        if (answer->footprint.spills) {
            capacity.users.back() = {Limit<Sequences>::Kind::at_most, Sequences{0}};
            continue;
        }
        capacity.users.back() = answer->max_sequences;
        if (!capacity.max_context) capacity.max_context = answer->max_context;
        if (answer->footprint.refusal != nullptr && capacity.note.empty()) {
            capacity.note = fmt::format("at {}, {}", tokens_text(context), answer->footprint.refusal);
        }
    }
    return capacity;
}

}  // namespace

std::vector<EngineCapacity> capacity_by_engine(const Source& source, const Hardware& hardware,
                                               const std::vector<Tokens>& contexts) {
    const Subject subject(source.checkpoint(), hardware);
    return {capacity_of<generic::Engine>("generic", subject, contexts),
            capacity_of<transformers::Engine>("transformers", subject, contexts),
            capacity_of<llama_cpp::Engine>("llama.cpp", subject, contexts),
            capacity_of<vllm::Engine>("vLLM", subject, contexts),
            capacity_of<sglang::Engine>("SGLang", subject, contexts)};
}

}  // namespace calculator
