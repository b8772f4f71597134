// Other programs' folders and JSON, in which anything can be absent or of another type.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <kvsize/io/folder.hpp>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

namespace calculator {

// What is exactly `depth` levels down, in order, without hidden entries.
inline std::vector<std::filesystem::path> paths_below(const std::filesystem::path& folder, int depth = 1) {
    std::vector<std::filesystem::path> paths{folder};
    for (int level = 0; level < depth; ++level) {
        for (const std::filesystem::path& parent : std::exchange(paths, {})) {
            for (const auto& entry : kvsize::entries_of(parent)) paths.push_back(entry.path());
        }
    }
    std::sort(paths.begin(), paths.end());
    return paths;
}

// It is no object or array if the file is absent, damaged or past 4 MiB.
inline nlohmann::json small_json_file(const std::filesystem::path& path) {
    constexpr std::uintmax_t largest = 4U << 20U;
    std::error_code error;
    if (std::filesystem::file_size(path, error) > largest || error) return nullptr;
    return nlohmann::json::parse(std::ifstream(path), nullptr, false);
}

inline std::string text_in(const nlohmann::json& object, const char* key) {
    return object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
}

inline const nlohmann::json& list_in(const nlohmann::json& object, const char* key) {
    static const nlohmann::json none = nlohmann::json::array();
    return object.contains(key) && object[key].is_array() ? object[key] : none;
}

}  // namespace calculator
