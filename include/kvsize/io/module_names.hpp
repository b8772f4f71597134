// What the module names of a Hugging Face checkpoint mean.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "kvsize/io/safetensors/tensor_names.hpp"
#include "kvsize/model/dimensions.hpp"
#include "kvsize/model/tensor.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

struct ModuleName {
    Role role;
    std::string_view parents;
    std::string_view leaves;
};

// clang-format off
inline constexpr std::string_view attention_parents = "self_attn self_attention attn attention mixer";
inline constexpr std::string_view state_parents = "linear_attn mamba mixer conv";
inline constexpr std::string_view mlp_parents = "mlp feed_forward block_sparse_moe mixer ffn shared_mlp";
inline constexpr std::string_view shared_parents = "mlp.shared_expert mlp.shared_experts feed_forward.shared_expert "
    "block_sparse_moe.shared_experts mixer.shared_experts ffn.shared_experts shared_mlp";
inline constexpr std::string_view expert_parents = "mlp.experts mlp.switch_mlp feed_forward.experts block_sparse_moe.experts "
    "mixer.experts ffn.experts experts moe.experts";
inline constexpr std::string_view gate_leaves = "gate_proj w1";
inline constexpr std::string_view up_leaves = "up_proj gate_up_proj w3 fc1 c_fc fc_in dense_h_to_4h input_linear";
inline constexpr std::string_view down_leaves = "down_proj w2 fc2 c_proj fc_out dense_4h_to_h output_linear";

// Where a leaf has several roles, the first is that of a leaf with no known parent.
inline constexpr ModuleName module_names[] = {
    {Role::embedding, "model language_model.model model.language_model", "embed_tokens embeddings word_embeddings wte embed_in tok_embeddings embed"},
    {Role::head, "language_model", "lm_head embed_out output_layer head output"},
    {Role::lookup, "model language_model.model model.language_model", "embed_tokens_per_layer ngram_embedding"},
    {Role::query, attention_parents, "q_proj wq"},
    {Role::key, attention_parents, "k_proj wk"},
    {Role::value, attention_parents, "v_proj wv"},
    {Role::qkv, attention_parents, "qkv_proj query_key_value c_attn Wqkv wqkv"},
    {Role::attention_output, attention_parents, "o_proj out_proj dense wo"},
    {Role::query_down, attention_parents, "q_a_proj"},
    {Role::query_up, attention_parents, "q_b_proj"},
    {Role::latent_down, attention_parents, "kv_a_proj_with_mqa"},
    {Role::latent_up, attention_parents, "kv_b_proj"},
    {Role::indexer, "self_attn", "indexer"},
    {Role::state_input, state_parents, "in_proj"},
    {Role::state_qkv, state_parents, "in_proj_qkv in_proj_qkvz"},
    {Role::state_gate, state_parents, "in_proj_z in_proj_qkvz output_gate"},
    {Role::state_step, state_parents, "in_proj_a in_proj_b in_proj_ba x_proj dt_proj"},
    {Role::state_output, state_parents, "out_proj"},
    {Role::mlp_gate, mlp_parents, gate_leaves}, {Role::mlp_up, mlp_parents, up_leaves}, {Role::mlp_down, mlp_parents, down_leaves},
    {Role::shared_gate, shared_parents, gate_leaves}, {Role::shared_up, shared_parents, up_leaves}, {Role::shared_down, shared_parents, down_leaves},
    {Role::expert_gate, expert_parents, gate_leaves}, {Role::expert_up, expert_parents, up_leaves}, {Role::expert_down, expert_parents, down_leaves},
    {Role::attention_gate, "self_attn", "gate_proj g_proj"},
    {Role::projection, "mixer", "fc1_latent_proj fc2_latent_proj"},
    {Role::router, mlp_parents, "gate router router.proj"},
};
// clang-format on

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
