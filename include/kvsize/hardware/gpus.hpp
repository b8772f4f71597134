// Common GPUs, at the size that their runtime reports. Where only the driver's total is on record, 640 MiB is taken
// off for what the driver keeps.
#pragma once

#include <cstdint>

#include "kvsize/hardware/gpu.hpp"

namespace kvsize {
inline namespace v0_2 {

namespace detail {
constexpr Bytes runtime_total(std::uint64_t hundredths_of_gib) { return Bytes{(hundredths_of_gib << 30U) / 100}; }
constexpr Bytes driver_total(std::uint64_t mib) { return Bytes{(mib - 640) << 20U}; }
}  // namespace detail

namespace gpus {
inline constexpr Gpu h100{"h100", detail::runtime_total(7919)};  // SXM, 80 GB
inline constexpr Gpu h100_pcie{"h100-pcie", detail::driver_total(81559)};
inline constexpr Gpu h100_nvl{"h100-nvl", detail::runtime_total(9300)};
inline constexpr Gpu h200{"h200", detail::runtime_total(13980)};
inline constexpr Gpu h20{"h20", detail::runtime_total(9533)};
inline constexpr Gpu gh200{"gh200", detail::driver_total(97871)};  // 96 GB
inline constexpr Gpu b200{"b200", detail::runtime_total(17835)};
inline constexpr Gpu b300{"b300", detail::runtime_total(26769)};
inline constexpr Gpu gb200{"gb200", detail::driver_total(189471)};
inline constexpr Gpu gb300{"gb300", detail::driver_total(284208)};
inline constexpr Gpu gb10{"gb10", detail::runtime_total(12169)};  // DGX Spark; shared with the host
inline constexpr Gpu a100{"a100", detail::runtime_total(7932)};   // 80 GB
inline constexpr Gpu a100_40gb{"a100-40gb", detail::runtime_total(3938)};
inline constexpr Gpu l40s{"l40s", detail::runtime_total(4439)};
inline constexpr Gpu a40{"a40", detail::driver_total(46068)};
inline constexpr Gpu l4{"l4", detail::runtime_total(2204)};
inline constexpr Gpu a10{"a10", detail::driver_total(23028)};
inline constexpr Gpu t4{"t4", detail::runtime_total(1456)};
inline constexpr Gpu v100{"v100", detail::driver_total(16384)};  // 16 GB
inline constexpr Gpu rtx_a6000{"rtx-a6000", detail::driver_total(49140)};
inline constexpr Gpu rtx_6000_ada{"rtx-6000-ada", detail::driver_total(49140)};
inline constexpr Gpu rtx_pro_6000{"rtx-pro-6000", detail::runtime_total(9497)};
inline constexpr Gpu rtx_3090{"rtx-3090", detail::runtime_total(2358)};
inline constexpr Gpu rtx_4080{"rtx-4080", detail::driver_total(16376)};
inline constexpr Gpu rtx_4090{"rtx-4090", detail::runtime_total(2352)};
inline constexpr Gpu rtx_5090{"rtx-5090", detail::runtime_total(3136)};
inline constexpr Gpu mi300x{"mi300x", detail::driver_total(196592)};
inline constexpr Gpu mi325x{"mi325x", detail::runtime_total(25598)};
inline constexpr Gpu mi355x{"mi355x", detail::runtime_total(28798)};
}  // namespace gpus

}  // namespace v0_2
}  // namespace kvsize
