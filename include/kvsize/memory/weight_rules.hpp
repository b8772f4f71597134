// An engine's own format and sharding for each role of tensor.
#pragma once

#include <cstdint>

#include "kvsize/memory/weight_format.hpp"

namespace kvsize {
inline namespace v0_2 {

// A later rule for a role replaces an earlier one. A vision tower stays in the first precision, and a tied head is the
// embedding.
class WeightRules {
public:
    constexpr explicit WeightRules(const Precision& of_the_rest) { formats_[0].plain = of_the_rest; }

    // Any precision serves, block types included, and so does a packing. There is room for seven.
    constexpr WeightRules& store(RoleSet which, const Precision& precision) {
        return add_format(which, {precision, {}});
    }
    constexpr WeightRules& store(RoleSet which, const Packing& packing) { return add_format(which, {{}, packing}); }

    constexpr WeightRules& shard(RoleSet which, Sharding how) {
        for (std::uint8_t role = 0; role < max_roles; ++role) {
            if (has(which, Role{role})) sharding_[role] = how;
        }
        return *this;
    }

    constexpr Sharding sharding(Role role) const { return sharding_[value_of(role)]; }

    constexpr Result<Bytes> bytes(const Tensor& tensor) const {
        const Format& format = format_of(tensor);
        if (format.packing.bits != 0) return format.packing.bytes(tensor);
        if (format.plain.empty()) return errors::precision_must_not_be_empty();
        if (!format.plain.divides(tensor.columns)) return errors::block_must_divide_the_row();
        if (tensor.role == Role::buffer && &format == formats_) return detail::plain_bytes(tensor, format.plain);
        return format.plain.bytes(1, tensor.columns) * tensor.rows * tensor.count;
    }

    constexpr bool estimates(const Tensor& tensor) const {
        const Packing& packing = format_of(tensor).packing;
        return packing.bits != 0 && !packing.confirmed;
    }

    friend constexpr Error check(const WeightRules& rules) {
        return rules.overfull_ ? errors::more_than_7_formats_in_weight_rules() : Error{};
    }

private:
    static constexpr std::uint8_t max_roles = 64;
    static constexpr std::uint8_t max_formats = 8;

    struct Format {
        Precision plain;
        Packing packing;  // in its place, if this has bits
    };

    constexpr WeightRules& add_format(RoleSet which, const Format& format) {
        overfull_ = format_count_ == max_formats;
        if (overfull_) return *this;
        for (std::uint8_t role = 0; role < max_roles; ++role) {
            if (has(which, Role{role})) format_index_[role] = format_count_;
        }
        formats_[format_count_++] = format;
        return *this;
    }

    constexpr const Format& format_of(const Tensor& tensor) const {
        return formats_[tensor.section == Section::tower ? 0 : format_index_[value_of(tensor.role)]];
    }

    Format formats_[max_formats] = {};
    std::uint8_t format_index_[max_roles] = {};
    Sharding sharding_[max_roles] = {};
    std::uint8_t format_count_ = 1;
    bool overfull_ = false;
};

// The weights as an engine with these rules holds them. `plan` and the engines take them as they do any others.
constexpr Result<Weights> weigh(const ModelView& model, const WeightRules& rules, TensorSpan listed = {}) {
    if (const Error of_model = detail::check_tensors(model, listed)) return of_model;
    Error error = check(rules);
    Weights weights;
    detail::weigh_by_kind(weights, model, listed, [&](const Tensor& tensor) {
        const Result<Bytes> size = rules.bytes(tensor);
        if (!size) error = size.error();
        weights.estimated = weights.estimated || rules.estimates(tensor);
        return detail::StoredTensor{size ? *size : Bytes{0}, rules.sharding(tensor.role)};
    });
    if (error) return error;
    return weights;
}

}  // namespace v0_2
}  // namespace kvsize
