// Makers of one family each, without experts.
#pragma once

#include <cmath>

#include "kvsize/io/config/families/eleutherai.hpp"
#include "kvsize/io/config/families/meta.hpp"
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

// Adept.
constexpr Family persimmon() {
    return classic(decoder("persimmon", Vocab{262144}, Hidden{4096}, Width{16384}, Depth{36}, QueryHeads{64},
                           Tokens{16384}, all_biases | Trait::fused_qkv | Trait::qk_norm,
                           Switch{"qk_layernorm", Trait::qk_norm}));
}

// ByteDance.
constexpr Family seed_oss() {
    return decoder("seed_oss", Vocab{155136}, Hidden{4096}, Width{27648}, Depth{64}, QueryHeads{80}, KvHeads{8},
                   HeadDim{128}, Tokens{524288}, Trait::qkv_bias, input_bias, mlp_bias,
                   Switch{"attention_out_bias", Trait::output_bias});
}

// Four vectors weigh the difference between two attention maps.
inline Bytes lambdas(const PartSite& p) { return Bytes{4} * p.layer.attention.key_dim; }

constexpr Family diffllama() {
    Family f = decoder("diffllama", Vocab{32000}, Hidden{2048}, Width{8192}, Depth{16}, QueryHeads{32}, Tokens{2048},
                       attention_bias);
    f.layers.extras = lambdas;
    return f;
}

// Inception.
constexpr Family jais2() {
    return like(meta::llama(), "jais2", Vocab{150272}, Hidden{3328}, Width{26624}, QueryHeads{26}, Tokens{8192},
                plain_mlp, all_biases);
}

// IQuest.
constexpr Family iquestcoder() {
    return like(meta::llama(), "iquestcoder", Vocab{76800}, Hidden{5120}, Width{27648}, Depth{80}, QueryHeads{40},
                KvHeads{8}, HeadDim{128}, Tokens{131072});
}

// Kyutai.
constexpr Family helium() {
    Family f = decoder("helium", Vocab{48000}, Hidden{2560}, Width{7040}, Depth{24}, QueryHeads{20}, KvHeads{20},
                       Tokens{4096}, input_bias, mlp_bias);
    f.heads.dim = {};
    return f;
}

constexpr Family nanochat() {
    return decoder("nanochat", Vocab{50304}, Hidden{768}, Width{8192}, Depth{12}, QueryHeads{6}, Tokens{2048},
                   plain_mlp, Trait::weightless_norms, attention_bias);
}

// Naver.
constexpr Family hyperclovax() {
    return like(meta::llama(), "hyperclovax", Trait::sandwich_norms, Switch{"use_post_norm", Trait::sandwich_norms});
}

constexpr Family apertus1p5() {
    Family f = like(apertus(), "apertus1p5", Vocab{266752});
    f.extras.output_vocab = {"output_vocab_size"};
    return f;
}

// Salesforce.
constexpr Family ctrl() {
    Family f = openai::with_gpt2_names(decoder("ctrl", Vocab{246534}, Hidden{1280}, Depth{48}, QueryHeads{16},
                                               Tokens{256}, tied | all_biases | Trait::head_bias));
    f.mlp.width = {"dff", 8192};
    return f;
}

// BAAI.
constexpr Family emu3() { return like(meta::llama(), "emu3", Vocab{184622}, Width{14336}, KvHeads{8}, Tokens{9216}); }

// Attention learns its mask from the values, and each residual has a scale. Its experts are single neurons, which
// are looked up by two keys.
inline Bytes doge_parts(const PartSite& p) {
    const Attention& a = p.layer.attention;
    const Bytes mask = linear(a.value_row(), a.kv_heads, p.config.flag({attention_bias.key})) + Bytes{a.kv_heads};
    const std::uint64_t experts = p.config.flag({"is_moe"}) ? p.config.count({"num_experts", 16384}) : 0;
    const auto keys = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(experts)));
    return mask + p.vectors(2 + 2 * keys + 2 * experts);
}

// SmallDoge.
constexpr Family doge() {
    Family f = like(meta::llama(), "doge", Vocab{32768}, Hidden{1024}, Width{2048}, QueryHeads{8}, Trait::qk_norm);
    f.layers.extras = doge_parts;
    return f;
}

inline constexpr Family families[] = {apertus(),     codegen(),    mpt(),   stablelm(),    persimmon(),

                                      seed_oss(),    diffllama(),  jais2(), iquestcoder(), helium(),    nanochat(),
                                      hyperclovax(), apertus1p5(), ctrl(),  emu3(),        doge()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::others
}  // namespace v0_2
}  // namespace kvsize
