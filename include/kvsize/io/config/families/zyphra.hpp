// Zyphra.
#pragma once

#include "kvsize/io/config/families/state_spaces.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::zyphra {

inline constexpr std::uint32_t zamba2_hybrid_layers[] = {6, 12, 18, 24, 30, 36, 42, 47, 51};

constexpr Family zamba2() {
    Family f = decoder("zamba2", Vocab{32000}, Hidden{2560}, Depth{54}, QueryHeads{32}, Tokens{4096},
                       tied | Trait::fused_gate_up, Switch{"add_bias_linear", state_biases | Trait::mlp_bias},
                       Switch{"use_shared_attention_adapter", Trait::attention_adapters});
    f = state_spaces::with_mamba2(f, Pattern::listed_hybrids);
    f.blocks = Blocks::shared;
    f.layers.types = {"layers_block_type", 0, "layer_types"};
    f.layers.usually_listed = zamba2_hybrid_layers;
    f.heads.dim = {};
    f.state.heads = {"n_mamba_heads", 8};
    f.state.groups = {"mamba_ngroups", 1};
    f.state.dim.fallback = 64;
    f.state.scan_chunk = {"chunk_size", 256};
    return f;
}

inline constexpr Family families[] = {zamba2()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::zyphra
}  // namespace v0_2
}  // namespace kvsize
