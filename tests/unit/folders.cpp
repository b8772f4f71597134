// Finding a model in a folder, in other Files and in the Hugging Face cache.
#include "support/tiny_checkpoint.hpp"

#ifndef _WIN32
#include <sys/stat.h>
#endif

using namespace support;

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

TEST_CASE("safetensors: with no index, files that complete the model are summed, and copies are not") {
    const TemporaryFolder folder;
    folder.write("config.json", tiny_config());
    const auto main = folder.write("model.safetensors", file_of({embedding, lm_head, fused_qkv, norms}));
    const auto mlp = folder.write("mlp.safetensors", file_of({mlp_up, mlp_down}));
    const auto copy = folder.write("model.fp16.safetensors", file_of({embedding, lm_head, fused_qkv, norms}));
    folder.write("value_head.safetensors", file_of({{"v_head.summary", "8", 16}}));
    for (const auto& path : {folder.path(), main, mlp}) CHECK(must(load_model(path)).stored == all_parts);

    folder.write("vision.safetensors", file_of({{"vision_tower.patch", "8", 16}}));
    CHECK(weights_at(folder.path()).towers == Bytes{16});

    std::filesystem::rename(main, folder.path() / "other.safetensors");
    std::filesystem::rename(copy, folder.path() / "another.safetensors");
    check_refused(load_model(folder.path()), "several safetensors files");
}

TEST_CASE("safetensors: the index is honoured, unless it is another model's") {
    const TemporaryFolder folder;
    folder.write("config.json", tiny_config());
    folder.write("model-00001-of-00002.safetensors", file_of({fused_qkv, norms}));
    const auto shard = folder.write("model-00002-of-00002.safetensors", file_of({mlp_up, mlp_down}));
    folder.write("model.safetensors.index.json", R"({"weight_map": {"a": "model-00001-of-00002.safetensors",
        "b": "model-00002-of-00002.safetensors", "c": "ends.safetensors"}})");
    for (const auto& path : {folder.path(), shard}) {
        check_refused(load_model(path), "ends.safetensors: this file is missing");
    }
    folder.write("ends.safetensors", file_of({embedding, lm_head}));
    for (const auto& path : {folder.path(), shard}) CHECK(must(load_model(path)).stored == all_parts);
    folder.write("model.safetensors.index.json", R"({"weight_map": {"a": "model-00001-of-00009.safetensors"}})");
    CHECK(must(load_model(folder.path())).stored == all_parts);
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

TEST_CASE("a GGUF in a sub-folder is the model, and can be preferred to safetensors") {
    const TemporaryFolder folder;
    folder.write("config.json", tiny_config());
    folder.write("Q4_K_M/model.gguf", small_gguf().file());
    folder.write("imatrix.gguf", Gguf().file());
    CHECK(must(load_model(folder.path())).model.depth() == 2);
    write_model(folder);
    CHECK(must(load_model(folder.path())).model.depth() == 1);
    LoadOptions options;
    options.prefer_gguf = true;
    CHECK(must(load_model(folder.path(), options)).model.depth() == 2);
}

TEST_CASE("a GGUF is chosen by its tag as llama.cpp chooses it") {
    FilesInMemory files;
    files.contents = {{"m-BF16.gguf", "1"},
                      {"m.f16.gguf", "1"},
                      {"m-UD-Q4_K_XL.gguf", "1"},
                      {"mtp-m-Q4_K_M.gguf", "1"},
                      {"mmproj-Q4_K_M.gguf", "1"},
                      {"Q8_0/m-Q8_0-00001-of-00002.gguf", "12"},
                      {"Q8_0/m-Q8_0-00002-of-00002.gguf", "345"}};
    const std::vector<GgufModel> models = must(gguf_models(files));
    const auto chosen = [&](const char* tag) { return choose_gguf(models, tag).value_or(GgufModel{}); };
    CHECK(models.size() == 4);
    CHECK(chosen("F16").name == "m.f16.gguf");
    CHECK(chosen("q4_k_xl").name == "m-UD-Q4_K_XL.gguf");
    CHECK(chosen("Q4_K").name.empty());
    CHECK(chosen("").name == "Q8_0/m-Q8_0-00001-of-00002.gguf");
    CHECK(chosen("").size == Bytes{5});
}

TEST_CASE("other Files are read no further than their headers, and their errors are passed on") {
    FilesInMemory files;
    Gguf gguf = gguf_metadata("llama");
    gguf.words("tokenizer.ggml.tokens", 20'000).matrix("token_embd", 256, 20'000);
    add_gguf_layer(add_gguf_layer(gguf, 0), 1);
    files.contents = {{"m.gguf", gguf.file()}};
    CHECK(must(load_model(files, "m.gguf", {})).weights.value_or(Weights{}).embedding == Bytes{10'240'000});
    CHECK(files.furthest_read < gguf.header().size() + 65'536);
    files.unreadable = "m.gguf";
    check_refused(load_model(files), "m.gguf: the line is down");
}

#ifndef _WIN32
TEST_CASE("a named pipe in a folder is refused, and not waited for") {
    for (const char* name : {"model-00002-of-00002.safetensors", "config.json", "hf_quant_config.json"}) {
        const TemporaryFolder folder;
        write_model(folder);
        std::filesystem::remove(folder.path() / name);
        REQUIRE(mkfifo((folder.path() / name).c_str(), 0600) == 0);
        check_refused(load_model(folder.path()), std::string(name) + ": this is a named pipe");
    }
}
#endif

TEST_CASE("the Hugging Face cache: ids with no owner, revisions, and snapshots with no reference") {
    const TemporaryFolder cache;
    const auto older = cache.write("models--gpt2/snapshots/bb/config.json", "{}").parent_path();
    const auto newer = cache.write("models--gpt2/snapshots/aa/config.json", "{}").parent_path();
    std::filesystem::last_write_time(older, std::filesystem::last_write_time(newer) - std::chrono::hours(1));
    CHECK(find_in_hub_cache("GPT2", "", cache.path()) == newer);
    CHECK(find_in_hub_cache("gpt2", "bb", cache.path()) == older);
    CHECK_FALSE(find_in_hub_cache("gpt2", "v2", cache.path()));
    CHECK_FALSE(find_in_hub_cache("someone/gpt2", "", cache.path()));
    cache.write("models--gpt2/refs/main", "bb\n");
    CHECK(find_in_hub_cache("gpt2", "", cache.path()) == older);
}

TEST_CASE("a leading ~ and other variables are expanded in a variable, as huggingface_hub does") {
    std::map<std::string, std::string> set = {{"HOME", "/home/me"}, {"HF_HOME", "~/models"}, {"HF_HUB_CACHE", ""}};
    const auto variables = [&](const std::string& name) {
        return set.count(name) != 0 ? std::optional(set.at(name)) : std::nullopt;
    };
    CHECK(hub_cache_folder(variables) == "/home/me/models/hub");
    for (const char* written : {"$HOME/models/$UNSET", "${HOME}/models/$UNSET"}) {
        set["HF_HOME"] = written;
        CHECK(hub_cache_folder(variables) == "/home/me/models/$UNSET/hub");
    }
}
