// StepFun.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::stepfun {

constexpr Family step3p5() {
    Family f = decoder(
        "step3p5", Vocab{128815}, Hidden{4096}, Width{11264}, Depth{45}, QueryHeads{64}, HeadDim{128}, Tokens{128000},
        Trait::qk_norm | Trait::head_gate | Trait::balance_buffer | Trait::windowed_drafts, attention_bias, mlp_bias);
    f.layers.pattern = Pattern::all_full;
    f.layers.drafts = {"num_nextn_predict_layers"};
    f.heads.kv = {"num_attention_groups", 8, "num_key_value_heads"};
    f.heads.query_in_windows = {"num_sliding_attention_heads", 0, "attention_other_setting.num_attention_heads"};
    f = with_experts(f, {"moe_num_experts", 288, "n_routed_experts"}, Active{8}, Width{1280});
    f = with_dense_layers(f, fixed(3));
    rename(f.experts.active, "moe_top_k", "num_experts_per_tok");
    f.experts.shared_width = {"share_expert_dims", 1280, "share_expert_dim"};
    f.experts.listed = {"moe_layers_enum"};
    f.experts.flags = {"moe_layer_freq"};
    return f;
}

// Patches, positions, a layer norm, two scales in each block, and two 3 x 3 convolutions that each double the width.
inline Bytes stem(const TowerSite& t) {
    return t.patches() + t.vectors(t.positions() + 2 + 2 * t.blocks()) + linear(9 * t.width, 2 * t.width) +
           linear(18 * t.width, 4 * t.width);
}

inline Bytes projector(const TowerSite& t) {
    return linear(4 * t.width, t.text_width, t.wrapper.flag({"projector_bias"}));
}

constexpr VisionEncoder encoder() {
    VisionEncoder e;
    e.traits = all_biases;
    e.stem = stem;
    e.width = {"width", 1536, "hidden_size"};
    e.depth = {"layers", 47, "num_hidden_layers"};
    e.heads = {"heads", 16, "num_attention_heads"};
    e.mlp_ratio = {"mlp_ratio"};
    e.usual_mlp_ratio = 8960.0 / 1536;
    e.patch.fallback = 14;
    e.image.fallback = 728;
    return e;
}

inline constexpr Family families[] = {step3p5()};
inline constexpr Wrapper wrappers[] = {
    wrapper("step3p7", "step3p5", encoder(), projector),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::stepfun
}  // namespace v0_2
}  // namespace kvsize
