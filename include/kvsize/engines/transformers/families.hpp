// The families that transformers has a class for. Others bring their own code, and their own caches.
#pragma once

#include <cstdint>

#include "kvsize/errors.hpp"
#include "kvsize/model/model.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace transformers {

enum class Quirk : std::uint8_t {
    none,
    expands_latent,  // MLA is cached as a key and a value for every head
};

struct Family {
    const char* name = "";
    Quirk quirk = Quirk::none;
};

// clang-format off
inline constexpr Family families[] = {
    {"afmoe"}, {"apertus"}, {"arcee"}, {"bamba"}, {"bitnet"}, {"bloom"}, {"codegen"}, {"cohere"}, {"cohere2"},
    {"deepseek_v2"}, {"deepseek_v3"}, {"deepseek_v32", Quirk::expands_latent}, {"deepseek_v4"}, {"dots1"}, {"exaone4"},
    {"falcon"}, {"falcon_h1"}, {"falcon_mamba"}, {"gemma"}, {"gemma2"}, {"gemma3"}, {"gemma3n"}, {"gemma4"}, {"glm"},
    {"glm4"}, {"glm4_moe"}, {"glm4_moe_lite"}, {"glm_moe_dsa", Quirk::expands_latent}, {"gpt2"}, {"gpt_bigcode"},
    {"gpt_neox"}, {"gpt_oss"}, {"gptj"}, {"granite"}, {"granitemoe"}, {"granitemoehybrid"}, {"hunyuan_v1_dense"},
    {"hy_v3"}, {"jamba"}, {"kimi_k2"}, {"kimi_linear"}, {"laguna"}, {"lfm2"}, {"lfm2_moe"}, {"llama"}, {"llama4"},
    {"mamba"}, {"mamba2"}, {"mimo_v2_flash"}, {"minicpm3"}, {"minimax"}, {"minimax_m2"}, {"minimax_m3_vl"},
    {"ministral"}, {"ministral3"}, {"mistral"}, {"mistral4"}, {"mixtral"}, {"mllama"}, {"mpt"}, {"nemotron"},
    {"nemotron_h"}, {"olmo"}, {"olmo2"}, {"olmo3"}, {"olmoe"}, {"opt"}, {"phi"}, {"phi3"}, {"phimoe"}, {"qwen2"},
    {"qwen2_5_vl"}, {"qwen2_moe"}, {"qwen2_vl"}, {"qwen3"}, {"qwen3_5"}, {"qwen3_5_moe"}, {"qwen3_moe"}, {"qwen3_next"},
    {"qwen3_vl"}, {"qwen3_vl_moe"}, {"qwen4_exp"}, {"smollm3"}, {"solar_open"}, {"stablelm"}, {"starcoder2"}, {"zamba2"}};
// clang-format on

// A model that names no family has no quirk, unless its attention is of a kind that is cached in several ways.
constexpr Result<Family> family_of(const ModelView& model) {
    if (!model.has_family()) {
        const auto latent = [](const Layer& layer) { return layer.attention.kind == Attention::Kind::latent; };
        if (model.any_layer(latent)) return errors::engine_rule_depends_on_the_family();
        return Family{};
    }
    for (const Family& family : families) {
        if (model.is_family(family.name)) return family;
    }
    return errors::engine_rule_for_this_model_is_not_known();
}

}  // namespace transformers
}  // namespace v0_2
}  // namespace kvsize
