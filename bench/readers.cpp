// The readers, in process. BENCHMARK_GGUF can name a file to read in place of a made-up one.
#include <benchmark/benchmark.h>

#include <cstdlib>
#include <kvsize/io.hpp>

#include "support/files.hpp"

#ifdef WITH_GGML
#include <gguf.h>
#endif

namespace {

std::filesystem::path large_vocabulary() {
    if (const char* path = std::getenv("BENCHMARK_GGUF")) return path;
    static const support::TemporaryFolder folder;
    support::Gguf gguf = support::gguf_metadata("qwen2", 24);
    gguf.words("tokenizer.ggml.tokens", 151'936).words("tokenizer.ggml.merges", 151'679);
    for (int i = 0; i < 24; ++i) support::add_gguf_layer(gguf, i);
    return folder.write("model.gguf", gguf.file());
}

void gguf_kvsize(benchmark::State& state) {
    const std::filesystem::path path = large_vocabulary();
    while (state.KeepRunning()) benchmark::DoNotOptimize(kvsize::load_model(path)->model.depth());
}
BENCHMARK(gguf_kvsize)->Unit(benchmark::kMicrosecond);

#ifdef WITH_GGML
void gguf_ggml(benchmark::State& state) {
    const std::string path = large_vocabulary().string();
    while (state.KeepRunning()) gguf_free(gguf_init_from_file(path.c_str(), {true, nullptr}));
}
BENCHMARK(gguf_ggml)->Unit(benchmark::kMicrosecond);
#endif

void config_kvsize(benchmark::State& state) {
    const std::string text = support::llama_config("\"num_hidden_layers\": " + std::to_string(state.range(0)));
    while (state.KeepRunning()) benchmark::DoNotOptimize(kvsize::parse_model(text)->model.depth());
}
BENCHMARK(config_kvsize)->Arg(32)->Arg(512)->Unit(benchmark::kMicrosecond);

}  // namespace
