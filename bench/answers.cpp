// Whole answers, with their limits and remedies. Each card is too small, so that every remedy is searched.
#include <benchmark/benchmark.h>

#include <kvsize/kvsize.hpp>
#include <kvsize/names.hpp>
#include <kvsize/plan/best_format.hpp>

using namespace kvsize;

namespace {

template <class Engine>
void answer(benchmark::State& state, const ModelView& model, const WeightFormat& format, const Gpu& gpu,
            const typename Engine::Settings& settings) {
    const Result<Weights> weights = weigh(model, format);
    const Subject subject{Checkpoint(model, *weights, format), gpu};
    while (state.KeepRunning()) {
        const auto result = ask<Engine>(subject, settings);
        if (!result || result->fits()) state.SkipWithError(result ? "it fits" : result.error().message);
        benchmark::DoNotOptimize(&result);
    }
}

constexpr Tokens context{131'072};

void ask_generic(benchmark::State& state, const ModelView& model, const Gpu& gpu) {
    answer<generic::Engine>(state, model, bf16, gpu, {});
}

void ask_transformers(benchmark::State& state, const ModelView& model, const Gpu& gpu) {
    answer<transformers::Engine>(state, model, bf16, gpu, {context});
}

void ask_vllm(benchmark::State& state, const ModelView& model, const Gpu& gpu) {
    answer<vllm::Engine>(state, model, bf16, gpu, {context});
}

void ask_llama_cpp(benchmark::State& state, const ModelView& model, const Gpu& gpu) {
    llama_cpp::Engine::Settings settings(context);
    settings.fit = false;
    answer<llama_cpp::Engine>(state, model, gguf::q8_0, gpu, settings);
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

BENCHMARK_CAPTURE(ask_generic, llama_8b, model_of<models::Llama3_1_8B>, gpus::rtx_4080)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(ask_generic, gemma_27b, model_of<models::Gemma3_27B>, gpus::rtx_4090)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(ask_generic, deepseek_v3, model_of<models::DeepSeekV3>, gpus::h100)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(ask_transformers, llama_8b, model_of<models::Llama3_1_8B>, gpus::rtx_4080)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(ask_transformers, gemma_27b, model_of<models::Gemma3_27B>, gpus::rtx_4090)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(ask_transformers, deepseek_v3, model_of<models::DeepSeekV3>, gpus::h100)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(ask_vllm, llama_8b, model_of<models::Llama3_1_8B>, gpus::rtx_4080)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(ask_vllm, gemma_27b, model_of<models::Gemma3_27B>, gpus::rtx_4090)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(ask_vllm, deepseek_v3, model_of<models::DeepSeekV3>, gpus::h100)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(ask_llama_cpp, llama_8b, model_of<models::Llama3_1_8B>, gpus::rtx_4080)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(ask_llama_cpp, gemma_27b, model_of<models::Gemma3_27B>, gpus::rtx_4090)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(ask_llama_cpp, deepseek_v3, model_of<models::DeepSeekV3>, gpus::h100)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(shortlist, rtx_4080, gpus::rtx_4080, 64_GiB)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(shortlist, h100, gpus::h100, 0_GiB)->Unit(benchmark::kMillisecond);
