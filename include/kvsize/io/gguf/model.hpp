// A model from GGUF metadata.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "kvsize/io/gguf/architectures.hpp"
#include "kvsize/io/gguf/layer.hpp"
#include "kvsize/io/text.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline void add_gguf_layers(GgufKeys& keys, const GgufArchitecture& architecture, Model& model) {
    const bool assistant = architecture.oddity == GgufArchitecture::Oddity::all_drafts;
    if (assistant) model.draft_layers = 0;
    const std::uint32_t depth = keys.blocks - model.draft_layers;
    const std::uint32_t shared = assistant ? depth : keys.number("attention.shared_kv_layers", 0, 0, depth);
    const auto add = [&](std::uint32_t block, bool borrowed) {
        LayerRun run{1, GgufLayerReader(keys, architecture, model, block).read()};
        if (block >= depth - shared) run.layer.add(Trait::shared_cache);
        if (borrowed) run.layer.add(Trait::borrowed_block);
        model.add(run);
    };
    // HRM counts every pass through its two stacks in block_count, and stores each stack once.
    const std::uint32_t stored = keys.has("hrm.layers_per_stack") ? 2 * keys.number("hrm.layers_per_stack") : depth;
    for (std::uint32_t block = 0; block < depth && !keys.error; ++block) add(block, block >= stored);

    // Nanbeige and Inkling run some blocks again, and each pass has a cache of its own.
    const char* const count = keys.has("loop.count") ? "loop.count" : "num_loops";
    const std::uint32_t passes = keys.has(count) ? keys.number(count, GgufKeys::required, 0, max_layers) : 1;
    const std::uint32_t end = keys.has("loop.end") ? keys.number("loop.end", GgufKeys::required, 0, depth) : depth;
    const std::uint32_t start = keys.number("loop.start", 0, 0, end);
    if (passes * (end - start) > max_layers) keys.fail(count, "makes more than 512 layers");
    for (std::uint32_t pass = 1; pass < passes && !keys.error; ++pass) {
        for (std::uint32_t block = start; block < end; ++block) add(block, true);
    }
    // Granite Switch chooses among its adapters with one more head of attention.
    if (keys.has("adapters.count") && model.depth() != 0) {
        model.add(layers(1, mha(QueryHeads{1}, HeadDim{model.layer(0).attention.key_dim}), Trait::borrowed_block));
    }
}

inline std::optional<LoadError> read_gguf_model(const GgufMetadata& metadata, const GgufArchitecture& architecture,
                                                ModelFile& file) {
    GgufKeys keys(metadata, architecture.name, file);
    keys.blocks = keys.number("block_count", GgufKeys::required, 0, max_layers);
    // DeepSeek V4's ratios go on past its blocks, for a draft layer that is left out.
    keys.allows_long_arrays = architecture.indexers == GgufArchitecture::Indexers::compressed;
    Model& model = file.model;
    model.family = architecture.family;
    model.add(Trait::cache_only | architecture.traits);
    model.hidden = keys.number("embedding_length");
    model.context = Tokens{keys.number("context_length", 0, 0, ~std::uint32_t{0})};
    const std::uint64_t tokens = metadata.array_length("tokenizer.ggml.tokens").value_or(0);
    model.vocab = tokens != 0 ? field(lesser<std::uint64_t>(tokens, max_width + 1)) : keys.number("vocab_size", 0);
    model.draft_layers = keys.number("nextn_predict_layers", 0, 0, keys.blocks);
    if (!keys.has("ple.layers")) model.layer_input_width = keys.number("embedding_length_per_layer_input", 0);
    model.hyper_streams = keys.number("hyper_connection.count", 0);
    model.hyper_rank = keys.number("hyper_connection.low_rank", 0);
    if (const std::uint64_t read = keys.length("target_layers")) {
        const Heads layers_read{field(lesser<std::uint64_t>(read, max_layers))};
        model.feature_width = channels(layers_read, HeadDim{keys.number("target_hidden_size", model.hidden)});
    }
    add_gguf_layers(keys, architecture, model);
    if (const Error error = check(model); error && !keys.error) return LoadError{error.message};
    return keys.error;
}

}  // namespace detail

// The architecture alone: metadata settles the cache, and the weights need the tensor table.
inline Loaded<ModelFile> model_from_gguf(const GgufMetadata& metadata) {
    if (metadata.text("general.type") == "adapter") return LoadError{"this is a LoRA adapter; give its base model"};
    const std::optional<std::string> name = metadata.text("general.architecture");
    if (!name) return LoadError{"key general.architecture is missing"};
    if (name == "clip") return LoadError{"this is a multimodal projector (mmproj); give its language model"};
    const detail::GgufArchitecture* architecture = detail::find_gguf_architecture(*name);
    if (architecture == nullptr) {
        return LoadError{"general.architecture " + detail::excerpt(*name) + " is not one that kvsize knows"};
    }
    Loaded<ModelFile> file(std::in_place);
    if (auto error = detail::read_gguf_model(metadata, *architecture, *file)) return *error;
    return file;
}

}  // namespace v0_2
}  // namespace kvsize
