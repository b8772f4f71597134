// Stands in for <string_view>, which takes about as long to compile as all of core.hpp.
#pragma once

namespace kvsize {
inline namespace v0_2 {
namespace detail {

constexpr bool same_text(const char* a, const char* b) {
    for (; *a == *b; ++a, ++b) {
        if (*a == '\0') return true;
    }
    return false;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
