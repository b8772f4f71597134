// `kvsize compare`
#include <algorithm>
#include <kvsize/plan/ask.hpp>

#include "commands.hpp"
#include "commands/compare_engines.hpp"
#include "engines/generic_flags.hpp"
#include "machine.hpp"
#include "output_file.hpp"
#include "report/chart.hpp"
#include "source.hpp"

namespace calculator {
namespace {

using Row = std::vector<std::string>;

// Quoted, and kept from being run as a formula by a spreadsheet.
std::string csv_text(std::string_view text) {
    std::string field = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
    for (const char c : text) field.append(c == '"' ? 2 : 1, c);
    return field + "\"";
}

std::string csv_lines(const std::vector<Row>& rows) {
    std::string lines;
    for (const Row& row : rows) lines += fmt::format("{}\n", fmt::join(row, ","));
    return lines;
}

struct Options {
    Inputs inputs;
    generic::Settings settings;
    std::vector<Tokens> contexts{Tokens{8192}, Tokens{32'768}, Tokens{131'072}};
    std::optional<std::string> svg;
    bool csv = false;
    bool engines = false;

    Syntax syntax() {
        const auto set_contexts = [this](const Value& value) {
            contexts.clear();
            for (const Value& length : value.numbers()) contexts.push_back(Tokens{length.count()});
        };
        return {"kvsize compare MODEL...",
                "Several models side by side, in the generic layout.",
                {{{"--context"}, "the lengths to size; default: 8k,32k,128k", {Arity::one, "N[,N...]", set_contexts}},
                 cache_type_flag(settings.deployment.precision),
                 inputs.weights_flag(),
                 inputs.gpu_flag(),
                 utilization_flag(settings),
                 inputs.memory_flag(),
                 reserve_flag(settings.deployment),
                 {{"--engines"}, "for one model, compare the engines on --gpu", bind::sets(engines)},
                 {{"--csv"}, "print CSV, in bytes", bind::sets(csv)},
                 {{"--svg"}, "also write a chart of memory against context", bind::text(svg, "FILE")}},
                "Example:\n  kvsize compare llama-3.1-8b gemma-3-27b qwen3.8-27b --gpu h100 --svg chart.svg"};
    }
};

class Comparison {
public:
    explicit Comparison(const Options& options)
        : options_(options), machine_(options.inputs), settings_(settle_utilization(options.settings, options.inputs)) {
        if (machine_.hardware.count() > 1) throw InputError("--gpu: compare takes one card");
        sizes_ = {options.csv ? Row{"model", "weight_bytes", "cache_bytes_per_token"} : Row{"", "weights", "a token"}};
        users_ = {{""}};
        for (const Tokens context : options.contexts) {
            sizes_[0].push_back(options.csv ? fmt::format("cache_bytes_at_{}", value_of(context))
                                            : tokens_text(context));
            users_[0].push_back(options.csv ? fmt::format("users_at_{}", value_of(context)) : tokens_text(context));
        }
    }

    void add(const Source& source) {
        source.require_architecture();
        const ModelFile& file = source.file;
        const CacheLayout layout = checked_value(cache_layout(file.model, settings_.deployment.precision));
        Row sizes{options_.csv ? csv_text(source.name) : source.name,
                  file.weights ? size(file.weights->loaded()) : blank("?"), size(layout.bytes_per_token())};
        Row users{source.name};
        for (const Tokens context : options_.contexts) {
            const bool beyond = file.model.beyond_context(context);
            sizes.push_back(beyond ? blank("-") : size(layout.bytes(context)));
            if (has_card()) users.push_back(beyond ? blank("-") : users_at(source, context));
        }
        sizes_.push_back(sizes);
        users_.push_back(users);
        add_curve(source, layout);
    }

    std::string text() const {
        if (options_.csv) return csv();
        std::string page = "Weights, and the cache of one sequence\n" + table(sizes_);
        if (has_card()) {
            page +=
                fmt::format("\nUsers on {}{}\n{}", machine_.first_label(),
                            settings_.deployment.reserve_given ? "" : ", after an estimated reserve", table(users_));
        }
        return page + "\n" + wrapped(R"("a token" holds until a window fills. A dash is past the trained context.)") +
               notes_;
    }

    std::string svg() const {
        return chart(curves_, has_card() ? std::optional(Ceiling{machine_.first_label(), usable_}) : std::nullopt);
    }

private:
    bool has_card() const { return machine_.hardware.count() != 0; }
    std::string blank(const char* mark) const { return options_.csv ? "" : mark; }

    std::string size(Bytes bytes) const {
        if (bytes == too_large) throw InputError("the size is too large: it overflows 64 bits");
        return options_.csv ? fmt::to_string(value_of(bytes)) : fmt::to_string(bytes);
    }

