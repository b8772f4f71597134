// A Model and its Weights are compact, and give back what was put in.
#include <vector>

#include "support/checks.hpp"

using namespace support;

static_assert(sizeof(Model) < 10'500 && sizeof(Weights) < 11'500);

namespace {

void check_holds(const std::vector<Layer>& wanted) {
    Model model = architecture(Hidden{256}, Vocab{1000}, Tokens{0});
    for (const Layer& layer : wanted) model.add(LayerRun{1, layer});
    const ModelView view = model;
    REQUIRE(model.depth() == wanted.size());
    for (std::uint32_t i = 0; i < model.depth(); ++i) {
        CHECK(model.layer(i) == wanted[i]);
        CHECK(view.layer(i) == wanted[i]);
        CHECK((view.kind_of(i) == view.kind_of(i / 2)) == (wanted[i] == wanted[i / 2]));
    }
}

}  // namespace

TEST_CASE("a model holds 512 layers that each have their own heads and width") {
    std::vector<Layer> wanted;
    for (std::uint32_t i = 1; i <= max_layers; ++i) {
        wanted.push_back(layers(1, mqa(QueryHeads{i}, HeadDim{64}), gated_mlp(Width{4096 * i})).layer);
    }
    check_holds(wanted);
}

TEST_CASE("property: a model holds a hundred layers of every mechanism") {
    Random random(10);
    for (int trial = 0; trial < 20; ++trial) {
        std::vector<Layer> wanted;
        while (wanted.size() < 100) {
            const Model some = random_model(random);
            for (std::uint32_t i = 0; i < some.depth(); ++i) wanted.push_back(some.layer(i));
        }
        wanted.push_back(
            layers(1, tied_kv(QueryHeads{2}, HeadDim{3}, QueryRank{4}, Groups{5}, Rank{6}),
                   mamba(Width{7}, StateDim{8}, Kernel{9}, Rank{10}), AdapterRank{11}, LayerParameters{12},
                   ngram_embedding(Vocab{1U << 30U}, Heads{13}, HeadDim{14}, Tokens{15}, Kernel{16}, Width{17}),
                   moe(Experts{19}, Active{18}, Width{20}, SharedWidth{21}, Hidden{22}), Trait::wide_input)
                .layer);
        check_holds(wanted);
    }
}

TEST_CASE("layers that a Model has no room for are an error, and a larger BasicModel holds them") {
    Model model;
    BasicModel<max_layers, max_layers> larger;
    for (std::uint32_t i = 1; i <= max_layers; ++i) {
        const LayerRun run = layers(1, mha(QueryHeads{i}, HeadDim{i}));
        model.add(run);
        larger.add(run);
    }
    larger.add(Trait::cache_only);
    check_refused(cache_layout(model), "too many ways");
    CHECK(must(cache_layout(larger)).bytes_per_token() == Bytes{4 * 512 * 513 * 1025 / 6});  // a sum of squares
}

TEST_CASE("property: weights equal the sum over every tensor") {
    Random random(11);
    for (int trial = 0; trial < 100; ++trial) {
        Model model = random_model(random);
        model.add(DraftLayers{random.between(0, 2)});
        model.add(vision_tower(Hidden{32}, layers(random.between(0, 3), mlp(Width{8})), Parameters{5}));
        std::vector<Bytes> by_layer(model.depth() + model.draft_layers);
        Bytes all{};
        Bytes drafts{};
        for_each_tensor(model, {}, [&](const Tensor& tensor) {
            const Bytes size = f32.bytes(tensor.elements());
            (tensor.section == Section::unused ? drafts : all) += size;
            if (tensor.layer != no_layer && !has(roles::vocabulary, tensor.role)) by_layer[tensor.layer] += size;
        });
        const Weights weights = must(weigh(model, f32));
        CHECK(weights.loaded() == all);
        CHECK(weights.unused == drafts);
        CHECK(weights.on_rank(model, {}, 0) == all);
        CHECK(Bytes{4} * must(count_parameters(model)).total == all);
        for (std::size_t i = 0; i < by_layer.size(); ++i) CHECK(weights.layers[i].total() == by_layer[i]);
    }
}

TEST_CASE("a layer of a tebibyte has an exact total, and never fits") {
    const Model model =
        architecture(Hidden{1U << 20U}, Vocab{1}, Tokens{0}, layers(2, mlp(Width{1U << 20U})), Trait::weightless_norms);
    const Weights weights = must(weigh(model, bf16));
    CHECK(weights.loaded() == 8_TiB + 4_MiB);
    CHECK(weights.layers[1].sliced == too_large);
}

TEST_CASE("weight rules take packings, and refuse what cannot be stored") {
    const auto& qwen = model_of<models::Qwen2_5_7B>;
    CHECK(must(weigh(qwen, WeightRules(f16).store(roles::linear, awq()))).loaded() == Bytes{5'570'747'392});
    const WeightRules replaced = WeightRules(f16).store(roles::linear, q4_0).store(roles::linear, f16);
    CHECK(must(weigh(qwen, replaced)).loaded() == Bytes{2} * 7'615'616'512);
    check_refused(weigh(model_of<models::Qwen2_5_0_5B>, WeightRules(f16).store(roles::mlp, q4_k)), "does not divide");
    check_refused(weigh(qwen, WeightRules(Precision{})), "at least one element");
    WeightRules many(f16);
    for (int i = 0; i < 8; ++i) many.store(Role::key, f32);
    check_refused(weigh(qwen, many), "at most 7");
}

TEST_CASE("a model is built from an engine's own integers") {
    DecoderShape shape;
    shape.hidden = 4096;
    shape.vocab = std::size_t{128'256};
    shape.depth = std::int16_t{32};
    shape.query_heads = 32U;
    shape.kv_heads = std::int64_t{8};
    shape.mlp_width = 14'336;
    CHECK(must(count_parameters(must(to_model(shape)))).text == 8'030'261'248);

    shape.window = 100;
    shape.full_period = 4;
    CHECK(must(cache_layout(must(to_model(shape)))).bytes(Tokens{1000}) == 4_KiB * (8 * 1000 + 24 * 100));

    shape.vocab = 32'000;
    shape.experts = 8;
    shape.active_experts = 2;
    CHECK(must(count_parameters(must(to_model(shape)))).text == 46'702'792'704);  // Mixtral

    shape.kv_heads = 5;
    check_refused(to_model(shape), "must divide");
    shape.kv_heads = -8;
    check_refused(to_model(shape), "negative");
    shape.kv_heads = std::uint64_t{1} << 32U;
    check_refused(to_model(shape), "too large");
    check_refused(to_model(DecoderShape{}), "at least one layer");
}
