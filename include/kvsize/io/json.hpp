// JSON as Python writes it, within limits, and without exceptions.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "kvsize/io/byte_source.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

using Json = nlohmann::json;

// The largest published config is 3 MB. A tree of this size, and the rules made from it, fit in 256 MiB.
inline constexpr std::size_t max_json_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t max_json_values = 500'000;
inline constexpr std::size_t max_json_nesting = 64;
// For JSON that is too large for a tree. The parser keeps two growing copies of the token that it is reading.
inline constexpr std::size_t max_json_token = std::size_t{8} << 20U;

// A SAX handler that accepts everything, and keeps the parser's own account of an error.
struct JsonHandler {
    std::string error;

    static bool null() { return true; }
    static bool boolean(bool /*value*/) { return true; }
    static bool number_integer(std::int64_t /*value*/) { return true; }
    static bool number_unsigned(std::uint64_t /*value*/) { return true; }
    static bool number_float(double /*value*/, const std::string& /*text*/) { return true; }
    static bool string(std::string& /*value*/) { return true; }
    static bool binary(Json::binary_t& /*value*/) { return true; }
    static bool key(std::string& /*name*/) { return true; }
    static bool start_object(std::size_t /*size*/) { return true; }
    static bool end_object() { return true; }
    static bool start_array(std::size_t /*size*/) { return true; }
    static bool end_array() { return true; }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& cause) {
        std::string_view message = cause.what();
        take_word(message, ' ');  // the library's error number
        error = "the JSON is invalid or incomplete: " + std::string(message.substr(0, 200));
        return false;
    }
};

// The position of the quote that closes the string which opens at `start`.
inline std::size_t end_of_string(std::string_view text, std::size_t start) {
    std::size_t i = start + 1;
    while (i < text.size() && text[i] != '"') i += text[i] == '\\' ? 2U : 1U;
    return i;
}

// Reads JSON without building a tree. If that fails, `handler.error` says why.
template <class Handler>
bool stream_json(std::string_view text, Handler& handler) {
    for (std::size_t start = 0; start + max_json_token < text.size();) {
        const std::size_t open = lesser(text.find('"', start), text.size());
        const std::size_t close = end_of_string(text, open);
        if (open - start > max_json_token || close - open > max_json_token) {
            handler.error = "the JSON has a string, or a stretch between two strings, past the limit of 8 MiB";
            return false;
        }
        start = close + 1;
    }
    return Json::sax_parse(text.data(), text.data() + text.size(), &handler);
}

// Python writes bare Infinity and NaN, which are not JSON; they become null. The same pass enforces the limits,
// before any tree is built. The result is `text` itself or, if something had to change, `clean`.
inline Loaded<std::string_view> standard_json(std::string_view text, std::string& clean) {
    std::size_t copied = 0;
    std::size_t nesting = 0;
    std::size_t values = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '"') {
            i = end_of_string(text, i);
        } else if (c == '[' || c == '{' || c == ',') {
            if (c != ',' && ++nesting > max_json_nesting) {
                return LoadError{"the JSON is nested past the limit of 64 levels"};
            }
            if (++values > max_json_values) return LoadError{"the JSON is past the limit of 500,000 values"};
        } else if (c == ']' || c == '}') {
            nesting -= nesting != 0 ? 1U : 0U;
        } else if (c == 'N' || c == 'I' || c == '-') {
            for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
                if (!starts_with(text.substr(i), word)) continue;
                clean.append(text.substr(copied, i - copied)).append("null");
                copied = i + word.size();
                i = copied - 1;
                break;
            }
        }
    }
    return copied == 0 ? text : std::string_view(clean.append(text.substr(copied)));
}

inline Loaded<Json> read_json_object(ByteSource& source) {
    if (const char* mistake = known_mistake(source)) return LoadError{mistake};
    if (source.size().value_or(0) > max_json_bytes || source.peek(max_json_bytes + 1).size() > max_json_bytes) {
        return LoadError{"the file is past the limit of 16 MiB for JSON"};
    }
    std::string clean;
    const Loaded<std::string_view> text = standard_json(source.peek(0), clean);
    if (!text) return text.error();
    Json json = Json::parse(*text, nullptr, false);
    if (json.is_object()) return Loaded<Json>(std::move(json));
    JsonHandler handler;
    return LoadError{Json::sax_parse(*text, &handler) ? "the JSON is not an object" : handler.error};
}

// Null where `object` is no object, or lacks the key.
inline const Json& member(const Json& object, std::string_view key) {
    static const Json absent;
    const auto found = object.find(std::string(key));
    return found != object.end() ? *found : absent;
}

// Empty where `value` is no string.
inline std::string_view text_of(const Json& value) {
    return value.is_string() ? std::string_view(value.get_ref<const std::string&>()) : std::string_view{};
}

// 4096.0 counts, since some tools write every number as a float.
inline std::optional<std::uint64_t> whole_number_of(const Json& value) {
    if (value.is_number_unsigned()) return value.get<std::uint64_t>();
    const double n = value.is_number() ? value.get<double>() : -1;
    if (!(n >= 0 && n < 1e19) || static_cast<double>(static_cast<std::uint64_t>(n)) < n) return std::nullopt;
    return static_cast<std::uint64_t>(n);
}

inline std::string describe(const Json& value) {
    if (value.is_structured()) return value.is_array() ? "a list of " + std::to_string(value.size()) : "an object";
    return value.is_string() ? "the text " + excerpt(text_of(value)) : value.dump();
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
