// Whether a model makes sense. Its limits also keep the products of dimensions within 64 bits.
#pragma once

#include <cstdint>

#include "kvsize/errors.hpp"
#include "kvsize/model/model.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

template <class... Values>
constexpr bool any_zero(Values... values) {
    return ((values == 0) || ...);
}

template <class... Values>
constexpr bool any_above(std::uint64_t limit, Values... values) {
    return ((values > limit) || ...);
}

constexpr Error check_attention(const Layer& layer) {
    const Attention& a = layer.attention;
    if (!a) {
        const bool stray = layer.retention.limited() || layer.indexer || layer.compression != 0;
        return stray ? errors::part_needs_attention_in_its_layer() : Error{};
    }
    if (any_zero(a.query_heads, a.kv_heads)) return errors::heads_must_not_be_zero();
    if (a.query_heads % a.kv_heads != 0) return errors::kv_heads_must_divide_query_heads();
    if (any_zero(a.key_dim, a.value_dim) || (a.kind == Attention::Kind::latent && a.latent_rank == 0) ||
        (a.kind == Attention::Kind::tied_kv && any_zero(a.query_rank, a.output_groups, a.output_rank)) ||
        (layer.indexer && any_zero(layer.indexer.heads, layer.indexer.dim))) {
        return errors::dimensions_must_not_be_zero();
    }
    if (layer.retention.span == Tokens{0}) return errors::window_must_not_be_zero();
    if (any_above(max_count, a.query_heads, a.key_dim, a.value_dim, a.latent_rank, a.rope_dim, a.query_rank,
                  a.output_groups, a.output_rank, layer.indexer.heads, layer.indexer.dim, layer.compression)) {
        return errors::dimension_is_past_the_limit();
    }
    return {};
}

constexpr Error check_state(const Recurrent& r, const NgramTable& n) {
    using Kind = Recurrent::Kind;
    const bool grouped = r.kind == Kind::mamba2 || r.kind == Kind::gated_delta;
    if (r && (r.heads == 0 || (grouped && r.groups == 0))) return errors::heads_must_not_be_zero();
    if (r && (r.width == 0 || (r.state_dim == 0 && r.kind != Kind::short_conv) ||
              (r.kernel == 0 && r.kind != Kind::lightning) || (r.scan_chunk == 0 && r.kind == Kind::mamba2))) {
        return errors::dimensions_must_not_be_zero();
    }
    if (n && any_zero(n.heads, n.dim, n.length, n.kernel, n.channels)) return errors::dimensions_must_not_be_zero();
    if (any_above(max_width, r.width, n.channels) ||
        any_above(max_count, r.heads, r.state_dim, r.groups, r.kernel, r.step_rank, r.scan_chunk, n.heads, n.dim,
                  n.length, n.kernel)) {
        return errors::dimension_is_past_the_limit();
    }
    return {};
}

constexpr Error check_feed_forward(const Layer& layer) {
    const Mixture& m = layer.mixture;
    if ((layer.dense && layer.dense.width == 0) || (m && m.width == 0)) return errors::dimensions_must_not_be_zero();
    if (m && (m.active == 0 || m.active > m.experts)) return errors::active_experts_must_be_between_one_and_all();
    if (any_above(max_width, layer.dense.width, m.width, m.shared_width, m.latent_width) ||
        any_above(max_count, m.experts, layer.adapter_rank)) {
        return errors::dimension_is_past_the_limit();
    }
    return {};
}

}  // namespace detail

constexpr Error check(const Layer& layer) {
    if (const Error error = detail::check_attention(layer)) return error;
    if (const Error error = detail::check_state(layer.recurrent, layer.ngrams)) return error;
    return detail::check_feed_forward(layer);
}

constexpr Error check(const ModelView& model) {
    if (model.overflow()) return model.overflow();
    if (model.depth() == 0) return errors::a_model_needs_a_layer();
    if (detail::any_above(max_layers, std::uint64_t{model.depth()} + model.draft_layers, model.tower.blocks.count)) {
        return errors::more_than_512_layers();
    }
    if (!model.has(Trait::cache_only) && detail::any_zero(model.hidden, model.vocab)) {
        return errors::hidden_size_and_vocabulary_must_not_be_zero();
    }
    if (detail::any_above(max_width, model.hidden, model.vocab, model.tower.hidden, model.embedding_width) ||
        detail::any_above(max_count, model.layer_input_width, model.altup_streams, model.hyper_streams)) {
        return errors::dimension_is_past_the_limit();
    }
    for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
        if (const Error error = check(model.kind(i))) return error;
    }
    return model.tower ? check(model.tower.blocks.layer) : Error{};
}

}  // namespace v0_2
}  // namespace kvsize
