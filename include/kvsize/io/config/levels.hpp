// The two levels of a multimodal config.json.
#pragma once

#include <string_view>

#include "kvsize/io/json.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline const Json& text_config_of(const Json& root) {
    return member(root, "text_config").is_object() ? member(root, "text_config") : root;
}

// A key that a multimodal config can hold at either level.
inline const Json& either_level(const Json& root, std::string_view key) {
    return member(root, key).is_null() ? member(text_config_of(root), key) : member(root, key);
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
