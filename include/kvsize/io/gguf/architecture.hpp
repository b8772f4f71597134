// What a GGUF architecture's name implies that its keys do not say. The rows are in architectures.hpp.
#pragma once

#include <cstdint>

#include "kvsize/model/feed_forward.hpp"
#include "kvsize/model/recurrent.hpp"
#include "kvsize/model/traits.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

struct GgufArchitecture {
    // Which layers have a window, where the file gives its size.
    enum class Windows : std::uint8_t {
        nowhere,
        everywhere,
        periodic,         // in all but every `window_period`-th layer
        first_of_period,  // in all but the first of each
        chunks,           // as `periodic`, in chunks
        by_array,
    };

    // Which layers have recurrent state.
    enum class State : std::uint8_t {
        nowhere,
        only,            // every layer, with no attention
        beside,          // every layer, with attention
        between,         // all but every full_attention_interval-th layer
        without_kv,      // layers with no KV heads
        without_kv_ffn,  // layers with no KV heads and no feed-forward width
    };

    // What a short convolution runs over.
    enum class Convolves : std::uint8_t {
        hidden_state,
        keys_values_and_outputs,  // of attention and of the feed-forward block (Inkling)
        queries_and_keys,         // twice, beside half of the last token's values (ZAYA1)
    };

    // Which layers with attention have an indexer, where the file has one and no attention.indexer.types.
    enum class Indexers : std::uint8_t {
        everywhere,
        after_dense_layers,
        shared_at_a_million,  // with a context of 1,048,576, the first three layers and then every fourth (GLM-5.2)
        compressed,           // attention is DeepSeek V4's, and they go with pools of 4 or, in V4.1, with any
    };

    // A key that does not mean what it does in other architectures.
    enum class Oddity : std::uint8_t {
        none,
        doubled_width,  // feed_forward_length counts the gate and the up-projection together
        all_drafts,     // every block counts as a draft layer, and reads its target's cache
    };

    const char* name = "";
    const char* family = "";  // transformers' model_type, where there is one
    Windows windows = Windows::nowhere;
    std::uint32_t window_period = 0;
    Tokens default_window{};
    Indexers indexers = Indexers::everywhere;
    bool encoder = false;
    State state = State::nowhere;
    Recurrent::Kind recurrent = Recurrent::Kind::none;
    Convolves convolves = Convolves::hidden_state;
    Dense::Kind dense = Dense::Kind::gated;
    Oddity oddity = Oddity::none;
    Trait traits = Trait::none;

    constexpr GgufArchitecture& with(Windows where, std::uint32_t period = 0, Tokens window = {}) {
        windows = where;
        window_period = period;
        default_window = window;
        return *this;
    }
    constexpr GgufArchitecture& with(Indexers where) {
        indexers = where;
        return *this;
    }
    constexpr GgufArchitecture& with(Recurrent::Kind kind, State where) {
        recurrent = kind;
        state = where;
        return *this;
    }
    constexpr GgufArchitecture& with(Convolves what) {
        convolves = what;
        return with(Recurrent::Kind::short_conv, State::beside);
    }
    constexpr GgufArchitecture& with(Dense::Kind kind) {
        dense = kind;
        return *this;
    }
    constexpr GgufArchitecture& with(Oddity which) {
        oddity = which;
        return *this;
    }
    constexpr GgufArchitecture& with(Trait more) {
        traits = traits | more;
        return *this;
    }
};

constexpr GgufArchitecture gguf_name(const char* name, const char* family) {
    GgufArchitecture result;
    result.name = name;
    result.family = family;
    return result;
}

constexpr GgufArchitecture gguf_encoder(const char* name, const char* family) {
    GgufArchitecture result = gguf_name(name, family);
    result.encoder = true;
    return result.with(Trait::no_head);
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
