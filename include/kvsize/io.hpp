// Reads a model from config.json, GGUF or safetensors. It needs nlohmann/json, and throws nothing of its own.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "kvsize/io/config/overrides.hpp"
#include "kvsize/io/hub_cache.hpp"
#include "kvsize/io/load_folder.hpp"
#include "kvsize/io/printable.hpp"

namespace kvsize {
inline namespace v0_2 {

// From memory or a stream. The format is told by content.
inline Loaded<ModelFile> read_model(ByteSource& source, const LoadOptions& options = {}) {
    const std::string_view start = source.peek(9);
    if (detail::starts_with(start, "GGUF")) return read_gguf(source);
    if (!detail::looks_like_safetensors(start)) return read_config(source, options);
    detail::CheckpointTotals totals;
    if (const auto error = detail::add_safetensors(source, totals)) return *error;
    return detail::model_from_totals(totals, {}, options);
}

inline Loaded<ModelFile> parse_model(std::string_view bytes, const LoadOptions& options = {}) {
    ByteSource source(bytes);
    return read_model(source, options);
}

// A config.json, a GGUF or safetensors file, or a folder. Any shard stands for its whole model.
inline Loaded<ModelFile> load_model(const std::filesystem::path& path, const LoadOptions& options = {}) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) return detail::load_folder(path, options);
    ByteSource source(path);
    const std::string_view start = source.peek(9);
    if (detail::starts_with(start, "GGUF")) return read_gguf(source, path);
    const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
    const std::string name = detail::file_name(path);
    if (detail::ends_with(name, ".safetensors.index.json") && source.is_open()) {
        return detail::load_folder(folder, options);
    }
    if (!detail::looks_like_safetensors(start)) return detail::load_config(source, path, options);
    if (const Loaded<detail::FileNames> all = detail::checkpoint_files(folder); all && all->count(name) != 0) {
        return detail::load_checkpoint(folder, *all, options);
    }
    if (detail::parse_shard_name(name)) {
        return detail::load_checkpoint(folder, detail::series_of(name, detail::files_ending(folder, ".safetensors")),
                                       options);
    }
    detail::CheckpointTotals totals;
    if (const auto error = detail::add_safetensors(source, totals)) return detail::in_file(path, *error);
    return detail::model_from_totals(totals, folder, options);
}

}  // namespace v0_2
}  // namespace kvsize
