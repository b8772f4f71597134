// Feed-forward blocks. A layer can have a dense one and a mixture side by side.
#pragma once

#include <cstdint>

#include "kvsize/model/dimensions.hpp"

namespace kvsize {
inline namespace v0_2 {

struct Dense {
    enum class Kind : std::uint8_t { none, plain, gated };

    Kind kind = Kind::none;
    std::uint32_t width = 0;

    constexpr explicit operator bool() const { return kind != Kind::none; }
};

constexpr Dense mlp(Width width) { return {Dense::Kind::plain, detail::field(width)}; }
constexpr Dense gated_mlp(Width width) { return {Dense::Kind::gated, detail::field(width)}; }

struct Mixture {
    std::uint32_t experts = 0;
    std::uint32_t active = 0;
    std::uint32_t width = 0;
    std::uint32_t shared_width = 0;  // of all shared experts together
    std::uint32_t latent_width = 0;  // what the routed experts read and write, if not the hidden size

    constexpr explicit operator bool() const { return experts != 0 || active != 0 || width != 0; }
};

constexpr bool operator==(const Mixture& a, const Mixture& b) {
    return a.experts == b.experts && a.active == b.active && a.width == b.width && a.shared_width == b.shared_width &&
           a.latent_width == b.latent_width;
}

constexpr Mixture moe(Experts experts, Active active, Width width, SharedWidth shared = {}, Hidden latent = {}) {
    using detail::field;
    return {field(experts), field(active), field(width), field(shared), field(latent)};
}

}  // namespace v0_2
}  // namespace kvsize
