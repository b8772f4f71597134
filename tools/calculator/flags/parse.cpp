// CLI11 does the parsing. It is told only of the flags that a line has: declaring an engine's hundreds would take
// longer than the rest of the run.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "flags/syntax.hpp"
#include "text.hpp"

namespace calculator {
namespace {

constexpr std::string_view skip_unknown = "--skip-unknown";

struct Meaning {
    std::string_view name;  // in full
    Arity arity = Arity::none;
    std::optional<std::size_t> row;
    bool refused = false;
};

template <class Visit>
void for_each_name(const Syntax& syntax, Visit visit) {
    for (std::size_t row = 0; row < syntax.flags.size(); ++row) {
        for (const std::string_view name : syntax.flags[row].names) {
            visit(Meaning{name, syntax.flags[row].binding.arity, row});
        }
    }
    for (const OtherFlags& others : syntax.others) {
        const bool refused = others.bearing == OtherFlags::Bearing::not_modelled;
        for (const std::string_view name : others.names) visit(Meaning{name, others.arity, std::nullopt, refused});
    }
}

std::optional<Meaning> meaning_of(const Syntax& syntax, const std::string& name) {
    // A key of a JSON flag, as in --flag.key, is as much skipped or refused as the flag is.
    const std::string whole_flag = name.substr(0, name.find('.'));
    std::optional<Meaning> exact;
    std::vector<Meaning> longer;
    for_each_name(syntax, [&](const Meaning& known) {
        if (!exact && (known.name == name || (!known.row && known.name == whole_flag))) exact = known;
        const bool same_row = known.row && !longer.empty() && longer.back().row == known.row;
        if (syntax.abbreviations && starts_with(name, "--") && starts_with(known.name, name) && !same_row) {
            longer.push_back(known);
        }
    });
    if (exact || longer.empty()) return exact;
    if (longer.size() > 1) {
        throw InputError("{} is ambiguous: it could be {} or {}", name, longer[0].name, longer[1].name);
    }
    return longer[0];
}

// What other programs call kvsize's own flags.
std::string hint_for(const Syntax& syntax, const std::string& unknown) {
    static const std::map<std::string_view, std::string> own = {{"-c", "--context"},
                                                                {"--ctx", "--context"},
                                                                {"--ctx-size", "--context"},
                                                                {"--max-model-len", "--context"},
                                                                {"--context-length", "--context"},
                                                                {"--vram", "--gpu"},
                                                                {"--gpus", "--gpu"},
                                                                {"--users", "--sequences"},
                                                                {"--batch-size", "--sequences"},
                                                                {"--quant", "--weights"},
                                                                {"--quantization", "--weights"},
                                                                {"--kv-cache-dtype", "--kv"},
                                                                {"-tp", "--tp"}};
    const auto found = own.find(unknown);
    const bool offered = found != own.end() && meaning_of(syntax, found->second);
    return offered ? fmt::format("{} (did you mean {}?)", unknown, found->second) : unknown;
}

bool is_flag(const std::string& word) {
    return word.size() > 1 && word[0] == '-' && std::isdigit(static_cast<unsigned char>(word[1])) == 0 &&
           word[1] != '.';
}

class Parser {
public:
    explicit Parser(const Syntax& syntax) : syntax_(syntax) {
        app_.set_help_flag();
        app_.allow_extras();
    }

    Parsed parse(const Words& words) {
        Words respelled = respell(words);
        if (parsed_.wants_help) return parsed_;
        stop_at_unsupported_flags();
        std::reverse(respelled.begin(), respelled.end());
        try {
            app_.parse(respelled);
        } catch (const CLI::ParseError& error) {
            throw InputError("{}", error.what());
        }
        std::map<const CLI::Option*, std::size_t> taken;
        for (const CLI::Option* option : app_.parse_order()) {
            const std::optional<std::size_t> row = rows_.at(option);
            if (row) parsed_.uses.push_back({*row, option->results().at(taken[option]++)});
        }
        parsed_.positional = app_.remaining();
        return parsed_;
    }

private:
    // Engines spell flags with one dash (-ctk), with underscores or cut short, and CLI11 takes none of those.
    Words respell(const Words& words) {
        Words respelled;
        for (auto word = words.begin(); word != words.end(); ++word) {
            if (!is_flag(*word)) {
                respelled.push_back(*word);
                continue;
            }
            std::string name = word->substr(0, word->find('='));
            const std::string attached = word->substr(name.size());
            const bool value_follows = attached.empty() && word + 1 != words.end();
            std::replace(name.begin(), name.end(), '_', '-');
            if (take_own_flag(name)) continue;
            const std::optional<Meaning> meaning = meaning_of(syntax_, name);
            if (!meaning) {
                unknown_.push_back(name);
                if (value_follows && !is_flag(word[1])) ++word;
                continue;
            }
            if (meaning->refused) refused_.push_back(name);
            if (meaning->arity == Arity::one && (attached == "=" || (attached.empty() && !value_follows))) {
                throw InputError("{} needs a value", name);
            }
            respelled.push_back(declare(*meaning) + attached);
            if (meaning->arity == Arity::one && value_follows) respelled.push_back(*++word);
        }
        return respelled;
    }

