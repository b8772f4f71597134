// How a model is cut across GPUs.
#pragma once

#include <cstdint>

#include "kvsize/model/check.hpp"

namespace kvsize {
inline namespace v0_2 {

inline constexpr std::uint32_t max_stages = 64;

struct Parallelism {
    std::uint32_t tensor = 1;    // ranks that share each layer, by head
    std::uint32_t pipeline = 1;  // stages of consecutive layers
    std::uint32_t context = 1;   // tensor ranks that divide the tokens of a cache that they would each hold whole
    bool expert = false;         // tensor ranks hold whole experts, not a slice of each

    constexpr std::uint64_t ranks() const { return std::uint64_t{tensor} * pipeline; }
};

constexpr bool operator==(const Parallelism& a, const Parallelism& b) {
    return a.tensor == b.tensor && a.pipeline == b.pipeline && a.context == b.context && a.expert == b.expert;
}
constexpr bool operator!=(const Parallelism& a, const Parallelism& b) { return !(a == b); }

struct LayerRange {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
};

// As vLLM divides them: spare layers go to the next-to-last stage and backwards, since the last holds the head.
constexpr LayerRange stage_layers(std::uint32_t depth, std::uint32_t stages, std::uint32_t stage) {
    const std::uint32_t first_longer = stages - 1 - depth % stages;
    const auto start = [&](std::uint32_t s) {
        return s * (depth / stages) + (s > first_longer ? s - first_longer : 0);
    };
    return {start(stage), stage + 1 == stages ? depth : start(stage + 1)};
}

// The cached heads of a layer that one of `ranks` holds. KV heads and groups repeat once ranks outnumber them.
constexpr Layer shard(Layer layer, std::uint32_t ranks) {
    const auto share = [ranks](std::uint32_t n) { return detail::field(detail::divide_up(n, ranks)); };
    layer.attention.query_heads = share(layer.attention.query_heads);
    layer.attention.kv_heads = share(layer.attention.kv_heads);
    layer.recurrent.width = share(layer.recurrent.width);
    layer.recurrent.heads = share(layer.recurrent.heads);
    layer.recurrent.groups = share(layer.recurrent.groups);
    return layer;
}

namespace detail {

constexpr bool heads_divide(const ModelView& model, std::uint32_t ranks) {
    const auto shares = [ranks](std::uint32_t n) { return n % ranks == 0 || ranks % n == 0; };
    return !model.any_layer([&](const Layer& layer) {
        const Recurrent& r = layer.recurrent;
        const bool headless = r.kind == Recurrent::Kind::mamba || r.kind == Recurrent::Kind::short_conv;
        return layer.attention.query_heads % ranks != 0 || !shares(layer.attention.kv_heads) ||
               (headless ? r.width : r.heads) % ranks != 0 || !shares(r.groups);
    });
}

constexpr bool context_divides(const ModelView& model, std::uint32_t tensor, std::uint32_t context) {
    return context == 1 || (tensor % context == 0 && !model.any_layer([&](const Layer& layer) {
               return layer.attention && tensor % (std::uint64_t{layer.attention.kv_heads} * context) != 0;
           }));
}

}  // namespace detail

constexpr Error check(const ModelView& model, const Parallelism& split) {
    if (const Error error = check(model)) return error;
    if (detail::any_zero(split.tensor, split.pipeline, split.context)) return errors::setting_must_not_be_zero();
    if (split.pipeline > detail::lesser(model.depth(), max_stages)) return errors::more_stages_than_layers_or_64();
    if (split.pipeline > 1 && model.any_layer([](const Layer& layer) { return layer.repeats(); })) {
        return errors::layers_that_loop_cannot_be_pipelined();
    }
    if (split.tensor > max_count || (split.tensor > 1 && !detail::heads_divide(model, split.tensor))) {
        return errors::tensor_ranks_must_divide_the_heads();
    }
    if (!detail::context_divides(model, split.tensor, split.context)) {
        return errors::context_ranks_must_share_a_kv_head();
    }
    if (split.context > 1 &&
        model.any_layer([](const Layer& layer) { return layer.retention.limited() || layer.compression != 0; })) {
        return errors::context_split_needs_full_attention();
    }
    if (split.expert && !model.any_layer([](const Layer& layer) { return layer.mixture.experts != 0; })) {
        return errors::expert_split_needs_experts();
    }
    return {};
}

}  // namespace v0_2
}  // namespace kvsize
