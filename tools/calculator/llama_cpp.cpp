// `kvsize llama.cpp`
#include <algorithm>
#include <kvsize/io/gguf.hpp>

#include "commands.hpp"
#include "engine_syntax.hpp"
#include "remedies.hpp"
#include "report.hpp"
#include "text.hpp"

namespace calculator {
namespace {

using namespace llama_cpp;
using kvsize::detail::among;

bool switched_on(const Arguments& arguments, const char* flag) {
    return arguments.text(flag).empty() ||
           !among(choice_of(arguments, flag, "on off auto true false enabled disabled 1 0"), "off false disabled 0");
}

Settings settings_of(const Arguments& arguments) {
    Settings settings;
    settings.context = Tokens{count_of(arguments, "--ctx-size", 0, 0)};
    settings.batch = Tokens{count_of(arguments, "--batch-size", value_of(settings.batch))};
    settings.micro_batch = Tokens{count_of(arguments, "--ubatch-size", value_of(settings.micro_batch))};
    if (arguments.text("--parallel", "-1") != "-1") {  // the automatic count brings the unified cache with it
        settings.slots = Sequences{count_of(arguments, "--parallel", 0)};
        settings.unified = arguments.has("--kv-unified");
    }
    settings.full_windows = arguments.has("--swa-full");
    settings.flash_attention = switched_on(arguments, "--flash-attn");
    const std::string loading = choice_of(arguments, "--load-mode", "auto mmap mmap+mlock none mlock dio");
    settings.mmap = !arguments.has("--no-mmap") && among(loading, "auto mmap mmap+mlock");
    settings.offload_cache = !arguments.has("--no-kv-offload");
    for (const auto& [flag, type] :
         {std::pair{"--cache-type-k", &settings.keys}, std::pair{"--cache-type-v", &settings.values}}) {
        *type = parse_precision(flag, arguments.text(flag, "f16"));
        if (*type == fp8 || *type == int8) {
            throw InputError(std::string(flag) + ": llama.cpp's 8-bit cache type is q8_0");
        }
    }
    if (arguments.has("--mmproj")) settings.projector = checked_value(load_projector_bytes(arguments.text("--mmproj")));
    settings.offload_projector = !arguments.has("--no-mmproj-offload");
    return settings;
}

Offload offload_of(const Arguments& arguments) {
    Offload offload;
    if (!among(arguments.text("--gpu-layers", "auto"), "auto all -1 -2")) {
        offload.gpu_layers = static_cast<std::uint32_t>(count_of(arguments, "--gpu-layers", 0, 0));
    }
    offload.cpu_moe =
        arguments.has("--cpu-moe") ? all_layers : static_cast<std::uint32_t>(count_of(arguments, "--n-cpu-moe", 0, 0));
    std::string list = arguments.text("--tensor-split");
    std::replace(list.begin(), list.end(), '/', ',');
    const std::vector<std::string_view> shares = kvsize::detail::split(list, ',');
    if (shares.size() > max_gpus) throw InputError("--tensor-split: llama.cpp takes at most 16 GPUs");
    for (std::size_t i = 0; i < shares.size(); ++i) {
        offload.split[i] = static_cast<float>(parse_real("--tensor-split", shares[i]));
    }
    return offload;
}

// With no --gpu, -ngl and -ts still say what goes where, on cards of no stated size.
Gpus gpus_of(const Arguments& arguments, const std::vector<Card>& cards, Offload& offload) {
    Gpus gpus;
    const std::string margins = arguments.text("--fit-target");
    if (!margins.empty()) gpus.margin = Bytes{0};
    for (const std::string_view margin : kvsize::detail::split(margins, ',')) {
        gpus.margin = std::max(gpus.margin, 1_MiB * parse_count("--fit-target", margin, 0));
    }
    for (const Card& card : cards) gpus.add(card.memory);
    std::uint32_t in_split = 0;
    for (std::uint32_t i = 0; i < max_gpus; ++i) in_split = offload.split[i] > 0 ? i + 1 : in_split;
    if (cards.empty() && (in_split != 0 || (arguments.has("--gpu-layers") && offload.gpu_layers != 0))) {
        gpus.count = std::max(in_split, 1U);
    }
    if (in_split > gpus.count) throw InputError("--tensor-split has more shares than --gpu has cards");
    if (choice_of(arguments, "--split-mode", "layer none") == "none" && gpus.count > 1) {
        std::fill(std::begin(offload.split), std::end(offload.split), 0.0F);
        offload.split[parse_count("--main-gpu", arguments.text("--main-gpu", "0"), 0,
                                  std::min(gpus.count, max_gpus) - 1)] = 1;
    }
    return gpus;
}

// llama.cpp loads GGUF, whatever the source is.
Source open_as_gguf(const Arguments& arguments) {
    if (arguments.has("--hf-repo")) {
        throw InputError(
            "-hf: nothing is downloaded; give the file with -m, or a catalogue name with -m and --weights");
    }
    if (!arguments.has("--model")) throw InputError("name a model with -m");
    Source source = open_model(arguments.text("--model"), arguments);
    require_architecture(source);
    const ModelFile& file = source.file;
    if (arguments.has("--weights")) {
        const WeightFormat format = parse_format(arguments.text("--weights")).format;
        if (format.kind == WeightFormat::Kind::packed) {
            throw InputError("--weights: llama.cpp loads GGUF mixes, such as Q4_K_M");
        }
        if (format.kind == WeightFormat::Kind::uniform) source.use_format({file.format, gguf::Mix{"", format.plain}});
    } else if (!file.model.has(Trait::cache_only)) {
        source.use_format(file.format == "mxfp4" ? NamedFormat{"MXFP4_MOE", gguf::mxfp4_moe}
                                                 : NamedFormat{"F16", gguf::f16});
        source.file.weight_notes.push_back("The weights are those of a " + file.format +
                                           " GGUF; --weights Q4_K_M, say, sizes a quantized one.");
    }
    if (arguments.has("--mmproj") && file.weights) source.file.weights->complete = true;
    return source;
}

std::string launch_flags(const Settings& settings, const Gpus& gpus, const Offload& offload) {
    std::string flags =
        "-c " + std::to_string(value_of(settings.context)) + " -ngl " + std::to_string(offload.gpu_layers);
    if (offload.cpu_moe != 0) flags += " --n-cpu-moe " + std::to_string(offload.cpu_moe);
    for (std::uint32_t i = 0; offload.has_split() && i < gpus.count; ++i) {
        const float share = offload.split[i];
        flags +=
            (i == 0 ? " -ts " : ",") + fixed(static_cast<double>(share),
                                             share - static_cast<float>(static_cast<std::uint64_t>(share)) > 0 ? 4 : 0);
    }
    return flags;
}

struct Question {
    const Source& source;
    const Weights& weights;
    Settings settings;
    Gpus gpus;
    Offload offload;

