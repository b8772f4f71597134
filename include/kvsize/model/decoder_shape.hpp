// An ordinary decoder from an engine's own integers, of whatever type.
#pragma once

#include <cstdint>

#include "kvsize/model/check.hpp"

namespace kvsize {
inline namespace v0_2 {

// Takes any integer without a cast. A negative one becomes too large for a count.
class AnyCount {
public:
    constexpr AnyCount() = default;
    template <class Integer, class = decltype(Integer{} % 2)>
    constexpr AnyCount(Integer n) : value_(static_cast<std::uint64_t>(n)) {}

    constexpr bool in_range() const { return value_ <= ~std::uint32_t{0}; }

    // The count, or `fallback` if it is zero.
    constexpr std::uint32_t value_or(std::uint32_t fallback) const {
        return value_ != 0 ? detail::field(value_) : fallback;
    }
    constexpr std::uint32_t value() const { return value_or(0); }

private:
    std::uint64_t value_ = 0;
};

// Layers of attention and a gated MLP, or experts. For anything else, use architecture() and layers().
struct DecoderShape {
    AnyCount hidden;
    AnyCount vocab;
    AnyCount context;  // 0: no limit
    AnyCount depth;
    AnyCount query_heads;
    AnyCount kv_heads;   // 0: as many as the query heads
    AnyCount head_dim;   // 0: the hidden size over the query heads
    AnyCount mlp_width;  // or that of each expert
    AnyCount experts;
    AnyCount active_experts;
    AnyCount window;       // 0: none
    AnyCount full_period;  // the last of every so many layers has no window; 0: all have one
    const char* family = "";
    Trait traits = Trait::none;
};

namespace detail {

constexpr LayerRun decoder_layer(const DecoderShape& shape) {
    const std::uint32_t heads = shape.query_heads.value();
    const HeadDim dim{shape.head_dim.value_or(shape.hidden.value() / greater(heads, 1U))};
    const Width width{shape.mlp_width.value()};
    LayerRun run = layers(1, gqa(QueryHeads{heads}, KvHeads{shape.kv_heads.value_or(heads)}, dim));
    if (shape.experts.value() == 0) {
        run.layer.add(gated_mlp(width));
    } else {
        run.layer.add(moe(Experts{shape.experts.value()}, Active{shape.active_experts.value()}, width));
    }
    return run;
}

}  // namespace detail

constexpr Result<Model> to_model(const DecoderShape& shape) {
    const auto in_range = [](const auto&... counts) { return (counts.in_range() && ...); };
    if (!in_range(shape.hidden, shape.vocab, shape.context, shape.depth, shape.query_heads, shape.kv_heads,
                  shape.head_dim, shape.mlp_width, shape.experts, shape.active_experts, shape.window,
                  shape.full_period)) {
        return errors::count_is_out_of_range();
    }
    if (shape.depth.value() > max_layers) return errors::more_than_512_layers();
    const LayerRun full = detail::decoder_layer(shape);
    LayerRun windowed = full;
    if (shape.window.value() != 0) windowed.layer.add(sliding_window(Tokens{shape.window.value()}));

    Model model = architecture(Hidden{shape.hidden.value()}, Vocab{shape.vocab.value()}, Tokens{shape.context.value()},
                               shape.family, shape.traits);
    const std::uint32_t period = shape.full_period.value_or(max_layers + 1);
    for (std::uint32_t i = 1; i <= shape.depth.value(); ++i) model.add(i % period == 0 ? full : windowed);
    if (const Error error = check(model)) return error;
    return model;
}

}  // namespace v0_2
}  // namespace kvsize
