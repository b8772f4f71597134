// Ant Group's inclusionAI: Ling.
#pragma once

#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/families/sarvam.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::inclusion {

inline Bytes lightning_norms(const PartSite& p) {
    const Recurrent& r = p.layer.recurrent;
    return Bytes{r && p.config.flag({"use_qk_norm"}) ? 2 * r.width / r.heads : 0};
}

// Ling 2.5 has the model_type of Ling 3, and brings its own code, with lightning attention.
inline void adapt_to_ling_2_5(Family& f, ConfigValues& config) {
    if (!config.says({"architectures"}, "BailingMoeV2_5ForCausalLM")) return;
    f.traits = Trait::balance_buffer | Trait::bare_drafts;
    f.state.kind = Kind::lightning;
    f.layers.extras = lightning_norms;
}

constexpr Family bailing_hybrid() {
    Family f = deepseek::with_latent_attention(decoder(
        "bailing_hybrid", Vocab{157184}, Hidden{2560}, Width{6144}, Depth{42}, QueryHeads{32}, Tokens{262144},
        Trait::head_gate | Trait::full_rank_gates | Trait::balance_buffer | Trait::bare_drafts, attention_bias));
    f = with_experts(f, {"num_experts", 512, "num_local_experts"}, Active{8}, Width{768});
    f = with_dense_layers(f, deepseek::first_dense_layers(2));
    f.adapt = adapt_to_ling_2_5;
    f.never_tied = true;
    f.experts.active.alias = "num_experts_per_token";
    f.experts.shared_count = {"num_shared_experts", 1, "n_shared_experts"};
    f.latent.query_rank.fallback = 0;
    f.layers.pattern = Pattern::periodic_attention;
    f.layers.period = {"layer_group_size", 6};
    f.layers.drafts = deepseek::draft_layers;
    f.state.kind = Kind::kimi_delta;
    f.state.heads = f.heads.query;
    f.state.head_dim = {"head_dim", 128};
    f.state.kernel = {"short_conv_kernel_size", 4};
    return f;
}

// Ling 1 and 2 bring their own code, which Sarvam's took up.
constexpr Family bailing_moe() {
    Family f = like(without_default_sizes(sarvam::sarvam_moe()), "bailing_moe", KvHeads{}, HeadDim{});
    f.traits = Trait::fused_qkv | Trait::balance_buffer;
    f.experts.dense_layers.fallback = f.experts.shared_count.fallback = 0;
    return f;
}

inline constexpr Family families[] = {bailing_hybrid(), bailing_moe()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::inclusion
}  // namespace v0_2
}  // namespace kvsize
