// A multimodal wrapper's vision and audio towers, from its settings.
#pragma once

#include <cstdint>
#include <string_view>

#include "kvsize/io/config/families.hpp"
#include "kvsize/io/config/levels.hpp"
#include "kvsize/io/config/settings.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline const VisionEncoder* encoder_of(const Wrapper& wrapper, const Json& vision_config) {
    if (wrapper.projector == nullptr) return nullptr;
    if (!vision_config.is_object()) return wrapper.usual_encoder;
    if (!wrapper.takes_any_encoder || !vision_config.contains("model_type")) return &wrapper.encoder;
    for (const VisionEncoder& encoder : makers::interchangeable_encoders) {
        if (encoder.name == text_of(member(vision_config, "model_type"))) return &encoder;
    }
    return nullptr;
}

inline LayerRun blocks_of(const VisionEncoder& keys, Settings& s, std::uint32_t width) {
    if (keys.depth.name == nullptr) {
        return layers(1, Trait::weightless_norms);  // a tower needs a block, if an empty one
    }
    const std::uint32_t heads = s.count(keys.heads);
    const double ratio = s.given(keys.mlp_ratio) ? s.real(keys.mlp_ratio) : keys.usual_mlp_ratio;
    const std::uint32_t mlp_width = ratio > 0 ? field(lesser(ratio * width, max_width + 1.0)) : s.count(keys.mlp_width);
    const Attention attention =
        gqa(QueryHeads{heads}, KvHeads{s.count_or(keys.kv_heads, heads)},
            HeadDim{s.count_or(keys.head_dim, s.count_or(keys.attention_width, width) / heads)});
    const Switch& biases = keys.biases;
    const bool biased = s.flag(yes_no(biases.key, has(keys.traits, biases.traits), biases.alias));
    const Trait traits = biased ? keys.traits | biases.traits : without(keys.traits, biases.traits);
    return layers(s.count(keys.depth) + s.amount(keys.more_depth), traits, attention, Dense{keys.mlp_kind, mlp_width});
}

// Adds the wrapper's tower to `model`, or marks it as not modelled.
inline void read_tower(const Wrapper* wrapper, const ConfigLevels& levels, ConfigLog& log, Model& model) {
    const Json& root = *levels.wrapper;
    const Json& vision_config = member(root, "vision_config");
    const Json& audio_config = member(root, "audio_config");
    const VisionEncoder* encoder = wrapper != nullptr ? encoder_of(*wrapper, vision_config) : nullptr;
    if (encoder == nullptr || (audio_config.is_object() && wrapper->audio == nullptr)) {
        return model.add(Trait::unmodelled_tower);
    }

    const VisionEncoder& keys = *encoder;
    Settings outer(root, log, wrapper->name, levels.wrapper_scope);
    Settings audio(audio_config, log, wrapper->name, levels.wrapper_scope + "audio_config.");
    Settings s(vision_config, log, wrapper->name, levels.wrapper_scope + "vision_config.");
    const std::uint32_t width = s.count(keys.width, max_count);
    const TowerSite site{keys, s, audio, outer, width, model.hidden};
    Bytes outside_blocks = keys.stem(site) + wrapper->projector(site);
    if (audio_config.is_object()) outside_blocks += wrapper->audio(site);
    model.add(vision_tower(Hidden{width}, blocks_of(keys, s, width), Parameters{value_of(outside_blocks)}));
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
