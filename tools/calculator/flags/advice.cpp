#include "flags/advice.hpp"

#include <algorithm>

#include "flags/bindings.hpp"

namespace calculator {
namespace {

void append(Words& words, const Flag& flag, const std::string& value) {
    const std::string name(flag.names[0]);
    if (flag.binding.arity == Arity::none) {
        words.push_back(bind::says_yes({name, value}) ? name : name + "=" + value);
        return;
    }
    words.push_back(name);
    if (!value.empty() || flag.binding.arity != Arity::optional) words.push_back(value);
}

}  // namespace

Rewrite rewrite(std::string_view command, const Parsed& parsed, const Syntax& before, const Syntax& after) {
    Rewrite result;
    std::vector<bool> changed;
    for (std::size_t row = 0; row < after.flags.size(); ++row) {
        const Flag& flag = after.flags[row];
        const bind::Shown value = flag.binding.show();
        changed.push_back(!flag.names.empty() && value != before.flags[row].binding.show());
        const auto of_row = [row](const Parsed::Use& use) { return use.row == row; };
        if (changed[row] && value) append(result.added, flag, *value);
        if (changed[row] && !value && std::any_of(parsed.uses.begin(), parsed.uses.end(), of_row)) {
            result.dropped.emplace_back(flag.names[0]);
        }
    }

    Words kept = parsed.positional;
    for (const Parsed::Use& use : parsed.uses) {
        const Flag& flag = after.flags[use.row];
        if (flag.names.empty()) result.arguments.push_back(fmt::format("{}={}", flag.variable, use.value));
        if (!flag.names.empty() && !changed[use.row]) append(kept, flag, use.value);
    }
    if (!command.empty()) result.arguments.emplace_back(command);
    for (const Words* words : {&kept, &result.added}) {
        result.arguments.insert(result.arguments.end(), words->begin(), words->end());
    }
    return result;
}

Words launch_flags(const Syntax& defaults, const Syntax& asked, const Syntax& resolved) {
    Words words;
    bool chose = false;
    for (std::size_t row = 0; row < resolved.flags.size(); ++row) {
        const Flag& flag = resolved.flags[row];
        if (!flag.in_launch_line) continue;
        const bind::Shown value = flag.binding.show();
        chose = chose || value != asked.flags[row].binding.show();
        if (value && value != defaults.flags[row].binding.show()) append(words, flag, *value);
    }
    return chose ? words : Words{};
}

}  // namespace calculator
