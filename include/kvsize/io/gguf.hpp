// Reads GGUF files. It needs the standard library only.
#pragma once

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "kvsize/io/gguf/header.hpp"
#include "kvsize/io/gguf/model.hpp"
#include "kvsize/io/listing.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline Loaded<GgufHeader> read_gguf_header(ByteSource& source) {
    if (const char* mistake = known_mistake(source)) return LoadError{mistake};
    return GgufParser(source).parse();
}

inline std::int64_t shard_count(const GgufHeader& header) { return header.integer("split.count", 0).value_or(1); }

// The first shard's metadata, with every shard's tensors.
inline Loaded<GgufHeader> join_shards(const Listing& files, const std::string& any_shard, std::int64_t count) {
    const std::optional<ShardName> name = parse_shard_name(any_shard);
    if (!name || name->count != static_cast<std::uint64_t>(count)) {
        return files.error_in(any_shard, {"this is one of " + std::to_string(count) +
                                          " shards, but is not named NAME-0000i-of-0000n.gguf"});
    }
    GgufHeader whole;
    for (std::int64_t i = 0; i < count; ++i) {
        const std::string shard_name = name->with_number(static_cast<std::uint64_t>(i) + 1);
        Loaded<GgufHeader> shard = files.read(shard_name, read_gguf_header);
        if (!shard) return shard;
        if (shard->integer("split.no", 0) != i) {
            return files.error_in(shard_name, {"split.no does not match the file's name"});
        }
        if (whole.tensors.size() + shard->tensors.size() > max_gguf_tensors) {
            return files.error_in(any_shard, {"the tensors are past the limit of 2000000"});
        }
        if (i == 0) whole.values = std::move(shard->values);
        whole.tensors.insert(whole.tensors.end(), shard->tensors.begin(), shard->tensors.end());
        if (whole.names.size() < max_gguf_named_tensors) {
            whole.names.insert(whole.names.end(), shard->names.begin(), shard->names.end());
        }
        for (const auto& [type, bytes] : shard->bytes_by_type) whole.bytes_by_type[type] += bytes;
        whole.lacks_data = whole.lacks_data || shard->lacks_data;
    }
    if (whole.integer("split.tensors.count", 0) != static_cast<std::int64_t>(whole.tensors.size())) {
        return files.error_in(any_shard,
                              {"the shards do not hold split.tensors.count tensors; are they from one model?"});
    }
    return whole;
}

// Within a layer they go by name, which is the order in which llama-quantize counts them.
inline void take_in_layer_order(GgufHeader& header, ModelFile& file) {
    const auto by_layer = [](const Tensor& a, const Tensor& b) { return a.layer + 1 < b.layer + 1; };  // no_layer first
    if (header.names.size() != header.tensors.size()) {
        file.gguf_tensors = std::move(header.tensors);
        std::sort(file.gguf_tensors.begin(), file.gguf_tensors.end(), by_layer);
        return;
    }
    std::vector<std::size_t> order(header.tensors.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
        return header.tensors[a].layer != header.tensors[b].layer ? by_layer(header.tensors[a], header.tensors[b])
                                                                  : header.names[a] < header.names[b];
    });
    file.gguf_tensors.reserve(order.size());
    file.gguf_names.reserve(order.size());
    for (const std::size_t i : order) {
        file.gguf_tensors.push_back(header.tensors[i]);
        file.gguf_names.push_back(std::move(header.names[i]));
    }
}

