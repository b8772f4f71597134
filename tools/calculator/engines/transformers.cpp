// `kvsize transformers`
#include <kvsize/engines/transformers/engine.hpp>

#include "commands.hpp"
#include "engines/command.hpp"

namespace calculator {
namespace {

struct Transformers {
    using Engine = transformers::Engine;
    static constexpr std::string_view name = "transformers";

    Engine::Settings settings;
    Inputs inputs;

    Syntax syntax() {
        using transformers::Cache;
        return {"kvsize transformers MODEL",
                "What Hugging Face transformers' caches hold.",
                {{{"--context"}, "tokens in each sequence; default: as trained", bind::count(settings.context)},
                 {{"--sequences"}, "the batch size", bind::count(settings.sequences)},
                 {{"--source-tokens"},
                  "what cross-attention caches; default: the model's usual length",
                  bind::count(settings.source)},
                 {{"--dtype"}, "auto, bfloat16, float16 or float32", bind::dtype(settings.dtype)},
                 {{"--cache-implementation"},
                  "dynamic or static",
                  bind::choice(settings.cache, "KIND", {{"dynamic", Cache::dynamic}, {"static", Cache::preallocated}})},
                 inputs.weights_flag(),
                 inputs.gpu_flag(),
                 inputs.ram_flag(),
                 inputs.family_flag(),
                 inputs.json_flag()},
                "Example:\n  kvsize transformers deepseek-v3.2 --context 8k"};
    }

    Source open(const Parsed& parsed, const Host& host) const { return open_architecture(inputs, parsed, host); }

    static void describe(Report& report, const Subject& /*subject*/, const Answer<Engine>& answer) {
        const Engine::Settings& used = answer.settings;
        report.engine = "transformers";
        report.engine_version = transformers::version;
        report.workload = fmt::format("{} of {}", counted(used.sequences, "sequence"), counted(used.context, "token"));
        report.cache_type =
            fmt::format("{}, {}", used.dtype.name, used.cache == transformers::Cache::dynamic ? "dynamic" : "static");
        report.reserve_holds = "activations and runtime";
    }
};

}  // namespace

Reply run_transformers(const Words& words, const Host& host) { return run_engine<Transformers>(words, host); }

}  // namespace calculator
