// The families that transformers has a class for. Others bring their own code, and their own caches.
#pragma once

#include "kvsize/model/model.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace transformers {

// clang-format off
inline constexpr const char* families[] = {
    "afmoe", "apertus", "arcee", "bamba", "bart", "bert", "bitnet", "bloom", "camembert", "codegen", "cohere",
    "cohere2", "deepseek_v2", "deepseek_v3", "deepseek_v32", "deepseek_v4", "dots1", "exaone", "exaone4", "falcon",
    "falcon_h1", "falcon_mamba", "gemma", "gemma2", "gemma3", "gemma3n", "gemma4", "glm", "glm4", "glm4_moe",
    "glm4_moe_lite", "glm_moe_dsa", "gpt2", "gpt_bigcode", "gpt_neox", "gpt_oss", "gptj", "granite", "granitemoe",
    "granitemoehybrid", "hunyuan_v1_dense", "hy_v3", "jamba", "kimi_k2", "kimi_linear", "laguna", "lfm2", "lfm2_moe",
    "llama", "llama4", "mamba", "mamba2", "mbart", "mimo_v2_flash", "minicpm3", "minimax", "minimax_m2",
    "minimax_m3_vl", "ministral", "ministral3", "mistral", "mistral4", "mixtral", "mllama", "modernbert", "mpt",
    "nemotron", "nemotron_h", "olmo", "olmo2", "olmo3", "olmoe", "opt", "phi", "phi3", "phimoe", "qwen2",
    "qwen2_5_vl", "qwen2_moe", "qwen2_vl", "qwen3", "qwen3_5", "qwen3_5_moe", "qwen3_moe", "qwen3_next", "qwen3_vl",
    "qwen3_vl_moe", "qwen4_exp", "roberta", "smollm3", "solar_open", "stablelm", "starcoder2", "t5", "whisper",
    "xlm-roberta", "zamba2"};
// clang-format on

// All of them cache a mechanism in the same way, so a model that names no family needs none.
constexpr bool builds(const ModelInfo& model) {
    bool known = !model.has_family();
    for (const char* family : families) known = known || model.is_family(family);
    return known;
}

}  // namespace transformers
}  // namespace v0_2
}  // namespace kvsize
