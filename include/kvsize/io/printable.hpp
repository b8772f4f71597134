// Text from a user's file, made safe to show.
#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// The length of a control character, direction override or non-character at the start of valid UTF-8, or 0.
inline std::size_t unprintable_length(std::string_view text) {
    const auto byte = [text](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    if (byte(0) < 0x20 || byte(0) == 0x7F) return 1;
    if (byte(0) == 0xC2 && byte(1) < 0xA0) return 2;
    if (byte(0) == 0xE2 && byte(1) == 0x80 && byte(2) >= 0xA8 && byte(2) <= 0xAE) return 3;
    if (byte(0) == 0xE2 && byte(1) == 0x81 && byte(2) >= 0xA6 && byte(2) <= 0xA9) return 3;
    return byte(0) == 0xEF && byte(1) == 0xBF && byte(2) >= 0xBE ? 3 : 0;
}

}  // namespace detail

// Valid UTF-8 in which nothing can move a terminal's cursor or reorder its text.
inline std::string printable(std::string_view text) {
    using nlohmann::json;
    const auto valid =
        json::parse(json(std::string(text)).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>();
    std::string safe;
    for (std::string_view rest = valid; !rest.empty();) {
        const std::size_t length = detail::unprintable_length(rest);
        safe += length == 0 ? rest[0] : '?';
        rest.remove_prefix(length == 0 ? 1 : length);
    }
    return safe;
}

}  // namespace v0_2
}  // namespace kvsize
