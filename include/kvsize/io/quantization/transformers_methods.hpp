// The methods that list their unquantized modules as transformers does: FP8 and its relatives, BitNet and bitsandbytes.
#pragma once

#include <string>
#include <string_view>

#include "kvsize/io/config/levels.hpp"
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

// An 8-bit checkpoint can have routed experts of 4 bits, and each publisher has its own key for that. `root` is the
// whole config.json.
inline void read_narrower_experts(const Json& config, const Json& root, Quantization& out) {
    for (const Json* named :
         {&member(config, "moe_quant_algo"), &member(config, "routed_experts_quant_method"),
          &member(config, "store_dtype"), &member(config, "expert_dtype"), &either_level(root, "expert_dtype")}) {
        const std::string type = lower_case(text_of(*named));
        if (type == "nvfp4") out.pack(roles::experts, out.microscaled(4, 16));
        if (is_one_of(type, "fp4", "mxfp4")) out.pack(roles::experts, out.microscaled(4, 32));
    }
}

inline void read_fp8(const Json& config, const Json& root, Quantization& out) {
    const Json& size = member(config, "weight_block_size");
    out.base = size.is_null() ? packings::fp8_tensor.as_confirmed(false) : out.fp8_tiles(size);
    // Some checkpoints store these scales in one byte, and some in four.
    if (config.contains("scale_fmt")) out.base.confirmed = false;
    read_unconverted_modules(config, out);
    for (const std::string_view table : out.texts(member(config, "modules_to_convert"))) {
        out.add(Match::suffix, table, packings::fp8_tensor.as_confirmed(false)).reach = Role::embedding | Role::lookup;
    }
    // ModelOpt can requantize part of such a checkpoint, and `ignore` then lists what it left in FP8.
    const bool requantized = config.contains("quantized_layers") || config.contains("moe_quant_algo");
    if (!requantized) leave_unconverted(member(config, "ignore"), out);
    add_quantized_layers(member(config, "quantized_layers"), out);
    read_narrower_experts(config, root, out);
    if (!either_level(root, "engram_layer_ids").is_null()) {  // DeepSeek's tables of n-grams
        out.pack(Role::lookup, out.microscaled(text_of(member(config, "engram_embed_quant")) == "mxfp4" ? 4 : 8, 32));
    }
}

// Routed experts are 4-bit integers, whose scales engines hold at 16 bits. The rest is FP8 in tiles.
inline void read_w4afp8(const Json& config, Quantization& out) {
    out.base = fp8_blocks().as_confirmed(false);
    read_unconverted_modules(config, out);
    const std::uint32_t group = out.group(member(config, "group_size"), 128);
    out.pack(roles::experts, Packing::of("w4afp8", 4).in_groups_of(group).with_scale_bits(16));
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
    if (!skipped.is_null()) out.pack(Role::head, out.base);
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
