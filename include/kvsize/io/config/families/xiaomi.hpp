// Xiaomi: MiMo.
#pragma once

#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::xiaomi {

constexpr Family v2_flash() {
    Family f = decoder("mimo_v2_flash", Vocab{152576}, Hidden{4096}, Width{16384}, Depth{48}, QueryHeads{64},
                       KvHeads{4}, HeadDim{192}, Tokens{131072},
                       Trait::balance_buffer | Trait::bare_drafts | Trait::windowed_drafts, input_bias);
    f = with_windows(f, Tokens{129}, fixed(6));
    f.window.earlier_tokens = {"sliding_window_size"};
    f.layers.pattern = Pattern::first_and_periodic;
    f.layers.drafts = {"num_nextn_predict_layers", 1};
    f.heads.rule = HeadKeys::Kv::twice_in_windows;
    f.heads.value_dim = {"v_head_dim", 128};
    f = deepseek::with_shared_expert(f, Experts{256}, Active{8}, Width{2048});
    f.experts.shared_count = {};
    f.experts.types = {"mlp_layer_types"};
    f.experts.dense_layers = fixed(1);
    return f;
}

inline constexpr Family families[] = {v2_flash()};
inline constexpr GgufArchitecture gguf_names[] = {gguf_name("mimo2", "mimo_v2_flash").with(Windows::by_array)};
inline constexpr Maker maker{families, gguf_names};

}  // namespace detail::makers::xiaomi
}  // namespace v0_2
}  // namespace kvsize
