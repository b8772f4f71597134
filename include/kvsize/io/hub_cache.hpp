// Finds a model that huggingface_hub has downloaded. There is no network code.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "kvsize/io/folder.hpp"

namespace kvsize {
inline namespace v0_2 {

namespace detail {

inline std::filesystem::path variable_as_path(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace detail

// Empty if the environment does not say.
inline std::filesystem::path home_folder() {
    const std::filesystem::path home = detail::variable_as_path("HOME");
    return home.empty() ? detail::variable_as_path("USERPROFILE") : home;
}

// The path in an environment variable, or `otherwise` if it is unset or empty. A leading ~ is the home folder, since
// quotes, .env files and service definitions leave it unexpanded.
inline std::filesystem::path path_in_variable(const char* name, const std::filesystem::path& otherwise = {}) {
    const std::filesystem::path path = detail::variable_as_path(name);
    if (path.empty()) return otherwise;
    return *path.begin() == "~" ? (home_folder() / path.lexically_relative("~")).lexically_normal() : path;
}

// Where huggingface_hub keeps its token and its caches.
inline std::filesystem::path hub_home_folder() {
    return path_in_variable("HF_HOME", path_in_variable("XDG_CACHE_HOME", home_folder() / ".cache") / "huggingface");
}

inline std::filesystem::path hub_cache_folder() {
    return path_in_variable("HF_HUB_CACHE", path_in_variable("HUGGINGFACE_HUB_CACHE", hub_home_folder() / "hub"));
}

// The snapshot in one repository's folder of the cache. `revision` is a branch, a tag or a commit. With none, it is
// the main branch or, if only other revisions were downloaded, the newest of them.
inline std::optional<std::filesystem::path> find_snapshot(const std::filesystem::path& repository,
                                                          std::string_view revision = {}) {
    std::string commit(revision);
    std::error_code error;
    const std::filesystem::path reference = repository / "refs" / detail::path_of(revision.empty() ? "main" : revision);
    if (std::filesystem::is_regular_file(reference, error)) std::ifstream(reference) >> commit;

    std::optional<std::filesystem::directory_entry> newest;
    for (const std::filesystem::directory_entry& snapshot : detail::entries_of(repository / "snapshots")) {
        if (detail::entries_of(snapshot.path()).empty()) continue;
        if (detail::file_name(snapshot.path()) == commit) return snapshot.path();
        if (!newest || snapshot.last_write_time(error) > newest->last_write_time(error)) newest = snapshot;
    }
    if (!newest || !revision.empty()) return std::nullopt;
    return newest->path();
}

// The snapshot folder of a hub id such as "Qwen/Qwen3-8B" or "gpt2", in any letter case.
inline std::optional<std::filesystem::path> find_in_hub_cache(std::string_view id, std::string_view revision = {},
                                                              const std::filesystem::path& cache = hub_cache_folder()) {
    std::string wanted = "models";
    for (const std::string_view part : detail::split(id, '/')) wanted += "--" + detail::lower_case(part);
    for (const std::filesystem::directory_entry& repository : detail::entries_of(cache)) {
        if (detail::lower_case(detail::file_name(repository.path())) != wanted) continue;
        if (auto snapshot = find_snapshot(repository.path(), revision)) return snapshot;
    }
    return std::nullopt;
}

}  // namespace v0_2
}  // namespace kvsize
