// NVIDIA: Nemotron.
#pragma once

#include "kvsize/io/config/families/state_spaces.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::nvidia {

constexpr Family nemotron() {
    return decoder("nemotron", Vocab{256000}, Hidden{6144}, Width{24576}, Depth{32}, QueryHeads{48}, Tokens{4096},
                   plain_mlp, Trait::norm_bias, attention_bias, mlp_bias);
}

// It brings its own code, so the file must say everything.
constexpr Family nemotron_nas() {
    Family f = decoder("nemotron-nas", attention_bias, mlp_bias);
    f.blocks = Blocks::searched;
    f.heads.dim = {};
    return f;
}

constexpr Family nemotron_h() {
    Family f = decoder("nemotron_h", Vocab{131072}, Hidden{4096}, Width{21504}, QueryHeads{32}, KvHeads{8},
                       HeadDim{128}, Tokens{4096}, plain_mlp,
                       Trait::conv_bias | Trait::ungated_experts | Trait::balance_buffer | Trait::bare_drafts, mlp_bias,
                       state_spaces::use_bias, state_spaces::use_conv_bias);
    f.never_tied = true;
    f.blocks = Blocks::one_each;
    f.layers.pattern = Pattern::lettered;
    f.layers.types = {"layers_block_type", 0, "layer_types"};
    f.layers.drafts = {"num_nextn_predict_layers"};
    f.state.kind = Kind::mamba2;
    f.state.heads = {"mamba_num_heads", 128};
    f.state.head_dim = {"mamba_head_dim", 64};
    f.state.dim = {"ssm_state_size", 128};
    f.state.groups = {"mamba_n_groups", 8, "n_groups"};
    f.state.kernel = {"mamba_d_conv", 4, "conv_kernel"};
    f.state.scan_chunk = {"mamba_chunk_size", 128, "chunk_size"};
    f.state.dtype = yes_no("mamba_ssm_cache_dtype", true);
    f = with_experts(f, {"n_routed_experts", 8, "num_local_experts"}, Active{2}, Width{7688});
    f.experts.shared_width = {"moe_shared_expert_intermediate_size", 7688};
    f.experts.latent_width = {"moe_latent_size"};
    return f;
}

constexpr Family cosmos3_edge() {
    Family f = decoder("cosmos3_edge", Vocab{131072}, Hidden{2048}, Width{9216}, Depth{28}, QueryHeads{16}, KvHeads{8},
                       HeadDim{128}, Tokens{131072}, plain_mlp, attention_bias, mlp_bias);
    f.never_tied = true;
    return f;
}

inline constexpr Family families[] = {nemotron(), nemotron_nas(), nemotron_h(), cosmos3_edge()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::nvidia
}  // namespace v0_2
}  // namespace kvsize
