// String helpers that C++17 lacks.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline bool starts_with(std::string_view text, std::string_view prefix) {
    return text.substr(0, prefix.size()) == prefix;
}

inline bool ends_with(std::string_view text, std::string_view suffix) {
    return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// Removes what precedes the first `separator`, and the separator, and returns the former.
inline std::string_view take_word(std::string_view& text, char separator) {
    const std::string_view word = text.substr(0, text.find(separator));
    text.remove_prefix(word.size() < text.size() ? word.size() + 1 : word.size());
    return word;
}

inline std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> words;
    while (!text.empty()) words.push_back(take_word(text, separator));
    return words;
}

inline std::optional<std::uint64_t> whole_number(std::string_view text) {
    std::uint64_t n = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), n);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return n;
}

inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lower;
}

inline bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_word_character(char c) {
    return is_decimal_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

inline bool has_extension(std::string_view name, std::string_view lower_case_extension) {
    return name.size() >= lower_case_extension.size() &&
           lower_case(name.substr(name.size() - lower_case_extension.size())) == lower_case_extension;
}

// Whether `word` is one of the others.
template <class... Words>
bool is_one_of(std::string_view word, const Words&... others) {
    return ((word == others) || ...);
}

// Quotes a file's text in a message, at a length that leaves the message readable.
inline std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 80;
    return "'" + std::string(text.substr(0, longest)) + (text.size() > longest ? "...'" : "'");
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
