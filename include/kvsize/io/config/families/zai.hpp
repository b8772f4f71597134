// Z.ai: GLM.
#pragma once

#include "kvsize/io/config/families/deepseek.hpp"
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

constexpr Family glm4_moe() {
    Family f = decoder("glm4_moe", Vocab{151552}, Hidden{4096}, Width{10944}, Depth{46}, QueryHeads{96}, KvHeads{8},
                       Tokens{131072}, Trait::balance_buffer, input_bias, use_qk_norm);
    f = deepseek::with_shared_expert(f, Experts{128}, Active{8}, Width{1408});
    f.experts.dense_layers = deepseek::first_dense_layers(1);
    f.layers.drafts = deepseek::draft_layers;
    return f;
}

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
    f.experts.types = {"mlp_layer_types"};
    f.experts.dense_layers = fixed(1);
    return with_wide_latent_heads(f, QueryRank{768});
}

constexpr Family glm_moe_dsa() {
    Family f = like(deepseek::v32(), "glm_moe_dsa", Vocab{154880}, Hidden{6144}, Width{12288}, Depth{78},
                    QueryHeads{64}, Tokens{202752});
    f.indexer.in = IndexerKeys::In::some_layers;
    f.indexer.heads.fallback = 32;
    return with_wide_latent_heads(f, QueryRank{2048});
}

inline constexpr Family families[] = {chatglm(), glm(), glm4(), glm4_moe(), glm4_moe_lite(), glm_moe_dsa()};
inline constexpr GgufArchitecture gguf_names[] = {
    gguf_name("chatglm", "glm"),
    gguf_name("glm4", "glm4"),
    gguf_name("glm4moe", "glm4_moe"),
    gguf_name("glm-dsa", "glm_moe_dsa"),
};
inline constexpr Maker maker{families, gguf_names};

}  // namespace detail::makers::zai
}  // namespace v0_2
}  // namespace kvsize
