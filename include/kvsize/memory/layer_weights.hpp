// One layer's weights, by how ranks divide them, and a compact table of those.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kvsize/memory/parallelism.hpp"

namespace kvsize {
inline namespace v0_2 {

struct LayerWeights {
    Bytes sliced{};      // divided among tensor ranks
    Bytes key_value{};   // divided until each rank has one KV head
    Bytes experts{};     // routed experts
    Bytes replicated{};  // whole on every rank
    Bytes padding{};     // what aligning each tensor to 32 bytes, as ggml does, would add

    constexpr Bytes total() const { return sliced + key_value + experts + replicated; }

    // What each tensor rank holds of these, the weights of `layer`.
    constexpr Bytes on_rank(const Layer& layer, const Parallelism& split) const {
        if (split.tensor == 1) return total();
        const std::uint32_t kv_slices = detail::lesser(split.tensor, detail::greater(layer.attention.kv_heads, 1U));
        const Bytes own = replicated + divide_up(key_value, kv_slices);
        const std::uint32_t count = layer.mixture.experts;
        if (!split.expert || count == 0) return own + divide_up(sliced + experts, split.tensor);
        return own + divide_up(sliced, split.tensor) +
               divide_up(experts * detail::divide_up(count, split.tensor), count);
    }
};

namespace detail {

// A size for each layer, in 40 bits. One that reaches 1 TiB becomes `too_large`.
class SizeColumn {
public:
    constexpr Bytes get(std::size_t layer) const {
        const std::uint64_t size = stored(layer);
        return size == full ? too_large : Bytes{size};
    }
    constexpr void add(std::size_t layer, Bytes size) {
        if (size == Bytes{0}) return;
        const std::uint64_t sum = lesser(saturating_add(stored(layer), value_of(size)), full);
        low_[layer] = static_cast<std::uint32_t>(sum);
        high_[layer] = static_cast<std::uint8_t>(sum >> 32U);
    }

private:
    static constexpr std::uint64_t full = (std::uint64_t{1} << 40U) - 1;

    constexpr std::uint64_t stored(std::size_t layer) const { return std::uint64_t{high_[layer]} << 32U | low_[layer]; }

    std::uint32_t low_[max_layers] = {};
    std::uint8_t high_[max_layers] = {};
};

}  // namespace detail

// Reads as an array of LayerWeights does, in about half the room.
class LayerWeightsTable {
public:
    // NOLINTNEXTLINE(readability-const-return-type): an assignment to the copy must not compile
    constexpr const LayerWeights operator[](std::size_t layer) const {
        return {sliced_.get(layer), key_value_.get(layer), experts_.get(layer), replicated_.get(layer),
                padding_[layer] == most_padding ? too_large : Bytes{padding_[layer]}};
    }

    constexpr void add(std::size_t layer, const LayerWeights& more) {
        sliced_.add(layer, more.sliced);
        key_value_.add(layer, more.key_value);
        experts_.add(layer, more.experts);
        replicated_.add(layer, more.replicated);
        if (more.padding == Bytes{0}) return;
        padding_[layer] = static_cast<std::uint16_t>(
            detail::lesser(detail::saturating_add(padding_[layer], value_of(more.padding)), most_padding));
    }

private:
    static constexpr std::uint64_t most_padding = 0xFFFF;  // that of 2,114 tensors at the least

    detail::SizeColumn sliced_;
    detail::SizeColumn key_value_;
    detail::SizeColumn experts_;
    detail::SizeColumn replicated_;
    std::uint16_t padding_[max_layers] = {};
};

}  // namespace v0_2
}  // namespace kvsize
