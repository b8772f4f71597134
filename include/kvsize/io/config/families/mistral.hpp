// Mistral AI.
#pragma once

#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/families/llava.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::mistral {

// The defaults of Mistral 7B, which several other families keep.
constexpr Family seven_b(const char* name = "") {
    return decoder(name, Vocab{32000}, Hidden{4096}, Width{14336}, Depth{32}, QueryHeads{32}, KvHeads{8},
                   Tokens{131072});
}

constexpr Family mistral() {
    Family f = seven_b("mistral");
    f.window.size.fallback = 4096;
    return f;
}

constexpr Family ministral3() {
    return like(seven_b(), "ministral3", Vocab{131072}, Depth{34}, HeadDim{128}, Tokens{262144});
}

constexpr Family mixtral() {
    return with_experts(seven_b("mixtral"), {"num_local_experts", 8, "num_experts"}, Active{2});
}

constexpr Family mistral4() {
    Family f = deepseek::with_latent_attention(decoder("mistral4", Vocab{131072}, Hidden{4096}, Width{12288}, Depth{36},
                                                       QueryHeads{32}, Tokens{1048576}, attention_bias));
    f = deepseek::with_shared_expert(f, Experts{128}, Active{4}, Width{2048});
    f.experts.dense_layers = deepseek::first_dense_layers(0);
    f.latent.rank.fallback = 256;
    f.latent.query_rank.fallback = 1024;
    f.latent.plain_dim.fallback = 64;
    return f;
}

inline Bytes pixtral_stem(const TowerSite& t) { return t.patches() + t.vectors(1); }

constexpr VisionEncoder pixtral() {
    VisionEncoder e;
    e.name = "pixtral";
    e.mlp_kind = Dense::Kind::gated;
    e.stem = pixtral_stem;
    e.width.fallback = 1024;
    e.mlp_width.fallback = 4096;
    e.depth.fallback = 24;
    e.heads.fallback = 16;
    return e;
}

inline Bytes merging_projector(const TowerSite& t) {
    const std::uint64_t side = t.wrapper.count({"spatial_merge_size", 2}, 1024);
    return llava::feature_projector(t, false) + t.vectors(1 + t.width * side * side);
}

inline constexpr Family families[] = {mistral(), like(mistral(), "ministral"), ministral3(), mixtral(), mistral4()};
// transformers would tie mistral3 by default, but the published checkpoints that omit the key are untied.
inline constexpr Wrapper wrappers[] = {wrapper("mistral3", "mistral", pixtral(), merging_projector).with_any_parts()};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::mistral
}  // namespace v0_2
}  // namespace kvsize
