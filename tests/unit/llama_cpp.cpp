// The llama.cpp engine, against what libllama allocated.
#include <kvsize/names.hpp>

#include "support/checks.hpp"

using namespace support;
using namespace kvsize::llama_cpp;

namespace {

struct Measured {
    const char* model;
    Settings settings;
    std::uint64_t context, kv, state, output, compute;
};

// The source of 2026-08-18, on a CPU. Settings: context, batch, micro-batch, slots, unified, full windows, flash.
// clang-format off
constexpr Measured measured[] = {
    {"llama-3.1-8b", {Tokens{0}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, true},
        131072, 17'179'869'184, 0, 513'024, 279'447'552},
    {"llama-3.1-8b", {Tokens{5000}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, true},
        5120, 671'088'640, 0, 513'024, 279'447'552},
    {"llama-3.1-8b", {Tokens{10000}, Tokens{2048}, Tokens{512}, Sequences{3}, false, false, true},
        10752, 1'409'286'144, 0, 1'539'072, 279'463'968},
    {"llama-3.1-8b", {Tokens{8192}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, true, true, true, q8_0, q4_0},
        8192, 436'207'616, 0, 513'024, 287'836'160},
    {"llama-3.1-8b", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, false},
        32768, 4'294'967'296, 0, 513'024, 2'260'740'096},
    {"phi-3-mini-4k", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, false},
        32768, 12'884'901'888, 0, 128'256, 2'246'060'032},
    {"gemma-2-9b", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, true},
        32768, 6'429'868'032, 0, 1'024'000, 538'970'112},
    {"gemma-3-27b", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{4}, false, false, true},
        32768, 5'301'600'256, 0, 4'195'328, 559'024'128},
    {"gemma-3-27b", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{4}, true, false, true},
        32768, 4'647'288'832, 0, 4'195'328, 559'024'128},
    {"gemma-3-27b", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{1}, false, true, true},
        32768, 16'642'998'272, 0, 1'048'832, 570'034'176},
    {"gemma-3-27b", {Tokens{32768}, Tokens{2048}, Tokens{2048}, Sequences{1}, false, false, true},
        32768, 3'992'977'408, 0, 1'048'832, 2'236'096'512},
    {"gemma-3-27b", {Tokens{16384}, Tokens{256}, Tokens{1024}, Sequences{1}, false, false, true},
        16384, 1'887'436'800, 0, 1'048'832, 279'512'064},
    {"gemma-4-31b", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, true},
        32768, 3'942'645'760, 0, 1'048'576, 569'903'104},
    {"gemma-4-31b", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, false},
        32768, 5'284'823'040, 0, 1'048'576, 2'351'446'016},
    {"gemma-4-e4b", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, true},
        32768, 578'813'952, 0, 1'048'576, 592'470'016},
    {"gpt-oss-20b", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, true},
        32768, 824'180'736, 0, 804'352, 429'524'992},
    {"llama-4-scout", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, true},
        32768, 2'894'069'760, 0, 808'192, 455'837'696},
    {"deepseek-v3", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, false},
        32768, 2'302'672'896, 0, 517'120, 9'068'095'488},
    {"deepseek-v3", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, true},
        32768, 2'302'672'896, 0, 517'120, 461'383'680},
    {"qwen3.5-27b", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{4}, false, false, true},
        32768, 2'147'483'648, 627'572'736, 3'973'120, 548'425'760},
    {"glm-4.5-air", {Tokens{32768}, Tokens{2048}, Tokens{512}, Sequences{1}, false, false, true},
        32768, 6'308'233'216, 0, 606'208, 335'546'368},
};
// clang-format on

const ModelView& named(const char* name) { return find_named(catalog, name)->model; }

Settings one_slot(std::uint64_t context) { return {Tokens{context}, Tokens{2048}, Tokens{512}, Sequences{1}, false}; }

Allocation allocated(const ModelView& model, const Settings& settings, const Gpus& gpus = {},
                     const Offload& offload = {}) {
    return must(allocate(model, must(weigh(model, gguf::q4_k_m)), settings, gpus, offload));
}

constexpr Gpus two_large = Gpus{}.add(96_GiB).add(96_GiB);

}  // namespace

