// The tensors of one layer, as transformers builds them.
#pragma once

#include <cstdint>

#include "kvsize/model/model.hpp"
#include "kvsize/model/tensor.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

class TensorList {
public:
    constexpr const Tensor* begin() const { return tensors_; }
    constexpr const Tensor* end() const { return tensors_ + size_; }

    constexpr void restart(Section section, std::uint32_t layer, Trait traits) {
        size_ = 0;
        section_ = section;
        layer_ = layer;
        traits_ = traits;
    }
    constexpr void move_to(std::uint32_t layer) {
        for (std::uint32_t i = 0; i < size_; ++i) tensors_[i].layer = layer;
    }
    constexpr bool has(Trait any) const { return kvsize::has(traits_, any); }

    constexpr void matrix(Role role, std::uint64_t rows, std::uint64_t columns, std::uint64_t count = 1) {
        if (rows != 0 && columns != 0 && count != 0) tensors_[size_++] = {role, section_, layer_, rows, columns, count};
    }
    constexpr void vector(std::uint64_t length, std::uint64_t count = 1) { matrix(Role::vector, 1, length, count); }
    constexpr void linear(Role role, std::uint64_t rows, std::uint64_t columns, Trait bias_if) {
        matrix(role, rows, columns);
        if (has(bias_if)) vector(rows);
    }
    constexpr void norm(std::uint64_t length, std::uint64_t count = 1) {
        vector(length, has(Trait::norm_bias) ? 2 * count : count);
    }

private:
    Tensor tensors_[128] = {};  // a layer with every part and trait at once has about 120
    std::uint32_t size_ = 0;
    Section section_ = Section::text;
    std::uint32_t layer_ = no_layer;
    Trait traits_ = Trait::none;
};

constexpr Trait key_bias(const TensorList& list) {
    return list.has(Trait::no_key_bias) ? Trait::none : Trait::qkv_bias;
}

constexpr void list_head_attention(TensorList& list, const Attention& a, std::uint64_t input) {
    const std::uint64_t keys = list.has(Trait::shared_cache) ? 0 : a.key_row();
    const std::uint64_t values = list.has(Trait::shared_cache | Trait::keys_as_values) ? 0 : a.value_row();
    if (list.has(Trait::fused_qkv)) {
        list.linear(Role::qkv, a.query_width() + keys + values, input, Trait::qkv_bias);
    } else {
        list.linear(Role::query, a.query_width() * (list.has(Trait::gated_query) ? 2 : 1), input, Trait::qkv_bias);
        list.linear(Role::key, keys, input, key_bias(list));
        list.linear(Role::value, values, input, Trait::qkv_bias);
    }
    if (list.has(Trait::qk_norm)) list.norm(a.key_dim, keys == 0 ? 1 : 2);
    if (list.has(Trait::full_qk_norm)) list.vector(a.query_width() + keys);
    if (list.has(Trait::cross_attention)) list.vector(1, 2);  // gates on the attention and on the MLP
}

constexpr void list_added_cross_attention(TensorList& list, const Attention& a, std::uint64_t hidden,
                                          std::uint64_t source_width) {
    list.norm(hidden);
    list.linear(Role::query, a.query_width(), hidden, Trait::qkv_bias);
    list.linear(Role::key, a.key_row(), source_width, key_bias(list));
    list.linear(Role::value, a.value_row(), source_width, Trait::qkv_bias);
    list.linear(Role::attention_output, hidden, a.output_width(), Trait::output_bias);
}

constexpr void list_low_rank_query(TensorList& list, const Attention& a, std::uint64_t hidden) {
    if (a.query_rank == 0) {
        list.matrix(Role::query, a.query_width(), hidden);
        return;
    }
    list.linear(Role::query_down, a.query_rank, hidden, Trait::qkv_bias);
    list.vector(a.query_rank);
    const bool gated = list.has(Trait::gated_query);  // from the low-rank query before its norm and after
    list.matrix(Role::query_up, a.query_width() + (gated ? a.output_width() : 0), (gated ? 2ULL : 1ULL) * a.query_rank);
}

