// A language model from a config.json object, by one family's rules.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "kvsize/io/config/families.hpp"
#include "kvsize/io/config/feed_forward.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline std::string_view rope_type(const Json& rope) {
    return text_of(member(rope, rope.contains("rope_type") ? "rope_type" : "type"));
}

// Llama 3's and LongRoPE's factors are already part of the trained context; YaRN's applies to the original one.
inline std::uint64_t scaled_context(const Json& rope, std::uint64_t context) {
    const Json& factor = member(rope, "factor");
    if (!factor.is_number() || factor.get<double>() < 1 || among(rope_type(rope), "llama3 longrope su")) return context;
    if (rope_type(rope) == "yarn") {
        context = whole_number_of(member(rope, "original_max_position_embeddings")).value_or(context);
    }
    return static_cast<std::uint64_t>(lesser(static_cast<double>(context) * factor.get<double>(), 1e18));
}

class LanguageModelReader {
public:
    // Without `use_defaults`, the main dimensions must be in the file.
    LanguageModelReader(const Family& family, Settings& settings, Model& model, bool use_defaults)
        : family_(family), s_(settings), model_(model) {
        for (const std::string_view words : family.settings) s_.declare(words);
        s_.declare(
            "sliding_window attention_chunk_size layer_types per_layer_config rope:rope_scaling,rope_parameters "
            "model_max_length");
        s_.declare("original_max_position_embeddings");
        const Family::Shape shape = use_defaults ? family.shape : Family::Shape{};
        const std::pair<std::string_view, std::uint32_t> defaults[] = {{"vocab_size", shape.vocab},
                                                                       {"hidden_size", shape.hidden},
                                                                       {"intermediate_size", shape.mlp_width},
                                                                       {"num_hidden_layers", shape.layers},
                                                                       {"num_attention_heads", shape.heads},
                                                                       {"num_key_value_heads", family.shape.kv_heads},
                                                                       {"head_dim", family.shape.head_dim},
                                                                       {"max_position_embeddings", shape.context}};
        for (const auto& [name, value] : defaults) s_.declare(name, value != 0 ? Json(value) : Json());
    }

    // A wrapper's word on tying, if it has one, overrides the language model's.
    void read(std::optional<bool> tied) {
        model_.family = family_.name;
        model_.hidden = s_.count("hidden_size");
        model_.vocab = s_.count("vocab_size");
        model_.context = Tokens{s_.amount("max_position_embeddings", ~std::uint32_t{0})};
        read_traits(tied);
        read_options();
        read_extended_context();
        depth_ = read_depth();
        const std::uint32_t shared = s_.amount("num_kv_shared_layers", depth_ - 1);
        for (std::uint32_t i = 0; i < depth_ && !s_.failed(); ++i) {
            model_.add(LayerRun{1, layer({s_, model_, i, type_of(i), i + shared >= depth_})});
        }
    }

private:
    void read_traits(std::optional<bool> tied) {
        auto fixed = value_of(family_.traits) & ~value_of(Trait::tied_embeddings);
        for (const Switch& option : family_.switches) {
            if (option.key.empty()) continue;
            s_.declare(option.key, Json(has(family_.traits, option.traits) != option.inverted));
            if (s_.flag(option.key) != option.inverted) model_.add(option.traits);
            fixed &= ~value_of(option.traits);
        }
        s_.declare("tie_word_embeddings", Json(has(family_.traits, Trait::tied_embeddings)));
        if (!s_.flag("never_tied") && (tied ? *tied : s_.flag("tie_word_embeddings"))) {
            model_.add(Trait::tied_embeddings);
        }
        model_.add(Trait{fixed});
        if (s_.declares("num_ln_in_parallel_attn") &&
            s_.count_or("num_ln_in_parallel_attn", model_.has(Trait::broadcast_kv) ? 2 : 1) == 2) {
            model_.traits = Trait{value_of(model_.traits) & ~value_of(Trait::parallel_block)};
        }
        if (text_of(s_.value("state_dtype")) == "float32") model_.add(Trait::float32_state);
    }

    void read_options() {
        if (s_.flag("add_cross_attention")) s_.fail("add_cross_attention", "is not supported");
        if (s_.declares("position_offset")) {
            model_.positions = s_.count("max_position_embeddings") + s_.amount("position_offset");
        }
        model_.embedding_width = s_.amount("word_embed_proj_dim");
        model_.input_only_tokens = s_.amount("input_only_tokens");
        model_.layer_input_width = s_.amount("hidden_size_per_layer_input");
        if (model_.layer_input_width != 0) model_.layer_input_vocab = s_.count("vocab_size_per_layer_input");
        model_.altup_streams = s_.amount("altup_num_inputs");
        model_.laurel_rank = s_.amount("laurel_rank");
        model_.hyper_streams = s_.amount("hyper_streams");
        model_.hyper_rank = s_.amount("hyper_rank");
        model_.draft_layers = s_.amount("draft_layers");
    }

