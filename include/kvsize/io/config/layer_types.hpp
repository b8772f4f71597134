// What each layer is, where config.json has no layer_types: the rules of transformers' configuration classes.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "kvsize/io/config/settings.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

enum class LayerType : std::uint8_t {
    full,
    sliding,
    chunked,
    indexed,
    cross,
    compressed_sparse,
    compressed_dense,
    recurrent,
    hybrid,  // attention and recurrent state
    mlp_only,
    moe_only,
};

inline std::optional<LayerType> layer_type_named(std::string_view name) {
    if (among(name, "full_attention attention")) return LayerType::full;
    if (name == "sliding_attention") return LayerType::sliding;
    if (among(name, "linear_attention mamba conv")) return LayerType::recurrent;
    if (name == "chunked_attention") return LayerType::chunked;
    if (among(name, "deepseek_sparse_attention qwen_sparse_attention minimax_m3_sparse")) return LayerType::indexed;
    if (name == "compressed_sparse_attention") return LayerType::compressed_sparse;
    if (name == "heavily_compressed_attention") return LayerType::compressed_dense;
    if (name == "hybrid") return LayerType::hybrid;
    if (name == "mlp") return LayerType::mlp_only;
    if (name == "moe") return LayerType::moe_only;
    return std::nullopt;
}

// 0 where there is none, or it is switched off.
inline std::uint32_t window_of(Settings& s) {
    if (s.declares("use_sliding_window") && !s.flag("use_sliding_window")) return 0;
    const std::uint32_t window = s.amount("sliding_window", ~std::uint32_t{0});
    const Json& both_ways = s.value("use_bidirectional_attention");
    return window != 0 && (both_ways == true || text_of(both_ways) == "all") ? window / 2 + 1 : window;
}

using LayerRule = LayerType (*)(Settings& s, std::uint32_t layer);

namespace rules {

inline LayerType sliding_if(Settings& s, bool condition) {
    return condition && window_of(s) != 0 ? LayerType::sliding : LayerType::full;
}

inline LayerType full_if(bool condition) { return condition ? LayerType::full : LayerType::recurrent; }

inline LayerType uniform(Settings& s, std::uint32_t /*layer*/) {
    return window_of(s) == 0 && s.given("attention_chunk_size") ? LayerType::chunked : sliding_if(s, true);
}

inline LayerType all_full(Settings& /*s*/, std::uint32_t /*layer*/) { return LayerType::full; }
inline LayerType all_recurrent(Settings& /*s*/, std::uint32_t /*layer*/) { return LayerType::recurrent; }
inline LayerType all_hybrid(Settings& /*s*/, std::uint32_t /*layer*/) { return LayerType::hybrid; }

// Every period-th layer is full. EXAONE spells the period out: "LLLG".
inline LayerType periodic_window(Settings& s, std::uint32_t i) {
    if (window_of(s) == 0) return LayerType::full;
    const std::string_view letters = text_of(s.value("period"));
    if (letters.empty()) return sliding_if(s, (i + 1) % s.count("period") != 0);
    if (letters.size() > max_layers || letters.find_first_not_of("LG") != std::string_view::npos) {
        s.fail("period", "must be made of L and G");
    }
    return sliding_if(s, letters[i % letters.size()] == 'L');
}

inline LayerType first_and_periodic(Settings& s, std::uint32_t i) {
    return i == 0 ? LayerType::full : periodic_window(s, i);
}
inline LayerType late_windows(Settings& s, std::uint32_t i) {
    return sliding_if(s, window_of(s) != 0 && i >= s.amount("max_window_layers"));
}
inline LayerType early_windows(Settings& s, std::uint32_t i) {
    return sliding_if(s, i % 2 == 0 && i < s.amount("max_window_layers"));
}

// In no_rope_layers, 1 means that the layer does use RoPE, and an empty list means the default.
inline bool uses_rope(Settings& s, std::uint32_t i) {
    if (s.value("no_rope_layers").empty()) return (i + 1) % s.count("no_rope_layer_interval") != 0;
    return s.flag("no_rope_layers", s.of_layer("no_rope_layers", i));
}

inline LayerType chunks_with_rope(Settings& s, std::uint32_t i) {
    return uses_rope(s, i) && !s.value("attention_chunk_size").is_null() ? LayerType::chunked : LayerType::full;
}
inline LayerType windows_without_rope(Settings& s, std::uint32_t i) {
    return sliding_if(s, s.flag("windows") && !uses_rope(s, i));
}

inline LayerType periodic_attention(Settings& s, std::uint32_t i) { return full_if((i + 1) % s.count("period") == 0); }
inline LayerType offset_attention(Settings& s, std::uint32_t i) {
    return full_if(i % s.count("period") == s.amount("offset"));
}

inline LayerType listed_attention(Settings& s, std::uint32_t i) {
    return full_if(s.value("attention_layers").is_null() ? s.flag("attention_by_default")
                                                         : s.lists("attention_layers", i));
}

// Kimi counts layers from 1.
inline LayerType listed_from_one(Settings& s, std::uint32_t i) {
    if (!s.given("attention_layers") || !s.given("recurrent_layers")) return full_if(i != 0 && i % 4 == 0);
    const bool recurrent = s.lists("recurrent_layers", i + 1);
    if (!recurrent && !s.lists("attention_layers", i + 1)) {
        s.fail("attention_layers", "and kda_layers leave out a layer");
    }
    return full_if(!recurrent);
}

inline LayerType listed_hybrids(Settings& s, std::uint32_t i) {
    return s.lists("hybrid_layers", i) ? LayerType::hybrid : LayerType::recurrent;
}
inline LayerType listed_cross(Settings& s, std::uint32_t i) {
    return s.lists("cross_attention_layers", i) ? LayerType::cross : LayerType::full;
}

inline LayerType flagged_indexers(Settings& s, std::uint32_t i) {
    return s.flag("indexed_layers", s.of_layer("indexed_layers", i)) ? LayerType::indexed : LayerType::full;
}

inline LayerType lettered(Settings& s, std::uint32_t i) {
    switch (text_of(s.value("hybrid_override_pattern"))[i]) {
        case 'M': return LayerType::recurrent;
        case '-': return LayerType::mlp_only;
        case 'E': return LayerType::moe_only;
        case '*': break;
        default: s.fail("hybrid_override_pattern", "must be made of M, *, - and E");
    }
    return LayerType::full;
}

inline LayerType by_compression(Settings& s, std::uint32_t i) {
    const Json& listed = s.of_layer("compress_ratios", i);
    const std::uint32_t ratio = !listed.is_null()     ? s.number("compress_ratios", listed, 0, 128)
                                : i > 2 && i % 2 == 1 ? 4
                                                      : 128;
    if (ratio != 0 && ratio != 4 && ratio != 128) s.fail("compress_ratios", "must be made of 0, 4 and 128");
    return ratio == 0 ? LayerType::sliding : ratio == 4 ? LayerType::compressed_sparse : LayerType::compressed_dense;
}

}  // namespace rules
}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
