// Baidu: ERNIE.
#pragma once

#include "kvsize/io/config/families/google.hpp"
#include "kvsize/io/config/families/qwen_towers.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::baidu {

constexpr Family ernie4_5() {
    return decoder("ernie4_5", Vocab{103424}, Hidden{1024}, Width{3072}, Depth{18}, QueryHeads{16}, KvHeads{2},
                   HeadDim{128}, Tokens{131072}, tied, Switch{"use_bias", linear_biases});
}

constexpr Family ernie4_5_moe() {
    Family f = decoder("ernie4_5_moe", Vocab{103424}, Hidden{2560}, Width{12288}, Depth{28}, QueryHeads{20}, KvHeads{4},
                       Tokens{131072}, tied | Trait::balance_parameter | Trait::bare_drafts,
                       Switch{"use_bias", linear_biases | Trait::head_bias});
    f = with_experts(f, {"moe_num_experts", 64, "num_experts"}, Active{6}, Width{1536});
    rename(f.experts.active, "moe_k", "num_experts_per_tok");
    f.experts.shared_count = {"moe_num_shared_experts", 2};
    f.experts.dense_layers = {"moe_layer_start_index", 1};
    f.experts.last_layer = {"moe_layer_end_index"};
    f.experts.period = {"moe_layer_interval", 1};
    f.layers.drafts = {"num_nextn_predict_layers"};
    return f;
}

constexpr VisionEncoder encoder() {
    VisionEncoder e = sized(google::headless_siglip(), Hidden{1152}, Width{4304}, Depth{27}, Heads{16});
    e.patch.fallback = 14;
    e.image.fallback = 384;
    return e;
}

inline Bytes vision_router(const PartSite& p) { return linear(p.hidden, p.layer.mixture.experts); }

// Each layer has as many experts for images as for text, and they are counted as one expert of both widths. Baidu's
// own configs give a value for each kind of input.
inline void adapt_to_two_mixtures(Family& f, ConfigValues& config) {
    constexpr const char* widths = "moe_intermediate_size";
    const std::uint32_t text_width = config.element({widths, 1536}, 0, max_count);
    f.experts.width = fixed(text_width + config.element({widths, 512}, 1, max_count));
    f.experts.shared_width = fixed(text_width * config.amount({"moe_num_shared_experts", 2}, 256));
    f.experts.count = fixed(config.element({"moe_num_experts", 64, "num_experts"}, 0, max_count));
    f.experts.dense_layers = fixed(config.element({"moe_layer_start_index", 1}, 0, max_layers));
}

constexpr Family ernie4_5_vl_moe() {
    Family f = decoder("ernie4_5_vl_moe", Vocab{103424}, Hidden{2560}, Width{12288}, Depth{28}, QueryHeads{20},
                       KvHeads{4}, Tokens{131072}, tied | Trait::balance_parameter, Switch{"use_bias", linear_biases});
    f = with_dense_layers(with_experts(f, {}, Active{6}), {});
    f.other_name = "ernie4_5_moe_vl";
    f.adapt = adapt_to_two_mixtures;
    f.layers.extras = vision_router;
    rename(f.experts.active, "moe_k", "num_experts_per_tok");
    return f;
}

inline constexpr Family families[] = {ernie4_5(), ernie4_5_moe(), like(ernie4_5(), "paddleocr_vl"), ernie4_5_vl_moe()};
inline constexpr Wrapper wrappers[] = {
    wrapper("paddleocr_vl", "paddleocr_vl", encoder(), qwen_towers::merger).with(Tying::by_either),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::baidu
}  // namespace v0_2
}  // namespace kvsize
