// The vLLM and transformers engines. tests/recorded holds what they were measured to give.
#include "support/checks.hpp"

using namespace support;

namespace {

template <class Description>
vllm::Allocation served(vllm::Settings settings, std::uint64_t length) {
    settings.max_model_len = Tokens{length};
    return must(vllm::allocate(model_of<Description>, must(weigh(model_of<Description>, bf16)), settings));
}

vllm::Settings with_cache(std::uint64_t bytes) {
    vllm::Settings settings;
    settings.kv_cache_memory = Bytes{bytes};
    return settings;
}

}  // namespace

TEST_CASE("vLLM: the longest context that starts") {
    const vllm::Allocation dense = served<models::Llama3_1_8B>(with_cache(10'737'418'240), 131'072);
    CHECK_FALSE(dense.starts());
    CHECK(dense.max_len_that_fits == Tokens{81'920});
    CHECK(served<models::Qwen3_5_27B>(with_cache(8'589'934'592), 262'144).max_len_that_fits == Tokens{126'224});
    CHECK_FALSE(served<models::Qwen2_5_7B>(with_cache(1ULL << 40U), 32'769).starts());
}

TEST_CASE("vLLM: CUDA graphs need a block of state for each running sequence") {
    vllm::Settings settings = with_cache(35'755'602'739);  // 695 blocks
    CHECK_FALSE(served<models::Qwen3_5_27B>(settings, 32'768).starts());
    settings.max_num_seqs = Sequences{695};
    CHECK(served<models::Qwen3_5_27B>(settings, 32'768).starts());
}

TEST_CASE("vLLM: more sequences decode than the log's worst case") {
    const vllm::Allocation a = served<models::GptOss20B>(with_cache(std::uint64_t{393'216} * 10'000), 8192);
    CHECK(a.blocks_per_request == 513 + 512);
    CHECK(a.decoding_at_once == Sequences{9999 / (9 + 512)});  // a window of 128 straddles nine blocks of 16
}

TEST_CASE("vLLM: the estimate of the cache's memory is near a public log") {
    vllm::Settings settings;
    settings.gpu_memory = gpus::h100.memory;
    settings.gpu_memory_utilization = 0.95;
    const Bytes logged = divide_up(5727_GiB, 100);  // Llama 3.1 8B: 58.11 GiB, less 0.84 of CUDA graphs
    const Bytes available = served<models::Llama3_1_8B>(settings, 2048).available;
    CHECK(available <= logged + 512_MiB);
    CHECK(available >= logged - 512_MiB);
}

TEST_CASE("vLLM: a stated cache fits only if the card also holds the weights") {
    vllm::Settings settings = with_cache(value_of(8_GiB));
    settings.gpu_memory = 32_GiB;
    const vllm::Allocation roomy = served<models::Llama3_1_8B>(settings, 8192);
    CHECK(roomy.stages[0].request == 1_GiB);
    CHECK(roomy.stages[0].cache == 8_GiB);
    CHECK(roomy.fits);

    settings.gpu_memory = 22_GiB;  // the weights are 14.96 GiB
    const vllm::Allocation tight = served<models::Llama3_1_8B>(settings, 8192);
    CHECK(tight.starts());
    CHECK_FALSE(tight.fits);
}

TEST_CASE("vLLM: defaults follow the card") {
    vllm::Settings settings;
    CHECK(settings.batched_tokens() == Tokens{8192});
    settings.gpu_memory = gpus::b200.memory;
    CHECK(settings.batched_tokens() == Tokens{16'384});
    settings.gpu_memory = gpus::a100.memory;
    settings.a100 = true;
    CHECK(settings.batched_tokens() == Tokens{2048});
    CHECK(settings.running_sequences() == Sequences{256});
}

TEST_CASE("property: the sequences that vLLM decodes at once are those that a simulated pool admits") {
    Random random(8);
    for (int trial = 0; trial < 200; ++trial) {
        // As many window layers as full ones make two groups, with a pool block of `each` pages.
        const std::uint32_t each = random.between(1, 4);
        const std::uint64_t window = random.between(2, 200);
        const Attention attention = mha(QueryHeads{1}, HeadDim{8});
        const Model model = architecture(Hidden{8}, Vocab{8}, Tokens{0}, layers(each, attention),
                                         layers(each, attention, sliding_window(Tokens{window})));
        vllm::Settings settings = with_cache(random.between(100'000, 900'000));
        settings.max_model_len = Tokens{random.between(1, 900)};
        const vllm::Allocation a = must(vllm::allocate(model, Weights{}, settings));

        const std::uint64_t length = value_of(settings.max_model_len);
        std::uint64_t peak_window = 0;
        for (std::uint64_t n = 1; n <= length; ++n) {
            peak_window = std::max(peak_window, (n - 1) / 16 - (n > window ? n - window : 0) / 16 + 1);
        }
        const std::uint64_t request = (length + 15) / 16 + peak_window;
        std::uint64_t admitted = 0;
        for (std::uint64_t free = value_of(settings.kv_cache_memory) / (std::uint64_t{each} * 16 * 32) - 1;
             free >= request; free -= request) {
            ++admitted;
        }
        CHECK(a.decoding_at_once == Sequences{admitted});
    }
}

TEST_CASE("engines decline what they have no rule for") {
    const Model compressed =
        architecture(Hidden{64}, Vocab{64}, Tokens{0}, "deepseek_v4",
                     layers(1, tied_kv(QueryHeads{4}, HeadDim{64}, QueryRank{8}, Groups{2}, Rank{8}),
                            sliding_window(Tokens{8}), Compression{4}));
    check_refused(vllm::allocate(compressed, Weights{}, {}), "not known");
    const Model own_cache =
        architecture(Hidden{64}, Vocab{64}, Tokens{0}, "minimax", layers(1, lightning(Heads{4}, HeadDim{16})));
    CHECK_FALSE(
        must(transformers::allocate(own_cache, {Tokens{8}, Sequences{1}, bf16, transformers::Cache::preallocated}))
            .starts());
    const Model own_code =
        architecture(Hidden{64}, Vocab{64}, Tokens{0}, "chatglm", layers(1, mha(QueryHeads{4}, HeadDim{16})));
    check_refused(transformers::allocate(own_code, {Tokens{8}}), "not known");

    const Model nameless = architecture(Hidden{64}, Vocab{64}, Tokens{0},
                                        layers(1, mla(QueryHeads{4}, Rank{32}, RopeDim{8}, HeadDim{8}, ValueDim{8})));
    check_refused(vllm::allocate(nameless, Weights{}, {}), "depends on the family");
}

TEST_CASE("transformers: measured caches") {
    CHECK(must(transformers::allocate(model_of<models::DeepSeekV3_2>, {Tokens{8192}})).kv ==
          Bytes{61 * 8192 * (576 + 128) * 2});
    CHECK(must(transformers::allocate(model_of<models::DeepSeekV3>, {Tokens{8192}})).kv == Bytes{575'668'224});
    const auto& mistral = model_of<models::Mistral7B_v0_1>;
    CHECK(must(transformers::allocate(mistral, {Tokens{8192}})).kv == 128_KiB * 4095);
    CHECK(must(transformers::allocate(mistral, {Tokens{8192}, Sequences{2}, f32, transformers::Cache::preallocated}))
              .kv == 2_GiB);
}
