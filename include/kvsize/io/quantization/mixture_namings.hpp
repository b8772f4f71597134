// How the families with experts or recurrent layers name their modules.
#pragma once

#include "kvsize/io/quantization/dense_namings.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::namings {

inline void numbered_experts(ModuleNames& names) {
    names.name(Role::expert_gate, {"w1", "gate_proj", "gate_up_proj"});
    names.name(Role::expert_up, {"w3", "up_proj", "gate_up_proj"});
    names.name(Role::expert_down, {"w2", "down_proj"});
}

inline void mixtral(ModuleNames& names) {
    numbered_experts(names);
    names.experts = {"block_sparse_moe.experts", "mlp.experts", "block_sparse_moe.switch_mlp"};
    names.shared_experts = {"block_sparse_moe.shared_experts", "mlp.shared_experts"};
    names.name(Role::router, {"block_sparse_moe.gate", "mlp.gate"});
}

inline void minimax(ModuleNames& names) {
    mixtral(names);
    names.recurrent = {"self_attn"};
    names.name(Role::mlp_up, {"up_proj", "gate_proj", "gate_up_proj"});  // transformers fuses what is saved apart
    names.name(Role::state_qkv, {"qkv_proj"});
    names.name(Role::state_gate, {"output_gate"});
    names.leaves[Role::indexer] = {{"index_q_proj", "indexer.q_proj"}, {"index_k_proj", "indexer.k_proj"}};
}

inline void kimi_linear(ModuleNames& names) {
    mixtral(names);
    names.recurrent = {"self_attn"};
    names.leaves[Role::state_step] = {{"f_a_proj", "forget_gate.f_a_proj"},
                                      {"g_a_proj"},
                                      {"f_b_proj", "forget_gate.f_b_proj"},
                                      {"g_b_proj"},
                                      {"b_proj"}};
    names.name(Role::state_gate, {"g_proj"});
    names.name(Role::state_output, {"o_proj"});
    names.leaves[Role::projection] = {{"block_sparse_moe.routed_expert_down_proj"},
                                      {"block_sparse_moe.routed_expert_up_proj"}};
}

inline void feed_forward(ModuleNames& names) {
    names.mlp = {"feed_forward"};
    names.experts = {"feed_forward.experts", "feed_forward.switch_mlp"};
    names.shared_experts = {"feed_forward.shared_expert"};
    names.name(Role::router, {"feed_forward.router", "feed_forward.gate"});
}

inline void numbered_feed_forward(ModuleNames& names) {
    feed_forward(names);
    numbered_experts(names);
    names.name(Role::mlp_gate, {"w1"});
    names.name_mlp("w3", "w2");
}

inline void lfm2(ModuleNames& names) {
    numbered_feed_forward(names);
    names.recurrent = {"conv"};
    names.name(Role::attention_output, {"out_proj"});
}

inline void lfm3(ModuleNames& names) {
    lfm2(names);
    names.name(Role::attention_output, {"o_proj"});
}

inline void internlm2(ModuleNames& names) {
    numbered_feed_forward(names);
    names.embedding = {"model.tok_embeddings"};
    names.head = {"output"};
    names.name_attention("attention", "wqkv", "wo");
}

inline void zamba2(ModuleNames& names) {
    names.attention = {"shared_transformer.self_attn"};
    names.recurrent = {"mamba", "mamba_decoder.mamba"};
    names.mlp = {"shared_transformer.feed_forward"};
    fused_mlp(names);
    names.name(Role::projection, {"linear"});
}

inline void granite_moe(ModuleNames& names) {
    names.mlp = names.shared_experts = {"shared_mlp"};
    names.experts = {"block_sparse_moe", "block_sparse_moe.experts", "block_sparse_moe.switch_mlp"};
    const Spellings gate = {"input_linear", "gate_proj", "gate_up_proj"};
    const Spellings up = {"input_linear", "up_proj", "gate_up_proj"};
    const Spellings down = {"output_linear", "down_proj"};
    for (const Role role : {Role::mlp_gate, Role::shared_gate, Role::expert_gate}) names.name(role, gate);
    for (const Role role : {Role::mlp_up, Role::shared_up, Role::expert_up}) names.name(role, up);
    for (const Role role : {Role::mlp_down, Role::shared_down, Role::expert_down}) names.name(role, down);
    names.name(Role::router, {"block_sparse_moe.router.layer"});
}

inline void mamba(ModuleNames& names) {
    names.layers = {"backbone.layers"};
    names.embedding = {"backbone.embeddings"};
    names.recurrent = {"mixer"};
}

inline void nemotron_h(ModuleNames& names) {
    // The last is no module's, but old ModelOpt releases wrote it.
    names.layers = {"backbone.layers", "model.layers", "model.layers.backbone.layers"};
    names.embedding = {"backbone.embeddings", "model.embeddings"};
    names.attention = names.recurrent = names.mlp = {"mixer"};
    names.experts = {"mixer.experts", "mixer.switch_mlp"};
    names.shared_experts = {"mixer.shared_experts"};
    names.name(Role::expert_up, {"up_proj", "fc1"});
    names.name(Role::expert_down, {"down_proj", "fc2"});
    names.name(Role::router, {"mixer.gate"});
    names.leaves[Role::projection] = {{"mixer.fc1_latent_proj"}, {"mixer.fc2_latent_proj"}};
}

inline void one_shared_expert(ModuleNames& names) {
    names.shared_experts = {"mlp.shared_expert", "mlp.shared_experts"};
}

