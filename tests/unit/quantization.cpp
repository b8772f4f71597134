// Quantization that a config declares. Sizes are worked out here from each format's layout.
#include "support/square_model.hpp"

using namespace support;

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
        {R"({"load_in_8bit": true})", elements + side * 4 + 1, false},
        {R"({"quant_method": "auto-round", "bits": 2, "group_size": 64})", elements / 4 + elements / 64 * 18 / 8, true},
        {R"({"quant_method": "auto-round", "bits": 4, "group_size": 32, "data_type": "mx_fp"})", elements / 32 * 17,
         true},
        {R"({"quant_method": "quark", "global_quant_config": {"weight": {"dtype": "fp4", "qscheme": "per_group", "group_size": 32}}})",
         elements / 32 * 17, true},
        {R"({"quant_method": "quark", "global_quant_config": {"weight": [{"dtype": "fp8_e4m3", "qscheme": "per_tensor"},
            {"dtype": "int4", "qscheme": "per_channel"}]}})",
         elements / 2 + side * 5 / 2, true},
        {R"({"quant_method": "quark", "global_quant_config": {"weight": [
            {"dtype": "fp4", "qscheme": "per_group", "group_size": 16}, {"dtype": "fp8_e4m3", "is_scale_quant": true}]}})",
         elements / 2 + elements / 16 + 8, true},
        {R"({"quant_method": "bitnet"})", elements / 4 + 2, false},
        {R"({"qformat_weight": "fp8_e4m3", "qscheme_act": "TENSOR"})", elements + 6, true},
        {R"({"quant_algo": "W4A16_AWQ", "group_size": 128})", elements / 2 + groups_of_128 * 4, true},
        {R"({"quant_algo": "W8A8_SQ_PER_CHANNEL"})", elements + side * 4, true},
        {R"({"quant_algo": "W4A16_MXFP4"})", elements / 32 * 17, true},
        {R"({"quant_algo": "FP8_PB_WO", "group_size": 64})", elements + 64, true},
        {compressed(R"({"num_bits": 8, "type": "float", "group_size": -1})"), elements + side * 2, true},
        {compressed(R"({"num_bits": 8, "type": "float", "group_size": 32})", R"(, "format": "float-quantized")"),
         elements / 32 * 34, true},
        {R"({"quant_method": "modelopt", "quant_algo": "NVFP4"})", elements / 2 + elements / 16 + 8, true},
        {compressed(R"({"num_bits": 8, "type": "float", "strategy": "tensor"})"), elements + 6, false},
        {compressed(R"({"num_bits": 8, "type": "int", "strategy": "channel"})"), elements + side * 2, true},
        {compressed(R"({"num_bits": 4, "type": "int", "group_size": 32})"), elements / 2 + elements / 32 * 2 + 16,
         true},
        {compressed(R"({"num_bits": 4, "type": "float", "group_size": 32})"), elements / 32 * 17, true}};
    for (const Case& c : cases) {
        CAPTURE(c.config);
        const ModelFile file = declared(c.config);
        CHECK(loaded(file) == with_packed(14, c.each));
        CHECK(file.weights.value_or(Weights{}).estimated == c.estimated);
        CHECK(file.packing.bytes({Role::query, Section::text, 0, side, side}) == Bytes{c.each});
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

TEST_CASE("each of MLX's float modes has its own group size") {
    CHECK(loaded(declared(R"({"bits": 4, "mode": "mxfp4"})")) == with_packed(16, elements / 32 * 17));
    CHECK(loaded(declared(R"({"bits": 4, "mode": "nvfp4"})")) == with_packed(16, elements / 16 * 9));
}

TEST_CASE("an 8-bit checkpoint's routed experts can be of four bits") {
    const std::pair<const char*, std::uint64_t> cases[] = {
        {R"({"quant_method": "fp8", "store_dtype": "mxfp4"})", elements / 32 * 17},
        {R"({"quant_method": "fp8", "expert_dtype": "fp4"})", elements / 32 * 17},
        {R"({"quant_method": "fp8", "routed_experts_quant_method": "mxfp4"})", elements / 32 * 17},
        {R"({"quant_method": "fp8", "expert_dtype": "fp8"})", elements + 6},
        {R"({"quant_method": "mxfp8", "moe_quant_algo": "NVFP4", "group_size": 16})", elements / 16 * 9 + 8},
        {R"({"quant_method": "w4afp8"})", elements / 2 + groups_of_128 * 2}};
    for (const auto& c : cases) {
        CAPTURE(std::string(c.first));
        const ModelFile file = declared(c.first, R"(, "model_type": "mixtral", "num_local_experts": 2)");
        const LayerWeights layer = file.weights.value_or(Weights{}).layers[0];
        CHECK(layer.experts == Bytes{6 * c.second});
        CHECK(value_of(layer.key_value) / elements == 2);  // two matrices, at a byte for each weight
    }
}

TEST_CASE("Kimi K3's MXFP4 is for its routed experts alone, as vLLM has it") {
    const auto weights = [](const std::string& more) {
        const std::string layers = R"(, "model_type": "kimi_linear", "num_experts": 2, "num_experts_per_token": 1,
            "moe_intermediate_size": 256, "first_k_dense_replace": 0, "routed_expert_hidden_size": 256,
            "linear_attn_config": {"kda_layers": [1], "full_attn_layers": [2]})";
        return must(parse_model(square_model(layers + more))).weights.value_or(Weights{});
    };
    const Weights unpacked = weights("");
    const Weights packed =
        weights(R"(, "quantization_config": )" + compressed(R"({"num_bits": 4, "type": "float", "group_size": 32})"));
    CHECK(packed.layers[0].experts * std::uint64_t{64} == unpacked.layers[0].experts * std::uint64_t{17});
    CHECK(packed.layers[0].replicated == unpacked.layers[0].replicated);
}

