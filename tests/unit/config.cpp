// Reading config.json.
#include <fstream>
#include <kvsize/io.hpp>
#include <set>

#include "support/checks.hpp"
#include "support/files.hpp"

using namespace support;

namespace {

ModelFile llama_with(const std::string& keys) { return must(parse_model(llama_config(keys))); }

Bytes cache_at_8k(const ModelFile& file) { return must(cache_layout(file.model)).bytes(Tokens{8192}); }

std::uint64_t parameters_of(const ModelFile& file) { return file.parameters.value_or(ParameterCount{}).total; }

}  // namespace

TEST_CASE("every family gives what transformers builds") {
    std::set<std::string> tested{"exaone",  "internlm2",    "qwen",
                                 "chatglm", "nemotron-nas", "kimi_k3"};  // in the next case
    std::ifstream rows(TESTS_DIRECTORY "/families.tsv");
    for (std::string line; std::getline(rows, line);) {
        if (line[0] == '#') continue;
        CAPTURE(line);
        const auto columns = detail::split(line, '\t');
        const ModelFile file = must(parse_model(columns[2]));
        const transformers::Allocation cache = must(transformers::allocate(file.model, {Tokens{5000}}));
        CHECK(std::to_string(parameters_of(file)) == columns[0]);
        CHECK(std::to_string(value_of(cache.kv + cache.state)) == columns[1]);
        tested.insert(file.model.family);
    }
    for (const std::string_view family : family_names()) CHECK_MESSAGE(tested.count(std::string(family)) == 1, family);
}

TEST_CASE("families that bring their own code") {
    constexpr std::uint64_t llama = 8'030'261'248;
    CHECK(parameters_of(llama_with(R"("model_type": "exaone", "num_layers": 32, "num_hidden_layers": null)")) == llama);
    CHECK(parameters_of(llama_with(R"("model_type": "internlm2", "bias": false)")) == llama);
    // Qwen's intermediate_size counts both halves of the gate; K and V have every head, and Q, K and V a bias.
    CHECK(parameters_of(llama_with(R"("model_type": "qwen", "intermediate_size": 28672, "kv_channels": 128)")) ==
          llama + std::uint64_t{32} * (2 * 3072 * 4096 + 3 * 4096));
    // transformers builds 9,399,951,360 from the same model's converted config.
    CHECK(parameters_of(must(parse_model(
              R"({"model_type": "chatglm", "hidden_size": 4096, "ffn_hidden_size": 13696, "kv_channels": 128,
        "num_layers": 40, "num_attention_heads": 32, "multi_query_attention": true, "multi_query_group_num": 2,
        "padded_vocab_size": 151552, "add_qkv_bias": true})"))) == 9'399'951'360);

    // One of Llama's layers, and one MLP with its norm; 5.25 x 2/3 x 4096 is 14336.
    const ModelFile pruned = llama_with(R"("model_type": "nemotron-nas", "num_hidden_layers": 2, "block_configs": [
        {"attention": {"n_heads_in_group": 4}, "ffn": {"ffn_mult": 5.25}}, {"attention": {"no_op": true}, "ffn": {"ffn_mult": 5.25}}])");
    CHECK(parameters_of(pruned) == llama - std::uint64_t{31} * 218'112'000 + std::uint64_t{3} * 4096 * 14336 + 4096);
    CHECK(cache_at_8k(pruned) == 32_MiB);

    const ModelFile kimi =
        must(parse_model(R"({"model_type": "kimi_k3", "text_config": {"hidden_size": 64, "vocab_size": 64,
        "num_hidden_layers": 2, "num_attention_heads": 4, "linear_attn_config": {"full_attn_layers": [2], "kda_layers": [1], "num_heads": 4}}})"));
    CHECK(cache_at_8k(kimi) == Bytes{8192 * 576 * 2 + 3 * 1536 * 2 + 4 * 128 * 128 * 4});
    CHECK_FALSE(kimi.weights);
}