// Pools `ratio` tokens into one entry. With an indexer, neighbouring pools overlap, which doubles the projections.
constexpr void list_compressor(TensorList& list, const Layer& layer, std::uint64_t dim, std::uint64_t hidden) {
    const bool disjoint = list.has(Trait::disjoint_pools);
    const std::uint64_t width = layer.indexer && !disjoint ? 2 * dim : dim;
    list.matrix(Role::mixing, width, hidden, disjoint && layer.compression == 1 ? 1 : 2);  // values and their gates
    if (!disjoint) list.matrix(Role::table, layer.compression, width);
    list.vector(dim);
}

constexpr void list_indexer(TensorList& list, const Layer& layer, std::uint64_t hidden) {
    const Indexer& indexer = layer.indexer;
    const std::uint64_t query_input = layer.attention.query_rank != 0 ? layer.attention.query_rank : hidden;
    list.matrix(Role::indexer, std::uint64_t{indexer.heads} * indexer.dim, query_input);
    if (layer.attention.kind != Attention::Kind::heads) list.matrix(Role::mixing, indexer.heads, hidden);
    if (list.has(Trait::disjoint_pools)) {
        list.matrix(Role::mixing, indexer.dim, layer.attention.key_dim);
        list.vector(indexer.dim);
    } else if (layer.compression != 0) {
        list_compressor(list, layer, indexer.dim, hidden);
    } else {
        list.matrix(Role::indexer, indexer.dim, hidden);
        list.vector(indexer.dim, 2);
    }
    if (indexer.pool != 0 && layer.attention.kind == Attention::Kind::latent) {  // a learned gate weighs each pool
        list.matrix(Role::mixing, indexer.dim, hidden);
        list.matrix(Role::table, indexer.pool, indexer.dim);
    }
}

constexpr void list_attention(TensorList& list, const Layer& layer, std::uint64_t hidden, std::uint64_t input) {
    const Attention& a = layer.attention;
    std::uint64_t output_input = a.output_width();
    if (a.kind == Attention::Kind::heads) {
        list_head_attention(list, a, input);
    } else {
        list_low_rank_query(list, a, hidden);
        if (!list.has(Trait::shared_cache)) {
            list.linear(Role::latent_down, a.key_row(), hidden, Trait::qkv_bias);
            list.vector(a.key_row() - a.rope_dim);
        }
    }
    if (a.kind == Attention::Kind::latent) {
        const std::uint64_t plain_keys = std::uint64_t{a.query_heads} * (a.key_dim - a.rope_dim);
        list.matrix(Role::latent_up, plain_keys + a.output_width(), a.latent_rank);
    } else if (a.kind == Attention::Kind::tied_kv) {
        output_input = std::uint64_t{a.output_groups} * a.output_rank;
        list.matrix(Role::attention_output, output_input, a.output_width() / a.output_groups);
    }
    list.linear(Role::attention_output, hidden, output_input, Trait::output_bias);

    if (list.has(Trait::output_gate)) list.matrix(Role::attention_gate, a.output_width(), hidden);
    if (list.has(Trait::head_gate)) list.matrix(Role::attention_gate, a.query_heads, hidden);
    if (list.has(Trait::sinks)) list.vector(a.query_heads);
    if (list.has(Trait::sub_norms)) list.norm(hidden);
    if (layer.compression != 0) list_compressor(list, layer, a.key_dim, hidden);
    if (layer.indexer) list_indexer(list, layer, hidden);
}

