// Units, models and the generic layout.
#include <algorithm>
#include <string>

#include "support/checks.hpp"

using namespace support;

namespace {

std::string shown(Bytes size, Units units) { return SizeText(size, units).c_str(); }

// The definition, a layer at a time, for a 16-bit cache.
std::uint64_t naive_bytes(const Model& model, std::uint64_t tokens) {
    std::uint64_t sum = 0;
    for (std::uint32_t i = 0; i < model.depth(); ++i) {
        const Layer& layer = model.layer(i);
        const Attention& a = layer.attention;
        const Recurrent& r = layer.recurrent;
        if (r) {
            sum += std::uint64_t{2} * (r.kernel - 1) * (r.width + 2 * r.groups * r.state_dim) +
                   std::uint64_t{4} * r.width * r.state_dim;
        }
        if (!a || layer.has(Trait::shared_cache)) continue;
        const std::uint64_t row =
            a.kind == Attention::Kind::latent ? a.latent_rank + a.rope_dim : a.kv_heads * (a.key_dim + a.value_dim);
        const std::uint64_t recent = std::min(tokens, value_of(layer.retention.span));
        const std::uint64_t pooled = layer.compression != 0 ? tokens / layer.compression : 0;
        const std::uint64_t index_keys = layer.compression != 0    ? pooled
                                         : layer.indexer.pool != 0 ? tokens / layer.indexer.pool
                                                                   : recent;
        sum += 2 * (row * (recent + pooled) + layer.indexer.dim * index_keys);
    }
    return sum;
}

template <class... Parts>
Result<CacheLayout> layout_with(const Parts&... parts) {
    return cache_layout(architecture(Hidden{64}, Vocab{100}, Tokens{0}, layers(2, parts...)));
}

constexpr Attention some_attention = mha(QueryHeads{4}, HeadDim{64});

}  // namespace

