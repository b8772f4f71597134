// The Technology Innovation Institute: Falcon.
#pragma once

#include "kvsize/io/config/families/mistral.hpp"
#include "kvsize/io/config/families/state_spaces.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::tii {

constexpr Family falcon() {
    Family f = classic(decoder("falcon", Vocab{65024}, Hidden{4544}, Depth{32}, QueryHeads{71}, Tokens{2048},
                               tied | Trait::norm_bias | Trait::fused_qkv | Trait::parallel_block));
    f.add(Switch{"bias", linear_biases});
    f.add(Switch{"parallel_attn", Trait::parallel_block});
    f.add(Switch{"new_decoder_architecture", Trait::broadcast_kv});
    rename(f.hidden, "n_embed", "hidden_size");
    f.mlp.width = {"ffn_hidden_size"};
    f.heads.rule = HeadKeys::Kv::multi_query;
    f.heads.grouped = yes_no("multi_query", true);
    f.heads.kv = {"num_kv_heads"};
    f.extras.parallel_norms = {"num_ln_in_parallel_attn"};
    return f;
}

constexpr Family falcon_h1() {
    Family f = like(mistral::seven_b(), "falcon_h1", Vocab{128000}, Tokens{8192}, Trait::no_state_norm, attention_bias,
                    mlp_bias, state_spaces::mamba_conv_bias);
    f.add(Switch{"mamba_proj_bias", Trait::state_input_bias});
    f.add(Switch{"projectors_bias", Trait::state_output_bias});
    f.add(turns_off("mamba_rms_norm", Trait::no_state_norm));
    f = state_spaces::with_mamba2(f, Pattern::all_hybrid);
    f.state.width = {"mamba_d_ssm", 1024};
    return f;
}

inline constexpr Family families[] = {falcon(), like(state_spaces::mamba(), "falcon_mamba"), falcon_h1()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::tii
}  // namespace v0_2
}  // namespace kvsize