constexpr void list_kimi_delta(TensorList& list, const Recurrent& r, std::uint64_t hidden) {
    const std::uint64_t head_dim = r.width / r.heads;
    list.matrix(Role::query, r.width, hidden);
    list.matrix(Role::key, r.width, hidden);
    list.matrix(Role::value, r.width, hidden);
    // Of the forget and output gates, the others pass through the width of one head.
    const std::uint64_t full_gates = list.has(Trait::full_rank_gates)         ? 2
                                     : list.has(Trait::full_rank_output_gate) ? 1
                                                                              : 0;
    list.matrix(Role::state_gate, r.width, hidden, full_gates);
    list.matrix(Role::state_step, head_dim, hidden, 2 - full_gates);
    list.matrix(Role::state_step, r.width, head_dim, 2 - full_gates);
    list.matrix(Role::state_step, r.heads, hidden);
    list.vector(std::uint64_t{r.width} + r.heads + head_dim);  // step bias, decay and norm
}

constexpr void list_recurrent(TensorList& list, const Recurrent& r, std::uint64_t hidden) {
    const std::uint64_t width = r.width;
    switch (r.kind) {
        case Recurrent::Kind::none: return;
        case Recurrent::Kind::mamba:
            list.linear(Role::state_input, 2 * width, hidden, Trait::state_input_bias);
            list.matrix(Role::state_step, r.step_rank + std::uint64_t{2} * r.state_dim, width);
            list.matrix(Role::state_step, width, r.step_rank);
            list.matrix(Role::table, width, r.state_dim);
            list.vector(width, 2);  // the step's bias, and the skip
            if (list.has(Trait::state_input_norms)) list.vector(r.step_rank + std::uint64_t{2} * r.state_dim);
            break;
        case Recurrent::Kind::mamba2:
            list.linear(Role::state_input, width + r.conv_channels() + r.heads, hidden, Trait::state_input_bias);
            list.vector(r.heads, 3);  // step bias, decay and skip
            if (!list.has(Trait::no_state_norm)) list.vector(width);
            break;
        case Recurrent::Kind::gated_delta:
            list.matrix(Role::state_qkv, r.conv_channels(), hidden);
            list.matrix(Role::state_gate, width, hidden);
            list.matrix(Role::state_step, r.heads, hidden, 2);
            list.vector(r.heads, 2);  // step bias and decay
            list.vector(width / r.heads);
            break;
        case Recurrent::Kind::kimi_delta: list_kimi_delta(list, r, hidden); break;
        case Recurrent::Kind::short_conv:
            if (list.has(Trait::bare_convolution)) return list.matrix(Role::table, width, r.kernel);
            list.linear(Role::state_input, 3 * width, hidden, Trait::state_input_bias);
            break;
        case Recurrent::Kind::lightning:
            list.matrix(Role::state_qkv, 3 * width, hidden);
            list.matrix(Role::state_gate, width, hidden);
            list.vector(width);
            break;
    }
    list.matrix(Role::table, r.conv_channels(), r.kernel);
    if (list.has(Trait::conv_bias)) list.vector(r.conv_channels());
    list.linear(Role::state_output, hidden, width, Trait::state_output_bias);
}

constexpr void list_dense(TensorList& list, const Dense& dense, std::uint64_t hidden) {
    const bool gated = dense.kind == Dense::Kind::gated;
    const bool fused = gated && list.has(Trait::fused_gate_up);
    if (gated && !fused) list.linear(Role::mlp_gate, dense.width, hidden, Trait::mlp_bias);
    list.linear(Role::mlp_up, std::uint64_t{dense.width} * (fused ? 2 : 1), hidden, Trait::mlp_bias);
    list.linear(Role::mlp_down, hidden, dense.width, Trait::mlp_bias);
    if (list.has(Trait::sub_norms)) list.norm(dense.width);
    if (list.has(Trait::learned_activation)) list.vector(1, 2);
}

