// LG AI Research: EXAONE.
#pragma once

#include "kvsize/io/config/families/qwen_towers.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::lg {

constexpr Family exaone() {
    Family f = decoder("exaone", Vocab{102400}, Hidden{4096}, Width{14336}, Depth{32}, QueryHeads{32}, KvHeads{8},
                       Tokens{4096}, attention_bias, mlp_bias);
    rename(f.depth, "num_layers", "num_hidden_layers");
    return f;
}

constexpr Family exaone4() {
    Family f = decoder("exaone4", Vocab{102400}, Hidden{4096}, Width{16384}, Depth{32}, QueryHeads{32}, KvHeads{32},
                       Tokens{2048}, Trait::qk_norm | Trait::bare_drafts | Trait::windowed_drafts);
    f.layers.drafts = {"num_nextn_predict_layers"};
    return with_windows(f, Tokens{4096}, {"sliding_window_pattern", 4});
}

constexpr VisionEncoder encoder() {
    VisionEncoder e = qwen_towers::qwen2_5_encoder();
    e.kv_heads = {"num_key_value_heads", 8};
    return e;
}

constexpr Family exaone_moe() {
    Family f =
        with_experts(like(exaone4(), "exaone_moe", Trait::balance_buffer), {"num_experts", 64}, Active{8}, Width{1024});
    f.experts.shared_count = {"num_shared_experts", 1};
    return with_dense_layers(f, {"first_k_dense_replace", 1});
}

inline constexpr Family families[] = {exaone(), exaone4(), exaone_moe()};
inline constexpr Wrapper wrappers[] = {wrapper("exaone4_5", "exaone4", encoder(), qwen_towers::merger)};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::lg
}  // namespace v0_2
}  // namespace kvsize
