// Which modules a quantizer's config picks.
#include "support/square_model.hpp"

using namespace support;

TEST_CASE("compressed-tensors ignores whole paths and regular expressions, and not parents or leaves") {
    const std::pair<const char*, std::uint64_t> cases[] = {
        {R"("mlp.gate", "down_proj", "model.layers.0.self_attn", "model.layers.1")", 0},
        {R"("model.visual.blocks.0.attn.qkv", "re:mtp.*", "model.layers.2.mlp.up_proj")", 0},
        {R"("model.layers.1.self_attn.q_proj")", 1},
        {R"("model.language_model.layers.1.self_attn.q_proj")", 1},
        {R"("re:mlp")", 0},
        {R"("re:model.layers.1")", 7},
        {R"("re:^(?!.*mlp).*")", 8},
        {R"("re:.*mlp\\.(gate|up)_proj.*")", 4},
        {R"("re:model\\.layers\\.[1-5]\\..*o_proj$")", 1},
        {R"("re:.*layers\\.\\d\\.mlp\\.down_proj$")", 2}};
    for (const auto& c : cases) {
        CAPTURE(std::string(c.first));
        const std::string config = compressed(R"({"num_bits": 8, "type": "float"})",
                                              std::string(R"(, "ignore": ["lm_head", )") + c.first + "]");
        CHECK(loaded(declared(config)) == with_packed(14 - c.second, elements + 6));
    }
}

TEST_CASE("compressed-tensors takes a name before a regular expression, and the first of those in the alphabet") {
    const ModelFile file = declared(R"({"quant_method": "compressed-tensors", "ignore": ["lm_head"], "config_groups": {
        "a": {"targets": ["Linear", "re:model.*mlp"], "weights": {"num_bits": 4, "type": "float", "group_size": 32}},
        "b": {"targets": ["re:.*up_proj$", "re:.*layers.7.*"], "weights": {"num_bits": 8, "type": "float", "group_size": 32}},
        "c": {"targets": ["model.layers.0.mlp.up_proj"], "weights": {"num_bits": 8, "type": "float"}}}})");
    CHECK(loaded(file) == with_packed(14, 0) + 12 * (elements / 32 * 17) + elements / 32 * 33 + (elements + 6));
    CHECK(file.format == "mxfp4+mxfp8+fp8");
}

TEST_CASE("each quantizer's way of leaving modules alone") {
    struct Case {
        std::string opening;
        std::uint64_t each;
        const char* patterns;
        std::uint64_t packed;
    };
    const std::string tiles = R"({"quant_method": "fp8", "weight_block_size": [128, 128], "modules_to_not_convert": [)";
    const std::string modelopt = R"({"quant_algo": "FP8", "exclude_modules": [)";
    const std::string quark = R"({"quant_method": "quark", "global_quant_config": {"weight": {"dtype": "fp8_e4m3",
        "qscheme": "per_channel"}}, "exclude": [)";
    const std::string bnb = R"({"quant_method": "bitsandbytes", "load_in_8bit": true, "llm_int8_skip_modules": [)";
    const Case cases[] = {{tiles, elements + 16, R"("gate", "model.layers.0.mlp.gate", "lm_head")", 14},
                          {tiles, elements + 16, R"("self_attn")", 6},
                          {tiles, elements + 16, R"("model.layers.0.")", 7},
                          {tiles, elements + 16, R"("model.layers.*.mlp")", 8},
                          {tiles, elements + 16, R"("model.layers.*.mlp.gate")", 14},
                          {modelopt, elements + 8, R"("lm_head", "model.layers.1*")", 7},
                          {modelopt, elements + 8, R"("model.layers.1*")", 8},
                          {modelopt, elements + 8, R"("model.layers.lm_head")", 14},
                          {modelopt, elements + 8, R"("lm_head", "*.self_attn.[!q]_proj")", 8},
                          {quark, elements + side * 4, R"("lm_head", "model.layers.0.mlp", "*down_proj")", 12},
                          {quark, elements + side * 4, R"("*down_proj")", 13},
                          {bnb, elements + side * 4 + 1, R"("lm_head", "model.layers.1.mlp")", 11},
                          {bnb, elements + side * 4 + 1, R"("model.layers.1.mlp")", 12}};
    for (const Case& c : cases) {
        CAPTURE(c.opening + c.patterns);
        CHECK(loaded(declared(c.opening + c.patterns + "]}")) == with_packed(c.packed, c.each));
    }
}

TEST_CASE("GPTQ's dynamic takes the first pattern in the file that matches") {
    constexpr std::uint64_t four_bits = elements / 2 + groups_of_128 * 5 / 2 + side * 4;
    constexpr std::uint64_t eight_bits = elements + groups_of_128 * 3 + side * 4;
    const std::string skip = R"("-:.*attn.*": {})";
    const std::string widen = R"("+:.*layers\\.1\\..*": {"bits": 8})";
    const auto with = [](const std::string& first, const std::string& second) {
        return loaded(declared(R"({"quant_method": "gptq", "bits": 4, "dynamic": {"lm_head": {}, )" + first + "," +
                               second + "}}"));
    };
    CHECK(with(skip, widen) == with_packed(6, 0) + 3 * four_bits + 3 * eight_bits);
    CHECK(loaded(declared(R"({"quant_method": "awq", "dynamic": {)" + skip + "}}")) ==
          with_packed(6, four_bits - side * 4));
    CHECK(with(widen, skip) == with_packed(10, 0) + 3 * four_bits + 7 * eight_bits);
    CHECK(
        loaded(declared(
            R"({"quant_method": "gptq", "modules_in_block_to_quantize": [["mlp.up_proj"], ["self_attn.o_proj"]]})")) ==
        with_packed(4, four_bits));
}