TEST_CASE("llama.cpp: measured caches and buffers") {
    for (const Measured& row : measured) {
        CAPTURE(std::string(row.model));
        CAPTURE(row.kv);
        const Allocation a = allocated(named(row.model), row.settings);
        CHECK(a.starts());
        CHECK(a.context == Tokens{row.context});
        CHECK(a.kv == Bytes{row.kv});
        CHECK(a.state == Bytes{row.state});
        CHECK(a.output == Bytes{row.output});
        CHECK(value_of(a.compute) >= row.compute);  // an estimate, which errs high
        CHECK(value_of(a.compute) <= row.compute / 100 * 125);
    }
}

TEST_CASE("llama.cpp: settings that it refuses") {
    const auto refusal = [](const ModelView& model, Precision keys, Precision values, bool flash,
                            std::uint64_t slots = 1) {
        Settings settings = one_slot(4096);
        settings.keys = keys;
        settings.values = values;
        settings.flash_attention = flash;
        settings.slots = Sequences{slots};
        const char* reason = allocated(model, settings).refusal;
        return std::string(reason != nullptr ? reason : "");
    };
    const Model wide_120 = architecture(Hidden{3840}, Vocab{32000}, Tokens{8192},
                                        layers(2, gqa(QueryHeads{32}, KvHeads{8}, HeadDim{120})));
    CHECK(refusal(named("llama-3.1-8b"), f16, f16, true, 257) == "there can be at most 256 slots");
    CHECK(refusal(named("llama-3.1-8b"), q8_0, q8_0, false) == "a quantized V cache needs flash attention");
    CHECK(refusal(named("deepseek-v3"), q8_0, f16, true) == "an MLA model needs the same type for K and V");
    CHECK(refusal(wide_120, q8_0, f16, true) == "the K type's block size does not divide the head size");
    CHECK(refusal(wide_120, f16, q5_1, true) == "the V type's block size does not divide the head size");
    CHECK(refusal(named("llama-3.1-8b"), mxfp4, mxfp4, true) == "llama-server does not offer this cache type");
    CHECK(refusal(wide_120, q8_0, f16, false).empty());
}

TEST_CASE("llama.cpp: a window's rule needs a known family") {
    Model model = architecture(Hidden{64}, Vocab{100}, Tokens{4096},
                               layers(2, mha(QueryHeads{2}, HeadDim{32}), sliding_window(Tokens{8})));
    check_refused(allocate(model, Weights{}), "depends on the family");
    model.add("brand_new");
    check_refused(allocate(model, Weights{}), "not known");
}

TEST_CASE("llama.cpp: a family that is named but not known is refused") {
    Model model = architecture(Hidden{64}, Vocab{100}, Tokens{4096}, layers(2, mha(QueryHeads{2}, HeadDim{32})));
    CHECK(must(allocate(model, Weights{})).kv == Bytes{2 * 2 * 64 * 2} * 4096);
    model.add("deepseek_v3_2");
    check_refused(allocate(model, Weights{}), "not known");
}

TEST_CASE("llama.cpp: measured placement on two GPUs") {
    struct Row {
        Offload offload;
        std::uint64_t weights[3], cache[3];
    };
    // clang-format off
    constexpr Row rows[] = {
        {{0, 0, {1, 0}},   {2'396'032'512,             0,             0}, {1'610'612'736,             0,           0}},
        {{1, 0, {1, 0}},   {2'315'218'944,    80'813'568,             0}, {1'610'612'736,             0,           0}},
        {{32, 0, {1, 0}},  {  132'919'296, 2'263'113'216,             0}, {   50'331'648, 1'560'281'088,           0}},
        {{999, 0, {1, 1}}, {   55'406'592, 1'193'631'744, 1'146'994'176}, {            0,   855'638'016, 754'974'720}},
        {{12, 0, {3, 1}},  {1'517'727'744,   642'465'792,   235'838'976}, {1'056'964'608,   452'984'832, 100'663'296}}};
    // clang-format on
    for (const Row& row : rows) {
        const Allocation a = allocated(named("phi-3-mini-4k"), one_slot(4096), two_large, row.offload);
        const Device devices[] = {a.host, a.gpus[0], a.gpus[1]};
        for (int i = 0; i < 3; ++i) {
            CHECK(value_of(devices[i].weights) == row.weights[i]);
            CHECK(value_of(devices[i].cache) == row.cache[i]);
        }
    }
}

