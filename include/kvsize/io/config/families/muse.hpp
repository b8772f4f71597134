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
inline std::uint64_t spark_extras(ConfigNumbers& /*config*/, const Layer& layer, std::uint64_t hidden) {
    return hidden + std::uint64_t{2} * layer.mixture.latent_width;
}

constexpr Family spark() {
    Family f = like(glimmer(), "muse_spark", Hidden{8192}, Width{16384}, Depth{62}, QueryHeads{128}, KvHeads{16},
                    HeadDim{64}, Tokens{1048576}, Trait::balance_buffer);
    f = with_dense_layers(with_experts(f, {"num_local_experts", 256}, Active{8}, Width{4096}), {});
    f.never_tied = true;
    f.experts.latent_width = {"moe_hidden_size", 4096};
    f.layers.extras = spark_extras;
    return f;
}

inline constexpr Family families[] = {glimmer(), spark()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::muse
}  // namespace v0_2
}  // namespace kvsize
