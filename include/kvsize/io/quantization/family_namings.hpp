// Which naming each family has. One that is not here has the defaults.
#pragma once

#include <map>
#include <string_view>

#include "kvsize/io/quantization/mixture_namings.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline ModuleNames module_names_of(std::string_view family) {
    using namespace namings;
    // clang-format off
    const std::map<std::string_view, void (*)(ModuleNames&)> naming_of = {
        {"afmoe", afmoe}, {"baichuan", baichuan}, {"bailing_hybrid", bailing}, {"bailing_moe", bailing},
        {"bamba", feed_forward}, {"bart", bart}, {"bert", bert}, {"bloom", bloom}, {"camembert", bert},
        {"chatglm", chatglm}, {"codegen", gptj}, {"dbrx", dbrx}, {"deepseek_v4", deepseek_v4},
        {"deepseek_v41", deepseek_v4}, {"exaone", exaone}, {"falcon", bloom}, {"falcon_h1", feed_forward},
        {"falcon_mamba", namings::mamba}, {"gemma4", gemma4}, {"gemma4_unified", gemma4}, {"glm", fused_mlp},
        {"glm4", fused_mlp}, {"glm4v", fused_mlp}, {"glm5_next", glm5_next}, {"glm_ocr", fused_mlp}, {"gpt2", gpt2},
        {"gpt_bigcode", gpt2}, {"gpt_neox", gpt_neox}, {"gptj", gptj}, {"granitemoe", granite_moe},
        {"granitemoe_swa", granite_moe}, {"granitemoehybrid", granite_moe}, {"granitemoeshared", granite_moe},
        {"hunyuan_v1_moe", hunyuan}, {"hy_v3", hunyuan}, {"internlm2", internlm2}, {"jamba", feed_forward},
        {"kimi_k3", kimi_linear}, {"kimi_linear", kimi_linear}, {"laguna", one_shared_expert}, {"lfm2", lfm2},
        {"lfm2_moe", lfm2}, {"lfm3", lfm3}, {"llama4", feed_forward}, {"longcat_flash", longcat}, {"m2m_100", bart},
        {"mamba", namings::mamba}, {"mamba2", namings::mamba}, {"mbart", bart}, {"mimo_v2", mimo_v2},
        {"minicpm5_moe", minicpm5}, {"minimax", minimax}, {"minimax_m2", minimax}, {"minimax_m3_vl", minimax},
        {"mixtral", mixtral}, {"mllama", mllama}, {"modernbert", modernbert}, {"mpt", mpt},
        {"muse_spark", muse_spark}, {"nanochat", nanochat}, {"nemotron_h", nemotron_h}, {"olmo_hybrid", olmo_hybrid},
        {"opt", opt}, {"param2moe", bailing}, {"pegasus", bart}, {"persimmon", persimmon}, {"phi", phi},
        {"phi3", fused_mlp}, {"phimoe", mixtral}, {"qwen", qwen}, {"qwen2_moe", one_shared_expert},
        {"qwen3_5", qwen3_5}, {"qwen3_5_moe", qwen3_5}, {"qwen3_next", qwen3_next}, {"qwen4", qwen3_5},
        {"qwen4_exp", qwen3_5}, {"qwen4_moe", qwen3_5}, {"roberta", bert}, {"sarvam_moe", bailing},
        {"starcoder2", starcoder2}, {"step3p5", step3p5}, {"t5", t5}, {"whisper", bart}, {"xglm", xglm},
        {"xlm-roberta", bert}, {"zamba2", zamba2}};
    // clang-format on
    ModuleNames names;
    if (const auto naming = naming_of.find(family); naming != naming_of.end()) naming->second(names);
    return names;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
