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

// Two convolutions follow the queries and keys, and half of each value comes from the token before. What they keep is
// described as one column of a short convolution. The router is a small network.
inline Bytes zaya_parts(const PartSite& p) {
    const Attention& a = p.layer.attention;
    const std::uint64_t channels = a.query_width() + a.key_row();
    const std::uint64_t depthwise = p.config.count({"cca_time0", 2}, 64);
    const std::uint64_t grouped = p.config.count({"cca_time1", 2}, 64);
    const std::uint64_t kept = channels * (depthwise + grouped - 2) + a.value_row() / 2;
    p.layer.add(short_conv(Width{capped_width(kept)}, Kernel{2}));

    const std::uint64_t experts = p.layer.mixture.experts;
    const std::uint64_t width = p.config.count({"router_hidden_size", 256});
    const Bytes router =
        linear(p.hidden, width) + linear(width, width) * 2 + Bytes{width} * (experts + (p.index == 0 ? 2 : 3));
    const Bytes convolutions = linear(depthwise, channels) + linear(grouped * a.key_dim, channels);
    const Bytes counted_already = Bytes{2 * kept} + p.vectors(experts);
    return convolutions + router + Bytes{a.kv_heads} + p.vectors(8) - counted_already;
}

inline Bytes input_scales(const EndSite& e) { return e.vectors(2); }

constexpr Family zaya() {
    Family f =
        decoder("zaya", Vocab{262272}, Hidden{2048}, Depth{40}, QueryHeads{8}, KvHeads{2}, HeadDim{128}, Tokens{131072},
                tied | Trait::balance_buffer, attention_bias, Switch{"lm_head_bias", Trait::head_bias});
    f = with_inner_convolutions(with_experts(f, {"num_experts", 16}, Active{1}, Width{2048}), zaya_parts);
    f.layers.pattern = Pattern::all_full;
    f.experts.active = fixed(1);
    f.extras.ends = input_scales;
    f.extras.unsupported = {"cca"};  // the first configs, which count layers in another way
    return f;
}

inline constexpr Family families[] = {zamba2(), zaya()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::zyphra
}  // namespace v0_2
}  // namespace kvsize