TEST_CASE("FP8 packs the tables in modules_to_convert") {
    CHECK(loaded(declared(R"({"quant_method": "fp8", "modules_to_convert": ["embed_tokens"]})")) ==
          with_packed(15, elements + 6));
}

TEST_CASE("NVFP4 by its name packs only the routed experts of a model that has some") {
    constexpr std::uint64_t each = elements / 16 * 9 + 8;
    const auto named = [](const std::string& more) {
        return must(must(parse_model(square_model(more))).weigh(packings::nvfp4));
    };
    const std::string mixture = R"(, "model_type": "mixtral", "num_local_experts": 2)";
    CHECK(named("").loaded() == Bytes{with_packed(14, each)});
    CHECK(named(mixture).layers[0].experts == Bytes{6 * each});
    CHECK(named(mixture).layers[0].key_value == Bytes{2 * plain});
    const ModelFile by_config = declared(R"({"quant_algo": "NVFP4"})", mixture);
    CHECK(by_config.weights.value_or(Weights{}).layers[0].key_value == Bytes{2 * each});
}

TEST_CASE("what is not understood makes the weights unknown, and leaves the cache") {
    std::string many = R"("re:a")";
    for (int i = 0; i < 2048; ++i) many += R"(, "re:a")";
    const std::pair<std::string, const char*> cases[] = {
        {R"({"quant_method": "aqlm"})", "'aqlm' is not one"},
        {compressed(R"({"num_bits": 3, "type": "codebook"})"), "'codebook' is not one"},
        {R"({"quant_method": "awq", "bits": 0})", "0 for a bit count"},
        {R"({"quant_method": "gptq", "dynamic": {"-:.*": {}}})", "no module quantized"},
        {R"({"quant_method": "gptq", "dynamic": {"+:.*ffn.*": {"bits": 8}}})", "matches no module"},
        {R"({"bits": 4, "model.layers.0.ffn.w1": {"bits": 8}})", "matches no module"},
        {R"({"quant_algo": "FP8", "ignore": ["model.layers.0.attn*"]})", "matches no module"},
        {R"({"quant_method": "compressed-tensors", "config_groups": {}})", "no module quantized"},
        {compressed(R"({"num_bits": 8})", R"(, "ignore": ["re:(a"])"), "not a valid regular expression"},
        {compressed(R"({"num_bits": 8})", R"(, "ignore": ["re:(.+)+!"])"), "too long"},
        {compressed(R"({"num_bits": 8})", R"(, "ignore": [)" + many + "]"), "past the limit"}};
    for (const auto& c : cases) {
        CAPTURE(std::string(c.second));
        const ModelFile file = declared(c.first);
        CHECK_FALSE(file.weights);
        CHECK(file.weight_notes.at(0).find(c.second) != std::string::npos);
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

TEST_CASE("a quantizer's file beside config.json is followed, also where config.json itself is named") {
    constexpr std::uint64_t awq_size = elements / 2 + groups_of_128 * 5 / 2;
    const auto beside = [](const std::string& config, const char* name, const char* settings) {
        const TemporaryFolder folder;
        folder.write(name, settings);
        return loaded(must(load_model(folder.write("config.json", square_model(config)))));
    };
    CHECK(beside("", "quantize_config.json", R"({"bits": 4, "group_size": 128})") ==
          with_packed(14, awq_size + side * 4));
    CHECK(beside("", "quant_config.json", R"({"w_bit": 4, "q_group_size": 128})") == with_packed(14, awq_size));
    CHECK(beside(R"(, "quantization_config": {"quant_method": "gptq", "bits": 4})", "quantize_config.json",
                 R"({"bits": 4, "dynamic": {"-:.*mlp": {}}})") == with_packed(8, awq_size + side * 4));
}

TEST_CASE("the cache type that a checkpoint asks for") {
    CHECK(declared(R"({"quant_algo": "NVFP4", "kv_cache_scheme": "FP8"})").cache == fp8);
    CHECK(declared(R"({"quant_algo": "NVFP4", "kv_cache_quant_algo": "NVFP4"})").cache == nvfp4);
    CHECK(declared(R"({"quant_algo": "NVFP4"})").cache.empty());
    const ModelFile only_cache =
        declared(R"({"quant_method": "compressed-tensors", "kv_cache_scheme": {"num_bits": 8, "type": "float"}})");
    CHECK(only_cache.cache == fp8);
    CHECK_FALSE(only_cache.quantized);
    CHECK(loaded(only_cache) == with_packed(0, 0));
}
