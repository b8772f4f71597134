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
