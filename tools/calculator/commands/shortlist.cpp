// `kvsize --gpu G`, with no model: what this machine can run.
#include <algorithm>
#include <kvsize/names.hpp>
#include <kvsize/plan/best_format.hpp>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "hub/local_stores.hpp"
#include "machine.hpp"
#include "source.hpp"

namespace calculator {
namespace {

struct Listed {
    std::string name;
    std::uint64_t parameters = 0;
    std::string format;
    Candidate candidate;
};

// A model that was trained on less than the default is still worth listing.
Tokens context_for(const ModelInfo& model, Tokens asked) {
    return asked != Tokens{0} ? asked : model.within_context(Tokens{8192});
}

std::vector<Listed> catalog_rows(const Hardware& hardware, Tokens context) {
    std::vector<Listed> rows;
    for (const CatalogEntry& entry : catalog) {
        const Result<Weights> weights = weigh(entry.model, entry.format);
        if (!weights) continue;
        const Candidate best =
            best_format({entry.model, *weights, entry.format}, hardware, context_for(entry.model, context));
        if (best.runs) {
            rows.push_back({entry.name, count_parameters(entry.model)->text, format_name(best.format), best});
        }
    }
    return rows;
}

// `unsized` gets the names of those that are damaged, partly downloaded or of an unknown family.
std::vector<Listed> local_rows(const Hardware& hardware, Tokens context, const Host& host, Words& unsized) {
    std::vector<Listed> rows;
    for (const LocalModel& local : local_models(host)) {
        const std::string name = safe_text(local.name);
        try {
            const Source source = open_model(local.path.string(), {}, host);
            const ModelFile& file = source.file;
            source.require_architecture();
            if (!file.weights) throw InputError("the weights are not known");
            const Candidate best = runs_as_it_is(source.checkpoint(), hardware, context_for(file.model, context));
            if (best.runs) {
                rows.push_back({name, file.parameters ? file.parameters->text : 0, safe_text(file.format), best});
            }
        } catch (const InputError&) {
            unsized.push_back(name);
        }
    }
    return rows;
}

std::string as_json(const std::vector<Listed>& rows, const Words& unsized) {
    using Json = nlohmann::ordered_json;
    Json models = Json::array();
    for (const auto& [name, parameters, format, best] : rows) {
        models.push_back({{"name", name},
                          {"parameters", parameters != 0 ? Json(parameters) : Json()},
                          {"weights", format},
                          {"weight_bytes", best.weights},
                          {"max_context", best.max_context ? Json(best.max_context.value) : Json()},
                          {"certain", best.certain},
                          {"engine", best.by_llama_cpp ? "llama.cpp" : "generic"},
                          {"host_bytes", best.on_host}});
    }
    return Json{{"models", models}, {"unsized", unsized}}.dump(2) + "\n";
}

std::string as_text(const std::vector<Listed>& rows, const Machine& machine, Tokens context) {
    const std::string question = fmt::format("on {}, with {} of context", machine.describe(machine.hardware.count()),
                                             counted(context != Tokens{0} ? context : Tokens{8192}, "token"));
    if (rows.empty()) return wrapped(fmt::format("No model fits {}.", question));
    const bool uses_host =
        std::any_of(rows.begin(), rows.end(), [](const Listed& row) { return row.candidate.on_host != Bytes{0}; });
    std::vector<Words> cells{{"", "format", "weights", "longest context", uses_host ? "RAM" : "", ""}};
    for (const auto& [name, parameters, format, best] : rows) {
        cells.push_back({name, format, fmt::to_string(best.weights),
                         best.max_context ? grouped(best.max_context.value) : "any",
                         best.on_host != Bytes{0} ? fmt::to_string(best.on_host) : "", best.certain ? "" : "probably"});
    }
    return wrapped(fmt::format("{} fit{} {}. The largest is first.", counted(rows.size(), "model"),
                               rows.size() == 1 ? "s" : "", question)) +
           "\n" + table(cells) +
           (uses_host ? "\n" + wrapped("A model that needs RAM runs in llama.cpp, partly on the host.") : "");
}

}  // namespace

Reply run_shortlist(const Words& words, const Host& host) {
    Inputs inputs;
    inputs.host = &host;
    Tokens context{};
    bool local = false;
    const Syntax syntax{"kvsize --gpu CARDS",
                        "What a machine can run.",
                        {inputs.gpu_flag(),
                         inputs.ram_flag(),
                         {{"--context"}, "default: 8k", bind::count(context)},
                         {{"--local"}, "the models on this disk", bind::sets(local)},
                         inputs.json_flag()},
                        ""};
    try {
        static_cast<void>(parse(syntax, words, host));
    } catch (const InputError&) {
        throw InputError("name a model; with none, kvsize takes only --gpu, --ram, --context, --local and --json");
    }
    if (!inputs.gpu && !inputs.ram) throw InputError("--local needs a machine: add --gpu auto, say");
    const Machine machine(inputs);
    Words unsized;
    std::vector<Listed> rows =
        local ? local_rows(machine.hardware, context, host, unsized) : catalog_rows(machine.hardware, context);
    std::stable_sort(rows.begin(), rows.end(),
                     [](const Listed& a, const Listed& b) { return a.parameters > b.parameters; });
    const std::string left_out =
        unsized.empty()
            ? ""
            : "\n" + wrapped(fmt::format("Could not be sized (name one to see why): {}.", fmt::join(unsized, ", ")));
    return {rows.empty() ? Status::does_not_fit : Status::answered,
            inputs.json ? as_json(rows, unsized) : as_text(rows, machine, context) + left_out};
}

}  // namespace calculator
