// The llama.cpp engine's interface and searches. llama_recorded.cpp holds its rules to libllama's own answers.
#include <kvsize/names.hpp>

#include "support/checks.hpp"

using namespace support;
using namespace kvsize::llama_cpp;

namespace {

const ModelView& named(const char* name) { return find_named(catalog, name)->model; }

Settings one_slot(std::uint64_t context) { return {Tokens{context}, Tokens{2048}, Tokens{512}, Sequences{1}, false}; }

Allocation allocated(const ModelView& model, const Settings& settings, const Gpus& gpus = {},
                     const Offload& offload = {}) {
    return must(allocate(model, must(weigh(model, gguf::q4_k_m)), settings, gpus, offload));
}

constexpr Offload every_layer{999};
constexpr Gpus two_large = Gpus{}.add(96_GiB).add(96_GiB);

}  // namespace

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
    CHECK(must(allocate(model, Weights{})).kv == Bytes{2} * 2 * 64 * 2 * 4096);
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
            return must(allocate(model, weights, settings, gpus, {offloaded, cpu_moe})).gpus[0].total() + gpus.margin <=
                   gpus.memory[0];
        };
        if (best.gpu_layers != 0) CHECK(fits(best.gpu_layers, best.cpu_moe));
        for (std::uint32_t more = best.gpu_layers + 1; more <= model.depth() + 1; ++more) {
            CHECK_FALSE(fits(more, all_layers));
        }
        for (std::uint32_t fewer = 0; fewer < best.cpu_moe; ++fewer) CHECK_FALSE(fits(model.depth() + 1, fewer));

        const Tokens longest = must(max_context(model, weights, settings, gpus, every_layer));
        if (longest != Tokens{0}) CHECK(must(allocate(model, weights, one_slot(value_of(longest)), gpus)).fits());
        if (longest < model.context) {
            CHECK_FALSE(must(allocate(model, weights, one_slot(value_of(longest) + 1), gpus)).fits());
        }
    }
}

TEST_CASE("llama.cpp: the margin applies only where --fit places the layers") {
    const ModelView& model = named("llama-3.1-8b");
    const Weights weights = must(weigh(model, gguf::q4_k_m));
    const Device gpu = allocated(model, one_slot(16384), Gpus{}.add(96_GiB)).gpus[0];
    const Gpus tight = Gpus{}.add(gpu.total() + gpu.runtime);
    CHECK(allocated(model, one_slot(16384), tight).fits());
    CHECK(must(max_context(model, weights, one_slot(0), tight, every_layer)) == Tokens{16384});
    CHECK(must(max_context(model, weights, one_slot(0), tight)) < Tokens{16384});
    CHECK(must(fit(model, weights, one_slot(16384), tight)).offload.gpu_layers < 33);
    CHECK(must(fit(model, weights, one_slot(16384), tight, every_layer)).offload.gpu_layers == 999);
}

TEST_CASE("llama.cpp property: the longest context fits when it is fed back, on unequal cards too") {
    Random random(11);
    for (int trial = 0; trial < 40; ++trial) {
        const ModelView& model = named(trial % 2 == 0 ? "qwen3-32b" : "gemma-3-27b");
        const Weights weights = must(weigh(model, gguf::q4_k_m));
        const Gpus gpus = Gpus{}.add(1_MiB * random.between(18'000, 24'000)).add(1_MiB * random.between(8000, 12'000));
        const Tokens longest = must(max_context(model, weights, one_slot(0), gpus));
        REQUIRE(longest >= Tokens{4096});
        const Settings settings = one_slot(value_of(longest));
        const Offload placed = must(fit(model, weights, settings, gpus)).offload;
        CHECK(placed.gpu_layers == model.depth() + 1);
        CHECK(must(allocate(model, weights, settings, gpus, placed)).fits());
    }
}

TEST_CASE("llama.cpp: the pipeline's buffers are given up where they do not fit") {
    const ModelView& model = named("llama-3.1-8b");
    const Allocation roomy = allocated(model, one_slot(65536), two_large);
    const Bytes size = std::max(roomy.gpus[0].total(), roomy.gpus[1].total());
    const Allocation tight = allocated(model, one_slot(65536), Gpus{}.add(size).add(size));
    CHECK(tight.fits());
    CHECK(roomy.gpus[0].compute - tight.gpus[0].compute > 3 * 64_MiB);  // three more masks of 512 x 65,536 halves
}

TEST_CASE("llama.cpp: an estimate's range holds its centre, and the back end follows the maker") {
    Settings settings = one_slot(131072);
    settings.keys = settings.values = q8_0;
    const auto compute = [&](Maker maker, Bound bound) {
        Gpu gpu{"", 96_GiB};
        gpu.maker = maker;
        settings.bound = bound;
        return allocated(named("llama-3.1-8b"), settings, Gpus{}.add(gpu)).gpus[0].compute;
    };
    CHECK(compute(Maker::nvidia, Bound::low) < compute(Maker::nvidia, Bound::centre));
    CHECK(compute(Maker::nvidia, Bound::centre) < compute(Maker::nvidia, Bound::high));
    // An f16 copy of one layer is 512 MiB, which takes the place of 84 MiB of feed-forward activations.
    CHECK(compute(Maker::nvidia, Bound::centre) - compute(Maker::intel, Bound::centre) > 512_MiB - 84_MiB);
}

TEST_CASE("llama.cpp: the most sequences are the most slots that can each have the context") {
    const Weights weights = must(weigh(named("llama-3.1-8b"), gguf::q4_k_m));
    const Subject subject(Checkpoint(named("llama-3.1-8b"), weights, gguf::q4_k_m), gpus::rtx_4090);
    const auto in_slots = [](std::uint64_t slots) {
        Engine::Settings settings{Tokens{8192} * slots};
        settings.slots = Sequences{slots};
        settings.unified = false;
        return settings;
    };
    const Limit<Sequences> most = must(ask<Engine>(subject, Engine::Settings{Tokens{8192}})).max_sequences;
    REQUIRE(most);
    CHECK(must(ask<Engine>(subject, in_slots(2))).max_sequences.value == most.value);
    CHECK_FALSE(must(judge<Engine>(subject, in_slots(value_of(most.value)))).footprint.spills);
    CHECK(must(judge<Engine>(subject, in_slots(value_of(most.value) + 1))).footprint.spills);
}

TEST_CASE("llama.cpp: what grows on the host") {
    // 48 layers keep 128 x 6,144 of state and 3 x 10,240 of convolution, in float32.
    const Bytes state = Bytes{128 * 6144 + 3 * 10240} * 4 * 48;
    CHECK(must(host_caches(named("qwen3.5-27b"))).checkpoints == state * 32 * 4);
    const HostCaches plain = must(host_caches(named("llama-3.1-8b")));
    CHECK(plain.checkpoints == Bytes{0});
    CHECK(plain.prompt_tokens == Tokens{(8ULL << 30U) / (32 * 2 * 1024 * 2 + 12)});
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
