// The weights that a config.json declares, for a model whose weight files are not at hand.
#pragma once

#include <string>
#include <string_view>

#include "kvsize/io/config/levels.hpp"
#include "kvsize/io/quantization/auto_round.hpp"
#include "kvsize/io/quantization/compressed_tensors.hpp"
#include "kvsize/io/quantization/gptq_awq.hpp"
#include "kvsize/io/quantization/mlx.hpp"
#include "kvsize/io/quantization/quark.hpp"
#include "kvsize/io/quantization/transformers_methods.hpp"
#include "kvsize/io/quantization/weigher.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// What engines load unless told otherwise.
inline Precision loaded_dtype(const ModelFile& file) { return file.dtype == f16 ? f16 : bf16; }

inline const Json& without_wrapper(const Json& config) {
    return member(config, "quantization").is_object() ? member(config, "quantization") : config;
}

// Empty if config.json declares none.
inline const Json& quantization_config_of(const Json& root) {
    if (member(root, "quantization").is_object()) return member(root, "quantization");  // MLX
    const Json& declared = either_level(root, "quantization_config");
    return without_wrapper(declared.empty() ? either_level(root, "compression_config") : declared);
}

// Older configs and side files do not name their method, so their keys tell it.
inline std::string method_of(const Json& config, bool is_side_file = false) {
    std::string named = lower_case(text_of(member(config, "quant_method")));
    if (starts_with(named, "modelopt")) return "modelopt";
    if (!named.empty()) return named;
    if (config.contains("quant_algo") || config.contains("kv_cache_quant_algo")) return "modelopt";
    if (text_of(member(config, "qformat_weight")) == "fp8_e4m3") return "fp8";  // Mistral's params.json
    if (config.contains("config_groups")) return "compressed-tensors";
    if (member(config, "load_in_8bit") == true || member(config, "load_in_4bit") == true) return "bitsandbytes";
    if (config.contains("w_bit") || config.contains("zero_point")) return "awq";
    if (!config.contains("bits")) return "";
    return is_side_file || config.contains("desc_act") || config.contains("damp_percent") ? "gptq" : "mlx";
}

// Whether a quantizer's own file can add to config.json. Those of other methods can be tens of megabytes.
inline bool has_use_for_side_file(const Json& root) {
    const Json& declared = quantization_config_of(root);
    return declared.empty() || is_one_of(method_of(declared), "gptq", "modelopt");
}

// ModelOpt names the type, and compressed-tensors describes it.
inline Precision declared_cache(const Json& config) {
    const Json& scheme =
        member(config, member(config, "kv_cache_quant_algo").is_null() ? "kv_cache_scheme" : "kv_cache_quant_algo");
    const std::string name = lower_case(text_of(scheme));
    const bool is_float = text_of(member(scheme, "type")) == "float";
    if (name == "fp8" || (is_float && member(scheme, "num_bits") == 8)) return fp8;
    if (name == "nvfp4" || (is_float && member(scheme, "num_bits") == 4)) return nvfp4;
    return {};
}

inline Quantization read_quantization(const std::string& method, const Json& config, const Json& root) {
    Quantization out;
    if (method == "awq") {
        read_awq(config, out);
    } else if (method == "gptq") {
        read_gptq(config, out);
    } else if (is_one_of(method, "auto-round", "auto_round", "intel/auto-round")) {
        read_auto_round(config, out);
    } else if (is_one_of(method, "compressed-tensors", "compressed_tensors")) {
        read_compressed_tensors(config, out);
    } else if (method == "modelopt") {
        read_modelopt(config, out);
    } else if (method == "quark") {
        read_quark(config, out);
    } else if (method == "mlx") {
        read_mlx(config, out);
    } else if (method == "fp8") {
        read_fp8(config, root, out);
    } else if (is_one_of(method, "fbgemm_fp8", "mxfp4", "mxfp8")) {
        out.base = method == "mxfp4" ? packings::mxfp4 : method == "mxfp8" ? packings::mxfp8 : packings::fp8_channel;
        read_unconverted_modules(config, out);
        read_narrower_experts(config, root, out);
    } else if (method == "w4afp8") {
        read_w4afp8(config, out);
    } else if (method == "bitnet") {
        read_bitnet(config, out);
    } else if (method == "bitsandbytes") {
        read_bitsandbytes(config, out);
    } else if (method.empty()) {
        out.give_up("the quantization's settings name no quant_method");
    } else {
        out.unknown("quantization method", method);
    }
    return out;
}

inline void weigh_unquantized(ModelFile& file) {
    const Result<Weights> weights = weigh(file.model, loaded_dtype(file));  // named, to keep one copy on the stack
    file.weights = *weights;
    if (file.dtype == f32) {
        file.weight_notes.emplace_back(
            "The config declares float32; the weights are counted at 16 bits, as serving engines load them.");
    }
    if (file.dtype.empty()) {
        file.weight_notes.emplace_back("The config declares no known dtype; the weights are counted at 16 bits.");
    }
}

// transformers saves fewer of GPTQ's settings than the quantizer's own file has.
inline Json with_missing_keys(const Json& config, const Json& side_file) {
    Json merged = config;
    for (const auto& [key, value] : side_file.items()) {
        if (member(config, key).is_null()) merged[key] = value;
    }
    return merged;
}

// `side_file` is a quantizer's own file from beside config.json, or null.
inline void read_declared_weights(const Json& root, const Json& side_file, ModelFile& file) {
    const Json& inside = quantization_config_of(root);
    const Json& beside = without_wrapper(side_file);
    const std::string method = inside.empty() ? method_of(beside, true) : method_of(inside);
    const Json merged =
        method == "gptq" && !inside.empty() && !beside.empty() ? with_missing_keys(inside, beside) : Json();
    const Json& config = !merged.empty() ? merged : inside.empty() ? beside : inside;

    Quantization quantization = config.empty() ? Quantization{} : read_quantization(method, config, root);
    // Kimi K3's config targets more than its files pack, and engines correct it so.
    if (ModelView(file.model).is_family("kimi_k3") && quantization.base == quantization.microscaled(4, 32)) {
        quantization.base.scope = Packing::Scope::experts;
    }
    file.cache = declared_cache(config);
    if (file.cache.empty()) file.cache = declared_cache(beside);
    file.quantized = !config.empty() && !(quantization.stored_unpacked && quantization.obstacle.empty());
    if (file.quantized) file.packing = quantization.base;
    file.format = !file.quantized ? loaded_dtype(file).name : file.packing.bits != 0 ? file.packing.name : method;
    if (file.model.has(Trait::cache_only)) return;  // the architecture's reader has said why
    if (!file.quantized) {
        weigh_unquantized(file);
    } else {
        const bool wrapped = ConfigLevels(root).nested() || root.contains("vision_config");
        Weigher(quantization, file.model, wrapped).weigh(loaded_dtype(file), file);
        if (!file.weights) file.weight_notes.push_back("The weights are not known: " + quantization.obstacle + ".");
    }
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
