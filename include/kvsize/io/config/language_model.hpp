// A language model from a config.json object, by one family's rules.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "kvsize/io/config/feed_forward.hpp"
#include "kvsize/io/config/state.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline std::string_view rope_type(const Json& rope) {
    return text_of(member(rope, rope.contains("rope_type") ? "rope_type" : "type"));
}

// As in vLLM, the factors of Llama 3, LongRoPE and YaRN are already part of the trained context.
inline std::uint64_t scaled_context(const Json& rope, std::uint64_t context) {
    const Json& factor = member(rope, "factor");
    const std::string_view type = rope_type(rope);
    if (!factor.is_number() || factor.get<double>() < 1) return context;
    if (is_one_of(type, "llama3", "longrope", "su", "yarn", "deepseek_yarn", "deepseek_llama_scaling",
                  "proportional")) {
        return context;
    }
    return static_cast<std::uint64_t>(lesser(static_cast<double>(context) * factor.get<double>(), 1e18));
}

class LanguageModelReader {
public:
    LanguageModelReader(const Family& family, Settings& settings, Model& model)
        : family_(family), s_(settings), model_(model) {}

    // A wrapper's word on tying, if it has one, overrides the language model's.
    void read(std::optional<bool> tied) {
        model_.family = family_.name;
        model_.hidden = s_.count(family_.hidden);
        model_.vocab = s_.count(family_.vocab);
        model_.context = Tokens{s_.amount(family_.context, ~std::uint32_t{0})};
        read_traits(tied);
        read_extras();
        read_extended_context();

        LayerTypes types(family_, s_);
        const std::uint32_t depth = types.depth();
        const std::uint32_t sharing = family_.layers.all_share ? depth : s_.amount(family_.layers.sharing, depth - 1);
        for (std::uint32_t i = 0; i < depth && !s_.failed(); ++i) {
            const Json& source = s_.of_layer(family_.layers.sources, i);
            const bool shares =
                source.is_null() ? i + sharing >= depth : s_.number(family_.layers.sources, source, 0, i) != i;
            LayerRun run{1, layer({family_, s_, model_, i, types.of(i), shares})};
            run.layer.add(family_.layers.traits | (i == 0 ? family_.layers.first_traits : Trait::none));
            if (family_.blocks == Blocks::shared && run.layer.dense) share_block(types, run.layer);
            model_.add(run);
        }
        if (family_.layers.loop != nullptr && !s_.failed()) add_passes(family_.layers.loop(s_, depth), depth);
    }

private:
    void read_traits(std::optional<bool> tied) {
        Trait unswitched = without(family_.traits, Trait::tied_embeddings);
        for (const Switch& option : family_.switches) {
            if (option.key == nullptr) break;
            const Key key = yes_no(option.key, has(family_.traits, option.traits) != option.turns_off, option.alias);
            if (s_.flag(key) != option.turns_off) model_.add(option.traits);
            unswitched = without(unswitched, option.traits);
        }
        model_.add(unswitched);

        Key tie = family_.tied;
        tie.fallback = has(family_.traits, Trait::tied_embeddings) ? 1 : 0;
        if (!family_.never_tied && (tied ? *tied : s_.flag(tie))) model_.add(Trait::tied_embeddings);

        if (s_.count_or(family_.extras.parallel_norms, model_.has(Trait::broadcast_kv) ? 2 : 1) == 2) {
            model_.traits = without(model_.traits, Trait::parallel_block);
        }
        const Key dtype{family_.state.dtype.name};
        if (s_.given(dtype) ? text_of(s_.value(dtype)) == "float32" : family_.state.dtype.fallback != 0) {
            model_.add(Trait::float32_state);
        }
    }

    void read_extras() {
        const ExtraKeys& keys = family_.extras;
        if (const Json& refused = s_.value(keys.unsupported); !refused.is_null() && refused != false) {
            s_.fail(keys.unsupported, "is not supported");
        }
        if (keys.learned_positions) model_.positions = s_.count(family_.context) + keys.unused_positions;
        const std::uint32_t head_rows = s_.amount(keys.output_vocab);
        if (head_rows != model_.vocab && !model_.has(Trait::tied_embeddings)) model_.output_rows = head_rows;
        model_.embedding_width = s_.amount(keys.embedding_width);
        model_.input_only_tokens = s_.amount(keys.input_only_tokens);
        model_.layer_input_width = s_.amount(keys.layer_input_width);
        if (model_.layer_input_width != 0) model_.layer_input_vocab = s_.count(keys.layer_input_vocab);
        model_.altup_streams = s_.amount(keys.altup_streams);
        model_.laurel_rank = s_.amount(keys.laurel_rank);
        model_.hyper_streams = s_.amount(keys.hyper_streams);
        model_.hyper_rank = s_.amount(keys.hyper_rank);
        model_.draft_layers = s_.amount(family_.layers.drafts);
    }

