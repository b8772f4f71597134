// Common GPUs. A figure in hundredths of a GiB, or of free memory, is from a public log; docs/hardware.md has the rule
// for the others.
#pragma once

#include <cstdint>

#include "kvsize/hardware/gpu_sizes.hpp"

namespace kvsize {
inline namespace v0_2 {

namespace detail {

constexpr Bytes logged(std::uint64_t hundredths_of_gib) { return Bytes{(hundredths_of_gib << 30U) / 100}; }

constexpr Gpu nvidia(const char* name, std::uint16_t capability, Bytes memory, Bytes free_when_idle = {}) {
    const Bytes idle_use = free_when_idle != Bytes{0} ? memory - free_when_idle : usual_idle_use;
    return {name, memory, idle_use, Maker::nvidia, Generation{capability}};
}

constexpr Gpu amd(const char* name, std::uint16_t gfx, Bytes memory, Bytes free_when_idle = {}) {
    Gpu gpu = nvidia(name, gfx, memory, free_when_idle);
    gpu.maker = Maker::amd;
    return gpu;
}

// Level Zero reports 16,225 MB of an A770's 16 GiB, and what it withholds covers its own use.
constexpr Gpu arc(const char* name, Bytes sold_as) { return {name, percent_of(sold_as, 94), Bytes{0}, Maker::intel}; }

constexpr Gpu in_servers(Gpu gpu) {
    gpu.data_centre = true;
    return gpu;
}

constexpr Gpu listed_as(Bytes total, Gpu gpu) {
    gpu.listed = total;
    return gpu;
}

constexpr Gpu unified(Gpu gpu) {
    gpu.shared_pool = gpu.free_when_idle();
    return gpu;
}

}  // namespace detail

namespace gpus {

using detail::amd, detail::arc, detail::in_servers, detail::less_driver, detail::listed_as, detail::logged,
    detail::nvidia, detail::unified;

// NVIDIA, for data centres.
inline constexpr Gpu h100 = listed_as(81559_MiB, in_servers(nvidia("h100", 90, logged(7919), 80553_MiB)));
inline constexpr Gpu h100_pcie = in_servers(nvidia("h100-pcie", 90, less_driver(81559_MiB)));
inline constexpr Gpu h100_nvl = listed_as(95830_MiB, in_servers(nvidia("h100-nvl", 90, logged(9300))));
inline constexpr Gpu h800 = in_servers(nvidia("h800", 90, less_driver(81559_MiB)));
inline constexpr Gpu h200 = listed_as(143771_MiB, in_servers(nvidia("h200", 90, logged(13980))));
inline constexpr Gpu h20 = listed_as(97871_MiB, in_servers(nvidia("h20", 90, logged(9533))));
inline constexpr Gpu gh200 = in_servers(nvidia("gh200", 90, less_driver(97871_MiB)));
inline constexpr Gpu b200 = listed_as(183359_MiB, in_servers(nvidia("b200", 100, logged(17835))));
inline constexpr Gpu b300 = listed_as(275040_MiB, in_servers(nvidia("b300", 103, logged(26769))));
inline constexpr Gpu gb200 = in_servers(nvidia("gb200", 100, less_driver(189471_MiB)));
inline constexpr Gpu gb300 = in_servers(nvidia("gb300", 103, less_driver(284208_MiB)));
inline constexpr Gpu a100 = listed_as(81920_MiB, in_servers(nvidia("a100", 80, logged(7932), 80614_MiB)));
inline constexpr Gpu a100_40gb = listed_as(40960_MiB, in_servers(nvidia("a100-40gb", 80, logged(3938))));
inline constexpr Gpu a800 = in_servers(nvidia("a800", 80, less_driver(80_GiB)));
inline constexpr Gpu a30 = in_servers(nvidia("a30", 80, less_driver(24_GiB)));
inline constexpr Gpu v100 = listed_as(16384_MiB, in_servers(nvidia("v100", 70, 16160_MiB)));
inline constexpr Gpu v100_32gb = in_servers(nvidia("v100-32gb", 70, less_driver(32_GiB)));
inline constexpr Gpu l40s = listed_as(46068_MiB, nvidia("l40s", 89, logged(4439), 45055_MiB));
inline constexpr Gpu l40 = nvidia("l40", 89, less_driver(46068_MiB));
inline constexpr Gpu l20 = nvidia("l20", 89, less_driver(46068_MiB));
inline constexpr Gpu l4 = listed_as(23034_MiB, nvidia("l4", 89, logged(2204)));
inline constexpr Gpu a40 = nvidia("a40", 86, less_driver(46068_MiB), 45217_MiB);
inline constexpr Gpu a10 = listed_as(23028_MiB, nvidia("a10", 86, 22731_MiB));
inline constexpr Gpu a10g = nvidia("a10g", 86, less_driver(23028_MiB));
inline constexpr Gpu t4 = listed_as(15360_MiB, nvidia("t4", 75, logged(1456), 14807_MiB));
inline constexpr Gpu p40 = nvidia("p40", 61, less_driver(24_GiB));
inline constexpr Gpu p100 = nvidia("p100", 60, less_driver(16_GiB));

// NVIDIA, for workstations.
inline constexpr Gpu rtx_pro_6000 = listed_as(97887_MiB, nvidia("rtx-pro-6000", 120, logged(9497), 96689_MiB));
inline constexpr Gpu rtx_pro_5000 = nvidia("rtx-pro-5000", 120, less_driver(48_GiB));
inline constexpr Gpu rtx_pro_4500 = nvidia("rtx-pro-4500", 120, less_driver(32_GiB));
inline constexpr Gpu rtx_pro_4000 = nvidia("rtx-pro-4000", 120, less_driver(24_GiB));
inline constexpr Gpu rtx_pro_2000 = nvidia("rtx-pro-2000", 120, less_driver(16_GiB));
inline constexpr Gpu rtx_6000_ada = nvidia("rtx-6000-ada", 89, less_driver(49140_MiB));
inline constexpr Gpu rtx_5000_ada = nvidia("rtx-5000-ada", 89, less_driver(32_GiB));
inline constexpr Gpu rtx_4500_ada = nvidia("rtx-4500-ada", 89, less_driver(24_GiB));
inline constexpr Gpu rtx_4000_ada = nvidia("rtx-4000-ada", 89, less_driver(20_GiB));
inline constexpr Gpu rtx_2000_ada = nvidia("rtx-2000-ada", 89, less_driver(16_GiB));
inline constexpr Gpu rtx_a6000 = nvidia("rtx-a6000", 86, less_driver(49140_MiB));
inline constexpr Gpu rtx_a5000 = nvidia("rtx-a5000", 86, less_driver(24_GiB));
inline constexpr Gpu rtx_a4500 = nvidia("rtx-a4500", 86, less_driver(20_GiB));
inline constexpr Gpu rtx_a4000 = nvidia("rtx-a4000", 86, less_driver(16_GiB), 15736_MiB);
inline constexpr Gpu quadro_rtx_8000 = nvidia("quadro-rtx-8000", 75, less_driver(48_GiB));
inline constexpr Gpu quadro_rtx_6000 = nvidia("quadro-rtx-6000", 75, less_driver(24_GiB));

// GeForce.
inline constexpr Gpu rtx_5090 = listed_as(32607_MiB, nvidia("rtx-5090", 120, logged(3136), 31601_MiB));
inline constexpr Gpu rtx_5080 = nvidia("rtx-5080", 120, less_driver(16_GiB), 15559_MiB);
inline constexpr Gpu rtx_5070_ti = nvidia("rtx-5070-ti", 120, less_driver(16_GiB));
inline constexpr Gpu rtx_5070 = nvidia("rtx-5070", 120, less_driver(12_GiB));
inline constexpr Gpu rtx_5060_ti_16gb = nvidia("rtx-5060-ti-16gb", 120, less_driver(16_GiB));
inline constexpr Gpu rtx_5060_ti_8gb = nvidia("rtx-5060-ti-8gb", 120, less_driver(8_GiB));
inline constexpr Gpu rtx_5060 = nvidia("rtx-5060", 120, less_driver(8_GiB));
inline constexpr Gpu rtx_5050 = nvidia("rtx-5050", 120, less_driver(8_GiB));
inline constexpr Gpu rtx_4090 = listed_as(24564_MiB, nvidia("rtx-4090", 89, logged(2352), 23685_MiB));
inline constexpr Gpu rtx_4080 = nvidia("rtx-4080", 89, less_driver(16376_MiB));
inline constexpr Gpu rtx_4070_ti_super = nvidia("rtx-4070-ti-super", 89, less_driver(16_GiB), 15381_MiB);
inline constexpr Gpu rtx_4070_ti = nvidia("rtx-4070-ti", 89, less_driver(12_GiB));
inline constexpr Gpu rtx_4070 = nvidia("rtx-4070", 89, less_driver(12_GiB), 11743_MiB);
inline constexpr Gpu rtx_4060_ti_16gb = nvidia("rtx-4060-ti-16gb", 89, less_driver(16_GiB), 15849_MiB);
inline constexpr Gpu rtx_4060_ti_8gb = nvidia("rtx-4060-ti-8gb", 89, less_driver(8_GiB));
inline constexpr Gpu rtx_4060 = nvidia("rtx-4060", 89, less_driver(8_GiB));
inline constexpr Gpu rtx_3090 = listed_as(24576_MiB, nvidia("rtx-3090", 86, logged(2358), 23858_MiB));
inline constexpr Gpu rtx_3080_ti = nvidia("rtx-3080-ti", 86, less_driver(12_GiB), 11567_MiB);
inline constexpr Gpu rtx_3080 = nvidia("rtx-3080", 86, less_driver(10_GiB), 9600_MiB);
inline constexpr Gpu rtx_3080_12gb = nvidia("rtx-3080-12gb", 86, less_driver(12_GiB));
inline constexpr Gpu rtx_3070 = nvidia("rtx-3070", 86, less_driver(8_GiB));
inline constexpr Gpu rtx_3060_ti = nvidia("rtx-3060-ti", 86, less_driver(8_GiB));
inline constexpr Gpu rtx_3060 = nvidia("rtx-3060", 86, less_driver(12_GiB));
inline constexpr Gpu rtx_3060_8gb = nvidia("rtx-3060-8gb", 86, less_driver(8_GiB));
inline constexpr Gpu rtx_3050 = nvidia("rtx-3050", 86, less_driver(8_GiB));
inline constexpr Gpu rtx_3050_6gb = nvidia("rtx-3050-6gb", 86, less_driver(6_GiB));
inline constexpr Gpu titan_rtx = nvidia("titan-rtx", 75, less_driver(24_GiB));
inline constexpr Gpu rtx_2080_ti = nvidia("rtx-2080-ti", 75, less_driver(11_GiB));
inline constexpr Gpu rtx_2080 = nvidia("rtx-2080", 75, less_driver(8_GiB));
inline constexpr Gpu rtx_2070 = nvidia("rtx-2070", 75, less_driver(8_GiB));
inline constexpr Gpu rtx_2060_super = nvidia("rtx-2060-super", 75, less_driver(8_GiB));
inline constexpr Gpu rtx_2060 = nvidia("rtx-2060", 75, less_driver(6_GiB));
inline constexpr Gpu rtx_2060_12gb = nvidia("rtx-2060-12gb", 75, less_driver(12_GiB));
inline constexpr Gpu gtx_1660_ti = nvidia("gtx-1660-ti", 75, less_driver(6_GiB));
inline constexpr Gpu gtx_1660 = nvidia("gtx-1660", 75, less_driver(6_GiB));
inline constexpr Gpu gtx_1650 = nvidia("gtx-1650", 75, less_driver(4_GiB));
inline constexpr Gpu gtx_1080_ti = nvidia("gtx-1080-ti", 61, less_driver(11_GiB));
inline constexpr Gpu gtx_1080 = nvidia("gtx-1080", 61, less_driver(8_GiB));
inline constexpr Gpu gtx_1070 = nvidia("gtx-1070", 61, less_driver(8_GiB));
inline constexpr Gpu gtx_1060 = nvidia("gtx-1060", 61, logged(592));
inline constexpr Gpu gtx_1050_ti = nvidia("gtx-1050-ti", 61, less_driver(4_GiB));

// GeForce, in laptops.
inline constexpr Gpu rtx_5090_laptop = nvidia("rtx-5090-laptop", 120, less_driver(24_GiB));
inline constexpr Gpu rtx_5080_laptop = nvidia("rtx-5080-laptop", 120, less_driver(16_GiB));
inline constexpr Gpu rtx_5070_ti_laptop = nvidia("rtx-5070-ti-laptop", 120, less_driver(12_GiB));
inline constexpr Gpu rtx_5070_laptop = nvidia("rtx-5070-laptop", 120, less_driver(8_GiB));
inline constexpr Gpu rtx_5060_laptop = nvidia("rtx-5060-laptop", 120, less_driver(8_GiB));
inline constexpr Gpu rtx_4090_laptop = nvidia("rtx-4090-laptop", 89, less_driver(16_GiB));
inline constexpr Gpu rtx_4080_laptop = nvidia("rtx-4080-laptop", 89, less_driver(12_GiB));
inline constexpr Gpu rtx_4070_laptop = nvidia("rtx-4070-laptop", 89, less_driver(8_GiB));
inline constexpr Gpu rtx_4060_laptop = nvidia("rtx-4060-laptop", 89, less_driver(8_GiB));
inline constexpr Gpu rtx_4050_laptop = nvidia("rtx-4050-laptop", 89, less_driver(6_GiB));
inline constexpr Gpu rtx_3070_laptop = nvidia("rtx-3070-laptop", 86, less_driver(8_GiB));
inline constexpr Gpu rtx_3060_laptop = nvidia("rtx-3060-laptop", 86, less_driver(6_GiB));

// AMD, whose runtime reports the whole of a card.
inline constexpr Gpu mi355x = in_servers(amd("mi355x", 950, logged(28798)));
inline constexpr Gpu mi325x = in_servers(amd("mi325x", 942, logged(25598)));
inline constexpr Gpu mi300x = in_servers(amd("mi300x", 942, 196592_MiB));
inline constexpr Gpu mi210 = in_servers(amd("mi210", 910, 64_GiB));
inline constexpr Gpu mi100 = in_servers(amd("mi100", 908, 32_GiB));
inline constexpr Gpu mi50_32gb = in_servers(amd("mi50-32gb", 906, 32_GiB));
inline constexpr Gpu mi50_16gb = in_servers(amd("mi50-16gb", 906, 16_GiB));
inline constexpr Gpu r9700 = amd("r9700", 1201, logged(3186));
inline constexpr Gpu w7900 = amd("w7900", 1100, 48_GiB, 45864_MiB);
inline constexpr Gpu w7800 = amd("w7800", 1100, 32_GiB);
inline constexpr Gpu rx_9070_xt = amd("rx-9070-xt", 1201, logged(1592), 16048_MiB);
inline constexpr Gpu rx_9060_xt_16gb = amd("rx-9060-xt-16gb", 1200, 16_GiB);
inline constexpr Gpu rx_9060_xt_8gb = amd("rx-9060-xt-8gb", 1200, 8_GiB);
inline constexpr Gpu rx_7900_xtx = amd("rx-7900-xtx", 1100, 24_GiB);
inline constexpr Gpu rx_7900_xt = amd("rx-7900-xt", 1100, 20_GiB);
inline constexpr Gpu rx_7900_gre = amd("rx-7900-gre", 1100, 16_GiB);
inline constexpr Gpu rx_7800_xt = amd("rx-7800-xt", 1101, 16_GiB, 16368_MiB);
inline constexpr Gpu rx_7700_xt = amd("rx-7700-xt", 1101, 12_GiB);
inline constexpr Gpu rx_7600_xt = amd("rx-7600-xt", 1102, 16_GiB);
inline constexpr Gpu rx_7600 = amd("rx-7600", 1102, 8_GiB);
inline constexpr Gpu rx_6900_xt = amd("rx-6900-xt", 1030, 16_GiB);
inline constexpr Gpu rx_6800 = amd("rx-6800", 1030, 16_GiB, 16196_MiB);
inline constexpr Gpu rx_6700_xt = amd("rx-6700-xt", 1031, logged(1198));
inline constexpr Gpu rx_6600 = amd("rx-6600", 1032, 8_GiB);

// Intel.
inline constexpr Gpu arc_pro_b70 = arc("arc-pro-b70", 32_GiB);
inline constexpr Gpu arc_pro_b60 = arc("arc-pro-b60", 24_GiB);
inline constexpr Gpu arc_pro_b50 = arc("arc-pro-b50", 16_GiB);
inline constexpr Gpu arc_b580 = arc("arc-b580", 12_GiB);
inline constexpr Gpu arc_b570 = arc("arc-b570", 10_GiB);
inline constexpr Gpu arc_a770 = arc("arc-a770", 16_GiB);
inline constexpr Gpu arc_a750 = arc("arc-a750", 8_GiB);

// Machines of 128 GB with unified memory. How much a Strix Halo lends its GPU is a setting; this is a common one.
inline constexpr Gpu gb10 = unified(nvidia("gb10", 121, logged(12169), logged(11450)));
inline constexpr Gpu strix_halo = unified(amd("strix-halo", 1151, 120_GiB));

}  // namespace gpus

}  // namespace v0_2
}  // namespace kvsize