    bool take_own_flag(const std::string& name) {
        const bool asks_for_help = name == "--help" || name == "-h";
        const bool skips = name == skip_unknown && !syntax_.others.empty();
        parsed_.wants_help = parsed_.wants_help || asks_for_help;
        skips_unknown_ = skips_unknown_ || skips;
        return asks_for_help || skips;
    }

    std::string declare(const Meaning& meaning) {
        std::string name = fmt::format("{}{}", starts_with(meaning.name, "--") ? "" : "--short", meaning.name);
        if (!declared_.insert(name).second) return name;
        CLI::Option* option = meaning.arity == Arity::none ? app_.add_flag(name) : app_.add_option(name);
        if (meaning.arity == Arity::two) option->expected(2)->allow_extra_args(false);
        if (meaning.arity == Arity::optional) option->expected(0, 1);
        if (meaning.arity == Arity::list) option->expected(0, -1)->allow_extra_args();
        rows_[option->take_all()] = meaning.row;
        return name;
    }

    // All are named at once, so that the user need not find them one run at a time.
    void stop_at_unsupported_flags() {
        std::vector<std::string> problems;
        if (!refused_.empty()) {
            problems.push_back(fmt::format("kvsize does not model what {} {} to memory", fmt::join(refused_, ", "),
                                           refused_.size() == 1 ? "does" : "do"));
        }
        if (!unknown_.empty() && !skips_unknown_) {
            // An engine's line is the engine's own, and what kvsize calls a flag is no help there.
            for (std::string& name : unknown_) name = syntax_.others.empty() ? hint_for(syntax_, name) : name;
            problems.push_back(fmt::format(
                "unknown flag{} {}; {}", unknown_.size() == 1 ? "" : "s", fmt::join(unknown_, ", "),
                syntax_.others.empty() ? "--help lists them"
                                       : "--skip-unknown passes over those that have no bearing on memory"));
        }
        if (!problems.empty()) throw InputError("{}", fmt::join(problems, "; "));
        parsed_.skipped = unknown_;
    }

    const Syntax& syntax_;
    CLI::App app_;
    Parsed parsed_;
    std::set<std::string> declared_;
    std::map<const CLI::Option*, std::optional<std::size_t>> rows_;
    Words unknown_;
    Words refused_;
    bool skips_unknown_ = false;
};

}  // namespace

Parsed parse(const Syntax& syntax, Words words, const Host& host) {
    if (syntax.rewrite) words = syntax.rewrite(std::move(words));
    Parsed parsed = Parser(syntax).parse(words);
    if (parsed.wants_help) return parsed;

    std::vector<Parsed::Use> inherited;
    for (std::size_t row = 0; row < syntax.flags.size(); ++row) {
        const std::string name(syntax.flags[row].variable);
        if (const std::optional<std::string> value = name.empty() ? std::nullopt : host.variable(name)) {
            inherited.push_back({row, *value});
            parsed.variables.push_back(name);
        }
    }
    parsed.uses.insert(parsed.uses.begin(), inherited.begin(), inherited.end());
    for (const bool first : {true, false}) {
        for (std::size_t i = 0; i < parsed.uses.size(); ++i) {
            const Flag& flag = syntax.flags[parsed.uses[i].row];
            if (flag.comes_first != first) continue;
            flag.binding.set({std::string(i < inherited.size() ? flag.variable : flag.names[0]), parsed.uses[i].value});
        }
    }
    return parsed;
}

std::string help(const Syntax& syntax) {
    constexpr std::size_t column = 28;
    const auto entry = [&](const std::string& spelling, std::string_view text) {
        const bool own_line = spelling.size() + 4 > column;
        return (own_line ? wrapped(spelling, "  ") : "") +
               wrapped(text, fmt::format("  {:<{}}", own_line ? "" : spelling, column - 2));
    };
    std::string page = fmt::format("{}\nUsage: {} [OPTIONS]\n\n", wrapped(syntax.about), syntax.usage);
    for (const Flag& flag : syntax.flags) {
        const std::string& value = flag.binding.value_name;
        if (flag.names.empty()) {
            page += entry(fmt::format("{}={}", flag.variable, value), flag.help);
        } else {
            page +=
                entry(fmt::format("{}{}{}", fmt::join(flag.names, ", "), value.empty() ? "" : " ", value), flag.help);
        }
    }
    if (!syntax.others.empty()) {
        page += entry(std::string(skip_unknown), "pass over flags that kvsize does not know, such as a fork's");
    }
    return fmt::format("{}\n{}\n", page, syntax.examples);
}

}  // namespace calculator
