// Alibaba's Qwen.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::qwen {

// It brings its own code. There is no class to take defaults from, so the file must say everything.
constexpr Family qwen() {
    Family f =
        decoder("qwen", Trait::fused_qkv | Trait::qkv_bias, turns_off("no_bias", Trait::output_bias | Trait::mlp_bias));
    f.reach = {"seq_length"};
    f.heads.kv = {};
    f.heads.dim = {"kv_channels"};
    f.mlp.sized = MlpKeys::Sized::both_halves;
    return f;
}

constexpr Family with_optional_windows(Family f, Pattern pattern) {
    f.layers.pattern = pattern;
    f.layers.threshold = {"max_window_layers", 28};
    f.window.size.fallback = 4096;
    f.window.enabled = {"use_sliding_window"};
    return f;
}

constexpr Family with_dense_exceptions(Family f) {
    f.experts.period = {"decoder_sparse_step", 1};
    f.experts.listed_dense = {"mlp_only_layers"};
    return f;
}

constexpr Family with_gated_shared_expert(Family f, Width width) {
    f.add(Trait::shared_expert_gate);
    f.experts.shared_width = {"shared_expert_intermediate_size", field(width)};
    return f;
}

constexpr Family dense_shape() {
    return decoder("", Vocab{151936}, Hidden{4096}, Width{22016}, Depth{32}, QueryHeads{32}, KvHeads{32},
                   Tokens{32768});
}

inline Bytes reward_layer(const EndSite& e) {
    return e.task == Task::reward || e.task == Task::step_rewards ? e.square() : Bytes{};
}

constexpr Family qwen2() {
    Family f = with_optional_windows(like(dense_shape(), "qwen2", Trait::qkv_bias), Pattern::late_windows);
    f.extras.ends = reward_layer;
    f.extras.biased_rewards = true;
    return f;
}

constexpr Family qwen2_vl() {
    Family f =
        like(qwen2(), "qwen2_vl", Vocab{152064}, Hidden{8192}, Width{29568}, Depth{80}, QueryHeads{64}, KvHeads{8});
    f.layers.threshold.fallback = 80;
    f.heads.dim = {};
    return f;
}

constexpr Family qwen2_moe() {
    Family f = like(qwen2(), "qwen2_moe", Hidden{2048}, Width{5632}, Depth{24}, QueryHeads{16}, KvHeads{16},
                    Switch{"qkv_bias", Trait::qkv_bias});
    f.layers.pattern = Pattern::early_windows;
    f = with_experts(f, {"num_experts", 60}, Active{4}, Width{1408});
    return with_dense_exceptions(with_gated_shared_expert(f, Width{5632}));
}

constexpr Family qwen3_vl() {
    return like(dense_shape(), "qwen3_vl", HeadDim{128}, Tokens{128000}, Trait::qk_norm, attention_bias);
}

constexpr Family qwen3() {
    return with_optional_windows(like(qwen3_vl(), "qwen3", Tokens{32768}), Pattern::late_windows);
}

constexpr Family qwen3_moe() {
    Family f = like(qwen3(), "qwen3_moe", Hidden{2048}, Width{6144}, Depth{24}, KvHeads{4}, HeadDim{});
    f.layers.pattern = Pattern::uniform;
    return with_dense_exceptions(with_experts(f, {"num_experts", 128, "num_local_experts"}, Active{8}, Width{768}));
}

constexpr Family qwen3_vl_moe() {
    const Family f = like(qwen3_vl(), "qwen3_vl_moe", Hidden{2048}, Width{5632}, Depth{24}, QueryHeads{16}, KvHeads{16},
                          HeadDim{}, tied);
    return with_dense_exceptions(with_experts(f, {"num_experts", 60, "num_local_experts"}, Active{4}, Width{1408}));
}

constexpr Family with_gated_delta(Family f) {
    f.layers.pattern = Pattern::periodic_attention;
    f.layers.period = {"full_attention_interval", 4};
    f.state.kind = Kind::gated_delta;
    f.state.kernel = {"linear_conv_kernel_dim", 4};
    f.state.dim = {"linear_key_head_dim", 128};
    f.state.head_dim = {"linear_value_head_dim", 128};
    f.state.groups = {"linear_num_key_heads", 16};
    f.state.heads = {"linear_num_value_heads", 32};
    return f;
}

