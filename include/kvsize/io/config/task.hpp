// What a checkpoint is for, and how a family counts the parameters that only it has.
#pragma once

#include <cstdint>

#include "kvsize/io/config/key.hpp"
#include "kvsize/model/model.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

enum class Task : std::uint8_t {
    generation,   // or filling masks
    pretraining,  // BERT's: masks, and whether one sentence follows another
    embedding,
    encoding,  // the encoder alone of an encoder-decoder
    sequence_labels,
    token_labels,
    answer_span,
    reward,
    step_rewards,
    eagle,
    eagle3,
    dflash,
    assistant,  // a draft that reads its target's cache (Gemma 4)
    other,      // its layers are the family's, and its head is not known
};

// Stops just past the limit, so that check() refuses what would have wrapped.
constexpr std::uint32_t capped_width(std::uint64_t width) { return field(lesser<std::uint64_t>(width, max_width + 1)); }

// Parameters are counted in Bytes, here and in towers, for the sake of their saturating arithmetic.
constexpr Bytes linear(std::uint64_t in, std::uint64_t out, bool bias = true) {
    return Bytes{out} * (in + (bias ? 1 : 0));
}
constexpr Bytes two_linears(std::uint64_t in, std::uint64_t middle, std::uint64_t out, bool bias = true) {
    return linear(in, middle, bias) + linear(middle, out, bias);
}

struct EndSite {
    ConfigValues& config;
    const Model& model;
    Task task;

    Bytes vectors(std::uint64_t count) const { return Bytes{model.hidden} * count; }
    Bytes square() const { return linear(model.hidden, model.hidden); }
};

// Counts the parameters outside the layers that no trait describes.
using EndPart = Bytes (*)(const EndSite&);

struct PartSite {
    ConfigValues& config;
    Layer& layer;
    std::uint32_t index;
    std::uint64_t hidden;

    Bytes vectors(std::uint64_t count) const { return Bytes{hidden} * count; }
};

// Gives a layer any parts that only its family has, and counts the parameters that no part or trait describes.
using LayerPart = Bytes (*)(const PartSite&);

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
