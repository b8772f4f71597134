#include "hub/ollama.hpp"

#include <algorithm>
#include <kvsize/io/hub_cache.hpp>
#include <map>

#include "hub/small_files.hpp"
#include "input_error.hpp"
#include "text.hpp"

namespace calculator {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// A name can stand for several builds of one model. Ollama runs the first of these that it has.
#if defined(__APPLE__) && defined(__aarch64__)
constexpr const char* runners[] = {"mlx", "llamacpp", "ggml"};
#else
constexpr const char* runners[] = {"llamacpp", "ggml", "mlx"};
#endif

// Without the default registry and namespace.
std::string short_name(std::string name) {
    for (const std::string_view usual : {"ollama.com/", "registry.ollama.ai/", "library/"}) {
        if (starts_with(name, usual)) name.erase(0, usual.size());
    }
    return name.find(':', name.rfind('/') + 1) == std::string::npos ? name + ":latest" : name;
}

struct Manifest {
    std::string name;
    fs::path path;
    fs::path blobs;
};

// Each is at HOST/NAMESPACE/NAME/TAG. Ollama writes manifests-v2 since 0.40, and still reads the older folder.
std::vector<Manifest> manifests(const Host& host) {
    std::vector<fs::path> stores{kvsize::path_in_variable("OLLAMA_MODELS", {}, host.variable)};
    // The second is that of the service that Ollama's installer sets up on Linux.
    if (stores[0].empty()) {
        stores = {kvsize::home_folder(host.variable) / ".ollama" / "models", "/usr/share/ollama/.ollama/models"};
    }
    std::vector<Manifest> found;
    for (const fs::path& store : stores) {
        for (const fs::path& tree : {store / "manifests-v2", store / "manifests"}) {
            for (const fs::path& path : paths_below(tree, 4)) {
                const std::string model = path.parent_path().lexically_relative(tree).generic_string();
                found.push_back({short_name(model + ":" + path.filename().string()), path, store / "blobs"});
            }
        }
    }
    return found;
}

// The file name of a layer's blob; empty if its digest is not one.
std::string blob_of(const json& layer) {
    std::string digest = text_in(layer, "digest");
    std::replace(digest.begin(), digest.end(), ':', '-');
    const std::string_view prefix = "sha256-";
    const bool is_hex = digest.find_first_not_of("0123456789abcdefABCDEF", prefix.size()) == std::string::npos;
    return starts_with(digest, prefix) && is_hex ? digest : "";
}

class Blobs : public kvsize::Files {
public:
    // A build for llama.cpp has a GGUF and perhaps a projector. One for MLX has a safetensors file for each tensor.
    Blobs(const json& build, const fs::path& folder) : path_(folder), folder_(folder) {
        std::map<std::string, Words> weights;  // by extension
        for (const json& layer : list_in(build, "layers")) {
            const std::string type = text_in(layer, "mediaType");
            if (type == "application/vnd.ollama.image.model") weights[".gguf"].push_back(blob_of(layer));
            if (type == "application/vnd.ollama.image.tensor") weights[".safetensors"].push_back(blob_of(layer));
            if (type == "application/vnd.ollama.image.projector") blobs_["mmproj.gguf"] = blob_of(layer);
            if (text_in(layer, "name") == "config.json") blobs_["config.json"] = blob_of(layer);
        }
        for (const auto& [extension, shards] : weights) {
            for (std::size_t i = 0; i < shards.size(); ++i) {
                const std::string number =
                    shards.size() > 1 ? fmt::format("-{:05}-of-{:05}", i + 1, shards.size()) : "";
                blobs_[fmt::format("model{}{}", number, extension)] = shards[i];
            }
        }
        if (weights.empty()) blobs_.clear();
    }

    // Empty unless every blob is here.
    kvsize::Loaded<std::vector<Entry>> list() override {
        std::vector<Entry> entries;
        for (const auto& [name, blob] : blobs_) {
            std::error_code error;
            entries.push_back({name, fs::file_size(path_ / blob, error)});
            if (error) return std::vector<Entry>{};
        }
        return entries;
    }

    kvsize::Loaded<std::string> read(const std::string& name, std::uint64_t offset, std::size_t count) override {
        return folder_.read(blobs_.at(name), offset, count);
    }

    std::string locate(const std::string& name) const override {
        return folder_.locate(blobs_.count(name) != 0 ? blobs_.at(name) : "");
    }

private:
    fs::path path_;
    kvsize::Folder folder_;
    std::map<std::string, std::string> blobs_;
};

std::unique_ptr<kvsize::Files> open_manifest(const Manifest& manifest) {
    const json parsed = small_json_file(manifest.path);
    if (!parsed.is_object()) throw InputError("{}: this manifest is not a JSON object", manifest.path.string());
    const auto if_downloaded = [&](const json& build) {
        auto files = std::make_unique<Blobs>(build, manifest.blobs);
        return files->list()->empty() ? nullptr : std::move(files);
    };
    if (auto files = if_downloaded(parsed)) return files;
    for (const char* runner : runners) {
        for (const json& build : list_in(parsed, "manifests")) {
            if (lower_case(text_in(build, "runner")) != runner) continue;
            // A list holds either a build's manifest or the digest of it.
            if (auto files = if_downloaded(build)) return files;
            if (auto files = if_downloaded(small_json_file(manifest.blobs / blob_of(build)))) return files;
        }
    }
    throw InputError("{}: Ollama has no weights for it on this machine; pull it again, unless it runs in the cloud",
                     manifest.name);
}

}  // namespace

std::vector<std::string> ollama_names(const Host& host) {
    Words names;
    for (const Manifest& manifest : manifests(host)) {
        if (std::find(names.begin(), names.end(), manifest.name) == names.end()) names.push_back(manifest.name);
    }
    return names;
}

std::unique_ptr<kvsize::Files> ollama_files(const std::string& name, const Host& host) {
    const std::string wanted = short_name(lower_case(name));
    for (const Manifest& manifest : manifests(host)) {
        if (lower_case(manifest.name) == wanted) return open_manifest(manifest);
    }
    return nullptr;
}

}  // namespace calculator
