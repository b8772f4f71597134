// The weights that a config.json declares, for a model whose weight files are not at hand.
#pragma once

#include "kvsize/io/config/levels.hpp"
#include "kvsize/io/quantization/quantization.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// What engines load unless told otherwise.
inline Precision loaded_dtype(const ModelFile& file) { return file.dtype == f16 ? f16 : bf16; }

// `side_file` is ModelOpt's hf_quant_config.json, or null.
inline void read_declared_weights(const Json& root, const Json& side_file, ModelFile& file) {
    const Json* declared = &either_level(root, "quantization_config");
    if (member(root, "quantization").is_object()) declared = &member(root, "quantization");  // MLX
    if (declared->empty()) declared = &either_level(root, "compression_config");
    if (declared->empty()) declared = &side_file;
    if (member(*declared, "quantization").is_object()) declared = &member(*declared, "quantization");

    if (asks_for_fp8_cache(*declared)) file.cache = fp8;
    file.quantized = !declared->empty();
    file.format = loaded_dtype(file).name;
    if (file.model.has(Trait::cache_only)) {
        file.weight_notes.emplace_back(
            "The weights are not known: no published description of this family settles them.");
    } else if (!file.quantized) {
        file.weights = *weigh(file.model, loaded_dtype(file));
        if (file.dtype == f32) {
            file.weight_notes.emplace_back(
                "The config declares float32; the weights are counted at 16 bits, as serving engines load them.");
        }
        if (file.dtype.empty()) {
            file.weight_notes.emplace_back("The config declares no known dtype; the weights are counted at 16 bits.");
        }
    } else {
        DeclaredQuantization quantization(*declared, root, file.model.depth());
        file.format = quantization.name();
        file.weights = quantization.weigh(file.model, loaded_dtype(file));
        if (!file.weights) file.weight_notes.push_back("The weights are not known: " + quantization.obstacle() + ".");
    }
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
