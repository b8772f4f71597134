#include "report/report.hpp"

namespace calculator {
namespace {

std::vector<std::string> model_notes(const Report& report) {
    const ModelFile& file = report.source.file;
    const HeldWeights& weights = report.weights;
    std::vector<std::string> notes = file.notes;
    if (report.weight_format == file.format) {
        notes.insert(notes.end(), file.weight_notes.begin(), file.weight_notes.end());
    }
    if (file.model.beyond_context(report.context)) {
        notes.push_back(
            fmt::format("{} tokens is past the trained context of {}; the arithmetic holds, but the model may not.",
                        grouped(report.context), grouped(file.model.context)));
    }
    if (weights.known && !weights.complete) {
        notes.emplace_back(file.model.tower && !file.model.tower.encodes_source
                               ? "The weights are the language model and its encoders: what else the checkpoint holds, "
                                 "such as a speech decoder, is not counted."
                               : "The weights are the language model only: an image or audio encoder is not counted.");
    }
    if (weights.known && weights.estimated) {
        notes.emplace_back(
            "The weights are an estimate: no published size confirms this layout. The model's own files give the exact "
            "figure.");
    }
    if (file.model.has(Trait::unmodelled_tower) && weights.known && weights.complete) {
        notes.emplace_back("The total of parameters is not known: an encoder is counted in bytes only.");
    }
    if (!weights.known && report.verdict == Verdict::none && !report.hardware.empty()) {
        notes.emplace_back("There is no verdict without the weights; --weights FORMAT assumes some.");
    }
    if (report.max_context.kind == Limit<Tokens>::Kind::unlimited ||
        report.max_sequences.kind == Limit<Sequences>::Kind::unlimited) {
        notes.emplace_back("A limit that is not given is one that memory does not set.");
    }
    return notes;
}

std::string title_of(const Report& report, RemedyKind kind) {
    switch (kind) {
        case RemedyKind::shorter_context: return "A shorter context";
        case RemedyKind::fewer_sequences: return "Fewer sequences";
        case RemedyKind::eight_bit_cache: return "An 8-bit cache";
        case RemedyKind::other_utilization: return "Another share of the card";
        case RemedyKind::other_utilization_and_context: return "Another share of the card and a shorter context";
        case RemedyKind::smaller_weights: return "Smaller weights";
        case RemedyKind::smaller_weights_and_cache: return "Smaller weights and an 8-bit cache";
        case RemedyKind::smaller_weights_and_context: return "Smaller weights and a shorter context";
        case RemedyKind::other_offload: return "Another offload";
        case RemedyKind::other_split: return "Another split";
        case RemedyKind::more_gpus: return "More GPUs";
        case RemedyKind::replicas: break;
    }
    return fmt::format("{} on {} in all, each with", counted(report.fleet.replicas, "replica"),
                       counted(report.fleet.gpus(), "GPU"));
}

}  // namespace

Report::Report(const Source& model) : source(model), weight_format(model.file.format), stored(model.file.stored) {
    if (const std::optional<Weights>& own = model.file.weights) {
        weights = {true, own->complete, own->estimated, own->stored(), {}};
        footprint.weights = own->loaded();
    }
}

Advice advise(const Report& report, RemedyKind kind, Rewrite flags, Bytes weights) {
    std::string text = fmt::format("{}: {}", title_of(report, kind), shell_line(flags.added));
    if (!flags.dropped.empty()) {
        text += fmt::format("{}without {}", flags.added.empty() ? "" : ", ", fmt::join(flags.dropped, " and "));
    }
    if (weights != Bytes{0}) text += fmt::format(" ({})", weights);
    return {safe_text(text), std::move(flags.arguments)};
}

Reply deliver(Report& report, const Inputs& inputs, const Host& host) {
    const Footprint& footprint = report.footprint;
    Bytes sum = footprint.weights + footprint.kv + footprint.state + footprint.host.need();
    for (const DeviceUse& use : footprint) sum += use.need();
    if (sum == too_large) throw InputError("the size is too large: it overflows 64 bits");

    const std::vector<std::string> common = model_notes(report);
    report.notes.insert(report.notes.begin(), common.begin(), common.end());
    report.notes.insert(report.notes.end(), inputs.notes.begin(), inputs.notes.end());
    const bool fails = footprint.refusal != nullptr || report.verdict == Verdict::does_not_fit;
    const Status status = fails ? Status::does_not_fit : Status::answered;
    if (host.present) return {status, host.present(report), footprint.spills};
    return {status, inputs.json ? as_json(report) : as_text(report, host.colour), footprint.spills};
}

std::string describe_types(const Precision& keys, const Precision& values) {
    return keys == values ? keys.name : fmt::format("{} and {}", keys.name, values.name);
}

}  // namespace calculator
