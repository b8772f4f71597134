// Usage: write_tiny_llama FILE
// A two-layer model of zeros that libllama can load.
#include "files.hpp"

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    support::Gguf gguf = support::gguf_metadata("llama");
    const std::uint32_t small_float = 0x3727C5AC;  // 1e-5
    gguf.raw(".attention.layer_norm_rms_epsilon", 6, support::little_endian(small_float));
    gguf.text("tokenizer.ggml.model", "none").number(".vocab_size", 100);
    gguf.matrix("token_embd", 256, 100).tensor("output_norm.weight", {256}, 0, 1024);
    for (int i = 0; i < 2; ++i) {
        const std::string block = "blk." + std::to_string(i) + ".";
        support::add_gguf_layer(gguf, i).matrix(block + "attn_k", 256, 128).matrix(block + "attn_output", 256, 256);
        gguf.tensor(block + "ffn_norm.weight", {256}, 0, 1024)
            .matrix(block + "ffn_gate", 256, 512)
            .matrix(block + "ffn_up", 256, 512);
    }
    return std::ofstream(argv[1], std::ios::binary) << gguf.file() ? 0 : 1;
}
