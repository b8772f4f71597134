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

inline constexpr Family families[] = {ernie4_5(), ernie4_5_moe(), like(ernie4_5(), "paddleocr_vl")};
inline constexpr Wrapper wrappers[] = {
    wrapper("paddleocr_vl", "paddleocr_vl", encoder(), qwen_towers::merger).with(Tying::by_either),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::baidu
}  // namespace v0_2
}  // namespace kvsize