constexpr void list_mixture(TensorList& list, const Mixture& m, std::uint64_t hidden) {
    const bool gated = !list.has(Trait::ungated_experts);
    const std::uint64_t input = m.latent_width != 0 ? m.latent_width : hidden;
    list.linear(Role::router, m.experts, hidden, Trait::expert_bias | Trait::balance_parameter);
    if (list.has(Trait::balance_buffer)) list.matrix(Role::buffer, 1, m.experts);
    if (list.has(Trait::scaled_router)) {
        list.vector(hidden, 4);
        list.vector(m.experts);
    }
    if (gated) list.matrix(Role::expert_gate, m.width, input, m.experts);
    list.matrix(Role::expert_up, m.width, input, m.experts);
    list.matrix(Role::expert_down, input, m.width, m.experts);
    if (list.has(Trait::expert_bias)) {
        list.matrix(Role::expert_vector, 1, input + std::uint64_t{2} * m.width, m.experts);
    }
    if (m.latent_width != 0) {
        list.linear(Role::projection, input, hidden, Trait::mlp_bias);
        list.linear(Role::projection, hidden, input, Trait::mlp_bias);
    }
    if (m.shared_width != 0) {
        if (gated) list.linear(Role::shared_gate, m.shared_width, hidden, Trait::mlp_bias);
        list.linear(Role::shared_up, m.shared_width, hidden, Trait::mlp_bias);
        list.linear(Role::shared_down, hidden, m.shared_width, Trait::mlp_bias);
    }
    if (list.has(Trait::shared_expert_gate)) list.matrix(Role::router, 1, hidden);
}

// The block reads the hidden state beside the token's embedding, so its input is twice as wide.
constexpr void list_shared_block(TensorList& list, const Layer& layer, std::uint64_t hidden) {
    if (!list.has(Trait::borrowed_block)) {
        list_attention(list, layer, hidden, 2 * hidden);
        list_dense(list, layer.dense, hidden);
        list.norm(2 * hidden);
        list.norm(hidden);
    }
    list.matrix(Role::projection, layer.adapter_rank, hidden);
    list.matrix(Role::projection, std::uint64_t{2} * layer.dense.width, layer.adapter_rank);
    if (list.has(Trait::attention_adapters)) {
        list.matrix(Role::projection, layer.adapter_rank, 2 * hidden, 3);
        list.matrix(Role::projection, 2 * hidden, layer.adapter_rank, 3);
    }
    list.matrix(Role::projection, hidden, hidden);
}

constexpr void list_ngrams(TensorList& list, const NgramTable& n, std::uint64_t hidden) {
    const std::uint64_t width = std::uint64_t{n.heads} * n.dim;
    list.matrix(Role::lookup, n.rows, n.dim);
    list.matrix(Role::projection, n.channels, width);
    list.matrix(Role::projection, hidden, width);
    list.vector(n.channels, 2);
    if (n.kernel == 1) return;  // it has no convolution, nor the norm before that
    list.matrix(Role::table, n.channels, n.kernel);
    list.vector(n.channels);
}

constexpr void list_blocks(TensorList& list, const Layer& layer, std::uint64_t hidden) {
    if (layer.repeats()) return;
    const bool shared_block = layer.adapter_rank != 0 && layer.attention;
    std::uint64_t norms = (layer.attention || layer.recurrent ? 1U : 0U) + (layer.dense || layer.mixture ? 1U : 0U);
    if (list.has(Trait::parallel_block) || shared_block) norms = 1;
    if (list.has(Trait::sandwich_norms)) norms *= 2;
    if (list.has(Trait::wide_input)) ++norms;
    if (!list.has(Trait::weightless_norms)) list.norm(hidden, norms);
    list.vector(layer.extra_parameters);

    if (shared_block) {
        list_shared_block(list, layer, hidden);
    } else {
        if (layer.attention) list_attention(list, layer, hidden, list.has(Trait::wide_input) ? 2 * hidden : hidden);
        if (layer.dense) list_dense(list, layer.dense, hidden);
    }
    if (layer.recurrent) list_recurrent(list, layer.recurrent, hidden);
    if (layer.mixture) list_mixture(list, layer.mixture, hidden);
    if (layer.ngrams) list_ngrams(list, layer.ngrams, hidden);
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
