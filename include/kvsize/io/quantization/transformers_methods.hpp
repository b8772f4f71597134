// The methods whose lists of modules transformers itself defines: FP8, MXFP4, BitNet and bitsandbytes.
#pragma once

#include <string>
#include <string_view>

#include "kvsize/io/quantization/modelopt.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// A name is a module's end, or any run of its components. A pattern is a regular expression for the first components.
inline void leave_unconverted(const Json& list, Quantization& out) {
    for (const std::string_view key : out.texts(list)) {
        if (starts_with(key, "re:")) {
            out.add(Match::regex_at_start, key.substr(3), {});
        } else if (starts_with(key, "*")) {  // no regular expression starts so, but some exporters write globs
            out.add_glob(key, {}, Match::components);
        } else if (looks_like_regex(key)) {
            const std::string boundary = ends_with(key, ".") ? "" : "(?=\\.|$)";
            out.add(Match::regex_at_start, key, {}).pattern = "(?:" + std::string(key) + ")" + boundary;
        } else {
            out.add(Match::components, key, {});
            out.add(Match::suffix, key, {});
        }
    }
}

inline void read_unconverted_modules(const Json& config, Quantization& out) {
    for (const char* key : {"modules_to_not_convert", "ignored_layers"}) leave_unconverted(member(config, key), out);
}

// `root` is the whole config.json.
inline void read_fp8(const Json& config, const Json& root, Quantization& out) {
    const Json& size = member(config, "weight_block_size");
    out.base = size.is_null() ? packings::fp8_tensor.as_confirmed(false) : out.fp8_tiles(size);
    // Some checkpoints store these scales in one byte, and some in four.
    if (config.contains("scale_fmt")) out.base.confirmed = false;
    read_unconverted_modules(config, out);
    // ModelOpt can requantize part of such a checkpoint, and `ignore` then lists what it left in FP8.
    if (!config.contains("quantized_layers")) leave_unconverted(member(config, "ignore"), out);
    add_quantized_layers(member(config, "quantized_layers"), out);
    if (text_of(member(root, "expert_dtype")) == "fp4") {
        out.add(Match::prefix, "", packings::mxfp4.as_confirmed(false)).reach = roles::experts;
    }
}

inline void read_bitnet(const Json& config, Quantization& out) {
    out.base = packings::bitnet;
    out.stored_unpacked = text_of(member(config, "quantization_mode")) == "online";
    read_unconverted_modules(config, out);
}

inline void read_bitsandbytes(const Json& config, Quantization& out) {
    if (member(config, "load_in_8bit") == true || member(config, "_load_in_8bit") == true) {
        out.base = packings::bnb8;
    } else {
        out.base = member(config, "bnb_4bit_use_double_quant") == true ? packings::bnb4_nested : packings::bnb4;
    }
    // A list replaces the default one, which holds the head.
    const Json& skipped = member(config, "llm_int8_skip_modules");
    leave_unconverted(skipped, out);
    if (!skipped.is_null()) out.pack_head_too();
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
