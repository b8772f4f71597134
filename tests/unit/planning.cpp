// Paging, shared prefixes and parallelism, against brute force.
#include <algorithm>
#include <set>
#include <utility>

#include "support/checks.hpp"

using namespace support;

namespace {

// The blocks of one layer that hold tokens it can still attend to, once `length` tokens are in.
std::set<std::uint64_t> live_blocks(const Retention& retention, std::uint64_t length, std::uint64_t block) {
    const std::uint64_t span = value_of(retention.span);
    std::uint64_t first = 0;
    if (retention.kind == Retention::Kind::window && length > span) first = length - span;
    if (retention.kind == Retention::Kind::chunk) first = (length - 1) / span * span;
    std::set<std::uint64_t> blocks;
    for (std::uint64_t token = first; token < length; ++token) blocks.insert(token / block);
    return blocks;
}

// A pool in which a block is named by its owner and position, and the prefix's whole blocks belong to nobody.
std::uint64_t blocks_in_pool(const Retention& retention, const std::vector<std::uint64_t>& lengths,
                             std::uint64_t prefix, std::uint64_t block) {
    std::set<std::pair<std::size_t, std::uint64_t>> pool;
    for (std::size_t owner = 0; owner < lengths.size(); ++owner) {
        for (const std::uint64_t b : live_blocks(retention, lengths[owner], block)) {
            pool.emplace((b + 1) * block <= prefix ? 0 : owner + 1, b);
        }
    }
    return pool.size();
}

constexpr const auto& llama_70b = model_of<models::Llama3_1_70B>;

Deployment split_over(const Parallelism& split) {
    Deployment deployment;
    deployment.split = split;
    return deployment;
}

}  // namespace

TEST_CASE("property: a paged sequence takes the most blocks that it ever holds") {
    Random random(3);
    for (int trial = 0; trial < 300; ++trial) {
        const std::uint64_t block = random.between(1, 12);
        const std::uint64_t length = random.between(1, 90);
        const Retention choices[] = {
            {}, sliding_window(Tokens{random.between(1, 30)}), chunked(Tokens{block * random.between(1, 4)})};
        const Retention retention = choices[trial % 3];
        std::size_t peak = 0;
        for (std::uint64_t n = 1; n <= length; ++n) peak = std::max(peak, live_blocks(retention, n, block).size());
        CHECK(must(cache_layout(one_layer(retention), f16, Tokens{block})).bytes(Tokens{length}) ==
              Bytes{4 * block * peak});
    }
}

TEST_CASE("property: a workload equals a simulated pool, or for windows covers it") {
    Random random(4);
    for (int trial = 0; trial < 600; ++trial) {
        const std::uint64_t block = random.between(1, 12);
        const std::uint32_t prefix = random.between(0, 40);
        const Retention retention = random.one_in(2) ? Retention{} : sliding_window(Tokens{random.between(1, 60)});
        Workload workload;
        std::vector<std::uint64_t> lengths;
        for (std::uint32_t batches = random.between(1, 3); batches > 0; --batches) {
            const std::uint64_t length = prefix + random.between(1, 50);
            const std::uint32_t count = random.between(1, 4);
            workload.add(Tokens{length}, Sequences{count});
            lengths.insert(lengths.end(), count, length);
        }
        const Bytes planned =
            workload.share_prefix(Tokens{prefix}).bytes(must(cache_layout(one_layer(retention), f16, Tokens{block})));
        const Bytes pool{4 * block * blocks_in_pool(retention, lengths, prefix, block)};
        CHECK(planned >= pool);
        // A window that is not astride a block boundary at this moment holds one block fewer than it will.
        const bool exact = !retention.limited() || block == 1;
        CHECK(planned <= pool + Bytes{exact ? 0 : 4 * block * (lengths.size() + 1)});
    }
}

TEST_CASE("recurrent state is not shared with a prefix") {
    const CacheLayout layout = layout_of<models::Qwen3_8_27B>;
    CHECK(Workload(Tokens{1000}, Sequences{3}).share_prefix(Tokens{1000}).bytes(layout) ==
          64_KiB * 1000 + layout.state_bytes(Sequences{3}));
}

