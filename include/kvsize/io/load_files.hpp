// A model from a set of files: its config.json, and its weights if they are there.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "kvsize/io/config.hpp"
#include "kvsize/io/gguf.hpp"
#include "kvsize/io/gguf/choice.hpp"
#include "kvsize/io/related_files.hpp"
#include "kvsize/io/safetensors/agreement.hpp"
#include "kvsize/io/safetensors/checkpoint.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline Loaded<Json> read_side_file(const Listing& files, const std::string& folder) {
    for (const char* name : side_file_names) {
        if (files.has(folder + name)) return files.read(folder + name, read_config_object);
    }
    return Json();
}

// `root` is the content of `name`.
inline Loaded<ModelFile> config_among(const Listing& files, const std::string& name, const Json& root,
                                      const LoadOptions& options) {
    const std::string folder = folder_part(name);
    // A config of another name can be one of many in its folder.
    const bool has_folder = lower_case(name.substr(folder.size())) == "config.json";
    const Loaded<Json> side_file =
        has_folder && has_use_for_side_file(root) ? read_side_file(files, folder) : Loaded<Json>(Json());
    if (!side_file) return side_file.error();
    Loaded<ModelFile> file = read_config(root, *side_file, options);
    if (!file) return files.error_in(name, file.error());
    return file;
}

inline Loaded<ModelFile> load_config(const Listing& files, const std::string& name, const LoadOptions& options) {
    const Loaded<Json> root = files.read(name, read_config_object);
    if (!root) return root.error();
    return config_among(files, name, *root, options);
}

inline Loaded<ModelFile> without_architecture(const std::string& why) {
    Loaded<ModelFile> file(std::in_place);
    file->notes.push_back("The cache is not known: " + why + ".");
    return file;
}

inline Loaded<ModelFile> without_config() { return without_architecture("there is no config.json beside the weights"); }

inline Loaded<ModelFile> with_stored_weights(Loaded<ModelFile> file, const CheckpointTotals& totals) {
    // Some whole models carry adapters, but not as much of them as this.
    if (totals.adapters > divide_up(totals.all.bytes, 4)) {
        return LoadError{"the safetensors are a LoRA adapter; give its base model"};
    }
    file->stored = totals.all.bytes;
    if (const std::string lacking = shortfall(totals, *file); lacking.empty()) {
        use_stored_weights(totals, *file);
    } else {
        file->weight_notes.push_back("The safetensors lack " + lacking + ", so they are not the whole model" +
                                     (file->weights ? "; the weights are worked out from config.json." : "."));
    }
    return file;
}

// The safetensors in `folder`, or those that `named` is one of.
inline Loaded<ModelFile> load_checkpoint(const Listing& files, const std::string& folder, const std::string& named,
                                         const LoadOptions& options) {
    const std::string config = folder + "config.json";
    Loaded<ModelFile> file = files.has(config) ? load_config(files, config, options) : without_config();
    if (!file && file.error().unknown_family) file = without_architecture(file.error().message);
    if (!file) return file;
    const Loaded<CheckpointTotals> totals = CheckpointReader(files, folder, *file, options).read(named);
    if (!totals) return totals.error();
    if (const std::string doubt = file->cache_inferred ? disagreement(*totals, file->model) : ""; !doubt.empty()) {
        file = without_architecture("the family is not one that kvsize knows, and " + doubt);
    }
    file = with_stored_weights(std::move(file), *totals);
    if (!file) return files.error_in(named.empty() ? folder : named, file.error());
    return file;
}

inline Loaded<ModelFile> load_only_gguf(const Listing& files, std::vector<GgufModel> models) {
    const auto is_below = [](const GgufModel& model) { return contains(model.name, "/"); };
    if (!std::all_of(models.begin(), models.end(), is_below)) {
        models.erase(std::remove_if(models.begin(), models.end(), is_below), models.end());
    }
    if (models.size() > 1) {
        return files.error_in("", {"there are several GGUF models (" + excerpt(models[0].name) + ", " +
                                   excerpt(models[1].name) + (models.size() > 2 ? ", ..." : "") + "); name one"});
    }
    Loaded<ModelFile> file = load_gguf(files, models[0].name);
    if (file && is_below(models[0])) file->weight_notes.push_back("The weights are those of " + models[0].name + ".");
    return file;
}

inline Loaded<ModelFile> load_folder(const Listing& files, const LoadOptions& options) {
    const std::vector<GgufModel> ggufs = gguf_models(files);
    if (options.prefer_gguf && !ggufs.empty()) return load_only_gguf(files, ggufs);
    if (!files.has("config.json") && files.has("adapter_config.json")) {
        return files.error_in("", {"this is a LoRA adapter; give its base model"});
    }
    if (!safetensors_in(files, "").empty()) return load_checkpoint(files, "", "", options);
    if (!ggufs.empty()) return load_only_gguf(files, ggufs);
    if (!files.has("config.json")) {
        return files.error_in("", {"the folder has no config.json, safetensors or GGUF file"});
    }
    Loaded<ModelFile> file = load_config(files, "config.json", options);
    if (file && file->weights) {
        file->weight_notes.emplace_back(
            "The folder has no safetensors files, so the weights are worked out from config.json.");
    }
    return file;
}

// The model that one file is part of. `start` is its first bytes, which tell its format.
inline Loaded<ModelFile> load_named(const Listing& files, const std::string& name, std::string_view start,
                                    const LoadOptions& options) {
    const std::string folder = folder_part(name);
    if (starts_with(start, "GGUF")) return load_gguf(files, name);
    if (looks_like_safetensors(start)) return load_checkpoint(files, folder, name, options);
    if (!ends_with(name, ".safetensors.index.json")) return load_config(files, name, options);
    const Loaded<FileNames> listed = files.read(name, read_index);
    if (!listed) return listed.error();
    const auto present =
        std::find_if(listed->begin(), listed->end(), [&](auto& leaf) { return files.has(folder + leaf); });
    if (present != listed->end()) return load_checkpoint(files, folder, folder + *present, options);
    return load_folder(files, options);
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
