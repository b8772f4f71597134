// Which files in a model folder are the model.
#pragma once

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "kvsize/io/json.hpp"
#include "kvsize/io/shards.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

using FileNames = std::set<std::string>;

inline bool exists_at(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

// Without macOS's "._" companions.
inline FileNames files_ending(const std::filesystem::path& folder, std::string_view extension) {
    FileNames names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        const std::string name = file_name(entry->path());
        if (ends_with(lower_case(name), extension) && !starts_with(name, ".")) names.insert(name);
    }
    return names;
}

// Every shard of the series that `name` is in, whether or not it exists; or just `name`.
inline FileNames series_of(const std::string& name, const FileNames& present) {
    constexpr std::uint64_t most_shards = 99'999;
    const std::optional<ShardName> shard = parse_shard_name(name);
    if (!shard || shard->count == 0 || shard->count > most_shards) return {name};
    FileNames names;
    // Some series count from 0, and then end at either the count or one before it.
    const bool from_zero = present.count(shard->with_number(0)) != 0;
    const std::uint64_t last =
        from_zero && present.count(shard->with_number(shard->count)) == 0 ? shard->count - 1 : shard->count;
    for (std::uint64_t n = from_zero ? 0 : 1; n <= last; ++n) names.insert(shard->with_number(n));
    return names;
}

// An index is megabytes of tensor names, of which only the files matter. Its total_size cannot be trusted.
inline Loaded<FileNames> files_in_index(const std::filesystem::path& path) {
    struct Handler : JsonHandler {
        FileNames names;
        bool string(std::string& text) {
            if (ends_with(text, ".safetensors")) names.insert(text);
            return true;
        }
    } handler;
    ByteSource source(path);
    if (const char* mistake = known_mistake(source)) return in_file(path, {mistake});
    const std::string_view text =
        source.size().value_or(unlimited) <= 2 * max_json_bytes ? source.peek(2 * max_json_bytes) : "";
    if (text.empty()) return in_file(path, {"the index is past the limit of 128 MiB"});
    if (!Json::sax_parse(text.data(), text.data() + text.size(), &handler)) return in_file(path, {handler.error});
    for (const std::string& name : handler.names) {
        if (path_of(name).has_root_path() || contains(name, "..")) {
            return in_file(path, {"the shard " + excerpt(name) + " is outside the folder"});
        }
    }
    return std::move(handler.names);
}

// One copy of the weights; empty if there are none.
inline Loaded<FileNames> checkpoint_files(const std::filesystem::path& folder) {
    FileNames present = files_ending(folder, ".safetensors");
    present.erase("adapter_model.safetensors");
    if (present.empty()) return present;
    const auto first = present.lower_bound("model");
    const bool standard = first != present.end() && starts_with(*first, "model");
    if (present.count("model.safetensors") != 0 && present.size() == 1) return present;
    FileNames series = series_of(standard ? *first : *present.begin(), present);
    // The index has nothing to add where one whole series is all that there is.
    if (series == present && series.size() > 1 && parse_shard_name(*series.begin())->number == 1) return series;
    const std::filesystem::path index = folder / "model.safetensors.index.json";
    if (exists_at(index)) {
        Loaded<FileNames> listed = files_in_index(index);
        const bool stale = listed && present.count("model.safetensors") != 0 && listed->count("model.safetensors") == 0;
        if (!stale) return listed;
    }
    if (present.count("model.safetensors") != 0) return FileNames{"model.safetensors"};
    const auto in_doubt = [&](const std::string& name) {
        return series.count(name) == 0 && (!standard || starts_with(name, "model"));
    };
    if (std::none_of(present.begin(), present.end(), in_doubt)) return series;
    return in_file(folder,
                   {"there are several safetensors files, and no index or numbering says which make up the model"});
}

// The folder's one GGUF model, leaving out projectors and draft modules; empty if it has none.
inline Loaded<std::string> gguf_in(const std::filesystem::path& folder) {
    std::string chosen;
    FileNames series;
    const FileNames present = files_ending(folder, ".gguf");
    for (const std::string& name : present) {
        if (contains(lower_case(name), "mmproj") || starts_with(name, "mtp-") || series.count(name) != 0) continue;
        if (!chosen.empty()) {
            return in_file(
                folder, {"there are several GGUF models (" + excerpt(chosen) + ", " + excerpt(name) + "); name one"});
        }
        chosen = name;
        series = series_of(name, present);
    }
    return chosen;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
