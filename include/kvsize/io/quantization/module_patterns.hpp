// The names, globs and regular expressions by which a quantization_config picks modules.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kvsize/io/module_names.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// `*` matches any text, and `?` any character.
inline bool glob_matches(std::string_view glob, std::string_view text) {
    std::size_t g = 0;
    std::size_t star = std::string_view::npos;
    for (std::size_t t = 0, resume = 0; t < text.size();) {
        if (g < glob.size() && glob[g] == '*') {
            star = g++;
            resume = t;
        } else if (g < glob.size() && (glob[g] == text[t] || glob[g] == '?')) {
            ++g;
            ++t;
        } else if (star != std::string_view::npos) {
            g = star + 1;
            t = ++resume;
        } else {
            return false;
        }
    }
    return glob.find_first_not_of('*', g) == std::string_view::npos;
}

// The globs that a regular expression stands for, if it is as simple as checkpoints' are. std::regex would throw on a
// bad one, and can take exponential time on a good one.
inline std::optional<std::vector<std::string>> globs_of_regex(std::string_view regex) {
    constexpr std::size_t most_globs = 512;
    if (starts_with(regex, "^")) regex.remove_prefix(1);
    const bool anchored = ends_with(regex, "$");
    if (anchored) regex.remove_suffix(1);
    const auto consume = [&regex](std::string_view token) {
        const bool found = starts_with(regex, token);
        if (found) regex.remove_prefix(token.size());
        return found;
    };
    std::vector<std::string> globs{""};
    while (!regex.empty()) {
        std::vector<std::string> choices;
        if (consume(".*") || consume(".+") || consume("\\d+") || consume("[0-9]+")) {
            choices = {"*"};
        } else if (consume("\\.") || consume("[.]")) {
            choices = {"."};
        } else if (consume("(?:") || consume("(")) {
            if (!contains(regex, ")")) return std::nullopt;
            for (const std::string_view word : split(take_word(regex, ')'), '|')) {
                const auto inner = globs_of_regex(std::string(word) + "$");
                if (!inner) return std::nullopt;
                choices.insert(choices.end(), inner->begin(), inner->end());
            }
        } else if (regex.size() >= 5 && regex[0] == '[' && regex[2] == '-' && regex[4] == ']' && regex[1] >= '0' &&
                   regex[3] <= '9') {
            for (char digit = regex[1]; digit <= regex[3]; ++digit) choices.emplace_back(1, digit);
            regex.remove_prefix(5);
        } else if (contains("\\[](){}|+*?^$", regex.substr(0, 1))) {
            return std::nullopt;
        } else {
            choices.emplace_back(regex.substr(0, 1));
            regex.remove_prefix(1);
        }
        if (globs.size() * choices.size() > most_globs) return std::nullopt;
        std::vector<std::string> longer;
        for (const std::string& glob : globs) {
            for (const std::string& choice : choices) longer.push_back(glob + choice);
        }
        globs = std::move(longer);
    }
    for (std::string& glob : globs) glob += anchored ? "" : "*";
    return globs;
}

// Remembers, for each layer and role, the last choice whose pattern picked it.
class ModuleChoices {
public:
    static constexpr std::size_t role_count = static_cast<std::size_t>(Role::buffer) + 1;
    static constexpr int unchosen = -1;

    explicit ModuleChoices(std::uint32_t depth) : depth_(depth), cells_((depth + 1) * role_count) {}

    // False if the pattern is not understood, or the patterns are more work than any real list.
    bool choose(std::string_view pattern, int choice) {
        if (pattern.size() > 256) return false;
        if (!starts_with(pattern, "re:")) return choose_glob(pattern, choice);
        const auto globs = ++regexes_ <= 1024 ? globs_of_regex(pattern.substr(3)) : std::nullopt;
        if (!globs) return false;
        return std::all_of(globs->begin(), globs->end(),
                           [&](const std::string& glob) { return choose_glob(glob, choice); });
    }

    int choice(const Tensor& tensor) const { return cell(tensor).choice; }

