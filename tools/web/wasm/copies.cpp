#include <algorithm>
#include <kvsize/io/emit.hpp>
#include <kvsize/names.hpp>

#include "parts.hpp"

namespace calculator::web {
namespace {

// With no text, the remark says why there is none.
Json copy_of(const std::string& text, const std::string& remark = "") { return {{"text", text}, {"remark", remark}}; }

bool is_kvsize_flag(std::string_view name) {
    constexpr std::string_view names[] = {"--gpu", "--ram", "--weights", "--as", "--free-memory", "--json"};
    return std::find(std::begin(names), std::end(names), name) != std::end(names);
}

Json launch_line(const Asked& asked) {
    const Report& report = asked.report;
    const KnownEngine& engine = engine_named(asked.form.engine);
    if (!report.fleet_launch.empty()) return copy_of(shell_line(report.fleet_launch), "For each replica, on vLLM.");
    if (engine.program.empty()) return copy_of("", "Choose an engine that has a server to get its launch line.");

    std::string model = asked.form.model;
    std::string model_flag = engine.model_flag;
    std::string remark;
    if (!asked.form.weights.empty()) {
        remark = fmt::format("Name a checkpoint in {} as the model.", report.weight_format);
    }
    if (engine.loads_gguf && (report.source.file.gguf_tensors.empty() || !asked.form.weights.empty())) {
        model = fmt::format("./{}-{}.gguf", split(report.source.name, '/').back(), report.weight_format);
        remark = "Put the path of your GGUF file in place of this one.";
    } else if (!engine.hub_flag.empty() && !starts_with(model, ".")) {
        const std::optional<Address> address = Address::parse(model);
        if (address && address->url.empty()) {
            model_flag = engine.hub_flag;
            model = address->repository + (address->tag.empty() ? "" : ":") + address->tag;
        }
    } else if (const CatalogEntry* entry = find_named(catalog, model)) {
        model = entry->also;
    }

    const Words flags = flags_of(asked.syntax, asked.parsed, [&](const Flag& flag) {
        if (flag.names.empty()) return true;
        const bool chosen = std::find(report.launch.begin(), report.launch.end(), flag.names[0]) != report.launch.end();
        return !chosen && !is_kvsize_flag(flag.names[0]) && !names_model(engine, flag);
    });
    const auto first_flag = std::find_if_not(flags.begin(), flags.end(), is_assignment);
    Words line(flags.begin(), first_flag);
    line.insert(line.end(), engine.program.begin(), engine.program.end());
    if (!model_flag.empty()) line.push_back(model_flag);
    line.push_back(model);
    line.insert(line.end(), first_flag, flags.end());
    line.insert(line.end(), report.launch.begin(), report.launch.end());
    return copy_of(shell_line(line), remark);
}

std::string identifier_of(const Precision& precision) {
    std::string name = lower_case(precision.name);
    std::replace(name.begin(), name.end(), '-', '_');
    return name;
}

// The sum over all GPUs is asserted only where it comes to the page's verdict, which goes device by device.
std::string capacity_check(const Report& report, Bytes cache) {
    const std::optional<Weights>& weights = report.source.file.weights;
    if (!weights || report.verdict == Verdict::none || report.footprint.spills) return "";
    Bytes reserve{};
    Bytes usable{};
    for (const DeviceUse& use : report.footprint) {
        reserve += use.reserve * use.count;
        usable += use.usable * use.count;
    }
    const bool fits = weights->loaded() + cache + reserve <= usable;
    if (usable == Bytes{0} || fits != (report.verdict == Verdict::fits)) return "";
    return fmt::format("\nconstexpr Bytes reserve{{{}U}};{}\nconstexpr Bytes usable{{{}U}};\n{}\n", value_of(reserve),
                       report.reserve_is_estimate ? "  // an estimate" : "", value_of(usable),
                       fits ? "static_assert(require_fits<MyModel_weight_bytes + cache + reserve, usable>());"
                            : "// It does not fit.\nstatic_assert(MyModel_weight_bytes + cache + reserve > usable);");
}

// No text of the user's goes into it.
Json assertion(const Asked& asked) {
    const Report& report = asked.report;
    const Footprint& footprint = report.footprint;
    if (!report.has_cache) return copy_of("", "This needs the model's architecture.");
    const Loaded<std::string> header = emit_header(report.source.file, "MyModel");
    if (!header) return copy_of("", header.error().message);
    const CachePrecision precision = asked.precision();
    const Result<CacheLayout> layout = cache_layout(report.source.file.model, precision);
    if (!layout) return copy_of("", layout.error().message);

    const Sequences sequences = footprint.pooled ? Sequences{1} : std::max(footprint.sequences, Sequences{1});
    const Bytes cache = layout->bytes(footprint.context, sequences);
    const std::string check = fmt::format(
        "\nusing namespace kvsize;\n\nconstexpr CacheLayout layout = *cache_layout(model_of<MyModel>, {{{}, {}}});\n"
        "constexpr Bytes cache = layout.bytes(Tokens{{{}}}, Sequences{{{}}});\n"
        "static_assert(cache == Bytes{{{}U}});  // {}\n",
        identifier_of(precision.keys), identifier_of(precision.values), value_of(footprint.context),
        value_of(sequences), value_of(cache), cache);
    return copy_of(header->substr(header->find("#include")) + check + capacity_check(report, cache),
                   cache == footprint.kv + footprint.state ? "" : "Its cache is the generic layout's, unsplit.");
}

}  // namespace

Json copies(const Asked& asked) {
    return {{"command", copy_of("kvsize " + shell_line(words_of(asked.form)))},
            {"launch", launch_line(asked)},
            {"assertion", assertion(asked)}};
}

}  // namespace calculator::web
