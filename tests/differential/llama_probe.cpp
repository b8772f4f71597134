// Asks llama.cpp itself, and answers in JSON. Linux only.
//
//   flags                           every flag of llama-server and llama-cli
//   tensors FILE                    the tensors that libllama would load for this metadata
//   quantize FILE FTYPE [imatrix]   the type that llama-quantize would give each tensor that it changes
//   serve MIB,... FLAG...           what llama-server would allocate on simulated GPUs with so much free ("" for none)
//   save MIB FLAG...                what it would copy to the host of a sequence of 5,000 tokens
#include <arg.h>
#include <common.h>
#include <gguf.h>
#include <llama-adapter.h>
#include <llama-context.h>
#include <llama-ext.h>
#include <llama-model.h>
#include <log.h>
#include <speculative.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>
#include <utility>

#include "llama_gpu.hpp"

namespace {

using Json = nlohmann::ordered_json;

Json flags() {
    Json all = Json::object();
    for (const llama_example program : {LLAMA_EXAMPLE_SERVER, LLAMA_EXAMPLE_CLI}) {
        common_params params;
        for (const common_arg& flag : common_params_parser_init(params, program).options) {
            const int values = (flag.value_hint != nullptr ? 1 : 0) + (flag.value_hint_2 != nullptr ? 1 : 0);
            all.emplace(flag.args.back(),
                        Json{{"names", flag.get_args()}, {"values", values}, {"env", flag.get_env()}});
        }
    }
    return all;
}

Json tensors(const char* path) {
    llama_model_params loading = llama_model_default_params();
    loading.no_alloc = loading.load_mtp = true;
    const llama_model* model = llama_model_init_from_user(
        gguf_init_from_file(path, {true, nullptr}), [](auto...) {}, nullptr, loading);
    if (model == nullptr) return nullptr;
    Json all = Json::object();
    for (const auto& [name, tensor] : llama_internal_get_tensor_map(model)) {
        all[name] = std::vector<int64_t>(tensor->ne, tensor->ne + ggml_n_dims(tensor));
    }
    return all;
}

// A dry run reports only in its log: a line that names a tensor ends with its new type in brackets, if it has one.
Json quantize(const char* path, llama_ftype mix, bool with_importance) {
    static std::string log;
    llama_log_set([](ggml_log_level /*level*/, const char* text, void* /*user*/) { log += text; }, nullptr);
    const float weight = 1;
    const llama_model_imatrix_data importance[] = {{"any", &weight, 1}, {}};
    llama_model_quantize_params params = llama_model_quantize_default_params();
    params.ftype = mix;
    params.dry_run = params.allow_requantize = true;
    params.imatrix = with_importance ? importance : nullptr;
    if (llama_model_quantize(path, "/dev/null", &params) != 0) return nullptr;
    Json types = Json::object();
    const std::regex changed(R"(\] (\S+) +- \[.*-> .*\((\w+)\))");
    for (std::sregex_iterator line(log.begin(), log.end(), changed), end; line != end; ++line) {
        types[(*line)[1].str()] = (*line)[2].str();
    }
    return types;
}

// What tools/server does to the parsed flags before it loads anything.
void apply_server_defaults(common_params& params) {
    if (params.embedding) params.n_batch = std::min(params.n_batch, params.n_ubatch);
    if (params.n_parallel < 0) {
        params.n_parallel = 4;
        params.kv_unified = true;
    }
    if (params.kv_unified_per_slot > 0 && params.n_ctx == 0)
        params.n_ctx = params.n_parallel * params.kv_unified_per_slot;
    const auto outputs = common_speculative_get_output_limits(params.n_batch, params.n_parallel,
                                                              common_speculative_n_max(&params.speculative));
    params.n_outputs_max = params.embedding ? params.n_batch : outputs.total;
    params.n_outputs_max_per_seq = params.embedding ? 1 : outputs.per_seq;
}

// One entry for the host, and then one for each GPU.
struct Totals {
    std::vector<size_t> weights = std::vector<size_t>(1 + simulated::gpus.size());
    std::vector<size_t> cache = weights;
    std::vector<size_t> compute = weights;
    std::set<const ggml_tensor*> counted;  // a draft can share its target's cache

    static size_t index_of(ggml_backend_buffer_type_t type) {
        for (size_t i = 0; i < simulated::gpus.size(); ++i) {
            if (type == &simulated::gpus[i].memory) return 1 + i;
        }
        return 0;
    }

