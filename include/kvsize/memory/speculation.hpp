// Speculative decoding: something cheap drafts a few tokens, and the model checks them all in one step.
#pragma once

#include <cstdint>

#include "kvsize/units.hpp"

namespace kvsize {
inline namespace v0_2 {

struct Speculation {
    enum class Method : std::uint8_t {
        none,
        ngram,        // looks the draft up in the text so far, and has no weights
        draft_model,  // a whole smaller model, which shares nothing
        mtp,          // the checkpoint's own multi-token-prediction layers
        eagle,        // a head that reads the model's hidden states, and borrows the tables that it lacks
        dflash,       // a head like EAGLE's, which drafts all of its tokens at once
    };

    Method method = Method::none;
    Tokens tokens{};  // drafted at each step

    constexpr explicit operator bool() const { return method != Method::none; }
    constexpr bool uses_head() const { return method == Method::eagle || method == Method::dflash; }
    constexpr bool needs_draft_checkpoint() const { return method == Method::draft_model || uses_head(); }

    // A rejected token must be undone, so recurrent state is kept once more for each of these.
    constexpr std::uint64_t drafted() const { return method == Method::none ? 0 : value_of(tokens); }
};

}  // namespace v0_2
}  // namespace kvsize