TEST_CASE("llama.cpp: what stays on the host") {
    const ModelView& model = named("gpt-oss-20b");
    const Weights weights = must(weigh(model, gguf::mxfp4_moe));
    const Allocation whole = must(allocate(model, weights, one_slot(4096), two_large, {all_layers, 0, {1, 0}}));
    const Allocation without_experts =
        must(allocate(model, weights, one_slot(4096), two_large, {all_layers, 10, {1, 0}}));
    // 32 experts of three 2880 x 2880 matrices at 17 bytes for 32, each with a float32 bias.
    CHECK(without_experts.host.weights - whole.host.weights == Bytes{2880 * 2880 / 32 * 17 + 2880 * 4} * 3 * 32 * 10);
    CHECK(without_experts.gpus[0].cache == Bytes{119'537'664});

    Settings settings = one_slot(4096);
    settings.offload_cache = false;
    settings.projector = 1_GiB;
    const Allocation a = must(allocate(model, weights, settings, two_large, {all_layers, 0, {1, 0}}));
    CHECK(a.host.cache == Bytes{119'537'664});
    CHECK(a.gpus[0].weights == whole.gpus[0].weights + 1_GiB);
}

TEST_CASE("llama.cpp: a tied head is copied to the GPU") {
    const ModelView& model = named("qwen3-0.6b");
    const Bytes embedding{std::uint64_t{151'936} * 1024 / 256 * 210};  // q6_K
    CHECK(allocated(model, one_slot(4096), two_large).weights == allocated(model, one_slot(4096)).weights + embedding);
}

TEST_CASE("llama.cpp property: no other offload keeps more on one GPU") {
    Random random(7);
    for (int trial = 0; trial < 60; ++trial) {
        const ModelView& model = named(trial % 2 == 0 ? "qwen3-30b-a3b" : "gemma-3-27b");
        const Weights weights = must(weigh(model, gguf::q4_k_m));
        const Settings settings = one_slot(random.between(1000, 60'000));
        const Gpus gpus = Gpus{}.add(1_MiB * random.between(1000, 24'000));
        const Offload best = must(best_offload(model, weights, settings, gpus));
        const auto fits = [&](std::uint32_t offloaded, std::uint32_t cpu_moe) {
            return must(allocate(model, weights, settings, gpus, {offloaded, cpu_moe})).fits();
        };
        if (best.gpu_layers != 0) CHECK(fits(best.gpu_layers, best.cpu_moe));
        for (std::uint32_t more = best.gpu_layers + 1; more <= model.depth() + 1; ++more) {
            CHECK_FALSE(fits(more, all_layers));
        }
        for (std::uint32_t fewer = 0; fewer < best.cpu_moe; ++fewer) CHECK_FALSE(fits(model.depth() + 1, fewer));

        const Tokens longest = must(max_context(model, weights, settings, gpus));
        if (longest != Tokens{0}) CHECK(must(allocate(model, weights, one_slot(value_of(longest)), gpus)).fits());
        if (longest < model.context) {
            CHECK_FALSE(must(allocate(model, weights, one_slot(value_of(longest) + 1), gpus)).fits());
        }
    }
}

TEST_CASE("llama.cpp: the longest context can be shorter than a micro-batch") {
    const ModelView& model = named("gemma-3-27b");
    const Weights weights = must(weigh(model, gguf::q4_k_m));
    for (const std::uint64_t context : {100U, 300U}) {
        Gpus gpus = Gpus{}.add(96_GiB);
        gpus.memory[0] = allocated(model, one_slot(context), gpus).gpus[0].total() + gpus.margin;
        CHECK(must(max_context(model, weights, one_slot(4096), gpus)) == Tokens{context});
    }
}

TEST_CASE("llama.cpp: on several GPUs the search also chooses the split") {
    const ModelView& model = named("gpt-oss-120b");
    const Weights weights = must(weigh(model, gguf::mxfp4_moe));
    const Gpus gpus = Gpus{}.add(24_GiB).add(12_GiB);
    const Offload best = must(best_offload(model, weights, one_slot(8192), gpus));
    const Allocation a = must(allocate(model, weights, one_slot(8192), gpus, best));
    CHECK(a.fits());
    CHECK(best.gpu_layers == 37);
    // Neither card has room for the experts of two more layers, which are 1.6 GiB each.
    CHECK(a.gpus[0].total() + a.gpus[1].total() > 34_GiB - 3300_MiB);
}
