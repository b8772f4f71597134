// Numbered shards, such as model-00002-of-00005.safetensors.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "kvsize/io/text.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

struct ShardName {
    std::string before;  // "model-"
    std::string after;   // "-of-00005.safetensors"
    std::size_t digits = 0;
    std::uint64_t number = 0;
    std::uint64_t count = 0;

    std::string with_number(std::uint64_t n) const {
        const std::string text = std::to_string(n);
        return before + std::string(digits > text.size() ? digits - text.size() : 0, '0') + text + after;
    }
};

inline std::optional<ShardName> parse_shard_name(const std::string& name) {
    const std::size_t of = name.rfind("-of-");
    if (of == std::string::npos || of == 0) return std::nullopt;
    const std::size_t start = name.find_last_not_of("0123456789", of - 1) + 1;
    const auto number = whole_number(name.substr(start, of - start));
    const auto count = whole_number(name.substr(of + 4, name.find('.', of) - of - 4));
    if (!number || !count) return std::nullopt;
    return ShardName{name.substr(0, start), name.substr(of), of - start, *number, *count};
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
