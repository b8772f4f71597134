// Layers that are stored as their differences from others. Where a model has many distinct layers, they differ in a
// width or a head count, so this keeps a Model small enough for a thread's stack.
#pragma once

#include <cstdint>

#include "kvsize/model/layer.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// The fields that most often vary come first, since a change is found by counting through them.
template <class AnyLayer, class Visitor>
constexpr void visit_fields(AnyLayer& layer, Visitor visit) {
    auto& a = layer.attention;
    auto& r = layer.recurrent;
    auto& n = layer.ngrams;
    auto& m = layer.mixture;
    visit(layer.dense.width, m.width, a.query_heads, a.kv_heads, a.key_dim, a.value_dim, a.kind, a.latent_rank,
          a.rope_dim, a.query_rank, a.output_groups, a.output_rank, layer.retention.kind, layer.retention.span,
          layer.indexer.heads, layer.indexer.dim, layer.indexer.pool, layer.indexer.waiting_dim, r.kind, r.width,
          r.heads, r.state_dim, r.groups, r.kernel, r.step_rank, r.scan_chunk, n.rows, n.heads, n.dim, n.length,
          n.kernel, n.channels, layer.dense.kind, m.experts, m.active, m.shared_width, m.latent_width,
          layer.compression, layer.adapter_rank, layer.extra_parameters, layer.traits, layer.given_twice);
}

// A layer's fields, each widened to 64 bits, which make four 16-bit pieces.
struct LayerFields {
    static constexpr std::uint32_t count = 42;
    std::uint64_t values[count] = {};
};

template <class Field>
constexpr bool flip(Field& field, std::uint64_t bits) {
    field = static_cast<Field>(value_of(field) ^ bits);
    return true;
}

constexpr void flip_piece(Layer& layer, std::uint32_t place, std::uint64_t bits) {
    std::uint32_t fields_before = place / 4;
    bits <<= place % 4 * 16;
    visit_fields(layer,
                 [&](auto&... field) { static_cast<void>(((fields_before-- == 0 && flip(field, bits)) || ...)); });
}

constexpr LayerFields fields_of(const Layer& layer) {
    LayerFields fields;
    visit_fields(layer, [&fields](const auto&... field) { fields = {{value_of(field)...}}; });
    return fields;
}

class LayerVariants {
public:
    static constexpr std::uint32_t max_variants = max_layers;
    static constexpr std::uint32_t max_changes = 3 * max_layers;

    constexpr Layer get(std::uint32_t variant, const Layer* bases) const {
        Layer layer = bases[base_[variant]];
        for (std::uint32_t i = start_[variant]; i < start_[variant + 1]; ++i) flip_piece(layer, place_[i], flips_[i]);
        return layer;
    }

    // The number of the variant that equals `layer`, which is added if it is new; `max_variants` if there is no room.
    constexpr std::uint32_t find_or_add(const Layer& layer, const Layer* bases, std::uint32_t base_count) {
        const Changes changes = fewest_changes(fields_of(layer), bases, base_count);
        for (std::uint32_t variant = 0; variant < count_; ++variant) {
            if (matches(variant, changes)) return variant;
        }
        std::uint32_t end = start_[count_];
        if (count_ == max_variants || changes.count > max_changes - end) return max_variants;
        for (std::uint32_t i = 0; i < changes.count; ++i, ++end) {
            place_[end] = changes.place[i];
            flips_[end] = changes.flips[i];
        }
        base_[count_] = changes.base;
        start_[count_ + 1] = static_cast<std::uint16_t>(end);
        return get(count_, bases) == layer ? count_++ : max_variants;  // unless visit_fields() lacks a field
    }

private:
    // The pieces in which a layer differs from one of the bases, and the bits that differ in each.
    struct Changes {
        std::uint8_t base = 0;
        std::uint32_t count = 0;
        std::uint8_t place[4 * LayerFields::count] = {};
        std::uint16_t flips[4 * LayerFields::count] = {};
    };

    static constexpr Changes changes_from(const Layer& base, const LayerFields& wanted) {
        const LayerFields given = fields_of(base);
        Changes changes;
        for (std::uint32_t field = 0; field < LayerFields::count; ++field) {
            std::uint64_t flips = given.values[field] ^ wanted.values[field];
            for (std::uint32_t place = 4 * field; flips != 0; ++place, flips >>= 16U) {
                if (static_cast<std::uint16_t>(flips) == 0) continue;
                changes.place[changes.count] = static_cast<std::uint8_t>(place);
                changes.flips[changes.count++] = static_cast<std::uint16_t>(flips);
            }
        }
        return changes;
    }

    static constexpr Changes fewest_changes(const LayerFields& wanted, const Layer* bases, std::uint32_t base_count) {
        Changes best = changes_from(bases[0], wanted);
        for (std::uint32_t i = 1; i < base_count && best.count > 1; ++i) {
            const Changes other = changes_from(bases[i], wanted);
            if (other.count >= best.count) continue;
            best = other;
            best.base = static_cast<std::uint8_t>(i);
        }
        return best;
    }

    constexpr bool matches(std::uint32_t variant, const Changes& changes) const {
        const std::uint32_t start = start_[variant];
        if (base_[variant] != changes.base || start_[variant + 1] - start != changes.count) return false;
        for (std::uint32_t i = 0; i < changes.count; ++i) {
            if (flips_[start + i] != changes.flips[i] || place_[start + i] != changes.place[i]) return false;
        }
        return true;
    }

    std::uint32_t count_ = 0;
    std::uint8_t base_[max_variants] = {};
    std::uint16_t start_[max_variants + 1] = {};
    std::uint8_t place_[max_changes] = {};
    std::uint16_t flips_[max_changes] = {};
};

// A model's room for variants, which takes no space if it has none.
template <bool wanted>
struct VariantRoom {
    static constexpr const LayerVariants* variants() { return nullptr; }
};
template <>
struct VariantRoom<true> {
    LayerVariants stored;
    constexpr const LayerVariants* variants() const { return &stored; }
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
