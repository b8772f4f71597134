// --json
#include <nlohmann/json.hpp>

#include "report/report.hpp"

namespace calculator {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json when(bool known, const T& value) {
    return known ? Json(value) : Json();
}

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

struct FigureJson {
    Json operator()(std::monostate /*unknown*/) const { return nullptr; }
    template <class T>
    Json operator()(const T& value) const {
        return value;
    }
};

Json devices(const Report& report) {
    Json list;
    const auto add = [&](const std::string& name, const DeviceUse& use) {
        list.push_back({{"name", name},
                        {"weight_bytes", when(report.weights.known, use.weights)},
                        {"cache_bytes", when(report.has_cache, use.cache)},
                        {"reserve_bytes", use.reserve},
                        {"usable_bytes", when(use.bounded, use.usable)}});
    };
    add("host", report.footprint.host);
    for (const DeviceUse& use : report.footprint) {
        for (std::uint32_t i = 0; i < use.count; ++i) add(fmt::format("gpu {}", list.size() - 1), use);
    }
    return list;
}

Json capacity(const Report& report) {
    const bool judged = report.verdict != Verdict::none;
    Json json = {{"fits", when(judged, report.verdict == Verdict::fits)},
                 {"certain", when(judged, report.certain)},
                 {"reserve_range", when(judged, Json::array({report.reserve.low, report.reserve.high}))},
                 {"max_sequences", when(static_cast<bool>(report.max_sequences), report.max_sequences.value)},
                 {"max_context", when(static_cast<bool>(report.max_context), report.max_context.value)},
                 {"min_gpus", or_null(report.min_gpus)},
                 {"fleet", nullptr},
                 {"remedies", Json::array()},
                 {"alternatives", Json::array()}};
    if (const Fleet& fleet = report.fleet) {
        json["fleet"] = {{"replicas", fleet.replicas},
                         {"tp", fleet.split.tensor},
                         {"pp", fleet.split.pipeline},
                         {"dcp", fleet.split.context},
                         {"ep", fleet.split.expert},
                         {"gpus", fleet.gpus()},
                         {"sequences", fleet.sequences},
                         {"launch", when(!report.fleet_launch.empty(), shell_line(report.fleet_launch))}};
    }
    for (const Advice& advice : report.remedies) {
        json["remedies"].push_back(advice.text);
        json["alternatives"].push_back(advice.arguments);
    }
    return json;
}

Json notes(const Report& report) {
    Json list = Json::array();
    if (report.footprint.refusal != nullptr) list.push_back(headline(report));
    for (const std::string& note : report.notes) list.push_back(safe_text(note));
    if (report.weights.known && !report.stored) {
        list.push_back("stored_bytes needs the weight files, which can also hold draft layers and copies.");
    }
    return list;
}

}  // namespace

std::string as_json(const Report& report) {
    const ModelFile& file = report.source.file;
    const Model& model = file.model;
    const Footprint& footprint = report.footprint;
    const ParameterCount parameters = file.parameters.value_or(ParameterCount{});
    const bool counted = file.parameters.has_value();

    Json json;
    json["model"] = {{"name", report.source.name},
                     {"family", when(model.has_family(), model.family)},
                     {"layers", when(model.depth() != 0, model.depth())},
                     {"trained_context", when(model.context != Tokens{0}, model.context)},
                     {"context", report.context},
                     {"beyond_context", model.beyond_context(report.context)}};
    json["parameters"] = {{"text", when(counted, parameters.text)},
                          {"total", when(counted && parameters.complete, parameters.total)},
                          {"active", when(counted, parameters.active)}};
    json["weights"] = {{"bytes", when(report.weights.known, footprint.weights)},
                       {"stored_bytes", or_null(report.stored)},
                       {"complete", report.weights.complete},
                       {"estimated", report.weights.estimated},
                       {"format", when(report.weights.known, report.weight_format)}};
    json["cache"] = {{"bytes", when(report.has_cache, footprint.kv + footprint.state)},
                     {"kv_bytes", when(report.has_cache, footprint.kv)},
                     {"state_bytes", when(report.has_cache, footprint.state)},
                     {"inferred", file.cache_inferred}};
    json["devices"] = devices(report);
    json["capacity"] = capacity(report);
    json["engine"] = {{"name", lower_case(report.engine)},
                      {"version", report.engine_version},
                      {"starts", footprint.refusal == nullptr},
                      {"flags", when(!report.launch.empty(), shell_line(report.launch))}};
    for (const Figure& figure : report.figures) json["engine"][figure.key] = std::visit(FigureJson{}, figure.value);
    if (!report.explanation.empty()) json["explanation"] = report.explanation;
    json["notes"] = notes(report);
    // An alternative repeats the user's own words, which need not be UTF-8 or safe for a terminal.
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace calculator
