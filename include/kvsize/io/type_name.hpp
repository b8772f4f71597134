// Whether a name can be declared as a type in the global namespace.
#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>

#include "kvsize/io/text.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline constexpr std::string_view cpp_keywords[] = {"alignas",
                                                    "alignof",
                                                    "and",
                                                    "and_eq",
                                                    "asm",
                                                    "auto",
                                                    "bitand",
                                                    "bitor",
                                                    "bool",
                                                    "break",
                                                    "case",
                                                    "catch",
                                                    "char",
                                                    "class",
                                                    "co_await",
                                                    "co_return",
                                                    "co_yield",
                                                    "compl",
                                                    "concept",
                                                    "const",
                                                    "const_cast",
                                                    "consteval",
                                                    "constexpr",
                                                    "constinit",
                                                    "continue",
                                                    "contract_assert",
                                                    "decltype",
                                                    "default",
                                                    "delete",
                                                    "do",
                                                    "double",
                                                    "dynamic_cast",
                                                    "else",
                                                    "enum",
                                                    "explicit",
                                                    "export",
                                                    "extern",
                                                    "false",
                                                    "float",
                                                    "for",
                                                    "friend",
                                                    "goto",
                                                    "if",
                                                    "inline",
                                                    "int",
                                                    "long",
                                                    "mutable",
                                                    "namespace",
                                                    "new",
                                                    "noexcept",
                                                    "not",
                                                    "not_eq",
                                                    "nullptr",
                                                    "operator",
                                                    "or",
                                                    "or_eq",
                                                    "private",
                                                    "protected",
                                                    "public",
                                                    "register",
                                                    "reinterpret_cast",
                                                    "requires",
                                                    "return",
                                                    "short",
                                                    "signed",
                                                    "sizeof",
                                                    "static",
                                                    "static_assert",
                                                    "static_cast",
                                                    "struct",
                                                    "switch",
                                                    "template",
                                                    "this",
                                                    "thread_local",
                                                    "throw",
                                                    "true",
                                                    "try",
                                                    "typedef",
                                                    "typeid",
                                                    "typename",
                                                    "typeof",
                                                    "union",
                                                    "unsigned",
                                                    "using",
                                                    "virtual",
                                                    "void",
                                                    "volatile",
                                                    "while",
                                                    "xor",
                                                    "xor_eq"};

// Declared or defined by kvsize, by the standard headers that it includes, by compilers, or by every program.
inline constexpr std::string_view taken_names[] = {"kvsize", "std",  "main",  "NULL",  "linux",
                                                   "unix",   "i386", "WIN32", "WIN64", "WINNT"};

// The standard headers' types, and the macros of <cstdint>.
inline constexpr std::string_view reserved_endings[] = {"_t", "_MIN", "_MAX", "_WIDTH"};

// What is wrong with `name`, or null.
inline const char* type_name_fault(std::string_view name) {
    const std::string lower = lower_case(name);
    if (lower.empty() || lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos ||
        (lower[0] >= '0' && lower[0] <= '9')) {
        return "is not a C++ identifier";
    }
    const auto listed = [name](const auto& names) {
        return std::find(std::begin(names), std::end(names), name) != std::end(names);
    };
    if (listed(cpp_keywords)) return "is a C++ keyword";
    if (listed(taken_names)) return "is already taken in a C++ program";
    // A last underscore would be doubled in the names that are made from this one.
    const bool reserved = name.front() == '_' || name.back() == '_' || contains(name, "__") ||
                          std::any_of(std::begin(reserved_endings), std::end(reserved_endings),
                                      [name](std::string_view ending) { return ends_with(name, ending); });
    return reserved ? "is reserved for the compiler and the standard library" : nullptr;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
