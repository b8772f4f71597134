// Usage: llama_probe METADATA.gguf [SAVED.gguf] < settings
//
// Has libllama build a model from metadata alone, with whatever tensors its architecture calls for, and optionally
// save it. For each line "context batch micro_batch slots unified full_windows flash_attention type_k type_v" it
// prints "padded_context cache_bytes", or "refused", or a reason and "aborted". Linux only.
#include <gguf.h>
#include <llama.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <iostream>
#include <map>

// libllama exports this, but declares it in a header that is not installed.
struct DeviceBytes {
    size_t model, context, compute;
};
std::map<ggml_backend_buffer_type_t, DeviceBytes> llama_get_memory_breakdown(const llama_context*);

namespace {

void report(llama_model* model, const llama_context_params& settings) {
    const llama_context* context = llama_init_from_model(model, settings);
    if (context == nullptr) {
        std::cout << "refused" << std::endl;
        return;
    }
    size_t cache = 0;
    for (const auto& device : llama_get_memory_breakdown(context)) cache += device.second.context;
    std::cout << llama_n_ctx(context) << ' ' << cache << std::endl;
}

void log_errors(ggml_log_level level, const char* text, void* /*user*/) {
    if (level == GGML_LOG_LEVEL_ERROR) std::cerr << text;
}

void fill_with_zeros(ggml_tensor* tensor, void* /*user*/) { std::memset(tensor->data, 0, ggml_nbytes(tensor)); }

}  // namespace

int main(int argc, char** argv) {
    if (argc < 2) return 2;
    llama_log_set(log_errors, nullptr);
    ggml_set_abort_callback([](const char* message) {
        std::cout << message << ' ' << std::flush;
        _exit(1);
    });
    llama_backend_init();
    llama_model_params loading = llama_model_default_params();
    loading.use_extra_bufts = false;
    gguf_context* metadata = gguf_init_from_file(argv[1], {true, nullptr});
    llama_model* model = llama_model_init_from_user(metadata, fill_with_zeros, nullptr, loading);
    if (model == nullptr) return 1;
    if (argc > 2) llama_model_save_to_file(model, argv[2]);

    llama_context_params s = llama_context_default_params();
    int flash = 0;
    int keys = 0;
    int values = 0;
    while (std::cin >> s.n_ctx >> s.n_batch >> s.n_ubatch >> s.n_seq_max >> s.kv_unified >> s.swa_full >> flash >>
           keys >> values) {
        s.flash_attn_type = flash != 0 ? LLAMA_FLASH_ATTN_TYPE_ENABLED : LLAMA_FLASH_ATTN_TYPE_DISABLED;
        s.type_k = static_cast<ggml_type>(keys);
        s.type_v = static_cast<ggml_type>(values);
        if (fork() == 0) {  // some settings abort inside ggml
            report(model, s);
            _exit(0);
        }
        int status = 0;
        wait(&status);
        if (status != 0) std::cout << "aborted" << std::endl;
    }
}
