// A model as a value: its distinct kinds of layer, and one index for each layer.
#pragma once

#include <cstdint>

#include "kvsize/detail/same_text.hpp"
#include "kvsize/model/layer.hpp"

namespace kvsize {
inline namespace v0_2 {

// Options that few models need.
enum class Positions : std::uint32_t {};        // rows of learned position embeddings
enum class EmbeddingWidth : std::uint32_t {};   // where embeddings are projected to and from the hidden size
enum class InputOnlyTokens : std::uint32_t {};  // embedding rows that the output head lacks
enum class LayerInputVocab : std::uint32_t {};  // a second embedding table, with a slice for each layer
enum class LayerInputWidth : std::uint32_t {};
enum class AltUpStreams : std::uint32_t {};     // Gemma 3n's parallel residual streams
enum class LaurelRank : std::uint32_t {};       // Gemma 3n's low-rank residual branch
enum class HyperStreams : std::uint32_t {};     // hyper-connections
enum class HyperRank : std::uint32_t {};        // their low-rank mixer, if they have one
enum class DraftLayers : std::uint32_t {};      // multi-token-prediction layers that a GGUF file counts as blocks
enum class ExtendedContext : std::uint64_t {};  // the reach that RoPE scaling claims, where it is not the trained one
enum class OriginalContext : std::uint64_t {};  // the trained context before LongRoPE extended it
enum class OutputRows : std::uint32_t {};       // of a head that is not the vocabulary's: labels, or a draft's tokens
enum class FeatureWidth : std::uint32_t {};     // of the target's hidden states, which a draft head projects
enum class SourceTokens : std::uint32_t {};     // what cross-attention caches, unless an engine's rules say otherwise
enum class ExtraParameters : std::uint64_t {};  // what else is outside the layers: token types, a pooler, a classifier

// A vision encoder's like blocks, and the parameters of all else: its stem, its projector and any audio encoder.
struct Tower {
    std::uint32_t hidden = 0;
    LayerRun blocks;
    std::uint64_t other_parameters = 0;
    bool encodes_source = false;  // it is the encoder of an encoder-decoder, and so part of the language model

    constexpr explicit operator bool() const { return blocks.count != 0; }
};

constexpr Tower vision_tower(Hidden hidden, const LayerRun& blocks, Parameters others) {
    return {detail::field(hidden), blocks, value_of(others)};
}

// The encoder of an encoder-decoder. `others` are its stem, positions and last norm.
constexpr Tower source_encoder(Hidden hidden, const LayerRun& blocks, Parameters others) {
    Tower tower = vision_tower(hidden, blocks, others);
    tower.encodes_source = true;
    return tower;
}

// Everything about a model but its layers.
struct ModelInfo {
    std::uint32_t hidden = 0;
    std::uint32_t vocab = 0;
    Tokens context{};         // as trained; 0 if there is no such limit
    const char* family = "";  // a transformers model_type, less any "_text"; must outlive the model
    Trait traits = Trait::none;
    Tower tower;
    std::uint32_t positions = 0;
    std::uint32_t embedding_width = 0;
    std::uint32_t input_only_tokens = 0;
    std::uint32_t layer_input_vocab = 0;
    std::uint32_t layer_input_width = 0;
    std::uint32_t altup_streams = 0;
    std::uint32_t laurel_rank = 0;
    std::uint32_t hyper_streams = 0;
    std::uint32_t hyper_rank = 0;
    std::uint32_t draft_layers = 0;
    std::uint32_t output_rows = 0;
    std::uint32_t feature_width = 0;
    Tokens extended_context{};
    Tokens original_context{};
    Tokens source_tokens{};
    std::uint64_t extra_parameters = 0;
    bool tower_given_twice = false;

    constexpr void add(const char* family_name) { family = family_name; }
    constexpr void add(Trait trait) { traits = traits | trait; }
    constexpr void add(const Tower& part) {
        tower_given_twice = static_cast<bool>(tower);
        tower = part;
    }
    constexpr void add(Positions n) { positions = detail::field(n); }
    constexpr void add(EmbeddingWidth n) { embedding_width = detail::field(n); }
    constexpr void add(InputOnlyTokens n) { input_only_tokens = detail::field(n); }
    constexpr void add(LayerInputVocab n) { layer_input_vocab = detail::field(n); }
    constexpr void add(LayerInputWidth n) { layer_input_width = detail::field(n); }
    constexpr void add(AltUpStreams n) { altup_streams = detail::field(n); }
    constexpr void add(LaurelRank n) { laurel_rank = detail::field(n); }
    constexpr void add(HyperStreams n) { hyper_streams = detail::field(n); }
    constexpr void add(HyperRank n) { hyper_rank = detail::field(n); }
    constexpr void add(DraftLayers n) { draft_layers = detail::field(n); }
    constexpr void add(OriginalContext n) { original_context = Tokens{value_of(n)}; }
    constexpr void add(ExtendedContext n) { extended_context = Tokens{value_of(n)}; }
    constexpr void add(OutputRows n) { output_rows = detail::field(n); }
    constexpr void add(FeatureWidth n) { feature_width = detail::field(n); }
    constexpr void add(SourceTokens n) { source_tokens = Tokens{value_of(n)}; }
    constexpr void add(ExtraParameters n) { extra_parameters = value_of(n); }

    constexpr bool has(Trait any) const { return kvsize::has(traits, any); }
    constexpr bool has_family() const { return *family != '\0'; }
    constexpr bool is_family(const char* name) const { return detail::same_text(family, name); }
    constexpr bool beyond_context(Tokens tokens) const { return context != Tokens{0} && tokens > context; }
    constexpr Tokens within_context(Tokens tokens) const { return beyond_context(tokens) ? context : tokens; }
    constexpr Tokens default_context() const { return context != Tokens{0} ? context : Tokens{8192}; }

    // Whether the family is among `names`, which are separated by spaces.
    constexpr bool family_in(const char* names) const {
        while (*names != '\0') {
            const char* letter = family;
            for (; *letter != '\0' && *letter == *names; ++letter) ++names;
            if (*letter == '\0' && (*names == ' ' || *names == '\0')) return has_family();
            while (*names != '\0' && *names != ' ') ++names;
            if (*names == ' ') ++names;
        }
        return false;
    }
};

// Room for `max_kinds` distinct layers and `max_depth` layers in all. Adding more is reported by check().
template <std::uint32_t max_kinds, std::uint32_t max_depth>
class BasicModel : public ModelInfo {
public:
    static constexpr std::uint32_t kind_capacity = max_kinds;
    static constexpr std::uint32_t depth_capacity = max_depth;

    using ModelInfo::add;

    constexpr void add(const LayerRun& run) {
        if (run.count == 0) return;
        std::uint32_t kind = 0;
        while (kind < kind_count_ && !(kinds_[kind] == run.layer)) ++kind;
        if (kind == max_kinds || run.count > max_depth - depth_) {
            overflow_ = std::uint64_t{depth_} + run.count > max_layers
                            ? errors::more_than_512_layers()
                            : errors::more_layers_than_the_model_has_room_for();
            return;
        }
        if (kind == kind_count_) kinds_[kind_count_++] = run.layer;
        for (std::uint32_t i = 0; i < run.count; ++i) order_[depth_++] = static_cast<std::uint16_t>(kind);
    }

    constexpr std::uint32_t depth() const { return depth_; }
    constexpr const Layer& layer(std::uint32_t index) const { return kinds_[order_[index]]; }

private:
    friend class ModelView;
    static_assert(max_kinds > 0 && max_depth > 0, "kvsize: a model needs at least one layer");
    static_assert(max_depth <= max_layers, "kvsize: a model can have at most 512 layers");

    std::uint32_t kind_count_ = 0;
    std::uint32_t depth_ = 0;
    Error overflow_;
    std::uint16_t order_[max_depth] = {};
    Layer kinds_[max_kinds] = {};
};

// Holds any model. It is about 85 KB, so pass it by reference.
using Model = BasicModel<max_layers, max_layers>;

// `parts` are runs of layers, in order, and options. More can follow through Model::add.
template <class... Parts>
constexpr Model architecture(Hidden hidden, Vocab vocab, Tokens context, const Parts&... parts) {
    Model model;
    model.hidden = detail::field(hidden);
    model.vocab = detail::field(vocab);
    model.context = context;
    (model.add(parts), ...);
    return model;
}

// The parameter type of every query: any BasicModel converts to it. It borrows the layers, and no query keeps one.
class ModelView : public ModelInfo {
public:
    static constexpr std::uint32_t kind_capacity = max_layers;
    static constexpr std::uint32_t depth_capacity = max_layers;

    template <std::uint32_t max_kinds, std::uint32_t max_depth>
    constexpr ModelView(const BasicModel<max_kinds, max_depth>& model)
        : ModelInfo(model),
          kinds_(model.kinds_),
          order_(model.order_),
          kind_count_(model.kind_count_),
          depth_(model.depth_),
          overflow_(model.overflow_) {}

    constexpr std::uint32_t depth() const { return depth_; }
    constexpr const Layer& layer(std::uint32_t index) const { return kinds_[order_[index]]; }

    constexpr std::uint32_t kind_count() const { return kind_count_; }
    constexpr const Layer& kind(std::uint32_t index) const { return kinds_[index]; }
    constexpr std::uint32_t kind_of(std::uint32_t layer_index) const { return order_[layer_index]; }

    // How many layers from `first`, and before `end`, are of its kind.
    constexpr std::uint32_t run_length(std::uint32_t first, std::uint32_t end) const {
        std::uint32_t next = first + 1;
        while (next < end && order_[next] == order_[first]) ++next;
        return next - first;
    }
    constexpr const Error& overflow() const { return overflow_; }

    // Whether `predicate` holds for some layer.
    template <class Predicate>
    constexpr bool any_layer(Predicate predicate) const {
        for (std::uint32_t i = 0; i < kind_count_; ++i) {
            if (predicate(kinds_[i])) return true;
        }
        return false;
    }

private:
    const Layer* kinds_;
    const std::uint16_t* order_;
    std::uint32_t kind_count_;
    std::uint32_t depth_;
    Error overflow_;
};

// An owning copy of any model.
constexpr Model to_model(const ModelView& view) {
    Model model;
    static_cast<ModelInfo&>(model) = view;
    for (std::uint32_t i = 0; i < view.depth(); ++i) model.add(LayerRun{1, view.layer(i)});
    return model;
}

}  // namespace v0_2
}  // namespace kvsize
