#include "hub/local_stores.hpp"

#include <algorithm>
#include <fstream>
#include <kvsize/io/gguf/choice.hpp>
#include <kvsize/io/hub_cache.hpp>
#include <set>

#include "hub/ollama.hpp"
#include "hub/small_files.hpp"
#include "text.hpp"

namespace calculator {
namespace {

namespace fs = std::filesystem;

fs::path variable(const char* name, const fs::path& otherwise, const Host& host) {
    return kvsize::path_in_variable(name, otherwise, host.variable);
}

// llama.cpp now downloads into the Hugging Face cache, or in that layout into LLAMA_CACHE.
std::vector<fs::path> hub_caches(const Host& host) {
    std::vector<fs::path> caches{kvsize::hub_cache_folder(host.variable)};
    if (const fs::path own = variable("LLAMA_CACHE", caches[0], host); own != caches[0]) caches.push_back(own);
    return caches;
}

// Its earlier releases saved OWNER_NAME_FILE here.
fs::path llama_cpp_cache(const Host& host) {
    const fs::path home = kvsize::home_folder(host.variable);
#if defined(_WIN32)
    const fs::path caches = variable("LOCALAPPDATA", home, host);
#elif defined(__APPLE__)
    const fs::path caches = home / "Library" / "Caches";
#else
    const fs::path caches = variable("XDG_CACHE_HOME", home / ".cache", host);
#endif
    return variable("LLAMA_CACHE", caches / "llama.cpp", host);
}

// Each is OWNER/NAME in the store. LM Studio's home and its folder of models can both be moved.
std::vector<fs::path> lm_studio_repositories(const Host& host) {
    const fs::path user = kvsize::home_folder(host.variable);
    std::string pointed;
    std::getline(std::ifstream(user / ".lmstudio-home-pointer"), pointed);
    pointed.erase(pointed.find_last_not_of(" \r") + 1);
    std::set<fs::path> stores;
    for (const fs::path& home : {kvsize::path_of(pointed), user / ".lmstudio", user / ".cache" / "lm-studio"}) {
        if (home.empty()) continue;
        const std::string chosen = text_in(small_json_file(home / "settings.json"), "downloadsFolder");
        stores.insert(chosen.empty() ? home / "models" : kvsize::path_of(chosen));
    }
    std::vector<fs::path> repositories;
    for (const fs::path& store : stores) {
        for (const fs::path& repository : paths_below(store, 2)) repositories.push_back(repository);
    }
    return repositories;
}

std::string owner_and_name(const fs::path& path) {
    return path.parent_path().filename().string() + "/" + path.filename().string();
}

std::vector<kvsize::GgufModel> ggufs_in(const fs::path& folder, std::uint32_t sub_folder_levels) {
    kvsize::Folder files(folder, sub_folder_levels);
    return *kvsize::gguf_models(files);
}

void add_repository(const std::string& id, const char* store, const fs::path& folder, std::vector<LocalModel>& models) {
    // An older snapshot adds only what the newer ones lack.
    const auto add = [&](const std::string& name, const fs::path& path) {
        const auto same = [&](const LocalModel& model) { return model.name == name && model.store == store; };
        if (std::none_of(models.begin(), models.end(), same)) models.push_back({name, store, path});
    };
    const std::vector<fs::path> files = paths_below(folder);
    const auto is_safetensors = [](const fs::path& path) { return path.extension() == ".safetensors"; };
    if (std::any_of(files.begin(), files.end(), is_safetensors)) add(id, folder);
    const std::vector<kvsize::GgufModel> ggufs = ggufs_in(folder, 1);
    for (const kvsize::GgufModel& gguf : ggufs) add(id + ":" + kvsize::tag_of(gguf, ggufs), folder / gguf.name);
}

}  // namespace

std::optional<fs::path> cached_snapshot(const Address& address, const Host& host) {
    return kvsize::find_in_hub_cache(address.repository, address.revision, kvsize::hub_cache_folder(host.variable));
}

std::vector<LocalCopy> local_copies(const Address& address, const Host& host) {
    std::vector<LocalCopy> copies;
    for (const fs::path& cache : hub_caches(host)) {
        const std::optional<fs::path> snapshot = kvsize::find_in_hub_cache(address.repository, address.revision, cache);
        if (!snapshot) continue;
        copies.push_back({*snapshot});
        // A quantization that was downloaded before the last commit is only in an older snapshot.
        for (const fs::path& other : paths_below(snapshot->parent_path())) {
            if (other != *snapshot && address.revision.empty()) copies.push_back({other});
        }
    }
    if (!address.revision.empty()) return copies;  // the other stores do not say which revision they hold
    for (const fs::path& repository : lm_studio_repositories(host)) {
        if (lower_case(owner_and_name(repository)) == lower_case(address.repository)) copies.push_back({repository});
    }
    copies.push_back({llama_cpp_cache(host), fmt::format("{}_", fmt::join(split(address.repository, '/'), "_"))});
    return copies;
}

std::vector<LocalModel> local_models(const Host& host) {
    constexpr std::string_view mark = "models--";
    std::vector<LocalModel> models;
    for (const fs::path& cache : hub_caches(host)) {
        for (const fs::path& repository : paths_below(cache)) {
            std::string id = repository.filename().string();
            const std::optional<fs::path> snapshot = kvsize::find_snapshot(repository);
            if (!starts_with(id, mark) || !snapshot) continue;
            id.erase(0, mark.size());
            if (const std::size_t dashes = id.find("--"); dashes != std::string::npos) id.replace(dashes, 2, "/");
            add_repository(id, "Hugging Face", *snapshot, models);
            for (const fs::path& older : paths_below(repository / "snapshots")) {
                if (older != *snapshot) add_repository(id, "Hugging Face", older, models);
            }
        }
    }
    for (const kvsize::GgufModel& gguf : ggufs_in(llama_cpp_cache(host), 0)) {
        models.push_back({fs::path(gguf.name).stem().string(), "llama.cpp", llama_cpp_cache(host) / gguf.name});
    }
    for (const fs::path& repository : lm_studio_repositories(host)) {
        add_repository(owner_and_name(repository), "LM Studio", repository, models);
    }
    for (const std::string& name : ollama_names(host)) models.push_back({name, "Ollama", name});
    return models;
}

}  // namespace calculator
