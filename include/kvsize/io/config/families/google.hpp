// Google: Gemma and SigLIP.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::google {

constexpr Family gemma() {
    return decoder("gemma", Vocab{256000}, Hidden{3072}, Width{24576}, Depth{28}, QueryHeads{16}, KvHeads{16},
                   HeadDim{256}, Tokens{8192}, tied, attention_bias);
}

constexpr Family gemma2() {
    const Family f =
        like(gemma(), "gemma2", Hidden{2304}, Width{9216}, Depth{26}, QueryHeads{8}, KvHeads{4}, Trait::sandwich_norms);
    return with_windows(f, Tokens{4096}, fixed(2));
}

constexpr Family gemma3() {
    Family f = like(gemma2(), "gemma3", Vocab{262208}, Tokens{131072}, Trait::qk_norm);
    f.layers.period = {"sliding_window_pattern", 6};
    f.window.both_ways = {"use_bidirectional_attention"};
    return f;
}

constexpr Family with_layer_inputs(Family f) {
    f.extras.layer_input_vocab = {"vocab_size_per_layer_input", 262144};
    f.extras.layer_input_width = {"hidden_size_per_layer_input", 256};
    return f;
}

constexpr Family gemma3n() {
    Family f = like(gemma2(), "gemma3n", Vocab{262400}, Hidden{2048}, Width{16384}, Depth{35}, KvHeads{2},
                    Tokens{32768}, Trait::qk_norm);
    f = with_layer_inputs(with_windows(f, Tokens{512}, fixed(5)));
    f.layers.sharing = {"num_kv_shared_layers", 15};
    f.extras.altup_streams = {"altup_num_inputs", 4};
    f.extras.laurel_rank = {"laurel_rank", 64};
    return f;
}

constexpr Family gemma4() {
    Family f = like(gemma3(), "gemma4", Vocab{262144}, Depth{30}, Trait::scaled_router);
    f = with_layer_inputs(with_windows(f, Tokens{512}, fixed(6)));
    f.layers.last_is_full = true;
    f.layers.sharing = {"num_kv_shared_layers"};
    f.heads.rule = HeadKeys::Kv::wide_in_full;
    f.mlp.doubled_when_sharing = {"use_double_wide_mlp"};
    f.experts.in = ExpertKeys::In::beside_mlp;
    f.experts.enabled = {"enable_moe_block"};
    f.experts.count = {"num_experts"};
    f.experts.active = {"top_k_experts"};
    f.experts.width = {"moe_intermediate_size"};
    return f;
}

// Patches with a bias, positions and a layer norm.
inline Bytes headless_stem(const TowerSite& t) { return t.patches() + t.vectors(t.positions() + 3); }

// A head that pools by attention, if the config keeps it.
inline Bytes pooling_head(const TowerSite& t) {
    if (!t.vision.flag(yes_no("vision_use_head", true))) return {};
    return t.vectors(3) + linear(t.width, t.width) * 4 +
           two_linears(t.width, t.vision.count(t.keys.mlp_width), t.width);
}

inline Bytes siglip_stem(const TowerSite& t) { return headless_stem(t) + pooling_head(t); }

constexpr VisionEncoder siglip() {
    VisionEncoder e;
    e.name = "siglip_vision_model";
    e.traits = all_biases;
    e.stem = siglip_stem;
    return e;
}

// As other makers build it into their own classes.
constexpr VisionEncoder headless_siglip() {
    VisionEncoder e = siglip();
    e.stem = headless_stem;
    return e;
}

inline Bytes paligemma_projector(const TowerSite& t) {
    return linear(t.width, t.wrapper.count({"projection_dim", 2048}));
}

inline Bytes gemma3_projector(const TowerSite& t) { return t.vectors(t.text_width + 1); }
inline Bytes gemma4_projector(const TowerSite& t) { return t.vectors(t.text_width); }
inline Bytes gemma4_stem(const TowerSite& t) {
    return t.patches() + t.vectors(2) * t.vision.count({"position_embedding_size", 10240});
}

