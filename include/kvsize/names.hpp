// Models, GPUs, precisions and weight formats by name. Opt-in, since it builds every model in the catalogue.
#pragma once

#include "kvsize/kvsize.hpp"
#include "kvsize/names/gpus.hpp"

namespace kvsize {
inline namespace v0_2 {

struct CatalogEntry {
    const char* name;
    const char* also;  // the hub id
    ModelView model;
    WeightFormat format;  // as published
};

// clang-format off
inline constexpr CatalogEntry catalog[] = {
    {"llama-2-7b", "meta-llama/Llama-2-7b-chat-hf", model_of<models::Llama2_7B>, f16},
    {"llama-2-13b", "meta-llama/Llama-2-13b-chat-hf", model_of<models::Llama2_13B>, f16},
    {"llama-3.1-8b", "meta-llama/Llama-3.1-8B-Instruct", model_of<models::Llama3_1_8B>, bf16},
    {"llama-3.1-70b", "meta-llama/Llama-3.1-70B-Instruct", model_of<models::Llama3_1_70B>, bf16},
    {"llama-3.1-405b", "meta-llama/Llama-3.1-405B-Instruct", model_of<models::Llama3_1_405B>, bf16},
    {"llama-3.2-1b", "meta-llama/Llama-3.2-1B-Instruct", model_of<models::Llama3_2_1B>, bf16},
    {"llama-3.2-3b", "meta-llama/Llama-3.2-3B-Instruct", model_of<models::Llama3_2_3B>, bf16},
    {"llama-3.3-70b", "meta-llama/Llama-3.3-70B-Instruct", model_of<models::Llama3_3_70B>, bf16},
    {"llama-4-scout", "meta-llama/Llama-4-Scout-17B-16E-Instruct", model_of<models::Llama4Scout>, bf16},
    {"llama-4-maverick", "meta-llama/Llama-4-Maverick-17B-128E-Instruct", model_of<models::Llama4Maverick>, bf16},
    {"qwen2.5-0.5b", "Qwen/Qwen2.5-0.5B-Instruct", model_of<models::Qwen2_5_0_5B>, bf16},
    {"qwen2.5-1.5b", "Qwen/Qwen2.5-1.5B-Instruct", model_of<models::Qwen2_5_1_5B>, bf16},
    {"qwen2.5-3b", "Qwen/Qwen2.5-3B-Instruct", model_of<models::Qwen2_5_3B>, bf16},
    {"qwen2.5-7b", "Qwen/Qwen2.5-7B-Instruct", model_of<models::Qwen2_5_7B>, bf16},
    {"qwen2.5-14b", "Qwen/Qwen2.5-14B-Instruct", model_of<models::Qwen2_5_14B>, bf16},
    {"qwen2.5-32b", "Qwen/Qwen2.5-32B-Instruct", model_of<models::Qwen2_5_32B>, bf16},
    {"qwen2.5-72b", "Qwen/Qwen2.5-72B-Instruct", model_of<models::Qwen2_5_72B>, bf16},
    {"qwen2.5-coder-7b", "Qwen/Qwen2.5-Coder-7B-Instruct", model_of<models::Qwen2_5Coder7B>, bf16},
    {"qwen2.5-coder-14b", "Qwen/Qwen2.5-Coder-14B-Instruct", model_of<models::Qwen2_5Coder14B>, bf16},
    {"qwen2.5-coder-32b", "Qwen/Qwen2.5-Coder-32B-Instruct", model_of<models::Qwen2_5Coder32B>, bf16},
    {"qwen3-0.6b", "Qwen/Qwen3-0.6B", model_of<models::Qwen3_0_6B>, bf16},
    {"qwen3-1.7b", "Qwen/Qwen3-1.7B", model_of<models::Qwen3_1_7B>, bf16},
    {"qwen3-4b", "Qwen/Qwen3-4B", model_of<models::Qwen3_4B>, bf16},
    {"qwen3-4b-2507", "Qwen/Qwen3-4B-Instruct-2507", model_of<models::Qwen3_4B_2507>, bf16},
    {"qwen3-8b", "Qwen/Qwen3-8B", model_of<models::Qwen3_8B>, bf16},
    {"qwen3-14b", "Qwen/Qwen3-14B", model_of<models::Qwen3_14B>, bf16},
    {"qwen3-32b", "Qwen/Qwen3-32B", model_of<models::Qwen3_32B>, bf16},
    {"qwen3-30b-a3b", "Qwen/Qwen3-30B-A3B", model_of<models::Qwen3_30B_A3B>, bf16},
    {"qwen3-235b-a22b", "Qwen/Qwen3-235B-A22B", model_of<models::Qwen3_235B_A22B>, bf16},
    {"qwen3-coder-480b", "Qwen/Qwen3-Coder-480B-A35B-Instruct", model_of<models::Qwen3Coder480B>, bf16},
    {"qwen3-next-80b", "Qwen/Qwen3-Next-80B-A3B-Instruct", model_of<models::Qwen3Next80B>, bf16},
    {"qwen3-vl-4b", "Qwen/Qwen3-VL-4B-Instruct", model_of<models::Qwen3VL4B>, bf16},
    {"qwen3-vl-8b", "Qwen/Qwen3-VL-8B-Instruct", model_of<models::Qwen3VL8B>, bf16},
    {"qwen3-vl-32b", "Qwen/Qwen3-VL-32B-Instruct", model_of<models::Qwen3VL32B>, bf16},
    {"qwen3-vl-30b-a3b", "Qwen/Qwen3-VL-30B-A3B-Instruct", model_of<models::Qwen3VL30B_A3B>, bf16},
    {"qwen3-vl-235b-a22b", "Qwen/Qwen3-VL-235B-A22B-Instruct", model_of<models::Qwen3VL235B_A22B>, bf16},
    {"qwen3-omni-30b-a3b", "Qwen/Qwen3-Omni-30B-A3B-Instruct", model_of<models::Qwen3Omni30B_A3B>, bf16},
    {"qwen3.5-9b", "Qwen/Qwen3.5-9B", model_of<models::Qwen3_5_9B>, bf16},
    {"qwen3.5-27b", "Qwen/Qwen3.5-27B", model_of<models::Qwen3_5_27B>, bf16},
    {"qwen3.5-35b-a3b", "Qwen/Qwen3.5-35B-A3B", model_of<models::Qwen3_5_35B_A3B>, bf16},
    {"qwen3.5-122b-a10b", "Qwen/Qwen3.5-122B-A10B", model_of<models::Qwen3_5_122B_A10B>, bf16},
    {"qwen3.5-397b-a17b", "Qwen/Qwen3.5-397B-A17B", model_of<models::Qwen3_5_397B_A17B>, bf16},
    {"qwen3.6-27b", "Qwen/Qwen3.6-27B", model_of<models::Qwen3_6_27B>, bf16},
    {"qwen3.6-35b-a3b", "Qwen/Qwen3.6-35B-A3B", model_of<models::Qwen3_6_35B_A3B>, bf16},
    {"qwen3.8-27b", "Qwen/Qwen3.8-27B", model_of<models::Qwen3_8_27B>, bf16},
    {"gemma-2-9b", "google/gemma-2-9b-it", model_of<models::Gemma2_9B>, bf16},
    {"gemma-2-27b", "google/gemma-2-27b-it", model_of<models::Gemma2_27B>, bf16},
    {"gemma-3-1b", "google/gemma-3-1b-it", model_of<models::Gemma3_1B>, bf16},
    {"gemma-3-4b", "google/gemma-3-4b-it", model_of<models::Gemma3_4B>, bf16},
    {"gemma-3-27b", "google/gemma-3-27b-it", model_of<models::Gemma3_27B>, bf16},
    {"gemma-4-e4b", "google/gemma-4-E4B-it", model_of<models::Gemma4_E4B>, bf16},
    {"gemma-4-12b", "google/gemma-4-12B-it", model_of<models::Gemma4_12B>, bf16},
    {"gemma-4-26b-a4b", "google/gemma-4-26B-A4B-it", model_of<models::Gemma4_26B_A4B>, bf16},
    {"gemma-4-31b", "google/gemma-4-31B-it", model_of<models::Gemma4_31B>, bf16},
    {"mistral-7b-v0.1", "mistralai/Mistral-7B-Instruct-v0.1", model_of<models::Mistral7B_v0_1>, bf16},
    {"mistral-nemo", "mistralai/Mistral-Nemo-Instruct-2407", model_of<models::MistralNemo>, bf16},
    {"devstral-small", "mistralai/Devstral-Small-2507", model_of<models::DevstralSmall>, bf16},
    {"mixtral-8x7b", "mistralai/Mixtral-8x7B-Instruct-v0.1", model_of<models::Mixtral8x7B>, bf16},
    {"mixtral-8x22b", "mistralai/Mixtral-8x22B-v0.1", model_of<models::Mixtral8x22B>, bf16},
    {"gpt-oss-20b", "openai/gpt-oss-20b", model_of<models::GptOss20B>, packings::mxfp4},
    {"gpt-oss-120b", "openai/gpt-oss-120b", model_of<models::GptOss120B>, packings::mxfp4},
    {"deepseek-v2-lite", "deepseek-ai/DeepSeek-V2-Lite", model_of<models::DeepSeekV2Lite>, bf16},
    {"deepseek-v3", "deepseek-ai/DeepSeek-V3", model_of<models::DeepSeekV3>, fp8_blocks()},
    {"deepseek-v3.2", "deepseek-ai/DeepSeek-V3.2", model_of<models::DeepSeekV3_2>, fp8_blocks()},
    {"deepseek-v4.1-flash", "deepseek-ai/DeepSeek-V4.1-Flash", model_of<models::DeepSeekV4_1Flash>, {packings::mxfp4.as_confirmed(false), fp8}},
    {"kimi-k2", "moonshotai/Kimi-K2-Instruct", model_of<models::KimiK2>, fp8_blocks()},
    {"glm-4.5-air", "zai-org/GLM-4.5-Air", model_of<models::Glm4_5Air>, bf16},
    {"glm-4.5", "zai-org/GLM-4.5", model_of<models::Glm4_5>, bf16},
    {"glm-4.6v-flash", "zai-org/GLM-4.6V-Flash", model_of<models::Glm4_6VFlash>, bf16},
    {"glm-4.7-flash", "zai-org/GLM-4.7-Flash", model_of<models::Glm4_7Flash>, bf16},
    {"glm-5", "zai-org/GLM-5", model_of<models::Glm5>, bf16},
    {"glm-5.3-flash", "zai-org/GLM-5.3-Flash", model_of<models::Glm5_3Flash>, fp8_blocks().as_confirmed(false)},
    {"ling-3.0-flash", "inclusionAI/Ling-3.0-flash", model_of<models::Ling3Flash>, bf16},
    {"mimo-v2-flash", "XiaomiMiMo/MiMo-V2-Flash", model_of<models::MiMoV2Flash>, fp8_blocks()},
    {"step-3.7-flash", "stepfun-ai/Step-3.7-Flash", model_of<models::Step3_7Flash>, bf16},
    {"muse-glimmer-30b", "meta-models/Muse-Glimmer-30B", model_of<models::MuseGlimmer30B>, bf16},
    {"nemotron-3-nano", "nvidia/NVIDIA-Nemotron-3-Nano-30B-A3B-BF16", model_of<models::Nemotron3Nano>, bf16},
    {"nemotron-3-super", "nvidia/NVIDIA-Nemotron-3-Super-120B-A12B-BF16", model_of<models::Nemotron3Super>, bf16},
    {"minimax-m2", "MiniMaxAI/MiniMax-M2", model_of<models::MiniMaxM2>, fp8_blocks()},
    {"phi-3-mini-4k", "microsoft/Phi-3-mini-4k-instruct", model_of<models::Phi3Mini4K>, bf16},
    {"phi-4", "microsoft/phi-4", model_of<models::Phi4>, bf16},
    {"granite-4.0-h-small", "ibm-granite/granite-4.0-h-small", model_of<models::Granite4HSmall>, bf16},
};

inline constexpr Named<Precision> precision_names[] = {
    {"f32", f32, "fp32"}, {"f16", f16, "fp16"}, {"bf16", bf16}, {"fp8", fp8}, {"int8", int8},
    {"int8-head", int8_head}, {"int4-head", int4_head},
    {"q8_0", q8_0}, {"q8_1", q8_1}, {"q5_0", q5_0}, {"q5_1", q5_1}, {"q4_0", q4_0}, {"q4_1", q4_1}, {"iq4_nl", iq4_nl},
    {"q8_K", q8_k}, {"q6_K", q6_k}, {"q5_K", q5_k}, {"q4_K", q4_k}, {"q3_K", q3_k}, {"q2_K", q2_k},
    {"iq4_xs", iq4_xs}, {"mxfp4", mxfp4}, {"nvfp4", nvfp4}};

inline constexpr Named<WeightFormat> format_names[] = {
    {"f32", f32, "fp32"}, {"f16", f16, "fp16"}, {"bf16", bf16},
    {"fp8", packings::fp8_tensor, "fp8-tensor"}, {"fp8-channel", packings::fp8_channel}, {"fp8-block", fp8_blocks()},
    {"mxfp8", packings::mxfp8}, {"int8", packings::int8_channel, "w8a8"}, {"awq", awq()}, {"gptq", gptq()},
    {"w4a16", compressed_int(), "compressed-tensors"}, {"mxfp4", packings::mxfp4}, {"nvfp4", packings::nvfp4},
    {"mlx4", mlx(4)}, {"mlx6", mlx(6)}, {"mlx8", mlx(8)},
    {"bnb8", packings::bnb8}, {"bnb4", packings::bnb4, "nf4"}, {"bnb4-nested", packings::bnb4_nested},
    {"Q8_0", gguf::q8_0}, {"Q6_K", gguf::q6_k}, {"Q5_K_M", gguf::q5_k_m, "Q5_K"}, {"Q5_K_S", gguf::q5_k_s},
    {"Q5_1", gguf::q5_1}, {"Q5_0", gguf::q5_0}, {"Q4_K_M", gguf::q4_k_m, "Q4_K"}, {"Q4_K_S", gguf::q4_k_s},
    {"Q4_1", gguf::q4_1}, {"Q4_0", gguf::q4_0}, {"IQ4_NL", gguf::iq4_nl}, {"IQ4_XS", gguf::iq4_xs},
    {"Q3_K_L", gguf::q3_k_l}, {"Q3_K_M", gguf::q3_k_m, "Q3_K"}, {"Q3_K_S", gguf::q3_k_s}, {"Q2_K", gguf::q2_k},
    {"Q2_K_S", gguf::q2_k_s}, {"IQ3_M", gguf::iq3_m}, {"IQ3_S", gguf::iq3_s}, {"IQ3_XS", gguf::iq3_xs},
    {"IQ3_XXS", gguf::iq3_xxs}, {"IQ2_M", gguf::iq2_m}, {"IQ2_S", gguf::iq2_s}, {"IQ2_XS", gguf::iq2_xs},
    {"IQ2_XXS", gguf::iq2_xxs}, {"IQ1_M", gguf::iq1_m}, {"IQ1_S", gguf::iq1_s}, {"TQ2_0", gguf::tq2_0},
    {"TQ1_0", gguf::tq1_0}, {"Q2_0", gguf::q2_0}, {"Q1_0", gguf::q1_0}, {"MXFP4_MOE", gguf::mxfp4_moe}};
// clang-format on

}  // namespace v0_2
}  // namespace kvsize
