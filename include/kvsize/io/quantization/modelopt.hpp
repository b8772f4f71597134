// NVIDIA's ModelOpt, in config.json or in hf_quant_config.json.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "kvsize/io/quantization/rules.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// Scales are of 32 bits, except in the microscaled formats.
inline Packing modelopt_packing(const Json& settings, Quantization& out) {
    const std::string algorithm = lower_case(text_of(member(settings, "quant_algo")));
    const auto group = [&](std::uint32_t usual) { return out.group(member(settings, "group_size"), usual); };
    if (is_one_of(algorithm, "nvfp4", "w4a16_nvfp4", "nvfp4_awq", "w4a8_nvfp4_fp8")) {
        return out.microscaled(4, 16).in_groups_of(group(16));
    }
    if (is_one_of(algorithm, "mxfp4", "w4a16_mxfp4", "w4a8_mxfp4_fp8")) return out.microscaled(4, 32);
    if (algorithm == "mxfp8") return packings::mxfp8;
    if (is_one_of(algorithm, "fp8", "w8a16_fp8")) return packings::fp8_tensor.with_matrix_bytes(8).as_confirmed(false);
    if (algorithm == "fp8_per_channel_per_token") return packings::fp8_channel;
    if (algorithm == "fp8_pb_wo") return fp8_blocks(group(128), group(128)).as_confirmed(false);
    if (algorithm == "fp8_block_scales") return fp8_blocks().as_confirmed(false);
    if (is_one_of(algorithm, "w8a16", "w8a8_sq_per_channel")) return packings::int8_channel;
    if (algorithm == "int8_pb_wo") return packings::int8_channel.in_groups_of(group(128));
    if (is_one_of(algorithm, "w4a16_awq", "w4a8_awq")) {
        return Packing::of("modelopt-awq", 4).in_groups_of(group(128)).with_scale_bits(32);
    }
    return out.unknown("ModelOpt algorithm", text_of(member(settings, "quant_algo")));
}

// Each key is a module, or the parent of a layer's experts.
inline void add_quantized_layers(const Json& layers, Quantization& out) {
    if (!layers.is_object()) return;
    for (const auto& [module, settings] : layers.items()) {
        Rule& rule = out.add(Match::components, module, modelopt_packing(settings, out));
        rule.reach = rule.reach | roles::vocabulary | Role::router;
    }
}

// Exports that have no quantized_layers describe a mix in compressed-tensors' words.
inline void add_modelopt_groups(const Json& config, Quantization& out) {
    for (const Json& group : member(config, "config_groups")) {
        const Json& weights = member(group, "weights");
        const std::uint32_t size = out.group(member(weights, "group_size"), 0);
        const std::uint32_t bits = out.bits(member(weights, "num_bits"));
        if (text_of(member(weights, "type")) != "float") {
            out.unknown("ModelOpt number type", text_of(member(weights, "type")));
        }
        const Packing packing =
            bits == 8 && size == 0 ? modelopt_packing({{"quant_algo", "FP8"}}, out) : out.microscaled(bits, size);
        for (const std::string_view target : out.texts(member(group, "targets"))) {
            if (target == "Linear") {
                out.base = packing;
            } else {
                out.add_glob(target, packing, Match::components);
            }
        }
    }
}

inline void read_modelopt(const Json& config, Quantization& out) {
    for (const char* key : {"ignore", "exclude_modules"}) {
        for (const std::string_view glob : out.texts(member(config, key))) out.add_glob(glob, {}, Match::components);
    }
    // The list has every linear layer that was left alone. Early exports have none, or misspell the head's path.
    const auto is_head = [](const Rule& rule) { return ends_with(rule.written, "lm_head"); };
    const bool packs_head = !out.rules.empty() && std::none_of(out.rules.begin(), out.rules.end(), is_head);
    const Json& algorithm = member(config, "quant_algo");
    if (algorithm.is_null() && !config.contains("config_groups")) {
        out.stored_unpacked = config.contains("kv_cache_quant_algo") || config.contains("kv_cache_scheme");
    } else if (!algorithm.is_null() && lower_case(text_of(algorithm)) != "mixed_precision") {
        out.base = modelopt_packing(config, out);
        if (packs_head) out.pack(Role::head, out.base);
    } else if (member(config, "quantized_layers").is_object()) {
        add_quantized_layers(member(config, "quantized_layers"), out);
    } else {
        add_modelopt_groups(config, out);
    }
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
