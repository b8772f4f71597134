// The families that llama.cpp runs, and where it treats one differently from what its layers say.
#pragma once

#include <cstdint>

#include "kvsize/model/model.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp::detail {

using namespace kvsize::detail;

enum class Quirk : std::uint32_t {
    none = 0,
    windows = 1U << 0U,               // without this, a layer with a window still gets a full cache
    windows_at_64_layers = 1U << 1U,  // EXAONE 4 has them only at the depth of the 32B model
    fixed_chunk = 1U << 2U,           // a chunk is 8192 tokens, whatever the file says
    fixed_sharing = 1U << 3U,         // layers share a cache from the 20th on, whatever the file says
    expanded_latent = 1U << 4U,       // MLA is cached as a key and a value for every head
    head_copy = 1U << 5U,             // a tied head is a second copy on the host too, unless the file is mapped
    draft_cache = 1U << 6U,           // draft layers get a cache even when they are not used
};

constexpr Quirk operator|(Quirk a, Quirk b) {
    return Quirk{static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b)};
}

struct Family {
    const char* name = "";
    Quirk quirks = Quirk::none;

    constexpr bool has(Quirk quirk) const {
        return (static_cast<std::uint32_t>(quirks) & static_cast<std::uint32_t>(quirk)) != 0;
    }
};

inline constexpr Family families[] = {
    {"afmoe", Quirk::windows},
    {"apertus"},
    {"arcee"},
    {"bamba"},
    {"bitnet"},
    {"bloom"},
    {"chatglm"},
    {"cohere"},
    {"cohere2", Quirk::windows},
    {"deepseek_v2"},
    {"deepseek_v3"},
    {"deepseek_v32"},
    {"dots1"},
    {"exaone"},
    {"exaone4", Quirk::windows_at_64_layers},
    {"falcon"},
    {"falcon_h1"},
    {"falcon_mamba"},
    {"gemma"},
    {"gemma2", Quirk::windows},
    {"gemma3", Quirk::windows},
    {"gemma3n", Quirk::windows | Quirk::fixed_sharing | Quirk::head_copy},
    {"gemma4", Quirk::windows | Quirk::head_copy},
    {"glm"},
    {"glm4"},
    {"glm4_moe", Quirk::draft_cache},
    {"glm4_moe_lite"},
    {"glm_moe_dsa"},
    {"gpt2"},
    {"gpt_bigcode"},
    {"gpt_neox"},
    {"gpt_oss", Quirk::windows},
    {"granite"},
    {"granitemoe"},
    {"granitemoehybrid"},
    {"hunyuan_v1_dense"},
    {"hy_v3"},
    {"internlm2"},
    {"jamba"},
    {"kimi_k2"},
    {"kimi_linear"},
    {"laguna", Quirk::windows},
    {"lfm2", Quirk::windows},
    {"lfm2_moe"},
    {"llama"},
    {"llama4", Quirk::windows | Quirk::fixed_chunk},
    {"mamba"},
    {"mamba2"},
    {"mimo_v2_flash", Quirk::windows},
    {"minicpm3", Quirk::expanded_latent},
    {"minimax_m2"},
    {"ministral"},
    {"ministral3"},
    {"mistral"},
    {"mistral4"},
    {"mixtral"},
    {"mpt"},
    {"nemotron"},
    {"nemotron-nas"},
    {"nemotron_h"},
    {"olmo"},
    {"olmo2"},
    {"olmo3", Quirk::windows},
    {"olmoe"},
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
    {"smollm3"},
    {"solar_open"},
    {"stablelm"},
    {"starcoder2"},
};

// The row of the model's family. One with an empty name says that there is none.
constexpr Family family_of(const ModelInfo& model) {
    for (const Family& family : families) {
        if (model.is_family(family.name)) return family;
    }
    return {};
}

// Whether llama.cpp runs the model, by rules that are all written here.
constexpr Error check_support(const ModelView& model) {
    if (model.has_family() && *family_of(model).name == '\0') return errors::engine_rule_for_this_model_is_not_known();
    const bool windows = model.any_layer([](const Layer& layer) { return layer.retention.limited(); });
    if (windows && !model.has_family()) return errors::engine_rule_depends_on_the_family();
    const bool indexed = model.layer(0).indexer.dim != 0;
    const bool unknown_mechanism = model.any_layer([&](const Layer& layer) {
        const bool latent = layer.attention.kind == Attention::Kind::latent;
        return layer.attention.kind == Attention::Kind::tied_kv || layer.recurrent.kind == Recurrent::Kind::lightning ||
               layer.ngrams || layer.adapter_rank != 0 || layer.compression != 0 || layer.has(Trait::cross_attention) ||
               (layer.indexer && !latent) || (layer.indexer.dim != 0) != indexed;
    });
    return unknown_mechanism ? errors::engine_rule_for_this_model_is_not_known() : Error{};
}

}  // namespace llama_cpp::detail
}  // namespace v0_2
}  // namespace kvsize
