// Reading safetensors files and model folders.
#include <kvsize/io.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

using namespace support;

namespace {

Safetensors first_shard() {
    return Safetensors()
        .tensor("model.embed_tokens.weight", "BF16", "10,8", 160)
        .tensor("model.layers.0.self_attn.k_proj.weight", "F8_E4M3", "8,8", 64);
}

Safetensors second_shard() {
    Safetensors shard;
    shard.tensor("lm_head.weight", "BF16", "10,8", 160)
        .tensor("model.layers.0.mlp.experts.3.up_proj.weight", "F4", "8,8", 32);
    shard.tensor("model.layers.1.eh_proj.weight", "F32", "", 4).tensor("mtp.fc.weight", "I64", "1", 8);
    return shard.tensor("model.visual.blocks.7.attn.qkv.weight", "F16", "8", 16);
}

Weights weights_at(const std::filesystem::path& path) { return must(load_model(path)).weights.value_or(Weights{}); }

void write_model(const TemporaryFolder& folder, const std::string& keys = R"("tie_word_embeddings": false)") {
    folder.write("config.json", llama_config(R"("num_hidden_layers": 1, )" + keys));
    folder.write("model-00001-of-00002.safetensors", first_shard().file());
    folder.write("model-00002-of-00002.safetensors", second_shard().file());
}

}  // namespace

TEST_CASE("safetensors: draft layers are stored but not loaded") {
    const TemporaryFolder folder;
    write_model(folder);
    const Weights weights = weights_at(folder.path());
    CHECK(weights.stored() == Bytes{444});
    CHECK(weights.loaded() == Bytes{432});
    CHECK(weights.towers == Bytes{16});
    CHECK(weights.layers[0].key_value == Bytes{64});
    CHECK(weights.layers[0].experts == Bytes{32});
    CHECK(weights_at(folder.path() / "model-00002-of-00002.safetensors").stored() == Bytes{444});
}

TEST_CASE("safetensors: shards can be read in any order") {
    const TemporaryFolder folder;
    write_model(folder);
    std::size_t tasks = 0;
    LoadOptions options;
    options.run_tasks = [&](std::size_t count, const auto& task) {
        for (; count > 0; ++tasks) task(--count);
    };
    const Weights weights = must(load_model(folder.path(), options)).weights.value_or(Weights{});
    CHECK(tasks == 2);
    CHECK(weights.loaded() == Bytes{432});
    CHECK(weights.stored() == Bytes{444});
}

TEST_CASE("safetensors: a saved copy of a tied head is not loaded") {
    const TemporaryFolder folder;
    write_model(folder, R"("tie_word_embeddings": true)");
    CHECK(weights_at(folder.path()).loaded() == Bytes{272});
}

TEST_CASE("safetensors: a second copy of the model is not counted, and the index's total is not believed") {
    const TemporaryFolder folder;
    write_model(folder);
    folder.write("consolidated.safetensors", first_shard().file());
    CHECK(weights_at(folder.path()).stored() == Bytes{444});
    const auto index = folder.write("model.safetensors.index.json", R"({"metadata": {"total_size": 9}, "weight_map": {
        "a": "model-00001-of-00002.safetensors", "b": "model-00002-of-00002.safetensors"}})");
    CHECK(weights_at(folder.path()).stored() == Bytes{444});
    CHECK(weights_at(index).stored() == Bytes{444});
}

TEST_CASE("safetensors: a missing shard is named") {
    const TemporaryFolder folder;
    write_model(folder);
    std::filesystem::remove(folder.path() / "model-00002-of-00002.safetensors");
    check_refused(load_model(folder.path()), "model-00002-of-00002.safetensors: this shard is missing");
    folder.write("model.safetensors.index.json", R"({"weight_map": {"a": "../other.safetensors"}})");
    check_refused(load_model(folder.path()), "outside the folder");
}

TEST_CASE("safetensors: part of a model is not taken for the whole") {
    const TemporaryFolder folder;
    folder.write("config.json", llama_config());
    folder.write("value_head.safetensors", first_shard().file());
    CHECK(weights_at(folder.path()).loaded() == Bytes{16'060'522'496});
    CHECK(must(load_model(folder.path())).stored == Bytes{224});

    folder.write("config.json", llama_config(R"("num_hidden_layers": 1)"));
    const auto part = folder.write("model-a.safetensors", first_shard().file());
    folder.write("model-b.safetensors", second_shard().file());
    check_refused(load_model(folder.path()), "several safetensors files");
    folder.write("model.safetensors.index.json",
                 R"({"weight_map": {"a": "model-a.safetensors", "b": "model-b.safetensors"}})");
    CHECK(weights_at(part).stored() == Bytes{444});
}

TEST_CASE("safetensors: float32 is stored at 32 bits and loaded at 16") {
    const ModelFile file = must(parse_model(Safetensors()
                                                .tensor("wte.weight", "F32", "100", 400)
                                                .tensor("h.0.attn.bias", "U8", "4", 4)
                                                .tensor("position_ids", "I64", "1", 8)
                                                .file()));
    CHECK(file.weights.value_or(Weights{}).stored() == Bytes{412});
    CHECK(file.weights.value_or(Weights{}).loaded() == Bytes{208});
    CHECK(file.model.depth() == 0);
}

TEST_CASE("safetensors: a header without its data is answered, with a note") {
    CHECK(must(parse_model(first_shard().header())).weight_notes.size() == 1);
    CHECK(must(parse_model(first_shard().file())).weight_notes.empty());
}

TEST_CASE("safetensors: bad input is refused by tensor and cause") {
    const auto entry = [](const std::string& json) { return Safetensors::with_length(R"({"w": )" + json + "}"); };
    const std::pair<std::string, const char*> cases[] = {
        {first_shard().header().substr(0, 50), "truncated"},
        {little_endian<std::uint64_t>(100'000'001) + "{", "past the limit"},
        {Safetensors().tensor("w", "Q9", "1", 1).file(), "unknown tensor type 'Q9'"},
        {Safetensors().tensor("w", "F16", "3", 4).file(), "do not match"},
        {Safetensors().tensor("w", "F16", "-1", 2).file(), "'w' is malformed"},
        {Safetensors().tensor("base.q_proj.lora_A.weight", "F16", "1", 2).file(), "LoRA"},
        {first_shard().file() + "x", "more data"},
        {entry("3"), "malformed"},
        {entry(R"({"dtype": "U8"})"), "lacks"},
        {entry(R"({"dtype": "U8", "shape": [1], "data_offsets": [4, 5]})"), "gaps"},
        {entry(R"({"x": )" + std::string(100, '[')), "nested"},
        {entry("{,"), "invalid"}};
    for (const auto& [bytes, words] : cases) check_refused(parse_model(bytes), words);
}

TEST_CASE("a folder's one model is found, and anything else is refused") {
    const TemporaryFolder folder;
    check_refused(load_model(folder.path()), "has no config.json");
    folder.write("a.gguf", small_gguf().file());
    folder.write("mmproj-f16.gguf", Gguf("clip").file());
    CHECK(must(load_model(folder.path())).model.depth() == 2);
    folder.write("b.gguf", small_gguf().file());
    check_refused(load_model(folder.path()), "several GGUF models");
    folder.write("adapter_config.json", "{}");
    check_refused(load_model(folder.path()), "LoRA");
}
