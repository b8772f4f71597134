// Environment variables and header fields, read as huggingface_hub reads them.
#pragma once

#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "calculator.hpp"
#include "text.hpp"

namespace calculator {

// The first of them that is set and not empty.
inline std::string first_variable(const Host& host, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (std::string value = host.variable(name).value_or(""); !value.empty()) return value;
    }
    return {};
}

inline bool is_switched_on(const Host& host, std::initializer_list<const char*> names) {
    const std::string value = lower_case(first_variable(host, names));
    return value == "1" || value == "on" || value == "yes" || value == "true";
}

inline bool is_offline(const Host& host) { return is_switched_on(host, {"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}); }

inline std::optional<std::uint64_t> leading_number(std::string_view text) {
    std::uint64_t n = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), n).ec != std::errc{}) return std::nullopt;
    return n;
}

}  // namespace calculator
