// What a GGUF architecture's name implies that its keys do not say.
#pragma once

#include <cstdint>
#include <string_view>

#include "kvsize/model/recurrent.hpp"
#include "kvsize/model/traits.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

struct GgufArchitecture {
    // Where a window applies: nowhere, in every layer, where an array says, or in all but every n-th layer.
    static constexpr std::uint32_t nowhere = 0;
    static constexpr std::uint32_t everywhere = max_layers + 1;
    static constexpr std::uint32_t by_array = max_layers + 2;

    enum class State : std::uint8_t {
        nowhere,
        only,            // every layer, with no attention
        beside,          // every layer, with attention
        between,         // all but every full_attention_interval-th layer
        without_kv,      // layers with no KV heads
        without_kv_ffn,  // layers with no KV heads and no feed-forward width
    };

    std::string_view name;
    const char* family;
    std::uint32_t window_period = nowhere;
    std::uint32_t default_window = 0;
    State state = State::nowhere;
    Recurrent::Kind recurrent = Recurrent::Kind::none;
    Trait traits = Trait::none;
};

inline const GgufArchitecture* find_gguf_architecture(std::string_view name) {
    using State = GgufArchitecture::State;
    using Kind = Recurrent::Kind;
    constexpr std::uint32_t everywhere = GgufArchitecture::everywhere;
    constexpr std::uint32_t by_array = GgufArchitecture::by_array;
    // clang-format off
    static constexpr GgufArchitecture table[] = {
        {"llama", "llama", everywhere}, {"mistral3", "ministral3"}, {"llama4", "llama4", 4, 8192}, {"deci", "nemotron-nas"},
        {"qwen", "qwen"}, {"qwen2", "qwen2"}, {"qwen2moe", "qwen2_moe"}, {"qwen2vl", "qwen2_vl"},
        {"qwen3", "qwen3"}, {"qwen3moe", "qwen3_moe"}, {"qwen3vl", "qwen3_vl"}, {"qwen3vlmoe", "qwen3_vl_moe"},
        {"gemma", "gemma"}, {"gemma2", "gemma2", 2, 4096}, {"gemma3", "gemma3", 6}, {"gemma3n", "gemma3n", 5},
        {"gemma4", "gemma4", by_array}, {"gpt-oss", "gpt_oss", 2}, {"mimo2", "mimo_v2_flash", by_array},
        {"command-r", "cohere"}, {"cohere2", "cohere2", 4}, {"afmoe", "afmoe", 4},
        {"olmo", "olmo"}, {"olmo2", "olmo3", 4}, {"olmoe", "olmoe"}, {"exaone", "exaone"}, {"exaone4", "exaone4", 4},
        {"phi2", "phi"}, {"phi3", "phi3", everywhere}, {"phimoe", "phimoe", everywhere},
        {"starcoder", "gpt_bigcode"}, {"starcoder2", "starcoder2", everywhere},
        {"gpt2", "gpt2"}, {"gptneox", "gpt_neox"}, {"bloom", "bloom"}, {"mpt", "mpt"}, {"falcon", "falcon"},
        {"stablelm", "stablelm"}, {"smollm3", "smollm3"}, {"internlm2", "internlm2"}, {"nemotron", "nemotron"},
        {"granite", "granite"}, {"granitemoe", "granitemoe"}, {"apertus", "apertus"}, {"arcee", "arcee"},
        {"bitnet", "bitnet"}, {"dots1", "dots1"}, {"hunyuan-dense", "hunyuan_v1_dense"}, {"minimax-m2", "minimax_m2"},
        {"chatglm", "glm"}, {"glm4", "glm4"}, {"glm4moe", "glm4_moe"}, {"glm-dsa", "glm_moe_dsa"},
        {"deepseek2", "deepseek_v2"}, {"deepseek32", "deepseek_v32"}, {"mistral4", "mistral4"}, {"minicpm3", "minicpm3"},

        {"mamba",          "mamba",            0, 0, State::only,           Kind::mamba},
        {"mamba2",         "mamba2",           0, 0, State::only,           Kind::mamba2},
        {"falcon-h1",      "falcon_h1",        0, 0, State::beside,         Kind::mamba2},
        {"jamba",          "jamba",            0, 0, State::without_kv,     Kind::mamba},
        {"granitehybrid",  "granitemoehybrid", 0, 0, State::without_kv,     Kind::mamba2},
        {"nemotron_h",     "nemotron_h",       0, 0, State::without_kv_ffn, Kind::mamba2, Trait::float32_state},
        {"nemotron_h_moe", "nemotron_h",       0, 0, State::without_kv_ffn, Kind::mamba2, Trait::float32_state},
        {"qwen3next",      "qwen3_next",       0, 0, State::between,        Kind::gated_delta},
        {"qwen35",         "qwen3_5",          0, 0, State::between,        Kind::gated_delta, Trait::float32_state},
        {"qwen35moe",      "qwen3_5_moe",      0, 0, State::between,        Kind::gated_delta, Trait::float32_state},
        {"kimi-linear",    "kimi_linear",      0, 0, State::without_kv,     Kind::kimi_delta},
        {"lfm2",           "lfm2",    everywhere, 0, State::without_kv,     Kind::short_conv},
        {"lfm2moe",        "lfm2_moe",         0, 0, State::without_kv,     Kind::short_conv},
    };
    // clang-format on
    for (const GgufArchitecture& row : table) {
        if (row.name == name) return &row;
    }
    return nullptr;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
