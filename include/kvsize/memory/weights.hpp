// The size of a model's weights, kept apart as finely as any engine places them.
#pragma once

#include <cstdint>

#include "kvsize/memory/parallelism.hpp"
#include "kvsize/model/tensor.hpp"

namespace kvsize {
inline namespace v0_2 {

struct LayerWeights {
    Bytes sliced{};      // divided among tensor ranks
    Bytes key_value{};   // divided until each rank has one KV head
    Bytes experts{};     // routed experts
    Bytes replicated{};  // whole on every rank
    Bytes padding{};     // what aligning each tensor to 32 bytes, as ggml does, would add

    constexpr Bytes total() const { return sliced + key_value + experts + replicated; }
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
    std::uint64_t hash = fold(model.hidden, model.vocab);
    for (std::uint32_t i = 0, run = 0; i < model.depth(); i += run) {
        const Layer& layer = model.layer(i);
        const Attention& a = layer.attention;
        run = model.run_length(i, model.depth());
        hash += run * fold(a.query_width(), a.key_row(), a.value_row(), layer.recurrent.width, layer.mixture.experts,
                           layer.mixture ? layer.mixture.width : layer.dense.width);
    }
    return hash;
}

}  // namespace detail

struct Weights {
    Bytes embedding{};
    Bytes lookups{};    // embedding tables that feed every layer
    Bytes head{};       // 0 if tied
    LayerWeights ends;  // what else is outside the layers
    Bytes towers{};
    Bytes unused{};
    bool complete = true;     // false where a tower is not counted
    bool estimated = false;   // no published size confirms the layout
    std::uint32_t depth = 0;  // 0: these are no model's in particular
    std::uint64_t fingerprint = 0;
    LayerWeights layers[max_layers] = {};

    // What an engine loads.
    constexpr Bytes loaded() const {
        Bytes sum = embedding + lookups + head + ends.total() + towers;
        for (std::uint32_t i = 0; i < depth; ++i) sum += layers[i].total();
        return sum;
    }
    constexpr Bytes stored() const { return loaded() + unused; }

    // Counts a tensor of `model` that takes `size`.
    constexpr void add(const ModelView& model, const Tensor& tensor, Bytes size) {
        if (depth == 0) fingerprint = detail::fingerprint(model);
        depth = model.depth();
        if (tensor.section != Section::text) {
            (tensor.section == Section::unused ? unused : towers) += size;
            return;
        }
        const bool in_layer = tensor.layer < depth;
        LayerWeights& layer = in_layer ? layers[tensor.layer] : ends;
        layer.padding += round_up(size, Bytes{32}) - size;
        if (!in_layer) {
            outside_layers(tensor.role) += size;
            return;
        }
        const Attention& attention = model.layer(tensor.layer).attention;
        Bytes key_value{};
        if (attention && (tensor.role == Role::key || tensor.role == Role::value)) key_value = size;
        if (attention && tensor.role == Role::qkv) {
            const std::uint64_t rows = attention.key_row() + attention.value_row();
            key_value = detail::lesser(size, divide_up(size, attention.query_width() + rows) * rows);
        }
        layer.key_value += key_value;
        (is_routed(tensor.role)   ? layer.experts
         : is_sliced(tensor.role) ? layer.sliced
                                  : layer.replicated) += size - key_value;
    }

    // What each rank of one stage holds. The first stage has the embeddings and towers, the last the head.
    constexpr Bytes on_rank(const ModelView& model, const Parallelism& split, std::uint32_t stage) const {
        Bytes sliced{};
        Bytes sum{};
        const LayerRange range = stage_layers(model.depth(), split.pipeline, stage);
        for (std::uint32_t i = range.begin; i < range.end; ++i) {
            const LayerWeights& weights = layers[i];
            const Layer& layer = model.layer(i);
            const std::uint32_t experts = layer.mixture.experts;
            const std::uint32_t kv_slices = detail::lesser(split.tensor, detail::greater(layer.attention.kv_heads, 1U));
            sliced += weights.sliced;
            sum += weights.replicated + divide_up(weights.key_value, kv_slices);
            if (split.expert && experts != 0) {
                sum += divide_up(weights.experts * detail::divide_up(experts, split.tensor), experts);
            } else {
                sliced += weights.experts;
            }
        }
        if (stage == 0) {
            sliced += embedding + lookups;
            sum += towers;
        }
        if (stage + 1 == split.pipeline) {
            sliced += head == Bytes{0} && stage != 0 && !model.has(Trait::no_head) ? embedding : head;
            sum += ends.total();
        }
        return sum + divide_up(sliced, split.tensor);
    }

private:
    static constexpr bool is_sliced(Role role) {
        constexpr RoleSet whole_on_every_rank = Role::projection | Role::query_down | Role::latent_down | Role::indexer;
        return has(roles::vocabulary | roles::linear, role) && !has(whole_on_every_rank, role);
    }

    constexpr Bytes& outside_layers(Role role) {
        if (role == Role::embedding) return embedding;
        if (role == Role::lookup) return lookups;
        return role == Role::head ? head : ends.replicated;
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
