#include "hub/local_stores.hpp"

#include <algorithm>
#include <fstream>
#include <kvsize/io/gguf/choice.hpp>
#include <kvsize/io/hub_cache.hpp>
#include <nlohmann/json.hpp>

#include "text.hpp"

namespace calculator {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

std::vector<fs::path> children(const fs::path& folder) {
    std::vector<fs::path> paths;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (!starts_with(entry->path().filename().string(), ".")) paths.push_back(entry->path());
    }
    std::sort(paths.begin(), paths.end());
    return paths;
}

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

// Each is OWNER/NAME in the store.
std::vector<fs::path> lm_studio_repositories(const Host& host) {
    const fs::path home = kvsize::home_folder(host.variable);
    std::vector<fs::path> repositories;
    for (const fs::path& store : {home / ".lmstudio" / "models", home / ".cache" / "lm-studio" / "models"}) {
        for (const fs::path& owner : children(store)) {
            for (const fs::path& repository : children(owner)) repositories.push_back(repository);
        }
    }
    return repositories;
}

std::string owner_and_name(const fs::path& path) {
    return path.parent_path().filename().string() + "/" + path.filename().string();
}

// The name as `ollama list` shows it, without the default registry and namespace.
std::string short_ollama_name(std::string name) {
    for (const std::string_view usual : {"registry.ollama.ai/", "library/"}) {
        if (starts_with(name, usual)) name.erase(0, usual.size());
    }
    return name.find(':', name.rfind('/') + 1) == std::string::npos ? name + ":latest" : name;
}

std::optional<fs::path> model_blob(const fs::path& store, const fs::path& manifest) {
    constexpr std::uintmax_t largest_manifest = 1U << 20U;
    std::error_code error;
    if (fs::file_size(manifest, error) > largest_manifest || error) return std::nullopt;
    const json parsed = json::parse(std::ifstream(manifest), nullptr, false);
    if (!parsed.contains("layers")) return std::nullopt;
    for (const json& layer : parsed["layers"]) {
        if (!layer.contains("mediaType") || layer["mediaType"] != "application/vnd.ollama.image.model") continue;
        const std::string digest = layer.contains("digest") && layer["digest"].is_string() ? layer["digest"] : "";
        if (starts_with(digest, "sha256:") && digest.find_first_not_of("0123456789abcdef", 7) == std::string::npos) {
            return store / "blobs" / ("sha256-" + digest.substr(7));
        }
    }
    return std::nullopt;
}

// Only those called `wanted`, unless that is empty. A manifest is at manifests/HOST/NAMESPACE/NAME/TAG.
std::vector<LocalModel> ollama_models(const std::string& wanted, const Host& host) {
    std::vector<fs::path> stores{variable("OLLAMA_MODELS", {}, host)};
    // The second is that of the service that Ollama's installer sets up on Linux.
    if (stores[0].empty()) {
        stores = {kvsize::home_folder(host.variable) / ".ollama" / "models", "/usr/share/ollama/.ollama/models"};
    }
    std::vector<LocalModel> models;
    for (const fs::path& store : stores) {
        std::vector<fs::path> level{store / "manifests"};
        for (int depth = 0; depth < 4; ++depth) {
            for (const fs::path& folder : std::exchange(level, {})) {
                for (const fs::path& child : children(folder)) level.push_back(child);
            }
        }
        for (const fs::path& manifest : level) {
            const std::string name =
                short_ollama_name(manifest.parent_path().lexically_relative(store / "manifests").generic_string() +
                                  ":" + manifest.filename().string());
            if (!wanted.empty() && lower_case(name) != lower_case(wanted)) continue;
            if (const std::optional<fs::path> blob = model_blob(store, manifest)) {
                models.push_back({name, "Ollama", *blob});
            }
        }
    }
    return models;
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
    const std::vector<fs::path> files = children(folder);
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
        for (const fs::path& other : children(snapshot->parent_path())) {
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

std::optional<fs::path> find_in_ollama(const std::string& name, const Host& host) {
    const std::vector<LocalModel> found = ollama_models(short_ollama_name(name), host);
    return found.empty() ? std::nullopt : std::optional(found[0].path);
}

std::vector<LocalModel> local_models(const Host& host) {
    constexpr std::string_view mark = "models--";
    std::vector<LocalModel> models;
    for (const fs::path& cache : hub_caches(host)) {
        for (const fs::path& repository : children(cache)) {
            std::string id = repository.filename().string();
            const std::optional<fs::path> snapshot = kvsize::find_snapshot(repository);
            if (!starts_with(id, mark) || !snapshot) continue;
            id.erase(0, mark.size());
            if (const std::size_t dashes = id.find("--"); dashes != std::string::npos) id.replace(dashes, 2, "/");
            add_repository(id, "Hugging Face", *snapshot, models);
            for (const fs::path& older : children(repository / "snapshots")) {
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
    for (const LocalModel& model : ollama_models("", host)) models.push_back(model);
    return models;
}

}  // namespace calculator
