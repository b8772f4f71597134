// What safetensors files hold, and whether that is a whole model.
#include "support/tiny_checkpoint.hpp"

using namespace support;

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
        files.contents["model.safetensors"] = file_of(
            {embedding, lm_head, fused_qkv, mlp_up, mlp_down, norms, {experts, "8,8", 128}, {"mtp.fc", "8", 16}});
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

TEST_CASE("safetensors: part of a model is not taken for the whole") {
    const std::pair<std::string, std::string> cases[] = {
        {file_of({embedding, lm_head}), "lack layer 0"},
        {file_of({embedding, lm_head, mlp_up, mlp_down, norms}), "lack the attention of layer 0"},
        {file_of({embedding, lm_head, fused_qkv, norms}), "lack the MLP of layer 0"},
        {file_of({embedding, lm_head, fused_qkv, mlp_down, norms}), "lack part of layer 0"},
        {file_of({lm_head, fused_qkv, mlp_up, mlp_down, norms}), "lack the embedding"},
        {file_of({embedding, fused_qkv, mlp_up, mlp_down, norms}), "lack the output head"}};
    for (const auto& c : cases) {
        CAPTURE(c.second);
        FilesInMemory files;
        files.contents = {{"config.json", tiny_config()}, {"model.safetensors", c.first}};
        const ModelFile file = must(load_model(files));
        CHECK(file.weights.value_or(Weights{}).loaded() == parts_by_config);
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

TEST_CASE("safetensors: a model of an unknown family still has its weights") {
    const TemporaryFolder folder;
    folder.write("config.json", R"({"model_type": "released_tomorrow"})");
    folder.write("model.safetensors", file_of({embedding, lm_head, fused_qkv, mlp_up, mlp_down, norms}));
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
