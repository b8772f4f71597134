// Usage: llama_context MODEL.gguf CACHE_MIB
// Chooses the largest context whose cache is within a budget, has libllama create it, and shows both figures.
#include <llama.h>

#include <cstdlib>
#include <cstring>
#include <iostream>
#include <kvsize/io/gguf.hpp>
#include <kvsize/kvsize.hpp>

using namespace kvsize;

namespace {

// libllama reports its buffers only in its log.
void show_buffers(ggml_log_level /*level*/, const char* line, void* /*user*/) {
    if (std::strstr(line, "KV buffer size") != nullptr || std::strstr(line, "RS buffer size") != nullptr) {
        std::cout << line;
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const Bytes budget = 1_MiB * std::strtoull(argv[2], nullptr, 10);
    const Loaded<ModelFile> file = load_gguf(argv[1]);
    if (!file || !file->weights) return 2;

    llama_cpp::Settings settings;
    settings.slots = Sequences{1};
    Bytes predicted{};
    for (std::uint64_t tokens = 256; Tokens{tokens} <= file->model.default_context(); tokens += 256) {
        llama_cpp::Settings longer = settings;
        longer.context = Tokens{tokens};
        const auto allocation = llama_cpp::allocate(file->model, *file->weights, longer);
        if (!allocation || !fits(allocation->kv + allocation->state, budget)) break;
        settings = longer;
        predicted = allocation->kv + allocation->state;
    }
    if (settings.context == Tokens{0}) return 1;
    std::cout << "kvsize: " << value_of(settings.context) << " tokens take " << SizeText(predicted).c_str() << '\n';

    llama_log_set(show_buffers, nullptr);
    llama_backend_init();
    llama_model* model = llama_model_load_from_file(argv[1], llama_model_default_params());
    if (model == nullptr) return 1;
    llama_context_params parameters = llama_context_default_params();
    parameters.n_ctx = static_cast<std::uint32_t>(settings.context);
    parameters.swa_full = settings.full_windows;
    llama_context* context = llama_init_from_model(model, parameters);
    const bool created = context != nullptr;
    llama_free(context);
    llama_model_free(model);
    return created ? 0 : 1;
}
