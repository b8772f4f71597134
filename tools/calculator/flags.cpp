#include "flags.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <kvsize/io/text.hpp>
#include <set>

namespace calculator {
namespace {

using kvsize::detail::among;
using kvsize::detail::starts_with;

std::string first_name(std::string_view names) { return std::string(names.substr(0, names.find(' '))); }

// Engines spell flags with one dash (-ctk) or with underscores, and CLI11 takes neither. A flag to skip is declared
// only when it is met, since declaring hundreds would take longer than the rest of the run.
Words respelled(const Syntax& syntax, const Words& given, CLI::App& app) {
    std::set<std::string> declared;
    Words words;
    for (const std::string& word : given) {
        words.push_back(word);
        if (!starts_with(word, "-")) continue;
        std::string name = word.substr(0, word.find('='));
        const std::string value = word.substr(name.size());
        std::replace(name.begin(), name.end(), '_', '-');
        if (among(name.substr(0, name.find('.')), syntax.refused)) {
            throw InputError(name + " changes the memory needed, and is not modelled; leave it out to size the rest");
        }
        for (const Flag& flag : syntax.flags) {
            if (among(name, flag.undone_by)) {
                words.erase(std::remove(words.begin(), words.end(), first_name(flag.names)), words.end());
            }
        }
        const auto known =
            std::find_if(syntax.flags.begin(), syntax.flags.end(), [&](const Flag& f) { return among(name, f.names); });
        if (known != syntax.flags.end()) {
            words.back() = first_name(known->names) + value;
            continue;
        }
        const bool is_switch = among(name, syntax.skipped_switches);
        const bool is_list = among(name, syntax.skipped_lists);
        if (!is_switch && !is_list && !among(name, syntax.skipped_options)) {
            if (starts_with(name, "-h") && name != "-h") {
                throw InputError("unknown flag " + name);  // and not -h with a tail
            }
            continue;
        }
        if (!starts_with(name, "--")) name.insert(0, "--short");
        words.back() = name + value;
        if (!declared.insert(name).second) continue;
        CLI::Option* option = is_switch ? app.add_flag(name) : app.add_option(name);
        option->group("")->take_all();
        if (is_list) option->allow_extra_args();
    }
    return words;
}

}  // namespace

std::optional<Arguments> parse_flags(const Syntax& syntax, Words words) {
    CLI::App app{std::string(syntax.about), std::string(syntax.usage)};
    app.footer(std::string(syntax.examples));
    app.get_formatter()->column_width(32);
    app.allow_extras();
    std::vector<CLI::Option*> options;
    for (const Flag& flag : syntax.flags) {
        const std::string name = first_name(flag.names);
        CLI::Option* option =
            flag.value.empty() ? app.add_flag(name) : app.add_option(name)->type_name(std::string(flag.value));
        if (starts_with(flag.value, "[")) option->expected(0, 1);
        options.push_back(option->description(std::string(flag.help))->take_last());
    }
    words = respelled(syntax, words, app);
    std::reverse(words.begin(), words.end());
    try {
        app.parse(words);
    } catch (const CLI::CallForHelp&) {
        std::fputs(app.help().c_str(), stdout);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw InputError(error.what());
    }

    Arguments arguments;
    for (const CLI::Option* option : options) {
        if (option->count() != 0) arguments.values[option->get_name()] = option->results().back();
    }
    for (const std::string& word : app.remaining()) {
        if (word.size() > 1 && word[0] == '-') throw InputError("unknown flag " + word + "; --help lists them");
        arguments.positional.push_back(word);
    }
    return arguments;
}

}  // namespace calculator
