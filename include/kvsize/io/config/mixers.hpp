// A layer's attention and recurrent state, from a family's settings.
#pragma once

#include <cstdint>
#include <string>

#include "kvsize/io/config/layer_types.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// What the parts of one layer are read with.
struct LayerSite {
    Settings& s;
    const ModelInfo& model;
    std::uint32_t index;
    LayerType type;
    bool shares_cache;
};

// transformers 5 saves settings that differ between layers under per_layer_config.
inline void apply_layer_overrides(const LayerSite& at, std::uint32_t& dim, std::uint32_t& kv_heads) {
    Settings& s = at.s;
    const Json& layers = s.value("per_layer_config");
    if (!layers.is_null() && (!layers.is_object() || layers.size() > max_layers)) {
        return s.fail("per_layer_config", "must map layer numbers to settings");
    }
    for (auto layer = layers.begin(); layer != layers.end(); ++layer) {
        if (whole_number(layer.key()) != at.index) continue;
        for (const auto& [key, value] : layer->items()) {
            if (key != "head_dim" && key != "num_key_value_heads") {
                return s.fail("per_layer_config", "sets " + excerpt(key) + ", which is not supported");
            }
            (key == "head_dim" ? dim : kv_heads) = s.number("per_layer_config", value, 1, max_count);
        }
    }
}

inline std::uint32_t kv_heads_of(const LayerSite& at, std::uint32_t heads) {
    Settings& s = at.s;
    if (s.declares("multi_query") && !at.model.has(Trait::broadcast_kv)) return s.flag("multi_query") ? 1 : heads;
    if (s.declares("multi_query_attention") && !s.flag("multi_query_attention")) return heads;
    if (s.declares("block_configs")) {
        const Json& block = member(s.of_layer("block_configs", at.index), "attention");
        return heads / s.number("block_configs", member(block, "n_heads_in_group"), 1, heads);
    }
    return s.count_or("num_key_value_heads", heads);
}

inline void add_head_attention(const LayerSite& at, std::uint32_t heads, Layer& layer) {
    Settings& s = at.s;
    const std::uint64_t input = std::uint64_t{at.model.hidden} * (s.declares("adapter_rank") ? 2 : 1);
    std::uint32_t dim = s.count_or("head_dim", input / heads);
    std::uint32_t kv_heads = kv_heads_of(at, heads);
    if (at.type == LayerType::full && s.declares("global_head_dim")) {
        const bool keys_as_values = s.flag("attention_k_eq_v");
        if (keys_as_values) layer.add(Trait::keys_as_values);
        if (!s.given("per_layer_config")) dim = s.count("global_head_dim");
        if (!s.given("per_layer_config") && keys_as_values) {
            kv_heads = s.count_or("num_global_key_value_heads", kv_heads);
        }
    }
    apply_layer_overrides(at, dim, kv_heads);
    if (at.type == LayerType::sliding && s.flag("wide_windows")) {
        kv_heads *= 2;
        layer.add(Trait::sinks);
    }
    if (s.declares("gating")) {
        const Json& gating = s.value("gating");
        layer.add(gating == true || text_of(gating) == "per-head" ? Trait::head_gate : Trait::output_gate);
    }
    if (heads % kv_heads != 0) {
        s.fail("num_key_value_heads",
               "(" + std::to_string(kv_heads) + ") does not divide the " + std::to_string(heads) + " query heads");
    }
    layer.add(gqa(QueryHeads{heads}, KvHeads{kv_heads}, HeadDim{dim}, ValueDim{s.count_or("v_head_dim", dim)}));
}

// GLM-5's layers can reuse the choice of an earlier indexer.
inline bool has_indexer(const LayerSite& at) {
    Settings& s = at.s;
    if (at.type != LayerType::indexed && at.type != LayerType::compressed_sparse && !s.flag("always_indexed")) {
        return false;
    }
    if (!s.declares("indexer_types")) return true;
    if (!s.given("indexer_types")) {
        const std::uint32_t offset = s.amount("index_skip_topk_offset");
        return at.index < offset || (at.index + 1 - offset) % greater(s.amount("index_topk_freq"), 1U) == 0;
    }
    const std::string_view letters = text_of(s.value("indexer_types"));
    const std::string_view type =
        at.index < letters.size() ? letters.substr(at.index, 1) : text_of(s.of_layer("indexer_types", at.index));
    if (!among(type, "full shared F S")) s.fail("indexer_types", "has the unknown entry " + excerpt(type));
    return among(type, "full F");
}

