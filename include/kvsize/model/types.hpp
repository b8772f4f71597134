// Models as types. Each one only produces the value that its lower-case twin returns.
#pragma once

#include <cstdint>

#include "kvsize/model/check.hpp"
#include "kvsize/model/model.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// Every piece of a description says how much room it needs, and adds itself to a layer or a model.
struct NoLayers {
    static constexpr std::uint64_t kinds = 0;
    static constexpr std::uint64_t depth = 0;
};

template <class Value>
struct Part : NoLayers {
    template <class Target>
    static constexpr void add_to(Target& target) {
        target.add(Value::value);
    }
};

}  // namespace detail

// Traits, a family's name and one-number options, for a layer or for the whole model.
template <auto... options>
struct With : detail::NoLayers {
    template <class Target>
    static constexpr void add_to(Target& target) {
        (target.add(options), ...);
    }
};

template <QueryHeads query, KvHeads kv, HeadDim key, ValueDim value_dim = ValueDim{detail::field(key)}>
struct Gqa : detail::Part<Gqa<query, kv, key, value_dim>> {
    static constexpr Attention value = gqa(query, kv, key, value_dim);
};

template <QueryHeads heads, HeadDim dim>
struct Mha : detail::Part<Mha<heads, dim>> {
    static constexpr Attention value = mha(heads, dim);
};

template <QueryHeads heads, HeadDim dim>
struct Mqa : detail::Part<Mqa<heads, dim>> {
    static constexpr Attention value = mqa(heads, dim);
};

template <QueryHeads heads, Rank latent, RopeDim rope, HeadDim plain, ValueDim value_dim,
          QueryRank query = QueryRank{0}>
struct Mla : detail::Part<Mla<heads, latent, rope, plain, value_dim, query>> {
    static constexpr Attention value = mla(heads, latent, rope, plain, value_dim, query);
};

template <QueryHeads heads, HeadDim dim, QueryRank query, Groups output_groups, Rank output_rank>
struct TiedKv : detail::Part<TiedKv<heads, dim, query, output_groups, output_rank>> {
    static constexpr Attention value = tied_kv(heads, dim, query, output_groups, output_rank);
};

template <Tokens span>
struct SlidingWindow : detail::Part<SlidingWindow<span>> {
    static constexpr Retention value = sliding_window(span);
};

template <Tokens span>
struct Chunked : detail::Part<Chunked<span>> {
    static constexpr Retention value = chunked(span);
};

template <Heads heads, HeadDim dim, Pooling pool = Pooling{0}, Width waiting = Width{0}>
struct SparseIndexer : detail::Part<SparseIndexer<heads, dim, pool, waiting>> {
    static constexpr Indexer value = sparse_indexer(heads, dim, pool, waiting);
};

template <Width width, StateDim state, Kernel kernel, Rank step>
struct Mamba : detail::Part<Mamba<width, state, kernel, step>> {
    static constexpr Recurrent value = mamba(width, state, kernel, step);
};

template <Heads heads, HeadDim dim, StateDim state, Groups groups, Kernel kernel, Tokens scan_chunk = Tokens{256}>
struct Mamba2 : detail::Part<Mamba2<heads, dim, state, groups, kernel, scan_chunk>> {
    static constexpr Recurrent value = mamba2(heads, dim, state, groups, kernel, scan_chunk);
};

template <Heads heads, HeadDim dim, StateDim key_dim, Groups key_heads, Kernel kernel>
struct GatedDelta : detail::Part<GatedDelta<heads, dim, key_dim, key_heads, kernel>> {
    static constexpr Recurrent value = gated_delta(heads, dim, key_dim, key_heads, kernel);
};

template <Heads heads, HeadDim dim, Kernel kernel>
struct KimiDelta : detail::Part<KimiDelta<heads, dim, kernel>> {
    static constexpr Recurrent value = kimi_delta(heads, dim, kernel);
};

template <Width width, Kernel kernel>
struct ShortConv : detail::Part<ShortConv<width, kernel>> {
    static constexpr Recurrent value = short_conv(width, kernel);
};

template <Heads heads, HeadDim dim>
struct Lightning : detail::Part<Lightning<heads, dim>> {
    static constexpr Recurrent value = lightning(heads, dim);
};

template <Vocab rows, Heads heads, HeadDim dim, Tokens length, Kernel kernel, Width channels>
struct NgramEmbedding : detail::Part<NgramEmbedding<rows, heads, dim, length, kernel, channels>> {
    static constexpr NgramTable value = ngram_embedding(rows, heads, dim, length, kernel, channels);
};

template <Width width>
struct Mlp : detail::Part<Mlp<width>> {
    static constexpr Dense value = mlp(width);
};

template <Width width>
struct GatedMlp : detail::Part<GatedMlp<width>> {
    static constexpr Dense value = gated_mlp(width);
};

template <Experts experts, Active active, Width width, SharedWidth shared = SharedWidth{0}, Hidden latent = Hidden{0}>
struct Moe : detail::Part<Moe<experts, active, width, shared, latent>> {
    static constexpr Mixture value = moe(experts, active, width, shared, latent);
};

// `count` consecutive layers made of `Parts`.
template <std::uint32_t count, class... Parts>
struct Layers {
    static constexpr std::uint64_t kinds = 1;
    static constexpr std::uint64_t depth = count;

    static constexpr LayerRun run() {
        LayerRun result{count, {}};
        (Parts::add_to(result.layer), ...);
        return result;
    }
    template <class Target>
    static constexpr void add_to(Target& model) {
        model.add(run());
    }
};

// A pattern of Layers, `times` over.
template <std::uint32_t times, class... Runs>
struct Repeat {
    static constexpr std::uint64_t kinds = (Runs::kinds + ... + 0);
    static constexpr std::uint64_t depth = times * (Runs::depth + ... + 0);

    template <class Target>
    static constexpr void add_to(Target& model) {
        for (std::uint32_t i = 0; i != times; ++i) (Runs::add_to(model), ...);
    }
};

template <Hidden hidden, class Blocks, Parameters others>
struct VisionTower : detail::Part<VisionTower<hidden, Blocks, others>> {
    static constexpr Tower value = vision_tower(hidden, Blocks::run(), others);
};

template <Hidden hidden, class Blocks, Parameters others>
struct SourceEncoder : detail::Part<SourceEncoder<hidden, Blocks, others>> {
    static constexpr Tower value = source_encoder(hidden, Blocks::run(), others);
};

// `Parts` are Layers and Repeats, in order, and then options.
template <Hidden hidden, Vocab vocab, Tokens context, class... Parts>
struct Architecture : Repeat<1, Parts...> {
    template <class Target>
    static constexpr void add_to(Target& model) {
        model.hidden = detail::field(hidden);
        model.vocab = detail::field(vocab);
        model.context = context;
        (Parts::add_to(model), ...);
    }
};

namespace detail {

template <class Description>
constexpr auto build() {
    constexpr std::uint32_t depth = field(lesser<std::uint64_t>(Description::depth, max_layers + 1));
    BasicModel<greater(field(Description::kinds), 1U), greater(depth, 1U)> model;
    Description::add_to(model);
    if (model.hidden == 0 && model.vocab == 0) model.add(Trait::cache_only);
    static_cast<void>(check(model));  // an error cannot be returned from constant evaluation: it ends the build
    return model;
}

}  // namespace detail

// The value of an Architecture, or of bare Layers, in a BasicModel with no spare room.
template <class Description>
inline constexpr auto model_of = detail::build<Description>();

}  // namespace v0_2
}  // namespace kvsize
