// A model whose matrices are all of one size, with the quantization that a test declares.
#pragma once

#include <kvsize/io.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

namespace support {

// Two layers of seven 256 x 256 matrices. The embedding and the head are the same size, and there are five norms.
inline constexpr std::uint64_t side = 256;
inline constexpr std::uint64_t elements = side * side;
inline constexpr std::uint64_t groups_of_128 = elements / 128;
inline constexpr std::uint64_t plain = 2 * elements;

inline std::string square_model(const std::string& more) {
    return llama_config(R"("hidden_size": 256, "intermediate_size": 256, "vocab_size": 256, "num_hidden_layers": 2,
                           "num_attention_heads": 4, "num_key_value_heads": 4)" +
                        more);
}

inline ModelFile declared(const std::string& quantization, const std::string& more = "") {
    return must(parse_model(square_model(more + ", \"quantization_config\": " + quantization)));
}

inline std::uint64_t loaded(const ModelFile& file) { return value_of(file.weights.value_or(Weights{}).loaded()); }

constexpr std::uint64_t with_packed(std::uint64_t matrices, std::uint64_t each) {
    return matrices * each + (16 - matrices) * plain + 2560;
}

inline std::string compressed(const std::string& weights, const std::string& more = "") {
    return R"({"quant_method": "compressed-tensors", "config_groups": {"g": {"targets": ["Linear"], "weights": )" +
           weights + "}}" + more + "}";
}

}  // namespace support
