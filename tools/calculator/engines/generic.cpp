// `kvsize MODEL`: the generic layout.
#include <kvsize/names.hpp>

#include "commands.hpp"
#include "engines/command.hpp"
#include "engines/generic_flags.hpp"

namespace calculator {
namespace {

// "30x4k,2x64k". Between two x's stand a length and the next count.
Workload lengths_of(const Value& value) {
    const Words pieces = split(lower_case(value.text), 'x');
    std::vector<Value> numbers{value.part(pieces.front())};
    for (std::size_t i = 1; i + 1 < pieces.size(); ++i) {
        const bool one_comma = split(pieces[i], ',').size() == 2;
        const std::vector<Value> two = value.part(pieces[i]).numbers(one_comma ? Commas::separate : Commas::ambiguous);
        if (two.size() != 2) value.refuse("is not of the form 30x4k,2x64k");
        numbers.insert(numbers.end(), two.begin(), two.end());
    }
    if (pieces.size() < 2) value.refuse("is not of the form 30x4k,2x64k");
    numbers.push_back(value.part(pieces.back()));
    Workload workload;
    for (std::size_t i = 0; i < numbers.size(); i += 2) {
        workload.add(Tokens{numbers[i + 1].count()}, Sequences{numbers[i].count()});
    }
    return workload;
}

Binding lengths(Workload& setting) {
    return {Arity::one, "30x4k,2x64k", [&setting](const Value& value) { setting = lengths_of(value); },
            [&setting] {
                Words batches;
                for (const Workload::Batch& batch : setting) {
                    batches.push_back(fmt::format("{}x{}", value_of(batch.sequences), value_of(batch.tokens)));
                }
                return batches.empty() ? bind::Shown() : fmt::to_string(fmt::join(batches, ","));
            }};
}

std::string in_words(const Workload& workload) {
    Words parts;
    for (const Workload::Batch& batch : workload) {
        parts.push_back(fmt::format("{} of {}", counted(batch.sequences, "sequence"), counted(batch.tokens, "token")));
    }
    if (workload.prefix() != Tokens{0}) parts.push_back(fmt::format("the first {} shared", grouped(workload.prefix())));
    return fmt::to_string(fmt::join(parts, ", "));
}

struct Generic {
    using Engine = generic::Engine;
    static constexpr std::string_view name = {};

    Engine::Settings settings;
    Inputs inputs;
    std::uint32_t depth = 0;  // these three are the plain formula
    std::uint32_t kv_heads = 0;
    std::uint32_t head_dim = 0;
    bool explains = false;
    std::string model;  // as it was typed
    bool local = false;

    bool plain() const { return depth != 0 || kv_heads != 0 || head_dim != 0; }

