// Multimodal wrappers and their vision towers. Each tower is like blocks, a stem and a projector.
#pragma once

#include <cstdint>
#include <string_view>

#include "kvsize/io/config/audio.hpp"
#include "kvsize/io/config/settings.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// Counts parameters outside the blocks. Sizes are Bytes for the sake of their saturating arithmetic.
struct TowerSite {
    Settings& vision;
    Settings& wrapper;
    std::uint64_t width;
    std::uint64_t text_width;

    static Bytes linear(std::uint64_t in, std::uint64_t out, bool bias = true) {
        return Bytes{out} * (in + (bias ? 1 : 0));
    }
    static Bytes two_linears(std::uint64_t in, std::uint64_t middle, std::uint64_t out, bool bias = true) {
        return linear(in, middle, bias) + linear(middle, out, bias);
    }

    std::uint64_t factor(std::string_view name) const { return vision.count(name, 1024); }
    Bytes vectors(std::uint64_t count) const { return Bytes{width} * count; }
    Bytes patches(bool bias) const {
        return linear(factor("num_channels") * factor("frames") * factor("patch_size") * factor("patch_size"), width,
                      bias);
    }
    std::uint64_t positions() const {
        const std::uint64_t across = vision.count("image_size") / factor("patch_size");
        return across * across;
    }
    std::uint64_t merged() const { return width * factor("spatial_merge_size") * factor("spatial_merge_size"); }
};

using TowerPart = Bytes (*)(const TowerSite&);

namespace stems {

inline Bytes siglip(const TowerSite& t) {
    const Bytes stem = t.patches(true) + t.vectors(t.positions() + 2);
    if (!t.vision.flag("vision_use_head")) return stem;
    return stem + t.vectors(3) + TowerSite::linear(t.width, t.width) * 4 +
           TowerSite::two_linears(t.width, t.vision.count("mlp_width"), t.width);
}
inline Bytes clip(const TowerSite& t) { return t.patches(false) + t.vectors(t.positions() + 6); }
inline Bytes patches(const TowerSite& t) { return t.patches(false); }
inline Bytes pixtral(const TowerSite& t) { return t.patches(false) + t.vectors(1); }
inline Bytes minimax(const TowerSite& t) { return t.patches(false) + t.vectors(2); }
inline Bytes qwen3(const TowerSite& t) {
    return t.patches(true) + t.vectors(t.vision.count("num_position_embeddings"));
}
inline Bytes kimi(const TowerSite& t) {
    return t.patches(true) + t.vectors(t.factor("pos_emb_height") * t.factor("pos_emb_width") + 2);
}
inline Bytes gemma4(const TowerSite& t) {
    return t.patches(false) + t.vectors(2) * t.vision.count("position_embedding_size");
}

// Positions are also learned for each tile of each aspect ratio, and the embeddings and global blocks have gates.
inline Bytes mllama(const TowerSite& t) {
    const std::uint64_t tiles = (t.vision.value("supported_aspect_ratios").size() + 1) * t.factor("max_num_tiles");
    return clip(t) + t.vectors(t.positions() + 3) * tiles +
           Bytes{3 + std::uint64_t{2} * t.vision.amount("global_depth")};
}

}  // namespace stems

namespace projectors {

inline Bytes gemma3(const TowerSite& t) { return t.vectors(t.text_width + 1); }
inline Bytes gemma4(const TowerSite& t) { return t.vectors(t.text_width); }
inline Bytes mllama(const TowerSite& t) { return TowerSite::linear(t.vision.count("vision_output_dim"), t.text_width); }

inline Bytes llava(const TowerSite& t) {
    const Json& features = t.wrapper.value("vision_feature_layer");
    const std::uint64_t input = t.width * (features.is_array() ? features.size() : 1);
    return TowerSite::two_linears(input, t.text_width, t.text_width, t.wrapper.flag("multimodal_projector_bias"));
}

inline Bytes mistral3(const TowerSite& t) {
    const std::uint64_t side = t.wrapper.count("spatial_merge_size", 1024);
    return llava(t) + t.vectors(1 + t.width * side * side);
}

inline Bytes aya(const TowerSite& t) {
    const std::uint64_t side = t.wrapper.count("downsample_factor", 1024);
    const std::uint64_t middle = t.wrapper.count_or("alignment_intermediate_size", t.text_width);
    return t.vectors(2 * side * side) + TowerSite::linear(t.width * side * side, middle) +
           TowerSite::linear(middle / 2, t.text_width);
}

inline Bytes llama4(const TowerSite& t) {
    const std::uint64_t output = t.vision.count("projector_output_dim");
    return Bytes{t.vision.count("mlp_width")} * t.vision.count("projector_input_dim") + Bytes{output} * output +
           Bytes{t.text_width} * t.vision.count("vision_output_dim");
}

// Qwen3-VL also feeds some blocks into the language model, each through a merger that norms after merging.
inline Bytes merger(const TowerSite& t) {
    const Bytes mlp =
        TowerSite::two_linears(t.merged(), t.merged(), t.vision.count_or("out_hidden_size", t.text_width));
    return t.vectors(t.factor("merger_norm_vectors")) + mlp +
           (mlp + Bytes{2 * t.merged()}) * t.vision.value("deepstack_visual_indexes").size();
}

inline Bytes kimi(const TowerSite& t) {
    std::uint64_t merged = t.width;
    for (const std::uint32_t axis : {0U, 1U}) {
        merged *= t.vision.number("merge_kernel_size", t.vision.of_layer("merge_kernel_size", axis), 1, 1024);
    }
    return Bytes{2} * t.wrapper.count("projection_hidden_size") + TowerSite::two_linears(merged, merged, t.text_width);
}

inline Bytes minimax(const TowerSite& t) {
    const std::uint64_t middle = t.wrapper.count("projector_hidden_size");
    const std::uint64_t merged = t.text_width * t.factor("spatial_merge_size") * t.factor("spatial_merge_size");
    return TowerSite::two_linears(t.width, middle, t.text_width) + TowerSite::two_linears(merged, middle, t.text_width);
}

}  // namespace projectors

