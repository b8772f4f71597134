// Intel's AutoRound.
#pragma once

#include <string>
#include <string_view>

#include "kvsize/io/quantization/rule_order.hpp"
#include "kvsize/io/quantization/rules.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// `settings` overrides `config`, and can be the same.
inline Packing auto_round_packing(const Json& config, const Json& settings, Quantization& out) {
    const auto setting = [&](const char* key) -> const Json& {
        return member(member(settings, key).is_null() ? config : settings, key);
    };
    const std::uint32_t bits = out.bits(setting("bits"));
    if (bits >= 16) return {};
    const std::string_view type = text_of(setting("data_type"));
    if (starts_with(type, "fp") && bits == 8 && setting("group_size").is_array()) {
        return out.fp8_tiles(setting("group_size")).as_confirmed(false);
    }
    if (starts_with(type, "fp") && bits == 8) return packings::fp8_channel;
    const std::uint32_t group = out.group(setting("group_size"), 128);
    if (starts_with(type, "mx_fp") || starts_with(type, "nv_fp")) return out.microscaled(bits, group);
    if (!type.empty() && !starts_with(type, "int")) return out.unknown("AutoRound data type", type);
    // Its GPTQ and AWQ packings are of one size, because it saves no group index.
    return Packing::of("auto-round", bits).in_groups_of(group).with_scale_bits(16 + bits);
}

inline void read_auto_round(const Json& config, Quantization& out) {
    const auto overrides = members_in_order(config, "extra_config");
    for (const bool regexes : {false, true}) {  // a module's own name comes first
        for (const auto& [pattern, settings] : overrides) {
            if (looks_like_regex(pattern) != regexes) continue;
            Rule& rule = out.add(regexes ? Match::regex_anywhere : Match::components, pattern,
                                 auto_round_packing(config, *settings, out));
            if (!regexes) rule.reach = rule.reach | roles::vocabulary | Role::router;
        }
    }
    const Packing packing = auto_round_packing(config, config, out);
    const Json& blocks = member(config, "block_name_to_quantize");
    const std::vector<std::string_view> lists = out.texts(blocks);
    if (lists.empty()) out.base = packing;
    out.spares_towers = !lists.empty();
    for (const std::string_view list : lists) {
        for (const std::string_view block : split(list, ',')) {
            out.add(Match::prefix, block, packing).reach = roles::linear;
        }
    }
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
