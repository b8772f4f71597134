// Finds a model that huggingface_hub has downloaded. There is no network code.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "kvsize/io/folder.hpp"

namespace kvsize {
inline namespace v0_2 {

// Looks an environment variable up.
using Variables = std::function<std::optional<std::string>(const std::string& name)>;

inline std::optional<std::string> process_variable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

// Empty if the environment does not say.
inline std::filesystem::path home_folder(const Variables& variables = process_variable) {
    const std::string home = variables("HOME").value_or("");
    return home.empty() ? variables("USERPROFILE").value_or("") : home;
}

// The path in an environment variable, or `otherwise` if it is unset or empty. Quotes, .env files and service
// definitions leave a leading ~ and a folder named $NAME or ${NAME} unexpanded, so those are expanded here.
inline std::filesystem::path path_in_variable(const char* name, const std::filesystem::path& otherwise = {},
                                              const Variables& variables = process_variable) {
    const std::filesystem::path written = variables(name).value_or("");
    std::filesystem::path path;
    for (const std::filesystem::path& part : written) {
        const std::string text = part.string();
        if (path.empty() && text == "~") {
            path = home_folder(variables);
        } else if (detail::starts_with(text, "$")) {
            const bool braced = detail::starts_with(text, "${") && text.back() == '}';
            path /= variables(braced ? text.substr(2, text.size() - 3) : text.substr(1)).value_or(text);
        } else {
            path /= part;
        }
    }
    return written.empty() ? otherwise : path;
}

// Where huggingface_hub keeps its token and its caches.
inline std::filesystem::path hub_home_folder(const Variables& variables = process_variable) {
    const std::filesystem::path caches =
        path_in_variable("XDG_CACHE_HOME", home_folder(variables) / ".cache", variables);
    return path_in_variable("HF_HOME", caches / "huggingface", variables);
}

inline std::filesystem::path hub_cache_folder(const Variables& variables = process_variable) {
    const std::filesystem::path older =
        path_in_variable("HUGGINGFACE_HUB_CACHE", hub_home_folder(variables) / "hub", variables);
    return path_in_variable("HF_HUB_CACHE", older, variables);
}

// The snapshot in one repository's folder of the cache. `revision` is a branch, a tag or a commit. With none, it is
// the main branch or, if only other revisions were downloaded, the newest of them.
inline std::optional<std::filesystem::path> find_snapshot(const std::filesystem::path& repository,
                                                          std::string_view revision = {}) {
    std::string commit(revision);
    std::error_code error;
    const std::filesystem::path reference = repository / "refs" / path_of(revision.empty() ? "main" : revision);
    if (std::filesystem::is_regular_file(reference, error)) std::ifstream(reference) >> commit;

    std::optional<std::filesystem::directory_entry> newest;
    for (const std::filesystem::directory_entry& snapshot : entries_of(repository / "snapshots")) {
        if (entries_of(snapshot.path()).empty()) continue;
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
    for (const std::filesystem::directory_entry& repository : entries_of(cache)) {
        if (detail::lower_case(detail::file_name(repository.path())) != wanted) continue;
        if (auto snapshot = find_snapshot(repository.path(), revision)) return snapshot;
    }
    return std::nullopt;
}

}  // namespace v0_2
}  // namespace kvsize
