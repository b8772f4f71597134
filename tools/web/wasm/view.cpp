#include <algorithm>
#include <kvsize/names.hpp>

#include "parts.hpp"

namespace calculator::web {
namespace {

// JavaScript's numbers do not hold every count of bytes, so that is text too.
Json size_view(Bytes size) {
    return {{"bytes", grouped(size)},
            {"binary", fmt::to_string(size)},
            {"decimal", SizeText(size, Units::decimal).c_str()}};
}

std::string capitalized(std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text;
}

Json bar_view(const Report& report, const std::string& name, const DeviceUse& use) {
    const std::uint64_t length = value_of(std::max(use.need(), use.usable));
    Json parts = Json::array();
    const auto add = [&](const char* kind, const std::string& label, Bytes size, bool estimated) {
        if (size == Bytes{0}) return;
        parts.push_back({{"kind", kind},
                         {"label", label},
                         {"size", size_view(size)},
                         {"share", share(value_of(size), length)},
                         {"estimated", estimated}});
    };
    add("weights", "Weights", use.weights, report.weights.estimated);
    add("cache", "Cache", use.cache, report.cache_is_estimate);
    add("reserve", capitalized(report.reserve_name), use.reserve, report.reserve_is_estimate);
    const bool over = use.over() != Bytes{0};
    if (use.bounded && !over) add("free", "Free", use.usable - use.need(), false);
    return {
        {"name", name},
        {"parts", parts},
        {"summary", use.bounded ? fmt::format("{} of {} usable", use.need(), use.usable) : fmt::to_string(use.need())},
        {"over", over ? Json{{"from", share(value_of(use.usable), length)}, {"size", size_view(use.over())}} : Json()}};
}

Json bars_view(const Report& report) {
    const Footprint& footprint = report.footprint;
    Json bars = Json::array();
    std::uint32_t first = 0;
    for (const DeviceUse& use : footprint) {
        const std::string name = use.count > 1 ? fmt::format("Each of GPUs {} to {}", first, first + use.count - 1)
                                 : footprint.gpu_count() > 1 ? fmt::format("GPU {}", first)
                                                             : "GPU";
        bars.push_back(bar_view(report, name, use));
        first += use.count;
    }
    // Beside GPUs, a host of no stated size that holds only the leavings would fill a bar with next to nothing.
    const DeviceUse& host = footprint.host;
    if (host.need() != Bytes{0} && (host.bounded || footprint.spills || bars.empty())) {
        bars.push_back(bar_view(report, "Host RAM", host));
    }
    return bars;
}

struct FigureValue {
    const char* unit;

