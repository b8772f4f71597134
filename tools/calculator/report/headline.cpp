// The first lines of a report: the answer itself, in sentences.
#include "report/report.hpp"

namespace calculator {
namespace {

std::string scope(const Report& report) {
    return report.weights.known && !report.weights.complete ? " (language model only)" : "";
}

std::string sizes(const Report& report) {
    std::vector<std::string> parts;
    if (report.has_cache) parts.push_back(fmt::format("{} of cache", report.footprint.kv + report.footprint.state));
    if (report.weights.known) parts.push_back(fmt::format("{} of weights{}", report.footprint.weights, scope(report)));
    return parts.empty() ? "Nothing is known of its size." : fmt::format("{}.", fmt::join(parts, " and "));
}

std::string verdict(const Report& report) {
    const Footprint& footprint = report.footprint;
    const char* opening = report.verdict == Verdict::fits ? (report.certain ? "Fits" : "Probably fits")
                                                          : (report.certain ? "Does not fit" : "Probably does not fit");
    const bool with_host = footprint.spills && footprint.gpu_count() != 0 && footprint.host.over() == Bytes{0};
    return fmt::format("{} on {}{}{}.", opening, report.hardware,
                       with_host ? fmt::format(" and {} of RAM", footprint.host.need()) : "", scope(report));
}

std::string excess(const Report& report) {
    const Footprint& footprint = report.footprint;
    const Bytes over = footprint.tightest().over();
    if (over != Bytes{0}) {
        return fmt::format(" It is {} over{}.", over, footprint.gpu_count() > 1 ? " on the tightest GPU" : "");
    }
    return fmt::format(" It needs {} of RAM, and the host is {} short.", footprint.host.need(), footprint.host.over());
}

std::string room(const Report& report) {
    const Footprint& footprint = report.footprint;
    std::string text;
    if (report.max_sequences && footprint.sequences != Sequences{0}) {
        const std::string sequences = fmt::format("{} of {}", counted(report.max_sequences.value, "sequence"),
                                                  counted(footprint.context, "token"));
        text = footprint.pooled ? fmt::format(" {} can decode at once.", sequences)
                                : fmt::format(" There is room for {}.", sequences);
    }
    if (report.max_context && report.max_context.value < footprint.context) {
        const bool trained = report.max_context.value == footprint.context_limit;
        text += fmt::format(" However, {} {} tokens.",
                            trained ? "the model was trained to only" : "a request can reach only",
                            grouped(report.max_context.value));
    } else if (report.max_context && report.max_context.value != footprint.context) {
        const bool held = !footprint.pooled && footprint.sequences != Sequences{0};
        const std::string start = held ? fmt::format("With {}, the", grouped(footprint.sequences)) : "The";
        text += fmt::format(" {} context can reach {}.", start, grouped(report.max_context.value));
    }
    const DeviceUse& device = footprint.gpu_count() != 0 ? footprint.tightest() : footprint.host;
    if (text.empty() && report.launch.empty() && device.bounded) {
        text = fmt::format(" {} is left.", device.usable - device.need());
    }
    if (const Fleet& fleet = report.fleet; fleet.replicas == 1 && fleet.gpus() < footprint.gpu_count()) {
        text += fmt::format(" {} would do (--tp {} --pp {}).", counted(fleet.gpus(), "GPU"), fleet.split.tensor,
                            fleet.split.pipeline);
    }
    return text;
}

}  // namespace

std::string headline(const Report& report) {
    if (const char* refusal = report.footprint.refusal) {
        const bool in_doubt = report.verdict != Verdict::none && !report.certain;
        return fmt::format("{} would {}not start: {}.", report.engine, in_doubt ? "probably " : "", refusal);
    }
    if (report.verdict == Verdict::none) return sizes(report);
    if (report.verdict == Verdict::does_not_fit) return verdict(report) + excess(report);
    const std::string launch = report.launch.empty() ? "" : fmt::format(" Launch with {}.", shell_line(report.launch));
    return verdict(report) + launch + room(report);
}

}  // namespace calculator
