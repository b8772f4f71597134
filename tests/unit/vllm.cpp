// What the recordings of vllm_recorded.cpp cannot show: the budget on a card, and what happens after start-up.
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

vllm::Settings on(const Gpu& gpu, double utilization = 0) {
    vllm::Settings settings;
    settings.gpu = gpu;
    settings.gpu_memory_utilization = utilization;
    return settings;
}

}  // namespace

TEST_CASE("vLLM: the range of the cache's memory holds a public log, and its centre is near") {
    const Bytes logged = 57.2_GiB;  // Llama 3.1 8B on an H100 at 0.95: 58.11 GiB, less 0.91 of CUDA graphs
    const auto available = [](Bound bound) {
        vllm::Settings settings = on(gpus::h100, 0.95);
        settings.bound = bound;
        return served<models::Llama3_1_8B>(settings, 2048).available;
    };
    CHECK(available(Bound::high) < logged);
    CHECK(available(Bound::low) > logged);
    CHECK(available(Bound::centre) > logged - 256_MiB);
    CHECK(available(Bound::centre) < logged + 256_MiB);
}

TEST_CASE("vLLM: the cache takes what is free less a margin, unless a share of the card is less") {
    const Gpu& card = gpus::rtx_4090;
    CHECK(served<models::Llama3_1_8B>(on(card), 8192).usable == card.free_when_idle() - 1_GiB);
    CHECK(served<models::Llama3_1_8B>(on(card, 1.0), 8192).fits);
    CHECK(served<models::Llama3_1_8B>(on(card, 0.75), 8192).usable == card.memory * 0.75);
    CHECK(served<models::Llama3_1_8B>(on(gpus::rx_7900_xtx), 8192).usable ==
          gpus::rx_7900_xtx.free_when_idle() - 2_GiB);
}

TEST_CASE("vLLM: without the extensible cache, its whole share must be free at the start") {
    vllm::Settings settings = on(gpus::rtx_4090);
    settings.extensible_kv_cache = vllm::Switch::off;
    CHECK(served<models::Llama3_1_8B>(settings, 8192).usable == *usable_memory(gpus::rtx_4090.memory, 0.92));
    settings.gpu_memory_utilization = 1;
    CHECK_FALSE(served<models::Llama3_1_8B>(settings, 8192).starts());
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

TEST_CASE("vLLM: the library follows the cache type that a checkpoint declares") {
    const Weights weights = must(weigh(model_of<models::Llama3_1_8B>, bf16));
    Checkpoint checkpoint(model_of<models::Llama3_1_8B>, weights);
    checkpoint.cache = fp8;
    CHECK(must(vllm::allocate(checkpoint, with_cache(value_of(8_GiB)))).num_blocks == 8_GiB / (64_KiB * 64));
}

TEST_CASE("vLLM: one batch must hold the longest video of Gemma 4") {
    vllm::Settings settings = on(gpus::a100);
    CHECK(served<models::Gemma4_26B_A4B>(settings, 8192).max_num_batched_tokens == Tokens{2496});  // as its logs say
    settings.max_num_batched_tokens = Tokens{2048};
    CHECK_FALSE(served<models::Gemma4_26B_A4B>(settings, 8192).starts());
    settings.multimodal.video = false;
    CHECK(served<models::Gemma4_26B_A4B>(settings, 8192).starts());
}

TEST_CASE("vLLM: more sequences decode than the log's worst case") {
    const vllm::Allocation a = served<models::GptOss20B>(with_cache(std::uint64_t{12} * 131'072 * 10'000), 8192);
    CHECK(a.blocks_per_request == 129 + 128);
    CHECK(a.decoding_at_once == Sequences{9999 / (3 + 128)});  // a window of 128 straddles three blocks of 64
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
            peak_window = std::max(peak_window, (n - 1) / 64 - (n > window ? n - window : 0) / 64 + 1);
        }
        const std::uint64_t request = (length + 63) / 64 + peak_window;
        std::uint64_t admitted = 0;
        for (std::uint64_t free = value_of(settings.kv_cache_memory) / (std::uint64_t{each} * 64 * 32) - 1;
             free >= request; free -= request) {
            ++admitted;
        }
        CHECK(a.decoding_at_once == Sequences{admitted});
    }
}

