// The families that transformers has a class for. Others bring their own code, and their own caches.
#pragma once

#include "kvsize/model/model.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace transformers {

// clang-format off
inline constexpr const char* families[] = {
    "afmoe", "apertus", "apertus1p5", "arcee", "aria", "axk1", "axk2", "bailing_hybrid", "bamba", "bart", "beam",
    "bert", "biogpt", "bitnet", "blenderbot", "blenderbot-small", "bloom", "camembert", "chameleon", "codegen",
    "cohere", "cohere2", "cohere2_moe", "cohere_compass", "cosmos3_edge", "ctrl", "cwm", "data2vec-text", "dbrx",
    "deepseek_ocr2", "deepseek_v2", "deepseek_v3", "deepseek_v32", "deepseek_v4", "diffllama", "distilbert", "doge",
    "dory", "dots1", "dots3_note", "emu3", "ergo", "ernie", "ernie4_5", "ernie4_5_moe", "ernie4_5_vl_moe", "exaone",
    "exaone4", "exaone_moe", "falcon", "falcon_h1", "falcon_mamba", "flex_olmo", "flint", "gemma", "gemma2", "gemma3",
    "gemma3n", "gemma4", "gemma4_unified", "glm", "glm4", "glm4_moe", "glm4_moe_lite", "glm4v", "glm4v_moe",
    "glm5_next", "glm_moe_dsa", "glm_ocr", "gpt2", "gpt_bigcode", "gpt_neo", "gpt_neox", "gpt_oss", "gptj", "granite",
    "granite_docling", "granite_swa", "granitemoe", "granitemoe_swa", "granitemoehybrid", "granitemoeshared",
    "helium", "hrm", "hunyuan_v1_dense", "hunyuan_v1_moe", "hunyuan_vl", "hy_v3", "hy_v4", "hy_v4_vl", "hyperclovax",
    "inkling", "inkling2", "internlm3", "iquestcoder", "jais2", "jamba", "kimi_k2", "kimi_linear", "kolibri1",
    "laguna", "lara_mini", "lfm2", "lfm2_moe", "lfm3", "llama", "llama4", "longcat_flash", "m2m_100", "mamba",
    "mamba2", "marian", "mbart", "megatron-bert", "mellum", "mimo_v2_flash", "minicpm3", "minicpm5_moe", "minimax",
    "minimax_m2", "minimax_m3_vl", "ministral", "ministral3", "mistral", "mistral4", "mistral_large4", "mixtral",
    "mllama", "modernbert", "modernbert-decoder", "molmo2", "molmo3", "mpnet", "mpt", "mt5", "muse_glimmer",
    "muse_spark", "mvp", "nanochat", "nemotron", "nemotron_h", "olmo", "olmo2", "olmo3", "olmo_hybrid", "olmoe",
    "opt", "paddleocr_vl", "param2moe", "pegasus", "persimmon", "phi", "phi3", "phi4_multimodal", "phimoe", "plbart",
    "qwen2", "qwen2_5_omni", "qwen2_5_vl", "qwen2_moe", "qwen2_vl", "qwen3", "qwen3_5", "qwen3_5_moe", "qwen3_moe",
    "qwen3_next", "qwen3_omni_moe", "qwen3_vl", "qwen3_vl_moe", "qwen4", "qwen4_exp", "qwen4_moe", "roberta",
    "roberta-prelayernorm", "sarvam_mla", "sarvam_moe", "seed_oss", "smollm3", "solar_open", "stablelm", "starcoder2",
    "step3p5", "t5", "umt5", "vaultgemma", "whisper", "xglm", "xlm-roberta", "xlm-roberta-xl", "youtu", "zamba2",
    "zaya"};
// clang-format on

// All of them cache a mechanism in the same way, so a model that names no family needs none.
constexpr bool builds(const ModelView& model) {
    // Ling 2.5 has the model_type of Ling 3, and brings its own code.
    if (model.is_family("bailing_hybrid") && model.layer(0).recurrent.kind == Recurrent::Kind::lightning) return false;
    bool known = !model.has_family();
    for (const char* family : families) known = known || model.is_family(family);
    return known;
}

}  // namespace transformers
}  // namespace v0_2
}  // namespace kvsize
