#include <kvsize/io/printable.hpp>
#include <kvsize/io/text.hpp>
#include <nlohmann/json.hpp>

#include "report.hpp"

namespace calculator {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

template <class T>
Json when(bool known, const T& value) {
    return known ? Json(value) : Json();
}

struct FigureJson {
    Json operator()(std::monostate /*unknown*/) const { return nullptr; }
    template <class T>
    Json operator()(const T& value) const {
        return value;
    }
};

}  // namespace

std::string as_json(const Report& report) {
    const ModelFile& file = report.source.file;
    const Model& model = file.model;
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
    json["weights"] = {{"bytes", or_null(report.weights)},
                       {"stored_bytes", or_null(file.stored)},
                       {"complete", file.weights && file.weights->complete},
                       {"estimated", file.weights && file.weights->estimated},
                       {"format", when(file.weights.has_value(), file.format)}};
    json["cache"] = {{"bytes", when(report.kv.has_value(), report.kv.value_or(Bytes{0}) + report.state)},
                     {"kv_bytes", or_null(report.kv)},
                     {"state_bytes", when(report.kv.has_value(), report.state)}};
    for (const DeviceUse& device : report.devices) {
        json["devices"].push_back({{"name", device.name},
                                   {"weight_bytes", when(report.weights.has_value(), device.weights)},
                                   {"cache_bytes", when(report.kv.has_value(), device.cache)},
                                   {"reserve_bytes", device.reserve},
                                   {"usable_bytes", or_null(device.memory)}});
    }
    json["capacity"] = {{"fits", or_null(report.fits)},
                        {"max_sequences", or_null(report.max_sequences)},
                        {"max_context", or_null(report.max_context)},
                        {"min_gpus", or_null(report.min_gpus)},
                        {"remedies", report.remedies}};
    json["engine"] = {{"name", detail::lower_case(report.engine)},
                      {"version", report.engine_version},
                      {"starts", report.refusal == nullptr}};
    for (const Figure& figure : report.figures) json["engine"][figure.key] = std::visit(FigureJson{}, figure.value);
    if (!report.explanation.empty()) json["explanation"] = report.explanation;
    json["notes"] = Json::array();
    for (const std::string& note : report.notes) json["notes"].push_back(printable(note));
    return json.dump(2) + "\n";
}

}  // namespace calculator