    // A layer's experts are one tensor here, so a list must treat them alike.
    bool names_some_experts(const Tensor& tensor) const {
        return is_expert_matrix(tensor.role) && cell(tensor).numbered_experts != 0 &&
               cell(tensor).numbered_experts < tensor.count;
    }

    bool names_tower = false;

private:
    using Roles = std::bitset<role_count>;

    struct Cell {
        int choice = unchosen;
        std::uint32_t numbered_experts = 0;
    };

    const Cell& cell(const Tensor& tensor) const {
        return cells_[lesser(tensor.layer, depth_) * role_count + static_cast<std::size_t>(tensor.role)];
    }

    static bool numbers_an_expert(std::string_view glob) {
        const std::size_t at = glob.find("experts.");
        glob.remove_prefix(at == std::string_view::npos ? glob.size() : at + 8);
        return whole_number(take_word(glob, '.')).has_value();
    }

    bool choose_glob(std::string_view glob, int choice) {
        const std::size_t at = glob.find("layers.");
        for (std::string_view part : split(glob.substr(0, at), '.')) {
            part.remove_prefix(lesser(part.find_first_not_of('*'), part.size()));
            const Section section = section_of(part.substr(0, part.find('*')));
            names_tower = names_tower || section == Section::tower;
            if (section != Section::text) return true;
        }
        std::string_view layer = "*";
        if (at != std::string_view::npos) {
            glob.remove_prefix(at + 7);
            layer = glob.substr(0, glob.find_first_not_of("0123456789*?"));
            glob.remove_prefix(layer.size());
        }
        const Roles roles =
            roles_of(glob, ends_with(layer, "*") && !starts_with(glob, ".") && at != std::string_view::npos);
        const bool numbered = numbers_an_expert(glob);
        const std::optional<std::uint64_t> only = whole_number(layer);
        const std::uint32_t rows = depth_ + (at == std::string_view::npos ? 1 : 0);
        for (std::uint64_t i = only.value_or(0); i < rows && i <= only.value_or(rows); ++i) {
            if (!only && !glob_matches(layer, std::to_string(i))) continue;
            for (std::size_t role = 0; role < role_count; ++role) {
                if (!roles[role]) continue;
                Cell& picked = cells_[static_cast<std::size_t>(i) * role_count + role];
                picked = {choice, numbered ? picked.numbered_experts + 1 : 0};
            }
        }
        return roles_by_glob_.size() <= 1024 && (only || ++wildcards_ <= 4096);
    }

    // A glob picks a module if it matches whole components of some spelling of its name. Experts lose their number.
    Roles roles_of(std::string_view glob, bool open_start) {
        std::string key = open_start ? "*" : "*.";
        for (const std::string_view part : split(glob, '.')) {
            const bool expert_number = ends_with(key, "experts.") && (part == "*" || whole_number(part));
            const bool last_star = part == "*" && part.data() + 1 == glob.data() + glob.size();
            if (!part.empty() && !expert_number && !last_star && part != "weight") key.append(part).append(".");
        }
        const auto [entry, fresh] = roles_by_glob_.try_emplace(key + "*");
        if (!fresh) return entry->second;
        if (key.size() <= 2) return entry->second.set();
        for (const ModuleName& row : module_names) {
            for (const std::string_view parent : split(row.parents, ' ')) {
                // A pattern for mlp.up_proj does not mean switch_mlp.up_proj.
                if (ends_with(parent, "_mlp") && !contains(key, "_mlp")) continue;
                for (const std::string_view leaf : split(row.leaves, ' ')) {
                    const std::string name = "." + std::string(parent) + "." + std::string(leaf) + ".";
                    if (glob_matches(entry->first, name)) entry->second.set(static_cast<std::size_t>(row.role));
                }
            }
        }
        return entry->second;
    }

    std::uint32_t depth_;
    std::vector<Cell> cells_;
    std::map<std::string, Roles> roles_by_glob_;
    std::size_t regexes_ = 0;
    std::size_t wildcards_ = 0;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
