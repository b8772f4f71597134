// Finds a model that huggingface_hub has downloaded. There is no network code.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "kvsize/io/folder.hpp"

namespace kvsize {
inline namespace v0_2 {

// The snapshot folder of a hub id such as "Qwen/Qwen3-8B", in any letter case.
inline std::optional<std::filesystem::path> find_in_hub_cache(std::string_view id) {
    constexpr std::pair<const char*, const char*> places[] = {{"HF_HUB_CACHE", ""},
                                                              {"HUGGINGFACE_HUB_CACHE", ""},
                                                              {"HF_HOME", "hub"},
                                                              {"XDG_CACHE_HOME", "huggingface/hub"},
                                                              {"HOME", ".cache/huggingface/hub"},
                                                              {"USERPROFILE", ".cache/huggingface/hub"}};
    std::filesystem::path cache;
    for (const auto& [variable, below] : places) {
        const char* value = std::getenv(variable);
        if (cache.empty() && value != nullptr && *value != '\0') cache = std::filesystem::path(value) / below;
    }
    if (cache.empty() || !detail::contains(id, "/")) return std::nullopt;
    const std::string owner(detail::take_word(id, '/'));
    const std::string wanted = detail::lower_case("models--" + owner + "--" + std::string(id));
    for (const std::string& name : detail::files_ending(cache, wanted)) {
        const std::filesystem::path repository = cache / detail::path_of(name);
        std::string commit;
        std::ifstream(repository / "refs" / "main") >> commit;
        const detail::FileNames snapshots = detail::files_ending(repository / "snapshots", "");
        if (snapshots.count(commit) == 0 && snapshots.size() == 1) commit = *snapshots.begin();
        if (snapshots.count(commit) != 0) return repository / "snapshots" / detail::path_of(commit);
    }
    return std::nullopt;
}

}  // namespace v0_2
}  // namespace kvsize