constexpr Family qwen3_5() {
    Family f = with_gated_delta(decoder("qwen3_5", Vocab{248320}, Hidden{4096}, Width{12288}, Depth{32}, QueryHeads{16},
                                        KvHeads{4}, HeadDim{256}, Tokens{32768},
                                        Trait::qk_norm | Trait::gated_query | Trait::bare_drafts, attention_bias));
    f.state.dtype = {"mamba_ssm_dtype"};
    f.layers.drafts = {"mtp_num_hidden_layers"};
    return f;
}

constexpr Family qwen3_5_moe() {
    const Family f = like(qwen3_5(), "qwen3_5_moe", Hidden{2048}, Width{}, Depth{40}, KvHeads{2});
    return with_gated_shared_expert(with_experts(f, {"num_experts", 256}, Active{8}, Width{512}), Width{512});
}

constexpr Family qwen3_next() {
    Family f = like(qwen3_5_moe(), "qwen3_next", Vocab{151936}, Width{5632}, Depth{48});
    f.state.dtype = {};
    f.layers.drafts = {"num_nextn_predict_layers", 1};
    return with_dense_exceptions(with_experts(f, {"num_experts", 512}, Active{10}));
}

constexpr Family with_streams_and_indexers(Family f) {
    f.add(Trait::weightless_norms);
    f.indexer.in = IndexerKeys::In::every_layer;
    f.indexer.heads = {"indexer_n_heads", 4};
    f.indexer.dim = {"indexer_head_dim", 256};
    f.indexer.kv_heads = {"indexer_kv_heads"};
    f.indexer.pool = {"indexer_compress_ratio", 4};
    f.extras.hyper_streams = {"hc_count", 4};
    f.extras.hyper_rank = {"hc_lowrank", 320};
    return f;
}

constexpr Family qwen4() {
    Family f = with_streams_and_indexers(like(qwen3_5(), "qwen4", Hidden{2048}, Depth{40}, KvHeads{2}));
    f.indexer.heads.fallback = 16;
    return f;
}

constexpr Family qwen4_moe() {
    Family f =
        with_streams_and_indexers(with_experts(like(qwen3_5_moe(), "qwen4_moe"), {"num_experts", 512}, Active{10}));
    f.extras.ngram_layers = {"ple_layer_ids"};
    return f;
}

// The thinkers of Qwen Omni.
constexpr Family qwen2_5_omni() {
    Family f =
        like(qwen2(), "qwen2_5_omni", Vocab{152064}, Hidden{3584}, Width{18944}, Depth{28}, QueryHeads{28}, KvHeads{4});
    f.window.size.fallback = 32768;
    f.heads.dim = {};
    return f;
}

constexpr Family qwen3_omni_moe() {
    const Family f = decoder("qwen3_omni_moe", Vocab{3584}, Hidden{2048}, Width{18944}, Depth{28}, QueryHeads{28},
                             KvHeads{4}, Tokens{32768}, Trait::qk_norm, attention_bias);
    return with_dense_exceptions(with_experts(f, {"num_experts", 128}, Active{8}, Width{768}));
}

inline constexpr Family families[] = {qwen(),
                                      qwen2(),
                                      qwen2_moe(),
                                      qwen2_vl(),
                                      like(qwen2_vl(), "qwen2_5_vl"),
                                      qwen3(),
                                      qwen3_moe(),
                                      qwen3_vl(),
                                      qwen3_vl_moe(),
                                      qwen3_next(),
                                      qwen3_5(),
                                      qwen3_5_moe(),
                                      like(qwen4_moe(), "qwen4_exp"),
                                      qwen4(),
                                      qwen4_moe(),
                                      qwen2_5_omni(),
                                      qwen3_omni_moe()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::qwen
}  // namespace v0_2
}  // namespace kvsize