// A conformer between two strided convolutions and a projector.
inline Bytes gemma4_audio(const TowerSite& t) {
    ConfigValues& audio = t.audio;
    const std::uint64_t width = audio.count({"hidden_size", 1024}, max_count);
    const std::uint64_t heads = audio.count({"num_attention_heads", 8});
    const std::uint64_t head_dim = width / heads;
    const std::uint64_t first = audio.element({"subsampling_conv_channels", 128}, 0, max_count);
    const std::uint64_t second = audio.element({"subsampling_conv_channels", 32}, 1, max_count);

    const std::uint64_t feed_forward = 2 * width * (4 * width) + 2 * width;
    const std::uint64_t attention = 4 * width * heads * head_dim + width * width + head_dim;  // with relative keys
    const std::uint64_t convolution = 3 * width * width + width * audio.count({"conv_kernel_size", 5}) + 2 * width;
    const std::uint64_t block = 2 * feed_forward + attention + convolution + 3 * width;
    // Two 3 x 3 convolutions, each with a norm.
    const std::uint64_t stem = (9 + 1) * first + (9 * first + 1) * second + first / 4 * second * width;
    const Bytes projector = Bytes{width + 1 + t.text_width} * audio.count({"output_proj_dims", 1536});
    return Bytes{stem} + Bytes{block} * audio.count({"num_hidden_layers", 12}, max_layers) + projector;
}

constexpr Wrapper gemma4_wrapper() {
    VisionEncoder e;
    e.traits = Trait::qk_norm | Trait::sandwich_norms;
    e.mlp_kind = Dense::Kind::gated;
    e.stem = gemma4_stem;
    e.channels = fixed(3);
    e.depth.fallback = 16;
    e.kv_heads = {"num_key_value_heads", 12};
    e.head_dim = {"head_dim", 64};
    return wrapper("gemma4", "gemma4", e, gemma4_projector).with(Tying::tied_by_default).with_audio(gemma4_audio);
}

constexpr Family gemma4_unified() {
    Family f = like(gemma4(), "gemma4_unified", Tokens{262144});
    f.window.size.fallback = 1024;
    f.experts = {};
    f.extras = {};
    return f;
}

constexpr Family vaultgemma() {
    Family f = like(gemma2(), "vaultgemma");
    f.traits = tied;
    return f;
}

// Gemma 4 12B has no encoders: it norms and projects pooled patches, and audio frames as they are.
inline Bytes unified_stem(const TowerSite& t) {
    const std::uint64_t side = t.factor(t.keys.patch) * t.factor({"pooling_kernel_size", 3});
    const std::uint64_t patch = 3 * side * side;
    return Bytes{2 * patch} + t.vectors(patch + 5) + t.vectors(2) * t.vision.count({"mm_posemb_size", 1120});
}
inline Bytes unified_projector(const TowerSite& t) {
    return Bytes{t.text_width} * t.vision.count({"output_proj_dims", 3840});
}
inline Bytes unified_audio(const TowerSite& t) { return Bytes{t.text_width} * t.audio.count({"audio_embed_dim", 640}); }

constexpr Wrapper unified_wrapper() {
    VisionEncoder e;
    e.stem = unified_stem;
    e.width = {"mm_embed_dim", 3840};
    e.depth = {};
    return wrapper("gemma4_unified", "gemma4_unified", e, unified_projector)
        .with(Tying::tied_by_default)
        .with_audio(unified_audio);
}

inline constexpr Family families[] = {gemma(), gemma2(), gemma3(), gemma3n(), gemma4(), gemma4_unified(), vaultgemma()};
inline constexpr Wrapper wrappers[] = {
    wrapper("gemma3", "gemma3", siglip(), gemma3_projector).with(Tying::tied_by_default),
    wrapper("gemma3n", "gemma3n").with(Tying::tied_by_default),
    gemma4_wrapper(),
    unified_wrapper(),
    wrapper("paligemma", "gemma", siglip(), paligemma_projector).with(Tying::tied_by_default).with_any_parts(),
    wrapper("gemma4_assistant", "gemma4").with(Tying::tied_by_default),
    wrapper("gemma4_unified_assistant", "gemma4_unified").with(Tying::tied_by_default),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::google
}  // namespace v0_2
}  // namespace kvsize
