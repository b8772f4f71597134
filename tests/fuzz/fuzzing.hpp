// What the fuzzers' targets share.
#pragma once

#include <cstdlib>
#include <string_view>

namespace fuzzing {

inline void require(bool condition) {
    if (!condition) std::abort();
}

// Each target takes several kinds of input, and KVSIZE_FUZZ_INPUT names one.
inline std::string_view kind_of_input() {
    static const char* const name = std::getenv("KVSIZE_FUZZ_INPUT");
    require(name != nullptr);
    return name;
}

}  // namespace fuzzing
