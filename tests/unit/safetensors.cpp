// Reading safetensors files, model folders and other Files.
#include <kvsize/io.hpp>
#include <map>

#ifndef _WIN32
#include <sys/stat.h>
#endif

#include "support/checks.hpp"
#include "support/files.hpp"

using namespace support;

namespace {

// One layer, 8 wide. Its matrices are 8 x 8, and its tables 10 x 8.
std::string tiny_config(const std::string& more = R"("tie_word_embeddings": false)") {
    return llama_config(R"("num_hidden_layers": 1, "hidden_size": 8, "intermediate_size": 8, "vocab_size": 10,
                           "num_attention_heads": 1, "num_key_value_heads": 1, )" +
                        more);
}

struct Part {
    const char* name;
    const char* shape;
    std::uint64_t bytes;
};

constexpr Part embedding{"model.embed_tokens", "10,8", 160};
constexpr Part head{"lm_head", "10,8", 160};
constexpr Part fused_qkv{"model.layers.0.self_attn.qkv_proj", "32,8", 512};
constexpr Part mlp_up{"model.layers.0.mlp.gate_up_proj", "16,8", 256};
constexpr Part mlp_down{"model.layers.0.mlp.down_proj", "8,8", 128};
constexpr Part norms{"model.layers.0.input_layernorm", "16", 32};
constexpr Bytes all_parts{1248};
constexpr Bytes by_config = all_parts + Bytes{16};  // with the final norm

std::string file_of(std::initializer_list<Part> parts) {
    Safetensors file;
    for (const Part& part : parts) file.tensor(std::string(part.name) + ".weight", "BF16", part.shape, part.bytes);
    return file.file();
}

Safetensors first_shard() {
    return Safetensors()
        .tensor("model.embed_tokens.weight", "BF16", "10,8", 160)
        .tensor("model.layers.0.self_attn.k_proj.weight", "U8", "8,8", 64);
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
    folder.write("config.json", tiny_config(keys));
    folder.write("model-00001-of-00002.safetensors", first_shard().file());
    folder.write("model-00002-of-00002.safetensors", second_shard().file());
}

class FilesInMemory : public Files {
public:
    std::map<std::string, std::string> contents;
    std::uint64_t furthest_read = 0;
    std::string unreadable;

    Loaded<std::vector<Entry>> list() override {
        std::vector<Entry> entries;
        for (const auto& [name, bytes] : contents) entries.push_back({name, bytes.size()});
        return entries;
    }

    Loaded<std::string> read(const std::string& name, std::uint64_t offset, std::size_t count) override {
        if (name == unreadable) return LoadError{"the line is down"};
        furthest_read = std::max(furthest_read, offset + count);
        return contents.at(name).substr(static_cast<std::size_t>(offset), count);
    }
};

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

TEST_CASE("safetensors: a draft layer that is kept apart follows the model's layers, for engines that speculate") {
    for (const char* experts : {"mtp.layers.0.mlp.experts.0.up_proj", "model.mtp.0.ffn.experts.0.w1"}) {
        FilesInMemory files;
        files.contents["config.json"] = tiny_config(R"("model_type": "mimo", "num_nextn_predict_layers": 1)");
        files.contents["model.safetensors"] =
            file_of({embedding, head, fused_qkv, mlp_up, mlp_down, norms, {experts, "8,8", 128}, {"mtp.fc", "8", 16}});
        const Weights weights = must(load_model(files)).weights.value_or(Weights{});
        CHECK(weights.loaded() == all_parts);
        CHECK(weights.layers[1].experts == Bytes{128});
        CHECK(weights.layers[1].replicated == Bytes{16});
    }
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
    const std::pair<std::string, std::string> cases[] = {
        {file_of({embedding, head}), "lack layer 0"},
        {file_of({embedding, head, mlp_up, mlp_down, norms}), "lack the attention of layer 0"},
        {file_of({embedding, head, fused_qkv, norms}), "lack the MLP of layer 0"},
        {file_of({embedding, head, fused_qkv, mlp_down, norms}), "lack part of layer 0"},
        {file_of({head, fused_qkv, mlp_up, mlp_down, norms}), "lack the embedding"},
        {file_of({embedding, fused_qkv, mlp_up, mlp_down, norms}), "lack the output head"}};
    for (const auto& c : cases) {
        CAPTURE(c.second);
        FilesInMemory files;
        files.contents = {{"config.json", tiny_config()}, {"model.safetensors", c.first}};
        const ModelFile file = must(load_model(files));
        CHECK(file.weights.value_or(Weights{}).loaded() == by_config);
        CHECK(file.weight_notes.back().find(c.second) != std::string::npos);
    }
}

