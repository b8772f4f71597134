// A layer's feed-forward blocks, from a family's settings.
#pragma once

#include <cstdint>

#include "kvsize/io/config/mixers.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline bool has_experts(const LayerSite& at) {
    Settings& s = at.s;
    const std::uint32_t i = at.index;
    if (at.type == LayerType::mlp_only || at.type == LayerType::moe_only) return at.type == LayerType::moe_only;
    if (s.declares("enable_moe_block")) return s.flag("enable_moe_block");
    if (s.amount("experts") == 0) return false;
    if (s.given("mlp_layer_types")) {
        const std::string_view type = text_of(s.of_layer("mlp_layer_types", i));
        if (type != "sparse" && type != "dense") s.fail("mlp_layer_types", "has the unknown entry " + excerpt(type));
        return type == "sparse";
    }
    if (s.given("moe_layer_freq")) return s.flag("moe_layer_freq", s.of_layer("moe_layer_freq", i));
    if (s.given("moe_layers")) return s.lists("moe_layers", i);
    if (s.declares("expert_layer_period")) {
        return s.amount("experts") > 1 && i % s.count("expert_layer_period") == s.amount("expert_layer_offset");
    }
    return i >= s.amount("dense_layers") && (i + 1) % s.count_or("decoder_sparse_step", 1) == 0 &&
           !s.lists("mlp_only_layers", i);
}

inline std::uint64_t dense_width(const LayerSite& at) {
    Settings& s = at.s;
    const std::uint64_t hidden = at.model.hidden;
    if (s.declares("block_configs")) {
        const double factor =
            s.real("block_configs", member(member(s.of_layer("block_configs", at.index), "ffn"), "ffn_mult"));
        return round_up(static_cast<std::uint64_t>(2 * factor * static_cast<double>(hidden) / 3), 256);
    }
    if (s.value("intermediate_size").is_array()) {
        return s.number("intermediate_size", s.of_layer("intermediate_size", at.index), 1, max_width);
    }
    std::uint64_t width = s.count_or("intermediate_size", 4 * hidden);
    if (s.flag("block_auto_adjust_ff_dim")) {
        width = 2 * width / 3;
        if (s.value("block_ffn_dim_multiplier").is_null()) return width;
        return round_up(static_cast<std::uint64_t>(s.real("block_ffn_dim_multiplier") * static_cast<double>(width)),
                        s.count("block_multiple_of"));
    }
    if (s.flag("width_of_both_halves")) return width / 2;
    return at.shares_cache && s.flag("use_double_wide_mlp") ? 2 * width : width;
}

inline void add_feed_forward(const LayerSite& at, Layer& layer) {
    Settings& s = at.s;
    const auto capped = [](std::uint64_t width) { return field(lesser<std::uint64_t>(width, max_width + 1)); };
    if (has_experts(at)) {
        const std::uint32_t experts = s.count("experts");
        const std::uint32_t width =
            s.value("expert_width").is_null() ? s.count("intermediate_size") : s.count("expert_width");
        const std::uint64_t shared = s.amount("shared_width") + std::uint64_t{s.amount("shared_experts")} * width;
        layer.add(moe(Experts{experts}, Active{s.count("active", experts)}, Width{width}, SharedWidth{capped(shared)},
                      Hidden{s.amount("moe_latent_size")}));
    }
    if (layer.mixture && !s.declares("enable_moe_block")) return;  // Gemma 4 keeps its MLP beside the experts
    const Width width{capped(dense_width(at))};
    layer.add(s.flag("plain_mlp") ? mlp(width) : gated_mlp(width));
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
