// Finds the first rule that picks a module.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "kvsize/io/quantization/module_paths.hpp"
#include "kvsize/io/quantization/rules.hpp"
#include "kvsize/io/regex.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

class RuleMatcher {
public:
    static constexpr std::size_t most_regexes = 2048;

    // It borrows the rules, and sets the obstacle if it cannot match them.
    explicit RuleMatcher(Quantization& quantization) : quantization_(quantization), used_(quantization.rules.size()) {
        const std::deque<Rule>& rules = quantization.rules;
        std::vector<std::size_t> regex_rules;
        for (std::size_t i = 0; i < rules.size(); ++i) {
            if (rules[i].match == Match::regex_at_start || rules[i].match == Match::regex_anywhere) {
                regex_rules.push_back(i);
                continue;
            }
            Literals& literals = literals_[rules[i].match];
            literals.rules[rules[i].pattern].push_back(i);
            literals.lengths.insert(rules[i].pattern.size());
        }
        if (regex_rules.size() > most_regexes) {
            quantization.give_up("the config is past the limit of 2,048 regular expressions");
        }
        for (const std::size_t i : regex_rules) {
            if (!quantization.obstacle.empty()) return;
            Loaded<Regex> regex = Regex::compile(rules[i].pattern);
            if (!regex) {
                quantization.give_up(regex.error().message);
                return;
            }
            regexes_.emplace_back(i, *std::move(regex));
            spend(compile_steps_for_a_byte * rules[i].pattern.size());
        }
    }

    // Null if none does. A name is tried on every path. A regular expression is tried on the likeliest alone, since a
    // negative one would find some spelling of any module to match.
    const Rule* first_for(const ModulePaths& paths, Role role) {
        first_ = used_.size();
        for (const std::string& path : paths) {
            for (const auto& [match, literals] : literals_) look_up(path, match, literals, role);
        }
        for (const auto& [i, regex] : regexes_) {
            if (paths.empty() || (i > first_ && used_[i])) continue;
            const bool anywhere = quantization_.rules[i].match == Match::regex_anywhere;
            if (anywhere ? regex.search(paths[0], steps_) : regex.match_start(paths[0], steps_)) note(i, role);
        }
        spend(steps_for_a_path * paths.size());
        return first_ < used_.size() ? &quantization_.rules[first_] : nullptr;
    }

    bool has_matched(std::size_t rule) const { return used_[rule]; }

private:
    // In steps of a regular expression that take as long.
    static constexpr std::uint64_t compile_steps_for_a_byte = 60;
    static constexpr std::uint64_t steps_for_a_path = 10;

    // Lists can name every expert of every layer, so they are looked up and not walked.
    struct Literals {
        std::unordered_map<std::string_view, std::vector<std::size_t>> rules;
        std::set<std::size_t> lengths;
    };

    void spend(std::uint64_t steps) {
        if (!steps_.take(steps)) quantization_.give_up("the config's patterns take too long to match");
    }

    void note(std::size_t rule, Role role) {
        used_[rule] = true;
        if (rule < first_ && has(quantization_.rules[rule].reach, role)) first_ = rule;
    }

    void look_up(std::string_view path, Match match, const Literals& literals, Role role) {
        const bool at_start = match == Match::whole || match == Match::prefix;
        const bool at_end = match == Match::whole || match == Match::suffix;
        const bool by_components = match == Match::components;
        for (std::size_t start = 0; start < (at_start ? 1 : path.size()); ++start) {
            if (by_components && start != 0 && path[start - 1] != '.') continue;
            const std::string_view rest = path.substr(start);
            for (const std::size_t length : literals.lengths) {
                if (length > rest.size()) break;
                if (length != rest.size() && (at_end || (by_components && rest[length] != '.'))) continue;
                steps_.take();
                const auto found = literals.rules.find(rest.substr(0, length));
                if (found == literals.rules.end() || !steps_.take(found->second.size())) continue;
                for (const std::size_t rule : found->second) note(rule, role);
            }
        }
    }

    Quantization& quantization_;
    std::map<Match, Literals> literals_;
    std::vector<std::pair<std::size_t, Regex>> regexes_;
    std::vector<bool> used_;
    std::size_t first_ = 0;
    RegexSteps steps_;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
