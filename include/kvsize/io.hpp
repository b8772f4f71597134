// Reads a model from config.json, GGUF or safetensors. It needs nlohmann/json, and throws nothing of its own.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "kvsize/io/config/overrides.hpp"
#include "kvsize/io/hub_cache.hpp"
#include "kvsize/io/load_files.hpp"
#include "kvsize/io/printable.hpp"

namespace kvsize {
inline namespace v0_2 {

// From memory or a stream. The format is told by content.
inline Loaded<ModelFile> read_model(ByteSource& source, const LoadOptions& options = {}) {
    const std::string_view start = source.peek(9);
    if (detail::starts_with(start, "GGUF")) return read_gguf(source);
    if (!detail::looks_like_safetensors(start)) return read_config(source, options);
    Loaded<detail::CheckpointTotals> totals = detail::read_safetensors(source);
    if (!totals) return totals.error();
    Loaded<ModelFile> file = detail::without_config();
    totals->arrange_for(file->model);
    return detail::with_stored_weights(std::move(file), *totals);
}

inline Loaded<ModelFile> parse_model(std::string_view bytes, const LoadOptions& options = {}) {
    ByteSource source(bytes);
    return read_model(source, options);
}

// The model that the files make up.
inline Loaded<ModelFile> load_model(Files& files, const LoadOptions& options = {}) {
    const Loaded<detail::Listing> listing = detail::Listing::of(files);
    if (!listing) return listing.error();
    return detail::load_folder(*listing, options);
}

// The model that one of the files describes, or is a shard of.
inline Loaded<ModelFile> load_model(Files& files, const std::string& name, const LoadOptions& options) {
    const Loaded<detail::Listing> listing = detail::Listing::of(files);
    if (!listing) return listing.error();
    const Loaded<std::string> start =
        listing->read(name, [](ByteSource& source) { return Loaded<std::string>(std::string(source.peek(9))); });
    if (!start) return start.error();
    return detail::load_named(*listing, name, *start, options);
}

// A config.json, a GGUF or safetensors file, or a folder. Any shard stands for its whole model.
inline Loaded<ModelFile> load_model(const std::filesystem::path& path, const LoadOptions& options = {}) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) {
        Folder folder(path);
        return load_model(folder, options);
    }
    ByteSource source(path);
    if (detail::starts_with(source.peek(9), "GGUF")) return read_gguf(source, path);
    // Other files bear only on these. Anything else, a pipe included, is read once and by itself.
    const std::string name = detail::file_name(path);
    if (source.size() && (detail::lower_case(name) == "config.json" || detail::looks_like_safetensors(source.peek(9)) ||
                          detail::ends_with(name, ".safetensors.index.json"))) {
        Folder folder(path.parent_path(), 0);
        if (const Loaded<detail::Listing> listing = detail::Listing::of(folder); listing->has(name)) {
            return detail::load_named(*listing, name, source.peek(9), options);
        }
    }
    Loaded<ModelFile> file = read_model(source, options);
    if (!file) return detail::in_file(detail::utf8_of(path), file.error());
    return file;
}

}  // namespace v0_2
}  // namespace kvsize
