// AI21 Labs: Jamba.
#pragma once

#include "kvsize/io/config/families/mistral.hpp"
#include "kvsize/io/config/families/state_spaces.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::ai21 {

constexpr Family jamba() {
    Family f = like(mistral::seven_b(), "jamba", Vocab{65536}, Tokens{262144}, Trait::state_input_norms,
                    state_spaces::mamba_conv_bias, state_spaces::mamba_proj_bias);
    f = state_spaces::with_mamba2(f, Pattern::offset_attention);
    f.state.kind = Kind::mamba;
    f.state.dim.fallback = 16;
    f.state.step_rank = {"mamba_dt_rank"};
    f.layers.period = {"attn_layer_period", 8};
    f.layers.offset = {"attn_layer_offset", 4};
    f = with_experts(f, {"num_experts", 16, "num_local_experts"}, Active{2});
    f.experts.in = ExpertKeys::In::offset_layers;
    f.experts.period = {"expert_layer_period", 2};
    f.experts.offset = {"expert_layer_offset", 1};
    return f;
}

inline constexpr Family families[] = {jamba()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::ai21
}  // namespace v0_2
}  // namespace kvsize
