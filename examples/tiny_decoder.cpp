// A tiny decoder, with grouped heads and windows, whose whole cache is an arena laid out at compile time. It is run
// again with a separate allocation for every row, and must give the same output.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <kvsize/core.hpp>
#include <map>
#include <tuple>
#include <vector>

namespace kv = kvsize;

namespace {

constexpr std::uint32_t query_heads = 4;
constexpr std::uint32_t kv_heads = 2;
constexpr std::uint32_t head_dim = 6;
constexpr std::uint32_t width = query_heads * head_dim;
constexpr std::uint32_t kv_width = kv_heads * head_dim;
constexpr std::size_t steps = 300;
constexpr std::size_t sequences = 2;

using Heads = kv::Gqa<kv::QueryHeads{query_heads}, kv::KvHeads{kv_heads}, kv::HeadDim{head_dim}>;
using Tiny = kv::Repeat<2, kv::Layers<1, Heads, kv::SlidingWindow<kv::Tokens{20}>>, kv::Layers<1, Heads>>;
constexpr const auto& model = kv::model_of<Tiny>;

// All that the engine needs of kvsize.
constexpr kv::CacheRules rules = kv::CacheRules(kv::f32).align_rows(kv::Bytes{32});
constexpr auto arena = *kv::cache_arena(model, rules, kv::Tokens{steps}, kv::Sequences{sequences});
alignas(arena.alignment()) std::byte storage[arena.size()];

struct ArenaCache {
    static float* row(std::uint32_t layer, kv::CachePart part, std::size_t position, std::size_t sequence) {
        return arena.buffer(layer, part).row<float>(storage, position, sequence);
    }
};

// Forgets nothing, and owes nothing to kvsize's arithmetic.
struct SeparateCache {
    std::map<std::tuple<std::uint32_t, kv::CachePart, std::size_t, std::size_t>, std::array<float, kv_width>> rows;

    float* row(std::uint32_t layer, kv::CachePart part, std::size_t position, std::size_t sequence) {
        return rows[{layer, part, position, sequence}].data();
    }
};

using Vector = std::array<float, width>;

// Stands in for a trained matrix.
void project(const Vector& input, std::uint32_t seed, float* output, std::uint32_t outputs) {
    for (std::uint32_t i = 0; i < outputs; ++i) {
        output[i] = 0;
        for (std::uint32_t j = 0; j < width; ++j) {
            output[i] += input[j] * std::sin(static_cast<float>(seed + i * (j + 3))) / 4;
        }
    }
}

template <class Cache>
void attend(Cache& cache, std::uint32_t layer, std::size_t position, std::size_t sequence, Vector& x) {
    Vector query{};
    project(x, 3 * layer, query.data(), width);
    project(x, 3 * layer + 1, cache.row(layer, kv::CachePart::keys, position, sequence), kv_width);
    project(x, 3 * layer + 2, cache.row(layer, kv::CachePart::values, position, sequence), kv_width);

    const kv::Tokens unseen = kv::Tokens{position + 1} - model.layer(layer).retention.span;
    for (std::size_t head = 0; head < query_heads; ++head) {
        const std::size_t own = head * head_dim;
        const std::size_t shared = head / (query_heads / kv_heads) * head_dim;
        std::array<float, head_dim> mixed{};
        float total = 0;
        for (auto earlier = static_cast<std::size_t>(unseen); earlier <= position; ++earlier) {
            const float* key = cache.row(layer, kv::CachePart::keys, earlier, sequence) + shared;
            const float* value = cache.row(layer, kv::CachePart::values, earlier, sequence) + shared;
            float score = 0;
            for (std::size_t i = 0; i < head_dim; ++i) score += query[own + i] * key[i];
            const float weight = std::exp(score / head_dim);
            for (std::size_t i = 0; i < head_dim; ++i) mixed[i] += weight * value[i];
            total += weight;
        }
        for (std::size_t i = 0; i < head_dim; ++i) x[own + i] = std::tanh(x[own + i] + mixed[i] / total);
    }
}

// The last hidden state of each sequence at each step.
template <class Cache>
std::vector<Vector> decode(Cache cache) {
    std::vector<Vector> outputs;
    for (std::size_t position = 0; position < steps; ++position) {
        for (std::size_t sequence = 0; sequence < sequences; ++sequence) {
            Vector& x = outputs.emplace_back();
            for (std::size_t i = 0; i < width; ++i) x[i] = std::cos(static_cast<float>((i + 1) * outputs.size()));
            for (std::uint32_t layer = 0; layer < model.depth(); ++layer) attend(cache, layer, position, sequence, x);
        }
    }
    return outputs;
}

}  // namespace

int main() {
    const bool same = decode(ArenaCache{}) == decode(SeparateCache{});
    std::printf("%zu steps in an arena of %zu bytes: %s\n", steps, sizeof storage,
                same ? "the same output" : "they differ");
    return same ? 0 : 1;
}
