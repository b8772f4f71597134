// How many bytes a run of numbers takes.
#pragma once

#include <cstdint>

#include "kvsize/detail/same_text.hpp"
#include "kvsize/units.hpp"

namespace kvsize {
inline namespace v0_2 {

// `block_elements` numbers take `block_bytes` bytes, scales included. A block never spans two rows.
struct Precision {
    std::uint32_t block_elements = 0;
    std::uint32_t block_bytes = 0;
    const char* name = "custom";
    std::uint32_t head_bytes = 0;  // a scale for each head, whatever its size

    constexpr bool empty() const { return block_elements == 0 || block_bytes == 0; }
    constexpr bool blocked() const { return block_elements > 1; }
    constexpr bool divides(std::uint64_t row) const { return row % block_elements == 0; }

    // The size of a row, less any scales of its heads; a last, partial block counts whole.
    constexpr Bytes bytes(std::uint64_t row) const {
        return Bytes{block_bytes} * (block_elements == 1 ? row : detail::divide_up(row, block_elements));
    }

    // The size of a row of `heads` heads, with their scales.
    constexpr Bytes bytes(std::uint64_t heads, std::uint64_t dim) const {
        return head_bytes == 0 || dim == 0 ? bytes(heads * dim) : (bytes(dim) + Bytes{head_bytes}) * heads;
    }
};

constexpr Precision with_head_scales(Precision numbers, std::uint32_t bytes_for_each_head) {
    numbers.head_bytes = bytes_for_each_head;
    return numbers;
}

// The name counts: f16 and bf16 differ.
constexpr bool operator==(const Precision& a, const Precision& b) {
    return a.block_elements == b.block_elements && a.block_bytes == b.block_bytes && a.head_bytes == b.head_bytes &&
           detail::same_text(a.name, b.name);
}
constexpr bool operator!=(const Precision& a, const Precision& b) { return !(a == b); }

inline constexpr Precision f32{1, 4, "f32"};
inline constexpr Precision f16{1, 2, "f16"};
inline constexpr Precision bf16{1, 2, "bf16"};
inline constexpr Precision fp8{1, 1, "fp8"};
inline constexpr Precision int8{1, 1, "int8"};

// Cache types with four bytes of scale, or of scale and zero point, for each head (vLLM, TurboMind) or for each 128
// numbers (FlashMLA).
inline constexpr Precision int8_head = with_head_scales({1, 1, "int8-head"}, 4);
inline constexpr Precision int4_head = with_head_scales({2, 1, "int4-head"}, 4);
inline constexpr Precision fp8_tile{128, 132, "fp8-tile"};

// ggml's block types.
inline constexpr Precision q4_0{32, 18, "q4_0"};
inline constexpr Precision q4_1{32, 20, "q4_1"};
inline constexpr Precision q5_0{32, 22, "q5_0"};
inline constexpr Precision q5_1{32, 24, "q5_1"};
inline constexpr Precision q8_0{32, 34, "q8_0"};
inline constexpr Precision q8_1{32, 36, "q8_1"};
inline constexpr Precision q2_k{256, 84, "q2_K"};
inline constexpr Precision q3_k{256, 110, "q3_K"};
inline constexpr Precision q4_k{256, 144, "q4_K"};
inline constexpr Precision q5_k{256, 176, "q5_K"};
inline constexpr Precision q6_k{256, 210, "q6_K"};
inline constexpr Precision q8_k{256, 292, "q8_K"};
inline constexpr Precision iq2_xxs{256, 66, "iq2_xxs"};
inline constexpr Precision iq2_xs{256, 74, "iq2_xs"};
inline constexpr Precision iq3_xxs{256, 98, "iq3_xxs"};
inline constexpr Precision iq1_s{256, 50, "iq1_s"};
inline constexpr Precision iq4_nl{32, 18, "iq4_nl"};
inline constexpr Precision iq3_s{256, 110, "iq3_s"};
inline constexpr Precision iq2_s{256, 82, "iq2_s"};
inline constexpr Precision iq4_xs{256, 136, "iq4_xs"};
inline constexpr Precision iq1_m{256, 56, "iq1_m"};
inline constexpr Precision tq1_0{256, 54, "tq1_0"};
inline constexpr Precision tq2_0{256, 66, "tq2_0"};
inline constexpr Precision mxfp4{32, 17, "mxfp4"};
inline constexpr Precision nvfp4{64, 36, "nvfp4"};
inline constexpr Precision q1_0{128, 18, "q1_0"};
inline constexpr Precision q2_0{64, 18, "q2_0"};

// Any constexpr precision or weight format as a template argument.
template <const auto& object>
struct Constant {
    static constexpr auto value = object;
};

// A precision of your own.
template <std::uint32_t elements, std::uint32_t bytes>
struct Block {
    static constexpr Precision value{elements, bytes};
};

using F32 = Constant<f32>;
using F16 = Constant<f16>;
using BF16 = Constant<bf16>;
using FP8 = Constant<fp8>;
using Int8 = Constant<int8>;
using Int8Head = Constant<int8_head>;
using Int4Head = Constant<int4_head>;
using FP8Tile = Constant<fp8_tile>;
using Q4_0 = Constant<q4_0>;
using Q4_1 = Constant<q4_1>;
using Q5_0 = Constant<q5_0>;
using Q5_1 = Constant<q5_1>;
using Q8_0 = Constant<q8_0>;
using Q8_1 = Constant<q8_1>;
using Q2_K = Constant<q2_k>;
using Q3_K = Constant<q3_k>;
using Q4_K = Constant<q4_k>;
using Q5_K = Constant<q5_k>;
using Q6_K = Constant<q6_k>;
using Q8_K = Constant<q8_k>;
using IQ2_XXS = Constant<iq2_xxs>;
using IQ2_XS = Constant<iq2_xs>;
using IQ3_XXS = Constant<iq3_xxs>;
using IQ1_S = Constant<iq1_s>;
using IQ4_NL = Constant<iq4_nl>;
using IQ3_S = Constant<iq3_s>;
using IQ2_S = Constant<iq2_s>;
using IQ4_XS = Constant<iq4_xs>;
using IQ1_M = Constant<iq1_m>;
using TQ1_0 = Constant<tq1_0>;
using TQ2_0 = Constant<tq2_0>;
using MXFP4 = Constant<mxfp4>;
using NVFP4 = Constant<nvfp4>;
using Q1_0 = Constant<q1_0>;
using Q2_0 = Constant<q2_0>;

}  // namespace v0_2
}  // namespace kvsize
