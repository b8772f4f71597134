// The size of a model's weights, kept apart as finely as any engine places them.
#pragma once

#include <cstdint>

#include "kvsize/memory/layer_weights.hpp"
#include "kvsize/memory/parallelism.hpp"
#include "kvsize/model/tensor.hpp"

namespace kvsize {
inline namespace v0_2 {

// How tensor ranks hold a tensor.
enum class Sharding : std::uint8_t {
    usual,       // as Megatron and vLLM do
    sliced,      // in equal parts, even where that divides a KV head
    replicated,  // whole
};

namespace detail {

// Tells one model's weights from another's. It takes only the sizes that a catalogue entry, a config and a GGUF file of
// one model agree on, and nothing that leaves the weights alone, such as the context or a window.
constexpr std::uint64_t fingerprint(const ModelView& model) {
    const auto fold = [](auto... sizes) {
        std::uint64_t hash = 0;
        ((hash = (hash + sizes) * 0x9E37'79B9'7F4A'7C15U, hash ^= hash >> 32U), ...);
        return hash;
    };
    KindTally tally(model, 0, model.depth());
    std::uint64_t hash = fold(model.hidden, model.vocab);
    for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
        const Layer& layer = model.kind(i);
        const Attention& a = layer.attention;
        hash +=
            tally.take(i) * fold(a.query_width(), a.key_row(), a.value_row(), layer.indexer.dim, layer.recurrent.width,
                                 layer.mixture.experts, layer.mixture ? layer.mixture.width : layer.dense.width,
                                 layer.mixture ? 0 : value_of(layer.dense.kind));
    }
    return hash;
}

}  // namespace detail

// It is about 11 KB.
struct Weights {
    Bytes embedding{};
    Bytes lookups{};    // embedding tables that feed every layer
    Bytes head{};       // 0 if tied
    LayerWeights ends;  // what else is outside the layers
    Bytes towers{};     // and an encoder
    Bytes unused{};
    Bytes draft_tables{};     // the part of `unused` that is draft layers' own embeddings and heads
    bool complete = true;     // false where a tower is not counted
    bool estimated = false;   // no published size confirms the layout
    std::uint32_t depth = 0;  // 0: these are no model's in particular
    std::uint64_t fingerprint = 0;
    RoleSet replicated_tables;  // those of the embedding, lookups and head that are not sliced
    Bytes in_layers{};          // the sum of the first `depth` layers
    Bytes ngram_tables{};       // the part of that which is tables of n-grams
    LayerWeightsTable layers;   // draft layers, which count as unused, follow the others

    // What an engine loads.
    constexpr Bytes loaded() const { return embedding + lookups + head + ends.total() + towers + in_layers; }
    constexpr Bytes stored() const { return loaded() + unused; }
    constexpr bool exact() const { return complete && !estimated; }

    // Counts a tensor of `model` that takes `size`.
    constexpr void add(const ModelView& model, const Tensor& tensor, Bytes size, Sharding sharding = Sharding::usual) {
        if (depth == 0) fingerprint = detail::fingerprint(model);
        depth = model.depth();
        if (tensor.section == Section::unused) {
            add_unused(model, tensor, size, sharding);
        } else if (tensor.section != Section::text) {
            towers += size;
        } else if (tensor.layer < depth) {
            in_layers += size;
            if (has(roles::vocabulary, tensor.role)) ngram_tables += size;
            layers.add(tensor.layer, classify(model, tensor, size, sharding));
        } else {
            add_to_ends(tensor.role, size, sharding);
        }
    }

    // What each rank of one stage holds.
    constexpr Bytes on_rank(const ModelView& model, const Parallelism& split, std::uint32_t stage) const {
        return on_rank(model, split, stage, stage_layers(model.depth(), split.pipeline, stage));
    }
    constexpr Bytes on_rank(const ModelView& model, const Parallelism& split, std::uint32_t stage,
                            const LayerRange& range) const {
        Bytes sum = ends_on_rank(model, split, stage);
        if (split.ranks() == 1) return sum + in_layers;
        for (std::uint32_t i = range.begin; i < range.end;) {
            const Layer layer = model.layer(i);
            for (const std::uint32_t end = i + model.run_length(i, range.end); i < end; ++i) {
                sum += layers[i].on_rank(layer, split);
            }
        }
        return sum;
    }

    // The part of that outside the layers. The first stage has the embeddings and towers, the last the head.
    constexpr Bytes ends_on_rank(const ModelView& model, const Parallelism& split, std::uint32_t stage) const {
        Bytes sliced{};
        Bytes sum{};
        const auto hold = [&](Role table, Bytes size) { (has(replicated_tables, table) ? sum : sliced) += size; };
        if (stage == 0) {
            hold(Role::embedding, embedding);
            hold(Role::lookup, lookups);
            sum += towers;
        }
        if (stage + 1 == split.pipeline) {
            hold(Role::head, head);
            if (head == Bytes{0} && stage != 0 && !model.has(Trait::no_head)) hold(Role::embedding, embedding);
            sliced += ends.sliced;
            sum += ends.total() - ends.sliced;
        }
        return sum + divide_up(sliced, split.tensor);
    }

private:
    static constexpr Bytes padding_of(Bytes size) { return Bytes{(32 - value_of(size) % 32) % 32}; }

    static constexpr bool is_usually_sliced(Role role) {
        constexpr RoleSet matrices = roles::vocabulary | roles::linear;
        constexpr RoleSet whole_on_every_rank = Role::projection | Role::query_down | Role::latent_down | Role::indexer;
        return has(matrices, role) && !has(whole_on_every_rank, role);
    }

    // The part of a tensor that projects keys and values.
    static constexpr Bytes key_value_share(const ModelView& model, const Tensor& tensor, Bytes size) {
        if (tensor.role != Role::key && tensor.role != Role::value && tensor.role != Role::qkv) return Bytes{0};
        const Attention attention = model.layer(detail::lesser(tensor.layer, model.depth() - 1)).attention;
        if (!attention) return Bytes{0};
        if (tensor.role != Role::qkv) return size;
        const std::uint64_t rows = attention.key_row() + attention.value_row();
        return detail::lesser(size, divide_up(size, attention.query_width() + rows) * rows);
    }

    static constexpr LayerWeights classify(const ModelView& model, const Tensor& tensor, Bytes size,
                                           Sharding sharding) {
        LayerWeights share;
        share.padding = padding_of(size);
        if (sharding != Sharding::replicated && is_routed(tensor.role)) {
            share.experts = size;
        } else if (sharding == Sharding::usual && is_usually_sliced(tensor.role)) {
            share.key_value = key_value_share(model, tensor, size);
            share.sliced = size - share.key_value;
        } else {
            (sharding == Sharding::sliced ? share.sliced : share.replicated) = size;
        }
        return share;
    }

    constexpr void add_unused(const ModelView& model, const Tensor& tensor, Bytes size, Sharding sharding) {
        unused += size;
        const std::uint32_t blocks = detail::lesser(depth + model.draft_layers, max_layers);
        if (depth == 0 || tensor.layer < depth || tensor.layer >= blocks) return;
        if (has(roles::vocabulary, tensor.role)) {
            draft_tables += size;
        } else {
            layers.add(tensor.layer, classify(model, tensor, size, sharding));
        }
    }

    constexpr void add_to_ends(Role role, Bytes size, Sharding sharding) {
        ends.padding += padding_of(size);
        if (!has(roles::vocabulary, role)) {
            (sharding == Sharding::sliced ? ends.sliced : ends.replicated) += size;
            return;
        }
        (role == Role::embedding ? embedding : role == Role::lookup ? lookups : head) += size;
        if (sharding == Sharding::replicated) replicated_tables = replicated_tables | role;
    }
};

// Whether `weights` are this model's. An empty Weights stands for weights that are not known, and suits any model.
constexpr Error check(const ModelView& model, const Weights& weights) {
    const bool same =
        weights.depth == 0 || (weights.depth == model.depth() && weights.fingerprint == detail::fingerprint(model));
    return same ? Error{} : errors::weights_are_another_models();
}

}  // namespace v0_2
}  // namespace kvsize
