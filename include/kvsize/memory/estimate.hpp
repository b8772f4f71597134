// A size that cannot be worked out to the byte.
#pragma once

#include <cstdint>

#include "kvsize/units.hpp"

namespace kvsize {
inline namespace v0_2 {

// Which end of every estimate's range a calculation takes. `low` is the end that needs the least memory.
enum class Bound : std::uint8_t { low, centre, high };

struct Estimate {
    Bytes low{};
    Bytes centre{};
    Bytes high{};

    constexpr Bytes at(Bound bound) const { return bound == Bound::low ? low : bound == Bound::high ? high : centre; }
};

}  // namespace v0_2
}  // namespace kvsize