struct Encoder {
    std::string_view name;
    Trait traits;
    TowerPart stem;
    std::string_view settings[2];
};

struct Wrapper {
    std::string_view model_type;
    std::string_view text_family;  // where text_config names none
    bool tied;                     // where the file does not say
    std::string_view encoder;      // empty: not modelled. "?name": whatever vision_config names, by default this.
    TowerPart projector = nullptr;
    std::string_view settings = {};
};

namespace tower_table {

inline constexpr Trait biased = Trait::qkv_bias | Trait::output_bias | Trait::mlp_bias;
inline constexpr Trait vit = biased | Trait::norm_bias;

// clang-format off
inline constexpr std::string_view common = "width:hidden_size=768 mlp_width:intermediate_size=3072 depth:num_hidden_layers=12 "
    "heads:num_attention_heads=12 num_channels:num_channels,in_channels=3 frames:=1 patch_size=16 image_size=224 spatial_merge_size=2";
inline constexpr std::string_view qwen = "depth=32 heads:num_heads=16 frames:temporal_patch_size=2 patch_size=14 "
    "out_hidden_size=3584 merger_norm_vectors:=2";
inline constexpr std::string_view qwen2_5 = "width:hidden_size=3584 mlp_width:intermediate_size=3420 gated:=true merger_norm_vectors:=1";
inline constexpr std::string_view qwen3 = "width:hidden_size=1152 mlp_width:intermediate_size=4304 depth=27 patch_size=16 "
    "num_position_embeddings=2304";

inline constexpr Encoder encoders[] = {
    {"siglip_vision_model", vit, stems::siglip, {"vision_use_head=true"}},
    {"clip_vision_model", vit, stems::clip, {"patch_size=32"}},
    {"pixtral", Trait::none, stems::pixtral, {"width:hidden_size=1024 mlp_width:intermediate_size=4096 depth:num_hidden_layers=24 "
        "heads:num_attention_heads=16 gated:=true"}},
    {"qwen2", vit, stems::patches, {"width:embed_dim=1280 mlp_ratio=4 out_hidden_size:hidden_size=3584", qwen}},
    {"qwen2_5", biased, stems::patches, {qwen2_5, qwen}},
    {"qwen3", vit, stems::qwen3, {qwen3, qwen}},
    {"gemma4", Trait::qk_norm | Trait::sandwich_norms, stems::gemma4, {"depth:num_hidden_layers=16 kv_heads:num_key_value_heads=12 "
        "head_dim=64 gated:=true position_embedding_size=10240"}},
    {"llama4", vit, stems::clip, {"mlp_width:intermediate_size=5632 depth:num_hidden_layers=34 heads:num_attention_heads=16 "
        "image_size=448 patch_size=14 vision_output_dim=7680 projector_input_dim=4096 projector_output_dim=4096"}},
    {"mllama", Trait::mlp_bias | Trait::norm_bias, stems::mllama, {"width:hidden_size=1280 mlp_width:intermediate_size=5120 "
        "depth:num_hidden_layers=32 global_depth:num_global_layers=8 heads:attention_heads=16 image_size=448 patch_size=14 "
        "max_num_tiles=4 vision_output_dim=7680 supported_aspect_ratios=[0,0,0,0,0,0,0,0]"}},
    {"kimi", vit, stems::kimi, {"width:vt_hidden_size,hidden_size=1152 mlp_width:vt_intermediate_size,intermediate_size=4304 "
        "depth:vt_num_hidden_layers,num_hidden_layers=27 heads:vt_num_attention_heads,num_attention_heads=16 patch_size=14 "
        "pos_emb_height:init_pos_emb_height,pos_emb_height=64 pos_emb_width:init_pos_emb_width,pos_emb_width=64 merge_kernel_size=[2,2]"}},
    {"minimax", vit, stems::minimax, {"width:hidden_size=1280 mlp_width:intermediate_size=5120 depth:num_hidden_layers=32 "
        "heads:num_attention_heads=16 patch_size=14 frames:temporal_patch_size=2"}},
};

// The last column declares settings of both the wrapper and its vision_config.
inline constexpr Wrapper wrappers[] = {
    {"gemma3",        "gemma3",        true,  "siglip_vision_model",  projectors::gemma3},
    {"gemma3n",       "gemma3n",       true,  ""},
    {"gemma4",        "gemma4",        true,  "gemma4",               projectors::gemma4},
    {"llava",         "llama",         false, "?clip_vision_model",   projectors::llava, "vision_feature_layer multimodal_projector_bias=true"},
    // transformers would tie these by default, but the published checkpoints that omit the key are untied.
    {"mistral3",      "mistral",       false, "?pixtral",             projectors::mistral3,
        "vision_feature_layer multimodal_projector_bias spatial_merge_size=2"},
    {"aya_vision",    "cohere2",       true,  "?siglip_vision_model", projectors::aya, "downsample_factor=2 alignment_intermediate_size"},
    {"llama4",        "llama4",        false, "llama4",               projectors::llama4},
    {"mllama",        "mllama",        false, "mllama",               projectors::mllama},
    {"qwen2_vl",      "qwen2_vl",      false, "qwen2",                projectors::merger},
    {"qwen2_5_vl",    "qwen2_5_vl",    false, "qwen2_5",              projectors::merger},
    {"exaone4_5",     "exaone4",       false, "qwen2_5",              projectors::merger, "kv_heads:num_key_value_heads=8"},
    {"qwen3_vl",      "qwen3_vl",      false, "qwen3",                projectors::merger, "deepstack_visual_indexes=[8,16,24]"},
    {"qwen3_vl_moe",  "qwen3_vl_moe",  false, "qwen3",                projectors::merger, "deepstack_visual_indexes=[8,16,24]"},
    {"qwen3_5",       "qwen3_5",       false, "qwen3",                projectors::merger},
    {"qwen3_5_moe",   "qwen3_5_moe",   false, "qwen3",                projectors::merger},
    {"qwen4_exp",     "qwen4_exp",     false, "qwen3",                projectors::merger},
    {"kimi_k25",      "kimi_k2",       true,  "kimi",                 projectors::kimi, "projection_hidden_size=1152"},
    {"kimi_k3",       "kimi_k3",       false, ""},
    {"minimax_m3_vl", "minimax_m3_vl", false, "minimax",              projectors::minimax, "projector_hidden_size=6144"},
};
// clang-format on

}  // namespace tower_table

