// The page's form, and the command line that it stands for.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "engines/known.hpp"
#include "flags/syntax.hpp"

namespace calculator::web {

using Json = nlohmann::json;

// Each field is as it was typed. An empty one is left to its default.
struct Form {
    std::string engine;
    std::string model;
    std::string layers;  // these three take the place of a model
    std::string heads;
    std::string dim;
    std::string context;
    std::string users;
    std::string cache;
    std::string weights;
    std::string gpu;
    std::string count;  // of that GPU
    std::string ram;
    std::string flags;    // all others, as a shell line
    std::string compare;  // a second model, for the chart

    bool plain() const { return !layers.empty() || !heads.empty() || !dim.empty(); }
    std::string cards() const { return gpu.empty() || count.empty() || count == "1" ? gpu : count + "x" + gpu; }
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Form, engine, model, layers, heads, dim, context, users, cache, weights, gpu, count,
                                   ram, flags, compare)

const KnownEngine& engine_named(std::string_view command);

// The row with this name, or null.
const Flag* find_flag(const Syntax& syntax, std::string_view name);

// What follows `kvsize`.
Words words_of(const Form& form);

// The reverse. Flags with no bearing on memory are left out, and so no key or token reaches the page's address.
Form form_of(const KnownEngine& engine, const Syntax& syntax, const Parsed& parsed);

// The flags that `keep` accepts, each by its first name, and any variables in front of them.
Words flags_of(const Syntax& syntax, Parsed parsed, const std::function<bool(const Flag&)>& keep);

// Whether a flag names the model.
bool names_model(const KnownEngine& engine, const Flag& flag);

// The field that a message of the command is about.
std::string field_at_fault(const Form& form, const std::string& message);

}  // namespace calculator::web
