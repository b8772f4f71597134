// The parts of the paths by which a quantizer's config picks modules.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "kvsize/model/tensor.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// The published checkpoints' name, and then those of transformers 5, MLX and engines that fuse modules.
using Spellings = std::vector<std::string_view>;

// The defaults are Llama's, and DeepSeek's for what Llama lacks.
struct ModuleNames {
    Spellings layers = {"model.layers"};
    Spellings encoder_layers = {"model.encoder.layers"};
    Spellings embedding = {"model.embed_tokens"};
    Spellings lookup = {"model.embed_tokens_per_layer"};
    Spellings head = {"lm_head"};

    // Blocks in a layer.
    Spellings attention = {"self_attn"};
    Spellings recurrent = {"mamba"};
    Spellings mlp = {"mlp"};
    Spellings experts = {"mlp.experts", "mlp.switch_mlp"};
    Spellings shared_experts = {"mlp.shared_experts", "mlp.shared_expert"};

    // Modules in a block, or in the layer for routers and projections. Several of one role are in the order of
    // for_each_tensor.
    std::map<Role, std::vector<Spellings>> leaves = {
        {Role::query, {{"q_proj"}}},
        {Role::key, {{"k_proj"}}},
        {Role::value, {{"v_proj"}}},
        {Role::qkv, {{"qkv_proj"}}},
        {Role::attention_gate, {{"gate_proj", "g_proj"}}},
        {Role::attention_output, {{"o_proj"}}},
        {Role::query_down, {{"q_a_proj"}}},
        {Role::query_up, {{"q_b_proj"}}},
        {Role::latent_down, {{"kv_a_proj_with_mqa"}}},
        {Role::latent_up, {{"kv_b_proj", "embed_q", "unembed_out"}}},
        {Role::indexer, {{"indexer.wq_b"}, {"indexer.wk"}}},
        {Role::state_input, {{"in_proj"}}},
        {Role::state_step, {{"x_proj"}, {"dt_proj"}}},
        {Role::state_output, {{"out_proj"}}},
        {Role::mlp_gate, {{"gate_proj", "gate_up_proj"}}},
        {Role::mlp_up, {{"up_proj", "gate_up_proj"}}},
        {Role::mlp_down, {{"down_proj"}}},
        {Role::shared_gate, {{"gate_proj", "gate_up_proj"}}},
        {Role::shared_up, {{"up_proj", "gate_up_proj"}}},
        {Role::shared_down, {{"down_proj"}}},
        {Role::expert_gate, {{"gate_proj", "gate_up_proj"}}},
        {Role::expert_up, {{"up_proj", "gate_up_proj"}}},
        {Role::expert_down, {{"down_proj"}}},
        {Role::router, {{"mlp.gate", "mlp.router"}, {"mlp.shared_expert_gate"}}},
        {Role::projection, {{"per_layer_input_gate"}, {"per_layer_projection"}}}};

    void name(Role role, const Spellings& spellings) { leaves[role] = {spellings}; }

    void name_attention(std::string_view block, std::string_view qkv, std::string_view output) {
        attention = {block};
        name(Role::qkv, {qkv});
        name(Role::attention_output, {output});
    }

    // For attention that some checkpoints save as one matrix, and others as three.
    void name_fused_or_apart(std::string_view fused) {
        name(Role::qkv, {fused, "q_proj", "k_proj", "v_proj"});
        name(Role::query, {"q_proj", fused});
        name(Role::key, {"k_proj", fused});
        name(Role::value, {"v_proj", fused});
    }

    // For layers with cross-attention after their self-attention. Each module is given as its whole path in the layer.
    void name_both(Role role, std::string_view self, std::string_view cross) {
        attention = {""};
        leaves[role] = {{self}, {cross}};
    }

    void name_mlp(std::string_view up, std::string_view down) {
        name(Role::mlp_up, {up});
        name(Role::mlp_down, {down});
    }
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
