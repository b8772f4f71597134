// `kvsize MODEL`: the generic layout.
#include <kvsize/io/text.hpp>

#include "commands.hpp"
#include "generic_verdict.hpp"
#include "hardware.hpp"
#include "text.hpp"

namespace calculator {
namespace {

Syntax syntax() {
    return {"kvsize MODEL",
            "How much memory a language model's cache and weights take, and what fits.\n"
            "MODEL is a catalogue name or hub id, a config.json, a model folder, a GGUF or\n"
            "safetensors file, or - for standard input.\n",
            {{"--context", "N", "tokens a sequence (8k is 8192); default: trained"},
             {"--sequences", "N", "sequences (users) held at once"},
             {"--mix", "30x4k,2x64k", "sequences of several lengths"},
             {"--shared-prefix", "N", "tokens that all sequences begin with"},
             {"--block-size", "N", "tokens in a block of a paged cache"},
             {"--kv", "TYPE[,TYPE]", "cache type, or K's and V's; default: f16"},
             weights_flag,
             {"--tp", "N", "tensor-parallel ranks"},
             {"--pp", "N", "pipeline stages"},
             {"--dcp", "N", "decode-context ranks, among the tensor ranks"},
             {"--ep", "", "place whole experts on the tensor ranks"},
             {"--gpu", "NAME|SIZE[,...]", "a card, or one for each rank"},
             {"--utilization", "X", "share of a card to use; default: 0.92"},
             {"--memory", "SIZE", "usable memory of each device, as it stands"},
             {"--reserve", "SIZE", "replaces the estimate of other memory"},
             {"--layers", "N", "the plain formula, in place of a model"},
             {"--kv-heads", "N", "for the plain formula"},
             {"--head-dim", "N", "for the plain formula"},
             as_flag,
             {"--explain", "", "show the arithmetic, and its inputs"},
             json_flag,
             {"--version", "", "print the version"}},
            "Other commands, each with its own --help:\n"
            "  kvsize llama.cpp -m MODEL ...   a llama-server command line, and --gpu\n"
            "  kvsize vllm MODEL ...           a `vllm serve` command line, and --gpu\n"
            "  kvsize transformers MODEL ...   what transformers' caches hold\n"
            "  kvsize compare MODEL...         a table, CSV or chart of several models\n"
            "  kvsize list                     models, GPUs, cache types, weight formats\n"
            "  kvsize emit MODEL --name NAME   the model as a C++ type\n\n"
            "Examples:\n"
            "  kvsize qwen2.5-7b --context 32k\n"
            "  kvsize ./my-model --context 8k --sequences 50 --gpu h100\n"
            "  kvsize llama-3.1-70b --mix 30x4k,2x64k --gpu h100 --tp 4\n"
            "  kvsize --layers 32 --kv-heads 8 --head-dim 128 --context 4096\n\n"
            "Exit status: 0 answered, 1 does not fit or would not start, 2 bad input."};
}

Source plain_formula(const Arguments& arguments) {
    if (!arguments.positional.empty()) {
        throw InputError("give a model, or --layers, --kv-heads and --head-dim, but not both");
    }
    if (arguments.has("--weights")) throw InputError("--weights needs a model");
    const auto dimension = [&](const char* flag, std::uint32_t most) {
        if (!arguments.has(flag)) throw InputError(std::string("the plain formula needs ") + flag);
        return static_cast<std::uint32_t>(parse_count(flag, arguments.text(flag), 1, most));
    };
    const std::uint32_t depth = dimension("--layers", max_layers);
    const std::uint32_t heads = dimension("--kv-heads", max_count);
    const std::uint32_t dim = dimension("--head-dim", max_count);
    Source source{counted(depth, "layer") + " x " + counted(heads, "KV head") + " x " + grouped(dim), {}};
    // Enough query heads that any tensor split which the KV heads allow is allowed.
    const std::uint32_t query_heads = std::max(heads, ranks_of(arguments, "--tp") / heads * heads);
    source.file.model.add(layers(depth, gqa(QueryHeads{query_heads}, KvHeads{heads}, HeadDim{dim})));
    source.file.model.add(Trait::cache_only);
    source.file.notes.emplace_back("The plain formula knows no weights, and assumes full attention in every layer.");
    return source;
}

Workload workload_of(const Arguments& arguments, const Model& model) {
    Workload workload;
    const std::string mix = arguments.text("--mix");
    if (!arguments.has("--mix")) {
        workload.add(Tokens{count_of(arguments, "--context", value_of(model.default_context()))},
                     Sequences{count_of(arguments, "--sequences", 1)});
    } else if (arguments.has("--context") || arguments.has("--sequences")) {
        throw InputError("--mix takes the place of --context and --sequences");
    }
    for (std::string_view batch : detail::split(mix, ',')) {
        if (!detail::contains(batch, "x")) {
            throw InputError("--mix: " + detail::excerpt(batch) + " is not of the form 30x4k");
        }
        const Sequences sequences{parse_count("--mix", detail::take_word(batch, 'x'))};
        workload.add(Tokens{parse_count("--mix", batch)}, sequences);
    }
    return workload.share_prefix(Tokens{count_of(arguments, "--shared-prefix", 0, 0)});
}

std::string describe(const Workload& workload) {
    std::string text;
    for (const Workload::Batch& batch : workload) {
        text += (text.empty() ? "" : ", ") + counted(value_of(batch.sequences), "sequence") + " of " +
                counted(value_of(batch.tokens), "token");
    }
    return workload.prefix() == Tokens{0} ? text
                                          : text + ", the first " + grouped(value_of(workload.prefix())) + " shared";
}

void add_plan(Report& report, const Arguments& arguments, bool plain) {
    const ModelFile& file = report.source.file;
    Hardware hardware = hardware_of(arguments);
    Deployment& deployment = hardware.deployment;
    deployment.block = Tokens{count_of(arguments, "--block-size", 1)};
    Parallelism& split = deployment.split;
    split = {ranks_of(arguments, "--tp"), ranks_of(arguments, "--pp"), ranks_of(arguments, "--dcp"),
             arguments.has("--ep")};
    if (hardware.cards.size() > 1 && !arguments.has("--tp") && !arguments.has("--pp")) {
        split.pipeline = static_cast<std::uint32_t>(hardware.cards.size());
        report.notes.emplace_back("With no --tp or --pp, the GPUs are taken as equal pipeline stages.");
    }
    if (plain && !deployment.reserve_given) deployment.set_reserve(Bytes{0});

    const Weights& weights = report.source.weights();
    const Workload workload = workload_of(arguments, file.model);
    const Plan result = checked_value(plan(file.model, weights, workload, deployment));

    report.workload = describe(workload);
    report.context = workload.longest();
    report.kv = result.kv;
    report.state = result.state;
    report.cache_type = describe_types(deployment.precision.keys, deployment.precision.values);
    report.reserve_is_estimate = !deployment.reserve_given;
    if (deployment.reserve_given) report.reserve_holds = "as given";
    report.hardware = describe_cards(hardware.cards, split.ranks());
    for (std::uint32_t rank = 0; rank < split.ranks(); ++rank) {
        const Stage& stage = result.stages[rank / split.tensor];
        const std::size_t card = hardware.cards.size() > 1 ? rank : 0;
        report.devices.push_back({"gpu " + std::to_string(rank), stage.weights, stage.cache, stage.reserve, {}});
        if (!hardware.cards.empty()) report.devices.back().memory = deployment.devices[card];
    }
    if (arguments.has("--explain")) report.explanation = explain(report.source, deployment.precision, report.context);
    if (hardware.cards.empty()) return;
    if (!file.gguf_tensors.empty() && !deployment.reserve_given) {
        report.notes.emplace_back(
            "This reserve is a serving engine's. llama.cpp needs less: ask `kvsize llama.cpp -m`.");
    }
    if (!file.weights && !plain) {
        report.notes.emplace_back("There is no verdict without the weights; --weights FORMAT assumes some.");
        return;
    }
    add_verdict(report, {report.source, weights, workload, deployment}, result);
    if (plain) report.hardware += " (cache only)";
}

}  // namespace

int run_generic(const Words& words) {
    const std::optional<Arguments> arguments = parse_flags(syntax(), words);
    if (!arguments) return 0;
    if (arguments->has("--version")) {
        print(std::string("kvsize ") + version + "\n");
        return 0;
    }
    const bool plain = arguments->has("--layers") || arguments->has("--kv-heads") || arguments->has("--head-dim");
    const Source source = plain ? plain_formula(*arguments) : open_model(model_argument(*arguments), *arguments);
    Report report(source);
    if (source.file.model.depth() != 0) add_plan(report, *arguments, plain);
    return deliver(report, *arguments);
}

}  // namespace calculator