inline const Wrapper* find_wrapper(std::string_view model_type) {
    for (const Wrapper& wrapper : tower_table::wrappers) {
        if (wrapper.model_type == model_type) return &wrapper;
    }
    return nullptr;
}

inline const Encoder* find_encoder(const Wrapper& wrapper, const Json& vision_config) {
    std::string_view name = wrapper.encoder;
    if (starts_with(name, "?")) {
        name = vision_config.contains("model_type") ? text_of(member(vision_config, "model_type")) : name.substr(1);
    }
    for (const Encoder& encoder : tower_table::encoders) {
        if (encoder.name == name) return &encoder;
    }
    return nullptr;
}

// Adds the wrapper's tower to `model`, or marks it as not modelled.
inline void read_tower(const Wrapper* wrapper, const Json& root, ConfigLog& log, Model& model) {
    const Json& config = member(root, "vision_config");
    const Encoder* encoder = wrapper != nullptr && config.is_object() ? find_encoder(*wrapper, config) : nullptr;
    const Json& audio = member(root, "audio_config");
    if (encoder == nullptr || (audio.is_object() && wrapper->model_type != "gemma4")) {
        return model.add(Trait::unmodelled_tower);
    }

    Settings outer(root, log);
    outer.declare(wrapper->settings);
    Settings s(config, log, "vision_config.");
    for (const std::string_view words :
         {wrapper->settings, encoder->settings[0], encoder->settings[1], tower_table::common}) {
        s.declare(words);
    }

    const std::uint32_t width = s.count("width", max_count);
    const std::uint32_t heads = s.count("heads");
    const Width mlp_width{s.declares("mlp_ratio") ? field(lesser(s.real("mlp_ratio") * width, max_width + 1.0))
                                                  : s.count("mlp_width")};
    const LayerRun blocks = layers(
        s.count("depth") + s.amount("global_depth"), encoder->traits,
        gqa(QueryHeads{heads}, KvHeads{s.count_or("kv_heads", heads)}, HeadDim{s.count_or("head_dim", width / heads)}),
        s.flag("gated") ? gated_mlp(mlp_width) : mlp(mlp_width));
    const TowerSite site{s, outer, width, model.hidden};
    Bytes outside_blocks = encoder->stem(site) + wrapper->projector(site);
    if (audio.is_object()) outside_blocks += gemma4_audio_parameters(audio, log, model.hidden);
    model.add(vision_tower(Hidden{width}, blocks, Parameters{value_of(outside_blocks)}));
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
