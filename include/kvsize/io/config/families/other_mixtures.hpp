// Makers of one family each, with experts.
#pragma once

#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::other_mixtures {

// RedNote.
constexpr Family dots1() {
    Family f = decoder("dots1", Vocab{152064}, Hidden{4608}, Width{10944}, Depth{62}, QueryHeads{32}, KvHeads{32},
                       Tokens{2048}, Trait::qk_norm | Trait::balance_buffer, attention_bias);
    f = deepseek::with_shared_expert(f, Experts{}, Active{}, Width{1408});
    f.experts.shared_count.fallback = 0;
    f.experts.dense_layers = deepseek::first_dense_layers(0);
    f.layers.pattern = Pattern::late_windows;
    f.layers.threshold = {"max_window_layers", 62};
    f.window.size.fallback = 4096;
    return f;
}

// Poolside.
constexpr Family laguna() {
    Family f = decoder("laguna", Vocab{100352}, Hidden{2048}, Width{8192}, Depth{40}, QueryHeads{48}, KvHeads{8},
                       HeadDim{128}, Tokens{131072}, Trait::qk_norm | Trait::balance_parameter, attention_bias);
    f = with_experts(f, {"num_experts", 256}, Active{8}, Width{512});
    f.experts.shared_width = {"shared_expert_intermediate_size", 512};
    f.experts.types = {"mlp_layer_types"};
    f.experts.dense_layers = fixed(1);
    f.layers.pattern = Pattern::all_full;
    f.window.size.fallback = 512;
    f.heads.query_by_layer = {"num_attention_heads_per_layer"};
    f.heads.gating = {"gating", true};
    return f;
}

// Upstage.
constexpr Family solar_open() {
    const Family f = decoder("solar_open", Vocab{196608}, Hidden{4096}, Depth{48}, QueryHeads{64}, KvHeads{8},
                             HeadDim{128}, Tokens{131072}, Trait::balance_buffer, input_bias);
    return deepseek::with_shared_expert(f, Experts{128}, Active{8}, Width{1280});
}

inline constexpr Family families[] = {dots1(), laguna(), solar_open()};
inline constexpr GgufArchitecture gguf_names[] = {gguf_name("dots1", "dots1")};
inline constexpr Maker maker{families, gguf_names};

}  // namespace detail::makers::other_mixtures
}  // namespace v0_2
}  // namespace kvsize
