// Everything about a model but its layers.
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
enum class DraftLayers : std::uint32_t {};      // multi-token-prediction layers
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
    constexpr void add(char* family_name) { add(static_cast<const char*>(family_name)); }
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

    template <class Misplaced>
    constexpr void add(const Misplaced& /*part*/) {
        static_assert(detail::never<Misplaced>,
                      "kvsize: this is part of a layer; put it inside Layers<count, ...> or layers(count, ...)");
    }

    constexpr bool has(Trait any) const { return kvsize::has(traits, any); }
    constexpr std::uint32_t gguf_draft_layers() const { return has(Trait::unconverted_drafts) ? 0 : draft_layers; }
    constexpr bool has_family() const { return *family != '\0'; }
    constexpr bool is_family(const char* name) const { return detail::same_text(family, name); }
    constexpr bool beyond_context(Tokens tokens) const { return context != Tokens{0} && tokens > context; }
    constexpr Tokens within_context(Tokens tokens) const { return beyond_context(tokens) ? context : tokens; }
    constexpr Tokens default_context() const { return context != Tokens{0} ? context : Tokens{8192}; }
};

}  // namespace v0_2
}  // namespace kvsize
