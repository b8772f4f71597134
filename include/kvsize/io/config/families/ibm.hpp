// IBM: Granite and Bamba.
#pragma once

#include "kvsize/io/config/families/meta.hpp"
#include "kvsize/io/config/families/mistral.hpp"
#include "kvsize/io/config/families/state_spaces.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::ibm {

constexpr Family granitemoe() {
    const Family f = decoder("granitemoe", Vocab{32000}, Hidden{4096}, Width{11008}, Depth{32}, QueryHeads{32},
                             Tokens{2048}, attention_bias);
    return with_experts(f, {"num_local_experts", 8}, Active{2});
}

// With no experts, the shared one is the MLP.
constexpr Family granitemoeshared(Width shared) {
    Family f = like(granitemoe(), "granitemoeshared", Trait::fused_gate_up);
    f.experts.width = f.mlp.width;
    f.mlp.width = f.experts.shared_width = {"shared_intermediate_size", field(shared)};
    return f;
}

constexpr Family granitemoehybrid() {
    Family f = like(granitemoeshared(Width{1024}), "granitemoehybrid", state_spaces::mamba_conv_bias,
                    state_spaces::mamba_proj_bias);
    f = state_spaces::with_mamba2(f, Pattern::all_recurrent);
    f.layers.types = {"layer_types", 0, "layers_block_type"};
    return f;
}

constexpr Family bamba() {
    Family f = like(mistral::seven_b(), "bamba", Vocab{128000}, Tokens{262144}, attention_bias, mlp_bias,
                    state_spaces::mamba_conv_bias, state_spaces::mamba_proj_bias);
    f = state_spaces::with_mamba2(f, Pattern::listed_attention);
    f.layers.listed = {"attn_layer_indices"};
    return f;
}

constexpr Family with_sinks_and_windows(Family f) {
    f.add(Trait::sinks);
    return with_windows(f, Tokens{128}, fixed(4), Pattern::first_of_period);
}

constexpr Family granite_swa() {
    return with_sinks_and_windows(like(meta::llama(), "granite_swa", Vocab{100352}, Hidden{2560}, Width{8192},
                                       Depth{24}, QueryHeads{20}, KvHeads{4}, Tokens{8192}, tied));
}

constexpr Family granitemoe_swa() { return with_sinks_and_windows(like(granitemoeshared(Width{}), "granitemoe_swa")); }

inline constexpr Family families[] = {like(meta::llama(), "granite"),
                                      granitemoe(),
                                      granitemoehybrid(),
                                      bamba(),
                                      granitemoeshared(Width{}),
                                      granite_swa(),
                                      granitemoe_swa(),
                                      like(meta::llama(), "granite_docling", Vocab{133800}, Hidden{1024}, Width{2048},
                                           Depth{28}, QueryHeads{16}, KvHeads{4}, Tokens{32768}, tied)};
inline constexpr Maker maker{families};

}  // namespace detail::makers::ibm
}  // namespace v0_2
}  // namespace kvsize
