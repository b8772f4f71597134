// LG AI Research: EXAONE.
#pragma once

#include "kvsize/io/config/families/qwen.hpp"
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
    VisionEncoder e = qwen::qwen2_5_encoder();
    e.kv_heads = {"num_key_value_heads", 8};
    return e;
}

inline constexpr Family families[] = {exaone(), exaone4()};
inline constexpr GgufArchitecture gguf_names[] = {
    gguf_name("exaone", "exaone"),
    gguf_name("exaone4", "exaone4").with(Windows::periodic, 4),
};
inline constexpr Wrapper wrappers[] = {wrapper("exaone4_5", "exaone4", encoder(), qwen::merger)};
inline constexpr Maker maker{families, gguf_names, wrappers};

}  // namespace detail::makers::lg
}  // namespace v0_2
}  // namespace kvsize
