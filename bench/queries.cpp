// Queries and searches, each beside the formula that one would write for that model alone.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <kvsize/kvsize.hpp>
#include <random>
#include <vector>

using namespace kvsize;

namespace {

// Lengths that the compiler cannot see and the branch predictor cannot learn, from 1 to 128K.
template <class Query>
void over_lengths(benchmark::State& state, Query query) {
    std::mt19937_64 random(1);
    std::vector<std::uint64_t> lengths(4096);
    for (std::uint64_t& length : lengths) length = 1 + random() % 131'072;
    while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(lengths.size()))) {
        for (const std::uint64_t length : lengths) benchmark::DoNotOptimize(query(length, 1 + length % 8));
    }
}

template <class T>
T opaque(T value) {
    benchmark::DoNotOptimize(value);
    return value;
}

Model deepest() {
    Model model = architecture(Hidden{4096}, Vocab{128'256}, Tokens{131'072}, "gemma3");
    for (std::uint32_t i = 0; i < max_layers; ++i) {
        const Retention retention = i % 4 == 3 ? Retention{} : sliding_window(Tokens{256U << (i % 4)});
        model.add(layers(1, gqa(QueryHeads{32}, KvHeads{8}, HeadDim{128}), retention, gated_mlp(Width{1024 + 32 * i})));
    }
    return model;
}

