// A command's flags, as a table. Each row is bound to the setting that it stands for.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "calculator.hpp"
#include "flags/values.hpp"

namespace calculator {

enum class Arity : std::uint8_t { none, one, two, optional, list };

// flags/bindings.hpp makes these.
struct Binding {
    Arity arity = Arity::one;
    std::string value_name;                 // for --help
    std::function<void(const Value&)> set;  // called for each use of the flag, and each item of a list
    // The value that gives the setting as it now stands, if this flag can. Advice is written by comparing these.
    std::function<std::optional<std::string>()> show = [] { return std::optional<std::string>(); };
    std::vector<std::string_view> choices = {};  // if it takes one of a few names
};

struct Flag {
    std::vector<std::string_view> names;  // advice uses the first
    std::string_view help;
    Binding binding;
    std::string_view variable = {};  // of the environment, which sets it before any flag does
    bool in_launch_line = false;     // the engine may choose it, and the report then says what to launch with
    bool comes_first = false;        // other flags' meaning depends on it

    Flag or_variable(std::string_view name) && {
        variable = name;
        return std::move(*this);
    }
    Flag chosen_by_engine() && {
        in_launch_line = true;
        return std::move(*this);
    }
    Flag first() && {
        comes_first = true;
        return std::move(*this);
    }
};

// A constant array of flags' names.
class Names {
public:
    Names() = default;
    template <std::size_t size>
    Names(const std::string_view (&names)[size]) : begin_(names), end_(names + size) {}

    const std::string_view* begin() const { return begin_; }
    const std::string_view* end() const { return end_; }

private:
    const std::string_view* begin_ = nullptr;
    const std::string_view* end_ = nullptr;
};

// Flags of an engine that bind no setting.
struct OtherFlags {
    enum class Bearing : std::uint8_t { none, not_modelled };  // on memory

    Bearing bearing;
    Arity arity;
    Names names;
};

struct Syntax {
    std::string_view usage;
    std::string_view about;
    std::vector<Flag> flags;
    std::string_view examples;

    // For an engine's own command line.
    std::vector<OtherFlags> others = {};
    bool abbreviations = false;                     // the start of a flag will do if it is unique, as in Python
    std::function<Words(Words)> rewrite = nullptr;  // turns its special forms into plain flags
};

// What a command line held. Parsing it has set the settings.
struct Parsed {
    struct Use {
        std::size_t row;
        std::string value;
    };

    std::vector<Use> uses;  // in order, beginning with those that variables stand for
    Words positional;
    Words variables;  // the names of those that were used
    Words skipped;    // unknown flags, under --skip-unknown
    bool wants_help = false;
};

Parsed parse(const Syntax& syntax, Words words, const Host& host);

std::string help(const Syntax& syntax);

}  // namespace calculator