inline void add_gguf_tensors(ModelFile& file, GgufHeader& header) {
    Model& model = file.model;
    take_in_layer_order(header, file);
    for (const Tensor& tensor : file.gguf_tensors) {
        if (tensor.role == Role::embedding && tensor.rows <= max_width) model.vocab = field(tensor.rows);
    }
    const ModelView view = model;
    Weights& weights = file.weights.emplace();
    for (Tensor& tensor : file.gguf_tensors) {
        if (tensor.layer != no_layer && tensor.layer >= model.depth()) tensor.section = Section::unused;
        weights.add(view, tensor, tensor.stored);
    }
    file.stored = weights.stored();
    for (std::uint32_t i = 0; i < model.depth(); ++i) {
        const Layer& layer = model.layer(i);
        if (weights.layers[i].total() != Bytes{0} || layer == Layer{} || layer.has(Trait::borrowed_block)) continue;
        file.weight_notes.push_back("The weights are not known: the file holds nothing of layer " + std::to_string(i) +
                                    ", so it is a draft module or part of a model.");
        if (weights.unused != Bytes{0}) file.draft_weights = weights;
        file.weights.reset();
        file.gguf_tensors.clear();
        file.gguf_names.clear();
        return;
    }
    if (weights.head == Bytes{0}) model.add(Trait::tied_embeddings);
    if (const auto count = count_parameters(model, {file.gguf_tensors.data(), file.gguf_tensors.size()})) {
        file.parameters = *count;
    }
    const auto commonest = std::max_element(header.bytes_by_type.begin(), header.bytes_by_type.end(),
                                            [](const auto& a, const auto& b) { return a.second < b.second; });
    file.format = std::string("GGUF, mostly ") + tensor_type(commonest->first).blocks.name;
    if (const std::uint32_t last = header.bytes_by_type.rbegin()->first; !is_ggml_type(last)) {
        file.weight_notes.push_back(std::string("The file has tensors of type ") + tensor_type(last).blocks.name +
                                    ", which ik_llama.cpp loads and llama.cpp does not.");
    }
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

// `header` is that of `name`, which can be any shard.
inline Loaded<ModelFile> whole_gguf(const Listing& files, const std::string& name, Loaded<GgufHeader> header) {
    if (header && shard_count(*header) > 1) header = join_shards(files, name, shard_count(*header));
    if (!header) return header.error();
    Loaded<ModelFile> file = model_from_header(*header, true);
    if (!file) return files.error_in(name, file.error());
    return file;
}

inline Loaded<ModelFile> load_gguf(const Listing& files, const std::string& name) {
    return whole_gguf(files, name, files.read(name, read_gguf_header));
}

inline Loaded<Bytes> projector_bytes(const GgufHeader& header) {
    if (header.text("general.architecture") != "clip") return LoadError{"this is not a multimodal projector"};
    Bytes sum{};
    for (const Tensor& tensor : header.tensors) sum += round_up(tensor.stored, Bytes{32});
    return sum;
}

inline Loaded<Bytes> read_projector_bytes(ByteSource& source) {
    const Loaded<GgufHeader> header = read_gguf_header(source);
    if (!header) return header.error();
    return projector_bytes(*header);
}

}  // namespace detail

// A split model's other shards are found beside `path`, if there is one.
inline Loaded<ModelFile> read_gguf(ByteSource& source, const std::filesystem::path& path = {}) {
    Loaded<detail::GgufHeader> header = detail::read_gguf_header(source);
    if (!header) return detail::in_file(detail::utf8_of(path), header.error());
    const bool split = detail::shard_count(*header) > 1;
    if (split && !path.empty()) {
        Folder folder(path.parent_path(), 0);
        return detail::whole_gguf(*detail::Listing::of(folder), detail::file_name(path), std::move(header));
    }
    Loaded<ModelFile> file = detail::model_from_header(*header, !split);
    if (!file) return detail::in_file(detail::utf8_of(path), file.error());
    return file;
}

inline Loaded<ModelFile> load_gguf(const std::filesystem::path& path) {
    ByteSource source(path);
    return read_gguf(source, path);
}

// The tensors of a multimodal projector (mmproj) file.
inline Loaded<Bytes> load_projector_bytes(const std::filesystem::path& path) {
    ByteSource source(path);
    Loaded<Bytes> bytes = detail::read_projector_bytes(source);
    if (!bytes) return detail::in_file(detail::utf8_of(path), bytes.error());
    return bytes;
}

inline Loaded<Bytes> load_projector_bytes(Files& files, const std::string& name) {
    const Loaded<detail::Listing> listing = detail::Listing::of(files);
    if (!listing) return listing.error();
    return listing->read(name, detail::read_projector_bytes);
}

}  // namespace v0_2
}  // namespace kvsize
