// A whole cache in one allocation, and where each buffer lies in it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kvsize/memory/rank_cache.hpp"

namespace kvsize {
inline namespace v0_2 {

enum class CachePart : std::uint8_t {
    keys,  // or latents
    values,
    index,        // a sparse indexer's keys
    pooled_keys,  // a compressed layer's entries
    pooled_values,
    source_keys,  // cross-attention's
    source_values,
    convolution,
    state,
};

// One part of one layer: `rows` rows for the first sequence, then for the second, and so on. False if the layer has no
// such part.
struct CacheBuffer {
    std::uint32_t layer = 0;  // for a layer that shares a cache, its owner
    CachePart part = CachePart::keys;
    std::size_t offset = 0;
    std::size_t size = 0;
    std::size_t row_stride = 0;
    std::size_t rows = 0;

    KVSIZE_HOST_DEVICE constexpr explicit operator bool() const { return size != 0; }

    // The rows are a ring, so in a window a position takes the place of the oldest.
    KVSIZE_HOST_DEVICE constexpr std::size_t row_offset(std::size_t position, std::size_t sequence = 0) const {
        const std::size_t slot = position < rows || rows == 0 ? position : position % rows;
        return offset + (sequence * rows + slot) * row_stride;
    }

    // That row in `storage`, the start of the arena.
    template <class Element>
    KVSIZE_HOST_DEVICE Element* row(void* storage, std::size_t position = 0, std::size_t sequence = 0) const {
        void* const start = static_cast<unsigned char*>(storage) + row_offset(position, sequence);
        return static_cast<Element*>(start);
    }
};

namespace detail {

inline constexpr CachePart cache_parts[] = {CachePart::keys,          CachePart::values,        CachePart::index,
                                            CachePart::pooled_keys,   CachePart::pooled_values, CachePart::source_keys,
                                            CachePart::source_values, CachePart::convolution,   CachePart::state};
inline constexpr std::uint32_t cache_part_count = sizeof cache_parts / sizeof cache_parts[0];
inline constexpr std::uint32_t max_cache_shapes = 32;

// Whether a layer with a shared cache reads this part from its owner.
KVSIZE_HOST_DEVICE constexpr bool is_lent(CachePart part) {
    return part == CachePart::keys || part == CachePart::values || part == CachePart::index ||
           part == CachePart::pooled_keys || part == CachePart::pooled_values;
}

struct BufferRows {
    Bytes stride{};
    std::uint64_t count = 0;
};

constexpr BufferRows rows_of(const LayerCache& cache, CachePart part, Tokens tokens) {
    const LayerBytes& unit = cache.unit;
    switch (part) {
        case CachePart::keys: return {unit.keys, cache.recent_rows(tokens)};
        case CachePart::values: return {unit.values, cache.recent_rows(tokens)};
        case CachePart::index: return {unit.index, cache.index_rows(tokens)};
        case CachePart::pooled_keys: return {unit.keys, cache.pooled_rows(tokens)};
        case CachePart::pooled_values: return {unit.values, cache.pooled_rows(tokens)};
        case CachePart::source_keys: return {unit.source_keys, value_of(cache.source)};
        case CachePart::source_values: return {unit.source_values, value_of(cache.source)};
        case CachePart::convolution: return {unit.convolution, 1};
        case CachePart::state: return {unit.state, 1};
    }
    return {};
}

// As in Gemma: the nearest earlier layer, from `first` on, that keeps the same rows for as long.
constexpr Result<std::uint32_t> owner_of(const ModelView& model, std::uint32_t index, std::uint32_t first) {
    const Layer& layer = model.layer(index);
    if (!layer.attention || !layer.has(Trait::shared_cache)) return index;
    while (index-- > first) {
        const Layer& earlier = model.layer(index);
        if (earlier.owns_kv() && earlier.retention == layer.retention &&
            earlier.attention.key_row() == layer.attention.key_row() &&
            earlier.attention.value_row() == layer.attention.value_row()) {
            return index;
        }
    }
    return errors::shared_cache_needs_an_earlier_layer_that_owns_one();
}

}  // namespace detail

// Owns its figures, is trivially copyable, and can be queried in CUDA device code. It has room for `max_depth` layers
// of `max_shapes` different sizes.
template <std::uint32_t max_shapes, std::uint32_t max_depth>
class BasicCacheArena {
public:
    KVSIZE_HOST_DEVICE constexpr std::size_t size() const { return size_; }
    KVSIZE_HOST_DEVICE constexpr Bytes bytes() const { return Bytes{size_}; }
    KVSIZE_HOST_DEVICE constexpr std::size_t alignment() const { return alignment_; }  // that the storage needs
    KVSIZE_HOST_DEVICE constexpr std::uint32_t depth() const { return depth_; }

    KVSIZE_HOST_DEVICE constexpr CacheBuffer buffer(std::uint32_t layer, CachePart part) const {
        if (layer >= depth_) return {layer, part};
        const auto place = static_cast<std::uint32_t>(part);
        const bool own_index = part == CachePart::index && shapes_[shape_of_[layer]].parts[place].rows != 0;
        const std::uint32_t holder = detail::is_lent(part) && !own_index ? owners_[layer] : layer;
        const Extent& extent = shapes_[shape_of_[holder]].parts[place];
        CacheBuffer found{holder, part};
        found.offset = starts_[holder] + extent.offset;
        found.size = extent.stride * extent.rows * sequences_;
        found.row_stride = extent.stride;
        found.rows = extent.rows;
        return found;
    }
    KVSIZE_HOST_DEVICE constexpr CacheBuffer keys(std::uint32_t layer) const { return buffer(layer, CachePart::keys); }
    KVSIZE_HOST_DEVICE constexpr CacheBuffer values(std::uint32_t layer) const {
        return buffer(layer, CachePart::values);
    }

    // Calls `visit(const CacheBuffer&)` once for each buffer, in the order of their offsets.
    template <class Visitor>
    constexpr void for_each_buffer(Visitor visit) const {
        for (std::uint32_t layer = 0; layer < depth_; ++layer) {
            for (const CachePart part : detail::cache_parts) {
                if (const CacheBuffer found = buffer(layer, part); found && found.layer == layer) visit(found);
            }
        }
    }

    // For cache_arena(), which checks the arguments.
    constexpr Error lay_out(const ModelView& model, const CacheRules& rules, Tokens tokens, Sequences sequences,
                            const Parallelism& split, LayerRange range) {
        depth_ = model.depth();
        sequences_ = static_cast<std::size_t>(sequences);
        alignment_ = static_cast<std::size_t>(detail::greater(rules.buffer_alignment, rules.row_alignment));
        Bytes end{};
        for (std::uint32_t i = 0; i < depth_; ++i) {
            const bool here = i >= range.begin && i < range.end;
            const Result<LayerCache> cache = here ? detail::rank_cache(model, i, rules, split) : LayerCache{};
            if (!cache) return cache.error();
            const Result<std::uint32_t> owner = here ? detail::owner_of(model, i, range.begin) : i;
            if (!owner) return owner.error();
            owners_[i] = static_cast<std::uint16_t>(*owner);
            starts_[i] = static_cast<std::size_t>(end);
            const Shape shape = shape_for(*cache, tokens);
            end += shape.size;
            if (!to_size(end)) return errors::size_does_not_fit_size_t();
            if (!remember(shape, i)) return errors::more_than_32_shapes_of_cache();
        }
        size_ = static_cast<std::size_t>(end);
        return {};
    }

private:
    struct Extent {
        std::size_t offset = 0;  // from the start of the layer
        std::size_t stride = 0;
        std::size_t rows = 0;
    };

    struct Shape {
        Extent parts[detail::cache_part_count] = {};
        Bytes size{};

        constexpr bool operator==(const Shape& other) const {
            for (std::uint32_t i = 0; i < detail::cache_part_count; ++i) {
                if (parts[i].stride != other.parts[i].stride || parts[i].rows != other.parts[i].rows) return false;
            }
            return true;
        }
    };

    constexpr Shape shape_for(const LayerCache& cache, Tokens tokens) const {
        Shape shape;
        for (const CachePart part : detail::cache_parts) {
            const detail::BufferRows rows = detail::rows_of(cache, part, tokens);
            if (rows.stride == Bytes{0} || rows.count == 0) continue;
            Extent& extent = shape.parts[static_cast<std::uint32_t>(part)];
            extent.offset = static_cast<std::size_t>(shape.size);
            extent.stride = static_cast<std::size_t>(rows.stride);
            extent.rows = static_cast<std::size_t>(rows.count);
            shape.size += round_up(rows.stride * rows.count * sequences_, Bytes{alignment_});
        }
        return shape;
    }

    constexpr bool remember(const Shape& shape, std::uint32_t layer) {
        std::uint32_t i = 0;
        while (i < shape_count_ && !(shapes_[i] == shape)) ++i;
        if (i == max_shapes) return false;
        if (i == shape_count_) shapes_[shape_count_++] = shape;
        shape_of_[layer] = static_cast<std::uint8_t>(i);
        return true;
    }

    std::size_t size_ = 0;
    std::size_t alignment_ = 1;
    std::size_t sequences_ = 0;
    std::uint32_t depth_ = 0;
    std::uint32_t shape_count_ = 0;
    std::size_t starts_[max_depth] = {};
    std::uint16_t owners_[max_depth] = {};
    std::uint8_t shape_of_[max_depth] = {};
    Shape shapes_[max_shapes] = {};
};

// The arena of a Model. It is about 12 KB.
using CacheArena = BasicCacheArena<detail::max_cache_shapes, max_layers>;

// That of a model_of<Type> has little spare room, and so can be passed to a kernel. One shape is for the layers of
// other pipeline stages.
template <class AnyModel>
using CacheArenaFor =
    BasicCacheArena<detail::lesser(AnyModel::kind_capacity + 1, detail::max_cache_shapes), AnyModel::depth_capacity>;

// The cache of `sequences` sequences of up to `tokens` tokens or, with a `split`, what each rank in one `stage` holds
// of it.
template <class AnyModel>
constexpr Result<CacheArenaFor<AnyModel>> cache_arena(const AnyModel& model, const CacheRules& rules, Tokens tokens,
                                                      Sequences sequences = Sequences{1}, const Parallelism& split = {},
                                                      std::uint32_t stage = 0) {
    const ModelView view = model;
    if (const Error error = detail::check_stage(view, split, stage)) return error;
    if (const Error error = check(rules)) return error;
    if (tokens == Tokens{0} || sequences == Sequences{0}) return errors::setting_must_not_be_zero();
    if (detail::any_above(detail::max_setting, value_of(tokens), value_of(sequences), value_of(rules.buffer_alignment),
                          value_of(rules.row_alignment))) {
        return errors::setting_is_past_the_limit();
    }
    CacheArenaFor<AnyModel> arena;
    const LayerRange range = stage_layers(view.depth(), split.pipeline, stage);
    if (const Error error = arena.lay_out(view, rules, divide_up(tokens, split.context), sequences, split, range)) {
        return error;
    }
    return arena;
}

}  // namespace v0_2
}  // namespace kvsize