    Syntax syntax() {
        Deployment& deployment = settings.deployment;
        Parallelism& split = deployment.split;
        return {"kvsize MODEL",
                "How much memory a language model's cache and weights take, and what fits. MODEL is a catalogue name "
                "or hub id, a config.json, a model folder, a GGUF or safetensors file, or - for standard input.",
                {{{"--context"},
                  "tokens in each sequence (8k is 8192); default: as trained",
                  bind::count(settings.context)},
                 {{"--sequences"}, "sequences (users) held at once", bind::count(settings.sequences)},
                 {{"--mix"}, "sequences of several lengths, in place of those two", lengths(settings.lengths)},
                 {{"--shared-prefix"},
                  "tokens that all sequences begin with",
                  bind::count(settings.shared_prefix, zero_or_more)},
                 {{"--block-size"}, "tokens in a block of a paged cache", bind::count(deployment.block)},
                 {{"--prefill-chunk"},
                  "tokens written at once, which a window must hold too",
                  bind::count(deployment.prefill_chunk)},
                 {{"--full-windows"}, "give window layers the whole context", bind::sets(deployment.full_windows)},
                 {{"--source-tokens"},
                  "what cross-attention caches: an encoder's or an image's tokens",
                  bind::count(deployment.source)},
                 cache_type_flag(deployment.precision),
                 inputs.weights_flag(),
                 Flag{{"--tp"}, "tensor-parallel ranks", bind::tensor_ranks(split.tensor, settings.spread)}
                     .chosen_by_engine(),
                 Flag{{"--pp"}, "pipeline stages", bind::ranks(split.pipeline, settings.spread)}.chosen_by_engine(),
                 {{"--dcp"}, "decode-context ranks, among the tensor ranks", bind::count(split.context, of_ranks)},
                 {{"--ep"}, "place whole experts on the tensor ranks", bind::sets(split.expert)},
                 inputs.gpu_flag(),
                 utilization_flag(settings),
                 inputs.memory_flag(),
                 inputs.ram_flag(),
                 reserve_flag(deployment),
                 {{"--layers"}, "the plain formula's layers, in place of a model", bind::count(depth, {1, max_layers})},
                 {{"--kv-heads"}, "the plain formula's KV heads", bind::count(kv_heads, {1, max_count})},
                 {{"--head-dim"}, "the plain formula's head size", bind::count(head_dim, {1, max_count})},
                 inputs.family_flag(),
                 {{"--explain"}, "show the arithmetic, and its inputs", bind::sets(explains)},
                 {{"--local"}, "with no model: which of the models on this disk fit", bind::sets(local)},
                 inputs.revision_flag(),
                 inputs.json_flag()},
                "Other commands, each with its own --help:\n"
                "  kvsize llama.cpp -m MODEL ...   a llama-server command line, and --gpu\n"
                "  kvsize vllm MODEL ...           a `vllm serve` command line, and --gpu\n"
                "  kvsize sglang MODEL ...         a `sglang serve` command line, and --gpu\n"
                "  kvsize transformers MODEL ...   what transformers' caches hold\n"
                "  kvsize --gpu CARDS              with no model: what that machine can run\n"
                "  kvsize compare MODEL...         a table, CSV or chart of several models\n"
                "  kvsize list                     models, GPUs, cache types, weight formats\n"
                "  kvsize emit MODEL --name NAME   the model as a C++ type\n"
                "  kvsize --version\n\n"
                "Examples:\n"
                "  kvsize qwen2.5-7b --context 32k\n"
                "  kvsize ./my-model --context 8k --sequences 50 --gpu h100\n"
                "  kvsize llama-3.1-70b --mix 30x4k,2x64k --gpu 4xh100\n"
                "  kvsize --layers 32 --kv-heads 8 --head-dim 128 --context 4096\n\n"
                "Exit status: 0 answered, 1 does not fit or would not start, 2 bad input."};
    }

    Source open(const Parsed& parsed, const Host& host) {
        if (settings.has_lengths() && (settings.context != Tokens{0} || settings.sequences != Sequences{1})) {
            throw InputError("--mix takes the place of --context and --sequences");
        }
        settings = settle_utilization(settings, inputs);
        if (plain()) return plain_formula(parsed);
        model = model_argument(inputs, parsed);
        Source source = open_model(model, inputs, host);
        const bool has_source =
            ModelView(source.file.model).any_layer([](const Layer& layer) { return layer.caches_source(); });
        if (settings.deployment.source != Tokens{0} && !has_source) {
            throw InputError("--source-tokens needs a model with cross-attention");
        }
        if (has_source && settings.deployment.source == Tokens{0} && source.file.model.source_tokens == Tokens{0}) {
            inputs.notes.emplace_back(
                "Cross-attention's cache is not counted: --source-tokens gives the length of its source.");
        }
        return source;
    }

