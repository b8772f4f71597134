// What a GGUF tensor's type number and name mean.
#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>
#include <unordered_map>

#include "kvsize/io/gguf/ik_types.hpp"
#include "kvsize/io/text.hpp"
#include "kvsize/model/dimensions.hpp"
#include "kvsize/model/tensor.hpp"
#include "kvsize/precision.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// By ggml_type. Retired numbers are empty.
// clang-format off
inline constexpr Precision ggml_types[] = {
    f32, f16, q4_0, q4_1, {}, {}, q5_0, q5_1, q8_0, q8_1,
    q2_k, q3_k, q4_k, q5_k, q6_k, q8_k, iq2_xxs, iq2_xs, iq3_xxs, iq1_s,
    iq4_nl, iq3_s, iq2_s, iq4_xs, {1, 1, "i8"}, {1, 2, "i16"}, {1, 4, "i32"}, {1, 8, "i64"}, {1, 8, "f64"}, iq1_m,
    bf16, {}, {}, {}, tq1_0, tq2_0, {}, {}, {}, mxfp4,
    nvfp4, q1_0, q2_0, fp8};
// clang-format on

constexpr bool is_ggml_type(std::uint32_t number) { return number < std::size(ggml_types); }

constexpr TensorType tensor_type(std::uint32_t number) {
    return is_ggml_type(number) ? TensorType{ggml_types[number]} : ik_llama_type(number);
}

// llama-quantize leaves these as they are.
inline bool is_small_matrix(std::string_view stem) {
    for (const std::string_view start :
         {"altup", "laurel", "per_layer_model_proj", "engram_gate", "ffn_router_", "cca_conv_grp", "loop_", "mudd_",
          "attn_ve_gate", "time_mix_first", "time_mix_lerp", "time_mix_decay"}) {
        if (starts_with(stem, start)) return true;
    }
    for (const std::string_view end : {"_k_conv", "_v_conv", "_post_conv", "_clip", "_res_query"}) {
        if (ends_with(stem, end)) return true;
    }
    return starts_with(stem, "time_mix_") && (ends_with(stem, "1") || ends_with(stem, "2"));  // RWKV's low-rank pairs
}

inline Role gguf_role(std::string_view name, bool is_matrix) {
    // clang-format off
    static const std::unordered_map<std::string_view, Role> roles = {
        {"token_embd", Role::embedding}, {"output", Role::head}, {"per_layer_token_embd", Role::lookup},
        {"attn_q", Role::query}, {"attn_k", Role::key}, {"attn_v", Role::value}, {"attn_qkv", Role::qkv},
        {"attn_gate", Role::attention_gate}, {"attn_output", Role::attention_output},
        {"attn_q_a", Role::query_down}, {"attn_q_b", Role::query_up},
        {"attn_kv_a_mqa", Role::latent_down}, {"attn_kv_b", Role::latent_up},
        {"attn_k_b", Role::latent_up_by_head}, {"attn_v_b", Role::latent_up_by_head},
        {"ssm_in", Role::state_input}, {"ssm_out", Role::state_output},
        {"shortconv.in_proj", Role::state_input}, {"shortconv.out_proj", Role::state_output},
        {"ffn_gate", Role::mlp_gate}, {"ffn_up", Role::mlp_up}, {"ffn_down", Role::mlp_down},
        {"ffn_gate_shexp", Role::shared_gate}, {"ffn_up_shexp", Role::shared_up}, {"ffn_down_shexp", Role::shared_down},
        {"ffn_gate_exps", Role::expert_gate}, {"ffn_up_exps", Role::expert_up},
        {"ffn_gate_up_exps", Role::expert_up}, {"ffn_down_exps", Role::expert_down},
        {"ffn_gate_chexps", Role::expert_gate}, {"ffn_up_chexps", Role::expert_up},
        {"ffn_down_chexps", Role::expert_down},
        {"hc_ffn_up", Role::mlp_up}, {"hc_ffn_down", Role::mlp_down}, {"vis_attn_qkv", Role::qkv}, {"vis_attn_output", Role::attention_output},
        {"indexer.attn_q_b", Role::indexer}, {"indexer.attn_k", Role::indexer}, {"indexer.proj", Role::indexer},
        {"indexer.q_proj", Role::indexer}, {"indexer.k_proj", Role::indexer},
        {"ffn_gate_inp", Role::router}, {"ffn_gate_inp_shexp", Role::router},
        {"position_embd", Role::table}, {"token_types", Role::table}, {"shortconv.conv", Role::table},
        {"ffn_gate_tid2eid", Role::table}, {"attn_rel_b", Role::table}, {"attn_rel_bias", Role::table},
        {"rope_freqs", Role::buffer}, {"rope_factors_long", Role::buffer}, {"rope_factors_short", Role::buffer},
        {"exp_probs_b", Role::buffer}, {"layer_output_scale", Role::buffer}};
    // clang-format on
    const std::string_view stem = name.substr(0, name.rfind('.'));
    const auto found = roles.find(stem);
    const Role role = found != roles.end() ? found->second : Role::projection;
    if (role == Role::buffer) return role;
    if (!is_matrix || !ends_with(name, ".weight")) return is_expert_matrix(role) ? Role::expert_vector : Role::vector;
    if (ends_with(stem, "_norm") || starts_with(stem, "ssm_conv1d")) return Role::table;
    return role == Role::projection && is_small_matrix(stem) ? Role::mixing : role;
}

// Sets the role and layer of `tensor` from a name such as blk.3.attn_q.weight.
inline void identify_gguf_tensor(std::string_view name, Tensor& tensor) {
    if (starts_with(name, "blk.")) {
        name.remove_prefix(4);
        tensor.layer = field(lesser<std::uint64_t>(whole_number(take_word(name, '.')).value_or(no_layer), no_layer));
    } else if (name == "nextn.pre_projection.weight") {
        tensor.layer = 0;
    } else if (starts_with(name, "v.") || starts_with(name, "a.") || starts_with(name, "mm.")) {
        tensor.section = Section::tower;
    }
    tensor.role = gguf_role(name, tensor.rows != 1 || tensor.count != 1);
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
