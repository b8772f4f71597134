// Quantization that a config declares. Sizes are worked out here from each format's layout.
#include <kvsize/io.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

using namespace support;

namespace {

// Two layers of seven 256 x 256 matrices. The embedding and the head are the same size, and there are five norms.
constexpr std::uint64_t side = 256;
constexpr std::uint64_t elements = side * side;
constexpr std::uint64_t groups_of_128 = elements / 128;
constexpr std::uint64_t plain = 2 * elements;

std::string square_model(const std::string& more) {
    return llama_config(R"("hidden_size": 256, "intermediate_size": 256, "vocab_size": 256, "num_hidden_layers": 2,
                           "num_attention_heads": 4, "num_key_value_heads": 4)" +
                        more);
}

ModelFile declared(const std::string& quantization, const std::string& more = "") {
    return must(parse_model(square_model(more + ", \"quantization_config\": " + quantization)));
}

std::uint64_t loaded(const ModelFile& file) { return value_of(file.weights.value_or(Weights{}).loaded()); }

constexpr std::uint64_t with_packed(std::uint64_t matrices, std::uint64_t each) {
    return matrices * each + (16 - matrices) * plain + 2560;
}

std::string compressed(const std::string& weights, const std::string& more = "") {
    return R"({"quant_method": "compressed-tensors", "config_groups": {"g": {"targets": ["Linear"], "weights": )" +
           weights + "}}" + more + "}";
}

}  // namespace

TEST_CASE("each method's layout") {
    struct Case {
        std::string config;
        std::uint64_t each;
        bool estimated;
    };
    const Case cases[] = {
        {R"({"quant_method": "awq", "bits": 4, "group_size": 128})", elements / 2 + groups_of_128 * 5 / 2, false},
        {R"({"quant_method": "gptq", "bits": 8, "group_size": -1})", elements + side * 3 + side * 4, false},
        {R"({"quant_method": "fp8", "weight_block_size": [128, 128]})", elements + 16, false},
        {R"({"quant_method": "fbgemm_fp8"})", elements + side * 4, true},
        {R"({"quant_method": "bitsandbytes", "load_in_8bit": true})", elements + side * 4 + 1, false},
        {R"({"quant_method": "bitsandbytes", "load_in_4bit": true})", elements / 2 + elements / 64 * 4 + 160, true},
        {R"({"quant_method": "bitsandbytes", "bnb_4bit_use_double_quant": true})", elements / 2 + 1024 + 32 + 1280,
         true},
        {R"({"quant_method": "bitnet"})", elements / 4 + 2, false},
        {R"({"quant_method": "modelopt", "quant_algo": "NVFP4"})", elements / 2 + elements / 16 + 8, true},
        {compressed(R"({"num_bits": 8, "type": "float", "strategy": "tensor"})"), elements + 6, false},
        {compressed(R"({"num_bits": 8, "type": "int", "strategy": "channel"})"), elements + side * 4, true},
        {compressed(R"({"num_bits": 4, "type": "int", "group_size": 32})"), elements / 2 + elements / 32 * 2 + 16,
         true},
        {compressed(R"({"num_bits": 4, "type": "float", "group_size": 32})"), elements / 32 * 17, true}};
    for (const Case& c : cases) {
        CAPTURE(c.config);
        const ModelFile file = declared(c.config);
        CHECK(loaded(file) == with_packed(14, c.each));
        CHECK(file.weights.value_or(Weights{}).estimated == c.estimated);
        CHECK(must(cache_layout(file.model)).bytes_per_token() == 2_KiB);
    }
}

TEST_CASE("MLX packs the embedding and the head too, and takes exceptions") {
    constexpr std::uint64_t four_bits = elements / 2 + std::uint64_t{1024} * 4;
    CHECK(loaded(declared(R"({"bits": 4, "group_size": 64})")) == with_packed(16, four_bits));
    CHECK(
        loaded(declared(
            R"({"bits": 4, "group_size": 64, "lm_head": false, "model.layers.1.mlp.down_proj": {"bits": 8, "group_size": 64}})")) ==
        with_packed(15, four_bits) + elements / 2);
}

