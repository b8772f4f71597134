// Makers of one family each, with experts.
#pragma once

#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/families/meta.hpp"
#include "kvsize/io/config/families/qwen.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::other_mixtures {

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

// Low-rank gates follow the norm before attention, and that before experts.
inline Bytes norm_gates(const PartSite& p) {
    return p.vectors(p.layer.mixture ? 4 : 2) * p.config.count({"gated_norm_rank", 16});
}

constexpr Family axk2() {
    Family f = like(deepseek::v32(), "axk2", Vocab{163840}, Hidden{2048}, Width{5120}, Depth{48}, QueryHeads{32},
                    Tokens{131072}, Trait::gated_query);
    f = deepseek::with_shared_expert(f, Experts{128}, Active{8}, Width{512});
    f.latent.rank.fallback = 128;
    f.latent.query_rank.fallback = 384;
    f.latent.rope_dim.fallback = 32;
    f.latent.plain_dim.fallback = f.latent.value_dim.fallback = 64;
    f.indexer.heads.fallback = 16;
    f.layers.extras = norm_gates;
    f.layers.drafts = {};
    f.experts.dense_layers.fallback = 1;
    f.experts.stride = {"moe_layer_freq"};
    return f;
}

// Rhymes AI.
constexpr Family aria() {
    Family f = with_experts(like(meta::llama(), "aria", Width{4096}), {"moe_num_experts", 8}, Active{2});
    f.other_name = "aria_moe_lm";
    rename(f.experts.active, "moe_topk");
    f.experts.shared_count = {"moe_num_shared_experts", 2};
    return f;
}

constexpr Family lara_mini() {
    Family f = decoder("lara_mini", Vocab{151936}, Hidden{1024}, Depth{34}, QueryHeads{16}, KvHeads{4}, HeadDim{128},
                       Tokens{131072}, tied | Trait::qk_norm, attention_bias);
    f = with_experts(with_windows(qwen::with_gated_delta(f), Tokens{512}, {}, Pattern::stated), {"num_experts", 128},
                     Active{4}, Width{512});
    f.state.groups.fallback = 8;
    f.state.heads.fallback = 16;
    f.experts.shared_width = {"shared_expert_intermediate_size", 512};
    return f;
}

inline constexpr Family families[] = {laguna(),        solar_open(), kolibri1(), beam(), dbrx(), ergo(),     mellum(),
                                      longcat_flash(), axk1(),       flint(),    axk2(), aria(), lara_mini()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::other_mixtures
}  // namespace v0_2
}  // namespace kvsize
