// Hugging Face, and the BigScience and BigCode collaborations that it led.
#pragma once

#include "kvsize/io/config/families/google.hpp"
#include "kvsize/io/config/families/meta.hpp"
#include "kvsize/io/config/families/openai.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::hugging_face {

constexpr Family bloom() {
    Family f = classic(decoder("bloom", Vocab{250880}, tied | all_biases | Trait::fused_qkv | Trait::embedding_norm));
    f.hidden = {"n_embed", 64, "hidden_size"};
    f.depth = {"n_layer", 2, "num_hidden_layers"};
    f.heads.query = {"n_head", 8, "num_attention_heads"};
    f.mlp.width = {};
    return f;
}

constexpr Family gpt_bigcode() {
    Family f = like(openai::gpt2(), "gpt_bigcode");
    f.heads.rule = HeadKeys::Kv::multi_query;
    f.heads.grouped = yes_no("multi_query", true);
    return f;
}

constexpr Family starcoder2() {
    return decoder("starcoder2", Vocab{49152}, Hidden{3072}, Width{12288}, Depth{30}, QueryHeads{24}, KvHeads{2},
                   Tokens{4096}, plain_mlp, tied | all_biases, Switch{"use_bias", linear_biases});
}

constexpr Family smollm3() {
    Family f = like(meta::llama(), "smollm3", Vocab{128256}, Hidden{2048}, Depth{36}, QueryHeads{16}, KvHeads{4},
                    Tokens{32768}, tied);
    f.layers.pattern = Pattern::windows_without_rope;
    return f;
}

inline Bytes connector(const TowerSite& t) {
    const std::uint64_t side = t.wrapper.count({"scale_factor", 2}, 1024);
    return linear(t.width * side * side, t.text_width, false);
}

constexpr Wrapper idefics(const char* name) {
    VisionEncoder e = sized(google::headless_siglip(), Hidden{1152}, Width{3072}, Depth{12}, Heads{16});
    e.patch.fallback = 32;
    return wrapper(name, "llama", e, connector).with_any_text();
}

inline constexpr Family families[] = {bloom(), gpt_bigcode(), starcoder2(), smollm3()};
inline constexpr Wrapper wrappers[] = {
    idefics("idefics3"),
    idefics("smolvlm"),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::hugging_face
}  // namespace v0_2
}  // namespace kvsize
