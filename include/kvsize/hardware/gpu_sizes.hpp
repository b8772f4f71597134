// How much of a card or a Mac is there to be used, where no log says.
#pragma once

#include <cstdint>

#include "kvsize/hardware/gpu.hpp"

namespace kvsize {
inline namespace v0_2 {

namespace detail {

constexpr Bytes percent_of(Bytes size, std::uint64_t percent) { return Bytes{value_of(size * percent) / 100}; }

// NVIDIA's driver keeps some of a card from the runtime: 1.3% to 2.0% of GeForce cards, and under 700 MiB of any.
constexpr Bytes less_driver(Bytes total) { return total - lesser(percent_of(total, 2), 640_MiB); }

// The runtime's own context, mostly. Idle cards have logged from 100 to 675 MiB.
inline constexpr Bytes usual_idle_use = 400_MiB;

}  // namespace detail

// The whole card, with the driver's share, as nvidia-smi prints it.
constexpr Bytes listed_memory(const Gpu& gpu) {
    if (gpu.listed != Bytes{0} || gpu.unified()) return detail::greater(gpu.listed, gpu.memory);
    return round_down(detail::lesser(gpu.memory * 100 / 98, gpu.memory + 640_MiB) + 512_KiB, 1_MiB);
}

// A card of which only the size on its box is known: `card_sold_as(16_GiB)` is a "16 GB" card.
constexpr Gpu card_sold_as(Bytes size) {
    const Bytes memory = detail::less_driver(size);
    return {"card", memory, detail::lesser(memory, detail::usual_idle_use)};
}

// A card that others are using too. `free` is the driver's figure, from before a runtime has taken its own share.
constexpr Gpu with_free_memory(Gpu gpu, Bytes free) {
    gpu.idle_use = detail::lesser(gpu.memory, gpu.idle_use + (gpu.memory - free));
    return gpu;
}

// A Mac with Apple silicon and this much memory. Its GPU may use Metal's recommended working set, at the shares that
// recent systems log.
constexpr Gpu mac(Bytes size) {
    constexpr Bytes system_use = 3_GiB;
    const std::uint64_t percent = size >= 128_GiB ? 84 : size >= 64_GiB ? 81 : size >= 32_GiB ? 78 : 74;
    Gpu gpu{"mac", detail::percent_of(size, percent)};
    gpu.maker = Maker::apple;
    gpu.shared_pool = detail::greater(gpu.memory, size - system_use);
    return gpu;
}

}  // namespace v0_2
}  // namespace kvsize
