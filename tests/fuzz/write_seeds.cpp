// Usage: write_seeds FOLDER
// Writes the fuzzers' first inputs into a folder for each kind, inside FOLDER.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "scripted_hub.hpp"
#include "support/files.hpp"

using namespace support;

namespace {

// A repository of these files, whose listing has a second page and whose first file is behind a redirect.
std::string hub_replies(const std::vector<std::pair<std::string, std::string>>& files) {
    std::string replies;
    const auto reply = [&](const std::string& head, const std::string& body) {
        replies += head + "\n\n" + body + fuzzing::reply_separator;
    };
    nlohmann::json listing = nlohmann::json::array();
    for (const auto& [name, bytes] : files) {
        listing.push_back({{"type", "file"}, {"path", name}, {"size", bytes.size()}});
    }
    reply("/revision/\n200", nlohmann::json{{"id", "owner/model"}, {"sha", std::string(40, 'a')}}.dump());
    reply("cursor\n200", listing.dump());
    reply("/tree/\n200\nlink:<http://hub.invalid/cursor>; rel=\"next\"", R"([{"type": "directory", "path": "a"}])");
    reply("store.invalid\n206\ncontent-range:bytes 0-9/" + std::to_string(files[0].second.size()), files[0].second);
    reply(files[0].first + "\n302\nlocation:http://store.invalid/blob", "");
    for (const auto& [name, bytes] : files) reply(name + "\n200", bytes);
    reply("/\n401\nx-error-code:GatedRepo\nratelimit:r=0;t=5", "");
    return replies;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    int count = 0;
    const auto write = [&](const char* reader, const std::string& bytes) {
        const auto folder = std::filesystem::path(argv[1]) / reader;
        std::filesystem::create_directories(folder);
        std::ofstream(folder / ("seed" + std::to_string(++count)), std::ios::binary) << bytes;
    };

    std::ifstream rows(TESTS_DIRECTORY "/recorded/transformers.jsonl");
    for (std::string line; std::getline(rows, line);) write("config", nlohmann::json::parse(line)["config"].dump());
    for (
        const char* quantization :
        {R"({"quant_method": "gptq", "bits": 4, "group_size": 128, "modules_to_not_convert": ["model.layers.0.", "self_attn"]})",
         R"({"quant_method": "fp8", "weight_block_size": [128, 128], "ignore": ["re:.*layers\\.[0-3]\\.mlp\\.(gate|up)_proj$"]})",
         R"({"quant_method": "compressed-tensors", "config_groups": {"g": {"targets": ["Linear"], "weights": {"num_bits": 4, "group_size": 16}}}})",
         R"({"quant_algo": "MIXED_PRECISION", "quantized_layers": {"model.layers.1.mlp.experts": {"quant_algo": "NVFP4"}}})",
         R"({"bits": 4, "group_size": 64, "lm_head": {"bits": 8}})"}) {
        write("config", llama_config(std::string("\"quantization_config\": ") + quantization));
    }

    for (std::string line :
         {"llama-3.1-8b --context 32k --sequences 20 --kv q8_0,f16 --gpu 2x3090",
          "gemma-3-27b --mix 3x4k,1x64k --shared-prefix 1k --block-size 16 --tp 2 --gpu 4090,16GB --explain",
          "transformers qwen3.5-27b --context 8k --dtype float32 --gpu mac-64gb",
          "LLAMA_ARG_CTX_SIZE=8192 llama-server -m qwen3-30b-a3b --weights Q4_K_M -ot exps=CPU --gpu 8GB --ram 8GB",
          "llama.cpp -m qwen3.6-27b -c 65536 -np 2 -ts 3,1 -fa on -ctk q8_0 --spec-type draft-mtp --gpu 2xt4",
          "vllm serve gpt-oss-120b --max-model-len 32K -tp 2 -ep --speculative-config.method ngram --gpu l40s",
          "sglang --model-path qwen3.5-27b --tp 2 --page-size 16 --mem-fraction-static 0.8 --gpu 4090"}) {
        std::replace(line.begin(), line.end(), ' ', '\n');
        write("launch_line", line + "\n--json");
    }

    for (const char* pattern : {R"(re:.*layers\.[0-2]\.mlp\.(gate|up)_proj$)", R"(-:.*(?!self_attn).\d+.*)",
                                "model.layers.[01].*", "*.mlp.experts.?.down_proj", "Linear"}) {
        for (const char tool : {'0', '1', '2', '3', '4'}) write("module_pattern", tool + std::string(pattern));
    }
    for (const char* pattern : {"exps=CPU", R"(blk\.([0-9]|1[0-5])\.ffn_(up|down)_exps.*=CUDA1,^output\.=CPU)"}) {
        write("tensor_pattern", pattern);
    }
    write("ollama_manifest", R"({"schemaVersion": 2, "layers": [
        {"mediaType": "application/vnd.ollama.image.projector", "digest": "sha256:bb", "size": 1},
        {"mediaType": "application/vnd.ollama.image.model", "digest": "sha256:aa", "size": 1}]})");
    write("hub_replies", hub_replies({{"config.json", llama_config()}}));
    write("hub_replies", hub_replies({{"m-Q4_K_M.gguf", small_gguf().header()}, {"m-Q8_0.gguf", "GGUF"}}));

    write("gguf_file", small_gguf().header());
    for (const char* architecture :
         {"gemma3", "gemma4", "llama4", "deepseek2", "glm4moe", "qwen35moe", "mamba", "falcon-h1", "lfm2"}) {
        Gguf gguf = gguf_metadata(architecture, 4);
        gguf.number(".attention.sliding_window", 64).numbers(".attention.sliding_window_pattern", {1, 0, 1, 0});
        gguf.number(".expert_count", 8).number(".expert_used_count", 2).number(".nextn_predict_layers", 0);
        gguf.number(".ssm.conv_kernel", 4).number(".ssm.inner_size", 512).number(".ssm.state_size", 16);
        gguf.number(".ssm.time_step_rank", 8).number(".ssm.group_count", 2).number(".shortconv.l_cache", 3);
        gguf.number(".attention.key_length_mla", 0).number(".attention.value_length_mla", 64);
        gguf.number(".attention.kv_lora_rank", 128)
            .number(".rope.dimension_count", 1)
            .number(".attention.shared_kv_layers", 0);
        for (int i = 0; i < 4; ++i) add_gguf_layer(gguf, i);
        write("gguf_file", gguf.tensor("blk.1.ffn_down_exps.weight", {256, 256, 8}, 12, 294'912).header());
    }

    Safetensors shard;
    shard.tensor("model.embed_tokens.weight", "BF16", "10,8", 160)
        .tensor("model.layers.3.self_attn.qkv_proj.weight", "F32", "2", 8);
    write("safetensors", shard.tensor("model.layers.0.mlp.experts.0.up_proj.weight", "U8", "4", 4)
                             .tensor("lm_head.weight", "F4", "2", 1)
                             .header());
    write("hub_replies", hub_replies({{"model-00001-of-00002.safetensors", shard.header()},
                                      {"model-00002-of-00002.safetensors", shard.header()}}));
}
