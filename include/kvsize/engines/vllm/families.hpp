// The families that vLLM runs, and what it does differently for each.
#pragma once

#include <cstdint>

#include "kvsize/model/model.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm {

enum class Quirk : std::uint8_t {
    none = 0,
    expands_latent = 1U << 0U,  // MLA is cached as a key and a value for every head
    unstable_in_float16 = 1U << 1U,
    context_includes_scaling = 1U << 2U,  // the RoPE factor does not multiply the trained context
};

constexpr Quirk operator|(Quirk a, Quirk b) { return static_cast<Quirk>(value_of(a) | value_of(b)); }

struct Family {
    const char* name = "";
    Quirk quirks = Quirk::none;

    constexpr bool has(Quirk any) const { return (value_of(quirks) & value_of(any)) != 0; }
};

inline constexpr Family families[] = {
    {"afmoe"},
    {"apertus"},
    {"arcee"},
    {"bamba"},
    {"bitnet"},
    {"bloom"},
    {"chatglm"},
    {"codegen"},
    {"cohere"},
    {"cohere2"},
    {"deepseek_v2"},
    {"deepseek_v3"},
    {"deepseek_v32"},
    {"deepseek_v4"},
    {"dots1"},
    {"exaone"},
    {"exaone4"},
    {"falcon"},
    {"falcon_h1"},
    {"falcon_mamba"},
    {"gemma"},
    {"gemma2", Quirk::unstable_in_float16},
    {"gemma3", Quirk::unstable_in_float16 | Quirk::context_includes_scaling},
    {"gemma3n"},
    {"gemma4"},
    {"glm"},
    {"glm4", Quirk::unstable_in_float16},
    {"glm4_moe"},
    {"glm4_moe_lite"},
    {"glm_moe_dsa"},
    {"gpt2"},
    {"gpt_bigcode"},
    {"gpt_neox"},
    {"gpt_oss"},
    {"gptj"},
    {"granite"},
    {"granitemoe"},
    {"granitemoehybrid"},
    {"hunyuan_v1_dense"},
    {"hy_v3"},
    {"internlm2"},
    {"jamba"},
    {"kimi_k2"},
    {"kimi_k3"},
    {"kimi_linear"},
    {"laguna"},
    {"lfm2"},
    {"lfm2_moe"},
    {"llama"},
    {"llama4"},
    {"mamba"},
    {"mamba2"},
    {"mimo_v2_flash"},
    {"minicpm3", Quirk::expands_latent},
    {"minimax"},
    {"minimax_m2"},
    {"minimax_m3_vl"},
    {"ministral"},
    {"ministral3"},
    {"mistral"},
    {"mistral4"},
    {"mixtral"},
    {"mllama"},
    {"mpt"},
    {"nemotron"},
    {"nemotron-nas"},
    {"nemotron_h"},
    {"olmo"},
    {"olmo2"},
    {"olmo3"},
    {"olmoe"},
    {"opt"},
    {"phi"},
    {"phi3"},
    {"phimoe"},
    {"qwen"},
    {"qwen2"},
    {"qwen2_5_vl"},
    {"qwen2_moe"},
    {"qwen2_vl"},
    {"qwen3"},
    {"qwen3_5"},
    {"qwen3_5_moe"},
    {"qwen3_moe"},
    {"qwen3_next"},
    {"qwen3_vl"},
    {"qwen3_vl_moe"},
    {"qwen4_exp"},
    {"smollm3"},
    {"solar_open"},
    {"stablelm"},
    {"starcoder2"},
    {"zamba2"},
};

// A model that names no family has no quirks, unless its attention is of a kind that vLLM caches in several ways.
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

}  // namespace vllm
}  // namespace v0_2
}  // namespace kvsize