    void read_extended_context() {
        std::uint64_t reach = whole_number_of(s_.value("model_max_length")).value_or(value_of(model_.context));
        const Json& all = s_.value("rope");
        const Json& rope = member(all, "full_attention").is_object() ? member(all, "full_attention") : all;
        reach = scaled_context(rope, reach);
        if (rope_type(rope) == "longrope") model_.add(OriginalContext{s_.amount("original_max_position_embeddings")});
        if (reach != value_of(model_.context) && reach <= ~std::uint32_t{0}) model_.extended_context = Tokens{reach};
    }

    std::uint32_t read_depth() {
        const Json& types = s_.value("layer_types");
        if (s_.declares("hybrid_override_pattern")) {  // Nemotron-H is as deep as its pattern is long
            const char* const name = types.is_null() ? "hybrid_override_pattern" : "layer_types";
            const std::size_t length = types.is_null() ? text_of(s_.value(name)).size() : types.size();
            if (length == 0 || length > max_layers) s_.fail(name, "must describe from 1 to 512 layers");
            return s_.failed() ? 1 : field(length);
        }
        const std::uint32_t depth = s_.count("num_hidden_layers", max_layers);
        if (types.is_array() && types.size() < depth) {
            s_.fail("layer_types",
                    "has " + std::to_string(types.size()) + " entries for " + std::to_string(depth) + " layers");
        }
        return depth;
    }

    LayerType type_of(std::uint32_t i) {
        if (i + 1 == depth_ && s_.flag("last_layer_full")) return LayerType::full;
        if (!s_.given("layer_types")) return family_.rule(s_, i);
        const std::string_view name = text_of(s_.of_layer("layer_types", i));
        const std::optional<LayerType> type = layer_type_named(name);
        if (type && allows(*type)) return *type;
        s_.fail("layer_types", "has " + excerpt(name) + ", which is not a layer type of " + family_.name);
        return LayerType::full;
    }

    bool allows(LayerType type) const {
        switch (type) {
            case LayerType::indexed: return s_.declares("indexer_dim");
            case LayerType::compressed_sparse:
            case LayerType::compressed_dense: return s_.declares("compress_ratios");
            case LayerType::recurrent: return family_.recurrent != Recurrent::Kind::none;
            case LayerType::hybrid: return s_.declares("adapter_rank");
            case LayerType::mlp_only:
            case LayerType::moe_only: return s_.declares("hybrid_override_pattern");
            default: return true;
        }
    }

    // Nemotron-NAS drops blocks, or replaces them, layer by layer.
    bool keeps_block(std::uint32_t i, const char* name) {
        const Json& block = member(s_.of_layer("block_configs", i), name);
        if (member(block, "replace_with_linear") == true || !member(block, "window_length").is_null()) {
            s_.fail("block_configs", "has a linear or windowed block, which is not supported");
        }
        return member(block, "no_op") != true;
    }

    // Zamba2's hybrid layers take turns with a few blocks. transformers shares those by the means that ties the
    // embeddings; without it, each layer owns a block, with adapters for every layer whose turn that would be.
    void share_block(Layer& layer) {
        const std::uint32_t blocks = s_.count("num_mem_blocks");
        const std::uint32_t turn = shared_blocks_++;
        std::uint32_t adapters = 1;
        if (!model_.has(Trait::tied_embeddings)) {
            std::uint32_t hybrids = 0;
            for (std::uint32_t i = 0; i < depth_; ++i) hybrids += type_of(i) == LayerType::hybrid ? 1U : 0U;
            adapters = field(divide_up(hybrids - turn % blocks, blocks));
        } else if (turn >= blocks) {
            layer.add(Trait::borrowed_block);
        }
        layer.add(AdapterRank{s_.count("adapter_rank", max_count) * adapters});
    }

    Layer layer(const LayerSite& at) {
        Layer layer;
        const bool block_only = at.type == LayerType::mlp_only || at.type == LayerType::moe_only;
        if (at.type == LayerType::recurrent || at.type == LayerType::hybrid) {
            layer.add(recurrent_of(at, family_.recurrent));
        }
        if (at.type != LayerType::recurrent && !block_only && keeps_block(at.index, "attention")) {
            add_attention(at, layer);
        }

        bool feeds_forward = !s_.flag("no_mlp") && keeps_block(at.index, "ffn");
        if (s_.declares("hybrid_override_pattern")) feeds_forward = block_only;
        if (s_.declares("adapter_rank")) feeds_forward = at.type == LayerType::hybrid;
        if (feeds_forward) add_feed_forward(at, layer);

        if (feeds_forward && s_.declares("adapter_rank")) share_block(layer);
        if (s_.lists("ple_layer_ids", at.index + 1)) layer.add(ngram_table_of(at, last_prime_));
        return layer;
    }

    const Family& family_;
    Settings& s_;
    Model& model_;
    std::uint32_t depth_ = 0;
    std::uint32_t shared_blocks_ = 0;
    std::uint64_t last_prime_ = 0;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
