// Finding a name in a table, as people type it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "kvsize/detail/arithmetic.hpp"
#include "kvsize/io/text.hpp"

namespace kvsize {
inline namespace v0_2 {

template <class Value>
struct Named {
    const char* name;
    Value value;
    const char* also = "";  // another spelling
};

namespace detail {

// Letter case, spaces, dashes and underscores do not count.
inline std::string comparable(std::string_view name) {
    std::string key;
    for (const char c : lower_case(name.substr(0, 256))) {
        if (c != ' ' && c != '-' && c != '_') key += c;
    }
    return key;
}

inline std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = lesser(replaced, lesser(row[j], row[j - 1]) + 1);
        }
    }
    return row.back();
}

// Another number is another product: a 5060 is no misspelt 5090. But none ends in anything but 0, so an H101 is a slip.
inline bool same_numbers(std::string typed, std::string known) {
    for (std::string* text : {&typed, &known}) {
        text->erase(std::remove_if(text->begin(), text->end(), [](char c) { return c < '0' || c > '9'; }), text->end());
    }
    if (typed.size() >= 3 && typed.size() == known.size() && known.back() == '0') typed.back() = '0';
    return typed == known;
}

}  // namespace detail

// The entry of a table with this name, or null. A hub id matches with or without its owner.
template <class Entry, std::size_t size>
const Entry* find_named(const Entry (&table)[size], std::string_view name) {
    const std::string key = detail::comparable(name);
    for (const Entry& entry : table) {
        const std::string_view also = entry.also;
        for (const std::string_view spelling : {std::string_view(entry.name), also, also.substr(also.find('/') + 1)}) {
            if (!key.empty() && detail::comparable(spelling) == key) return &entry;
        }
    }
    return nullptr;
}

// The name that this one is the start of, or a plausible slip for; or null.
template <class Entry, std::size_t size>
const char* suggest_name(const Entry (&table)[size], std::string_view name) {
    const std::string key = detail::comparable(name);
    const char* best = nullptr;
    std::size_t least = key.size() < 8 ? 2 : 3;
    for (const Entry& entry : table) {
        for (const char* spelling : {entry.name, entry.also}) {
            const std::string other = detail::comparable(spelling);
            const bool begins = !key.empty() && other.rfind(key, 0) == 0;
            if (other.empty() || (!begins && !detail::same_numbers(key, other))) continue;
            const std::size_t distance = begins ? 0 : detail::edit_distance(key, other);
            if (distance >= least) continue;
            least = distance;
            best = entry.name;
        }
    }
    return best;
}

}  // namespace v0_2
}  // namespace kvsize
