// Whole answers, with their limits and remedies. Each card is too small, so that every remedy is searched.
#include <benchmark/benchmark.h>

#include <kvsize/kvsize.hpp>
#include <kvsize/names.hpp>
#include <kvsize/plan/best_format.hpp>
#include <type_traits>

using namespace kvsize;

namespace {

struct Question {
    const char* name;
    ModelView model;
    Gpu gpu;
};

constexpr Question questions[] = {{"Llama 3.1 8B", model_of<models::Llama3_1_8B>, gpus::rtx_4080},
                                  {"Gemma 3 27B", model_of<models::Gemma3_27B>, gpus::rtx_4090},
                                  {"DeepSeek V3", model_of<models::DeepSeekV3>, gpus::h100}};

template <class Engine>
void answer(benchmark::State& state) {
    const auto& [name, model, gpu] = questions[state.range()];
    state.SetLabel(name);
    typename Engine::Settings settings{Tokens{131'072}};
    WeightFormat format = bf16;
    if constexpr (std::is_same_v<Engine, llama_cpp::Engine>) {
        settings.fit = false;
        format = gguf::q8_0;
    }
    const Result<Weights> weights = weigh(model, format);
    const Subject subject{Checkpoint(model, *weights, format), gpu};
    while (state.KeepRunning()) {
        const auto result = ask<Engine>(subject, settings);
        if (!result || result->fits()) state.SkipWithError(result ? "it fits" : result.error().message);
        benchmark::DoNotOptimize(&result);
    }
}

void each_question(benchmark::internal::Benchmark* timed) {
    timed->DenseRange(0, std::size(questions) - 1)->Unit(benchmark::kMicrosecond);
}

// What a machine can run: the best format of every model in the catalogue.
void shortlist(benchmark::State& state, const Gpu& gpu, Bytes ram) {
    Hardware hardware(gpu);
    hardware.ram = ram;
    while (state.KeepRunning()) {
        for (const CatalogEntry& entry : catalog) {
            const Result<Weights> weights = weigh(entry.model, entry.format);
            if (!weights) continue;
            const Tokens context_of_model = entry.model.within_context(Tokens{8192});
            benchmark::DoNotOptimize(
                best_format({entry.model, *weights, entry.format}, hardware, context_of_model).runs);
        }
    }
}

}  // namespace

BENCHMARK_TEMPLATE(answer, generic::Engine)->Apply(each_question);
BENCHMARK_TEMPLATE(answer, transformers::Engine)->Apply(each_question);
BENCHMARK_TEMPLATE(answer, llama_cpp::Engine)->Apply(each_question);
BENCHMARK_TEMPLATE(answer, vllm::Engine)->Apply(each_question);
BENCHMARK_TEMPLATE(answer, sglang::Engine)->Apply(each_question);
BENCHMARK_CAPTURE(shortlist, rtx_4080, gpus::rtx_4080, 64_GiB)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(shortlist, h100, gpus::h100, 0_GiB)->Unit(benchmark::kMillisecond);
