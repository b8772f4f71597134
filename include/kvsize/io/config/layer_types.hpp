// What each layer is: by layer_types, or else by the rule of the family's configuration class.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "kvsize/io/config/family.hpp"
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

inline constexpr std::pair<std::string_view, LayerType> layer_type_names[] = {
    {"linear_attention", LayerType::recurrent},
    {"attention", LayerType::full},
    {"mamba", LayerType::recurrent},
    {"conv", LayerType::recurrent},
    {"chunked_attention", LayerType::chunked},
    {"indexed_attention", LayerType::indexed},
    {"deepseek_sparse_attention", LayerType::indexed},
    {"qwen_sparse_attention", LayerType::indexed},
    {"minimax_m3_sparse", LayerType::indexed},
    {"compressed_sparse_attention", LayerType::compressed_sparse},
    {"heavily_compressed_attention", LayerType::compressed_dense},
    {"hybrid", LayerType::hybrid},
    {"mlp", LayerType::mlp_only},
    {"moe", LayerType::moe_only},
};

inline constexpr Key compression_ratios{"compress_ratios"};

// 0 where there is none, or it is switched off.
inline std::uint32_t window_of(const Family& family, Settings& s) {
    if (!s.flag(family.window.enabled)) return 0;
    const Key& size = s.given(family.window.earlier_tokens) ? family.window.earlier_tokens : family.window.size;
    const std::uint32_t window = s.amount(size, ~std::uint32_t{0});
    const Json& both_ways = s.value(family.window.both_ways);
    if (window != 0 && text_of(both_ways) == "all") return window / 2 + 1;  // Gemma 4
    return both_ways == true ? window / 2 : window;
}

// In no_rope_layers, 1 means that the layer does use RoPE, and an empty list means the default.
inline bool uses_rope(Settings& s, std::uint32_t i) {
    constexpr Key flags{"no_rope_layers"};
    if (s.value(flags).empty()) return (i + 1) % s.count({"no_rope_layer_interval", 4}) != 0;
    return s.flag(flags, s.of_layer(flags, i));
}

class LayerTypes {
public:
    LayerTypes(const Family& family, Settings& settings)
        : family_(family), keys_(family.layers), s_(settings), depth_(read_depth()) {}

    std::uint32_t depth() const { return depth_; }

    LayerType of(std::uint32_t i) {
        if (i + 1 == depth_ && keys_.last_is_full) return LayerType::full;
        if (!s_.given(keys_.types)) return by_pattern(i);
        const std::string_view name = text_of(s_.of_layer(keys_.types, i));
        if (name == keys_.full_type) return LayerType::full;
        if (name == keys_.sliding_type) return LayerType::sliding;
        for (const auto& [known, type] : layer_type_names) {
            if (known == name && allows(type)) return type;
        }
        s_.fail(keys_.types, "has " + excerpt(name) + ", which is not a layer type of " + family_.name);
        return LayerType::full;
    }

private:
    static constexpr Key letters_key{"hybrid_override_pattern"};

    std::string_view letters() { return s_.given(letters_key) ? text_of(s_.value(letters_key)) : "ME*-"; }

    std::uint32_t read_depth() {
        const Json& types = s_.value(keys_.types);
        const bool needs_list =
            keys_.pattern == Pattern::flagged_windows || keys_.pattern == Pattern::listed_compression;
        if (needs_list && types.is_null() && !s_.given(keys_.listed)) s_.fail(keys_.listed, "is missing");
        if (keys_.pattern == Pattern::lettered) {  // it is as deep as its pattern is long
            const std::size_t length = types.is_null() ? letters().size() : types.size();
            if (length == 0 || length > max_layers) {
                s_.fail(types.is_null() ? letters_key : keys_.types, "must describe from 1 to 512 layers");
            }
            return s_.failed() ? 1 : field(length);
        }
        const std::uint32_t depth = s_.count(family_.depth, max_layers / keys_.per_block) * keys_.per_block;
        if (types.is_array() && types.size() < depth) {
            s_.fail(keys_.types,
                    "has " + std::to_string(types.size()) + " entries for " + std::to_string(depth) + " layers");
        }
        return depth;
    }

    bool allows(LayerType type) const {
        switch (type) {
            case LayerType::indexed: return family_.indexer.in != IndexerKeys::In::no_layer;
            case LayerType::compressed_sparse:
            case LayerType::compressed_dense: return family_.mixer == Mixer::tied_kv;
            case LayerType::recurrent: return family_.state.kind != Recurrent::Kind::none;
            case LayerType::hybrid: return family_.blocks == Blocks::shared;
            case LayerType::mlp_only:
            case LayerType::moe_only: return family_.blocks == Blocks::one_each;
            default: return true;
        }
    }

