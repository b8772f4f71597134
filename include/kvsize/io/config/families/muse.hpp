// Meta: Muse.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::muse {

constexpr Family glimmer() {
    const Family f =
        decoder("muse_glimmer", Vocab{202048}, Hidden{6656}, Width{19968}, Depth{52}, QueryHeads{32}, KvHeads{2},
                HeadDim{128}, Tokens{131072}, Trait::output_gate | Trait::sandwich_norms, attention_bias);
    return with_windows(f, Tokens{2048}, fixed(4), Pattern::from_the_end);
}

// Two residual gates take the place of one of the four norms, and the experts have a norm before and after.
inline Bytes spark_extras(const PartSite& p) { return p.vectors(1) + Bytes{2} * p.layer.mixture.latent_width; }

constexpr Family spark() {
    Family f = like(glimmer(), "muse_spark", Hidden{8192}, Width{16384}, Depth{62}, QueryHeads{128}, KvHeads{16},
                    HeadDim{64}, Tokens{1048576}, Trait::balance_buffer);
    f = with_dense_layers(with_experts(f, {"num_local_experts", 256}, Active{8}, Width{4096}), {});
    f.never_tied = true;
    f.experts.latent_width = {"moe_hidden_size", 4096};
    f.layers.extras = spark_extras;
    return f;
}

// Patches, positions, and a layer norm before the blocks and after them.
inline Bytes stem(const TowerSite& t) {
    return t.patches() + t.vectors(t.factor({"pos_emb_height", 32}) * t.factor({"pos_emb_width", 32}) + 4);
}

inline Bytes adapter(const TowerSite& t) {
    const std::uint64_t middle = t.wrapper.count({"projector_hidden_size", 4096});
    return Bytes{middle} * (t.wrapper.count({"out_hidden_size", 6144}) + middle + t.text_width);
}

constexpr VisionEncoder encoder() {
    VisionEncoder e = sized({}, Hidden{1536}, Width{8960}, Depth{50}, Heads{16});
    e.traits = all_biases;
    e.stem = stem;
    e.channels = fixed(3);
    e.frames = {"patch_temporal", 2};
    e.patch.fallback = 14;
    return e;
}

inline constexpr Family families[] = {glimmer(), spark()};
inline constexpr Wrapper wrappers[] = {
    wrapper("muse_glimmer", "muse_glimmer", encoder(), adapter).with(Tying::by_either),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::muse
}  // namespace v0_2
}  // namespace kvsize
