// What a command found out, ready to print. An empty value is one that cannot be known.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "source.hpp"

namespace calculator {

struct DeviceUse {
    std::string name;
    Bytes weights{};
    Bytes cache{};
    Bytes reserve{};              // everything else; an estimate unless the report says otherwise
    std::optional<Bytes> memory;  // what may be used

    Bytes need() const { return weights + cache + reserve; }
};

// One of an engine's own figures.
struct Figure {
    std::string key;
    std::string label;  // empty: for JSON only
    std::variant<std::monostate, Bytes, std::uint64_t, double, std::string> value;
    bool estimate = false;
    const char* unit = "";
};

struct Report {
    explicit Report(const Source& model) : source(model) {
        if (model.file.weights) weights = model.file.weights->loaded();
    }

    const Source& source;
    std::string workload;  // in words
    Tokens context{};
    std::optional<Bytes> weights;
    std::optional<Bytes> kv;
    Bytes state{};
    std::string cache_type;
    bool cache_is_estimate = false;

    std::vector<DeviceUse> devices{{"host", {}, {}, {}, {}}};  // then each GPU
    std::string hardware;                                      // in words
    std::string reserve_name = "reserve";
    std::string reserve_holds = "activations, graphs and runtime";  // empty where the figures itemise it
    bool reserve_is_estimate = true;

    std::optional<bool> fits;
    std::optional<std::uint64_t> max_sequences;
    std::optional<std::uint64_t> max_context;
    std::optional<std::uint64_t> min_gpus;
    std::string answer;                 // what follows the verdict
    std::vector<std::string> remedies;  // single changes that would make it fit

    std::string engine = "generic";
    std::string engine_version = version;
    const char* refusal = nullptr;
    std::vector<Figure> figures;

    std::string explanation;
    std::vector<std::string> notes;
};

// Adds the notes that every report carries, prints it, and returns the exit status.
int deliver(Report& report, const Arguments& arguments);

std::string as_text(const Report& report, bool colour);
std::string as_json(const Report& report);

std::string describe_types(const Precision& keys, const Precision& values);

// "2 x h100", or a list.
std::string describe_cards(const std::vector<Card>& cards, std::uint64_t ranks);

}  // namespace calculator
