// What grows on the host while llama-server runs: the checkpoints of each slot, and the cache of prompts.
#pragma once

#include <cstdint>

#include "kvsize/engines/llama_cpp/allocation.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp {

struct HostCaches {
    Bytes checkpoints{};     // when every slot has all that it may keep
    Bytes prompts{};         // the prompt cache's limit
    Tokens prompt_tokens{};  // what that holds, as one sequence with no checkpoints; 0 if tokens cost nothing
};

namespace detail {

// What llama-server copies to the host when it saves a sequence.
struct SavedSequence {
    Bytes each_token{};  // in the layers that keep every token
    Bytes state{};
    Bytes windows{};  // only the tokens that they can still see, even with --swa-full
};

constexpr SavedSequence saved_sequence(const Context& context) {
    const Settings& settings = context.settings;
    SavedSequence saved;
    for (std::uint32_t block = 0; block < context.model.depth(); ++block) {
        const Layer& layer = context.model.layer(block);
        saved.state += context.state_of(layer, 1);
        if (!layer.attention || !context.owns_kv(block, layer)) continue;
        const Attention a = context.heads(layer);
        const Bytes row = settings.keys.bytes(a.key_row()) + settings.values.bytes(a.value_row());
        const Bytes indexed_row = row + context.index_row_of(layer);
        if (layer.compression != 0) saved.each_token += divide_up(indexed_row, layer.compression);
        if (context.windowed(layer)) {
            saved.windows += row * context.window_of(layer);
        } else {
            saved.each_token += indexed_row;
        }
    }
    return saved;
}

}  // namespace detail

constexpr Result<HostCaches> host_caches(const ModelView& model, const Settings& settings = {}) {
    if (const Error error = detail::check_placement(model, {}, {})) return error;
    if (settings.slots == Sequences{0} || settings.keys.empty() || settings.values.empty()) {
        return errors::setting_must_not_be_zero();
    }
    const detail::SavedSequence saved = detail::saved_sequence(detail::Context(model, settings));
    const Bytes checkpoint = saved.state + saved.windows;
    // A cache that can be wound back to any token needs no checkpoints.
    const bool rewinds = settings.full_windows && saved.state == Bytes{0};
    HostCaches caches;
    if (!rewinds) caches.checkpoints = checkpoint * settings.checkpoints * value_of(settings.slots);
    caches.prompts = settings.prompt_cache;
    if (saved.each_token != Bytes{0}) {
        constexpr Bytes position_and_owner{12};
        caches.prompt_tokens =
            Tokens{value_of(caches.prompts - checkpoint) / value_of(saved.each_token + position_and_owner)};
    }
    return caches;
}

}  // namespace llama_cpp
}  // namespace v0_2
}  // namespace kvsize
