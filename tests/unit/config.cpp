// Reading config.json.
#include <kvsize/io.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

using namespace support;

namespace {

ModelFile llama_with(const std::string& keys) { return must(parse_model(llama_config(keys))); }

Bytes cache_at_8k(const ModelFile& file) { return must(cache_layout(file.model)).bytes(Tokens{8192}); }

std::uint64_t parameters_of(const ModelFile& file) { return file.parameters.value_or(ParameterCount{}).total; }

}  // namespace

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

TEST_CASE("sizes alone do not settle an unknown family's cache") {
    check_refused(parse_model(R"({"model_type": "brand_new", "hidden_size": 64, "vocab_size": 4, "num_hidden_layers": 2,
                                  "num_attention_heads": 2})"),
                  "only sizes");
}

TEST_CASE("an unknown family gets its cache only if every key is understood") {
    const ModelFile file = llama_with(R"("model_type": "brand_new")");
    CHECK(file.cache_inferred);
    CHECK(cache_at_8k(file) == 1_GiB);
    CHECK_FALSE(file.parameters);
    CHECK_FALSE(file.weights);
    CHECK_FALSE(llama_with("\"bias\": false").cache_inferred);
    check_refused(parse_model(llama_config(R"("model_type": "brand_new", "loops": 4, "kv_reuse": 2)")),
                  "keys 'kv_reuse', 'loops'");
    check_refused(parse_model(llama_config(R"("model_type": "brand_new", "sliding_window": 64)")),
                  "which layers slide");
    check_refused(parse_model(llama_config(R"("model_type": "brand_new", "architectures": ["NewForMaskedLM"])")),
                  "an encoder");
}

TEST_CASE("another family's rules give a cache, but no parameters or weights") {
    const std::string config = llama_config(R"("model_type": "brand_new", "num_routed": 64)");
    check_refused(parse_model(config), "--as FAMILY");
    const ModelFile file = must(parse_model(config, {"Llama"}));
    CHECK(cache_at_8k(file) == 1_GiB);
    CHECK_FALSE(file.parameters);
    CHECK_FALSE(file.weights);
    CHECK_FALSE(file.weigh(bf16));
    CHECK(must(parse_model(llama_config(), {"llama"})).weights);
    check_refused(parse_model(R"({"model_type": "brand_new", "d_model": 64})", {"llama"}), "hidden_size is missing");
    check_refused(parse_model(config, {"alpaca"}), "'alpaca'");
}

TEST_CASE("a wrapper needs no row, however it nests its language model") {
    const std::string llama = llama_config();
    for (const std::string& inner : {R"("text_config": )" + llama, R"("llm_config": )" + llama, R"("brain": )" + llama,
                                     R"("thinker_config": {"text_config": )" + llama + "}"}) {
        const ModelFile file = must(parse_model(R"({"model_type": "brand_new", )" + inner + "}"));
        CHECK(cache_at_8k(file) == 1_GiB);
        CHECK(file.parameters.value_or(ParameterCount{}).text == 8'030'261'248);
        CHECK_FALSE(file.parameters.value_or(ParameterCount{}).complete);
    }
}

TEST_CASE("a known class names the family where the model_type does not") {
    CHECK(parameters_of(llama_with(R"("model_type": null, "architectures": ["LlamaForCausalLM"])")) == 8'030'261'248);
}

TEST_CASE("a list of windows in params.json repeats through the layers") {
    const std::string params = R"({"dim": 4096, "n_layers": 32, "hidden_dim": 14336, "n_heads": 32, "n_kv_heads": 8, )";
    CHECK(cache_at_8k(must(parse_model(params + R"("sliding_window": [null, 1024, 1024, 1024]})"))) == 352_MiB);
    check_refused(parse_model(params + R"("sliding_window": [512, 1024]})"), "sliding_window must be");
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
        {llama_config("\"x\": [" + std::string(500'001, ',')), "500,000 values"}};
    for (const auto& [text, words] : cases) check_refused(parse_model(text), words);
    check_refused(load_model("no/such/config.json"), "no/such/config.json: cannot open");
}

TEST_CASE("text from a file is made safe to show") {
    CHECK(printable("a\x1B[2Jb\xC2\x9B\xE2\x80\xAE\xE2\x80\xAC caf\xC3\xA9 \xFF") ==
          "a?[2Jb??? caf\xC3\xA9 \xEF\xBF\xBD");
}
