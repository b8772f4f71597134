// A multimodal wrapper as data. Its tower is an image encoder, made of like blocks and a stem that is all the rest, and
// a projector that joins it to the language model.
#pragma once

#include <cstdint>

#include "kvsize/io/config/task.hpp"
#include "kvsize/model/feed_forward.hpp"
#include "kvsize/model/traits.hpp"
#include "kvsize/units.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

struct TowerSite;

// Counts parameters outside the blocks.
using TowerPart = Bytes (*)(const TowerSite&);

// The keys of a vision_config.
struct VisionEncoder {
    const char* name = "";  // its model_type, if wrappers choose it by that
    Trait traits = Trait::none;
    Switch biases;  // it is on by default if `traits` has them
    Dense::Kind mlp_kind = Dense::Kind::plain;
    TowerPart stem = nullptr;

    Key width{"hidden_size", 768};
    Key mlp_width{"intermediate_size", 3072};
    Key mlp_ratio;  // in place of `mlp_width`, with the next as its default
    double usual_mlp_ratio = 0;
    Key depth{"num_hidden_layers", 12};  // none: there is a stem, and no blocks
    Key more_depth;
    Key heads{"num_attention_heads", 12};
    Key kv_heads;
    Key head_dim;
    Key attention_width;  // none: `width`
    Key channels{"num_channels", 3};
    Key frames = fixed(1);
    Key patch{"patch_size", 16};
    Key image{"image_size", 224};
    Key merge{"spatial_merge_size", 2};
    Key output_width;
};

struct TowerSite {
    const VisionEncoder& keys;
    ConfigValues& vision;
    ConfigValues& audio;
    ConfigValues& wrapper;
    std::uint64_t width;
    std::uint64_t text_width;

    std::uint64_t factor(const Key& key) const { return vision.count(key, 1024); }
    Bytes vectors(std::uint64_t count) const { return Bytes{width} * count; }
    // Of a size that is a number, or a height and a width.
    std::uint64_t area(const Key& key) const { return side(key, 0) * side(key, 1); }
    std::uint64_t side(const Key& key, std::uint32_t which) const { return vision.element(key, which, max_count); }

    std::uint64_t blocks() const { return vision.count(keys.depth); }
    Bytes patches() const { return vectors(factor(keys.channels) * factor(keys.frames)) * area(keys.patch); }
    std::uint64_t positions() const {
        return (side(keys.image, 0) / side(keys.patch, 0)) * (side(keys.image, 1) / side(keys.patch, 1));
    }
    std::uint64_t merged_patches() const { return factor(keys.merge) * factor(keys.merge); }
};

// Whether a wrapper's head is its embedding table.
enum class Tying : std::uint8_t {
    untied_by_default,  // as the wrapper says or, where it is silent, its text_config
    tied_by_default,    // the same, but tied if both are silent
    by_either,          // if the wrapper says so, or the language model alone would be tied
    by_text,            // if the language model alone would be
};

// The sizes that a vision_config has by default.
constexpr VisionEncoder sized(VisionEncoder e, Hidden width, Width mlp, Depth depth, Heads heads) {
    e.width.fallback = field(width);
    e.mlp_width.fallback = field(mlp);
    e.depth.fallback = field(depth);
    e.heads.fallback = field(heads);
    return e;
}

struct Wrapper {
    const char* name = "";                                    // the model_type
    const char* text_family = "";                             // where text_config names none
    const char* (*text_family_of)(double version) = nullptr;  // in its place, where the file's `version` tells
    Tying tying = Tying::untied_by_default;
    bool takes_any_text = false;  // it builds whichever language model its text_config names
    bool takes_any_encoder = false;
    VisionEncoder encoder;
    TowerPart projector = nullptr;  // none: the tower is not modelled
    TowerPart audio = nullptr;
    const VisionEncoder* usual_encoder = nullptr;  // where the file has no vision_config

    constexpr Wrapper with(Tying rule) const {
        Wrapper result = *this;
        result.tying = rule;
        return result;
    }
    constexpr Wrapper with_audio(TowerPart encoder_and_projector) const {
        Wrapper result = *this;
        result.audio = encoder_and_projector;
        return result;
    }
    constexpr Wrapper with_any_text() const {
        Wrapper result = *this;
        result.takes_any_text = true;
        return result;
    }
    constexpr Wrapper with_any_parts() const {
        Wrapper result = with_any_text();
        result.takes_any_encoder = true;
        return result;
    }
};

constexpr Wrapper wrapper(const char* name, const char* text_family, const VisionEncoder& encoder = {},
                          TowerPart projector = nullptr) {
    Wrapper result;
    result.name = name;
    result.text_family = text_family;
    result.encoder = encoder;
    result.projector = projector;
    return result;
}

// One that brings its own code, and keeps its language model's keys at the top. Its tower is not modelled.
constexpr Wrapper flat_wrapper(const char* name, const char* text_family) {
    return wrapper(name, text_family).with(Tying::by_text);
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