TEST_CASE("KV heads replicate once ranks outnumber them, and a latent is whole on every rank") {
    const Weights weights = must(weigh(llama_70b, bf16));
    CHECK(must(plan(llama_70b, weights, Tokens{8192}, split_over({4}))).stages[0].cache == 640_MiB);
    CHECK(must(plan(llama_70b, weights, Tokens{8192}, split_over({16}))).kv == 5_GiB);
    CHECK(must(plan(llama_70b, weights, Tokens{8192}, split_over({16, 1, 2}))).kv == 2560_MiB);
    const auto& deepseek = model_of<models::DeepSeekV3>;
    CHECK(must(cache_layout(deepseek, f16, Tokens{1}, {8})).bytes(Tokens{8192}) == Bytes{575'668'224});
    CHECK(must(cache_layout(deepseek, f16, Tokens{1}, {8, 1, 8})).bytes(Tokens{8192}) == Bytes{575'668'224 / 8});
}

TEST_CASE("each rank holds the parameters that vLLM gives it") {
    const auto& deepseek = model_of<models::DeepSeekV3>;
    const Bytes balance_buffers{std::uint64_t{58} * 256 * 4};  // vLLM counts them as parameters
    CHECK(must(weigh(deepseek, bf16)).on_rank(deepseek, {8}, 0) ==
          Bytes{2 * 84'780'357'120} + divide_up(balance_buffers, 2));
    const auto& gemma = model_of<models::Gemma3_27B>;
    CHECK(must(weigh(gemma, bf16)).on_rank(gemma, {1, 2}, 1) ==
          Bytes{2 * 14'209'490'944});  // with a copy of the tied head
}

TEST_CASE("expert parallelism places whole experts") {
    const Model model = architecture(Hidden{8}, Vocab{8}, Tokens{0}, layers(1, moe(Experts{6}, Active{1}, Width{16})));
    const Weights weights = must(weigh(model, bf16));
    const Bytes expert{768};  // 3 x 8 x 16 x 2
    CHECK(weights.on_rank(model, {4, 1, 1, true}, 0) - weights.on_rank(model, {4}, 0) ==
          expert * 2 - divide_up(expert * 6, 4));
}

TEST_CASE("spare layers go to the next-to-last stage and backwards") {
    const auto sizes = [](std::uint32_t depth, std::uint32_t stages) {
        std::vector<std::uint32_t> list;
        for (std::uint32_t i = 0; i < stages; ++i) {
            list.push_back(stage_layers(depth, stages, i).end - stage_layers(depth, stages, i).begin);
        }
        return list;
    };
    CHECK(sizes(32, 3) == std::vector<std::uint32_t>{11, 11, 10});
    CHECK(sizes(126, 4) == std::vector<std::uint32_t>{31, 32, 32, 31});
}

TEST_CASE("a split or workload that cannot be is an error") {
    const Weights weights = must(weigh(llama_70b, bf16));
    check_refused(plan(llama_70b, weights, Tokens{8}, split_over({3})), "heads");
    check_refused(plan(llama_70b, weights, Tokens{8}, split_over({1, 65})), "at most 64");
    check_refused(plan(llama_70b, weights, Tokens{8}, split_over({8, 1, 2})), "same KV head");
    check_refused(plan(llama_70b, weights, Tokens{8}, split_over({8, 1, 1, true})), "experts");
    check_refused(plan(llama_70b, weights, Tokens{8}, split_over({4}).add_device(1_GiB).add_device(1_GiB)),
                  "one for each rank");
    check_refused(plan(llama_70b, weights, Workload(Tokens{8}).share_prefix(Tokens{9}), {}), "prefix");
    check_refused(cache_layout(model_of<models::Gemma3_1B>, f16, Tokens{1}, {2, 1, 2}), "windowed");
}

TEST_CASE("the verdict comes from the tightest rank") {
    const Plan result = must(plan(llama_70b, must(weigh(llama_70b, bf16)), Tokens{8192},
                                  split_over({1, 2}).add_device(90_GiB).add_device(60_GiB)));
    CHECK_FALSE(result.fits);
    CHECK(result.tightest == 1);
    CHECK(result.max_sequences == Sequences{0});
}

TEST_CASE("property: a plan's limits fit, and one more does not") {
    Random random(5);
    for (int trial = 0; trial < 300; ++trial) {
        Model model = random_model(random);
        model.context = Tokens{50'000};
        const Weights weights = must(weigh(model, bf16));
        Deployment deployment =
            split_over({1U << random.between(0, 2), random.between(1, std::min(model.depth(), 3U))});
        deployment.block = Tokens{random.between(1, 16)};
        deployment.set_reserve(1_MiB).add_device(1_MiB * random.between(2, 60));
        const std::uint32_t prefix = random.one_in(2) ? 0 : random.between(1, 100);
        const auto ask = [&](std::uint64_t tokens, std::uint64_t count) {
            return must(plan(model, weights, Workload(Tokens{tokens}, Sequences{count}).share_prefix(Tokens{prefix}),
                             deployment));
        };
        const std::uint64_t most = value_of(ask(300, 3).max_sequences);
        const std::uint64_t longest = value_of(ask(300, 3).max_context);
        if (most != 0) CHECK(ask(300, std::min<std::uint64_t>(most, 1U << 30U)).fits);
        if (most != value_of(too_large)) CHECK_FALSE(ask(300, most + 1).fits);
        if (longest > prefix) CHECK(ask(longest, 3).fits);
        if (longest >= prefix && longest < 50'000) CHECK_FALSE(ask(longest + 1, 3).fits);
    }
}

TEST_CASE("property: the fewest GPUs are those found by trying every split") {
    Random random(6);
    for (int trial = 0; trial < 100; ++trial) {
        const Model model = random_model(random);
        const Weights weights = must(weigh(model, bf16));
        const Workload workload(Tokens{random.between(1, 3000)}, Sequences{random.between(1, 8)});
        Deployment deployment;
        deployment.set_reserve(Bytes{0}).add_device(1_MiB * random.between(1, 20));
        const Parallelism found = must(fewest_gpus(model, weights, workload, deployment));

        std::uint64_t fewest = 0;
        for (std::uint32_t tensor = 1; tensor <= 256; ++tensor) {
            for (std::uint32_t stages = 1; stages <= model.depth(); ++stages) {
                deployment.split = {tensor, stages};
                const Result<Plan> result = plan(model, weights, workload, deployment);
                if (result && result->fits && (fewest == 0 || deployment.split.ranks() < fewest)) {
                    fewest = deployment.split.ranks();
                }
            }
        }
        CHECK(found.ranks() == fewest);
        deployment.split = found;
        if (fewest != 0) CHECK(must(plan(model, weights, workload, deployment)).fits);
    }
}

TEST_CASE("the fewest GPUs are judged with the reserve of their own split") {
    const auto& model = model_of<models::Llama3_1_70B>;
    const Weights weights = must(weigh(model, bf16));
    const Workload workload(Tokens{1024}, Sequences{64});
    Deployment two_ranks;
    two_ranks.split.tensor = 2;
    const Bytes need = must(plan(model, weights, workload, two_ranks)).stages[0].need();
    CHECK(must(fewest_gpus(model, weights, workload, Deployment{}.add_device(need))).tensor == 2);

    Deployment a_byte_less = Deployment{}.add_device(need - Bytes{1});
    a_byte_less.split = must(fewest_gpus(model, weights, workload, a_byte_less));
    CHECK(must(plan(model, weights, workload, a_byte_less)).fits);
}

TEST_CASE("the fewest GPUs are no pipeline for a model that loops") {
    const Attention heads = mha(QueryHeads{3}, HeadDim{128});
    const Model looped =
        architecture(Hidden{384}, Vocab{100}, Tokens{0}, layers(3, heads), layers(3, heads, Trait::borrowed_block));
    // Six layers keep 3 x 512 bytes for each token, and a card has room for half of that.
    const Deployment card = Deployment{}.add_device(Bytes{512} * 9 * 1024).set_reserve(Bytes{0});
    const Parallelism split = must(fewest_gpus(looped, Weights{}, Workload(Tokens{1024}), card));
    CHECK(split.tensor == 3);
    CHECK(split.pipeline == 1);
}
