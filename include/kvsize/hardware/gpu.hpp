// One GPU, as far as memory and the engines' rules depend on it.
#pragma once

#include <cstdint>

#include "kvsize/units.hpp"

namespace kvsize {
inline namespace v0_2 {

enum class Maker : std::uint8_t { unknown, nvidia, amd, intel, apple };

// NVIDIA's compute capability times ten (86 for 8.6), or the decimal part of AMD's gfx number (1100, 942; 90a is 910).
enum class Generation : std::uint16_t { unknown = 0 };

struct Gpu {
    const char* name = "";
    Bytes memory{};    // the total that its runtime reports
    Bytes idle_use{};  // what of that is not free when nothing runs
    Maker maker = Maker::unknown;
    Generation generation = Generation::unknown;
    Bytes shared_pool{};       // with unified memory, all that the GPU and the host have between them
    bool data_centre = false;  // built for servers, with NVLink or the like between cards
    Bytes listed{};            // the total that nvidia-smi prints, where `listed_memory` could not work it out

    constexpr Bytes free_when_idle() const { return memory - idle_use; }
    constexpr bool unified() const { return shared_pool != Bytes{0}; }

    // Both are false for a card that is known only by its size, and for other makers' cards.
    constexpr bool nvidia_from(std::uint16_t capability) const {
        return maker == Maker::nvidia && generation >= Generation{capability};
    }
    constexpr bool nvidia_below(std::uint16_t capability) const {
        return maker == Maker::nvidia && generation < Generation{capability};
    }
};

}  // namespace v0_2
}  // namespace kvsize
