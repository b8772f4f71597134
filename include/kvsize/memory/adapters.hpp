// Room for LoRA adapters. A server allocates every slot as it loads the model, whether or not an adapter fills it.
#pragma once

#include <cstdint>

#include "kvsize/memory/parallelism.hpp"
#include "kvsize/model/model_tensors.hpp"

namespace kvsize {
inline namespace v0_2 {

struct AdapterSlots {
    std::uint32_t count = 0;
    std::uint32_t rank = 16;
    std::uint32_t expert_rank = 0;  // for routed experts, if it is not `rank`
    RoleSet targets = roles::linear | Role::router;
    bool fully_sharded = false;  // tensor ranks also divide the half of an adapter that they would each hold whole
    bool fused_experts = false;  // an expert's gate and up projections share the first half of theirs

    constexpr explicit operator bool() const { return count != 0; }
};

namespace detail {

// A recurrent block's input projection is several side by side, and each has an adapter of its own.
constexpr std::uint64_t fused_parts(const Tensor& tensor, const Layer& layer) {
    if (tensor.role == Role::state_input) return layer.recurrent.kind == Recurrent::Kind::mamba2 ? 5 : 3;
    return tensor.role == Role::state_qkv ? 3 : 1;
}

// An adapter is two thin matrices, one as wide as the tensor's input and one as its output. This is their two widths
// on one of `ranks`: the side along which the tensor is split is split with it. The convolution that follows
// a recurrent block's input projection has an adapter too, and is counted with it.
constexpr std::uint64_t adapter_widths(const Tensor& tensor, const Layer& layer, const AdapterSlots& slots,
                                       std::uint64_t ranks) {
    constexpr RoleSet by_input =
        Role::attention_output | Role::state_output | Role::mlp_down | Role::shared_down | Role::expert_down;
    constexpr RoleSet whole = Role::query_down | Role::latent_down | Role::indexer | Role::projection | Role::router;
    if (has(whole, tensor.role)) return tensor.rows + tensor.columns;
    const std::uint64_t split_side = has(by_input, tensor.role) ? tensor.columns : tensor.rows;
    const std::uint64_t other_side = tensor.rows + tensor.columns - split_side;
    const bool of_kv_heads = layer.attention && has(Role::key | Role::value, tensor.role);
    const std::uint64_t inputs =
        slots.fused_experts && tensor.role == Role::expert_gate ? 0 : fused_parts(tensor, layer);
    const std::uint64_t convolution =
        has(Role::state_input | Role::state_qkv, tensor.role) && layer.recurrent.kernel != 0
            ? layer.recurrent.conv_channels()
            : 0;
    return divide_up(split_side + convolution,
                     of_kv_heads ? lesser<std::uint64_t>(ranks, layer.attention.kv_heads) : ranks) +
           inputs * divide_up(other_side, slots.fully_sharded ? ranks : 1);
}

}  // namespace detail

// The elements in the slots for `layers`, on each tensor rank. Routed experts are divided among `expert_ranks`.
constexpr std::uint64_t adapter_elements(const ModelView& model, const AdapterSlots& slots, const Parallelism& split,
                                         LayerRange layers, std::uint64_t expert_ranks) {
    std::uint64_t sum = 0;
    detail::TensorList list;
    for (std::uint32_t i = layers.begin, run = 0; slots && i < layers.end; i += run) {
        run = model.run_length(i, layers.end);
        detail::list_layer(list, model, i);
        for (const Tensor& tensor : list) {
            if (!has(slots.targets, tensor.role)) continue;
            const bool routed = is_expert_matrix(tensor.role);
            const std::uint64_t ranks = !routed ? split.tensor : split.expert ? 1 : expert_ranks;
            const std::uint64_t copies = detail::divide_up(tensor.count, routed && split.expert ? expert_ranks : 1);
            const std::uint64_t rank = routed && slots.expert_rank != 0 ? slots.expert_rank : slots.rank;
            const std::uint64_t each = detail::adapter_widths(tensor, model.layer(i), slots, ranks) * copies;
            sum = detail::saturating_add(sum, detail::saturating_multiply(each, rank * run));
        }
    }
    return detail::saturating_multiply(sum, slots.count);
}

}  // namespace v0_2
}  // namespace kvsize