inline void qwen3_5(ModuleNames& names) {
    one_shared_expert(names);
    names.recurrent = {"linear_attn"};
    names.name(Role::state_qkv, {"in_proj_qkv", "in_proj_qkvz"});
    names.name(Role::state_gate, {"in_proj_z", "in_proj_qkvz"});
    names.leaves[Role::state_step] = {{"in_proj_b", "in_proj_ba"}, {"in_proj_a", "in_proj_ba"}};
    names.name(Role::indexer, {"indexer.index_qk_proj"});
    names.name(Role::lookup, {"ple.ple_embedding.ngram_embedding"});
    names.leaves[Role::projection] = {{"ple.key_proj"}, {"ple.value_proj"}};
}

inline void qwen3_next(ModuleNames& names) {
    qwen3_5(names);
    for (const Role role : {Role::state_qkv, Role::state_gate}) names.name(role, {"in_proj_qkvz"});
    names.name(Role::state_step, {"in_proj_ba"});
}

inline void gemma4(ModuleNames& names) {
    names.experts = {"experts", "moe.experts", "moe", "experts.switch_glu"};
    names.name(Role::router, {"router.proj"});
}

inline void hunyuan(ModuleNames& names) {
    names.shared_experts = {"mlp.shared_mlp", "mlp.shared_experts"};
    names.name(Role::router, {"mlp.router.gate", "mlp.gate.wg", "mlp.gate"});
}

inline void afmoe(ModuleNames& names) { names.name(Role::router, {"mlp.router.gate"}); }

inline void deepseek_v4(ModuleNames& names) {
    numbered_experts(names);
    names.layers = {"layers", "model.layers"};
    names.embedding = {"embed", "model.embed_tokens"};
    names.head = {"head", "lm_head"};
    names.attention = {"attn", "self_attn"};
    names.experts = {"ffn.experts", "mlp.experts", "ffn.switch_mlp"};
    names.shared_experts = {"ffn.shared_experts", "mlp.shared_experts"};
    names.name(Role::query_down, {"wq_a", "q_a_proj"});
    names.name(Role::query_up, {"wq_b", "q_b_proj"});
    names.name(Role::latent_down, {"wkv", "kv_proj"});
    names.leaves[Role::attention_output] = {{"wo_a", "o_a_proj"}, {"wo_b", "o_b_proj"}};
    names.name(Role::indexer, {"indexer.wq_b", "compressor.indexer.q_b_proj"});
    names.leaves[Role::shared_gate] = names.leaves[Role::expert_gate];
    names.leaves[Role::shared_up] = names.leaves[Role::expert_up];
    names.leaves[Role::shared_down] = names.leaves[Role::expert_down];
    names.name(Role::router, {"ffn.gate", "mlp.gate"});
    names.name(Role::lookup, {"engram.embed"});
    names.name(Role::projection, {"engram.wkv"});
}

inline void glm5_next(ModuleNames& names) {
    ModuleNames kimi;
    kimi_linear(kimi);
    names.recurrent = kimi.recurrent;
    for (const Role role : {Role::state_step, Role::state_output}) names.leaves[role] = kimi.leaves[role];
}

inline void bailing(ModuleNames& names) {
    names.embedding = {"model.word_embeddings", "model.embed_tokens"};
    names.attention = names.recurrent = {"attention", "self_attn"};
    names.name_fused_or_apart("query_key_value");
    names.name(Role::attention_output, {"dense", "o_proj"});
    names.leaves[Role::state_gate] = {{"f_proj", "forget_gate.f_proj"}, {"g_proj"}};
    names.name(Role::state_step, {"b_proj"});
    names.name(Role::state_output, {"o_proj"});
}

inline void mimo_v2(ModuleNames& names) { names.name_fused_or_apart("qkv_proj"); }

inline void minicpm5(ModuleNames& names) { names.name(Role::query, {"q_proj", "q_gate_proj"}); }

inline void longcat(ModuleNames& names) {
    names.mlp = {"mlps"};
    names.name(Role::router, {"mlp.router.classifier"});
}

inline void muse_spark(ModuleNames& names) {
    names.leaves[Role::projection] = {{"mlp.pre_expert_proj"}, {"mlp.post_expert_proj"}};
}

inline void olmo_hybrid(ModuleNames& names) {
    names.recurrent = {"linear_attn"};
    names.name(Role::state_qkv, {"q_proj", "k_proj", "v_proj"});
    names.name(Role::state_gate, {"g_proj"});
    names.leaves[Role::state_step] = {{"b_proj"}, {"a_proj"}};
    names.name(Role::state_output, {"o_proj"});
}

inline void step3p5(ModuleNames& names) {
    names.experts = {"moe", "moe.experts", "mlp.experts", "mlp.switch_mlp"};
    names.shared_experts = {"share_expert", "mlp.shared_experts", "mlp.share_expert"};
    names.name(Role::attention_gate, {"g_proj"});
    names.name(Role::router, {"moe.gate", "mlp.gate"});
}

inline void dbrx(ModuleNames& names) {
    mpt(names);
    names.attention = {"norm_attn_norm.attn"};
    names.experts = {"ffn.experts.mlp"};
    numbered_experts(names);
    names.name(Role::expert_up, {"v1"});
    names.name(Role::router, {"ffn.router.layer"});
}

}  // namespace detail::namings
}  // namespace v0_2
}  // namespace kvsize
