// Attention: what a layer stores for each token, and for how long.
#pragma once

#include <cstdint>

#include "kvsize/model/dimensions.hpp"
#include "kvsize/units.hpp"

namespace kvsize {
inline namespace v0_2 {

struct Attention {
    enum class Kind : std::uint8_t {
        none,
        heads,    // a key and a value for each KV head
        latent,   // one low-rank vector that expands to every head's key and value (MLA)
        tied_kv,  // one vector that is both key and value for all heads (DeepSeek V4)
    };

    Kind kind = Kind::none;
    std::uint32_t query_heads = 0;
    std::uint32_t kv_heads = 0;
    std::uint32_t key_dim = 0;
    std::uint32_t value_dim = 0;
    std::uint32_t latent_rank = 0;
    std::uint32_t rope_dim = 0;    // the part of a latent head's key that is cached as it is
    std::uint32_t query_rank = 0;  // 0: the query is one full-rank projection
    std::uint32_t output_groups = 0;
    std::uint32_t output_rank = 0;

    constexpr explicit operator bool() const { return kind != Kind::none; }
    constexpr std::uint64_t query_width() const { return std::uint64_t{query_heads} * key_dim; }
    constexpr std::uint64_t output_width() const { return std::uint64_t{query_heads} * value_dim; }

    // Elements that the cache holds for one token.
    constexpr std::uint64_t key_row() const {
        return kind == Kind::latent ? std::uint64_t{latent_rank} + rope_dim : std::uint64_t{kv_heads} * key_dim;
    }
    constexpr std::uint64_t value_row() const { return kind == Kind::heads ? std::uint64_t{kv_heads} * value_dim : 0; }
};

constexpr bool operator==(const Attention& a, const Attention& b) {
    return a.kind == b.kind && a.query_heads == b.query_heads && a.kv_heads == b.kv_heads && a.key_dim == b.key_dim &&
           a.value_dim == b.value_dim && a.latent_rank == b.latent_rank && a.rope_dim == b.rope_dim &&
           a.query_rank == b.query_rank && a.output_groups == b.output_groups && a.output_rank == b.output_rank;
}

constexpr Attention gqa(QueryHeads query, KvHeads kv, HeadDim key, ValueDim value) {
    using detail::field;
    return {Attention::Kind::heads, field(query), field(kv), field(key), field(value)};
}
constexpr Attention gqa(QueryHeads query, KvHeads kv, HeadDim dim) {
    return gqa(query, kv, dim, ValueDim{detail::field(dim)});
}
constexpr Attention mha(QueryHeads heads, HeadDim dim) { return gqa(heads, KvHeads{detail::field(heads)}, dim); }
constexpr Attention mqa(QueryHeads heads, HeadDim dim) { return gqa(heads, KvHeads{1}, dim); }

// `plain` is the part of a key that carries no position (`qk_nope_head_dim`).
constexpr Attention mla(QueryHeads heads, Rank latent, RopeDim rope, HeadDim plain, ValueDim value,
                        QueryRank query = {}) {
    using detail::field;
    const auto key = field(detail::lesser<std::uint64_t>(value_of(plain) + value_of(rope), max_width));
    return {Attention::Kind::latent, field(heads), 1, key, field(value), field(latent), field(rope), field(query)};
}

constexpr Attention tied_kv(QueryHeads heads, HeadDim dim, QueryRank query, Groups output_groups, Rank output_rank) {
    using detail::field;
    return {Attention::Kind::tied_kv, field(heads),      1, field(dim), field(dim), 0, 0, field(query),
            field(output_groups),     field(output_rank)};
}

// How far back a layer looks.
struct Retention {
    enum class Kind : std::uint8_t { all, window, chunk };

    Kind kind = Kind::all;
    Tokens span{detail::unlimited};

    constexpr bool limited() const { return kind != Kind::all; }
    constexpr explicit operator bool() const { return limited(); }
};

constexpr bool operator==(const Retention& a, const Retention& b) { return a.kind == b.kind && a.span == b.span; }

constexpr Retention sliding_window(Tokens span) { return {Retention::Kind::window, span}; }
constexpr Retention chunked(Tokens span) { return {Retention::Kind::chunk, span}; }

// Chooses the tokens that sparse attention reads. It caches one key of `dim` elements beside each cache entry.
struct Indexer {
    std::uint32_t heads = 0;
    std::uint32_t dim = 0;
    std::uint32_t pool = 0;         // tokens that share one key, if several do
    std::uint32_t waiting_dim = 0;  // what is kept of each token until its pool is full

    constexpr explicit operator bool() const { return heads != 0 || dim != 0; }
};

constexpr bool operator==(const Indexer& a, const Indexer& b) {
    return a.heads == b.heads && a.dim == b.dim && a.pool == b.pool && a.waiting_dim == b.waiting_dim;
}

enum class Pooling : std::uint32_t {};

constexpr Indexer sparse_indexer(Heads heads, HeadDim dim, Pooling pool = {}, Width waiting = {}) {
    using detail::field;
    return {field(heads), field(dim), field(pool), field(waiting)};
}

// Besides its window, the layer keeps one pooled entry for every so many tokens.
enum class Compression : std::uint32_t {};

}  // namespace v0_2
}  // namespace kvsize
