// A model from the files of a folder: its config.json, and its weights if they are there.
#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kvsize/io/config.hpp"
#include "kvsize/io/folder.hpp"
#include "kvsize/io/gguf.hpp"
#include "kvsize/io/safetensors.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline Loaded<ModelFile> load_config(ByteSource& source, const std::filesystem::path& path,
                                     const LoadOptions& options) {
    const Loaded<Json> root = read_json_object(source);
    if (!root) return in_file(path, root.error());
    const std::filesystem::path side_path = path.parent_path() / "hf_quant_config.json";
    const Loaded<Json> side_file =
        path.filename() == "config.json" && exists_at(side_path) ? load_json_object(side_path) : Loaded<Json>(Json());
    if (!side_file) return side_file.error();
    Loaded<ModelFile> file = read_config(*root, *side_file, options);
    if (!file) return in_file(path, file.error());
    return file;
}

// The architecture comes from the config.json in `folder`, if there is one.
inline Loaded<ModelFile> model_from_totals(const CheckpointTotals& totals, const std::filesystem::path& folder,
                                           const LoadOptions& options) {
    // Some whole models carry adapters, but not as much of them as this.
    if (totals.adapters > divide_up(totals.stored(), 4)) {
        const LoadError error{"the safetensors are a LoRA adapter; give its base model"};
        return folder.empty() ? error : in_file(folder, error);
    }
    const std::filesystem::path path = folder / "config.json";
    if (folder.empty() || !exists_at(path)) {
        Loaded<ModelFile> file(std::in_place);
        file->stored = totals.stored();
        file->notes.emplace_back("The cache is not known: there is no config.json beside the weights.");
        totals.apply(*file);
        return file;
    }
    ByteSource source(path);
    Loaded<ModelFile> file = load_config(source, path, options);
    if (!file) return file;
    file->stored = totals.stored();
    if (const std::uint32_t absent = totals.first_absent_layer(); absent < file->model.depth()) {
        file->weight_notes.push_back("The safetensors hold nothing of layer " + std::to_string(absent) +
                                     ", so they are not the whole model; the weights are worked out from config.json.");
    } else {
        totals.apply(*file);
    }
    return file;
}

inline std::optional<LoadError> add_shard(const std::filesystem::path& path, CheckpointTotals& totals) {
    ByteSource source(path);
    if (!source.is_open()) return in_file(path, {"this shard is missing, or is not readable"});
    if (const auto error = add_safetensors(source, totals)) return in_file(path, *error);
    return std::nullopt;
}

inline Loaded<ModelFile> load_checkpoint(const std::filesystem::path& folder, const FileNames& names,
                                         const LoadOptions& options) {
    struct Batch {
        CheckpointTotals totals;
        std::optional<LoadError> error;
    };
    const std::vector<std::string> shards(names.begin(), names.end());
    std::vector<Batch> batches(options.run_tasks ? std::clamp<std::size_t>(shards.size(), 1, 16) : 1);
    const auto read_batch = [&](std::size_t index) {
        Batch& batch = batches[index];
        const std::size_t end = (index + 1) * shards.size() / batches.size();
        for (std::size_t i = index * shards.size() / batches.size(); i < end && !batch.error; ++i) {
            batch.error = add_shard(folder / path_of(shards[i]), batch.totals);
        }
    };
    batches.size() > 1 ? options.run_tasks(batches.size(), read_batch) : read_batch(0);

    CheckpointTotals totals;
    for (const Batch& batch : batches) {
        if (batch.error) return *batch.error;
        totals.merge(batch.totals);
    }
    return model_from_totals(totals, folder, options);
}

inline Loaded<ModelFile> load_folder(const std::filesystem::path& folder, const LoadOptions& options) {
    const std::filesystem::path config = folder / "config.json";
    if (!exists_at(config) && exists_at(folder / "adapter_config.json")) {
        return in_file(folder, {"this is a LoRA adapter; give its base model"});
    }
    const Loaded<FileNames> names = checkpoint_files(folder);
    if (!names) return names.error();
    if (!names->empty()) return load_checkpoint(folder, *names, options);
    const Loaded<std::string> gguf = gguf_in(folder);
    if (!gguf) return gguf.error();
    if (!gguf->empty()) return load_gguf(folder / path_of(*gguf));
    if (!exists_at(config)) return in_file(folder, {"the folder has no config.json, safetensors or GGUF file"});
    ByteSource source(config);
    Loaded<ModelFile> file = load_config(source, config, options);
    if (file && file->weights) {
        file->weight_notes.emplace_back(
            "The folder has no safetensors files, so the weights are worked out from config.json.");
    }
    return file;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