    Json operator()(Bytes size) const { return size_view(size); }
    Json operator()(std::uint64_t count) const { return grouped(count); }
    Json operator()(double ratio) const { return fmt::format("{:.2f}{}", ratio, unit); }
    template <class Other>
    Json operator()(const Other& /*for JSON only*/) const {
        return nullptr;
    }
};

Json figures_view(const Report& report) {
    const Footprint& footprint = report.footprint;
    Json rows = Json::array();
    const auto add = [&](const std::string& label, const Json& value, bool estimated, const std::string& remark) {
        rows.push_back({{"label", label}, {"value", value}, {"estimated", estimated}, {"remark", remark}});
    };
    if (report.weights.known) {
        add("Weights", size_view(footprint.weights), report.weights.estimated, report.weight_format);
    }
    if (footprint.kv != Bytes{0}) add("KV cache", size_view(footprint.kv), report.cache_is_estimate, report.cache_type);
    if (footprint.state != Bytes{0}) add("Recurrent state", size_view(footprint.state), report.cache_is_estimate, "");
    if (const Estimate& reserve = report.reserve; !report.hardware.empty() && reserve.centre != Bytes{0}) {
        const std::string range =
            reserve.low != reserve.high ? fmt::format("; {} to {}", reserve.low, reserve.high) : "";
        add(capitalized(report.reserve_name) + (footprint.gpu_count() > 1 ? ", each GPU" : ""),
            size_view(reserve.centre), report.reserve_is_estimate, report.reserve_holds + range);
    }
    for (const Figure& figure : report.figures) {
        const Json value = std::visit(FigureValue{figure.unit}, figure.value);
        const bool is_ratio = std::holds_alternative<double>(figure.value);
        if (!figure.label.empty() && !value.is_null()) {
            add(figure.label, value, figure.estimate, is_ratio ? "" : figure.unit);
        }
    }
    return rows;
}

std::string arithmetic(const Asked& asked) {
    const Report& report = asked.report;
    if (!report.explanation.empty() || !report.has_cache) return report.explanation;
    try {
        return fmt::format("{} adds its own padding and rules to this, the generic layout.\n{}", report.engine,
                           explain(report.source, asked.precision(), report.context));
    } catch (const InputError&) {
        return "";  // the generic layout has no such cache type for this model
    }
}

// Four stops to each doubling.
Json slider_view(const Footprint& footprint) {
    const Tokens last = footprint.context_limit != any_length ? footprint.context_limit : Tokens{1U << 20U};
    std::vector<std::uint64_t> stops;
    for (std::uint64_t octave = 256; octave < value_of(last); octave *= 2) {
        for (std::uint64_t n = octave; n < 2 * octave && n < value_of(last); n += octave / 4) stops.push_back(n);
    }
    stops.push_back(value_of(last));
    const auto at = std::lower_bound(stops.begin(), stops.end() - 1, value_of(footprint.context));
    return {{"stops", stops}, {"at", at - stops.begin()}, {"context", value_of(footprint.context)}};
}

Json subject_view(const Report& report) {
    Words facts{report.source.name};
    if (const std::optional<ParameterCount>& count = report.source.file.parameters) {
        facts.push_back(fmt::format("{:.2f} billion parameters", static_cast<double>(count->total) / 1e9));
    }
    if (!report.workload.empty()) facts.push_back(report.workload);
    if (report.engine != "generic" && !report.engine_version.empty()) {
        facts.push_back(report.engine + " " + report.engine_version);
    }
    return facts;
}

}  // namespace

double share(std::uint64_t part, std::uint64_t whole) {
    return whole != 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

CachePrecision Asked::precision() const {
    const auto nearest = [](const std::string& name) {
        const Named<Precision>* entry = find_named(precision_names, name);
        return entry != nullptr ? entry->value : starts_with(name, "fp8") ? fp8 : name == "float32" ? f32 : f16;
    };
    const Words names = split(form.cache, ',');
    return {nearest(names.front()), nearest(names.back())};
}

Json verdict_view(const Report& report) {
    const bool fails = report.footprint.refusal != nullptr || report.verdict == Verdict::does_not_fit;
    const std::string text = headline(report);
    const std::size_t end = std::min({text.find(". "), text.find(": "), text.size() - 1});
    return {{"tone", fails                             ? "fails"
                     : report.verdict == Verdict::none ? "none"
                     : report.certain                  ? "fits"
                                                       : "close"},
            {"title", text.substr(0, end)},
            {"detail", text.substr(std::min(end + 2, text.size()))}};
}

Json view(const Asked& asked) {
    const Report& report = asked.report;
    Json remedies = Json::array();
    for (const Advice& advice : report.remedies) {
        const std::size_t colon = advice.text.find(": ");
        remedies.push_back({{"title", advice.text.substr(0, colon)},
                            {"change", advice.text.substr(colon + 2)},
                            {"line", shell_line(advice.arguments)}});
    }
    Words notes;
    for (const std::string& note : report.notes) notes.push_back(safe_text(note));
    return {{"verdict", verdict_view(report)},
            {"subject", subject_view(report)},
            {"bars", bars_view(report)},
            {"figures", figures_view(report)},
            {"arithmetic", arithmetic(asked)},
            {"slider", slider_view(report.footprint)},
            {"remedies", remedies},
            {"notes", notes}};
}

}  // namespace calculator::web