    Result<Allocation> allocate(const Weights& other_weights, const Settings& other) const {
        return llama_cpp::allocate(source.file.model, other_weights, other, gpus, offload);
    }
    bool fits(const Weights& other_weights, const Settings& other) const {
        const Result<Allocation> trial = allocate(other_weights, other);
        return trial && trial->fits();
    }
};

void add_remedies(Report& report, const Question& q) {
    Model extended = q.source.file.model;  // a context that was asked for can be past the trained one
    extended.context = q.settings.context;
    const Tokens shorter = checked_value(max_context(extended, q.weights, q.settings, q.gpus, q.offload));
    if (shorter != Tokens{0}) report.remedies.push_back("A shorter context: -c " + std::to_string(value_of(shorter)));
    Settings eight_bits = q.settings;
    eight_bits.keys = eight_bits.values = q8_0;
    if (q.fits(q.weights, eight_bits)) report.remedies.emplace_back("An 8-bit cache: -ctk q8_0 -ctv q8_0");
    const auto fits = [&](const Weights& smaller) { return q.fits(smaller, q.settings); };
    suggest_weights(q.source, common_mixes, fits, report.remedies);
    const Offload partial = checked_value(best_offload(q.source.file.model, q.weights, q.settings, q.gpus));
    if (partial.gpu_layers != 0) {
        report.remedies.push_back("Another offload: " + launch_flags(q.settings, q.gpus, partial));
    }
}

// Settles what llama-server's --fit would, and returns the answer in words.
std::string choose_offload(Question& q, const Arguments& arguments, Report& report) {
    const Model& model = q.source.file.model;
    if (!switched_on(arguments, "--fit")) return "";
    if (!arguments.has("--ctx-size")) {
        q.settings.context = checked_value(fitted_context(model, q.weights, q.settings, q.gpus, q.offload));
        if (q.settings.context < model.default_context()) {
            report.notes.emplace_back("With no -c, the context is cut to fit, as --fit does, though not below 4,096.");
        }
    }
    // llama.cpp does not move a placement that has been set, in whole or in part.
    if (!among(arguments.text("--gpu-layers", "auto"), "auto -1") || q.offload.cpu_moe != 0) return "";
    const Bytes shortfall = checked_value(q.allocate(q.weights, q.settings)).shortfall;
    const Offload best = checked_value(best_offload(model, q.weights, q.settings, q.gpus, q.offload));
    if (best.gpu_layers == 0) return "Not even a partial offload fits. ";
    const bool whole = best.gpu_layers > model.depth() + model.draft_layers && best.cpu_moe == 0;
    q.offload = best;
    const std::string flags = launch_flags(q.settings, q.gpus, best);
    report.figures.push_back({"flags", "", flags});
    if (!whole) report.hardware += " and the host";
    return "Launch with " + flags + (whole ? ". " : "; a full offload would take " + size_text(shortfall) + " more. ");
}

void add_verdict(Report& report, const Question& q, const Offload& asked, const Allocation& allocation) {
    report.fits = allocation.fits() && report.refusal == nullptr;
    report.max_context =
        value_of(checked_value(max_context(q.source.file.model, q.weights, q.settings, q.gpus, asked)));
    if (report.refusal != nullptr) return;
    if (!allocation.fits()) {
        report.answer +=
            "It is " + size_text(allocation.shortfall) + " over, with the margin of " + size_text(q.gpus.margin) + ".";
        add_remedies(report, q);
        return;
    }
    const std::string placed =
        asked.gpu_layers == all_layers && asked.cpu_moe == 0 ? "With every layer offloaded" : "With this offload";
    const std::uint64_t streams = q.settings.unified ? 1 : value_of(q.settings.slots);
    const Tokens trained = q.source.file.model.default_context();
    if (*report.max_context == value_of(trained) * streams) {
        report.answer +=
            placed + ", there is room for the whole trained context of " + grouped(value_of(trained)) + ".";
    } else if (*report.max_context != 0) {
        report.answer += placed + ", the longest context is -c " + std::to_string(*report.max_context) + ".";
    }
}

void add_sizes(Report& report, const Question& q, const Allocation& allocation, bool has_cards) {
    const Settings& s = q.settings;
    report.refusal = allocation.refusal;
    report.context = allocation.slot_context;
    report.workload = counted(value_of(allocation.context), "token") + (s.unified ? " shared by " : " over ") +
                      counted(value_of(s.slots), "slot");
    if (report.weights) report.weights = allocation.weights;
    report.kv = allocation.kv;
    report.state = allocation.state;
    report.cache_type = describe_types(s.keys, s.values);
    report.reserve_name = "buffers";
    report.reserve_holds.clear();
    report.devices[0] = {
        "host", allocation.host.weights, allocation.host.cache, allocation.host.output + allocation.host.compute, {}};
    for (std::uint32_t i = 0; i < q.gpus.count; ++i) {
        const Device& gpu = allocation.gpus[i];
        report.devices.push_back({"gpu " + std::to_string(i), gpu.weights, gpu.cache, gpu.compute, {}});
        if (has_cards) report.devices.back().memory = q.gpus.memory[i] - q.gpus.margin;
    }
    report.figures.push_back({"n_ctx", "", value_of(allocation.context)});
    report.figures.push_back({"output_bytes", "Output buffer", allocation.output});
    report.figures.push_back({"compute_bytes", "Compute buffers", allocation.compute, true});
    report.figures.push_back({"shortfall_bytes", "", {}});
    if (has_cards) report.figures.back().value = allocation.shortfall;
    if (has_cards) report.notes.push_back("Each card keeps a margin of " + size_text(q.gpus.margin) + " free (-fitt).");
    if (s.projector != Bytes{0}) {
        report.notes.emplace_back("The projector's weights are counted, but not its own compute buffer.");
    }
}

}  // namespace

int run_llama_cpp(const Words& words) {
    const bool pasted = !words.empty() && kvsize::detail::contains(words[0], "llama-server");
    const std::optional<Arguments> arguments =
        parse_flags(llama_server_syntax(), {words.begin() + (pasted ? 1 : 0), words.end()});
    if (!arguments) return 0;
    if (!arguments->positional.empty()) {
        throw InputError("unexpected argument " + arguments->positional[0] + "; the model follows -m");
    }
    const std::vector<Card> cards = cards_of(*arguments);
    const Source source = open_as_gguf(*arguments);

    Question q{source, source.weights(), settings_of(*arguments), {}, offload_of(*arguments)};
    q.gpus = gpus_of(*arguments, cards, q.offload);
    if (q.settings.context == Tokens{0}) q.settings.context = source.file.model.default_context();

    Report report(source);
    report.engine = "llama.cpp";
    report.engine_version = llama_cpp::version;
    report.hardware = describe_cards(cards, cards.size());
    const Offload asked = q.offload;
    const bool has_verdict = !cards.empty() && source.file.weights;
    if (has_verdict) report.answer = choose_offload(q, *arguments, report);
    const Allocation allocation = checked_value(q.allocate(q.weights, q.settings));
    add_sizes(report, q, allocation, !cards.empty());
    if (has_verdict) add_verdict(report, q, asked, allocation);
    return deliver(report, *arguments);
}

}  // namespace calculator