    void read_extended_context() {
        std::uint64_t reach = whole_number_of(s_.value(family_.reach)).value_or(value_of(model_.context));
        const Json& all = s_.value({"rope_scaling", 0, "rope_parameters"});
        const Json& rope = member(all, "full_attention").is_object() ? member(all, "full_attention") : all;
        reach = scaled_context(rope, reach);
        if (rope_type(rope) == "longrope") model_.add(OriginalContext{s_.amount({"original_max_position_embeddings"})});
        if (reach != value_of(model_.context) && reach <= ~std::uint32_t{0}) model_.extended_context = Tokens{reach};
    }

    void add_passes(const Loop& loop, std::uint32_t depth) {
        if (loop.first > depth || loop.count > depth - loop.first) {
            return s_.fail(family_.depth, "is less than the layers that loop");
        }
        if (loop.further_passes > max_layers || loop.count * loop.further_passes > max_layers - depth) {
            return s_.fail(family_.depth, "is past the limit of 512, with each pass through a layer counted");
        }
        for (std::uint32_t i = 0; i < loop.count * loop.further_passes; ++i) {
            LayerRun pass{1, model_.layer(loop.first + i % loop.count)};
            pass.layer.add(Trait::borrowed_block);
            if (loop.window != 0) pass.layer.retention = sliding_window(Tokens{loop.window});
            model_.add(pass);
        }
    }

    // Nemotron-NAS drops blocks, or replaces them, layer by layer.
    bool keeps_block(std::uint32_t i, const char* name) {
        if (family_.blocks != Blocks::searched) return true;
        const Json& block = member(s_.of_layer(searched_blocks, i), name);
        if (member(block, "replace_with_linear") == true || !member(block, "window_length").is_null()) {
            s_.fail(searched_blocks, "has a linear or windowed block, which is not supported");
        }
        return member(block, "no_op") != true;
    }

    // Zamba2's hybrid layers take turns with a few blocks. transformers shares those by the means that ties the
    // embeddings; without it, each layer owns a block, with adapters for every layer whose turn that would be.
    void share_block(LayerTypes& types, Layer& layer) {
        const std::uint32_t blocks = s_.count({"num_mem_blocks", 1});
        const std::uint32_t turn = shared_blocks_++;
        std::uint32_t adapters = 1;
        if (!model_.has(Trait::tied_embeddings)) {
            std::uint32_t hybrids = 0;
            for (std::uint32_t i = 0; i < types.depth(); ++i) hybrids += types.of(i) == LayerType::hybrid ? 1U : 0U;
            adapters = field(divide_up(hybrids - turn % blocks, blocks));
        } else if (turn >= blocks) {
            layer.add(Trait::borrowed_block);
        }
        layer.add(AdapterRank{s_.count({"adapter_rank", 128}, max_count) * adapters});
    }

    bool feeds_forward(const LayerSite& at) {
        switch (family_.blocks) {
            case Blocks::mixer_only: return false;
            case Blocks::one_each: return at.type == LayerType::mlp_only || at.type == LayerType::moe_only;
            case Blocks::shared: return at.type == LayerType::hybrid;
            default: return keeps_block(at.index, "ffn");
        }
    }

    Layer layer(const LayerSite& at) {
        Layer layer;
        const bool mixes = at.type != LayerType::mlp_only && at.type != LayerType::moe_only;
        if (at.type == LayerType::recurrent || at.type == LayerType::hybrid) layer.add(recurrent_of(at));
        if (mixes && at.type != LayerType::recurrent && keeps_block(at.index, "attention")) add_attention(at, layer);
        if (feeds_forward(at)) add_feed_forward(at, layer);
        if (s_.lists(family_.extras.ngram_layers, at.index + 1)) layer.add(ngram_table_of(at, last_prime_));
        if (family_.layers.extras != nullptr && !s_.failed()) {
            const std::uint64_t extras = value_of(family_.layers.extras({s_, layer, at.index, model_.hidden}));
            if (extras > ~std::uint32_t{0}) s_.fail(family_.hidden, "is past the limit for this family");
            layer.add(LayerParameters{field(extras)});
        }
        return layer;
    }

    const Family& family_;
    Settings& s_;
    Model& model_;
    std::uint32_t shared_blocks_ = 0;
    std::uint64_t last_prime_ = 0;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
