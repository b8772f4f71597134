// `kvsize MODEL`: the generic layout.
#include <kvsize/io/text.hpp>

#include "commands.hpp"
#include "report.hpp"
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
    if (!arguments.positional.empty())
        throw InputError("give a model, or --layers, --kv-heads and --head-dim, but not both");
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
        if (!detail::contains(batch, "x"))
            throw InputError("--mix: " + detail::excerpt(batch) + " is not of the form 30x4k");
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

std::string split_flags(const Parallelism& split) {
    return "--tp " + std::to_string(split.tensor) + " --pp " + std::to_string(split.pipeline);
}

struct Question {
    const Source& source;
    const Weights& weights;
    const Workload& workload;
    const Deployment& deployment;

    bool fits_with(const Weights& other_weights, const Deployment& other) const {
        const Result<Plan> trial = plan(source.file.model, other_weights, workload, other);
        return trial && trial->fits;
    }
};

void add_remedies(Report& report, const Question& q, const Plan& result, const Parallelism& fewest) {
    if (result.max_context > q.workload.prefix())
        report.remedies.push_back("A shorter context: --context " + std::to_string(value_of(result.max_context)));
    if (result.max_sequences != Sequences{0})
        report.remedies.push_back("Fewer sequences: --sequences " + std::to_string(value_of(result.max_sequences)));
    Deployment eight_bits = q.deployment;
    eight_bits.precision = fp8;
    if (q.fits_with(q.weights, eight_bits)) report.remedies.emplace_back("An 8-bit cache: --kv fp8");
    const auto fits = [&](const Weights& smaller) { return q.fits_with(smaller, q.deployment); };
    if (q.source.file.weights && q.source.file.gguf_tensors.empty())
        suggest_weights(q.source, {"fp8", "awq"}, fits, report.remedies);
    if (!q.source.file.gguf_tensors.empty())
        suggest_weights(q.source, {"Q8_0", "Q6_K", "Q5_K_M", "Q4_K_M", "Q3_K_M"}, fits, report.remedies);
    if (fewest.ranks() != 0) {
        const char* change = fewest.ranks() > q.deployment.split.ranks() ? "More GPUs: " : "Another split: ";
        report.remedies.push_back(change + split_flags(fewest) + " (" + counted(fewest.ranks(), "GPU") + ")");
    }
}

void add_verdict(Report& report, const Question& q, const Plan& result) {
    report.fits = result.fits;
    const Parallelism fewest = checked_value(fewest_gpus(q.source.file.model, q.weights, q.workload, q.deployment));
    if (fewest.ranks() != 0) report.min_gpus = fewest.ranks();
    report.figures.push_back({"min_gpus_split", "", {}});
    if (fewest.ranks() != 0) report.figures.back().value = split_flags(fewest);
    if (fewest.ranks() == 0)
        report.notes.emplace_back("No tensor or pipeline split over this kind of GPU holds the workload.");

    const auto bounded = [](std::uint64_t n) { return n == detail::unlimited ? std::nullopt : std::optional(n); };
    if (q.workload.uniform()) {
        report.max_sequences = bounded(value_of(result.max_sequences));
        report.max_context = bounded(value_of(result.max_context));
        if (!report.max_sequences || !report.max_context)
            report.notes.emplace_back("A limit that is not given is one that memory does not set.");
    } else {
        report.notes.emplace_back("A mix of lengths has no one limit on sequences or on context.");
    }

    const Stage& tightest = result.stages[result.tightest];
    if (!result.fits) {
        report.answer = "It is " + size_text(tightest.need() - tightest.memory) + " over" +
                        (q.deployment.split.ranks() > 1 ? " on the tightest GPU." : ".");
        add_remedies(report, q, result, fewest);
        return;
    }
    report.answer = size_text(tightest.memory - tightest.need()) + " is left.";
    if (report.max_sequences)
        report.answer = "There is room for " + counted(*report.max_sequences, "sequence") + " of " +
                        counted(value_of(report.context), "token") + ".";
    if (report.max_context && *report.max_context > value_of(report.context)) {
        report.answer += " With " + grouped(value_of(q.workload.sequences())) + ", the context can reach " +
                         grouped(*report.max_context) + ".";
    }
    if (fewest.ranks() != 0 && fewest.ranks() < q.deployment.split.ranks())
        report.answer += " " + counted(fewest.ranks(), "GPU") + " would do (" + split_flags(fewest) + ").";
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

    static constexpr Weights no_weights;
    const Weights& weights = file.weights ? *file.weights : no_weights;
    const Workload workload = workload_of(arguments, file.model);
    const Plan result = checked_value(plan(file.model, weights, workload, deployment));
    const Precision& keys = deployment.precision.keys;
    const Precision& values = deployment.precision.values;
    report.workload = describe(workload);
    report.context = workload.longest();
    report.kv = result.kv;
    report.state = result.state;
    report.cache_type = keys == values ? keys.name : std::string(keys.name) + " and " + values.name;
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

Hardware hardware_of(const Arguments& arguments) {
    if (arguments.has("--memory") && arguments.has("--gpu")) throw InputError("give --gpu or --memory, but not both");
    if (arguments.has("--utilization") && !arguments.has("--gpu")) throw InputError("--utilization applies to --gpu");
    Hardware hardware{{}, cards_of(arguments)};
    const double utilization = parse_real("--utilization", arguments.text("--utilization", "0.92"));
    for (const Card& card : hardware.cards)
        hardware.deployment.add_device(checked_value(usable_memory(card.memory, utilization)));
    if (arguments.has("--memory")) {
        const Bytes memory = parse_size("--memory", arguments.text("--memory"));
        hardware.cards.push_back({size_text(memory), memory});
        hardware.deployment.add_device(memory);
    }
    if (arguments.has("--reserve"))
        hardware.deployment.set_reserve(parse_size("--reserve", arguments.text("--reserve")));

    const std::string types = arguments.text("--kv", "f16");
    const std::size_t comma = types.find(',');
    hardware.deployment.precision = {parse_precision("--kv", types.substr(0, comma)),
                                     parse_precision("--kv", types.substr(comma + 1))};
    return hardware;
}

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
