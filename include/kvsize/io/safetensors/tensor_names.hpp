// What the name of a tensor in a Hugging Face checkpoint means.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "kvsize/io/text.hpp"
#include "kvsize/model/dimensions.hpp"
#include "kvsize/model/tensor.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline bool is_tower(std::string_view component) {
    return starts_with(component, "vision") || starts_with(component, "audio") || ends_with(component, "_tower") ||
           is_one_of(component, "visual", "multi_modal_projector", "mm_projector", "embed_vision", "embed_audio",
                     "patch_merge_mlp");
}

// Role::vector for a module that is not known.
inline Role role_of_module(std::string_view leaf) {
    // clang-format off
    static const std::unordered_map<std::string_view, Role> roles = {
        {"embed_tokens", Role::embedding}, {"embeddings", Role::embedding}, {"word_embeddings", Role::embedding},
        {"wte", Role::embedding}, {"embed_in", Role::embedding}, {"tok_embeddings", Role::embedding}, {"embed", Role::embedding},
        {"lm_head", Role::head}, {"embed_out", Role::head}, {"output_layer", Role::head}, {"head", Role::head}, {"output", Role::head},
        {"embed_tokens_per_layer", Role::lookup}, {"ngram_embedding", Role::lookup}, {"shared", Role::embedding},

        {"q_proj", Role::query}, {"wq", Role::query}, {"k_proj", Role::key}, {"wk", Role::key},
        {"v_proj", Role::value}, {"wv", Role::value}, {"g_proj", Role::attention_gate},
        {"qkv_proj", Role::qkv}, {"query_key_value", Role::qkv}, {"c_attn", Role::qkv}, {"Wqkv", Role::qkv}, {"wqkv", Role::qkv},
        {"W_pack", Role::qkv}, {"q_gate_proj", Role::query},
        {"query", Role::query}, {"key", Role::key}, {"value", Role::value}, {"Wo", Role::attention_output},
        {"SelfAttention", Role::attention_output}, {"EncDecAttention", Role::attention_output},
        {"o_proj", Role::attention_output}, {"out_proj", Role::attention_output},
        {"dense", Role::attention_output}, {"wo", Role::attention_output},
        {"q_a_proj", Role::query_down}, {"q_b_proj", Role::query_up}, {"wq_a", Role::query_down}, {"wq_b", Role::query_up},
        {"wkv", Role::latent_down}, {"kv_proj", Role::latent_down}, {"compressor", Role::mixing},
        {"wo_a", Role::attention_output}, {"wo_b", Role::attention_output},
        {"o_a_proj", Role::attention_output}, {"o_b_proj", Role::attention_output},
        {"kv_a_proj_with_mqa", Role::latent_down}, {"kv_b_proj", Role::latent_up}, {"indexer", Role::indexer},

        {"in_proj", Role::state_input}, {"in_proj_qkv", Role::state_qkv}, {"in_proj_qkvz", Role::state_qkv},
        {"in_proj_z", Role::state_gate}, {"output_gate", Role::state_gate},
        {"in_proj_a", Role::state_step}, {"in_proj_b", Role::state_step}, {"in_proj_ba", Role::state_step},
        {"x_proj", Role::state_step}, {"dt_proj", Role::state_step}, {"f_proj", Role::state_gate},
        {"a_proj", Role::state_step}, {"b_proj", Role::state_step}, {"f_b_proj", Role::state_step}, {"g_b_proj", Role::state_step},

        {"gate_proj", Role::mlp_gate}, {"w1", Role::mlp_gate}, {"c_fc_0", Role::mlp_gate}, {"c_fc_1", Role::mlp_up},
        {"up_proj", Role::mlp_up}, {"gate_up_proj", Role::mlp_up}, {"w3", Role::mlp_up}, {"fc1", Role::mlp_up}, {"c_fc", Role::mlp_up},
        {"fc_in", Role::mlp_up}, {"dense_h_to_4h", Role::mlp_up}, {"input_linear", Role::mlp_up},
        {"down_proj", Role::mlp_down}, {"w2", Role::mlp_down}, {"fc2", Role::mlp_down}, {"c_proj", Role::mlp_down},
        {"fc_out", Role::mlp_down}, {"dense_4h_to_h", Role::mlp_down}, {"output_linear", Role::mlp_down},
        {"intermediate", Role::mlp_up}, {"Wi", Role::mlp_up}, {"DenseReluDense", Role::mlp_up},
        {"fc1_latent_proj", Role::projection}, {"fc2_latent_proj", Role::projection},
        {"gate", Role::router}, {"router", Role::router}};
    // clang-format on
    const auto found = roles.find(leaf);
    return found != roles.end() ? found->second : Role::vector;
}

// What one component of a name, and the one before it, say of a tensor's section and layer.
inline void note_place(std::string_view parent, std::string_view component, Tensor& tensor) {
    if (component == "encoder") tensor.section = Section::encoder;
    if (starts_with(component, "mtp")) tensor.section = Section::unused;
    if (is_one_of(parent, "layers", "h", "blocks", "layer", "block") || starts_with(parent, "mtp")) {
        tensor.layer = field(lesser<std::uint64_t>(whole_number(component).value_or(no_layer), no_layer));
    }
}

// The section, layer and role of a tensor such as model.layers.3.self_attn.k_proj.weight. The role is as fine as
// placing it needs: all routed experts are alike, and shared ones are like an MLP. Draft layers that are kept apart,
// under "mtp", are unused tensors with a layer, which counts from 0.
inline Tensor identify_checkpoint_tensor(std::string_view name) {
    // Masks and frequencies that old checkpoints saved are rebuilt on loading.
    for (const std::string_view buffer : {".attn.bias", ".attention.bias", ".masked_bias", ".inv_freq"}) {
        if (ends_with(name, buffer)) return {Role::vector, Section::unused};
    }
    Tensor tensor;
    std::string_view component;
    while (!name.empty()) {
        const std::string_view parent = std::exchange(component, take_word(name, '.'));
        if (tensor.layer == no_layer) {
            if (is_tower(component)) return {Role::vector, Section::tower};
            note_place(parent, component, tensor);
        }
        // Most components are these, or a layer's number, and looking them up would take most of the time.
        if (is_one_of(component, "model", "layers", "mlp") || parent == "layers") continue;
        if (tensor.role == Role::vector) tensor.role = role_of_module(component);
        // Step and Granite stack their experts directly in the mixture's block.
        const bool is_stack = has(roles::mlp, tensor.role) && is_one_of(parent, "moe", "block_sparse_moe");
        if (is_stack || is_one_of(component, "experts", "switch_mlp")) {
            tensor.role = Role::expert_up;
            break;
        }
    }
    if (tensor.section == Section::unused && tensor.layer == no_layer) tensor.layer = 0;
    return tensor;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
