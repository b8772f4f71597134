// Regular expressions from users' files and flags, on std::regex so that reading a model needs no other library.
// By itself std::regex throws on a bad pattern, and can take exponential time or overflow the stack on a good one. So a
// pattern's syntax is checked first, and the steps of matching are counted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <regex>
#include <string>
#include <string_view>

#include "kvsize/io/loaded.hpp"
#include "kvsize/io/regex_syntax.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// The work that all the matches of one job may take: about a quarter of a second.
class RegexSteps {
public:
    // Once this is true, the answers of the matches mean nothing.
    bool exhausted() const { return left_ == 0; }

    bool take(std::uint64_t count = 1) {
        left_ = count < left_ ? left_ - count : 0;
        return left_ != 0;
    }

private:
    std::uint64_t left_ = 30'000'000;
};

// Counts each look at the text, and makes the text seem to end when the steps run out, so that every branch fails.
class CountingIterator {
public:
    // NOLINTBEGIN(readability-identifier-naming): the standard's names
    using iterator_category = std::bidirectional_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;
    // NOLINTEND(readability-identifier-naming)

    CountingIterator() = default;
    CountingIterator(const char* at, RegexSteps& steps) : at_(at), steps_(&steps) {}

    const char& operator*() const { return *at_; }
    CountingIterator& operator++() {
        ++at_;
        return *this;
    }
    CountingIterator& operator--() {
        --at_;
        return *this;
    }
    CountingIterator operator++(int) { return {at_++, *steps_}; }
    CountingIterator operator--(int) { return {at_--, *steps_}; }
    bool operator==(const CountingIterator& other) const {
        return (steps_ != nullptr && !steps_->take()) || at_ == other.at_;
    }
    bool operator!=(const CountingIterator& other) const { return !(*this == other); }

private:
    const char* at_ = nullptr;
    RegexSteps* steps_ = nullptr;
};

class Regex {
public:
    static constexpr std::size_t longest_pattern = 1024;
    static constexpr std::size_t longest_text = 128;  // matching recurses for each character

    static Loaded<Regex> compile(std::string_view pattern) {
        const char* fault =
            pattern.size() > longest_pattern ? "is past the limit of 1,024 bytes" : RegexSyntax(pattern).fault();
        if (fault != nullptr) return LoadError{"the pattern " + excerpt(pattern) + " " + fault};
        return Regex(pattern);
    }

    // As Python's re.search and std::regex_search.
    bool search(std::string_view text, RegexSteps& steps) const {
        return run(text, steps, std::regex_constants::match_any);
    }

    // As Python's re.match.
    bool match_start(std::string_view text, RegexSteps& steps) const {
        return run(text, steps, std::regex_constants::match_any | std::regex_constants::match_continuous);
    }

private:
    explicit Regex(std::string_view pattern)
        : regex_(pattern.begin(), pattern.end(), std::regex::ECMAScript | std::regex::nosubs), size_(pattern.size()) {}

    bool run(std::string_view text, RegexSteps& steps, std::regex_constants::match_flag_type flags) const {
        constexpr std::uint64_t all = ~std::uint64_t{0};
        constexpr std::uint64_t setup = 32;
        if (!steps.take(text.size() > longest_text ? all : setup + size_)) return false;
        const auto search = [&] {
            return std::regex_search(CountingIterator(text.data(), steps),
                                     CountingIterator(text.data() + text.size(), steps), regex_, flags);
        };
#if defined(__cpp_exceptions)
        try {
            return search();
        } catch (const std::regex_error&) {  // libc++ and Microsoft's library have limits of their own
            return steps.take(all);
        }
#else
        return search();
#endif
    }

    std::regex regex_;
    std::size_t size_;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
