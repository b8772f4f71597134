// What any quantizer's config comes to: a packing for the linear layers, and rules that pick modules for another.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kvsize/io/json.hpp"
#include "kvsize/memory/packing.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// How much of a module's path a pattern has to be.
enum class Match : std::uint8_t {
    whole,
    components,  // any run of them: "mlp" is in "layers.0.mlp.up_proj", but not in "layers.0.shared_mlp"
    prefix,
    suffix,
    substring,
    regex_at_start,
    regex_anywhere,
};

struct Rule {
    Match match = Match::whole;
    std::string pattern;
    Packing packing;  // it has no bits if the modules are left alone
    RoleSet reach = roles::linear | Role::head;
    std::string written;  // the pattern as the config has it
    // A rule that packs must pick some module. Those of one list need only do so between them, since recipes are
    // reused.
    const Json* list = nullptr;
};

struct Quantization {
    Packing base;                  // for the modules that it covers and that no rule picks
    std::deque<Rule> rules;        // the first that picks a module decides
    bool stored_unpacked = false;  // the config describes a quantization that the files do not hold
    bool spares_towers = false;    // whether or not a rule says so
    std::string obstacle;          // why the weights cannot be known

    void give_up(const std::string& why) {
        if (obstacle.empty()) obstacle = why;
    }

    Rule& add(Match match, std::string_view pattern, const Packing& packing) {
        constexpr std::size_t most_rules = 150'000;
        if (rules.size() == most_rules) {
            give_up("the config is past the limit of 150,000 rules for modules");
            rules.pop_back();
        }
        Rule& rule = rules.emplace_back();
        rule.match = match;
        rule.pattern = rule.written = pattern;
        rule.packing = packing;
        if (match == Match::components && ends_with(pattern, ".")) rule.pattern.pop_back();
        return rule;
    }

    // As Python's fnmatch, except that a pattern with no wildcard is matched as `otherwise`.
    Rule& add_glob(std::string_view glob, const Packing& packing, Match otherwise) {
        const std::size_t wildcard = glob.find_first_of("*?[");
        if (wildcard == std::string_view::npos) return add(otherwise, glob, packing);
        Rule& rule = add(Match::prefix, glob, packing);
        rule.pattern.resize(wildcard);
        if (glob.substr(wildcard) == "*") return rule;
        rule.match = Match::regex_at_start;
        rule.pattern.clear();
        for (std::size_t i = 0; i < glob.size(); ++i) {
            const char c = glob[i];
            if (c == '*' || c == '?') {
                rule.pattern += c == '*' ? ".*" : ".";
            } else if (c == '!' && i != 0 && glob[i - 1] == '[') {
                rule.pattern += '^';
            } else {
                rule.pattern.append(contains(".^$+(){}|\\", glob.substr(i, 1)) ? "\\" : "").push_back(c);
            }
        }
        rule.pattern += '$';
        return rule;
    }

    // Packs whatever has one of these roles, unless an earlier rule picks it.
    void pack(RoleSet which, const Packing& packing) { add(Match::prefix, "", packing).reach = which; }

    // The texts in a list of patterns, which can be null, one text, or nested.
    std::vector<std::string_view> texts(const Json& list) {
        std::vector<std::string_view> found;
        if (list.is_object()) give_up("quantization_config has an object for a list of modules");
        for (const Json& item : list) {
            if (item.is_array()) {
                const std::vector<std::string_view> inner = texts(item);
                found.insert(found.end(), inner.begin(), inner.end());
            } else if (!item.is_string()) {
                give_up("quantization_config has " + describe(item) + " for the name of a module");
            } else if (!text_of(item).empty()) {
                found.push_back(text_of(item));
            }
        }
        return found;
    }

    std::uint32_t bits(const Json& value, std::uint32_t otherwise = 4) { return number(value, otherwise, 32); }

    // A group of -1 is the whole row, which Packing writes as 0.
    std::uint32_t group(const Json& value, std::uint32_t otherwise) {
        return value == -1 ? 0 : number(value, otherwise, max_count);
    }

    Packing fp8_tiles(const Json& size) {
        if (size.is_array() && size.size() == 2) return fp8_blocks(group(size[0], 128), group(size[1], 128));
        give_up("the FP8 block size is " + describe(size));
        return {};
    }

    // Floats in groups that share an 8-bit scale.
    Packing microscaled(std::uint32_t width, std::uint32_t size) {
        if (width == 4 && size == 16) return packings::nvfp4.applied_to(Packing::Scope::linear);
        if (width == 4 && size == 32) return packings::mxfp4.applied_to(Packing::Scope::linear).as_confirmed(false);
        if (width == 6 && size == 32) return Packing::of("mxfp6", 6).in_groups_of(32).with_scale_bits(8);
        if (width == 8 && size == 32) return packings::mxfp8;
        return unknown("float format", std::to_string(width) + " bits in groups of " + std::to_string(size));
    }

    Packing unknown(const std::string& what, std::string_view name) {
        give_up("the " + what + " " + excerpt(name) + " is not one that kvsize knows");
        return {};
    }

private:
    std::uint32_t number(const Json& value, std::uint32_t otherwise, std::uint32_t most) {
        if (value.is_null()) return otherwise;
        const std::uint64_t n = (value.is_string() ? whole_number(text_of(value)) : whole_number_of(value)).value_or(0);
        if (n == 0 || n > most) {
            give_up("quantization_config has " + describe(value) + " for a bit count or group size");
        }
        return field(lesser<std::uint64_t>(n, most));
    }
};

inline bool looks_like_regex(std::string_view pattern) {
    return pattern.find_first_of("*+?^$()[]{}|\\") != std::string_view::npos;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