    void add(const llama_context* context, bool with_weights) {
        bool by_tensor = false;
        for (const auto& [type, bytes] : llama_get_memory_breakdown(context)) {
            if (ggml_backend_buft_is_meta(type)) {
                by_tensor = true;
                for (size_t i = 1; i < compute.size(); ++i) compute[i] += bytes.compute;
                continue;
            }
            if (with_weights) weights[index_of(type)] += bytes.model;
            compute[index_of(type)] += bytes.context + bytes.compute;
        }
        for (const auto& [tensor, placed] : std::exchange(simulated::cache_tensors, {})) {
            if (ggml_backend_buft_is_meta(placed.where) || !counted.insert(tensor).second) continue;
            cache[index_of(placed.where)] += placed.size;
            if (!by_tensor || index_of(placed.where) == 0) compute[index_of(placed.where)] -= placed.size;
        }
    }
};

// What each GPU holds for these contexts beyond their weights and caches.
std::vector<size_t> working_memory(const std::vector<llama_context*>& contexts) {
    std::vector<size_t> bytes(1 + simulated::gpus.size());
    for (size_t i = 1; i < bytes.size(); ++i) bytes[i] = simulated::gpus[i - 1].allocated;
    for (const llama_context* context : contexts) {
        for (const auto& [type, sizes] : llama_get_memory_breakdown(context)) {
            bytes[Totals::index_of(type)] += sizes.compute;
        }
    }
    return bytes;
}

// Once it starts to speculate, the target keeps hidden states for the draft, and both reserve their graphs again.
Json growth_from_speculating(common_params& params, llama_context* target, llama_context* draft) {
    const std::vector<size_t> before = working_memory({target, draft});
    params.speculative.draft.ctx_tgt = target;
    params.speculative.draft.ctx_dft = draft;
    common_speculative_init(params.speculative, params.n_parallel);
    target->sched_reserve();
    draft->sched_reserve();
    const std::vector<size_t> after = working_memory({target, draft});
    std::vector<int64_t> growth(after.size());
    std::transform(after.begin(), after.end(), before.begin(), growth.begin(), std::minus<>());
    return growth;
}

Json serve(common_params& params) {
    apply_server_defaults(params);
    const bool by_tensor = params.split_mode == LLAMA_SPLIT_MODE_TENSOR;
    params.no_alloc = !by_tensor;
    params.load_mode = LLAMA_LOAD_MODE_NONE;
    llama_model_params loading = common_model_params_to_llama(params);
    llama_context_params settings = common_context_params_to_llama(params);
    common_fit_apply(params, loading, settings);
    llama_model* model = common_model_load(params.model.get_paths(), loading);
    if (model == nullptr) return "refused";
    Totals totals;
    // libllama's own account has one device for all the GPUs of a split by tensor, so that model is really loaded.
    for (size_t i = 0; by_tensor && i < simulated::gpus.size(); ++i)
        totals.weights[1 + i] = simulated::gpus[i].allocated;
    simulated::cache_tensors.clear();
    llama_context* context = llama_init_from_model(model, settings);
    if (context == nullptr) return "refused";
    totals.add(context, true);
    for (const common_adapter_lora_info& file : params.lora_adapters) {
        const llama_adapter_lora* adapter = llama_adapter_lora_init(model, file.path.c_str());
        if (adapter == nullptr) return "refused";
        for (const ggml_backend_buffer_ptr& buffer : adapter->bufs) {
            totals.weights[Totals::index_of(buffer->buft)] += buffer->size;
        }
    }
    Json answer = {{"n_ctx", llama_n_ctx(context)}};
    common_params draft_params = common_base_params_to_speculative(params);
    if (params.speculative.has_dft() || loading.load_mtp) {
        const common_speculative_init_result_ptr draft =
            common_speculative_init_from_params(draft_params, model, context);
        if (draft->context() == nullptr) return "refused";
        totals.add(draft->context(), draft->model() != nullptr);
        if (!by_tensor) answer["later"] = growth_from_speculating(params, context, draft->context());
    }
    answer.update({{"weights", totals.weights}, {"cache", totals.cache}, {"compute", totals.compute}});
    return answer;
}

// The GPU computes nothing, but the cache's cells are filled as they would be.
Json save(common_params& params) {
    apply_server_defaults(params);
    llama_model* model = common_model_load(params.model.get_paths(), common_model_params_to_llama(params));
    llama_context* context = llama_init_from_model(model, common_context_params_to_llama(params));
    if (context == nullptr) return "refused";
    const llama_tokens tokens(500);
    for (int batch = 0; batch < 10; ++batch) {
        if (llama_process(context, LLAMA_PROCESS_TYPE_DECODE, common_batch_get_one(context, tokens).get()) != 0)
            return "refused";
    }
    return {{"tokens", 10 * tokens.size()},
            {"checkpoint", llama_state_seq_get_size_ext(context, 0, LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY)},
            {"prompt", llama_state_seq_get_size(context, 0)}};
}

}  // namespace

int main(int argc, char** argv) {
    const std::string command = argc > 1 ? argv[1] : "";
    llama_log_set(
        [](ggml_log_level level, const char* text, void* /*user*/) {
            if (level == GGML_LOG_LEVEL_ERROR) std::cerr << text;
        },
        nullptr);
    ggml_set_abort_callback([](const char* message) {  // its own would wait for a debugger's backtrace
        std::cerr << message << std::endl;
        std::_Exit(1);
    });
    Json answer;
    if (command == "flags") {
        answer = flags();
    } else if (command == "tensors" && argc == 3) {
        answer = tensors(argv[2]);
    } else if (command == "quantize" && argc > 3) {
        answer = quantize(argv[2], static_cast<llama_ftype>(std::stoi(argv[3])), argc > 4);
    } else if ((command == "serve" || command == "save") && argc > 3) {
        for (const size_t mebibytes : string_split<size_t>(argv[2], ',')) simulated::add_gpu(mebibytes << 20U);
        ggml_backend_cpu_buffer_type()->iface.get_alloc_size = simulated::plain_size;
        common_params params;
        const bool parsed = common_params_parse(argc - 2, argv + 2, params, LLAMA_EXAMPLE_SERVER);
        answer = !parsed ? "refused" : command == "serve" ? serve(params) : save(params);
    } else {
        return 2;
    }
    std::cout << answer << std::endl;
    std::_Exit(0);  // nothing was freed, and nothing needs to be
}
