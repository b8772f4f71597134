// A checkpoint's tensors, summed by layer and role so that memory does not grow with their number.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "kvsize/io/config/families.hpp"
#include "kvsize/io/model_file.hpp"
#include "kvsize/io/safetensors/tensor_names.hpp"
#include "kvsize/size_text.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

struct TensorSum {
    Bytes bytes{};
    Bytes float32{};
    Bytes packed{};             // of any type but the three that unquantized weights have
    Bytes integers{};           // those of the packed bytes in which an element can hold several weights
    std::uint64_t numbers = 0;  // elements of the other types

    static TensorSum of(std::string_view dtype, std::uint64_t elements, Bytes size) {
        TensorSum sum;
        sum.bytes = size;
        if (dtype == "F32") sum.float32 = size;
        if (!is_one_of(dtype, "BF16", "F16", "F32")) sum.packed = size;
        if (dtype[0] == 'I' || dtype[0] == 'U') {
            sum.integers = size;
        } else {
            sum.numbers = elements;
        }
        return sum;
    }

    TensorSum share(std::uint32_t parts, std::uint32_t index) const {
        const auto part = [&](std::uint64_t whole) { return whole / parts + (index < whole % parts ? 1U : 0U); };
        TensorSum sum = *this;
        for (Bytes* size : {&sum.bytes, &sum.float32, &sum.packed, &sum.integers}) *size = Bytes{part(value_of(*size))};
        sum.numbers = part(numbers);
        return sum;
    }

    void add(const TensorSum& other) {
        bytes += other.bytes;
        float32 += other.float32;
        packed += other.packed;
        integers += other.integers;
        numbers = saturating_add(numbers, other.numbers);
    }
};

struct CheckpointTotals {
    using Place = std::pair<std::uint32_t, Role>;  // a layer or no_layer, and a role

    std::map<Place, TensorSum> text;
    std::map<Place, TensorSum> encoder;  // `arrange_for` moves these two to their places
    std::map<Place, TensorSum> drafts;
    TensorSum tower;
    TensorSum unused;
    TensorSum all;
    Bytes adapters{};
    bool lacks_data = false;

    void add(const Tensor& tensor, const TensorSum& sum) {
        const std::uint32_t layer = tensor.layer == no_layer ? no_layer : lesser(tensor.layer, max_layers);
        if (tensor.section == Section::text || tensor.section == Section::encoder) {
            (tensor.section == Section::text ? text : encoder)[{layer, tensor.role}].add(sum);
        } else if (layer != no_layer) {
            drafts[{layer, tensor.role}].add(sum);
        } else {
            (tensor.section == Section::tower ? tower : unused).add(sum);
        }
        all.add(sum);
    }

    void merge(const CheckpointTotals& other) {
        for (const auto& [place, sum] : other.text) text[place].add(sum);
        for (const auto& [place, sum] : other.encoder) encoder[place].add(sum);
        for (const auto& [place, sum] : other.drafts) drafts[place].add(sum);
        tower.add(other.tower);
        unused.add(other.unused);
        all.add(other.all);
        adapters += other.adapters;
        lacks_data = lacks_data || other.lacks_data;
    }

    // Settles the places that a tensor's name alone does not. The model may have no layers.
    void arrange_for(const ModelView& model) {
        if (const std::uint32_t layers = layers_in_block(model.family); layers > 1) split_blocks(layers);
        for (const auto& [place, sum] : std::exchange(encoder, {})) {
            (model.tower.encodes_source ? tower : text[place]).add(sum);
        }
        for (const auto& [place, sum] : std::exchange(drafts, {})) {
            (model.depth() == 0 ? unused : text[{model.depth() + place.first, place.second}]).add(sum);
        }
    }

    // The first layer of a block has its experts, and the rest is shared out.
    void split_blocks(std::uint32_t layers) {
        for (const auto& [place, sum] : std::exchange(text, {})) {
            const auto [block, role] = place;
            const std::uint32_t parts = block == no_layer || is_routed(role) || role == Role::router ? 1 : layers;
            for (std::uint32_t i = 0; i < parts; ++i) {
                text[{block == no_layer ? no_layer : block * layers + i, role}] = sum.share(parts, i);
            }
        }
    }

    // A few integer buffers do not make a checkpoint quantized.
    bool quantized() const { return all.packed - unused.packed > divide_up(all.bytes, 16); }

    // A float32 checkpoint is loaded at 16 bits. A few float32 scales in another one stay as they are.
    bool narrowed() const { return !quantized() && all.float32 > all.bytes - all.float32; }
};

inline void count_stored_weights(const CheckpointTotals& totals, const ModelView& model, Weights& weights) {
    const bool narrowed = totals.narrowed();
    const auto count = [&](const Tensor& tensor, const TensorSum& sum) {
        const Bytes dropped = narrowed ? divide_up(sum.float32, 2) : Bytes{0};
        if (sum.bytes != Bytes{0}) weights.add(model, tensor, sum.bytes - dropped);
        weights.unused += dropped;
    };
    count({Role::vector, Section::tower}, totals.tower);
    count({Role::vector, Section::unused}, totals.unused);
    const bool tied = model.has(Trait::tied_embeddings) && totals.text.count({no_layer, Role::embedding}) != 0;
    for (const auto& [place, sum] : totals.text) {
        const auto [layer, role] = place;
        const bool draft = layer != no_layer && layer >= model.depth() && model.depth() != 0;
        const bool tied_copy = tied && layer == no_layer && role == Role::head;
        count({role, draft || tied_copy ? Section::unused : Section::text, layer}, sum);
    }
}

// Replaces the declared weights of `file`, whose model may have no layers.
inline void use_stored_weights(const CheckpointTotals& totals, ModelFile& file) {
    Weights& weights = file.weights.emplace();
    count_stored_weights(totals, file.model, weights);
    if (!file.quantized || !totals.quantized()) file.format = "safetensors";
    file.quantized = totals.quantized();
    if (!file.quantized) file.packing = {};

    std::vector<std::string>& notes = file.weight_notes;
    notes.clear();
    if (totals.narrowed()) {
        file.dtype = f32;
        notes.emplace_back("The files hold float32; the weights are counted at 16 bits, as serving engines load them.");
    } else if (weights.unused != Bytes{0}) {
        notes.push_back(std::string("The files hold ") + SizeText(weights.unused).c_str() +
                        " more that is not loaded: draft layers, or a copy of a tied head.");
    }
    if (totals.lacks_data) {
        notes.emplace_back("The tensor data is absent or incomplete; the sizes are those of the headers.");
    }
    if (file.model.depth() == 0 && !file.quantized) {
        notes.push_back("The tensors hold " + std::to_string(totals.all.numbers - totals.unused.numbers) +
                        " numbers in all.");
    }
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
