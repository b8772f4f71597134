// Reads GGUF files. It needs the standard library only.
#pragma once

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <string>
#include <utility>

#include "kvsize/io/gguf/header.hpp"
#include "kvsize/io/gguf/model.hpp"
#include "kvsize/io/shards.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline Loaded<GgufHeader> read_gguf_header(ByteSource& source) {
    if (const char* mistake = known_mistake(source)) return LoadError{mistake};
    return GgufParser(source).parse();
}

inline Loaded<GgufHeader> read_gguf_header(const std::filesystem::path& path) {
    ByteSource source(path);
    Loaded<GgufHeader> header = read_gguf_header(source);
    if (!header) return in_file(path, header.error());
    return header;
}

inline std::int64_t shard_count(const GgufHeader& header) { return header.integer("split.count", 0).value_or(1); }

// The first shard's metadata, with every shard's tensors.
inline Loaded<GgufHeader> join_shards(const std::filesystem::path& path, std::int64_t count) {
    const std::optional<ShardName> name = parse_shard_name(file_name(path));
    if (!name || name->count != static_cast<std::uint64_t>(count)) {
        return in_file(
            path, {"this is one of " + std::to_string(count) + " shards, but is not named NAME-0000i-of-0000n.gguf"});
    }
    GgufHeader whole;
    for (std::int64_t i = 0; i < count; ++i) {
        const auto shard_path = path.parent_path() / path_of(name->with_number(static_cast<std::uint64_t>(i) + 1));
        Loaded<GgufHeader> shard = read_gguf_header(shard_path);
        if (!shard) return shard;
        if (shard->integer("split.no", 0) != i) return in_file(shard_path, {"split.no does not match the file's name"});
        if (whole.tensors.size() + shard->tensors.size() > max_gguf_tensors) {
            return in_file(path, {"the tensors are past the limit of 2000000"});
        }
        if (i == 0) whole.values = std::move(shard->values);
        whole.tensors.insert(whole.tensors.end(), shard->tensors.begin(), shard->tensors.end());
        for (std::size_t type = 0; type < std::size(ggml_types); ++type) {
            whole.bytes_by_type[type] += shard->bytes_by_type[type];
        }
        whole.lacks_data = whole.lacks_data || shard->lacks_data;
    }
    if (whole.integer("split.tensors.count", 0) != static_cast<std::int64_t>(whole.tensors.size())) {
        return in_file(path, {"the shards do not hold split.tensors.count tensors; are they from one model?"});
    }
    return whole;
}

inline void add_gguf_tensors(ModelFile& file, GgufHeader& header) {
    Model& model = file.model;
    file.gguf_tensors = std::move(header.tensors);
    const auto by_layer = [](const Tensor& a, const Tensor& b) { return a.layer + 1 < b.layer + 1; };  // no_layer first
    std::sort(file.gguf_tensors.begin(), file.gguf_tensors.end(), by_layer);
    const ModelView view = model;
    Weights& weights = file.weights.emplace();
    for (Tensor& tensor : file.gguf_tensors) {
        if (tensor.layer != no_layer && tensor.layer >= model.depth()) tensor.section = Section::unused;
        if (tensor.role == Role::embedding && tensor.rows <= max_width) model.vocab = field(tensor.rows);
        weights.add(view, tensor, tensor.stored);
    }
    file.stored = weights.stored();
    for (std::uint32_t i = 0; i < model.depth(); ++i) {
        if (weights.layers[i].total() != Bytes{0} || model.layer(i) == Layer{}) continue;
        file.weight_notes.push_back("The weights are not known: the file holds nothing of layer " + std::to_string(i) +
                                    ", so it is a draft module or part of a model.");
        file.weights.reset();
        file.gguf_tensors.clear();
        return;
    }
    if (weights.head == Bytes{0}) model.add(Trait::tied_embeddings);
    if (const auto count = count_parameters(model, {file.gguf_tensors.data(), file.gguf_tensors.size()})) {
        file.parameters = *count;
    }
    const auto* commonest = std::max_element(std::begin(header.bytes_by_type), std::end(header.bytes_by_type));
    file.format = std::string("GGUF, mostly ") + ggml_types[commonest - header.bytes_by_type].name;
    file.quantized = true;
    if (header.lacks_data) {
        file.weight_notes.emplace_back(
            "The tensor data is absent or incomplete; the sizes are those of the tensor table.");
    }
}

inline Loaded<ModelFile> model_from_header(GgufHeader& header, bool all_shards) {
    if (header.integer("split.no", 0).value_or(0) != 0) {
        return LoadError{"this is not the first shard, which alone describes the model"};
    }
    Loaded<ModelFile> file = model_from_gguf(header);
    if (!file) return file;
    if (!all_shards) {
        file->weight_notes.emplace_back("The weights are not known: this is only the first shard.");
    } else if (header.tensors.empty()) {
        file->weight_notes.emplace_back("The weights are not known: the file lists no tensors.");
    } else {
        add_gguf_tensors(*file, header);
    }
    return file;
}

}  // namespace detail

// A split model's other shards are found beside `path`, if there is one.
inline Loaded<ModelFile> read_gguf(ByteSource& source, const std::filesystem::path& path = {}) {
    const auto named = [&](const LoadError& error) { return path.empty() ? error : detail::in_file(path, error); };
    Loaded<detail::GgufHeader> header = detail::read_gguf_header(source);
    if (!header) return named(header.error());
    const std::int64_t shards = detail::shard_count(*header);
    if (shards > 1 && !path.empty()) header = detail::join_shards(path, shards);
    if (!header) return header.error();
    Loaded<ModelFile> file = detail::model_from_header(*header, shards <= 1 || !path.empty());
    if (!file) return named(file.error());
    return file;
}

inline Loaded<ModelFile> load_gguf(const std::filesystem::path& path) {
    ByteSource source(path);
    return read_gguf(source, path);
}

// The tensors of a multimodal projector (mmproj) file.
inline Loaded<Bytes> load_projector_bytes(const std::filesystem::path& path) {
    const Loaded<detail::GgufHeader> header = detail::read_gguf_header(path);
    if (!header) return header.error();
    if (header->text("general.architecture") != "clip") {
        return detail::in_file(path, {"this is not a multimodal projector"});
    }
    Bytes sum{};
    for (const Tensor& tensor : header->tensors) sum += round_up(tensor.stored, Bytes{32});
    return sum;
}

}  // namespace v0_2
}  // namespace kvsize
