// Tencent: Hunyuan.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::tencent {

constexpr Family v1_dense() {
    return decoder("hunyuan_v1_dense", Vocab{290943}, Hidden{4096}, Width{11008}, Depth{32}, QueryHeads{32},
                   Tokens{2048}, Trait::qk_norm, attention_bias);
}

constexpr Family v3() {
    Family f =
        decoder("hy_v3", Vocab{120832}, Hidden{4096}, Width{13312}, Depth{80}, QueryHeads{64}, KvHeads{8}, HeadDim{128},
                Tokens{131072}, Trait::qk_norm | Trait::balance_buffer | Trait::bare_drafts, attention_bias, mlp_bias);
    f = with_experts(f, {"num_experts", 192, "num_local_experts"}, Active{8}, Width{1536});
    f.experts.shared_count = {"num_shared_experts", 1};
    f.layers.drafts = {"num_nextn_predict_layers"};
    f.experts.types = {"mlp_layer_types"};
    f.experts.dense_layers = fixed(1);
    return f;
}

inline constexpr Family families[] = {v1_dense(), v3()};
inline constexpr GgufArchitecture gguf_names[] = {gguf_name("hunyuan-dense", "hunyuan_v1_dense")};
inline constexpr Maker maker{families, gguf_names};

}  // namespace detail::makers::tencent
}  // namespace v0_2
}  // namespace kvsize
