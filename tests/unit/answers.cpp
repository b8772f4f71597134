// `ask`, and that the command says what the library does.
#include <calculator.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include <kvsize/plan/curve.hpp>
#include <vector>

#include "support/checks.hpp"
#include "support/files.hpp"

using namespace support;

namespace {

constexpr const auto& llama_8b = model_of<models::Llama3_1_8B>;

nlohmann::json command(calculator::Words words, const std::string& config = llama_config()) {
    std::istringstream input(config);
    calculator::Host host;
    host.input = &input;
    words.emplace_back("--json");
    const calculator::Reply reply = calculator::run(words, host);
    REQUIRE_MESSAGE(reply.status != calculator::Status::bad_input, reply.text);
    return nlohmann::json::parse(reply.text);
}

}  // namespace

TEST_CASE("the library and the command both follow a checkpoint's FP8 cache") {
    const Weights weights = must(weigh(llama_8b, bf16));
    Checkpoint checkpoint(llama_8b, weights);
    checkpoint.cache = fp8;
    vllm::Engine::Settings settings(Tokens{8192});
    settings.kv_cache_memory = 8_GiB;
    const auto answer = must(ask<vllm::Engine>(checkpoint, settings));
    CHECK(answer.details.kv_cache_tokens == Tokens{131'072});  // at 64 KiB a token
    const std::string config = llama_config(
        R"("quantization_config": {"quant_method": "modelopt", "quant_algo": "FP8", "kv_cache_quant_algo": "FP8"})");
    CHECK(command({"vllm", "-", "--max-model-len", "8K", "--kv-cache-memory-bytes", "8G"},
                  config)["engine"]["kv_cache_tokens"] == 131'072);
}

TEST_CASE("the library and the command both take an A100's defaults") {
    const auto& gemma = model_of<models::Gemma3_27B>;
    const Weights weights = must(weigh(gemma, bf16));
    const auto answer = must(ask<vllm::Engine>({{gemma, weights}, gpus::a100}, {Tokens{32'768}}));
    CHECK(answer.settings.batched_tokens() == Tokens{2048});
    const nlohmann::json json = command({"vllm", "gemma-3-27b", "--max-model-len", "32K", "--gpu", "a100"});
    CHECK(json["engine"]["kv_cache_tokens"] == value_of(answer.details.kv_cache_tokens));
    CHECK(json["capacity"]["max_context"] == value_of(answer.max_context.value));
}

TEST_CASE("the library and the command both refuse a cache type that llama-server lacks") {
    llama_cpp::Engine::Settings settings;
    settings.keys = mxfp4;
    CHECK(must(ask<llama_cpp::Engine>(Checkpoint(llama_8b), settings)).footprint.refusal != nullptr);
    CHECK(command({"llama.cpp", "-m", "-", "-ctk", "mxfp4"})["engine"]["starts"] == false);
}

TEST_CASE("every engine refuses another model's weights, and a family that it does not know") {
    const Weights weights = must(weigh(llama_8b, bf16));
    Model misspelt = to_model(model_of<models::DeepSeekV3_2>);
    misspelt.family = "deepseek_v3_2";
    const auto check_engine = [&](auto engine, bool goes_by_family) {
        using Engine = decltype(engine);
        check_refused(ask<Engine>({{model_of<models::Llama3_1_70B>, weights}, gpus::rtx_5090}), "another model");
        if (goes_by_family) check_refused(ask<Engine>(Checkpoint(misspelt)), "not known");
    };
    check_engine(generic::Engine{}, false);
    check_engine(transformers::Engine{}, true);
    check_engine(llama_cpp::Engine{}, true);
    check_engine(vllm::Engine{}, true);
}

TEST_CASE("without the weights, only a cache that is too large by itself gets a verdict") {
    CHECK(must(ask<generic::Engine>({Checkpoint(llama_8b), gpus::h100})).verdict == Verdict::none);
    CHECK(must(ask<generic::Engine>({Checkpoint(llama_8b), gpus::rtx_3060})).verdict == Verdict::does_not_fit);
}

TEST_CASE("property: the shared search finds the limits that `plan` does") {
    Random random(9);
    for (int trial = 0; trial < 200; ++trial) {
        Model model = random_model(random);
        model.context = Tokens{500'000};
        const Weights weights = must(weigh(model, bf16));
        generic::Settings settings{Tokens{random.between(1, 9000)}, Sequences{random.between(1, 40)}};
        const auto answer =
            must(ask<generic::Engine>({{model, weights}, Gpu{"", 1_MiB * random.between(300, 3000)}}, settings));
        const Plan planned = must(plan(model, weights, settings.workload(), answer.settings.deployment));
        CHECK(answer.fits() == planned.fits);
        CHECK(answer.max_context.value == planned.max_context);
        if (answer.max_sequences) CHECK(answer.max_sequences.value == planned.max_sequences);
    }
}

TEST_CASE("a curve has the footprint at evenly spaced contexts") {
    const Checkpoint checkpoint(llama_8b);
    const auto judged = must(judge<generic::Engine>(checkpoint));
    std::vector<Bytes> caches;
    CHECK_FALSE(trace_context(checkpoint, judged, Tokens{16384}, 2,
                              [&](Tokens /*context*/, const Footprint& footprint) { caches.push_back(footprint.kv); }));
    CHECK(caches == std::vector<Bytes>{128_KiB, 1_GiB, 2_GiB});
}

TEST_CASE("a zero byte in an argument does not cut its message short") {
    const calculator::Reply reply = calculator::run({std::string("\0x", 2)});
    CHECK(reply.text.rfind("?x: not found", 0) == 0);
}
