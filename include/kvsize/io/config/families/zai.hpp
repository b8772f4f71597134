// Z.ai: GLM.
#pragma once

#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/families/moonshot.hpp"
#include "kvsize/io/config/families/qwen_towers.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::zai {

// It brings its own code, so the file must say everything.
constexpr Family chatglm() {
    Family f = decoder("chatglm", Trait::fused_qkv | Trait::fused_gate_up, Switch{"add_qkv_bias", Trait::qkv_bias},
                       Switch{"add_bias_linear", linear_biases});
    f.vocab = {"padded_vocab_size"};
    f.depth = {"num_layers"};
    f.context = {"seq_length"};
    f.mlp.width = {"ffn_hidden_size"};
    f.heads.dim = {"kv_channels"};
    f.heads.rule = HeadKeys::Kv::counted_if;
    f.heads.grouped = {"multi_query_attention"};
    f.heads.kv = {"multi_query_group_num", 1};
    return f;
}

constexpr Family glm() {
    return decoder("glm", Vocab{151552}, Hidden{4096}, Width{13696}, Depth{40}, QueryHeads{32}, KvHeads{2},
                   HeadDim{128}, Tokens{131072}, Trait::qkv_bias | Trait::fused_gate_up, input_bias);
}

constexpr Family glm4() { return like(glm(), "glm4", Trait::sandwich_norms); }

constexpr Family glm4_moe_structure() {
    Family f = decoder("", Vocab{151552}, Hidden{4096}, Width{10944}, Depth{46}, QueryHeads{96}, KvHeads{8},
                       Tokens{131072}, Trait::balance_buffer, input_bias);
    f = deepseek::with_shared_expert(f, Experts{128}, Active{8}, Width{1408});
    f.experts.dense_layers = deepseek::first_dense_layers(1);
    f.layers.drafts = deepseek::draft_layers;
    return f;
}

constexpr Family glm4_moe() { return like(glm4_moe_structure(), "glm4_moe", use_qk_norm); }

constexpr Family with_wide_latent_heads(Family f, QueryRank query) {
    f.latent.query_rank.fallback = field(query);
    f.latent.plain_dim.fallback = 192;
    f.latent.value_dim.fallback = 256;
    return f;
}

constexpr Family glm4_moe_lite() {
    Family f = like(deepseek::v3_structure(), "glm4_moe_lite", Vocab{154880}, Hidden{2048}, Width{10240}, Depth{47},
                    QueryHeads{20}, Tokens{202752});
    f = deepseek::with_shared_expert(f, Experts{64}, Active{4}, Width{1536});
    f = with_dense_layers(f, fixed(1));
    return with_wide_latent_heads(f, QueryRank{768});
}

constexpr Family glm_moe_dsa() {
    Family f = like(deepseek::v32(), "glm_moe_dsa", Vocab{154880}, Hidden{6144}, Width{12288}, Depth{78},
                    QueryHeads{64}, Tokens{202752});
    return with_wide_latent_heads(deepseek::with_shared_indexers(f), QueryRank{2048});
}

constexpr Family glm4v() {
    Family f = decoder("glm4v", Vocab{151552}, Hidden{4096}, Width{13696}, Depth{40}, QueryHeads{32}, KvHeads{2},
                       Tokens{32768}, Trait::qkv_bias | Trait::fused_gate_up | Trait::sandwich_norms);
    f.heads.dim = {};
    return f;
}

constexpr Family glm_ocr() {
    return decoder("glm_ocr", Vocab{59392}, Hidden{1024}, Width{4096}, Depth{16}, QueryHeads{16}, KvHeads{8},
                   Tokens{131072}, Trait::fused_gate_up | Trait::sandwich_norms);
}

constexpr Family glm4v_moe() {
    return like(glm4_moe_structure(), "glm4v_moe", Vocab{151424}, Tokens{65536}, Trait::qkv_bias);
}

constexpr Family glm5_next() {
    Family f = like(glm_moe_dsa(), "glm5_next", Hidden{4096}, Depth{45}, Tokens{1048576}, Trait::averaged_streams);
    f = with_dense_layers(moonshot::with_kimi_delta(f, Heads{64}), fixed(3));
    f.experts.count = {"n_routed_experts", 288, "num_local_experts"};
    f.layers.pattern = Pattern::periodic_attention;
    f.layers.period = fixed(4);
    f.latent.query_rank.fallback = 1536;
    f.latent.rope_dim = {};
    f.latent.plain_dim.fallback = 256;
    f.indexer.pool = {"index_kpool", 16};
    f.extras.hyper_streams = {"hc_mult", 4};
    return f;
}

// Patches, positions, and a norm before the blocks and after them.
inline Bytes vision_stem(const TowerSite& t) { return t.patches() + t.vectors(t.positions() + 3); }

inline Bytes stem_without_positions(const TowerSite& t) { return t.patches() + t.vectors(2); }

// A convolution that merges patches, a linear layer, a layer norm and a gated MLP.
inline Bytes merger(const TowerSite& t, std::uint64_t mlp_width) {
    const std::uint64_t output = t.vision.count(t.keys.output_width, max_count);
    return linear(t.width * t.merged_patches(), output) + Bytes{output} * (output + 2 + 3 * mlp_width);
}

inline Bytes glm4v_merger(const TowerSite& t) { return merger(t, t.vision.count({"intermediate_size", 13696})); }

inline Bytes ocr_merger(const TowerSite& t) {
    return merger(t, t.vision.count(t.keys.output_width) * t.factor(t.keys.channels));
}

inline Bytes glm5_merger(const TowerSite& t) {
    return merger(t, t.vision.count({"projection_intermediate_size", 10240}));
}

constexpr VisionEncoder glm4v_encoder() {
    VisionEncoder e = sized(qwen_towers::qwen2_5_encoder(), Hidden{1536}, Width{}, Depth{24}, Heads{12});
    e.traits = Trait::none;
    e.biases = input_bias;
    e.stem = vision_stem;
    e.image.fallback = 336;
    e.mlp_width = e.output_width = {"out_hidden_size", 4096};
    return e;
}

constexpr VisionEncoder glm5_encoder() {
    VisionEncoder e = sized(qwen_towers::qwen2_5_encoder(), Hidden{1024}, Width{4096}, Depth{24}, Heads{16});
    e.traits = Trait::qk_norm | linear_biases;
    e.biases = {"attention_bias", linear_biases};
    e.stem = stem_without_positions;
    e.output_width.fallback = 1536;
    return e;
}

inline constexpr Family families[] = {chatglm(),     glm(),   glm4(),    glm4_moe(),  glm4_moe_lite(),
                                      glm_moe_dsa(), glm4v(), glm_ocr(), glm4v_moe(), glm5_next()};
inline constexpr Wrapper wrappers[] = {
    wrapper("glm4v", "glm4v", glm4v_encoder(), glm4v_merger).with(Tying::by_either),
    wrapper("glm4v_moe", "glm4v_moe", glm4v_encoder(), glm4v_merger).with(Tying::by_either),
    wrapper("glm46v", "glm4v", glm4v_encoder(), glm4v_merger).with_any_text(),
    wrapper("glm_ocr", "glm_ocr", glm5_encoder(), ocr_merger).with(Tying::by_either),
    wrapper("glm5_next", "glm5_next", glm5_encoder(), glm5_merger),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::zai
}  // namespace v0_2
}  // namespace kvsize
