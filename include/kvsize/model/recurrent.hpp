// Blocks that keep a state of fixed size in place of a cache.
#pragma once

#include <cstdint>

#include "kvsize/model/dimensions.hpp"
#include "kvsize/units.hpp"

namespace kvsize {
inline namespace v0_2 {

// All kinds share one shape: a short convolution over the recent inputs, and `state_dim` numbers for each channel.
struct Recurrent {
    enum class Kind : std::uint8_t { none, mamba, mamba2, gated_delta, kimi_delta, short_conv, lightning };

    Kind kind = Kind::none;
    std::uint32_t width = 0;  // channels, over all heads
    std::uint32_t heads = 0;
    std::uint32_t state_dim = 0;
    std::uint32_t groups = 0;  // sets of B and C (or of queries and keys) that pass through the convolution
    std::uint32_t kernel = 0;
    std::uint32_t step_rank = 0;   // Mamba
    std::uint32_t scan_chunk = 0;  // Mamba-2: tokens in one step of the parallel scan

    constexpr explicit operator bool() const { return kind != Kind::none; }
    constexpr std::uint64_t conv_channels() const { return width + std::uint64_t{2} * groups * state_dim; }
    constexpr std::uint64_t conv_history() const { return kernel == 0 ? 0 : conv_channels() * (kernel - 1); }
    constexpr std::uint64_t state_elements() const { return std::uint64_t{width} * state_dim; }
};

constexpr bool operator==(const Recurrent& a, const Recurrent& b) {
    return a.kind == b.kind && a.width == b.width && a.heads == b.heads && a.state_dim == b.state_dim &&
           a.groups == b.groups && a.kernel == b.kernel && a.step_rank == b.step_rank && a.scan_chunk == b.scan_chunk;
}

namespace detail {
// Stops just past the limit, so that check() refuses what would have wrapped.
constexpr std::uint32_t channels(Heads heads, HeadDim dim) {
    return field(lesser<std::uint64_t>(value_of(heads) * value_of(dim), max_width + 1));
}
}  // namespace detail

constexpr Recurrent mamba(Width width, StateDim state, Kernel kernel, Rank step) {
    using detail::field;
    return {Recurrent::Kind::mamba, field(width), 1, field(state), 0, field(kernel), field(step)};
}

constexpr Recurrent mamba2(Heads heads, HeadDim dim, StateDim state, Groups groups, Kernel kernel,
                           Tokens scan_chunk = Tokens{256}) {
    using detail::field;
    return {Recurrent::Kind::mamba2,
            detail::channels(heads, dim),
            field(heads),
            field(state),
            field(groups),
            field(kernel),
            0,
            field(detail::lesser(scan_chunk, Tokens{max_width}))};
}

// `heads` and `dim` are those of the values; `key_dim` and `key_heads` those of the keys.
constexpr Recurrent gated_delta(Heads heads, HeadDim dim, StateDim key_dim, Groups key_heads, Kernel kernel) {
    using detail::field;
    return {Recurrent::Kind::gated_delta,
            detail::channels(heads, dim),
            field(heads),
            field(key_dim),
            field(key_heads),
            field(kernel)};
}

constexpr Recurrent kimi_delta(Heads heads, HeadDim dim, Kernel kernel) {
    using detail::field;
    return {Recurrent::Kind::kimi_delta,
            detail::channels(heads, dim),
            field(heads),
            field(dim),
            field(heads),
            field(kernel)};
}

constexpr Recurrent short_conv(Width width, Kernel kernel) {
    return {Recurrent::Kind::short_conv, detail::field(width), 1, 0, 0, detail::field(kernel)};
}

constexpr Recurrent lightning(Heads heads, HeadDim dim) {
    return {Recurrent::Kind::lightning, detail::channels(heads, dim), detail::field(heads), detail::field(dim)};
}

// A table of hashed n-grams, mixed into the residual streams through a convolution dilated by `length`.
struct NgramTable {
    std::uint32_t rows = 0;
    std::uint32_t heads = 0;
    std::uint32_t dim = 0;
    std::uint32_t length = 0;
    std::uint32_t kernel = 0;
    std::uint32_t channels = 0;  // the width of all residual streams together

    constexpr explicit operator bool() const { return rows != 0; }
    constexpr std::uint64_t conv_history() const {
        return rows == 0 ? 0 : std::uint64_t{channels} * length * (kernel - 1);
    }
    constexpr Bytes recent_token_ids() const { return Bytes{rows == 0 ? 0 : sizeof(std::int64_t) * (length - 1)}; }
};

constexpr bool operator==(const NgramTable& a, const NgramTable& b) {
    return a.rows == b.rows && a.heads == b.heads && a.dim == b.dim && a.length == b.length && a.kernel == b.kernel &&
           a.channels == b.channels;
}

constexpr NgramTable ngram_embedding(Vocab rows, Heads heads, HeadDim dim, Tokens length, Kernel kernel,
                                     Width channels) {
    using detail::field;
    return {field(rows),   field(heads),   field(dim), field(detail::lesser(length, Tokens{max_width})),
            field(kernel), field(channels)};
}

}  // namespace v0_2
}  // namespace kvsize
