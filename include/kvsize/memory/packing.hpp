// Quantization formats of safetensors checkpoints, as data: how one linear layer is packed, and which layers are.
#pragma once

#include <cstdint>

#include "kvsize/model/tensor.hpp"

namespace kvsize {
inline namespace v0_2 {

struct Packing {
    enum class Scope : std::uint8_t {
        linear,      // not the embedding, head or routers
        experts,     // routed experts only
        everything,  // every table and linear layer whose rows the group divides
    };

    const char* name = "";
    std::uint32_t bits = 0;           // for each weight
    std::uint32_t group_columns = 0;  // weights along a row that share a scale; 0 for the whole row
    std::uint32_t group_rows = 1;
    std::uint32_t group_bits = 0;    // for each group: its scale and zero point
    std::uint32_t column_bytes = 0;  // for each input
    std::uint32_t matrix_bytes = 0;  // for each matrix
    bool confirmed = false;          // this layout reproduces the size of a published checkpoint
    Scope scope = Scope::linear;

    constexpr bool covers(const Tensor& tensor) const {
        if (tensor.section == Section::tower) return false;
        if (scope == Scope::experts) return is_expert_matrix(tensor.role);
        if (scope == Scope::linear) return is_linear(tensor.role);
        return has(roles::vocabulary | roles::linear | Role::router, tensor.role) &&
               (group_columns == 0 || tensor.columns % group_columns == 0);
    }

    constexpr Bytes bytes(const Tensor& tensor) const {
        const std::uint64_t groups_in_row = group_columns == 0 ? 1 : detail::divide_up(tensor.columns, group_columns);
        const std::uint64_t group_count = detail::divide_up(tensor.rows, detail::greater(group_rows, 1U));
        const Bytes weights = divide_up(Bytes{bits} * tensor.rows * tensor.columns, 8);
        const Bytes scales = divide_up(Bytes{group_bits} * groups_in_row * group_count, 8);
        return (weights + scales + Bytes{column_bytes} * tensor.columns + Bytes{matrix_bytes}) * tensor.count;
    }
};

constexpr bool operator==(const Packing& a, const Packing& b) {
    return a.bits == b.bits && a.group_columns == b.group_columns && a.group_rows == b.group_rows &&
           a.group_bits == b.group_bits && a.column_bytes == b.column_bytes && a.matrix_bytes == b.matrix_bytes &&
           a.confirmed == b.confirmed && a.scope == b.scope;
}

// A 16-bit scale and a packed zero point for each group.
constexpr Packing awq(std::uint32_t bits = 4, std::uint32_t group = 128) {
    return {"awq", bits, group, 1, 16 + bits, 0, 0, true};
}

// AWQ's layout, and a 32-bit group index for each input.
constexpr Packing gptq(std::uint32_t bits = 4, std::uint32_t group = 128) {
    return {"gptq", bits, group, 1, 16 + bits, 4, 0, true};
}

// A 16-bit scale and offset for each group.
constexpr Packing mlx(std::uint32_t bits = 4, std::uint32_t group = 64) {
    return {"mlx", bits, group, 1, 32, 0, 0, true, Packing::Scope::everything};
}

// A 32-bit scale for each tile.
constexpr Packing fp8_blocks(std::uint32_t rows = 128, std::uint32_t columns = 128) {
    return {"fp8-block", 8, columns, rows, 32, 0, 0, true};
}

// compressed-tensors' integer weights: a 16-bit scale for each group, and the unpacked shape as two 64-bit integers.
constexpr Packing compressed_int(std::uint32_t bits = 4, std::uint32_t group = 128, bool symmetric = true) {
    return {"compressed-tensors", bits, group, 1, symmetric ? 16 : 16 + bits, 0, 16};
}

// clang-format off
namespace packings {
//                                                     group: columns rows bits  column matrix confirmed
inline constexpr Packing fp8_tensor  {"fp8",         8,       0,   1,   0,     0,      6, true};
inline constexpr Packing fp8_channel {"fp8-channel", 8,       0,   1,   32,    0,      0};
inline constexpr Packing int8_channel{"int8",        8,       0,   1,   32,    0,      0};
inline constexpr Packing mxfp8       {"mxfp8",       8,      32,   1,   8,     0,      0};
inline constexpr Packing mxfp4       {"mxfp4",       4,      32,   1,   8,     0,      0, true, Packing::Scope::experts};
inline constexpr Packing nvfp4       {"nvfp4",       4,      16,   1,   8,     0,      8};
inline constexpr Packing bitnet      {"bitnet",      2,       0,   1,   0,     0,      2, true};
inline constexpr Packing bnb8        {"bnb8",        8,       0,   1,   32,    0,      1, true};
// bitsandbytes also saves its code book and settings with each matrix. Nesting stores scales at 8 bits, with a
// 32-bit scale for every 256 of them: 33 bits for 256 weights, rounded up.
inline constexpr Packing bnb4        {"bnb4",        4,      64,   1,   32,    0,    160};
inline constexpr Packing bnb4_nested {"bnb4-nested", 4,     256,   1,   33,    0,   1280};
}  // namespace packings
// clang-format on

}  // namespace v0_2
}  // namespace kvsize