inline void add_attention(const LayerSite& at, Layer& layer) {
    Settings& s = at.s;
    const Json& own_heads = s.of_layer("num_attention_heads_per_layer", at.index);
    const std::uint32_t heads = own_heads.is_null()
                                    ? s.count("num_attention_heads", max_count)
                                    : s.number("num_attention_heads_per_layer", own_heads, 1, max_count);
    if (s.declares("kv_lora_rank")) {
        layer.add(mla(QueryHeads{heads}, Rank{s.count("kv_lora_rank")}, RopeDim{s.amount("qk_rope_head_dim")},
                      HeadDim{s.amount("qk_nope_head_dim")},
                      ValueDim{s.count_or("v_head_dim", at.model.hidden / heads)}, QueryRank{s.amount("q_lora_rank")}));
    } else if (s.declares("o_groups")) {
        layer.add(tied_kv(QueryHeads{heads}, HeadDim{s.count("head_dim")}, QueryRank{s.count("q_lora_rank")},
                          Groups{s.count("o_groups")}, Rank{s.count("o_lora_rank")}));
    } else {
        add_head_attention(at, heads, layer);
    }

    if (at.type == LayerType::compressed_sparse) layer.add(Compression{s.count("sparse_ratio")});
    if (at.type == LayerType::compressed_dense) layer.add(Compression{s.count("dense_ratio")});
    if (at.type == LayerType::sliding || layer.compression != 0) {
        if (window_of(s) == 0) s.fail("sliding_window", "is unset or switched off, but layer_types has sliding layers");
        layer.add(sliding_window(Tokens{window_of(s)}));
    }
    if (at.type == LayerType::chunked) layer.add(chunked(Tokens{s.count("attention_chunk_size")}));
    if (at.type == LayerType::cross) layer.add(Trait::cross_attention | Trait::qk_norm);
    if (at.shares_cache) layer.add(Trait::shared_cache);
    if (has_indexer(at)) {
        if (s.count_or("indexer_kv_heads", 1) != 1) s.fail("indexer_kv_heads", "is only supported at 1");
        layer.add(sparse_indexer(Heads{s.count("indexer_heads")}, HeadDim{s.count("indexer_dim")}));
    }
}

inline Recurrent recurrent_of(const LayerSite& at, Recurrent::Kind kind) {
    using Kind = Recurrent::Kind;
    Settings& s = at.s;
    const std::uint32_t hidden = at.model.hidden;
    if (kind == Kind::lightning) {
        const std::uint32_t heads = s.count("num_attention_heads");
        return lightning(Heads{heads}, HeadDim{s.count_or("head_dim", hidden / heads)});
    }
    const Kernel kernel{s.count("kernel")};
    if (kind == Kind::short_conv) return short_conv(Width{hidden}, kernel);
    if (kind == Kind::kimi_delta) {
        return kimi_delta(Heads{s.count("state_heads")}, HeadDim{s.count("state_head_dim")}, kernel);
    }

    const StateDim state{s.count("state_dim")};
    const std::uint32_t width =
        s.declares("expand") ? s.count_or("state_width", static_cast<std::uint64_t>(s.real("expand") * hidden)) : 0;
    if (kind == Kind::mamba) {
        return mamba(Width{width}, state, kernel, Rank{s.count_or("step_rank", divide_up(hidden, 16))});
    }

    const std::uint32_t heads = s.count("state_heads");
    const std::uint32_t dim = s.count_or("state_head_dim", width / heads);
    if (width != 0 && std::uint64_t{heads} * dim != width) {
        s.fail("state_heads", "times the head size is not the mixer's width, " + std::to_string(width));
    }
    const Groups groups{s.count("groups")};
    if (kind == Kind::gated_delta) return gated_delta(Heads{heads}, HeadDim{dim}, state, groups, kernel);
    return mamba2(Heads{heads}, HeadDim{dim}, state, groups, kernel, Tokens{s.count("scan_chunk")});
}

inline std::uint64_t next_prime(std::uint64_t n) {
    const auto is_prime = [](std::uint64_t candidate) {
        for (std::uint64_t divisor = 2; divisor * divisor <= candidate; ++divisor) {
            if (candidate % divisor == 0) return false;
        }
        return candidate > 1;
    };
    for (++n; !is_prime(n);) ++n;
    return n;
}

// Each head hashes into a table of its own, whose size is the next prime. `last_prime` carries on between layers.
inline NgramTable ngram_table_of(const LayerSite& at, std::uint64_t& last_prime) {
    Settings& s = at.s;
    if (s.value("ple_layer_ids").size() > 16) s.fail("ple_layer_ids", "is past the limit of 16 layers");
    const std::uint32_t length = s.number("ngram_size", s.value("ngram_size"), 2, 8);
    const std::uint32_t heads = greater(length - 1, 1U) * s.count("heads_per_ngram", 16);
    if (last_prime == 0) last_prime = s.count("ngram_vocab_size_base", 1U << 25U) - 1;
    std::uint64_t rows = 0;
    for (std::uint32_t head = 0; head < heads; ++head) rows += last_prime = next_prime(last_prime);
    return ngram_embedding(Vocab{field(round_up(rows, s.count("make_ngram_vocab_size_divisible_by")))}, Heads{heads},
                           HeadDim{s.count_or("ple_embed_dim", at.model.hidden) / heads}, Tokens{length},
                           Kernel{s.count("ple_conv_kernel_size")},
                           Width{channels(Heads{at.model.hyper_streams}, HeadDim{at.model.hidden})});
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
