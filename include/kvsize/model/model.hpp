// A model as a value: its distinct kinds of layer, and one index for each layer.
#pragma once

#include <cstdint>

#include "kvsize/model/layer_variants.hpp"
#include "kvsize/model/model_info.hpp"

namespace kvsize {
inline namespace v0_2 {

// Room for `max_kinds` distinct layers and `max_depth` layers in all. Adding more is reported by check(). The first
// `whole_kinds` are stored as they are, and the rest as their differences from those.
template <std::uint32_t max_kinds, std::uint32_t max_depth, std::uint32_t whole_kinds = max_kinds>
class BasicModel : public ModelInfo {
public:
    static constexpr std::uint32_t kind_capacity = max_kinds;
    static constexpr std::uint32_t depth_capacity = max_depth;

    using ModelInfo::add;

    constexpr void add(const LayerRun& run) {
        if (run.count == 0) return;
        std::uint32_t kind = 0;
        while (kind < kind_count_ && kind < whole_kinds && !(kinds_[kind] == run.layer)) ++kind;
        if constexpr (has_variants) {
            if (kind == whole_kinds) kind += room_.stored.find_or_add(run.layer, kinds_, whole_kinds);
        }
        if (kind >= max_kinds || kind > kind_count_ || run.count > max_depth - depth_) {
            overflow_ = std::uint64_t{depth_} + run.count > max_layers
                            ? errors::more_than_512_layers()
                            : errors::more_layers_than_the_model_has_room_for();
            return;
        }
        if (kind == kind_count_ && kind_count_++ < whole_kinds) kinds_[kind] = run.layer;
        for (std::uint32_t i = 0; i < run.count; ++i) order_[depth_++] = static_cast<std::uint16_t>(kind);
    }

    constexpr std::uint32_t depth() const { return depth_; }

    // A reference or, from a model that has variants, a value.
    constexpr decltype(auto) layer(std::uint32_t index) const {
        const std::uint32_t kind = order_[index];
        if constexpr (has_variants) {
            return Layer(kind < whole_kinds ? kinds_[kind] : room_.stored.get(kind - whole_kinds, kinds_));
        } else {
            return kinds_[kind];
        }
    }

private:
    friend class ModelView;
    static_assert(max_kinds > 0 && max_depth > 0, "kvsize: a model needs at least one layer");
    static_assert(max_depth <= max_layers, "kvsize: a model can have at most 512 layers");
    static constexpr bool has_variants = whole_kinds < max_kinds;

    std::uint32_t kind_count_ = 0;
    std::uint32_t depth_ = 0;
    Error overflow_;
    std::uint16_t order_[max_depth] = {};
    Layer kinds_[whole_kinds] = {};
    detail::VariantRoom<has_variants> room_;
};

// Holds any published model, in about 10 KB.
using Model = BasicModel<max_layers, max_layers, 12>;

// `parts` are runs of layers, in order, and options. More can follow through Model::add.
template <class... Parts>
constexpr Model architecture(Hidden hidden, Vocab vocab, Tokens context, const Parts&... parts) {
    Model model;
    model.hidden = detail::field(hidden);
    model.vocab = detail::field(vocab);
    model.context = context;
    (model.add(parts), ...);
    return model;
}

// The parameter type of every query: any BasicModel converts to it. It borrows the layers, and no query keeps one.
class ModelView : public ModelInfo {
public:
    static constexpr std::uint32_t kind_capacity = max_layers;
    static constexpr std::uint32_t depth_capacity = max_layers;

    template <std::uint32_t max_kinds, std::uint32_t max_depth, std::uint32_t whole_kinds>
    constexpr ModelView(const BasicModel<max_kinds, max_depth, whole_kinds>& viewed)
        : ModelInfo(viewed),
          kinds_(viewed.kinds_),
          order_(viewed.order_),
          variants_(viewed.room_.variants()),
          whole_kinds_(whole_kinds),
          kind_count_(viewed.kind_count_),
          depth_(viewed.depth_),
          overflow_(viewed.overflow_) {}

    constexpr std::uint32_t depth() const { return depth_; }
    constexpr Layer layer(std::uint32_t index) const { return kind(order_[index]); }

    constexpr std::uint32_t kind_count() const { return kind_count_; }
    constexpr Layer kind(std::uint32_t index) const {
        if (index < whole_kinds_) return kinds_[index];
        return variants_->get(index - whole_kinds_, kinds_);
    }
    constexpr std::uint32_t kind_of(std::uint32_t layer_index) const { return order_[layer_index]; }

    // How many layers from `first`, and before `end`, are of its kind.
    constexpr std::uint32_t run_length(std::uint32_t first, std::uint32_t end) const {
        std::uint32_t next = first + 1;
        while (next < end && order_[next] == order_[first]) ++next;
        return next - first;
    }
    constexpr const Error& overflow() const { return overflow_; }

    // Whether `predicate` holds for some layer.
    template <class Predicate>
    constexpr bool any_layer(Predicate predicate) const {
        for (std::uint32_t i = 0; i < kind_count_; ++i) {
            if (i < whole_kinds_ ? predicate(kinds_[i]) : predicate(kind(i))) return true;
        }
        return false;
    }

private:
    const Layer* kinds_;
    const std::uint16_t* order_;
    const detail::LayerVariants* variants_;
    std::uint32_t whole_kinds_;
    std::uint32_t kind_count_;
    std::uint32_t depth_;
    Error overflow_;
};

namespace detail {

// For sums over layers that are worked out once for each kind.
class KindTally {
public:
    constexpr KindTally(const ModelView& model, std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t i = begin; i < end; ++i) ++untaken_[model.kind_of(i)];
    }

    // How many of the layers are of this kind, or 0 if it was taken before.
    constexpr std::uint32_t take(std::uint32_t kind) {
        const std::uint32_t count = untaken_[kind];
        untaken_[kind] = 0;
        return count;
    }

private:
    std::uint16_t untaken_[max_layers] = {};
};

}  // namespace detail

// An owning copy of any model.
constexpr Model to_model(const ModelView& view) {
    Model model;
    static_cast<ModelInfo&>(model) = view;
    for (std::uint32_t i = 0; i < view.depth(); ++i) model.add(LayerRun{1, view.layer(i)});
    return model;
}

}  // namespace v0_2
}  // namespace kvsize
