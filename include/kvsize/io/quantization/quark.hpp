// AMD's Quark.
#pragma once

#include <string>
#include <string_view>

#include "kvsize/io/quantization/rule_order.hpp"
#include "kvsize/io/quantization/rules.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline Packing quark_stage_packing(const Json& weight, Quantization& out) {
    const std::string_view type = text_of(member(weight, "dtype"));
    const std::string_view scheme = text_of(member(weight, "qscheme"));
    const std::uint32_t group = scheme == "per_group" ? out.group(member(weight, "group_size"), 0) : 0;
    if (type == "fp4" || starts_with(type, "fp6")) return out.microscaled(type == "fp4" ? 4 : 6, group);
    if (starts_with(type, "fp8")) {
        if (scheme == "per_tensor") return packings::fp8_tensor.as_confirmed(false);
        if (scheme == "per_block") return out.fp8_tiles(member(weight, "block_size")).as_confirmed(false);
        return group == 0 ? packings::fp8_channel : out.microscaled(8, group);
    }
    if (is_one_of(type, "int4", "uint4")) {
        return Packing::of("quark-int4", 4).in_groups_of(group).with_scale_bits(16 + 4);
    }
    if (!is_one_of(type, "int8", "uint8")) return out.unknown("Quark data type", type);
    return scheme == "per_tensor" ? packings::int8_channel.with_scale_bits(0).with_matrix_bytes(6)
                                  : packings::int8_channel.in_groups_of(group);
}

// In a list of stages, each quantizes either the weights again or the scales, and the last of the first kind is stored.
inline Packing quark_packing(const Json& settings, Quantization& out) {
    const Json& weight = member(settings, "weight");
    if (weight.is_object()) return quark_stage_packing(weight, out);
    Packing stored;
    for (const Json& stage : weight) {
        if (member(stage, "is_scale_quant") != true) stored = quark_stage_packing(stage, out);
    }
    return stored;
}

inline void read_quark(const Json& config, Quantization& out) {
    out.stored_unpacked = text_of(member(member(config, "export"), "weight_format")) == "fake_quantized";
    if (!member(config, "layer_type_quant_config").empty()) {
        out.give_up("Quark's layer_type_quant_config is not supported");
    }
    for (const std::string_view name : out.texts(member(config, "exclude"))) {
        if (starts_with(name, "re:")) {
            out.add(Match::regex_at_start, name.substr(3), {});
        } else {
            out.add_glob(name, {}, Match::whole);
        }
    }
    const auto overrides = members_in_order(config, "layer_quant_config");
    for (const bool globs : {false, true}) {  // a module's own name comes first
        for (const auto& [pattern, settings] : overrides) {
            if (looks_like_regex(pattern) != globs) continue;
            Rule& rule = out.add_glob(pattern, quark_packing(*settings, out), Match::whole);
            if (globs) rule.list = &config;
        }
    }
    out.base = quark_packing(member(config, "global_quant_config"), out);
    if (config.contains("exclude")) out.pack(Role::head, out.base);
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
