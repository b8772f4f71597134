// Xiaomi: MiMo.
#pragma once

#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/families/qwen.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::xiaomi {

constexpr Family v2_flash() {
    Family f = decoder("mimo_v2_flash", Vocab{152576}, Hidden{4096}, Width{16384}, Depth{48}, QueryHeads{64},
                       KvHeads{4}, HeadDim{192}, Tokens{131072},
                       Trait::balance_buffer | Trait::bare_drafts | Trait::windowed_drafts, input_bias);
    f = with_windows(f, Tokens{129}, fixed(6), Pattern::first_and_periodic);
    f.window.earlier_tokens = {"sliding_window_size"};
    f.layers.drafts = {"num_nextn_predict_layers", 1};
    f.heads.rule = HeadKeys::Kv::twice_in_windows;
    f.heads.sinks_in_windows = fixed(1);
    f.heads.value_dim = {"v_head_dim", 128};
    f = deepseek::with_shared_expert(f, Experts{256}, Active{8}, Width{2048});
    f.experts.shared_count = {};
    return with_dense_layers(f, fixed(1));
}

// These two bring their own code, and follow vLLM's.
constexpr Family v2() {
    Family f = like(without_default_sizes(v2_flash()), "mimo_v2");
    f.layers.pattern = Pattern::flagged_windows;
    f.layers.listed = {"hybrid_layer_pattern"};
    f.window.size.fallback = 0;
    f.heads.rule = HeadKeys::Kv::counted;
    f.heads.query_in_windows = {"swa_num_attention_heads"};
    f.heads.kv_in_windows = {"swa_num_key_value_heads"};
    f.heads.dim_in_windows = {"swa_head_dim"};
    f.heads.value_dim_in_windows = {"swa_v_head_dim"};
    f.heads.sinks_in_windows = {"add_swa_attention_sink_bias"};
    f.experts.flags = {"moe_layer_freq"};
    return f;
}

constexpr Family mimo() {
    Family f = like(qwen::qwen2(), "mimo", Trait::bare_drafts);
    f.layers.drafts = {"num_nextn_predict_layers"};
    return f;
}

inline constexpr Family families[] = {v2_flash(), v2(), mimo()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::xiaomi
}  // namespace v0_2
}  // namespace kvsize