    void describe(Report& report, const Subject& subject, const Answer<Engine>& answer) const {
        const Deployment& deployment = answer.settings.deployment;
        const Workload workload = answer.settings.workload();
        report.engine_version = version;
        report.workload = in_words(workload);
        report.cache_type = describe_types(deployment.precision.keys, deployment.precision.values);
        report.reserve_is_estimate = !deployment.reserve_given;
        if (deployment.reserve_given) report.reserve_holds = "as given";
        if (explains) report.explanation = explain(report.source, deployment, report.context);
        if (deployment.layers_follow_memory) {
            report.launch.clear();
            report.notes.emplace_back(
                "Each card takes layers in proportion to its memory. With --pp, the stages are equal.");
        }
        if (plain()) report.weights.known = false;
        if (plain() && !report.hardware.empty()) report.hardware += " (cache only)";
        if (answer.verdict == Verdict::none || subject.hardware.count() == 0 || subject.target.weights == nullptr) {
            return;
        }

        if (!answer.fits() && inputs.ram) {
            report.notes.emplace_back(
                "This holds the model on the GPUs alone. `kvsize llama.cpp` puts part of it in RAM.");
        }
        if (!workload.uniform()) {
            report.notes.emplace_back("With several lengths, there is no one limit on sequences or on context.");
        }
        const Parallelism fewest = checked_value(generic::fewest_gpus(subject, answer.settings));
        report.figures.push_back({"min_gpus_split", "", {}});
        if (fewest.ranks() != 0) {
            report.min_gpus = fewest.ranks();
            report.figures.back().value = fmt::format("--tp {} --pp {}", fewest.tensor, fewest.pipeline);
        }
        if (answer.fleet.replicas > 1) report.fleet_launch = replica_launch(subject, answer);
    }

private:
    Source plain_formula(const Parsed& parsed) {
        if (!parsed.positional.empty()) {
            throw InputError("give a model, or --layers, --kv-heads and --head-dim, but not both");
        }
        if (inputs.weights) throw InputError("--weights needs a model");
        if (depth == 0 || kv_heads == 0 || head_dim == 0) {
            throw InputError("the plain formula needs {}", depth == 0      ? "--layers"
                                                           : kv_heads == 0 ? "--kv-heads"
                                                                           : "--head-dim");
        }
        if (!settings.deployment.reserve_given) settings.deployment.set_reserve(Bytes{0});
        Source source{
            fmt::format("{} x {} x {}", counted(depth, "layer"), counted(kv_heads, "KV head"), grouped(head_dim)), {}};
        // Enough query heads that any tensor split which the KV heads allow is allowed.
        const std::uint32_t query_heads = std::max(kv_heads, settings.deployment.split.tensor / kv_heads * kv_heads);
        source.file.model.add(layers(depth, gqa(QueryHeads{query_heads}, KvHeads{kv_heads}, HeadDim{head_dim})));
        source.file.model.add(Trait::cache_only);
        source.file.weights.emplace();
        source.file.notes.emplace_back(
            "The plain formula knows no weights, and assumes full attention in every layer.");
        return source;
    }

    // vLLM's line for one replica, if that names the same weights and vLLM's own rules agree that it fits.
    Words replica_launch(const Subject& subject, const Answer<Engine>& answer) const {
        const Parallelism& split = answer.fleet.split;
        const Precision& cache = settings.deployment.precision.keys;
        if (plain() || model == "-" || inputs.weights || inputs.family || !inputs.gpu ||
            subject.target.tensors.size != 0) {
            return {};
        }
        Words line{model, "--max-model-len", fmt::to_string(value_of(answer.footprint.context)), "--max-num-seqs",
                   fmt::to_string(value_of(answer.fleet.sequences))};
        if (const CatalogEntry* entry = find_named(catalog, model)) line[0] = entry->also;
        if (split.tensor > 1) line.insert(line.end(), {"-tp", fmt::to_string(split.tensor)});
        if (split.pipeline > 1) line.insert(line.end(), {"-pp", fmt::to_string(split.pipeline)});
        if (split.context > 1) line.insert(line.end(), {"-dcp", fmt::to_string(split.context)});
        if (split.expert) line.emplace_back("-ep");
        if (cache == fp8) line.insert(line.end(), {"--kv-cache-dtype", "fp8"});
        line.insert(line.begin(), {"vllm", "serve"});

        Words trial = line;
        trial[2] = model;
        trial.insert(trial.end(), {"--gpu", Machine(inputs).several(static_cast<std::uint32_t>(split.ranks()))});
        return run(trial).status == Status::answered ? line : Words{};
    }
};

}  // namespace

Reply run_generic(const Words& words, const Host& host) {
    Generic command;
    const Parsed parsed = parse(command.syntax(), words, host);
    const bool names_a_machine = command.inputs.gpu || command.inputs.ram || command.local;
    if (command.local && !parsed.positional.empty()) throw InputError("--local lists models, so it takes none");
    if (parsed.positional.empty() && !command.plain() && names_a_machine) return run_shortlist(words, host);
    return run_engine<Generic>(words, host);
}

}  // namespace calculator
