// Makers of one family each, without experts.
#pragma once

#include "kvsize/io/config/families/eleutherai.hpp"
#include "kvsize/io/config/families/mistral.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::others {

// Swiss AI.
constexpr Family apertus() {
    return like(mistral::seven_b(), "apertus", Vocab{131072}, KvHeads{}, Tokens{65536}, plain_mlp,
                Trait::qk_norm | Trait::learned_activation, attention_bias);
}

// Salesforce.
constexpr Family codegen() { return like(eleutherai::gptj(), "codegen", Trait::fused_qkv); }

// MosaicML.
constexpr Family mpt() {
    Family f = classic(decoder("mpt", Vocab{50368}, tied | Trait::fused_qkv));
    f.hidden = {"d_model", 2048, "hidden_size"};
    f.depth = {"n_layers", 24, "num_hidden_layers"};
    f.heads.query = {"n_heads", 16, "num_attention_heads"};
    f.context = {"max_seq_len", 2048};
    f.mlp.width = {};
    return f;
}

// Stability AI.
constexpr Family stablelm() {
    Family f = decoder("stablelm", Vocab{50304}, Hidden{2560}, Width{6912}, Depth{32}, QueryHeads{32}, KvHeads{32},
                       Tokens{4096}, Trait::norm_bias);
    f.add(Switch{"use_qkv_bias", Trait::qkv_bias});
    f.add(Switch{"qk_layernorm", Trait::full_qk_norm});
    f.add(Switch{"use_parallel_residual", Trait::parallel_block});
    f.heads.dim = {};
    return f;
}

inline constexpr Family families[] = {apertus(), codegen(), mpt(), stablelm()};
inline constexpr GgufArchitecture gguf_names[] = {
    gguf_name("apertus", "apertus"),
    gguf_name("mpt", "mpt"),
    gguf_name("stablelm", "stablelm"),
};
inline constexpr Maker maker{families, gguf_names};

}  // namespace detail::makers::others
}  // namespace v0_2
}  // namespace kvsize
