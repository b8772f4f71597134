// A layer's feed-forward blocks, from a family's settings.
#pragma once

#include <cstdint>

#include "kvsize/io/config/mixers.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline bool has_experts(const LayerSite& at) {
    Settings& s = at.s;
    const ExpertKeys& keys = at.family.experts;
    const std::uint32_t i = at.index;
    if (at.family.blocks == Blocks::one_each) return at.type == LayerType::moe_only;
    switch (keys.in) {
        case ExpertKeys::In::no_layer: return false;
        case ExpertKeys::In::first_of_block: return i % at.family.layers.per_block == 0;
        case ExpertKeys::In::beside_mlp: return s.flag(keys.enabled);
        case ExpertKeys::In::offset_layers:
            return s.amount(keys.count) > 1 && i % s.count(keys.period) == s.amount(keys.offset);
        case ExpertKeys::In::later_layers: break;
    }
    if (s.amount(keys.count) == 0) return false;
    if (s.given(keys.types)) {
        const std::string_view type = text_of(s.of_layer(keys.types, i));
        if (type != "sparse" && type != "dense") s.fail(keys.types, "has the unknown entry " + excerpt(type));
        return type == "sparse";
    }
    if (s.given(keys.listed)) return s.lists(keys.listed, i);
    if (s.given(keys.flags)) return s.flag(keys.flags, s.of_layer(keys.flags, i));
    if (s.given(keys.last_layer) && s.value(keys.last_layer) != -1 && i > s.amount(keys.last_layer)) return false;
    const bool dense = s.given(keys.listed_dense) ? s.lists(keys.listed_dense, i) : i < s.amount(keys.dense_layers);
    if (s.value(keys.stride).is_array()) return !dense && s.flag(keys.stride, s.of_layer(keys.stride, i));
    return !dense && i % s.count_or(keys.stride, 1) == 0 && (i + 1) % s.count_or(keys.period, 1) == 0;
}

// A count that can also be a list, with one for each layer.
inline std::uint32_t count_in_layer(const LayerSite& at, const Key& key, std::uint32_t most) {
    Settings& s = at.s;
    return s.number(key, s.value(key).is_array() ? s.of_layer(key, at.index) : s.value(key), 1, most);
}

inline std::uint64_t two_thirds_of(std::uint64_t width, Settings& s) {
    constexpr Key multiplier{"block_ffn_dim_multiplier", 1};
    if (!s.flag(yes_no("block_auto_adjust_ff_dim", true))) return width;
    width = 2 * width / 3;
    if (s.value(multiplier).is_null()) return width;
    return round_up(static_cast<std::uint64_t>(s.real(multiplier) * static_cast<double>(width)),
                    s.count({"block_multiple_of", 256}));
}

inline std::uint64_t dense_width(const LayerSite& at) {
    Settings& s = at.s;
    const MlpKeys& keys = at.family.mlp;
    const std::uint64_t hidden = at.model.hidden;
    if (at.family.blocks == Blocks::searched) {
        const Json& block = member(s.of_layer(searched_blocks, at.index), "ffn");
        const double factor = s.real(searched_blocks, member(block, "ffn_mult"));
        return round_up(static_cast<std::uint64_t>(2 * factor * static_cast<double>(hidden) / 3), 256);
    }
    if (s.value(keys.width).is_array()) return count_in_layer(at, keys.width, max_width);
    const std::uint64_t width = s.count_or(keys.width, 4 * hidden);
    switch (keys.sized) {
        case MlpKeys::Sized::two_thirds: return two_thirds_of(width, s);
        case MlpKeys::Sized::both_halves: return width / 2;
        case MlpKeys::Sized::as_given: break;
    }
    return at.shares_cache && s.flag(keys.doubled_when_sharing) ? 2 * width : width;
}

inline void add_feed_forward(const LayerSite& at, Layer& layer) {
    Settings& s = at.s;
    const ExpertKeys& keys = at.family.experts;
    if (has_experts(at)) {
        const std::uint32_t experts = s.count(keys.count);
        const std::uint32_t width = s.count(s.value(keys.width).is_null() ? at.family.mlp.width : keys.width);
        const std::uint64_t shared = s.amount(keys.shared_width) + std::uint64_t{s.amount(keys.shared_count)} * width;
        layer.add(moe(Experts{experts}, Active{count_in_layer(at, keys.active, experts)}, Width{width},
                      SharedWidth{capped_width(shared)}, Hidden{s.amount(keys.latent_width)}));
        if (keys.in != ExpertKeys::In::beside_mlp && keys.in != ExpertKeys::In::first_of_block) return;
    }
    const bool gated = starts_with(text_of(s.value(at.family.mlp.activation)), "gated-");
    layer.add(Dense{gated ? Dense::Kind::gated : at.family.mlp.kind, capped_width(dense_width(at))});
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