TEST_CASE("sizes print in the units that they name") {
    CHECK(shown(Bytes{2'147'483'648}, Units::binary) == "2.00 GiB");
    CHECK(shown(Bytes{2'147'483'648}, Units::decimal) == "2.15 GB");
    CHECK(shown(Bytes{1000}, Units::binary) == "1000 B");
    CHECK(shown(Bytes{1050}, Units::decimal) == "1.05 kB");
    CHECK(shown(1_GiB - Bytes{1}, Units::binary) == "1.00 GiB");
    CHECK(shown(Bytes{value_of(too_large) - 1}, Units::binary) == "16384.00 PiB");
    CHECK(shown(too_large, Units::binary) == "too large");
}

TEST_CASE("a size never wraps") {
    const Bytes half{std::uint64_t{1} << 63U};
    CHECK(half + half == too_large);
    CHECK(half * 2 == too_large);
    CHECK(too_large * 0 == too_large);
    CHECK(too_large - half == too_large);
    CHECK(round_up(Bytes{value_of(too_large) - 1}, Bytes{32}) == too_large);
    CHECK(1_GiB - 2_GiB == Bytes{0});
    CHECK_FALSE(fits(too_large, too_large));
    CHECK_FALSE(fits(1_KiB, too_large));
    CHECK_FALSE(to_size(too_large));
    CHECK(must(to_size(1_KiB)) == 1024);
    CHECK(cache_bytes<models::Gemma3_27B>(Tokens{value_of(half)}) == too_large);
    CHECK(cache_bytes<models::Llama3_1_8B>(Tokens{8192}, Sequences{value_of(half)}) == too_large);
}

TEST_CASE("a size is exact up to the last that 64 bits hold") {
    const CacheLayout llama = must(cache_layout(model_of<models::Llama3_1_8B>));  // 2^17 bytes a token
    for (unsigned sequence_bits = 1; sequence_bits <= 47; ++sequence_bits) {
        const std::uint64_t sequences = std::uint64_t{1} << sequence_bits;
        const std::uint64_t tokens = std::uint64_t{1} << (47 - sequence_bits);
        CHECK(llama.bytes(Tokens{tokens}, Sequences{sequences}) == too_large);
        CHECK(value_of(llama.bytes(Tokens{tokens - 1}, Sequences{sequences})) == (tokens - 1) * sequences << 17U);
        CHECK(value_of(llama.bytes(Tokens{tokens}, Sequences{sequences - 1})) == tokens * (sequences - 1) << 17U);
    }
}

TEST_CASE("signed and wide counts are checked") {
    CHECK(must(checked<Tokens>(5)) == Tokens{5});
    check_refused(checked<Tokens>(-1), "negative");
    check_refused(checked<KvHeads>(std::int64_t{1} << 32), "too large");
}

TEST_CASE("a bad model is an error that names the cause") {
    check_refused(layout_with(mha(QueryHeads{0}, HeadDim{64})), "must not be zero");
    check_refused(layout_with(gqa(QueryHeads{32}, KvHeads{5}, HeadDim{64})), "must divide the query heads");
    check_refused(layout_with(mha(QueryHeads{4}, HeadDim{1U << 20U})), "past the limit");
    check_refused(layout_with(mamba2(Heads{1U << 16U}, HeadDim{1U << 16U}, StateDim{1}, Groups{1}, Kernel{4})),
                  "past the limit");
    check_refused(layout_with(some_attention, sliding_window(Tokens{0})), "at least one token");
    check_refused(layout_with(sliding_window(Tokens{8})), "needs attention");
    check_refused(layout_with(some_attention, moe(Experts{4}, Active{5}, Width{8})), "active experts");
    check_refused(cache_layout(Model{}), "at least one layer");
    check_refused(cache_layout(architecture(Hidden{64}, Vocab{100}, Tokens{0}, layers(513, some_attention))),
                  "512 layers");
    check_refused(cache_layout(model_of<models::Phi3Mini4K>, Precision{7, 4}), "does not divide");
    check_refused(cache_layout(model_of<models::Phi3Mini4K>, Precision{}), "at least one element");

    Model many_windows = architecture(Hidden{64}, Vocab{100}, Tokens{0});
    for (std::uint64_t span = 1; span <= 9; ++span) {
        many_windows.add(layers(1, some_attention, sliding_window(Tokens{span})));
    }
    check_refused(cache_layout(many_windows), "at most 8");
}

TEST_CASE("a run-time model gives what its type does") {
    const Model model =
        architecture(Hidden{4096}, Vocab{128256}, Tokens{131072},
                     layers(32, gqa(QueryHeads{32}, KvHeads{8}, HeadDim{128}), gated_mlp(Width{14336})));
    CHECK(must(count_parameters(model)).text == 8'030'261'248);
    CHECK(must(cache_layout(model, q8_0)).bytes(Tokens{8192}) == Bytes{570'425'344});
    CHECK(must(cache_layout(model)).bytes_per_token() == 128_KiB);
    check_refused(weigh(model, q4_0), "gguf mix");
}

TEST_CASE("a layer's buffers are apart, each at its own precision") {
    const Layer layer = layers(1, gqa(QueryHeads{8}, KvHeads{2}, HeadDim{192}, ValueDim{128}),
                               sliding_window(Tokens{10}), mamba(Width{64}, StateDim{16}, Kernel{4}, Rank{4}))
                            .layer;
    const LayerBytes held = must(layer_cache(layer, {q8_0, f32, bf16})).bytes(Tokens{50});
    CHECK(held.keys == Bytes{4080});        // 10 tokens x 12 blocks x 34
    CHECK(held.values == Bytes{10'240});    // 10 x 256 x 4
    CHECK(held.convolution == Bytes{384});  // 3 x 64 x 2
    CHECK(held.state == Bytes{2048});       // 64 x 16 x 2
}

TEST_CASE("active parameters leave out the experts that a token skips") {
    // Mixtral skips 6 of its 8 experts, each of three 4096 x 14336 matrices, in 32 layers.
    const ParameterCount count = count_parameters<models::Mixtral8x7B>();
    CHECK(count.text - count.active == std::uint64_t{32} * 6 * 3 * 4096 * 14336);
}

TEST_CASE("property: a layout equals the sum over layers") {
    Random random(1);
    for (int trial = 0; trial < 500; ++trial) {
        const Model model = random_model(random);
        const CacheLayout layout = must(cache_layout(model));
        const Tokens tokens{random.between(0, random.one_in(2) ? 120 : 100'000)};
        const std::uint64_t expected = naive_bytes(model, value_of(tokens));
        CHECK(value_of(layout.bytes(tokens, Sequences{3})) == 3 * expected);
        Bytes by_layer{};
        for (std::uint32_t i = 0; i < model.depth(); ++i) {
            by_layer += must(layer_cache(model.layer(i))).bytes(tokens).total();
        }
        CHECK(value_of(by_layer) == expected);
    }
}

TEST_CASE("property: an inverse answer fits, and one more does not") {
    Random random(2);
    for (int trial = 0; trial < 3000; ++trial) {
        const Model model = random_model(random);
        const CacheLayout layout = must(cache_layout(model, f16, Tokens{random.one_in(2) ? 1 : random.between(2, 32)}));
        const Bytes budget{std::uint64_t{random.between(1, 1000)} << random.between(8, 30)};
        const Sequences sequences{random.between(1, 5)};
        const std::uint64_t context = value_of(layout.max_context(budget, sequences));
        if (context != 0) {
            CHECK(fits(layout.bytes(Tokens{std::min<std::uint64_t>(context, 1ULL << 50U)}, sequences), budget));
        }
        if (context != value_of(too_large)) CHECK_FALSE(fits(layout.bytes(Tokens{context + 1}, sequences), budget));

        const Tokens tokens{random.between(1, 5000)};
        const std::uint64_t most = value_of(layout.max_sequences(budget, tokens));
        CHECK(fits(layout.bytes(tokens, Sequences{most}), budget));
        if (layout.bytes(tokens) != Bytes{0}) CHECK_FALSE(fits(layout.bytes(tokens, Sequences{most + 1}), budget));
    }
}
