// Command lines: each command describes its flags as a table, and reads their values as text.
#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace calculator {

// Bad or unsupported input: exit status 2.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

using Words = std::vector<std::string>;

struct Flag {
    std::string_view names;  // separated by spaces; the first is the one that Arguments knows it by
    std::string_view value;  // empty for a switch; in brackets if it can be left out
    std::string_view help;
    std::string_view undone_by = {};  // switches that cancel this one, if they come later
};

struct Syntax {
    std::string_view usage;
    std::string_view about;
    std::vector<Flag> flags;
    std::string_view examples;

    // For a pasted engine command: flags with no bearing on memory, and flags that kvsize does not model.
    std::string_view skipped_switches = {};
    std::string_view skipped_options = {};
    std::string_view skipped_lists = {};
    std::string_view refused = {};
};

struct Arguments {
    std::map<std::string, std::string, std::less<>> values;
    Words positional;

    bool has(std::string_view flag) const { return values.count(flag) != 0; }
    std::string text(std::string_view flag, std::string_view otherwise = {}) const {
        const auto found = values.find(flag);
        return found != values.end() ? found->second : std::string(otherwise);
    }
};

// Empty if the user asked for help, which has then been printed.
std::optional<Arguments> parse_flags(const Syntax& syntax, Words words);

}  // namespace calculator
