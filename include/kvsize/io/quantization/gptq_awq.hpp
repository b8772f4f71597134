// GPTQ and AWQ, in config.json or in AutoGPTQ's quantize_config.json and AutoAWQ's quant_config.json.
#pragma once

#include <string>
#include <string_view>

#include "kvsize/io/quantization/rule_order.hpp"
#include "kvsize/io/quantization/rules.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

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
    if (member(config, "lm_head") == true) out.pack_head_too();
}

inline void read_gptq(const Json& config, Quantization& out) {
    const std::string layout = lower_case(text_of(member(config, "checkpoint_format")));
    // AutoGPTQ, which writes this key, also saved a bias of zeros with every matrix.
    const bool confirmed = is_one_of(layout, "", "gptq", "gptq_v2") && !config.contains("model_file_base_name");
    const Packing packing =
        gptq(out.bits(member(config, "bits")), out.group(member(config, "group_size"), 128)).as_confirmed(confirmed);
    const bool packs_head = member(config, "lm_head") == true;

    for (const auto& [pattern, settings] : members_in_order(config, "dynamic")) {
        if (starts_with(pattern, "-:")) {
            out.add(Match::regex_at_start, pattern.substr(2), {});
            continue;
        }
        const Packing other = gptq(out.bits(member(*settings, "bits"), packing.bits),
                                   out.group(member(*settings, "group_size"), packing.group_columns));
        Rule& rule = out.add(Match::regex_at_start, pattern.substr(starts_with(pattern, "+:") ? 2 : 0),
                             other.as_confirmed(confirmed));
        if (!packs_head) rule.reach = roles::linear;
    }
    if (packs_head) out.add(Match::prefix, "", packing).reach = Role::head;
    const Json& only = member(config, "modules_in_block_to_quantize");
    for (const std::string_view part : out.texts(only)) out.add(Match::substring, part, packing).list = &only;
    if (only.empty()) out.base = packing;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