    LayerType by_pattern(std::uint32_t i) {
        switch (keys_.pattern) {
            case Pattern::uniform:
                return !has_window() && s_.given(family_.window.chunk) ? LayerType::chunked : sliding_if(true);
            case Pattern::all_full: break;
            case Pattern::all_recurrent: return LayerType::recurrent;
            case Pattern::all_hybrid: return LayerType::hybrid;
            case Pattern::periodic_window: return sliding_if(has_window() && within_period(i));
            case Pattern::first_and_periodic: return sliding_if(i != 0 && within_period(i));
            case Pattern::periodic_and_last: return sliding_if(i + 1 != depth_ && within_period(i));
            case Pattern::first_of_period: return sliding_if(i % s_.count(keys_.period) != 0);
            case Pattern::from_the_end: return sliding_if((depth_ - 1 - i) % s_.count(keys_.period) != 0);
            case Pattern::after_a_prefix: return after_a_prefix(i);
            case Pattern::first_and_second_of_period: return sliding_if(i != 0 && i % s_.count(keys_.period) != 1);
            case Pattern::listed_windows: return sliding_if(listed(i));
            case Pattern::flagged_windows: return sliding_if(flagged(i));
            case Pattern::stated: s_.fail(keys_.types, "is missing"); break;
            case Pattern::late_windows: return sliding_if(has_window() && i >= s_.amount(keys_.threshold));
            case Pattern::early_windows: return sliding_if(i % 2 == 0 && i < s_.amount(keys_.threshold));
            case Pattern::chunks_with_rope: return chunks_with_rope(i);
            case Pattern::windows_without_rope: return sliding_if(s_.flag({"use_sliding_window"}) && !uses_rope(s_, i));
            case Pattern::periodic_attention: return full_if((i + 1) % s_.count(keys_.period) == 0);
            case Pattern::offset_attention: return full_if(i % s_.count(keys_.period) == s_.amount(keys_.offset));
            case Pattern::listed_attention: return full_if(listed(i));
            case Pattern::listed_or_all: return full_if(!s_.given(keys_.listed) || listed(i));
            case Pattern::listed_from_one: return listed_from_one(i);
            case Pattern::listed_hybrids: return listed(i) ? LayerType::hybrid : LayerType::recurrent;
            case Pattern::listed_cross: return listed(i) ? LayerType::cross : LayerType::full;
            case Pattern::flagged_indexers: return flagged(i) ? LayerType::indexed : LayerType::full;
            case Pattern::lettered: return lettered(i);
            case Pattern::by_compression: return by_compression(i);
            case Pattern::listed_compression: return listed(i) ? LayerType::compressed_sparse : LayerType::sliding;
        }
        return LayerType::full;
    }

    bool has_window() { return window_of(family_, s_) != 0; }
    LayerType sliding_if(bool condition) { return condition && has_window() ? LayerType::sliding : LayerType::full; }
    static LayerType full_if(bool condition) { return condition ? LayerType::full : LayerType::recurrent; }

    bool flagged(std::uint32_t i) { return s_.flag(keys_.listed, s_.of_layer(keys_.listed, i)); }

    bool listed(std::uint32_t i) {
        if (s_.given(keys_.listed)) return s_.lists(keys_.listed, i);
        return std::find(keys_.usually_listed.begin(), keys_.usually_listed.end(), i) != keys_.usually_listed.end();
    }

    // Whether a layer is not the last of its period. EXAONE spells the period out: "LLLG".
    bool within_period(std::uint32_t i) {
        const std::string_view spelt = text_of(s_.value(keys_.period));
        if (spelt.empty()) return (i + 1) % s_.count(keys_.period) != 0;
        if (spelt.size() > max_layers || spelt.find_first_not_of("LG") != std::string_view::npos) {
            s_.fail(keys_.period, "must be made of L and G");
        }
        return spelt[i % spelt.size()] == 'L';
    }

    LayerType after_a_prefix(std::uint32_t i) {
        const std::uint32_t prefix = s_.amount(keys_.threshold);
        return sliding_if(i < prefix ? (i + 1) % s_.count(keys_.offset) != 0 : within_period(i - prefix));
    }

    LayerType chunks_with_rope(std::uint32_t i) {
        return uses_rope(s_, i) && !s_.value(family_.window.chunk).is_null() ? LayerType::chunked : LayerType::full;
    }

    LayerType listed_from_one(std::uint32_t i) {
        constexpr Key attention{"linear_attn_config.full_attn_layers"};
        constexpr Key recurrent{"linear_attn_config.kda_layers"};
        if (!s_.given(attention) || !s_.given(recurrent)) return full_if(i != 0 && i % 4 == 0);
        if (s_.lists(recurrent, i + 1)) return LayerType::recurrent;
        if (!s_.lists(attention, i + 1)) s_.fail(attention, "and kda_layers leave out a layer");
        return LayerType::full;
    }

    LayerType lettered(std::uint32_t i) {
        switch (letters()[i]) {
            case 'M': return LayerType::recurrent;
            case '-': return LayerType::mlp_only;
            case 'E': return LayerType::moe_only;
            case '*': break;
            default: s_.fail(letters_key, "must be made of M, *, - and E");
        }
        return LayerType::full;
    }

    LayerType by_compression(std::uint32_t i) {
        const std::uint32_t usual = i > 2 && i % 2 == 1 ? 4 : 128;
        switch (s_.given(compression_ratios) ? s_.number(compression_ratios, s_.of_layer(compression_ratios, i), 0, 128)
                                             : usual) {
            case 4: return LayerType::compressed_sparse;
            case 128: return LayerType::compressed_dense;
            case 0: break;
            default: s_.fail(compression_ratios, "must be made of 0, 4 and 128");
        }
        return LayerType::sliding;
    }

    const Family& family_;
    const LayerKeys& keys_;
    Settings& s_;
    std::uint32_t depth_;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
