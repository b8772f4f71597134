// A layer's recurrent state and n-gram table, from a family's settings.
#pragma once

#include <cstdint>
#include <string>

#include "kvsize/io/config/mixers.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline Recurrent recurrent_of(const LayerSite& at) {
    using Kind = Recurrent::Kind;
    Settings& s = at.s;
    const StateKeys& keys = at.family.state;
    const std::uint32_t hidden = at.model.hidden;
    if (keys.kind == Kind::lightning) {
        const std::uint32_t heads = s.count(at.family.heads.query);
        return lightning(Heads{heads}, HeadDim{s.count_or(at.family.heads.dim, hidden / heads)});
    }
    const Kernel kernel{s.count(keys.kernel)};
    if (keys.kind == Kind::short_conv) return short_conv(Width{hidden}, kernel);
    if (keys.kind == Kind::kimi_delta) {
        return kimi_delta(Heads{s.count(keys.heads)}, HeadDim{s.count(keys.head_dim)}, kernel);
    }

    const StateDim state{s.count(keys.dim)};
    const double expand = s.value(keys.expand).is_null() ? 0 : s.real(keys.expand);
    const std::uint32_t width = s.count_or(keys.width, static_cast<std::uint64_t>(expand * hidden));
    if (keys.kind == Kind::mamba) {
        return mamba(Width{width}, state, kernel, Rank{s.count_or(keys.step_rank, divide_up(hidden, 16))});
    }

    const std::uint32_t heads = s.count(keys.heads);
    const std::uint32_t dim = s.count_or(keys.head_dim, width / heads);
    if (width != 0 && std::uint64_t{heads} * dim != width) {
        s.fail(keys.heads, "times the head size is not the mixer's width, " + std::to_string(width));
    }
    const Groups groups{s.count(keys.groups)};
    if (keys.kind == Kind::gated_delta) return gated_delta(Heads{heads}, HeadDim{dim}, state, groups, kernel);
    return mamba2(Heads{heads}, HeadDim{dim}, state, groups, kernel, Tokens{s.count(keys.scan_chunk)});
}

inline std::uint64_t next_prime(std::uint64_t n) {
    const auto is_prime = [](std::uint64_t candidate) {
        for (std::uint64_t divisor = 2; divisor * divisor <= candidate; ++divisor) {
            if (candidate % divisor == 0) return false;
        }
        return candidate > 1;
    };
    for (++n; !is_prime(n);) ++n;
    return n;
}

// Each head hashes into a table of its own, whose size is the next prime. `last_prime` carries on between layers.
inline NgramTable ngram_table_of(const LayerSite& at, std::uint64_t& last_prime) {
    Settings& s = at.s;
    const Key& layers = at.family.extras.ngram_layers;
    if (s.value(layers).size() > 16) s.fail(layers, "is past the limit of 16 layers");
    constexpr Key size{"ngram_size", 3};
    const std::uint32_t length = s.number(size, s.value(size), 2, 8);
    const std::uint32_t heads = greater(length - 1, 1U) * s.count({"heads_per_ngram", 8}, 16);
    if (last_prime == 0) last_prime = s.count({"ngram_vocab_size_base", 20'000'000}, 1U << 25U) - 1;
    std::uint64_t rows = 0;
    for (std::uint32_t head = 0; head < heads; ++head) rows += last_prime = next_prime(last_prime);
    return ngram_embedding(Vocab{field(round_up(rows, s.count({"make_ngram_vocab_size_divisible_by", 128})))},
                           Heads{heads}, HeadDim{s.count_or({"ple_embed_dim"}, at.model.hidden) / heads},
                           Tokens{length}, Kernel{s.count({"ple_conv_kernel_size", 4})},
                           Width{channels(Heads{at.model.hyper_streams}, HeadDim{at.model.hidden})});
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