TEST_CASE("vLLM: the host keeps the tables of n-grams") {
    const Attention attention = mha(QueryHeads{8}, HeadDim{64});
    const NgramTable table =
        ngram_embedding(Vocab{100'000'000}, Heads{4}, HeadDim{128}, Tokens{3}, Kernel{1}, Width{512});
    const Model model =
        architecture(Hidden{512}, Vocab{1024}, Tokens{4096}, layers(2, attention, table), layers(2, attention));
    const Weights weights = must(weigh(model, bf16));
    const Bytes tables = Bytes{2} * 2 * 100'000'000 * 128;

    vllm::Settings settings = on(gpus::rtx_4090);
    settings.split = {2, 2};
    const vllm::Allocation offloaded = must(vllm::allocate(model, weights, settings));
    settings.offloads_ngrams = false;
    const vllm::Allocation resident = must(vllm::allocate(model, weights, settings));
    CHECK(offloaded.host_tables == tables);
    CHECK(resident.stages[0].weights - offloaded.stages[0].weights == tables / 2);
    CHECK(resident.stages[1].weights == offloaded.stages[1].weights);
    CHECK(offloaded.weights == resident.weights);
    CHECK(offloaded.fits);
    CHECK_FALSE(resident.fits);
}

TEST_CASE("vLLM: a connector that exports the cache brings back the share of 0.92") {
    vllm::Settings settings = on(gpus::h100);
    settings.connector = vllm::Connector::exported;
    CHECK(served<models::Llama3_1_8B>(settings, 8192).usable == *usable_memory(gpus::h100.memory, 0.92));
    settings.extensible_kv_cache = vllm::Switch::on;
    CHECK(served<models::Llama3_1_8B>(settings, 8192).usable > *usable_memory(gpus::h100.memory, 0.92));
}

TEST_CASE("vLLM: what carries and balances the experts takes memory") {
    vllm::Settings settings = on(gpus::h200);
    settings.data_parallel = 8;
    settings.split.expert = true;
    const auto allocation = [&] { return served<models::DeepSeekV3>(settings, 8192); };
    const Bytes plain = allocation().reserve;

    settings.balances_experts = true;
    CHECK(allocation().reserve - plain == Bytes{2} * 3 * 7168 * 2048 * (256 / 8));  // one layer's experts
    settings.balances_experts = false;
    settings.all_to_all = vllm::AllToAll::high_throughput;
    CHECK(allocation().reserve - plain == 1_GiB);
    settings.all_to_all = vllm::AllToAll::low_latency;
    CHECK(allocation().max_num_batched_tokens == Tokens{256});
}

TEST_CASE("vLLM: an A800 has the defaults of a large card, and an A100 does not") {
    CHECK(served<models::Llama3_1_8B>(on(gpus::a800), 8192).max_num_seqs == Sequences{1024});
    CHECK(served<models::Llama3_1_8B>(on(gpus::a100), 8192).max_num_seqs == Sequences{256});
}

TEST_CASE("vLLM: a card that is known only by its size is refused no back end") {
    vllm::Settings settings;
    settings.gpu_memory = 192_GiB;
    settings.attention_backend = vllm::Backend::rocm_attn;
    CHECK(served<models::Llama3_1_8B>(settings, 8192).block_size == Tokens{16});
    CHECK(served<models::Llama3_1_8B>(settings, 8192).starts());
    settings.gpu = gpus::h200;
    CHECK_FALSE(served<models::Llama3_1_8B>(settings, 8192).starts());
}