TEST_CASE("safetensors: a quantized layer that is partly there is not taken for the whole") {
    const auto load = [](const char* declared_bits, int matrices_in_last_layer) {
        Safetensors file;
        file.tensor("model.embed_tokens.weight", "BF16", "10,256", 5120);
        const char* const matrices[] = {"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.o_proj",
                                        "mlp.gate_proj",    "mlp.up_proj",      "mlp.down_proj"};
        for (int i = 0; i < 7 + matrices_in_last_layer; ++i) {
            const std::string module = "model.layers." + std::to_string(i / 7) + "." + matrices[i % 7];
            file.tensor(module + ".qweight", "I32", "256,32", 32768);
        }
        FilesInMemory files;
        files.contents["model.safetensors"] = file.file();
        files.contents["config.json"] = llama_config(std::string(R"("num_hidden_layers": 2, "hidden_size": 256,
            "intermediate_size": 256, "vocab_size": 10, "num_attention_heads": 1, "num_key_value_heads": 1,
            "tie_word_embeddings": true, "quantization_config": {"quant_method": "awq", "bits": )") +
                                                     declared_bits + "}");
        return must(load_model(files));
    };
    CHECK(load("4", 5).weight_notes.at(0).find("lack part of layer 1") != std::string::npos);
    CHECK(load("4", 7).weight_notes.empty());
    // Files are believed over a config that misdescribes them.
    CHECK(load("8", 7).weights.value_or(Weights{}).loaded() == Bytes{5120 + 14 * 32768});
}

TEST_CASE("safetensors: each of LongCat's blocks is two layers") {
    Safetensors file;
    file.tensor("model.embed_tokens.weight", "BF16", "10,8", 160).tensor("lm_head.weight", "BF16", "10,8", 160);
    file.tensor("model.layers.0.mlp.experts.0.up_proj.weight", "BF16", "24,8", 384);
    for (const std::string half : {"0", "1"}) {
        file.tensor("model.layers.0.self_attn." + half + ".o_proj.weight", "BF16", "64,8", 1024);
        file.tensor("model.layers.0.mlps." + half + ".up_proj.weight", "BF16", "24,8", 384);
    }
    FilesInMemory files;
    files.contents["model.safetensors"] = file.file();
    files.contents["config.json"] =
        R"({"model_type": "longcat_flash", "num_layers": 1, "hidden_size": 8, "vocab_size": 10,
        "num_attention_heads": 1, "q_lora_rank": 8, "kv_lora_rank": 8, "qk_nope_head_dim": 8, "qk_rope_head_dim": 2,
        "v_head_dim": 8, "ffn_hidden_size": 8, "expert_ffn_hidden_size": 8, "n_routed_experts": 1, "moe_topk": 1,
        "zero_expert_num": 0})";
    const Weights weights = must(load_model(files)).weights.value_or(Weights{});
    CHECK(weights.layers[0].total() == Bytes{384 + 1024 + 384});
    CHECK(weights.layers[1].total() == Bytes{1024 + 384});
}

TEST_CASE("safetensors: an encoder that is deeper than its decoder is loaded whole") {
    FilesInMemory files;
    files.contents["config.json"] = R"({"model_type": "whisper", "d_model": 8, "encoder_layers": 2, "decoder_layers": 1,
        "encoder_attention_heads": 1, "decoder_attention_heads": 1, "encoder_ffn_dim": 8, "decoder_ffn_dim": 8,
        "vocab_size": 10})";
    files.contents["model.safetensors"] = file_of({{"model.decoder.embed_tokens", "10,8", 160},
                                                   {"model.decoder.layers.0.self_attn.q_proj", "80,8", 1280},
                                                   {"model.decoder.layers.0.fc1", "16,8", 256},
                                                   {"model.encoder.layers.0.fc1", "16,8", 256},
                                                   {"model.encoder.layers.1.fc1", "16,8", 256}});
    const Weights weights = must(load_model(files)).weights.value_or(Weights{});
    CHECK(weights.towers == Bytes{512});
    CHECK(weights.unused == Bytes{0});
}

