// What `kvsize llama.cpp` makes of the files and the variables beside a model.
#include <calculator.hpp>
#include <nlohmann/json.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

using namespace support;
using calculator::Words;
using Json = nlohmann::json;

namespace {

calculator::Reply reply_to(Words words, const Words& more = {}) {
    words.insert(words.end(), more.begin(), more.end());
    words.emplace_back("--json");
    return calculator::run(words);
}

Json answer_to(const Words& words, const Words& more = {}) {
    const calculator::Reply reply = reply_to(words, more);
    REQUIRE_MESSAGE(reply.status != calculator::Status::bad_input, reply.text);
    return Json::parse(reply.text);
}

std::int64_t growth(const Json& before, const Json& after, std::size_t device, const char* key) {
    return after["devices"][device][key].get<std::int64_t>() - before["devices"][device][key].get<std::int64_t>();
}

bool says(const std::string& text, const char* words) { return text.find(words) != std::string::npos; }

// Rank 8, on both layers' queries.
Gguf adapter_for(const std::string& architecture) {
    Gguf gguf(architecture);
    gguf.text("general.type", "adapter").text("adapter.type", "lora");
    for (const std::string block : {"blk.0", "blk.1"}) {
        gguf.tensor(block + ".attn_q.weight.lora_a", {256, 8}, 1, 4096);
        gguf.tensor(block + ".attn_q.weight.lora_b", {8, 256}, 1, 4096);
    }
    return gguf;
}

}  // namespace

TEST_CASE("llama.cpp: an adapter's tensors follow those that they adapt") {
    const TemporaryFolder folder;
    const Words line = {"llama.cpp", "-m", folder.write("model.gguf", small_gguf().file()).string(), "--gpu", "8GiB"};
    const std::string adapter = folder.write("adapter.gguf", adapter_for("llama").file()).string();
    const Json alone = answer_to(line, {"-ngl", "2"});
    const Json adapted = answer_to(line, {"-ngl", "2", "--lora", adapter, "--lora-scaled", adapter + ":0"});
    CHECK(growth(alone, adapted, 0, "weight_bytes") == 2 * 8192);
    CHECK(growth(alone, adapted, 1, "weight_bytes") == 2 * 8192);

    const Json moved = answer_to(line, {"-ot", "attn_q=CPU"});
    CHECK(growth(moved, answer_to(line, {"-ot", "attn_q=CPU", "--lora", adapter}), 0, "weight_bytes") == 2 * 8192);
    const std::string foreign = folder.write("foreign.gguf", adapter_for("qwen3").file()).string();
    CHECK(answer_to(line, {"--lora", foreign})["engine"]["starts"] == false);
    CHECK(says(reply_to(line, {"--lora", line[2]}).text, "not a LoRA adapter"));
}

TEST_CASE("llama.cpp: a projector has a buffer of its own") {
    const TemporaryFolder folder;
    Gguf gguf("clip");
    gguf.text("clip.projector_type", "qwen3vl_merger").number("clip.vision.embedding_length", 1000);
    gguf.number("clip.vision.feed_forward_length", 4000).matrix("mm.0", 256, 256);
    const std::string projector = folder.write("mmproj.gguf", gguf.file()).string();
    const Words line = {"llama.cpp", "-m", "qwen3-0.6b", "-c", "4096", "-ngl", "99", "--gpu", "8GiB,8GiB"};
    const Json alone = answer_to(line);
    const Json seeing = answer_to(line, {"--mmproj", projector, "-mmdev", "CUDA1"});
    CHECK(growth(alone, seeing, 2, "weight_bytes") == 2 * 256 * 256);
    // llama.cpp reserves for 46 x 46 tokens of four patches, or for fewer if it is told to take fewer.
    CHECK(growth(alone, seeing, 2, "reserve_bytes") == 4 * 8464 * (4000 + 3 * 1000));
    const Json smaller = answer_to(line, {"--mmproj", projector, "--image-max-tokens", "1024"});
    CHECK(growth(alone, smaller, 1, "reserve_bytes") == 4 * 4096 * (4000 + 3 * 1000));

    // For this one it reserves for 16 x 16 tokens, whatever the size that the file gives for an image.
    Gguf other("clip");
    other.text("clip.projector_type", "minimax_m3").number("clip.vision.embedding_length", 1000);
    other.number("clip.vision.feed_forward_length", 4000).number("clip.vision.image_size", 2016).matrix("mm.0", 8, 8);
    const Json small = answer_to(line, {"--mmproj", folder.write("other.gguf", other.file()).string()});
    CHECK(growth(alone, small, 1, "reserve_bytes") == 4 * 1024 * (4000 + 3 * 1000));
}