TEST_CASE("a config as people save it reads like a clean one") {
    const std::string variants[] = {
        "\xEF\xBB\xBF" + llama_config(), "\r\n" + llama_config() + "\r\n",
        llama_config(R"("head_dim": null, "hidden_size": 4096.0)"),
        llama_config(R"("limit": [-Infinity, Infinity], "loss": NaN, "note": "NaN \" [[[")")};
    for (const std::string& text : variants) CHECK(cache_at_8k(must(parse_model(text))) == 1_GiB);
}

TEST_CASE("keys that change sizes are honoured") {
    CHECK(cache_at_8k(llama_with(R"("model_type": "qwen2", "sliding_window": 1024, "max_window_layers": 16)")) ==
          1_GiB);
    CHECK(
        cache_at_8k(llama_with(
            R"("model_type": "qwen2", "sliding_window": 1024, "max_window_layers": 16, "use_sliding_window": true)")) ==
        576_MiB);
    CHECK(cache_at_8k(llama_with(R"("model_type": "mistral")")) == 512_MiB);
    CHECK(cache_at_8k(llama_with(R"("model_type": "mistral", "sliding_window": null)")) == 1_GiB);
    CHECK(cache_at_8k(llama_with(
              R"("model_type": "exaone4", "sliding_window": 1024, "sliding_window_pattern": "LLLG")")) == 352_MiB);
    CHECK(cache_at_8k(llama_with(R"("per_layer_config": {"05": {"head_dim": 256}})")) == 1056_MiB);
    CHECK(parameters_of(llama_with(R"("tie_word_embeddings": true)")) == 8'030'261'248 - std::uint64_t{128'256} * 4096);
    CHECK(llama_with(R"("rope_scaling": {"type": "yarn", "factor": 4, "original_max_position_embeddings": 1000})")
              .model.extended_context == Tokens{4000});
}

TEST_CASE("mistral3 is untied unless it says otherwise") {
    CHECK_FALSE(must(parse_model(R"({"model_type": "mistral3", "text_config": {}, "vision_config": {}})"))
                    .model.has(Trait::tied_embeddings));
}

TEST_CASE("a tower that is not modelled makes the weights incomplete") {
    const ModelFile file = must(parse_model(R"({"model_type": "gemma3n", "text_config": {}, "vision_config": {}})"));
    CHECK_FALSE(file.parameters.value_or(ParameterCount{}).complete);
    CHECK_FALSE(file.weights.value_or(Weights{}).complete);
}

TEST_CASE("an unknown family is read only at the user's word") {
    const std::string config = llama_config(R"("model_type": "brand_new")");
    check_refused(parse_model(config), "--as FAMILY");
    CHECK(cache_at_8k(must(parse_model(config, {"Llama"}))) == 1_GiB);
    check_refused(parse_model(R"({"model_type": "brand_new", "d_model": 64})", {"llama"}), "hidden_size is missing");
    check_refused(parse_model(config, {"alpaca"}), "'alpaca'");
}

TEST_CASE("a bad config is refused by key and cause") {
    const std::pair<std::string, const char*> cases[] = {
        {"", "empty"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
        {"\n<!DOCTYPE html>", "web page"},
        {std::string("\xFF\xFE{\0", 4), "UTF-16"},
        {"PK\x03\x04", "zip"},
        {"```json\n{}\n```", "Markdown"},
        {"[1]", "not an object"},
        {llama_config().substr(0, 120), "line 2"},
        {R"({"peft_type": "LORA"})", "LoRA"},
        {R"({"tokenizer_class": "x"})", "no model_type"},
        {llama_config(R"("num_key_value_heads": 5)"), "num_key_value_heads (5) does not divide"},
        {llama_config(R"("num_key_value_heads": 0)"), "num_key_value_heads must be"},
        {llama_config(R"("hidden_size": 4096.5)"), "hidden_size must be"},
        {llama_config(R"("hidden_size": "4096")"), "the text '4096'"},
        {llama_config(R"("num_hidden_layers": 4294967328)"), "num_hidden_layers must be a whole number from 1 to 512"},
        {llama_config(R"("tie_word_embeddings": "no")"), "true or false"},
        {llama_config(R"("layer_types": ["full_attention"])"), "1 entries for 32 layers"},
        {llama_config(R"("num_hidden_layers": 1, "layer_types": ["novel_attention"])"), "novel_attention"},
        {llama_config(R"("num_hidden_layers": 1, "layer_types": ["linear_attention"])"), "not a layer type of llama"},
        {llama_config(R"("num_hidden_layers": 1, "layer_types": ["sliding_attention"])"), "sliding_window is unset"},
        {llama_config("\"x\": " + std::string(100, '[')), "64 levels"},
        {llama_config("\"x\": [" + std::string(2'000'001, ',')), "2,000,000 values"}};
    for (const auto& [text, words] : cases) check_refused(parse_model(text), words);
    check_refused(load_model("no/such/config.json"), "no/such/config.json: cannot open");
}

TEST_CASE("text from a file is made safe to show") {
    CHECK(printable("a\x1B[2Jb\xC2\x9B\xE2\x80\xAE\xE2\x80\xAC caf\xC3\xA9 \xFF") ==
          "a?[2Jb??? caf\xC3\xA9 \xEF\xBF\xBD");
}
