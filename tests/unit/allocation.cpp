// Arenas and pools: their buffers are disjoint and aligned, and they agree with the layout's totals.
#include <algorithm>
#include <set>

#include "support/checks.hpp"

using namespace support;

namespace {

CacheRules random_rules(Random& random) {
    const Precision types[] = {f16, f32, q8_0, int8_head, int4_head};
    CacheRules rules(types[random.between(0, 4)], types[random.between(0, 4)]);
    if (random.one_in(2)) rules.set_prefill_chunk(Tokens{random.between(1, 50)});
    if (random.one_in(5)) rules.set_full_windows();
    if (random.one_in(3)) rules.set_latent(fp8_tile, bf16).set_index(fp8);
    if (random.one_in(3)) rules.align_rows(Bytes{1U << random.between(0, 8)});
    return rules.align_buffers(Bytes{1U << random.between(0, 12)}).set_source(Tokens{random.between(0, 99)});
}

Model random_model_with_source(Random& random) {
    Model model = random_model(random);
    const Trait cross = random.one_in(2) ? Trait::cross_attention : Trait::added_cross_attention;
    model.add(layers(random.between(0, 2), gqa(QueryHeads{8}, KvHeads{4}, HeadDim{32}), cross));
    model.add(SourceTokens{37});
    return model;
}

}  // namespace

TEST_CASE("a layer can read an earlier one's keys and keep an index of its own") {
    const Attention latent = mla(QueryHeads{4}, Rank{64}, RopeDim{0}, HeadDim{32}, ValueDim{32});
    const Indexer indexer = sparse_indexer(Heads{2}, HeadDim{32});
    const Model model = architecture(Hidden{64}, Vocab{64}, Tokens{64}, layers(1, latent, indexer),
                                     layers(1, latent, indexer, Trait::shared_cache),
                                     layers(1, latent, indexer, Trait::shared_cache, Trait::own_index));
    const CacheArena arena = must(cache_arena(model, {}, Tokens{10}));
    CHECK(arena.bytes() == Bytes{1280 + 2 * 640});
    CHECK(arena.keys(2).layer == 0);
    CHECK(arena.buffer(1, CachePart::index).layer == 0);
    CHECK(arena.buffer(2, CachePart::index).layer == 2);
}

TEST_CASE("layers that loop have no weights, and cannot be pipelined") {
    const LayerRun once = layers(2, mha(QueryHeads{2}, HeadDim{4}), mlp(Width{16}));
    LayerRun again = once;
    again.layer.add(Trait::borrowed_block);
    const Model model = architecture(Hidden{8}, Vocab{10}, Tokens{64}, once, again);
    CHECK(must(count_parameters(model)).text == 2 * 80 + 8 + 2 * (4 * 64 + 2 * 128 + 16));
    CHECK(must(cache_layout(model)).bytes_per_token() == Bytes{4 * 32ULL});
    CHECK(check(model, Parallelism{1, 2}));
}

TEST_CASE("property: an arena's buffers are disjoint and aligned, and add up to the layout") {
    Random random(7);
    for (int trial = 0; trial < 400; ++trial) {
        const Model model = random_model_with_source(random);
        const CacheRules rules = random_rules(random);
        const Tokens tokens{random.between(1, 300)};
        const Sequences sequences{random.between(1, 4)};
        const Parallelism split{1U << random.between(0, 2)};
        const CacheArena arena = must(cache_arena(model, rules, tokens, sequences, split));

        std::size_t end = 0;
        Bytes sum{};
        arena.for_each_buffer([&](const CacheBuffer& buffer) {
            CHECK(buffer.offset >= end);
            CHECK(buffer.offset - end < arena.alignment());
            CHECK(buffer.offset % value_of(rules.buffer_alignment) == 0);
            CHECK(buffer.row_offset(1) % value_of(rules.row_alignment) == 0);
            end = buffer.offset + buffer.size;
            CHECK(buffer.row_offset(buffer.rows - 1, value_of(sequences) - 1) + buffer.row_stride == end);
            sum += Bytes{buffer.size};
        });
        CHECK(arena.bytes() == round_up(Bytes{end}, Bytes{arena.alignment()}));
        CHECK(sum == must(cache_layout(model, rules, Tokens{1}, split)).bytes(tokens, sequences));

        for (std::uint32_t i = 0; i < model.depth(); ++i) {
            if (!model.layer(i).has(Trait::shared_cache)) continue;
            const CacheBuffer borrowed = arena.keys(i);
            CHECK(borrowed.layer < i);
            CHECK(borrowed.offset == arena.keys(borrowed.layer).offset);
            CHECK(model.layer(borrowed.layer).owns_kv());
            CHECK(arena.buffer(i, CachePart::state).layer == i);
        }
    }
}

