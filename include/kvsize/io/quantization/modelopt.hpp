// NVIDIA's ModelOpt, in config.json or in hf_quant_config.json.
#pragma once

#include <string>
#include <string_view>

#include "kvsize/io/quantization/rules.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline Packing modelopt_packing(const Json& settings, Quantization& out) {
    const std::string algorithm = lower_case(text_of(member(settings, "quant_algo")));
    const Json& group = member(settings, "group_size");
    const Packing fp8_per_tensor = packings::fp8_tensor.with_matrix_bytes(8).as_confirmed(false);  // two 32-bit scales
    if (is_one_of(algorithm, "nvfp4", "w4a16_nvfp4", "nvfp4_awq", "w4a8_nvfp4_fp8")) {
        return packings::nvfp4.in_groups_of(out.group(group, 16));
    }
    if (is_one_of(algorithm, "fp8", "w8a16_fp8")) return fp8_per_tensor;
    if (algorithm == "fp8_per_channel_per_token") return packings::fp8_channel;
    if (is_one_of(algorithm, "fp8_pb_wo", "fp8_block_scales")) return fp8_blocks().as_confirmed(false);
    if (algorithm == "mxfp8") return packings::mxfp8;
    if (is_one_of(algorithm, "mxfp4", "w4a8_mxfp4_fp8")) return out.microscaled(4, 32);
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
    const Json& algorithm = member(config, "quant_algo");
    if (algorithm.is_null() && !config.contains("config_groups")) {
        out.stored_unpacked = config.contains("kv_cache_quant_algo") || config.contains("kv_cache_scheme");
    } else if (!algorithm.is_null() && lower_case(text_of(algorithm)) != "mixed_precision") {
        out.base = modelopt_packing(config, out);
    } else if (member(config, "quantized_layers").is_object()) {
        add_quantized_layers(member(config, "quantized_layers"), out);
    } else {
        add_modelopt_groups(config, out);
    }
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
