// Compares a checkpoint with its architecture, so that a part is not taken for the whole.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kvsize/io/safetensors/totals.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// Checkpoints differ from the architecture's list in small tensors, so a tenth may be absent.
constexpr bool is_well_short(std::uint64_t held, std::uint64_t needed) { return held < needed / 10 * 9; }

// Numbers of weights in one layer, or outside the layers.
struct PartCounts {
    std::uint64_t embedding = 0;
    std::uint64_t head = 0;
    std::uint64_t mixer = 0;  // attention or recurrent
    std::uint64_t feed_forward = 0;
    std::uint64_t other = 0;  // in a checkpoint, also every module whose name is not known
    std::uint64_t all = 0;

    void add(Role role, std::uint64_t count) {
        part(role) = saturating_add(part(role), count);
        all = saturating_add(all, count);
    }

private:
    std::uint64_t& part(Role role) {
        if (role == Role::embedding) return embedding;
        if (role == Role::head) return head;
        if (has(roles::attention | roles::recurrent, role)) return mixer;
        return has(roles::mlp | roles::shared_experts | roles::experts, role) ? feed_forward : other;
    }
};

// The words before "layer N" for what that layer lacks, or null. A part is only called absent where no tensor of an
// unknown name could be it, nor the `unplaced` weights that are in no known layer.
inline const char* absent_part(const PartCounts& held, const PartCounts& needed, std::uint64_t unplaced,
                               const ModelView& model, std::uint32_t layer) {
    const auto lacks = [&](std::uint64_t PartCounts::*part) {
        return held.*part == 0 && saturating_add(held.other, unplaced) < needed.*part / 2;
    };
    if (lacks(&PartCounts::all)) return "";
    if (model.has(Trait::cache_only)) return nullptr;
    if (lacks(&PartCounts::mixer)) return model.layer(layer).attention ? "the attention of " : "the mixer of ";
    if (lacks(&PartCounts::feed_forward)) return "the MLP of ";
    return is_well_short(saturating_add(held.all, unplaced), needed.all) ? "part of " : nullptr;
}

// Packed integers hide how many weights they hold, so quantized layers are compared in bytes. A config can misdescribe
// its packing, so a layer must also be lighter than another that is declared alike.
inline std::optional<std::uint32_t> first_light_layer(const CheckpointTotals& totals, const Weights& declared) {
    std::vector<Bytes> held(declared.depth);
    for (const auto& [place, sum] : totals.text) {
        if (place.first < declared.depth) held[place.first] += sum.bytes;
    }
    std::map<Bytes, Bytes> heaviest;  // by declared size
    for (std::uint32_t i = 0; i < declared.depth; ++i) {
        Bytes& most = heaviest[declared.layers[i].total()];
        most = greater(most, held[i]);
    }
    for (std::uint32_t i = 0; i < declared.depth; ++i) {
        const Bytes size = declared.layers[i].total();
        if (is_well_short(value_of(held[i]), value_of(lesser(size, heaviest[size])))) return i;
    }
    return std::nullopt;
}

// Names the first part of the model that the tensors lack, such as "the MLP of layer 3"; empty if they lack nothing.
inline std::string shortfall(const CheckpointTotals& totals, const ModelFile& file) {
    const ModelView model = file.model;
    const std::uint32_t depth = model.depth();
    if (depth == 0) return {};
    // The last row is for what is outside the layers.
    const auto row = [depth](std::uint32_t layer) { return lesser(layer, depth); };

    // What integers can hold at most. A model that is mostly of four bits can have parts of two.
    const std::uint64_t weights_in_byte = file.packing.bits >= 4 ? 4 : 8;
    std::vector<PartCounts> held(depth + 1);
    for (const auto& [place, sum] : totals.text) {
        if (place.first != no_layer && place.first >= depth) continue;
        held[row(place.first)].add(place.second, saturating_add(sum.numbers, value_of(sum.integers * weights_in_byte)));
    }
    std::vector<PartCounts> needed(depth + 1);
    for_each_tensor(model, {}, [&](const Tensor& tensor) {
        if (tensor.section == Section::text) needed[row(tensor.layer)].add(tensor.role, tensor.elements());
    });

    const PartCounts& ends = held[depth];
    const std::uint64_t unplaced = ends.all - ends.embedding - ends.head;
    for (std::uint32_t i = 0; i < depth; ++i) {
        if (const char* part = absent_part(held[i], needed[i], unplaced, model, i)) {
            return part + ("layer " + std::to_string(i));
        }
    }
    if (model.has(Trait::cache_only)) return {};
    const auto light = file.quantized && file.weights ? first_light_layer(totals, *file.weights) : std::nullopt;
    if (light) return "part of layer " + std::to_string(*light);
    // A tied table can be saved under either name.
    const std::uint64_t embedding =
        model.has(Trait::tied_embeddings) ? greater(ends.embedding, ends.head) : ends.embedding;
    if (embedding == 0 && unplaced < needed[depth].embedding / 2) return "the embedding";
    if (ends.head == 0 && unplaced < needed[depth].head / 2) return "the output head";
    return {};
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