TEST_CASE("llama.cpp: a draft can be a file of MTP layers alone, or an assistant that shares the cache") {
    const TemporaryFolder folder;
    const Words line = {"llama.cpp", "-m", folder.write("model.gguf", small_gguf().file()).string(), "-c", "4096"};
    const Json alone = answer_to(line);
    constexpr std::int64_t layer = 1024 + 2 * 256 * (256 + 128 + 512);
    constexpr std::int64_t embedding = std::int64_t{2} * 256 * 100;

    Gguf module = gguf_metadata("glm4moe", 3);
    add_gguf_layer(module.number(".nextn_predict_layers", 1).matrix("token_embd", 256, 100), 2);
    const Json drafted = answer_to(line, {"-md", folder.write("mtp.gguf", module.file()).string()});
    CHECK(growth(alone, drafted, 0, "weight_bytes") == layer + embedding);
    CHECK(growth(alone, drafted, 0, "cache_bytes") == 4096 * 2 * 128 * 2);

    Gguf assistant = gguf_metadata("gemma4-assistant", 1);
    assistant.number(".nextn_predict_layers", 1).matrix("token_embd", 256, 100);
    const std::string path = folder.write("assistant.gguf", add_gguf_layer(assistant, 0).file()).string();
    const Json assisted = answer_to(line, {"-md", path, "--spec-type", "draft-mtp"});
    CHECK(assisted["engine"]["starts"] == true);
    CHECK(growth(alone, assisted, 0, "weight_bytes") == layer + embedding);
    CHECK(growth(alone, assisted, 0, "cache_bytes") == 0);

    Gguf head = gguf_metadata("dflash", 1);
    head.words("tokenizer.ggml.tokens", 100).matrix("fc", 768, 256);
    const Json blocks = answer_to(line, {"-md", folder.write("dflash.gguf", add_gguf_layer(head, 0).file()).string()});
    CHECK(growth(alone, blocks, 0, "weight_bytes") == layer + std::int64_t{2} * 768 * 256);
    CHECK(growth(alone, blocks, 0, "cache_bytes") == 4096 * 2 * 128 * 2);
}

TEST_CASE("llama.cpp: -ot before a download moves what the same flags would") {
    const Words line = {"llama.cpp", "-m", "qwen3-30b-a3b", "--weights", "Q4_K_M", "-c", "8192",
                        "-ngl",      "99", "--gpu",         "24GiB"};
    const Json by_count = answer_to(line, {"--n-cpu-moe", "10"});
    CHECK(growth(by_count, answer_to(line, {"-ot", R"(blk\.[0-9]\.ffn_.*_exps=CPU)"}), 1, "weight_bytes") == 0);
    CHECK(says(reply_to(line, {"-ot", "exps=CUDA1"}).text, "not among the cards"));
    CHECK(says(reply_to(line, {"-ot", "[0-9]{1,2}=CPU"}).text, "every comma"));
    CHECK(says(reply_to(line, {"-ot", "(exps=CPU"}).text, "pattern"));
}

TEST_CASE("llama.cpp: a whole line, with its variables") {
    const Json answer = answer_to(
        {"LLAMA_ARG_CTX_SIZE=8192", "CUDA_VISIBLE_DEVICES=1", "./llama-cli", "-m", "qwen3-0.6b", "--gpu", "8GiB,8GiB"});
    CHECK(answer["engine"]["n_ctx"] == 8192);
    CHECK(answer["engine"]["output_bytes"] == 4 * 151'936);  // one slot
    CHECK(answer["devices"][1]["weight_bytes"] == 0);
    CHECK(answer["devices"][2]["cache_bytes"] == 8192 * 28 * 2 * 1024 * 2);
    CHECK(says(answer["notes"].dump(), "LLAMA_ARG_CTX_SIZE"));

    const Words line = {"llama-server", "-m", "qwen3-0.6b"};
    CHECK(says(answer_to(line, {"-c", "32k"})["notes"].dump(), "reads -c 32k as 32"));
    CHECK(answer_to(line, {"-np", "3"})["engine"]["n_ctx"] == 3 * 40'960);
    CHECK(answer_to(line, {"--kv-unified-per-slot", "1024"})["engine"]["n_ctx"] == 4 * 1024);
    CHECK(answer_to(line, {"--draft-max", "16"})["engine"]["starts"] == false);
}
