// Small model files, written for the tests, the fuzzers' seeds and the benchmarks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <vector>

namespace support {

template <class Integer>
std::string little_endian(Integer n) {
    std::string bytes;
    for (std::size_t i = 0; i < sizeof n; ++i) bytes += static_cast<char>(static_cast<std::uint64_t>(n) >> (8 * i));
    return bytes;
}

// Written from the GGUF specification, with nothing taken from the reader.
class Gguf {
public:
    explicit Gguf(std::string architecture = "") : architecture_(std::move(architecture)) {
        if (!architecture_.empty()) text("general.architecture", architecture_);
    }

    // A key that begins with a dot belongs to the architecture.
    Gguf& raw(const std::string& key, std::uint32_t type, const std::string& value) {
        ++key_count_;
        keys_ += string(key[0] == '.' ? architecture_ + key : key) + little_endian(type) + value;
        return *this;
    }
    Gguf& text(const std::string& key, const std::string& value) { return raw(key, 8, string(value)); }
    Gguf& number(const std::string& key, std::uint32_t n) { return raw(key, 4, little_endian(n)); }
    Gguf& numbers(const std::string& key, const std::vector<std::uint32_t>& list) {
        std::string value = little_endian<std::uint32_t>(5) + little_endian<std::uint64_t>(list.size());
        for (const std::uint32_t n : list) value += little_endian(n);
        return raw(key, 9, value);
    }
    Gguf& words(const std::string& key, std::uint64_t count) {
        std::string value = little_endian<std::uint32_t>(8) + little_endian(count);
        for (std::uint64_t i = 0; i < count; ++i) value += string(std::string(1 + i * 7919 % 23, 'a'));
        return raw(key, 9, value);
    }
    Gguf& tensor(const std::string& name, const std::vector<std::uint64_t>& shape, std::uint32_t type,
                 std::uint64_t size) {
        ++tensor_count_;
        tensors_ += string(name) + little_endian(static_cast<std::uint32_t>(shape.size()));
        for (const std::uint64_t extent : shape) tensors_ += little_endian(extent);
        tensors_ += little_endian(type) + little_endian(data_size_);
        data_size_ += (size + 31) / 32 * 32;
        return *this;
    }
    Gguf& matrix(const std::string& name, std::uint64_t columns, std::uint64_t rows) {
        return tensor(name + ".weight", {columns, rows}, 1, 2 * columns * rows);
    }

    std::string header(std::uint32_t version = 3) const {
        return "GGUF" + little_endian(version) + little_endian(tensor_count_) + little_endian(key_count_) + keys_ +
               tensors_;
    }
    std::string file() const {
        const std::string start = header();
        return start + std::string((32 - start.size() % 32) % 32 + data_size_, '\0');
    }

private:
    static std::string string(const std::string& text) { return little_endian<std::uint64_t>(text.size()) + text; }

    std::string architecture_;
    std::string keys_;
    std::string tensors_;
    std::uint64_t key_count_ = 0;
    std::uint64_t tensor_count_ = 0;
    std::uint64_t data_size_ = 0;
};

// `layers` layers of 4 query heads and 2 KV heads, 64 wide.
inline Gguf gguf_metadata(const std::string& architecture, std::uint32_t layers = 2) {
    Gguf gguf(architecture);
    gguf.number(".block_count", layers).number(".embedding_length", 256).number(".context_length", 4096);
    return gguf.number(".attention.head_count", 4)
        .number(".attention.head_count_kv", 2)
        .number(".feed_forward_length", 512);
}

inline Gguf& add_gguf_layer(Gguf& gguf, int index) {
    const std::string block = "blk." + std::to_string(index) + ".";
    gguf.tensor(block + "attn_norm.weight", {256}, 0, 1024)
        .matrix(block + "attn_q", 256, 256)
        .matrix(block + "attn_v", 256, 128);
    return gguf.matrix(block + "ffn_down", 512, 256);
}

inline Gguf small_gguf() {
    Gguf gguf = gguf_metadata("llama");
    gguf.words("tokenizer.ggml.tokens", 100).matrix("token_embd", 256, 100);
    return add_gguf_layer(add_gguf_layer(gguf, 0), 1);
}

class Safetensors {
public:
    Safetensors& tensor(const std::string& name, const std::string& dtype, const std::string& shape,
                        std::uint64_t size) {
        json_ += ",\"" + name + R"(":{"dtype":")" + dtype + R"(","shape":[)" + shape + "],\"data_offsets\":[" +
                 std::to_string(end_) + "," + std::to_string(end_ + size) + "]}";
        end_ += size;
        return *this;
    }
    static std::string with_length(const std::string& json) { return little_endian<std::uint64_t>(json.size()) + json; }
    std::string header() const { return with_length(json_ + "}  "); }
    std::string file() const { return header() + std::string(end_, '\0'); }

private:
    std::string json_ = R"({"__metadata__":{"format":"pt"})";
    std::uint64_t end_ = 0;
};

// Llama 3.1 8B's dimensions, with `more` keys after them; a repeated key takes the later value.
inline std::string llama_config(const std::string& more = "") {
    return R"({"model_type": "llama", "hidden_size": 4096, "intermediate_size": 14336, "num_hidden_layers": 32,
               "num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 128256,
               "max_position_embeddings": 131072, "torch_dtype": "bfloat16")" +
           (more.empty() ? "" : ", " + more) + "}";
}

class TemporaryFolder {
public:
    TemporaryFolder() { std::filesystem::create_directories(path_); }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    TemporaryFolder(TemporaryFolder&&) = delete;
    TemporaryFolder& operator=(TemporaryFolder&&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::filesystem::path& path() const { return path_; }

    std::filesystem::path write(const std::string& name, const std::string& bytes) const {
        std::filesystem::create_directories((path_ / name).parent_path());
        std::ofstream(path_ / name, std::ios::binary) << bytes;
        return path_ / name;
    }

private:
    std::filesystem::path path_ =
        std::filesystem::temp_directory_path() / ("kvsize-" + std::to_string(std::random_device{}()));
};

}  // namespace support