TEST_CASE("the arenas of a pipeline's stages hold each layer once") {
    const auto& gemma = model_of<models::Gemma3_27B>;
    const Parallelism split{2, 3};
    Bytes sum{};
    for (std::uint32_t stage = 0; stage < split.pipeline; ++stage) {
        const auto arena = must(cache_arena(gemma, f16, Tokens{4096}, Sequences{1}, split, stage));
        CHECK(static_cast<bool>(arena.keys(0)) == (stage == 0));
        sum += arena.bytes() * split.tensor;
    }
    CHECK(sum == 8_KiB * (10 * 4096 + 52 * 1024));
}

TEST_CASE("property: a pool agrees with the layout, and a budget is spent to within a page of each group") {
    Random random(8);
    for (int trial = 0; trial < 400; ++trial) {
        const Model model = random_model_with_source(random);
        const CacheRules rules = random_rules(random);
        const bool compressed = ModelView(model).any_layer(
            [](const Layer& layer) { return layer.compression != 0 || layer.indexer.pool != 0; });
        const Tokens block{compressed ? 128 : random.between(1, 32)};
        const Parallelism split{1U << random.between(0, 2)};
        const PagePool pool = must(page_pool(model, rules, block, split));
        const CacheLayout layout = must(cache_layout(model, rules, block, split));

        const Tokens shorter{random.between(1, 200)};
        const Tokens longer = shorter + Tokens{random.between(0, 2000)};
        CHECK(pool.bytes(pool.need(shorter)) == layout.bytes(shorter));
        CHECK(pool.bytes(pool.growth(shorter, longer)) == layout.bytes(longer) - layout.bytes(shorter));
        if (layout.bytes(longer) == Bytes{0}) continue;

        const Bytes budget = layout.bytes(longer) * (random.between(0, 200) / 10.0);
        PageCounts free = pool.divide(budget, longer);
        CHECK(pool.bytes(free) <= budget);
        Bytes page_of_each{};
        bool grows = false;
        for (std::uint32_t i = 0; i < pool.group_count(); ++i) {
            page_of_each += pool.group(i).page_bytes;
            grows = grows || (!pool.group(i).retention.limited() && !pool.group(i).of_source);
        }
        if (grows) CHECK(budget - pool.bytes(free) < page_of_each);
        Sequences admitted{};
        for (; fits(pool.need(longer), free); free -= pool.need(longer)) admitted += Sequences{1};
        CHECK(admitted == layout.max_sequences(budget, longer));
    }
}

TEST_CASE("property: a window's pages cover every chunk that is prefilled, and are all needed by one") {
    Random random(9);
    for (int trial = 0; trial < 300; ++trial) {
        const std::uint64_t block = random.between(1, 8);
        const std::uint64_t chunk = random.between(1, 20);
        const bool sliding = random.one_in(2);
        const std::uint64_t span = sliding ? random.between(1, 20) : block * random.between(1, 4);
        std::size_t peak = 0;
        for (std::uint64_t first = 0; first < 100; ++first) {
            const std::uint64_t oldest = sliding ? first + 1 - std::min(first + 1, span) : first / span * span;
            std::set<std::uint64_t> blocks;
            for (std::uint64_t token = oldest; token < first + chunk; ++token) blocks.insert(token / block);
            peak = std::max(peak, blocks.size());
        }
        const Model model = one_layer(sliding ? sliding_window(Tokens{span}) : chunked(Tokens{span}));
        const PagePool pool = must(page_pool(model, CacheRules().set_prefill_chunk(Tokens{chunk}), Tokens{block}));
        CHECK(pool.pages(0, Tokens{1000}) == peak);
    }
}

TEST_CASE("rules that cannot be met are errors") {
    const auto& llama = model_of<models::Llama3_1_8B>;
    check_refused(cache_layout(llama, CacheRules().set_prefill_chunk(Tokens{0})), "must not be zero");
    check_refused(cache_layout(llama, CacheRules().align_rows(Bytes{48})), "power of two");
    check_refused(cache_arena(llama, CacheRules().align_buffers(Bytes{0}), Tokens{8}), "power of two");
    check_refused(cache_arena(llama, f16, Tokens{0}), "must not be zero");
    check_refused(cache_arena(llama, f16, Tokens{1U << 31U}, Sequences{1U << 31U}), "too large");
    check_refused(cache_layout(one_layer({}), int4_head), "does not divide");

    const Attention heads = mha(QueryHeads{4}, HeadDim{16});
    Model model =
        architecture(Hidden{64}, Vocab{8}, Tokens{0}, layers(1, heads, Compression{4}, sliding_window(Tokens{8})));
    check_refused(page_pool(model, f16, Tokens{6}), "compression ratio");
    model.add(layers(1, heads, Trait::shared_cache));  // no earlier layer keeps every token
    check_refused(cache_arena(model, f16, Tokens{64}), "owns one like it");
}

TEST_CASE("a plan follows its deployment's rules") {
    Deployment deployment;
    deployment.full_windows = true;
    CHECK(must(plan(model_of<models::Gemma3_27B>, {}, Tokens{8192}, deployment)).kv == 8_KiB * 62 * 8192);
}
