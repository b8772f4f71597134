// The tensor types that ik_llama.cpp adds to ggml's.
#pragma once

#include <cstdint>

#include "kvsize/precision.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

struct TensorType {
    Precision blocks;             // empty if the type is not known
    std::uint32_t row_bytes = 0;  // before a row's blocks

    constexpr TensorType with_row_scale(const Precision& scale, std::uint32_t count = 1) const {
        return {blocks, count * scale.block_bytes};
    }
    constexpr Bytes bytes(std::uint64_t row) const { return blocks.bytes(row) + Bytes{row_bytes}; }
};

// A name that ends in _r4, _r8 or _r16 is a type with its rows interleaved.
constexpr TensorType ik_llama_type(std::uint32_t number) {
    const auto blocks = [](const char* name, Precision block) {
        block.name = name;
        return TensorType{block};
    };
    switch (number) {
        case 133: return blocks("q6_0", Block<32, 26>::value);
        case 134: return blocks("iq1_bn", Block<64, 13>::value).with_row_scale(f16);
        case 135: return blocks("iq2_bn", Block<64, 16>::value).with_row_scale(f32);
        case 137: return blocks("iq2_k", Block<256, 76>::value);
        case 138: return blocks("iq3_k", Block<256, 110>::value);
        case 139: return blocks("iq4_k", Block<256, 144>::value);
        case 140: return blocks("iq5_k", Block<256, 176>::value);
        case 141: return blocks("iq6_k", Block<256, 212>::value);
        case 144: return blocks("iq4_ks", Block<256, 136>::value).with_row_scale(f32);
        case 145: return blocks("iq2_ks", Block<256, 70>::value).with_row_scale(f16);
        case 146: return blocks("iq4_kss", Block<256, 128>::value).with_row_scale(f32);
        case 151: return blocks("q8_KV", Block<32, 32>::value).with_row_scale(f32, 2);
        case 152: return blocks("iq5_ks", Block<256, 168>::value).with_row_scale(f32);
        case 153: return blocks("iq2_kt", Block<256, 68>::value).with_row_scale(f32);
        case 154: return blocks("iq3_kt", Block<256, 100>::value).with_row_scale(f32);
        case 155: return blocks("iq4_kt", Block<256, 128>::value).with_row_scale(f32);
        case 156: return blocks("iq3_ks", Block<256, 102>::value).with_row_scale(f16);
        case 157: return blocks("iq2_kl", Block<256, 86>::value).with_row_scale(f16);
        case 158: return blocks("iq1_kt", Block<256, 56>::value).with_row_scale(f32);
        case 202: return blocks("q4_0_r8", Block<32, 18>::value);
        case 206: return blocks("q5_0_r4", Block<32, 22>::value);
        case 208: return blocks("q8_0_r8", Block<32, 34>::value);
        case 210: return blocks("q2_k_r4", Block<256, 84>::value);
        case 211: return blocks("q3_k_r4", Block<256, 110>::value);
        case 212: return blocks("q4_k_r4", Block<256, 144>::value);
        case 213: return blocks("q5_k_r4", Block<256, 176>::value);
        case 214: return blocks("q6_k_r4", Block<256, 210>::value);
        case 216: return blocks("iq2_xxs_r4", Block<256, 66>::value);
        case 217: return blocks("iq2_xs_r4", Block<256, 74>::value);
        case 218: return blocks("iq3_xxs_r4", Block<256, 98>::value);
        case 219: return blocks("iq1_s_r4", Block<32, 6>::value).with_row_scale(f16);
        case 220: return blocks("iq4_nl_r4", Block<32, 18>::value);
        case 221: return blocks("iq3_s_r4", Block<256, 110>::value);
        case 222: return blocks("iq2_s_r4", Block<256, 82>::value);
        case 223: return blocks("iq4_xs_r8", Block<256, 136>::value);
        case 229: return blocks("iq1_m_r4", Block<32, 7>::value).with_row_scale(f16);
        case 230: return blocks("bf16_r16", Block<1, 2>::value);
        case 233: return blocks("q6_0_r4", Block<32, 26>::value);
        case 335: return blocks("iq2_bn_r4", Block<64, 16>::value).with_row_scale(f32);
        case 337: return blocks("iq2_k_r4", Block<256, 76>::value);
        case 338: return blocks("iq3_k_r4", Block<256, 110>::value);
        case 339: return blocks("iq4_k_r4", Block<256, 144>::value);
        case 340: return blocks("iq5_k_r4", Block<256, 176>::value);
        case 344: return blocks("iq4_ks_r4", Block<256, 136>::value).with_row_scale(f32);
        case 352: return blocks("iq5_ks_r4", Block<256, 168>::value).with_row_scale(f32);
        case 397: return blocks("q8_k_r16", Block<256, 258>::value);
        case 398: return blocks("q8_KV_r8", Block<32, 32>::value).with_row_scale(f32);
        case 399: return blocks("q8_k_r8", Block<256, 258>::value);
        default: return {};
    }
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
