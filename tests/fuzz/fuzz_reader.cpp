// libFuzzer's target for the library's readers. Every model that is accepted goes on through every engine.
#include <kvsize/io.hpp>
#include <kvsize/io/emit.hpp>
#include <kvsize/kvsize.hpp>

#include "fuzzing.hpp"

using namespace kvsize;
using fuzzing::require;

namespace {

void run_planner(const Model& model, const Weights& weights) {
    if (const auto layout = cache_layout(model)) {
        const Tokens longest = layout->max_context(8_GiB);
        require(longest == Tokens{0} || fits(layout->bytes(longest), 8_GiB));
    }
    Deployment deployment;
    deployment.block = Tokens{16};
    deployment.add_device(80_GiB);
    const Workload workload = Workload(model.default_context(), Sequences{3}).share_prefix(Tokens{1});
    if (const auto split = fewest_gpus(model, weights, workload, deployment); split && split->ranks() != 0) {
        deployment.split = *split;
        require(plan(model, weights, workload, deployment)->fits);
    }
}

void run_engines(const Model& model, const Weights& weights) {
    static_cast<void>(transformers::allocate(model, {model.default_context()}));

    const auto cards = llama_cpp::Gpus{}.add(24_GiB).add(8_GiB);
    if (const auto best = llama_cpp::best_offload(model, weights, {}, cards); best && best->gpu_layers != 0) {
        require(llama_cpp::allocate(model, weights, {}, cards, *best)->shortfall == Bytes{0});
    }
    static_cast<void>(llama_cpp::max_context(model, weights, {}, cards));

    vllm::Settings settings;
    settings.gpu_memory = gpus::h100.memory;
    static_cast<void>(vllm::allocate(model, weights, settings));
    settings.split = {2, 2};
    settings.kv_type = vllm::KvType::fp8;
    settings.speculation = {Speculation::Method::mtp, Tokens{2}};
    settings.lora.count = 2;
    settings.cpu_offload = 1_MiB;
    static_cast<void>(vllm::allocate(model, weights, settings));

    const Subject subject({model, weights}, gpus::b200);
    sglang::Settings served;
    static_cast<void>(sglang::allocate(subject, served));
    served.split.tensor = 4;
    served.attention_dp = 2;
    served.drafting.algorithm = sglang::Drafting::Algorithm::eagle;
    served.host_cache = true;
    static_cast<void>(sglang::allocate(subject, served));
}

// The header's tensors are counted against a hybrid model with experts.
Loaded<ModelFile> safetensors(ByteSource& source) {
    const Loaded<detail::CheckpointTotals> totals = detail::read_safetensors(source);
    if (!totals) return totals.error();
    static const ModelFile hybrid = *parse_model(R"({"model_type": "qwen3_next", "num_hidden_layers": 4})");
    ModelFile file = hybrid;
    static_cast<void>(detail::shortfall(*totals, file));
    detail::use_stored_weights(*totals, file);
    return file;
}

// The first byte chooses the tool whose config names modules by the rest.
Loaded<ModelFile> module_pattern(const std::string& bytes) {
    using nlohmann::json;
    const std::string pattern = bytes.substr(bytes.empty() ? 0 : 1);
    const json four_bits = {{"num_bits", 4}, {"group_size", 16}};
    const json tools[] = {{{"quant_method", "compressed-tensors"},
                           {"config_groups", {{"g", {{"targets", {pattern}}, {"weights", four_bits}}}}}},
                          {{"quant_method", "fp8"}, {"modules_to_not_convert", {pattern}}},
                          {{"quant_method", "gptq"}, {"bits", 4}, {"dynamic", {{pattern, {{"bits", 8}}}}}},
                          {{"quant_method", "auto-round"}, {"bits", 4}, {"extra_config", {{pattern, {{"bits", 8}}}}}},
                          {{"quant_algo", "NVFP4"}, {"exclude_modules", {pattern}}}};
    const json& tool = tools[static_cast<unsigned char>(bytes[0]) % std::size(tools)];
    const json config = {
        {"model_type", "qwen3_next"}, {"num_hidden_layers", 4}, {"num_experts", 16}, {"quantization_config", tool}};
    return parse_model(config.dump(-1, ' ', false, json::error_handler_t::replace));
}

Loaded<ModelFile> read(const std::string& bytes) {
    const std::string_view kind = fuzzing::kind_of_input();
    if (kind == "module_pattern") return module_pattern(bytes);
    ByteSource source{std::string_view(bytes)};
    if (kind == "safetensors") return safetensors(source);
    return kind == "gguf_file" ? read_gguf(source) : read_config(source);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT: libFuzzer's name
    const Loaded<ModelFile> file = read(std::string(data, data + size));
    if (!file) {
        require(!printable(file.error().message).empty());
        return 0;
    }
    require(static_cast<bool>(emit_header(*file, "Model")));
    static_cast<void>(file->weigh(gguf::q3_k_m));
    static_cast<void>(file->weigh(mlx()));
    const Weights weights = file->weights.value_or(Weights{});
    run_planner(file->model, weights);
    run_engines(file->model, weights);
    return 0;
}
