// How the dense families and the encoders name their modules.
#pragma once

#include "kvsize/io/quantization/module_names.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::namings {

inline void gpt2(ModuleNames& names) {
    names.layers = {"transformer.h"};
    names.embedding = {"transformer.wte"};
    names.name_attention("attn", "c_attn", "c_proj");
    names.name_mlp("c_fc", "c_proj");
}

inline void qwen(ModuleNames& names) {
    gpt2(names);
    names.name(Role::mlp_gate, {"w2"});
    names.name(Role::mlp_up, {"w1"});
}

inline void exaone(ModuleNames& names) {
    names.layers = {"transformer.h", "model.layers"};
    names.embedding = {"transformer.wte", "model.embed_tokens"};
    names.attention = {"attn.attention", "self_attn"};
    names.name(Role::attention_output, {"out_proj", "o_proj"});
    names.name(Role::mlp_gate, {"c_fc_0", "gate_proj"});
    names.name(Role::mlp_up, {"c_fc_1", "up_proj"});
    names.name(Role::mlp_down, {"c_proj", "down_proj"});
}

inline void baichuan(ModuleNames& names) { names.name(Role::qkv, {"W_pack"}); }

inline void gptj(ModuleNames& names) {
    gpt2(names);
    names.name_attention("attn", "qkv_proj", "out_proj");
    names.name_mlp("fc_in", "fc_out");
}

inline void bloom(ModuleNames& names) {
    names.layers = {"transformer.h"};
    names.embedding = {"transformer.word_embeddings"};
    names.name_attention("self_attention", "query_key_value", "dense");
    names.name_mlp("dense_h_to_4h", "dense_4h_to_h");
}

inline void gpt_neox(ModuleNames& names) {
    bloom(names);
    names.layers = {"gpt_neox.layers"};
    names.embedding = {"gpt_neox.embed_in"};
    names.head = {"embed_out", "lm_head"};
    names.attention = {"attention"};
}

inline void chatglm(ModuleNames& names) {
    bloom(names);
    names.layers = {"transformer.encoder.layers"};
    names.embedding = {"transformer.embedding.word_embeddings"};
    names.head = {"transformer.output_layer"};
}

inline void mpt(ModuleNames& names) {
    names.layers = {"transformer.blocks"};
    names.embedding = {"transformer.wte"};
    names.name_attention("attn", "Wqkv", "out_proj");
    names.mlp = {"ffn"};
}

inline void opt(ModuleNames& names) {
    names.layers = {"model.decoder.layers"};
    names.embedding = {"model.decoder.embed_tokens"};
    names.name(Role::attention_output, {"out_proj"});
    names.mlp = {""};
    names.name_mlp("fc1", "fc2");
}

inline void phi(ModuleNames& names) {
    names.name(Role::attention_output, {"dense"});
    names.name_mlp("fc1", "fc2");
}

inline void starcoder2(ModuleNames& names) { names.name_mlp("c_fc", "c_proj"); }

inline void fused_mlp(ModuleNames& names) { names.name(Role::mlp_up, {"gate_up_proj"}); }

inline void persimmon(ModuleNames& names) {
    names.name_attention("self_attn", "query_key_value", "dense");
    names.name_mlp("dense_h_to_4h", "dense_4h_to_h");
}

inline void xglm(ModuleNames& names) {
    opt(names);
    names.layers = {"model.layers"};
    names.embedding = {"model.embed_tokens"};
}

inline void nanochat(ModuleNames& names) { names.name_mlp("fc1", "fc2"); }

inline void mllama(ModuleNames& names) { names.attention = {"self_attn", "cross_attn"}; }

inline void bart(ModuleNames& names) {
    opt(names);
    names.name_both(Role::query, "self_attn.q_proj", "encoder_attn.q_proj");
    names.name_both(Role::key, "self_attn.k_proj", "encoder_attn.k_proj");
    names.name_both(Role::value, "self_attn.v_proj", "encoder_attn.v_proj");
    names.name_both(Role::attention_output, "self_attn.out_proj", "encoder_attn.out_proj");
}

inline void t5(ModuleNames& names) {
    names.layers = {"decoder.block"};
    names.encoder_layers = {"encoder.block"};
    names.embedding = {"shared"};
    names.name_both(Role::query, "layer.0.SelfAttention.q", "layer.1.EncDecAttention.q");
    names.name_both(Role::key, "layer.0.SelfAttention.k", "layer.1.EncDecAttention.k");
    names.name_both(Role::value, "layer.0.SelfAttention.v", "layer.1.EncDecAttention.v");
    names.name_both(Role::attention_output, "layer.0.SelfAttention.o", "layer.1.EncDecAttention.o");
    names.mlp = {"layer.2.DenseReluDense", "layer.1.DenseReluDense"};
    names.name(Role::mlp_gate, {"wi_0"});
    names.name(Role::mlp_up, {"wi_1", "wi"});
    names.name(Role::mlp_down, {"wo"});
}

inline void bert(ModuleNames& names) {
    names.layers = {"encoder.layer", "bert.encoder.layer", "roberta.encoder.layer"};
    names.embedding = {"embeddings.word_embeddings", "bert.embeddings.word_embeddings",
                       "roberta.embeddings.word_embeddings"};
    names.name_attention("attention", "qkv_proj", "output.dense");
    names.name(Role::query, {"self.query"});
    names.name(Role::key, {"self.key"});
    names.name(Role::value, {"self.value"});
    names.mlp = {""};
    names.name_mlp("intermediate.dense", "output.dense");
}

inline void modernbert(ModuleNames& names) {
    names.layers = {"model.layers", "layers"};
    names.name_attention("attn", "Wqkv", "Wo");
    names.name(Role::mlp_gate, {"Wi"});
    names.name_mlp("Wi", "Wo");
}

}  // namespace detail::namings
}  // namespace v0_2
}  // namespace kvsize