CacheLayout compressed() {
    const Attention attention = tied_kv(QueryHeads{64}, HeadDim{512}, QueryRank{1024}, Groups{8}, Rank{1024});
    const Retention window = sliding_window(Tokens{128});
    return *cache_layout(
        architecture(Hidden{4096}, Vocab{129'280}, Tokens{0}, layers(20, attention, window, Compression{128}),
                     layers(21, attention, window, Compression{4}, sparse_indexer(Heads{64}, HeadDim{128}))));
}

void llama_formula(benchmark::State& state) {
    const auto row = opaque<std::uint64_t>(131'072);
    over_lengths(state, [row](std::uint64_t tokens, std::uint64_t sequences) { return row * tokens * sequences; });
}

void gemma_formula(benchmark::State& state) {
    const auto full = opaque<std::uint64_t>(81'920);
    const auto sliding = opaque<std::uint64_t>(425'984);
    const auto window = opaque<std::uint64_t>(1024);
    over_lengths(state, [=](std::uint64_t tokens, std::uint64_t sequences) {
        return (full * tokens + sliding * std::min(tokens, window)) * sequences;
    });
}

void hybrid_formula(benchmark::State& state) {
    const auto row = opaque<std::uint64_t>(65'536);
    const auto fixed = opaque<std::uint64_t>(153'944'064);
    over_lengths(state,
                 [=](std::uint64_t tokens, std::uint64_t sequences) { return (row * tokens + fixed) * sequences; });
}

void llama_constant_formula(benchmark::State& state) {
    over_lengths(state, [](std::uint64_t tokens, std::uint64_t sequences) { return 131'072 * tokens * sequences; });
}

void llama_constexpr(benchmark::State& state) {
    over_lengths(state, [](std::uint64_t tokens, std::uint64_t sequences) {
        return cache_bytes<models::Llama3_1_8B>(Tokens{tokens}, Sequences{sequences});
    });
}

void bytes(benchmark::State& state, const CacheLayout& known) {
    const CacheLayout layout = opaque(known);
    over_lengths(state, [&](std::uint64_t tokens, std::uint64_t sequences) {
        return layout.bytes(Tokens{tokens}, Sequences{sequences});
    });
}

void max_sequences(benchmark::State& state, const CacheLayout& known) {
    const CacheLayout layout = opaque(known);
    over_lengths(state, [&](std::uint64_t tokens, std::uint64_t cards) {
        return layout.max_sequences(40_GiB * cards, Tokens{tokens});
    });
}

void max_context(benchmark::State& state, const CacheLayout& known) {
    const CacheLayout layout = opaque(known);
    over_lengths(state, [&](std::uint64_t size, std::uint64_t sequences) {
        return layout.max_context(512_KiB * size, Sequences{sequences});
    });
}

// Each layer's keys and then its values, as an engine whose layers are all alike lays them out.
void offset_formula(benchmark::State& state) {
    const auto row = opaque<std::uint64_t>(2048);
    const auto rows = opaque<std::uint64_t>(131'072);
    over_lengths(state,
                 [=](std::uint64_t tokens, std::uint64_t layer) { return (2 * layer * rows + tokens - 1) * row; });
}

void arena_offset(benchmark::State& state) {
    auto arena = *cache_arena(to_model(model_of<models::Llama3_1_8B>), f16, Tokens{131'072});
    benchmark::DoNotOptimize(arena);
    over_lengths(state, [&](std::uint64_t tokens, std::uint64_t layer) {
        return arena.keys(static_cast<std::uint32_t>(layer)).row_offset(static_cast<std::size_t>(tokens - 1));
    });
}

void pages_formula(benchmark::State& state) {
    const auto block = opaque<std::uint64_t>(16);
    const auto window_pages = opaque<std::uint64_t>(65);
    over_lengths(state, [=](std::uint64_t tokens, std::uint64_t /*sequences*/) {
        return std::min((tokens + block - 1) / block, window_pages);
    });
}

void pool_pages(benchmark::State& state) {
    const PagePool pool = opaque(*page_pool(model_of<models::Gemma3_27B>, f16, Tokens{16}));
    over_lengths(state,
                 [&](std::uint64_t tokens, std::uint64_t /*sequences*/) { return pool.pages(0, Tokens{tokens}); });
}

void offload_search(benchmark::State& state, const Model& model) {
    const Weights weights = *weigh(model, gguf::q4_k_m);
    const auto cards = llama_cpp::Gpus{}.add(24_GiB).add(48_GiB).add(12_GiB).add(24_GiB);
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(llama_cpp::best_offload(model, weights, {Tokens{32'768}}, cards)->gpu_layers);
    }
}

void fewest_gpus_search(benchmark::State& state, const Model& model) {
    const Weights weights = *weigh(model, fp8_blocks());
    const Deployment deployment = Deployment{}.add_device(73_GiB);
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(fewest_gpus(model, weights, {Tokens{65'536}, Sequences{200}}, deployment)->ranks());
    }
}

}  // namespace

BENCHMARK(llama_formula);
BENCHMARK_CAPTURE(bytes, llama, layout_of<models::Llama3_1_8B>);
BENCHMARK(gemma_formula);
BENCHMARK_CAPTURE(bytes, gemma, layout_of<models::Gemma3_27B>);
BENCHMARK(hybrid_formula);
BENCHMARK_CAPTURE(bytes, hybrid, layout_of<models::Qwen3_8_27B>);
BENCHMARK(llama_constant_formula);
BENCHMARK(llama_constexpr);
BENCHMARK_CAPTURE(bytes, paged, *cache_layout(model_of<models::Llama3_1_8B>, f16, Tokens{16}));
BENCHMARK_CAPTURE(bytes, compressed, compressed());
BENCHMARK(offset_formula);
BENCHMARK(arena_offset);
BENCHMARK(pages_formula);
BENCHMARK(pool_pages);
BENCHMARK_CAPTURE(max_sequences, gemma, layout_of<models::Gemma3_27B>);
BENCHMARK_CAPTURE(max_sequences, deepest, *cache_layout(deepest()));
BENCHMARK_CAPTURE(max_sequences, compressed, compressed());
BENCHMARK_CAPTURE(max_context, gemma, layout_of<models::Gemma3_27B>);
BENCHMARK_CAPTURE(max_context, deepest, *cache_layout(deepest()));
BENCHMARK_CAPTURE(max_context, compressed, compressed());
BENCHMARK_CAPTURE(offload_search, deepseek_v3, to_model(model_of<models::DeepSeekV3>))->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(offload_search, deepest, deepest())->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(fewest_gpus_search, deepseek_v3, to_model(model_of<models::DeepSeekV3>))
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(fewest_gpus_search, deepest, deepest())->Unit(benchmark::kMicrosecond);
