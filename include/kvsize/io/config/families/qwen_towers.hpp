// The vision and audio encoders of Alibaba's Qwen, and others' wrappers of its language models.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::qwen_towers {

inline Bytes plain_stem(const TowerSite& t) { return t.patches(); }
inline Bytes positioned_stem(const TowerSite& t) {
    return t.patches() + t.vectors(1 + t.vision.count({"num_position_embeddings", 2304}));
}

inline Bytes merger_mlp(const TowerSite& t) {
    const std::uint64_t merged = t.width * t.merged_patches();
    return two_linears(merged, merged, t.vision.count_or(t.keys.output_width, t.text_width));
}

inline Bytes merger(const TowerSite& t) {
    return t.vectors(has(t.keys.traits, Trait::norm_bias) ? 2 : 1) + merger_mlp(t);
}

// Qwen3-VL also feeds some blocks into the language model, each through a merger that norms after merging.
inline Bytes deep_mergers(const TowerSite& t) {
    return merger(t) +
           (merger_mlp(t) + t.vectors(2 * t.merged_patches())) * t.vision.length({"deepstack_visual_indexes", 3});
}

constexpr VisionEncoder qwen2_5_encoder() {
    VisionEncoder e;
    e.traits = linear_biases;
    e.mlp_kind = Dense::Kind::gated;
    e.stem = plain_stem;
    e.width.fallback = 3584;
    e.mlp_width.fallback = 3420;
    e.depth = {"depth", 32};
    e.heads = {"num_heads", 16};
    e.channels = {"in_channels", 3};
    e.frames = {"temporal_patch_size", 2};
    e.patch.fallback = 14;
    e.output_width = {"out_hidden_size", 3584};
    return e;
}

constexpr VisionEncoder qwen2_encoder() {
    VisionEncoder e = qwen2_5_encoder();
    e.traits = all_biases;
    e.mlp_kind = plain_mlp;
    e.width = {"embed_dim", 1280};
    e.mlp_ratio = {"mlp_ratio"};
    e.usual_mlp_ratio = 4;
    e.output_width = {"hidden_size", 3584};
    return e;
}

constexpr VisionEncoder qwen3_encoder() {
    VisionEncoder e = sized(qwen2_5_encoder(), Hidden{1152}, Width{4304}, Depth{27}, Heads{16});
    e.traits = all_biases;
    e.mlp_kind = plain_mlp;
    e.stem = positioned_stem;
    e.patch.fallback = 16;
    return e;
}

constexpr VisionEncoder qwen4_encoder() {
    VisionEncoder e = qwen3_encoder();
    e.output_width.fallback = 2048;
    return e;
}

inline constexpr Key audio_width{"d_model", 1280};
inline constexpr Key audio_bands{"num_mel_bins", 128};
inline constexpr Key audio_output{"output_dim", 3584};

// Whisper's blocks, a last norm and a projection to the language model.
inline Bytes audio_blocks(const TowerSite& t, bool key_bias) {
    const std::uint64_t width = t.audio.count(audio_width);
    const Bytes block = linear(width, width) * 3 + linear(width, width, key_bias) + Bytes{4 * width} +
                        two_linears(width, t.audio.count({"encoder_ffn_dim", 5120}), width);
    return block * t.audio.count({"encoder_layers", 32}) + Bytes{2 * width} +
           linear(width, t.audio.count(audio_output));
}

// Two convolutions over three frames, and the embeddings that mark a sound's start and end.
inline Bytes qwen2_5_audio(const TowerSite& t) {
    const std::uint64_t width = t.audio.count(audio_width);
    return audio_blocks(t, false) + linear(std::uint64_t{3} * t.audio.count(audio_bands), width) +
           linear(3 * width, width) + Bytes{2} * t.audio.count(audio_output);
}

// Three 3 x 3 convolutions that each halve the bands, a projection of what is left, and one more linear layer.
inline Bytes qwen3_audio(const TowerSite& t) {
    const std::uint64_t width = t.audio.count(audio_width);
    const std::uint64_t channels = t.audio.count({"downsample_hidden_size", 480});
    return audio_blocks(t, true) + linear(9, channels) + linear(9 * channels, channels) * 2 +
           linear(channels * divide_up(t.audio.count(audio_bands), 8), width, false) + linear(width, width);
}

inline constexpr Wrapper wrappers[] = {
    wrapper("qwen2_vl", "qwen2_vl", qwen2_encoder(), merger).with(Tying::by_either),
    wrapper("qwen2_5_vl", "qwen2_5_vl", qwen2_5_encoder(), merger).with(Tying::by_either),
    wrapper("qwen3_vl", "qwen3_vl", qwen3_encoder(), deep_mergers),
    wrapper("qwen3_vl_moe", "qwen3_vl_moe", qwen3_encoder(), deep_mergers),
    wrapper("qwen3_5", "qwen3_5", qwen3_encoder(), merger),
    wrapper("qwen3_5_moe", "qwen3_5_moe", qwen3_encoder(), merger),
    wrapper("qwen4_exp", "qwen4_exp", qwen3_encoder(), merger),
    wrapper("qwen4", "qwen4", qwen4_encoder(), merger),
    wrapper("qwen4_moe", "qwen4_moe", qwen4_encoder(), merger),
    wrapper("qwen2_5_omni_thinker", "qwen2_5_omni", qwen2_5_encoder(), merger).with_audio(qwen2_5_audio),
    wrapper("qwen3_omni_moe_thinker", "qwen3_omni_moe", qwen3_encoder(), deep_mergers).with_audio(qwen3_audio),
    wrapper("ovis2", "qwen2").with_any_parts(),
    wrapper("moss_transcribe_diarize", "qwen3").with(Tying::tied_by_default).with_any_text(),
};
inline constexpr Maker maker{{}, wrappers};

}  // namespace detail::makers::qwen_towers
}  // namespace v0_2
}  // namespace kvsize
