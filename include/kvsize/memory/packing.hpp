// Quantization formats of safetensors checkpoints, as data: how one linear layer is packed, and which layers are.
#pragma once

#include <cstdint>

#include "kvsize/model/tensor.hpp"

namespace kvsize {
inline namespace v0_2 {

struct Packing {
    enum class Scope : std::uint8_t {
        linear,          // not the embedding, head or routers
        experts,         // routed experts only
        experts_if_any,  // routed experts only or, in a model that has none, the linear layers
        everything,      // every table and linear layer whose rows the group divides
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

    // A format is built up from its name and bits, as the constants below are.
    static constexpr Packing of(const char* format_name, std::uint32_t weight_bits) {
        Packing packing;
        packing.name = format_name;
        packing.bits = weight_bits;
        return packing;
    }
    constexpr Packing in_groups_of(std::uint32_t columns) const { return with(&Packing::group_columns, columns); }
    constexpr Packing in_tiles_of(std::uint32_t rows, std::uint32_t columns) const {
        return in_groups_of(columns).with(&Packing::group_rows, rows);
    }
    constexpr Packing with_scale_bits(std::uint32_t n) const { return with(&Packing::group_bits, n); }
    constexpr Packing with_column_bytes(std::uint32_t n) const { return with(&Packing::column_bytes, n); }
    constexpr Packing with_matrix_bytes(std::uint32_t n) const { return with(&Packing::matrix_bytes, n); }
    constexpr Packing applied_to(Scope layers) const {
        Packing changed = *this;
        changed.scope = layers;
        return changed;
    }
    constexpr Packing as_confirmed(bool is_confirmed = true) const {
        Packing changed = *this;
        changed.confirmed = is_confirmed;
        return changed;
    }

    // `weigh` first narrows experts_if_any to experts, for a model that has some.
    constexpr bool covers(const Tensor& tensor) const {
        if (tensor.section == Section::tower) return false;
        if (scope == Scope::experts) return is_expert_matrix(tensor.role);
        if (scope != Scope::everything) return is_linear(tensor.role);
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

private:
    constexpr Packing with(std::uint32_t Packing::*field, std::uint32_t value) const {
        Packing changed = *this;
        changed.*field = value;
        return changed;
    }
};

constexpr bool operator==(const Packing& a, const Packing& b) {
    return a.bits == b.bits && a.group_columns == b.group_columns && a.group_rows == b.group_rows &&
           a.group_bits == b.group_bits && a.column_bytes == b.column_bytes && a.matrix_bytes == b.matrix_bytes &&
           a.confirmed == b.confirmed && a.scope == b.scope;
}

// A 16-bit scale and a packed zero point for each group.
constexpr Packing awq(std::uint32_t bits = 4, std::uint32_t group = 128) {
    return Packing::of("awq", bits).in_groups_of(group).with_scale_bits(16 + bits).as_confirmed();
}

// AWQ's layout, and a 32-bit group index for each input.
constexpr Packing gptq(std::uint32_t bits = 4, std::uint32_t group = 128) {
    return Packing::of("gptq", bits).in_groups_of(group).with_scale_bits(16 + bits).with_column_bytes(4).as_confirmed();
}

// A 16-bit scale and offset for each group.
constexpr Packing mlx(std::uint32_t bits = 4, std::uint32_t group = 64) {
    return Packing::of("mlx", bits)
        .in_groups_of(group)
        .with_scale_bits(32)
        .applied_to(Packing::Scope::everything)
        .as_confirmed();
}

// A 32-bit scale for each tile.
constexpr Packing fp8_blocks(std::uint32_t rows = 128, std::uint32_t columns = 128) {
    return Packing::of("fp8-block", 8).in_tiles_of(rows, columns).with_scale_bits(32).as_confirmed();
}

// compressed-tensors' integer weights: a 16-bit scale for each group, and the unpacked shape as two 64-bit integers.
constexpr Packing compressed_int(std::uint32_t bits = 4, std::uint32_t group = 128, bool symmetric = true) {
    return Packing::of("compressed-tensors", bits)
        .in_groups_of(group)
        .with_scale_bits(symmetric ? 16 : 16 + bits)
        .with_matrix_bytes(16);
}

namespace packings {

// A 32-bit scale for the input, and a 16-bit one for the weights.
inline constexpr Packing fp8_tensor = Packing::of("fp8", 8).with_matrix_bytes(6).as_confirmed();
inline constexpr Packing fp8_channel = Packing::of("fp8-channel", 8).with_scale_bits(32);
inline constexpr Packing int8_channel = Packing::of("int8", 8).with_scale_bits(32);
inline constexpr Packing mxfp8 = Packing::of("mxfp8", 8).in_groups_of(32).with_scale_bits(8);
inline constexpr Packing mxfp4 =
    Packing::of("mxfp4", 4).in_groups_of(32).with_scale_bits(8).applied_to(Packing::Scope::experts).as_confirmed();
// Each matrix also has a 32-bit scale for its weights, and one for its input. Most published mixtures of experts pack
// nothing but the routed experts.
inline constexpr Packing nvfp4 = Packing::of("nvfp4", 4)
                                     .in_groups_of(16)
                                     .with_scale_bits(8)
                                     .with_matrix_bytes(8)
                                     .applied_to(Packing::Scope::experts_if_any);
inline constexpr Packing bitnet = Packing::of("bitnet", 2).with_matrix_bytes(2).as_confirmed();
inline constexpr Packing bnb8 = Packing::of("bnb8", 8).with_scale_bits(32).with_matrix_bytes(1).as_confirmed();
// bitsandbytes also saves its code book and settings with each matrix. Nesting stores scales at 8 bits, with a
// 32-bit scale for every 256 of them: 33 bits for 256 weights, rounded up.
inline constexpr Packing bnb4 = Packing::of("bnb4", 4).in_groups_of(64).with_scale_bits(32).with_matrix_bytes(160);
inline constexpr Packing bnb4_nested =
    Packing::of("bnb4-nested", 4).in_groups_of(256).with_scale_bits(33).with_matrix_bytes(1280);

}  // namespace packings

}  // namespace v0_2
}  // namespace kvsize
