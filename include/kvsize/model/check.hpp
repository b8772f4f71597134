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
                  a.output_groups, a.output_rank, layer.indexer.heads, layer.indexer.dim, layer.indexer.pool,
                  layer.indexer.waiting_dim, layer.compression)) {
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

constexpr Error check_consistency(const Layer& layer) {
    switch (layer.given_twice) {
        case Layer::Twice::nothing: break;
        case Layer::Twice::attention: return errors::a_layer_has_two_attentions();
        case Layer::Twice::mlp: return errors::a_layer_has_two_mlps();
        case Layer::Twice::other: return errors::the_same_kind_of_part_is_given_twice();
    }
    if (layer.has(traits_of_models)) return errors::trait_belongs_on_the_model_not_a_layer();
    if (!layer.has(traits_of_layers)) return {};
    if (layer.caches_source() && layer.attention.kind != Attention::Kind::heads) {
        return errors::cross_attention_needs_plain_heads();
    }
    const bool cross_and_more =
        layer.has(Trait::cross_attention) && layer.has(Trait::shared_cache | Trait::added_cross_attention);
    const bool uncached_and_more =
        layer.has(Trait::uncached) && (layer.has(Trait::shared_cache) || layer.caches_source());
    return cross_and_more || uncached_and_more ? errors::a_layers_cache_traits_contradict_each_other() : Error{};
}

}  // namespace detail

constexpr Error check(const Layer& layer) {
    if (const Error error = detail::check_consistency(layer)) return error;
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
    if (detail::any_above(max_width, model.hidden, model.vocab, model.tower.hidden, model.embedding_width,
                          model.output_rows, model.feature_width) ||
        detail::any_above(max_count, model.layer_input_width, model.altup_streams, model.hyper_streams)) {
        return errors::dimension_is_past_the_limit();
    }
    if (model.has(detail::traits_of_layers)) return errors::trait_belongs_on_a_layer_not_the_model();
    if (model.tower_given_twice) return errors::the_same_kind_of_part_is_given_twice();

    // The layers of a draft can all read its target's cache.
    bool has_owner = (model.has(Trait::cache_only) && model.has_family()) || model.feature_width != 0;
    for (std::uint32_t i = 0; i < model.kind_count(); ++i) {  // kinds are numbered as they first appear
        const Layer& layer = model.kind(i);
        if (const Error error = check(layer)) return error;
        if (!has_owner && layer.has(Trait::shared_cache)) {
            return errors::shared_cache_needs_an_earlier_layer_that_owns_one();
        }
        has_owner = has_owner || layer.owns_kv();
    }
    return model.tower ? check(model.tower.blocks.layer) : Error{};
}

}  // namespace v0_2
}  // namespace kvsize
