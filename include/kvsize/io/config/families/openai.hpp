// OpenAI: GPT-2, gpt-oss and CLIP.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::openai {

constexpr Family with_gpt2_names(Family f) {
    rename(f.hidden, "n_embd", "hidden_size");
    rename(f.depth, "n_layer", "num_hidden_layers");
    rename(f.heads.query, "n_head", "num_attention_heads");
    rename(f.context, "n_positions", "max_position_embeddings");
    rename(f.mlp.width, "n_inner");
    return classic(f);
}

constexpr Family gpt2() {
    Family f = with_gpt2_names(decoder("gpt2", Vocab{50257}, Hidden{768}, Depth{12}, QueryHeads{12}, Tokens{1024},
                                       tied | all_biases | Trait::fused_qkv));
    f.other_name = "gpt-sw3";
    f.extras.learned_positions = true;
    f.extras.unsupported = {"add_cross_attention"};
    return f;
}

constexpr Family gpt_oss() {
    Family f =
        decoder("gpt_oss", Vocab{201088}, Hidden{2880}, Width{2880}, Depth{36}, QueryHeads{64}, KvHeads{8}, HeadDim{64},
                Tokens{131072}, attention_biases | Trait::sinks | Trait::expert_bias, attention_bias);
    f = with_windows(f, Tokens{128}, fixed(2));
    return with_experts(f, {"num_local_experts", 128, "num_experts"}, Active{4});
}

// Patches, positions, a class token and two layer norms.
inline Bytes clip_stem(const TowerSite& t) { return t.patches() + t.vectors(t.positions() + 6); }

constexpr VisionEncoder clip() {
    VisionEncoder e;
    e.name = "clip_vision_model";
    e.traits = all_biases;
    e.stem = clip_stem;
    e.patch.fallback = 32;
    return e;
}

inline constexpr Family families[] = {gpt2(), gpt_oss()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::openai
}  // namespace v0_2
}  // namespace kvsize
