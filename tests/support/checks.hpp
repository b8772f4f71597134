// What the unit tests share.
#pragma once

#include <doctest/doctest.h>

#include <kvsize/kvsize.hpp>
#include <random>
#include <string>

namespace support {

using namespace kvsize;

// The result's value; the test stops, and shows the message, if there is none.
template <class Outcome>
auto must(Outcome result) {
    REQUIRE_MESSAGE(static_cast<bool>(result), std::string(result.error().message));
    return *std::move(result);
}

template <class Outcome>
void check_refused(const Outcome& result, const std::string& words) {
    const std::string message = result.error().message;
    CHECK_MESSAGE(!result, "accepted, but expected: ", words);
    CHECK_MESSAGE(message.find(words) != std::string::npos, message, " lacks: ", words);
}

// Seeded, and the same with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}
    std::uint32_t between(std::uint32_t least, std::uint32_t most) {
        return least + static_cast<std::uint32_t>(engine_() % (most - least + 1));
    }
    bool one_in(std::uint32_t n) { return between(1, n) == 1; }

private:
    std::mt19937_64 engine_;
};

inline void vary_attention(Random& random, Layer& layer, const std::uint32_t (&spans)[2], bool with_compression) {
    if (random.one_in(2)) {
        layer.add(random.one_in(3) ? chunked(Tokens{spans[1]}) : sliding_window(Tokens{spans[random.between(0, 1)]}));
    }
    if (random.one_in(4)) {
        layer.add(sparse_indexer(Heads{2}, HeadDim{32}, Pooling{with_compression && random.one_in(2) ? 4U : 0U}));
    }
    if (with_compression && random.one_in(5)) layer.add(Compression{random.one_in(2) ? 4U : 128U});
}

// Every mechanism that changes a cache, in any order.
inline Model random_model(Random& random, bool with_compression = true) {
    Model model = architecture(Hidden{256}, Vocab{1000}, Tokens{0}, "llama");
    const std::uint32_t spans[] = {random.between(1, 40), 16 * random.between(1, 6)};
    for (std::uint32_t runs = random.between(1, 6); runs > 0; --runs) {
        LayerRun run = layers(random.between(1, 3), gated_mlp(Width{512}));
        const std::uint32_t kind = random.between(0, 5);
        if (kind <= 2) {
            run.layer.add(gqa(QueryHeads{8}, KvHeads{1U << random.between(0, 3)}, HeadDim{64},
                              ValueDim{32 * random.between(1, 2)}));
        }
        if (kind == 3) run.layer.add(mla(QueryHeads{8}, Rank{128}, RopeDim{32}, HeadDim{64}, ValueDim{64}));
        if (kind == 2 || kind == 4) run.layer.add(mamba2(Heads{8}, HeadDim{16}, StateDim{8}, Groups{2}, Kernel{4}));
        if (kind <= 3) vary_attention(random, run.layer, spans, with_compression);
        model.add(run);
        if (run.layer.attention && random.one_in(8)) {
            run.layer.add(Trait::shared_cache);
            model.add(run);
        }
    }
    return model;
}

// 4 bytes a token.
inline Model one_layer(const Retention& retention) {
    return architecture(Hidden{8}, Vocab{8}, Tokens{0}, layers(1, mqa(QueryHeads{1}, HeadDim{1}), retention));
}

}  // namespace support