TEST_CASE("modules left unquantized, by name, glob and regular expression") {
    const std::pair<const char*, std::uint64_t> cases[] = {
        {R"("lm_head")", 0},
        {R"("mlp.gate")", 0},
        {R"("model.visual.blocks.0.attn.qkv", "mtp.layers.0*", "model.layers.2.mlp.up_proj")", 0},
        {R"("model.language_model.layers.1.self_attn.q_proj")", 1},
        {R"("self_attn")", 8},
        {R"("model.layers.0.")", 7},
        {R"("model.layers.1*")", 7},
        {R"("model.layers.*.mlp")", 6},
        {R"("model.layers.0.self_attn*")", 4},
        {R"("re:.*mlp\\.(gate|up)_proj.*")", 4},
        {R"("re:model\\.layers\\.[1-5]\\..*o_proj$")", 1},
        {R"("re:.*layers\\.\\d+\\.mlp\\.down_proj$")", 2}};
    for (const auto& c : cases) {
        CAPTURE(std::string(c.first));
        const std::string config = compressed(R"({"num_bits": 8, "type": "float"})",
                                              std::string(R"(, "ignore": ["lm_head", )") + c.first + "]");
        CHECK(loaded(declared(config)) == with_packed(14 - c.second, elements + 6));
    }
}

TEST_CASE("compressed-tensors packs the head unless it is listed, and AWQ matches parts of names") {
    CHECK(loaded(declared(compressed(R"({"num_bits": 8, "type": "float"})", R"(, "ignore": [])"))) ==
          with_packed(15, elements + 6));
    const auto awq_without = [](const std::string& name) {
        return loaded(declared(R"({"quant_method": "awq", "modules_to_not_convert": [")" + name + "\"]}"));
    };
    constexpr std::uint64_t each = elements / 2 + groups_of_128 * 5 / 2;
    CHECK(awq_without("f_attn") == with_packed(6, each));
    CHECK(awq_without("model.layers.1.") == with_packed(7, each));
    CHECK(awq_without("gate") == with_packed(14, each));
}

TEST_CASE("a pattern for the MLP does not reach the experts") {
    const std::string experts = R"(, "model_type": "mixtral", "num_local_experts": 2)";
    const std::string eight_bits = R"({"num_bits": 8, "type": "float"})";
    const std::string both =
        R"(, "ignore": ["lm_head", "model.layers.0.mlp.experts.0.w2", "model.layers.0.mlp.experts.1.w2"])";
    const std::uint64_t all = loaded(declared(compressed(eight_bits), experts));
    CHECK(loaded(declared(compressed(eight_bits, R"(, "ignore": ["lm_head", "re:.*mlp\\.(gate|up|down)_proj.*"])"),
                          experts)) == all);
    CHECK(loaded(declared(compressed(eight_bits, both), experts)) == all + 2 * (elements - 6));
    CHECK_FALSE(
        declared(compressed(eight_bits, R"(, "ignore": ["model.layers.0.mlp.experts.1.w2"])"), experts).weights);
}

TEST_CASE("what is not understood makes the weights unknown, and leaves the cache") {
    for (const std::string& config :
         {std::string(R"({"quant_method": "aqlm"})"), std::string(R"({"quant_method": "awq", "bits": 0})"),
          std::string(R"({"quant_method": "gptq", "dynamic": {"-:.*": {}}})"),
          compressed(R"({"num_bits": 8})", R"(, "ignore": ["re:(a+)+b"])")}) {
        const ModelFile file = declared(config);
        CHECK_FALSE(file.weights);
        CHECK(file.weight_notes.size() == 1);
        CHECK(must(cache_layout(file.model)).bytes_per_token() == 2_KiB);
    }
}

TEST_CASE("hf_quant_config.json in a model folder is followed") {
    const TemporaryFolder folder;
    folder.write("config.json", square_model(""));
    folder.write("hf_quant_config.json",
                 R"({"quantization": {"kv_cache_quant_algo": "FP8", "quant_algo": "MIXED_PRECISION",
        "quantized_layers": {
        "model.layers.0.mlp.up_proj": {"quant_algo": "FP8"}, "model.layers.1.mlp.up_proj": {"quant_algo": "FP8"}}}})");
    const ModelFile file = must(load_model(folder.path()));
    CHECK(loaded(file) == with_packed(2, elements + 8));
    CHECK(file.cache == fp8);
    CHECK(file.weight_notes.back().find("no safetensors") != std::string::npos);
}
