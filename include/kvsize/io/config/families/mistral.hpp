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
    VisionEncoder e = sized({}, Hidden{1024}, Width{4096}, Depth{24}, Heads{16});
    e.name = "pixtral";
    e.mlp_kind = Dense::Kind::gated;
    e.stem = pixtral_stem;
    return e;
}

inline Bytes merging_projector(const TowerSite& t) {
    const std::uint64_t side = t.wrapper.count({"spatial_merge_size", 2}, 1024);
    return llava::feature_projector(t, false) + t.vectors(1 + t.width * side * side);
}

// Each head of the attention and of the indexer scales its scores, and the indexer has a layer norm on its input.
inline Bytes score_scales(const PartSite& p) {
    const Layer& layer = p.layer;
    return Bytes{2} * (layer.attention.query_heads + layer.indexer.heads) + p.vectors(layer.indexer ? 2 : 0);
}

// It learns a factor for each rotary frequency.
inline Bytes rope_factors(const EndSite& e) {
    constexpr Key rope_dim = deepseek::v32().latent.rope_dim;
    return Bytes{e.config.amount(rope_dim) / 2};
}

constexpr Family large4() {
    Family f = like(deepseek::with_shared_indexers(deepseek::v32()), "mistral_large4", Vocab{204800}, Hidden{6144},
                    Width{24576}, Depth{72}, QueryHeads{64}, Tokens{1048576});
    f.traits = Trait::none;
    f.latent.query_rank = {};
    f.latent.plain_dim.fallback = 64;
    f.latent.some_without_rope = true;
    f.layers.sources = {"kv_source_layers"};
    f.layers.extras = score_scales;
    f.layers.drafts = {};
    f.extras.ends = rope_factors;
    f.experts.count.fallback = 128;
    f.experts.active.fallback = 4;
    f.experts.width.fallback = 6144;
    f.experts.dense_layers.fallback = 1;
    return f;
}

inline constexpr Family families[] = {mistral(), like(mistral(), "ministral"), ministral3(), mixtral(), mistral4(),
                                      large4()};
// transformers' class ties mistral3 by default, but the published checkpoints that omit the key hold a head.
inline constexpr Wrapper wrappers[] = {
    wrapper("mistral3", "mistral", pixtral(), merging_projector).with_any_parts(),
    wrapper("mistral_large4", "mistral_large4", pixtral(), merging_projector).with_any_parts(),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::mistral
}  // namespace v0_2
}  // namespace kvsize
