// GPUs by name: kvsize's, or the one that a driver prints.
#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "kvsize/hardware/gpus.hpp"
#include "kvsize/names/lookup.hpp"

namespace kvsize {
inline namespace v0_2 {

namespace detail {
constexpr Named<Gpu> named(const Gpu& gpu, const char* also = "") { return {gpu.name, gpu, also}; }
}  // namespace detail

// clang-format off
inline constexpr Named<Gpu> gpu_names[] = {
    detail::named(gpus::h100, "h100-sxm"), detail::named(gpus::h100_pcie), detail::named(gpus::h100_nvl),
    detail::named(gpus::h800), detail::named(gpus::h200, "h200-nvl"), detail::named(gpus::h20),
    detail::named(gpus::gh200, "gh200-480gb"), detail::named(gpus::b200), detail::named(gpus::b300),
    detail::named(gpus::gb200), detail::named(gpus::gb300), detail::named(gpus::a100, "a100-80gb"),
    detail::named(gpus::a100_40gb), detail::named(gpus::a800), detail::named(gpus::a30),
    detail::named(gpus::v100, "v100-16gb"), detail::named(gpus::v100_32gb, "v100s"), detail::named(gpus::l40s),
    detail::named(gpus::l40), detail::named(gpus::l20), detail::named(gpus::l4), detail::named(gpus::a40),
    detail::named(gpus::a10), detail::named(gpus::a10g), detail::named(gpus::t4), detail::named(gpus::p40),
    detail::named(gpus::p100), detail::named(gpus::rtx_pro_6000), detail::named(gpus::rtx_pro_5000),
    detail::named(gpus::rtx_pro_4500), detail::named(gpus::rtx_pro_4000), detail::named(gpus::rtx_pro_2000),
    detail::named(gpus::rtx_6000_ada), detail::named(gpus::rtx_5000_ada), detail::named(gpus::rtx_4500_ada),
    detail::named(gpus::rtx_4000_ada, "rtx-4000-sff-ada"), detail::named(gpus::rtx_2000_ada),
    detail::named(gpus::rtx_a6000), detail::named(gpus::rtx_a5000), detail::named(gpus::rtx_a4500),
    detail::named(gpus::rtx_a4000), detail::named(gpus::quadro_rtx_8000), detail::named(gpus::quadro_rtx_6000),
    detail::named(gpus::rtx_5090), detail::named(gpus::rtx_5080), detail::named(gpus::rtx_5070_ti),
    detail::named(gpus::rtx_5070), detail::named(gpus::rtx_5060_ti_16gb), detail::named(gpus::rtx_5060_ti_8gb),
    detail::named(gpus::rtx_5060), detail::named(gpus::rtx_5050), detail::named(gpus::rtx_4090, "rtx-4090-d"),
    detail::named(gpus::rtx_4080, "rtx-4080-super"), detail::named(gpus::rtx_4070_ti_super),
    detail::named(gpus::rtx_4070_ti), detail::named(gpus::rtx_4070, "rtx-4070-super"),
    detail::named(gpus::rtx_4060_ti_16gb), detail::named(gpus::rtx_4060_ti_8gb), detail::named(gpus::rtx_4060),
    detail::named(gpus::rtx_3090, "rtx-3090-ti"), detail::named(gpus::rtx_3080_ti), detail::named(gpus::rtx_3080),
    detail::named(gpus::rtx_3080_12gb), detail::named(gpus::rtx_3070, "rtx-3070-ti"), detail::named(gpus::rtx_3060_ti),
    detail::named(gpus::rtx_3060), detail::named(gpus::rtx_3060_8gb), detail::named(gpus::rtx_3050),
    detail::named(gpus::rtx_3050_6gb), detail::named(gpus::titan_rtx), detail::named(gpus::rtx_2080_ti),
    detail::named(gpus::rtx_2080, "rtx-2080-super"), detail::named(gpus::rtx_2070, "rtx-2070-super"),
    detail::named(gpus::rtx_2060_super), detail::named(gpus::rtx_2060), detail::named(gpus::rtx_2060_12gb),
    detail::named(gpus::gtx_1660_ti), detail::named(gpus::gtx_1660, "gtx-1660-super"),
    detail::named(gpus::gtx_1650, "gtx-1650-super"), detail::named(gpus::gtx_1080_ti), detail::named(gpus::gtx_1080),
    detail::named(gpus::gtx_1070, "gtx-1070-ti"), detail::named(gpus::gtx_1060), detail::named(gpus::gtx_1050_ti),
    detail::named(gpus::rtx_5090_laptop), detail::named(gpus::rtx_5080_laptop), detail::named(gpus::rtx_5070_ti_laptop),
    detail::named(gpus::rtx_5070_laptop), detail::named(gpus::rtx_5060_laptop), detail::named(gpus::rtx_4090_laptop),
    detail::named(gpus::rtx_4080_laptop), detail::named(gpus::rtx_4070_laptop), detail::named(gpus::rtx_4060_laptop),
    detail::named(gpus::rtx_4050_laptop), detail::named(gpus::rtx_3070_laptop), detail::named(gpus::rtx_3060_laptop),
    detail::named(gpus::mi355x, "mi350x"), detail::named(gpus::mi325x), detail::named(gpus::mi300x),
    detail::named(gpus::mi210), detail::named(gpus::mi100), detail::named(gpus::mi50_32gb, "mi60"),
    detail::named(gpus::mi50_16gb), detail::named(gpus::r9700, "ai-pro-r9700"), detail::named(gpus::w7900, "pro-w7900"),
    detail::named(gpus::w7800, "pro-w7800"), detail::named(gpus::rx_9070_xt, "rx-9070"),
    detail::named(gpus::rx_9060_xt_16gb), detail::named(gpus::rx_9060_xt_8gb), detail::named(gpus::rx_7900_xtx),
    detail::named(gpus::rx_7900_xt), detail::named(gpus::rx_7900_gre), detail::named(gpus::rx_7800_xt),
    detail::named(gpus::rx_7700_xt), detail::named(gpus::rx_7600_xt), detail::named(gpus::rx_7600),
    detail::named(gpus::rx_6900_xt, "rx-6950-xt"), detail::named(gpus::rx_6800, "rx-6800-xt"),
    detail::named(gpus::rx_6700_xt, "rx-6750-xt"), detail::named(gpus::rx_6600, "rx-6600-xt"),
    detail::named(gpus::arc_pro_b70, "b70"), detail::named(gpus::arc_pro_b60, "b60"),
    detail::named(gpus::arc_pro_b50, "b50"), detail::named(gpus::arc_b580), detail::named(gpus::arc_b570),
    detail::named(gpus::arc_a770), detail::named(gpus::arc_a750), detail::named(gpus::gb10, "dgx-spark"),
    detail::named(gpus::strix_halo, "8060s")};
// clang-format on

namespace detail {

// A card's name, less the words that do not tell cards apart.
struct CardName {
    std::string model;
    std::string size;  // such as "16gb", if the name has one

    explicit CardName(std::string_view name) {
        static constexpr std::string_view idle_words[] = {
            "nvidia", "geforce", "tesla", "amd",  "radeon", "instinct", "intel",       "r",      "tm",
            "rtx",    "gtx",     "rx",    "arc",  "gpu",    "graphics", "generation",  "oam",    "blackwell",
            "max",    "q",       "hbm2",  "hbm3", "hbm3e",  "edition",  "workstation", "server", "sxm",
            "sxm2",   "sxm4",    "sxm5",  "sxm6", "pcie",   "radv",     "design",      "with"};
        std::string word;
        for (const char c : lower_case(name.substr(0, 256)) + " ") {
            if ((c >= '0' && c <= '9') || (c >= 'a' && c <= 'z')) {
                word += c;
                continue;
            }
            const std::size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
            const bool is_size = digits != 0 && (word.substr(digits) == "gb" || word.substr(digits) == "g");
            if (is_size) size = word.substr(0, digits) + "gb";
            if (!is_size && std::find(std::begin(idle_words), std::end(idle_words), word) == std::end(idle_words)) {
                model += word;
            }
            word.clear();
        }
    }

    // A card has up to a tenth less than it is sold as.
    bool size_suits(const Gpu& gpu) const {
        const Bytes sold_as = size.size() <= 6 ? 1_GiB * std::stoull(size) : too_large;
        return gpu.memory <= sold_as && gpu.memory >= percent_of(sold_as, 90);
    }
};

}  // namespace detail

// The cards that a name such as "3090", "rtx-5060-ti-16gb" or "NVIDIA A100-SXM4-40GB" can mean. There are several if it
// is sold in several sizes and none of them is the usual one.
inline std::vector<Gpu> gpus_named(std::string_view name) {
    if (const Named<Gpu>* entry = find_named(gpu_names, name)) return {entry->value};
    const detail::CardName wanted(name);
    if (wanted.model == "h100" && detail::comparable(name).find("pcie") != std::string::npos) return {gpus::h100_pcie};
    std::vector<Gpu> found;
    for (const Named<Gpu>& entry : gpu_names) {
        const detail::CardName first(entry.name);
        const detail::CardName second(entry.also);
        if (wanted.model.empty() || (wanted.model != first.model && wanted.model != second.model)) continue;
        const bool usual = wanted.size.empty() && first.size.empty();
        const bool of_that_size =
            !wanted.size.empty() && (wanted.size == second.size || wanted.size_suits(entry.value));
        if (usual || of_that_size) return {entry.value};
        if (wanted.size.empty()) found.push_back(entry.value);
    }
    return found;
}

}  // namespace v0_2
}  // namespace kvsize
