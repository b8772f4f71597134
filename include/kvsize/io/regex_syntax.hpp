// The regular expressions that are safe to give to std::regex: those that Python and ECMAScript read alike, less those
// whose matching could recurse deeply, or branch without reading any text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "kvsize/io/text.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

class RegexSyntax {
public:
    explicit RegexSyntax(std::string_view pattern) : rest_(pattern) {}

    // What is wrong with the pattern, as the end of a sentence; null if nothing is.
    const char* fault() {
        alternatives(0);
        if (!rest_.empty()) fail(malformed);
        return fault_;
    }

private:
    static constexpr const char* malformed = "is not a valid regular expression";
    static constexpr const char* unsupported = "uses syntax that kvsize does not support";
    static constexpr const char* too_complex = "could take too long to match";
    static constexpr std::uint32_t deepest_nesting = 16;
    static constexpr std::uint64_t highest_count = 32;
    static constexpr std::size_t longest_repeated_group = 32;

    struct Term {
        bool can_be_empty = true;
        bool repeats_a_group = false;
    };

    void fail(const char* why) {
        if (fault_ == nullptr) fault_ = why;
        rest_ = {};
    }

    bool accept(std::string_view token) {
        const bool found = starts_with(rest_, token);
        if (found) rest_.remove_prefix(token.size());
        return found;
    }

    bool next_is(std::string_view any) const { return !rest_.empty() && contains(any, rest_.substr(0, 1)); }

    Term alternatives(std::uint32_t depth) {
        Term all = sequence(depth);
        while (accept("|")) {
            const Term next = sequence(depth);
            if (all.can_be_empty && next.can_be_empty) fail(too_complex);
            all = {all.can_be_empty || next.can_be_empty, all.repeats_a_group || next.repeats_a_group};
        }
        return all;
    }

    Term sequence(std::uint32_t depth) {
        Term all;
        while (!rest_.empty() && !next_is("|)")) {
            const Term next = term(depth);
            all = {all.can_be_empty && next.can_be_empty, all.repeats_a_group || next.repeats_a_group};
        }
        return all;
    }

    Term term(std::uint32_t depth) {
        if (accept("^") || accept("$") || accept("\\b")) return {};
        if (accept("(?=") || accept("(?!")) return {true, group(depth).repeats_a_group};
        if (accept("(?:") || accept("(")) return repeated_group(depth);
        if (accept("[")) {
            character_class();
        } else if (next_is("*+?{}]")) {
            fail(next_is("?") ? unsupported : malformed);
        } else {
            character();
        }
        return {repetition_allows_none(), false};
    }

    Term group(std::uint32_t depth) {
        if (depth == deepest_nesting) fail(too_complex);
        const Term inner = alternatives(depth + 1);
        if (!accept(")")) fail(malformed);
        return inner;
    }

    Term repeated_group(std::uint32_t depth) {
        const std::size_t before = rest_.size();
        const Term inner = group(depth);
        if (next_is("{")) fail(unsupported);
        if (!next_is("*+?")) return inner;
        const bool loops = !next_is("?");
        if (inner.can_be_empty ||
            (loops && (inner.repeats_a_group || before - rest_.size() > longest_repeated_group))) {
            fail(too_complex);
        }
        return {repetition_allows_none(), loops || inner.repeats_a_group};
    }

    // Reads a quantifier, if there is one.
    bool repetition_allows_none() {
        if (!next_is("*+?{")) return false;
        const bool none = accept("{") ? least_of_count() == 0 : !accept("+") && (accept("*") || accept("?"));
        accept("?");
        return none;
    }

    std::uint64_t least_of_count() {
        if (!contains(rest_, "}")) fail(malformed);
        std::string_view bounds = take_word(rest_, '}');
        const std::optional<std::uint64_t> least = whole_number(take_word(bounds, ','));
        const std::optional<std::uint64_t> most = bounds.empty() ? least : whole_number(bounds);
        if (!least || !most || *most < *least) fail(malformed);
        if (most > highest_count) fail(too_complex);
        return least.value_or(0);
    }

    // Empty for a class such as \d.
    std::optional<char> character() {
        const bool escaped = accept("\\");
        const char c = rest_.empty() ? '\0' : rest_[0];
        const bool is_class = escaped && next_is("dDwWsS");
        if (c < ' ' || c > '~' || (escaped && !is_class && is_word_character(c))) {
            fail(rest_.empty() ? malformed : unsupported);
            return std::nullopt;
        }
        rest_.remove_prefix(1);
        return is_class ? std::nullopt : std::optional(c);
    }

    void character_class() {
        accept("^");
        if (next_is("]")) fail(unsupported);
        for (bool first = true; fault_ == nullptr && !accept("]"); first = false) {
            if (next_is("[") || (next_is("-") && !first && !starts_with(rest_, "-]"))) fail(unsupported);
            const std::optional<char> low = character();
            if (starts_with(rest_, "-]") || !accept("-")) continue;
            if (next_is("[-")) fail(unsupported);
            const std::optional<char> high = character();
            if (!low || !high || *high < *low) fail(malformed);
        }
    }

    std::string_view rest_;
    const char* fault_ = nullptr;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
