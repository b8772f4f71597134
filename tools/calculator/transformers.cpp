// `kvsize transformers`
#include "commands.hpp"
#include "report.hpp"
#include "text.hpp"

namespace calculator {

int run_transformers(const Words& words) {
    const Syntax syntax{"kvsize transformers MODEL",
                        "What Hugging Face transformers' caches hold.\n",
                        {{"--context", "N", "tokens a sequence; default: trained"},
                         {"--sequences", "N", "the batch size"},
                         {"--dtype", "T", "auto, bfloat16, float16 or float32"},
                         {"--cache-implementation", "C", "dynamic or static"},
                         as_flag,
                         json_flag},
                        "Example:\n  kvsize transformers deepseek-v3.2 --context 8k"};
    const std::optional<Arguments> arguments = parse_flags(syntax, words);
    if (!arguments) return 0;
    Source source = open_model(model_argument(*arguments), *arguments);
    require_architecture(source);
    const ModelFile& file = source.file;

    transformers::Settings settings;
    settings.context = Tokens{count_of(*arguments, "--context", value_of(file.model.default_context()))};
    settings.sequences = Sequences{count_of(*arguments, "--sequences", 1)};
    settings.dtype = dtype_of(*arguments, file.dtype.empty() ? bf16 : file.dtype);
    const std::string cache = choice_of(*arguments, "--cache-implementation", "dynamic static");
    if (cache == "static") settings.cache = transformers::Cache::preallocated;
    // transformers unpacks a GGUF file as it loads it.
    if (!file.gguf_tensors.empty() || (settings.dtype == f32 && file.weights && !file.quantized)) {
        source.use_format({settings.dtype.name, settings.dtype});
    }
    const transformers::Allocation allocation = checked_value(transformers::allocate(file.model, settings));

    Report report(source);
    report.engine = "transformers";
    report.engine_version = transformers::version;
    report.refusal = allocation.refusal;
    report.context = settings.context;
    report.workload =
        counted(value_of(settings.sequences), "sequence") + " of " + counted(value_of(settings.context), "token");
    report.kv = allocation.kv;
    report.state = allocation.state;
    report.cache_type = std::string(settings.dtype.name) + ", " + cache;
    report.devices.push_back({"gpu 0", report.weights.value_or(Bytes{0}), allocation.kv + allocation.state, {}, {}});
    return deliver(report, *arguments);
}

}  // namespace calculator