    Answer<generic::Engine> ask_at(const Source& source, Tokens context) const {
        generic::Settings settings = settings_;
        settings.context = context;
        return checked_value(ask<generic::Engine>({source.checkpoint(), machine_.hardware}, settings));
    }

    std::string users_at(const Source& source, Tokens context) const {
        const Limit<Sequences> most = ask_at(source, context).max_sequences;
        if (!source.file.weights || !most) return blank("?");
        return options_.csv ? fmt::to_string(value_of(most.value)) : grouped(most.value);
    }

    void add_curve(const Source& source, const CacheLayout& layout) {
        const ModelFile& file = source.file;
        const Tokens longest = *std::max_element(options_.contexts.begin(), options_.contexts.end());
        const Tokens end = file.model.beyond_context(longest) ? file.model.context : longest;
        const DeviceUse device = ask_at(source, end).footprint.tightest();
        usable_ = device.usable;
        const char* caveat = !file.weights             ? "weights not known"
                             : !file.weights->complete ? "language model only"
                             : file.weights->estimated ? "weights estimated"
                                                       : nullptr;
        curves_.push_back({caveat != nullptr ? fmt::format("{} ({})", source.name, caveat) : source.name,
                           device.weights + (has_card() ? device.reserve : Bytes{0}), layout, end});
        if (caveat != nullptr) notes_ += wrapped(fmt::format("{}: {}.", source.name, caveat));
    }

    std::string csv() const {
        std::vector<Row> rows = sizes_;
        for (std::size_t i = 0; has_card() && i < rows.size(); ++i) {
            rows[i].insert(rows[i].end(), users_[i].begin() + 1, users_[i].end());
        }
        return csv_lines(rows);
    }

    const Options& options_;
    Machine machine_;
    generic::Settings settings_;
    Bytes usable_{};
    std::vector<Row> sizes_;
    std::vector<Row> users_;
    std::vector<Curve> curves_;
    std::string notes_;
};

std::string engine_table(const Options& options, const Source& source) {
    const Machine machine(options.inputs);
    const auto shown = [&](const auto& limit) {
        return !limit        ? std::string(options.csv ? "" : "-")
               : options.csv ? fmt::to_string(value_of(limit.value))
                             : grouped(limit.value);
    };
    std::vector<Row> rows{options.csv ? Row{"engine", "weight_bytes", "max_context"}
                                      : Row{"", "weights", "longest context"}};
    for (const Tokens context : options.contexts) {
        rows[0].push_back(options.csv ? fmt::format("users_at_{}", value_of(context)) : "at " + tokens_text(context));
    }
    std::string notes;
    for (const EngineCapacity& each : capacity_by_engine(source, machine.hardware, options.contexts)) {
        const std::string weights = !each.weights ? ""
                                    : options.csv ? fmt::to_string(value_of(*each.weights))
                                                  : fmt::to_string(*each.weights);
        rows.push_back({each.engine, weights, shown(each.max_context)});
        for (const Limit<Sequences>& users : each.users) rows.back().push_back(shown(users));
        if (!each.note.empty()) notes += wrapped(fmt::format("{}: {}.", each.engine, each.note));
    }
    if (options.csv) return csv_lines(rows);
    return wrapped(fmt::format("Users of {} on {}, by each engine's defaults", source.name,
                               machine.describe(machine.hardware.count()))) +
           table(rows) + (notes.empty() ? "" : "\n" + notes);
}

Reply compare_engines(const Options& options, const Parsed& parsed, const Host& host) {
    const generic::Settings& own = options.settings;
    if (parsed.positional.size() != 1 || !options.inputs.gpu) throw InputError("--engines takes one model, and --gpu");
    if (options.svg || own.utilization > 0 || own.deployment.reserve_given || own.deployment.precision.keys != f16 ||
        own.deployment.precision.values != f16) {
        throw InputError("--engines compares their defaults, so it takes no --kv, --utilization, --reserve or --svg");
    }
    const Source source = open_model(parsed.positional[0], options.inputs, host);
    source.require_architecture();
    return {Status::answered, engine_table(options, source)};
}

}  // namespace

Reply run_compare(const Words& words, const Host& host) {
    Options options;
    options.inputs.host = &host;
    const Syntax syntax = options.syntax();
    const Parsed parsed = parse(syntax, words, host);
    if (parsed.wants_help) return {Status::answered, help(syntax)};
    if (parsed.positional.empty()) throw InputError("name the models to compare");
    if (options.engines) return compare_engines(options, parsed, host);
    Comparison comparison(options);
    for (const std::string& model : parsed.positional) comparison.add(open_model(model, options.inputs, host));
    if (options.svg) write_output(*options.svg, comparison.svg(), {"an SVG file", "<svg"}, parsed.positional);
    return {Status::answered, comparison.text()};
}

}  // namespace calculator