TEST_CASE("AutoRound's blocks and exceptions, and Quark's") {
    constexpr std::uint64_t four_bits = elements / 2 + groups_of_128 * 5 / 2;
    CHECK(loaded(declared(R"({"quant_method": "auto-round", "bits": 4, "block_name_to_quantize": "model.layers",
        "extra_config": {"self_attn.*": {"bits": 16}, "model.layers.0.self_attn.o_proj": {"bits": 8}, "lm_head": {}}})")) ==
          with_packed(8, 0) + 7 * four_bits + elements + groups_of_128 * 3);
    CHECK(loaded(declared(R"({"quant_method": "quark", "exclude": ["lm_head"],
        "global_quant_config": {"weight": {"dtype": "fp4", "qscheme": "per_group", "group_size": 32}},
        "layer_quant_config": {"*self_attn*": {"weight": {"dtype": "fp8_e4m3", "qscheme": "per_channel"}}}})")) ==
          with_packed(14, 0) + 6 * (elements / 32 * 17) + 8 * (elements + side * 4));
}

TEST_CASE("patterns are matched against the family's own module paths") {
    const auto experts_of = [](const std::string& family, const std::string& exclusions) {
        const ModelFile file = declared(R"({"quant_algo": "FP8", "ignore": [)" + exclusions + "]}", family);
        return value_of(file.weights.value_or(Weights{}).layers[0].experts);
    };
    const std::string gemma = R"(, "model_type": "gemma4_text", "enable_moe_block": true, "num_experts": 2,
        "top_k_experts": 1, "moe_intermediate_size": 256)";
    const std::string qwen =
        R"(, "model_type": "qwen3_moe", "num_experts": 2, "num_experts_per_tok": 1, "moe_intermediate_size": 256)";
    CHECK(experts_of(gemma, R"("model.layers.0.mlp*")") == 6 * (elements + 8));  // its experts are beside its MLP
    CHECK(experts_of(qwen, R"("model.layers.0.mlp*")") == 6 * plain);
    CHECK(experts_of(qwen, R"("model.layers.0.mlp.experts.1.*")") == 3 * plain + 3 * (elements + 8));
}

TEST_CASE("families with names of their own, as transformers and vLLM have them") {
    struct Case {
        std::string config;
        const char* module;
        std::uint64_t weights;
    };
    const std::string longcat = R"({"model_type": "longcat_flash", "num_layers": 2, "n_routed_experts": 16)";
    const Case cases[] = {
        {longcat, "model.layers.1.mlps.1.up_proj", std::uint64_t{6144} * 12288},
        {longcat, "model.layers.0.self_attn.1.q_a_proj", std::uint64_t{6144} * 1536},
        {R"({"model_type": "bailing_hybrid")", "model.layers.0.attention.f_proj", std::uint64_t{2560} * 32 * 128},
        {R"({"model_type": "pegasus")", "model.decoder.layers.0.encoder_attn.k_proj", std::uint64_t{1024} * 1024},
        {R"({"model_type": "baichuan", "hidden_size": 256, "intermediate_size": 256, "vocab_size": 256,
            "num_hidden_layers": 2, "num_attention_heads": 4)",
         "model.layers.1.self_attn.W_pack", 3 * elements}};
    for (const Case& c : cases) {
        CAPTURE(std::string(c.module));
        const ModelFile one = must(parse_model(c.config + R"(, "quantization_config": {"quant_algo": "MIXED_PRECISION",
            "quantized_layers": {")" + c.module +
                                               R"(": {"quant_algo": "FP8"}}}})"));
        CHECK(loaded(must(parse_model(c.config + "}"))) - loaded(one) == c.weights - 8);
    }
}

TEST_CASE("an encoder's layers and cross-attention have paths of their own") {
    const auto whisper_without = [](const std::string& names) {
        return loaded(must(
            parse_model(R"({"model_type": "whisper", "d_model": 256, "encoder_layers": 3, "decoder_layers": 2,
            "encoder_attention_heads": 4, "decoder_attention_heads": 4, "encoder_ffn_dim": 256, "decoder_ffn_dim": 256,
            "quantization_config": )" +
                        compressed(R"({"num_bits": 8, "type": "float"})", R"(, "ignore": [)" + names + "]") + "}")));
    };
    const std::uint64_t all = whisper_without("");
    CHECK(whisper_without(R"("model.encoder.layers.2.fc1")") == all + (elements - 6));
    CHECK(whisper_without(R"("re:.*encoder_attn")") == all + 8 * (elements - 6));
    CHECK(whisper_without(R"("re:model.encoder")") == all + 18 * (elements - 6));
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
    CHECK(loaded(declared(
              compressed(eight_bits, R"(, "ignore": ["lm_head", "model.layers.0.block_sparse_moe.experts.1.w2"])"),
              experts)) == all + (elements - 6));
}
