// All tensors of a model, walked without a heap.
#pragma once

#include <cstdint>

#include "kvsize/model/layer_tensors.hpp"

namespace kvsize {
inline namespace v0_2 {

// What each multi-token-prediction layer is: like the last layer with attention, less any pooling, and with an indexer
// and experts if the model has them.
constexpr Layer draft_layer(const ModelView& model) {
    const bool windowed = model.has(Trait::windowed_drafts);
    Layer draft = model.layer(model.depth() - 1);
    Indexer indexer;
    Mixture mixture;
    for (std::uint32_t i = 0; i < model.depth(); ++i) {
        const Layer layer = model.layer(i);
        if (layer.attention && (!windowed || layer.retention.limited())) draft = layer;
        if (layer.indexer && layer.compression == 0) indexer = layer.indexer;
        if (layer.mixture && !windowed) mixture = layer.mixture;
    }
    draft.compression = 0;
    draft.indexer = indexer;
    draft.mixture = mixture;
    if (windowed || mixture) draft.dense = windowed ? model.layer(0).dense : Dense{};
    return draft;
}

namespace detail {

// One mixer between the residual streams. Those in a layer also write back; the last one only reads.
constexpr void list_hyper_connection(TensorList& list, const ModelInfo& model, bool in_layer) {
    const std::uint64_t streams = model.hyper_streams;
    const std::uint64_t width = streams * model.hidden;
    const std::uint64_t count = in_layer ? 2 : 1;
    if (model.hyper_rank != 0) {
        list.vector(width, count);
        list.matrix(Role::mixing, model.hyper_rank, width, 2 * count);
        if (in_layer) list.matrix(Role::mixing, streams, width, count);
    } else {
        const std::uint64_t coefficients = in_layer ? (streams + 2) * streams : streams;
        list.matrix(Role::mixing, coefficients, width, count);
        list.vector(coefficients + (in_layer ? 3 : 1), count);
    }
}

constexpr void list_layer(TensorList& list, const ModelView& model, std::uint32_t index) {
    const bool draft = index >= model.depth();
    const Layer layer = draft ? draft_layer(model) : model.layer(index);
    const std::uint64_t hidden = model.hidden;
    list.restart(draft ? Section::unused : Section::text, index, model.traits | layer.traits);
    list_blocks(list, layer, hidden);
    if (layer.has(Trait::added_cross_attention)) {
        list_added_cross_attention(list, layer.attention, hidden,
                                   model.tower.encodes_source ? model.tower.hidden : hidden);
    }
    if (model.layer_input_width != 0) {
        list.matrix(Role::projection, model.layer_input_width, hidden);
        list.matrix(Role::projection, hidden, model.layer_input_width);
        list.vector(hidden);
    }
    if (const std::uint64_t streams = model.altup_streams; streams != 0) {
        list.matrix(Role::table, streams + streams * streams, streams);
        list.matrix(Role::mixing, streams, hidden);
        list.vector(hidden, 2);
    }
    if (model.laurel_rank != 0) {
        list.matrix(Role::mixing, model.laurel_rank, hidden, 2);
        list.vector(hidden);
    }
    if (model.hyper_streams != 0) list_hyper_connection(list, model, true);
    if (draft) {  // it joins a hidden state and the next token's embedding
        list.matrix(Role::projection, hidden, 2 * hidden);
        const std::uint64_t own_rows = model.has(Trait::bare_drafts) ? 0 : model.vocab;
        list.matrix(Role::embedding, own_rows, hidden);
        list.matrix(Role::head, own_rows, hidden);
        list.vector(hidden, 3);
    }
}

constexpr void list_ends(TensorList& list, const ModelView& model) {
    const std::uint64_t hidden = model.hidden;
    const std::uint64_t width = model.embedding_width != 0 ? model.embedding_width : hidden;
    const std::uint64_t layer_inputs = std::uint64_t{model.layer_input_width} * model.depth();
    list.restart(Section::text, no_layer, model.traits);
    const std::uint64_t outputs = model.output_rows != 0 ? model.output_rows : model.vocab;
    const bool tied = model.has(Trait::tied_embeddings) && model.output_rows == 0;
    if (!model.has(Trait::no_embedding)) {
        list.matrix(Role::embedding, std::uint64_t{model.vocab} + model.input_only_tokens, width);
    }
    if (!model.has(Trait::no_head)) {
        if (!tied) list.matrix(Role::head, outputs, width);
        if (model.has(Trait::head_bias)) list.vector(outputs);
    }
    list.matrix(Role::projection, hidden, model.feature_width);
    if (model.has(Trait::embedding_norm)) list.norm(hidden);
    if (!model.has(Trait::no_final_norm | Trait::weightless_norms)) list.norm(hidden);
    if (width != hidden) list.matrix(Role::projection, hidden, width, 2);
    list.vector(model.extra_parameters);
    list.matrix(Role::table, model.positions, hidden);
    list.matrix(Role::lookup, model.layer_input_vocab, layer_inputs);
    list.matrix(Role::mixing, layer_inputs, hidden);
    list.vector(model.layer_input_width);
    if (model.altup_streams > 1) {
        list.matrix(Role::mixing, hidden, hidden, std::uint64_t{2} * (model.altup_streams - 1));
    }
    if (model.hyper_streams != 0 && !model.has(Trait::averaged_streams)) list_hyper_connection(list, model, false);
}

// Step 0 is the ends of the model, the next steps are its layers and draft layers, and the rest is the tower's blocks.
// A layer that is like the one before it takes over that one's list.
constexpr bool list_step(TensorList& list, const ModelView& model, std::uint32_t step) {
    const std::uint32_t blocks = model.depth() + model.draft_layers;
    const Tower& tower = model.tower;
    if (step == 0) {
        list_ends(list, model);
    } else if (step > 1 && step <= model.depth() && model.kind_of(step - 1) == model.kind_of(step - 2)) {
        list.move_to(step - 1);
    } else if (step <= blocks) {
        list_layer(list, model, step - 1);
    } else if (step <= blocks + tower.blocks.count) {
        list.restart(tower.encodes_source ? Section::encoder : Section::tower, no_layer, tower.blocks.layer.traits);
        list_blocks(list, tower.blocks.layer, tower.hidden);
        if (step == blocks + 1) list.vector(tower.other_parameters);
    } else {
        return false;
    }
    return true;
}

// For sums that do not depend on a layer's place: calls `visit(const Tensor&, copies)` for the first layer of each
// kind alone, and likewise for a tower's blocks.
template <class Visitor>
constexpr void for_each_distinct_tensor(const ModelView& model, TensorSpan listed, Visitor visit) {
    for (std::uint64_t i = 0; i < listed.size; ++i) visit(listed.first[i], std::uint64_t{1});
    if (listed.size != 0) return;
    KindTally tally(model, 0, model.depth());
    const std::uint32_t second_tower_step = model.depth() + model.draft_layers + 2;
    TensorList list;
    for (std::uint32_t step = 0; step <= second_tower_step; ++step) {
        std::uint64_t copies = step == second_tower_step ? model.tower.blocks.count - 1 : 1;
        if (step != 0 && step <= model.depth()) copies = tally.take(model.kind_of(step - 1));
        if (copies == 0 || !list_step(list, model, step)) continue;
        for (const Tensor& tensor : list) visit(tensor, copies);
    }
}

}  // namespace detail

// Calls `visit(const Tensor&)` for each of `listed` or, if that is empty, for each tensor that the architecture
// implies. The model must have passed check().
template <class Visitor>
constexpr void for_each_tensor(const ModelView& model, TensorSpan listed, Visitor visit) {
    for (std::uint64_t i = 0; i < listed.size; ++i) visit(listed.first[i]);
    if (listed.size != 0) return;
    detail::TensorList list;
    for (std::uint32_t step = 0; detail::list_step(list, model, step); ++step) {
        for (const Tensor& tensor : list) visit(tensor);
    }
}

}  // namespace v0_2
}  // namespace kvsize