TEST_CASE("safetensors: ranks divide the modules that vLLM's models divide") {
    const std::pair<const char*, Role> cases[] = {
        {"model.layers.0.self_attn.W_pack.weight", Role::qkv},
        {"transformer.h.0.mlp.c_fc_0.weight", Role::mlp_gate},
        {"bert.encoder.layer.0.attention.self.key.weight", Role::key},
        {"layers.0.attn.wq_b.weight", Role::query_up},
        {"layers.0.attn.wo_a.weight", Role::attention_output},
        {"layers.0.attn.compressor.wkv.weight", Role::mixing},
        {"model.layers.3.moe.up_proj.weight", Role::expert_up},
        {"model.layers.3.block_sparse_moe.input_linear.weight", Role::expert_up},
        {"model.layers.3.block_sparse_moe.shared_experts.up_proj.weight", Role::mlp_up}};
    for (const auto& [name, role] : cases) CHECK(detail::identify_checkpoint_tensor(name).role == role);
}

TEST_CASE("safetensors: tensors of unknown names are not called missing") {
    FilesInMemory files;
    files.contents = {{"config.json", tiny_config()},
                      {"model.safetensors", file_of({{"net.everything", "700", 1400}})}};
    CHECK(must(load_model(files)).weights.value_or(Weights{}).loaded() == Bytes{1400});
}

TEST_CASE("safetensors: with no index, files that complete the model are summed, and copies are not") {
    const TemporaryFolder folder;
    folder.write("config.json", tiny_config());
    const auto main = folder.write("model.safetensors", file_of({embedding, head, fused_qkv, norms}));
    const auto mlp = folder.write("mlp.safetensors", file_of({mlp_up, mlp_down}));
    const auto copy = folder.write("model.fp16.safetensors", file_of({embedding, head, fused_qkv, norms}));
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
    folder.write("ends.safetensors", file_of({embedding, head}));
    for (const auto& path : {folder.path(), shard}) CHECK(must(load_model(path)).stored == all_parts);
    folder.write("model.safetensors.index.json", R"({"weight_map": {"a": "model-00001-of-00009.safetensors"}})");
    CHECK(must(load_model(folder.path())).stored == all_parts);
}

TEST_CASE("safetensors: a model of an unknown family still has its weights") {
    const TemporaryFolder folder;
    folder.write("config.json", R"({"model_type": "released_tomorrow"})");
    folder.write("model.safetensors", file_of({embedding, head, fused_qkv, mlp_up, mlp_down, norms}));
    const ModelFile file = must(load_model(folder.path()));
    CHECK(file.weights.value_or(Weights{}).loaded() == all_parts);
    CHECK(file.notes.at(0).find("released_tomorrow") != std::string::npos);
}

TEST_CASE("safetensors: an inferred cache must agree with the tensors") {
    const auto load = [](const char* keys, const char* shape, std::uint64_t size) {
        FilesInMemory files;
        files.contents = {
            {"config.json",
             R"({"model_type": "released_tomorrow", "hidden_act": "silu", "hidden_size": 8, "vocab_size": 4,
                               "num_hidden_layers": 1, "num_attention_heads": 2, "num_key_value_heads": 1})"},
            {"model.safetensors", Safetensors()
                                      .tensor(std::string("model.layers.0.self_attn.") + keys, "BF16", shape, size)
                                      .tensor("model.layers.0.self_attn.v_proj.weight", "BF16", "4,8", 64)
                                      .tensor("model.layers.0.mlp.up_proj.weight", "BF16", "128,8", 2048)
                                      .file()}};
        return must(load_model(files));
    };
    const ModelFile agreeing = load("k_proj.weight", "4,8", 64);
    CHECK(agreeing.cache_inferred);
    CHECK(agreeing.weights.value_or(Weights{}).loaded() == Bytes{2176});
    CHECK(load("k_proj.weight", "8,8", 128).model.depth() == 0);
    CHECK(load("kv_a_proj_with_mqa.weight", "4,8", 64).model.depth() == 0);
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
