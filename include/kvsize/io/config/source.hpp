// The encoder of an encoder-decoder, from its family's settings.
#pragma once

#include <cstdint>

#include "kvsize/io/config/family.hpp"
#include "kvsize/io/config/settings.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// The encoder's blocks have the traits, the head size and the kind of MLP that the decoder's have.
inline void read_source_encoder(const Family& family, Settings& s, const EndSite& site, Model& model) {
    const SourceKeys& keys = family.source;
    const std::uint32_t heads = s.count(keys.heads, max_count);
    const Attention attention = mha(QueryHeads{heads}, HeadDim{s.count_or(family.heads.dim, model.hidden / heads)});
    const Trait traits = without(model.traits, traits_of_models);
    const Dense feed_forward{model.layer(0).dense.kind, s.count(keys.mlp_width)};
    model.source_tokens = Tokens{s.count(keys.tokens)};
    model.add(source_encoder(Hidden{model.hidden}, layers(s.count(keys.depth), traits, attention, feed_forward),
                             Parameters{value_of(keys.encoder(site))}));
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
