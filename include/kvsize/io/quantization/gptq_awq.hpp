// GPTQ and AWQ, in config.json or in AutoGPTQ's quantize_config.json and AutoAWQ's quant_config.json.
#pragma once

#include <string>
#include <string_view>

#include "kvsize/io/quantization/rule_order.hpp"
#include "kvsize/io/quantization/rules.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// GPTQModel's `dynamic`: expressions that leave modules alone ("-:") or give them other bits and groups ("+:").
inline void add_dynamic_rules(const Json& config, const Packing& usual, Quantization& out) {
    for (const auto& [pattern, settings] : members_in_order(config, "dynamic")) {
        const std::uint32_t bits = out.bits(member(*settings, "bits"), usual.bits);
        Packing packing = usual.in_groups_of(out.group(member(*settings, "group_size"), usual.group_columns));
        packing.bits = bits;
        packing.group_bits = 16 + bits;  // a scale and a zero point
        const bool excludes = starts_with(pattern, "-:");
        Rule& rule = out.add(Match::regex_at_start, pattern.substr(excludes || starts_with(pattern, "+:") ? 2 : 0),
                             excludes ? Packing{} : packing);
        if (member(config, "lm_head") != true) rule.reach = roles::linear;
    }
    if (member(config, "lm_head") == true) out.pack(Role::head, usual);
}

inline void read_awq(const Json& config, Quantization& out) {
    const std::uint32_t bits = out.bits(member(config, config.contains("w_bit") ? "w_bit" : "bits"));
    const std::uint32_t group =
        out.group(member(config, config.contains("q_group_size") ? "q_group_size" : "group_size"), 128);
    const std::string layout = lower_case(text_of(member(config, "version")));
    out.base = awq(bits, group).as_confirmed(member(config, "zero_point") != false && is_one_of(layout, "", "gemm"));
    for (const std::string_view part : out.texts(member(config, "modules_to_not_convert"))) {
        // A router's name is not taken for gate_proj: engines fuse that with up_proj, and cannot load half of the pair.
        out.add(ends_with(part, "gate") ? Match::suffix : Match::substring, part, {});
    }
    add_dynamic_rules(config, out.base, out);
}

inline void read_gptq(const Json& config, Quantization& out) {
    const std::string layout = lower_case(text_of(member(config, "checkpoint_format")));
    // AutoGPTQ, which writes this key, also saved a bias of zeros with every matrix.
    const bool confirmed = is_one_of(layout, "", "gptq", "gptq_v2") && !config.contains("model_file_base_name");
    const Packing packing =
        gptq(out.bits(member(config, "bits")), out.group(member(config, "group_size"), 128)).as_confirmed(confirmed);
    add_dynamic_rules(config, packing, out);
    const Json& only = member(config, "modules_in_block_to_quantize");
    for (const std::string_view part : out.texts(only)) out.add(Match::substring, part, packing).list = &only;
    if (only.empty()) out.base = packing;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
