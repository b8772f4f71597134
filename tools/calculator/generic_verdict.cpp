#include "generic_verdict.hpp"

#include "remedies.hpp"
#include "text.hpp"

namespace calculator {
namespace {

std::string split_flags(const Parallelism& split) {
    return "--tp " + std::to_string(split.tensor) + " --pp " + std::to_string(split.pipeline);
}

void add_remedies(Report& report, const GenericQuestion& q, const Plan& result, const Parallelism& fewest) {
    if (result.max_context > q.workload.prefix()) {
        report.remedies.push_back("A shorter context: --context " + std::to_string(value_of(result.max_context)));
    }
    if (result.max_sequences != Sequences{0}) {
        report.remedies.push_back("Fewer sequences: --sequences " + std::to_string(value_of(result.max_sequences)));
    }
    Deployment eight_bits = q.deployment;
    eight_bits.precision = fp8;
    if (q.fits_with(q.weights, eight_bits)) report.remedies.emplace_back("An 8-bit cache: --kv fp8");
    const auto fits = [&](const Weights& smaller) { return q.fits_with(smaller, q.deployment); };
    if (q.source.file.weights && q.source.file.gguf_tensors.empty()) {
        suggest_weights(q.source, {"fp8", "awq"}, fits, report.remedies);
    }
    if (!q.source.file.gguf_tensors.empty()) {
        suggest_weights(q.source, common_mixes, fits, report.remedies);
    }
    if (fewest.ranks() != 0) {
        const char* change = fewest.ranks() > q.deployment.split.ranks() ? "More GPUs: " : "Another split: ";
        report.remedies.push_back(change + split_flags(fewest) + " (" + counted(fewest.ranks(), "GPU") + ")");
    }
}

}  // namespace

void add_verdict(Report& report, const GenericQuestion& q, const Plan& result) {
    report.fits = result.fits;
    const Parallelism fewest = checked_value(fewest_gpus(q.source.file.model, q.weights, q.workload, q.deployment));
    if (fewest.ranks() != 0) report.min_gpus = fewest.ranks();
    report.figures.push_back({"min_gpus_split", "", {}});
    if (fewest.ranks() != 0) report.figures.back().value = split_flags(fewest);
    if (fewest.ranks() == 0) {
        report.notes.emplace_back("No tensor or pipeline split over this kind of GPU holds the workload.");
    }

    const auto bounded = [](std::uint64_t n) { return n == detail::unlimited ? std::nullopt : std::optional(n); };
    if (q.workload.uniform()) {
        report.max_sequences = bounded(value_of(result.max_sequences));
        report.max_context = bounded(value_of(result.max_context));
        if (!report.max_sequences || !report.max_context) {
            report.notes.emplace_back("A limit that is not given is one that memory does not set.");
        }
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
    if (report.max_sequences) {
        report.answer = "There is room for " + counted(*report.max_sequences, "sequence") + " of " +
                        counted(value_of(report.context), "token") + ".";
    }
    if (report.max_context && *report.max_context > value_of(report.context)) {
        report.answer += " With " + grouped(value_of(q.workload.sequences())) + ", the context can reach " +
                         grouped(*report.max_context) + ".";
    }
    if (fewest.ranks() != 0 && fewest.ranks() < q.deployment.split.ranks()) {
        report.answer += " " + counted(fewest.ranks(), "GPU") + " would do (" + split_flags(fewest) + ").";
    }
}

}  // namespace calculator
