// An answer in a form that no longer depends on its engine, ready to print. An empty value is one that is not known.
#pragma once

#include <cstdint>
#include <kvsize/plan/ask.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "flags/advice.hpp"
#include "source.hpp"

namespace calculator {

// One of an engine's own figures.
struct Figure {
    using Number = std::variant<std::monostate, Bytes, std::uint64_t, std::int64_t, double, std::string>;

    std::string key;
    std::string label;  // empty: for JSON only
    Number value;
    bool estimate = false;
    const char* unit = "";
    int decimals = 2;  // of a ratio
};

struct Advice {
    std::string text;
    Words arguments;  // for kvsize, with which it fits
};

struct Report {
    explicit Report(const Source& model);

    // From the source, and then the answer.
    const Source& source;
    HeldWeights weights;
    std::string weight_format;
    std::optional<Bytes> stored;
    bool has_cache = false;
    Footprint footprint;
    Verdict verdict = Verdict::none;
    bool certain = false;
    Estimate reserve;
    Limit<Tokens> max_context;
    Limit<Sequences> max_sequences;
    Fleet fleet;
    std::string hardware;  // in words
    Words launch;          // flags that the engine chose, or that its hardware calls for
    std::vector<Advice> remedies;
    std::vector<std::string> notes;
    using Visit = std::function<void(Tokens, const Footprint&)>;
    std::function<Error(Tokens end, std::uint32_t steps, const Visit&)> trace;  // as trace_context; empty with no cache

    // From the engine's command.
    std::string engine = "generic";
    std::string engine_version;
    std::string workload;  // in words
    Tokens context{};      // of one sequence
    std::string cache_type;
    bool cache_is_estimate = false;
    std::string reserve_name = "reserve";
    std::string reserve_holds = "activations, graphs and runtime";
    bool reserve_is_estimate = true;
    std::vector<Figure> figures;
    std::optional<std::uint64_t> min_gpus;
    Words fleet_launch;  // an engine's whole line for one replica
    std::string explanation;
};

// Adds the notes that every report carries, and prints it.
Reply deliver(Report& report, const Inputs& inputs, const Host& host);

std::string headline(const Report& report);
std::string as_text(const Report& report, bool colour);
std::string as_json(const Report& report);

// A remedy in words. `weights` is their size, if the remedy makes them smaller.
Advice advise(const Report& report, RemedyKind kind, Rewrite flags, Bytes weights);

std::string describe_types(const Precision& keys, const Precision& values);

// The arithmetic of the generic layout, and where its inputs came from.
std::string explain(const Source& source, const CacheRules& rules, Tokens context);

}  // namespace calculator
