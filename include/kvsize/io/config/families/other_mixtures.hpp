// Makers of one family each, with experts.
#pragma once

#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/families/qwen.hpp"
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
    f = with_dense_layers(f, fixed(1));
    f.layers.pattern = Pattern::all_full;
    f.window.size.fallback = 512;
    f.heads.query_by_layer = {"num_attention_heads_per_layer"};
    f.heads.gating = yes_no("gating", true);
    return f;
}

// Upstage.
constexpr Family solar_open() {
    const Family f = decoder("solar_open", Vocab{196608}, Hidden{4096}, Depth{48}, QueryHeads{64}, KvHeads{8},
                             HeadDim{128}, Tokens{131072}, Trait::balance_buffer, input_bias);
    return deepseek::with_shared_expert(f, Experts{128}, Active{8}, Width{1280});
}

// Aleph Alpha.
constexpr Family kolibri1() {
    Family f = decoder("kolibri1", Vocab{128000}, Hidden{2560}, Depth{50}, QueryHeads{48}, KvHeads{4}, HeadDim{128},
                       Tokens{262144}, Trait::qk_norm | Trait::sandwich_norms | Trait::balance_buffer);
    f = with_experts(with_windows(f, Tokens{513}, fixed(5)), {"num_experts", 384, "num_local_experts"}, Active{6},
                     Width{512});
    f.experts.shared_width = {"shared_expert_intermediate_size", 512};
    return f;
}

inline Bytes gate_biases(const PartSite& p) { return Bytes{p.layer.attention.query_heads}; }

constexpr Family beam() {
    Family f =
        decoder("beam", Vocab{151936}, Hidden{5120}, Width{20480}, Depth{52}, QueryHeads{48}, KvHeads{8}, HeadDim{128},
                Tokens{8192}, Trait::qk_norm | Trait::sandwich_norms | Trait::output_gate, attention_bias);
    f = with_windows(f, Tokens{512}, fixed(6), Pattern::periodic_and_last);
    f.layers.extras = gate_biases;
    return with_dense_layers(with_experts(f, {"num_experts", 256}, Active{8}, Width{2560}), fixed(3));
}

// Databricks.
constexpr Family dbrx() {
    Family f =
        with_experts(decoder("dbrx", Vocab{32000}, Trait::fused_qkv), {"ffn_config.moe_num_experts", 4}, Active{});
    f.never_tied = true;
    f.hidden = {"d_model", 2048};
    f.depth = {"n_layers", 24, "num_hidden_layers"};
    f.context = {"max_seq_len", 2048, "max_position_embeddings"};
    f.heads.query = {"n_heads", 16, "num_attention_heads"};
    f.heads.kv = {"attn_config.kv_n_heads", 1};
    f.heads.dim = {};
    f.mlp.width = {"ffn_config.ffn_hidden_size", 3584};
    f.experts.active = {"ffn_config.moe_top_k", 1};
    return f;
}

// Two residual gates, and a norm after each expert.
inline Bytes ergo_extras(const PartSite& p) { return p.vectors(p.layer.mixture ? p.layer.mixture.experts + 3 : 2); }

constexpr Family ergo() {
    Family f = decoder(
        "ergo", Vocab{262144}, Hidden{8192}, Depth{64}, QueryHeads{64}, KvHeads{8}, Tokens{524288}, plain_mlp,
        Trait::fused_qkv | Trait::qk_norm | Trait::sandwich_norms | Trait::ungated_experts | Trait::balance_buffer);
    f = with_windows(f, Tokens{512}, {"global_attention_every_n_layers", 4});
    f.never_tied = true;
    rename(f.window.size, "local_attention_window", "sliding_window");
    f.heads.dim = {};
    f.layers.extras = ergo_extras;
    f.mlp.width = {"first_dense_intermediate_size", 32768};
    f = with_experts(f, {"num_experts", 256}, Active{8}, Width{4096});
    f.experts.shared_width = {"shared_intermediate_size", 8192};
    return with_dense_layers(f, {"num_dense_blocks", 1});
}

// JetBrains.
constexpr Family mellum() {
    Family f = decoder("mellum", Vocab{98304}, Hidden{2304}, Width{7168}, Depth{28}, QueryHeads{32}, KvHeads{4},
                       HeadDim{128}, Tokens{131072}, Trait::qk_norm, attention_bias);
    f = with_windows(f, Tokens{1024}, {}, Pattern::all_full);
    return with_dense_layers(with_experts(f, {"num_experts", 64, "num_local_experts"}, Active{8}, Width{896}), {});
}

// The router also scores experts that do nothing.
inline Bytes zero_experts(const PartSite& p) {
    return p.vectors(p.layer.mixture ? p.config.amount({"zero_expert_num", 256}) : 0);
}

// Meituan. Each block is two layers, with experts beside the first MLP.
constexpr Family longcat_flash() {
    Family f = deepseek::with_latent_attention(decoder("longcat_flash", Vocab{131072}, Hidden{6144}, QueryHeads{64},
                                                       Tokens{131072}, Trait::balance_buffer, attention_bias));
    f.depth = {"num_layers", 28};
    f.layers.per_block = 2;
    f.layers.extras = zero_experts;
    f.mlp.width = {"ffn_hidden_size", 12288, "intermediate_size"};
    f.experts.in = ExpertKeys::In::first_of_block;
    f.experts.count = {"n_routed_experts", 512, "num_local_experts"};
    f.experts.active = {"moe_topk", 12, "num_experts_per_tok"};
    f.experts.width = {"expert_ffn_hidden_size", 2048, "moe_intermediate_size"};
    return f;
}

inline Bytes norm_after_experts(const PartSite& p) { return p.vectors(p.layer.mixture ? 1 : 0); }

// SK Telecom.
constexpr Family axk1() {
    Family f = like(deepseek::v3(), "axk1", Vocab{163840}, QueryHeads{64}, Tokens{32768});
    f.experts.count.fallback = 192;
    f.layers.extras = norm_after_experts;
    return with_dense_layers(f, deepseek::first_dense_layers(1));
}

constexpr Family flint() {
    Family f = decoder("flint", Vocab{150144}, Hidden{2048}, Width{6144}, Depth{49}, QueryHeads{32}, KvHeads{4},
                       HeadDim{128}, Tokens{262144}, Trait::qk_norm | Trait::sinks, attention_bias);
    f = with_experts(with_windows(f, Tokens{513}, {}, Pattern::stated), {"num_experts", 256}, Active{6}, Width{512});
    f.experts.shared_width = {"shared_expert_intermediate_size", 1024};
    f.experts.dense_layers = fixed(2);
    return qwen::with_dense_exceptions(f);
}

inline constexpr Family families[] = {dots1(), laguna(), solar_open(),    kolibri1(), beam(), dbrx(),
                                      ergo(),  mellum(), longcat_flash(), axk1(),     flint()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::other_mixtures
}  // namespace v0_2
}  // namespace kvsize
