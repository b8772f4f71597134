// Which files belong with one, for a source of Files that cannot be listed or may be incomplete.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "kvsize/io/files.hpp"
#include "kvsize/io/shards.hpp"

namespace kvsize {
inline namespace v0_2 {

namespace detail {

// Quantizers that keep their settings beside config.json: ModelOpt, AutoGPTQ, AutoAWQ and AutoRound.
inline constexpr const char* side_file_names[] = {"hf_quant_config.json", "quantize_config.json", "quant_config.json",
                                                  "quantization_config.json"};

}  // namespace detail

// The names, in the same folder, of the other shards, the config and a quantizer's settings. They need not exist.
inline std::vector<std::string> related_files(const std::string& name) {
    constexpr std::uint64_t most_shards = 1024;
    std::vector<std::string> names;
    if (const auto shard = detail::parse_shard_name(name); shard && shard->count <= most_shards) {
        for (std::uint64_t n = 0; n <= shard->count; ++n) {
            if (n != shard->number) names.push_back(shard->with_number(n));
        }
    }
    const bool is_safetensors = detail::has_extension(name, ".safetensors");
    if (is_safetensors) names.emplace_back("config.json");
    if (is_safetensors || name == "config.json") {
        for (const char* side_file : detail::side_file_names) names.emplace_back(side_file);
    }
    return names;
}

// Whether `name` is one of several shards, of which some are not among `entries`.
inline bool lacks_shards(const std::vector<Files::Entry>& entries, const std::string& name) {
    const auto shard = detail::parse_shard_name(name);
    if (!shard) return false;
    const auto is_in_series = [&](const Files::Entry& entry) {
        const auto other = detail::parse_shard_name(entry.name);
        return other && other->with_number(shard->number) == name;
    };
    return static_cast<std::uint64_t>(std::count_if(entries.begin(), entries.end(), is_in_series)) < shard->count;
}

}  // namespace v0_2
}  // namespace kvsize
