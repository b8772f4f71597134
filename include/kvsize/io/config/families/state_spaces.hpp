// Mamba and Mamba-2, and the key names that hybrids give them.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::state_spaces {

inline constexpr Switch use_bias{"use_bias", state_biases};
inline constexpr Switch use_conv_bias{"use_conv_bias", Trait::conv_bias};
inline constexpr Switch mamba_proj_bias{"mamba_proj_bias", state_biases};
inline constexpr Switch mamba_conv_bias{"mamba_conv_bias", Trait::conv_bias};

constexpr Family state_only(Family f, Kind kind) {
    f = like(f, f.name, Trait::conv_bias, use_bias, use_conv_bias);
    f.blocks = Blocks::mixer_only;
    f.context = {};
    f.layers.pattern = Pattern::all_recurrent;
    f.layers.types = {};
    f.state.kind = kind;
    f.state.dim = {"state_size", 16};
    f.state.expand = {"expand", 2};
    f.state.kernel = {"conv_kernel", 4};
    return f;
}

constexpr Family mamba() {
    Family f = state_only(decoder("mamba", Vocab{50280}, Hidden{768}, Depth{32}, tied), Kind::mamba);
    f.state.width = {"intermediate_size"};
    f.state.step_rank = {"time_step_rank"};
    return f;
}

constexpr Family mamba2() {
    Family f = state_only(decoder("mamba2", Vocab{32768}, Hidden{4096}, Depth{64}), Kind::mamba2);
    f.state.heads = {"num_heads", 128};
    f.state.head_dim = {"head_dim", 64};
    f.state.dim.fallback = 128;
    f.state.groups = {"n_groups", 8};
    f.state.scan_chunk = {"chunk_size", 256};
    return f;
}

constexpr Family with_mamba2(Family f, Pattern pattern) {
    f.add(Trait::conv_bias);
    f.layers.pattern = pattern;
    f.layers.types = {};
    f.state.kind = Kind::mamba2;
    f.state.heads = {"mamba_n_heads", 128};
    f.state.groups = {"mamba_n_groups", 1};
    f.state.dim = {"mamba_d_state", 256};
    f.state.kernel = {"mamba_d_conv", 4};
    f.state.expand = {"mamba_expand", 2};
    f.state.scan_chunk = {"mamba_chunk_size", 256};
    return f;
}

inline constexpr Family families[] = {mamba(), mamba2()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::state_spaces
}  // namespace v0_2
}  // namespace kvsize
