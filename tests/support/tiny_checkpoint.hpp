// A one-layer model, and safetensors files of its parts.
#pragma once

#include <kvsize/io.hpp>
#include <map>

#include "support/checks.hpp"
#include "support/files.hpp"

namespace support {

// One layer, 8 wide. Its matrices are 8 x 8, and its tables 10 x 8.
inline std::string tiny_config(const std::string& more = R"("tie_word_embeddings": false)") {
    return llama_config(R"("num_hidden_layers": 1, "hidden_size": 8, "intermediate_size": 8, "vocab_size": 10,
                           "num_attention_heads": 1, "num_key_value_heads": 1, )" +
                        more);
}

struct Part {
    const char* name;
    const char* shape;
    std::uint64_t bytes;
};

inline constexpr Part embedding{"model.embed_tokens", "10,8", 160};
inline constexpr Part lm_head{"lm_head", "10,8", 160};
inline constexpr Part fused_qkv{"model.layers.0.self_attn.qkv_proj", "32,8", 512};
inline constexpr Part mlp_up{"model.layers.0.mlp.gate_up_proj", "16,8", 256};
inline constexpr Part mlp_down{"model.layers.0.mlp.down_proj", "8,8", 128};
inline constexpr Part norms{"model.layers.0.input_layernorm", "16", 32};
inline constexpr Bytes all_parts{1248};
inline constexpr Bytes parts_by_config = all_parts + Bytes{16};  // with the final norm

inline std::string file_of(std::initializer_list<Part> parts) {
    Safetensors file;
    for (const Part& part : parts) file.tensor(std::string(part.name) + ".weight", "BF16", part.shape, part.bytes);
    return file.file();
}

inline Safetensors first_shard() {
    return Safetensors()
        .tensor("model.embed_tokens.weight", "BF16", "10,8", 160)
        .tensor("model.layers.0.self_attn.k_proj.weight", "U8", "8,8", 64);
}

inline Safetensors second_shard() {
    Safetensors shard;
    shard.tensor("lm_head.weight", "BF16", "10,8", 160)
        .tensor("model.layers.0.mlp.experts.3.up_proj.weight", "F4", "8,8", 32);
    shard.tensor("model.layers.1.eh_proj.weight", "F32", "", 4).tensor("mtp.fc.weight", "I64", "1", 8);
    return shard.tensor("model.visual.blocks.7.attn.qkv.weight", "F16", "8", 16);
}

inline Weights weights_at(const std::filesystem::path& path) {
    return must(load_model(path)).weights.value_or(Weights{});
}

inline void write_model(const TemporaryFolder& folder, const std::string& keys = R"("tie_word_embeddings": false)") {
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

}  // namespace support
