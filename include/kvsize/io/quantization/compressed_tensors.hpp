// compressed-tensors, which llm-compressor writes.
#pragma once

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "kvsize/io/quantization/rules.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// Scales are of the model's own type, which is taken to be of 16 bits, unless the config gives another.
inline Packing compressed_tensors_packing(const Json& weights, std::string_view format, Quantization& out) {
    if (weights.is_null()) return {};
    const std::uint32_t bits = out.bits(member(weights, "num_bits"), 8);
    const std::uint32_t group = out.group(member(weights, "group_size"), 0);
    const std::string_view named = text_of(member(weights, "strategy"));
    const std::string_view strategy = named.empty() && member(weights, "group_size") == -1 ? "channel" : named;
    const std::uint32_t scale = text_of(member(weights, "scale_dtype")) == "torch.float32" ? 32 : 16;
    const std::string type = lower_case(text_of(member(weights, "type")));
    if (!is_one_of(type, "", "int", "float")) return out.unknown("compressed-tensors number type", type);
    const bool is_float = type == "float";
    const bool has_byte_scales = group == 32 && format != "float-quantized";
    if (is_float && (bits != 8 || has_byte_scales)) return out.microscaled(bits, group);
    if (is_float && strategy == "block") {
        return out.fp8_tiles(member(weights, "block_structure")).with_scale_bits(scale).as_confirmed(false);
    }
    if (is_float && group == 0 && strategy != "channel") return packings::fp8_tensor;
    if (is_float) return packings::fp8_channel.in_groups_of(group).with_scale_bits(scale);

    if (bits == 8 && group == 0 && format != "pack-quantized") {
        return strategy == "channel" ? packings::int8_channel.with_scale_bits(scale)
                                     : packings::int8_channel.with_scale_bits(0).with_matrix_bytes(6);
    }
    // These formats give each number a byte, however few its bits.
    const bool unpacked = is_one_of(format, "int-quantized", "naive-quantized");
    const Packing packing = compressed_int(unpacked ? 8 : bits, group, member(weights, "symmetric") != false);
    const bool reordered =
        is_one_of(text_of(member(weights, "actorder")), "group", "dynamic") || member(weights, "actorder") == true;
    return packing.with_scale_bits(packing.group_bits - 16 + scale).with_column_bytes(reordered ? 4 : 0);
}

// A name is a whole path, and never a parent's or a leaf's.
inline Rule& add_compressed_tensors_rule(std::string_view target, const Packing& packing, Quantization& out) {
    Rule& rule = starts_with(target, "re:") ? out.add(Match::regex_at_start, target.substr(3), packing)
                                            : out.add(Match::whole, target, packing);
    rule.reach = rule.reach | roles::vocabulary;
    return rule;
}

inline void read_compressed_tensors(const Json& config, Quantization& out) {
    const std::string_view sparse = text_of(member(member(config, "sparsity_config"), "format"));
    if (!sparse.empty() && sparse != "dense") out.give_up("sparse storage is not supported");
    const std::string_view format = text_of(member(config, "format"));
    if (format == "marlin-24") out.unknown("compressed-tensors format", format);

    struct Target {
        Packing packing;
        const Json* list = nullptr;
    };
    // Whatever their groups, names come before regular expressions, and those in alphabetical order before classes.
    std::map<std::pair<bool, std::string_view>, Target> targets;
    for (const Json& group : member(config, "config_groups")) {
        if (!group.is_object()) out.give_up("config_groups has " + describe(group) + " for a group");
        const std::string_view own_format = text_of(member(group, "format"));
        const Packing packing =
            compressed_tensors_packing(member(group, "weights"), own_format.empty() ? format : own_format, out);
        for (const std::string_view target : out.texts(member(group, "targets"))) {
            targets[{starts_with(target, "re:"), target}] = {packing, &group};
        }
    }
    const auto packs = [](const auto& target) { return target.second.packing.bits != 0; };
    out.stored_unpacked = is_one_of(format, "dense", "fakequant") ||
                          (config.contains("kv_cache_scheme") && std::none_of(targets.begin(), targets.end(), packs));

    for (const char* key : {"ignore", "ignored_layers"}) {
        for (const std::string_view name : out.texts(member(config, key))) add_compressed_tensors_rule(name, {}, out);
    }
    for (const auto& [key, target] : targets) {
        const auto [is_regex, name] = key;
        if (name[0] < 'A' || name[0] > 'Z') {
            add_compressed_tensors_rule(name, target.packing, out).list = is_regex ? target.list : nullptr;
        } else if (!is_one_of(name, "Linear", "Embedding") && target.packing.bits != 0) {
            out.give_up("the target class " + excerpt(name) + " is not supported");
        }
    }
    if (const auto linear = targets.find({false, "Linear"}); linear != targets.end()) {
        out.base = linear->second.packing;
        // Other writers of this format, which have no such list, leave the head alone.
        if (config.contains("ignore")) out.pack(Role::head, out.base);
    }
    if (const auto embedding = targets.find({false, "Embedding"}); embedding != targets.end()) {
        out.pack(Role::embedding | Role::lookup, embedding->second.packing);
    }
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
