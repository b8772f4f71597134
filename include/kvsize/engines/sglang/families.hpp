// The families that SGLang runs, and what it does differently for each.
#pragma once

#include <cstdint>

#include "kvsize/model/model.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace sglang {

enum class Quirk : std::uint32_t {
    none = 0,
    context_includes_scaling = 1U << 0U,  // the RoPE factor does not multiply the trained context

    // A model with both windowed and full layers gets two pools, and starts only if its family knows of windows.
    windows = 1U << 1U,
    whole_windows = 1U << 2U,  // the others keep one token less
    one_pool = 1U << 3U,
    one_pool_with_fa3 = 1U << 4U,
    one_pool_without_tower = 1U << 5U,

    no_extra_buffer = 1U << 6U,  // its state can be cached only with overlap scheduling off
    uncharged_draft = 1U << 7U,  // the pool of its MTP layer is outside the budget, unless a draft's path is given
    draft_trees = 1U << 8U,      // it drafts several branches by default

    text_by_default = 1U << 9U,
    tower_on_demand = 1U << 10U,     // others load theirs even to serve only text
    graphs_with_images = 1U << 11U,  // other multimodal models get no prefill graphs
    tower_depth_unread = 1U << 12U,  // its key is not the one that the default fraction looks for
    tower_unread = 1U << 13U,
    tower_as_wide_as_text = 1U << 14U,  // the key for its width holds the text's
    tower_without_layers = 1U << 15U,
    features_on_hopper = 1U << 16U,  // on a large Hopper card, image features stay on the GPU and are not cached

    // On data-centre Blackwell. Other models with heads get TensorRT-LLM's kernels unless a draft rules them out.
    always_trtllm = 1U << 17U,
    never_trtllm = 1U << 18U,
    trtllm_only_uncached = 1U << 19U,  // its kernels cannot serve the prefix cache's default strategy

    pages_of_128 = 1U << 20U,        // by default, from Hopper on
    whole_embedding = 1U << 21U,     // on every rank
    own_sparse_kernels = 1U << 22U,  // on desktop Blackwell, with the layout of FlashMLA's
};

constexpr Quirk operator|(Quirk a, Quirk b) { return static_cast<Quirk>(value_of(a) | value_of(b)); }

struct Family {
    const char* name = "";
    Quirk quirks = Quirk::none;

    constexpr bool has(Quirk any) const { return (value_of(quirks) & value_of(any)) != 0; }
};

namespace quirks {
inline constexpr Quirk qwen_vision = Quirk::graphs_with_images | Quirk::tower_depth_unread;
inline constexpr Quirk qwen_hybrid = qwen_vision | Quirk::uncharged_draft | Quirk::trtllm_only_uncached;
inline constexpr Quirk gemma4 =
    Quirk::windows | Quirk::whole_embedding | Quirk::graphs_with_images | Quirk::always_trtllm;
}  // namespace quirks

inline constexpr Family families[] = {
    {"afmoe", Quirk::windows},
    {"apertus"},
    {"arcee"},
    {"bailing_moe"},
    {"chatglm"},
    {"cohere"},
    {"cohere2", Quirk::whole_windows},
    {"cohere2_moe", Quirk::whole_windows},
    {"dbrx"},
    {"deepseek"},
    {"deepseek_v2"},
    {"deepseek_v3", Quirk::always_trtllm | Quirk::graphs_with_images},
    {"deepseek_v32"},
    {"deepseek_v4", Quirk::whole_windows},
    {"dots1"},
    {"ernie4_5"},
    {"ernie4_5_moe"},
    {"exaone"},
    {"exaone4", Quirk::windows | Quirk::always_trtllm},
    {"falcon_h1", Quirk::never_trtllm},
    {"gemma"},
    {"gemma2", Quirk::windows},
    {"gemma3", Quirk::windows | Quirk::whole_embedding | Quirk::context_includes_scaling | Quirk::one_pool_with_fa3 |
                   Quirk::text_by_default},
    {"gemma3n", Quirk::one_pool},
    {"gemma4", quirks::gemma4},
    {"gemma4_unified", quirks::gemma4 | Quirk::tower_without_layers},
    {"glm4"},
    {"glm4_moe"},
    {"glm4_moe_lite"},
    {"glm4v", Quirk::tower_depth_unread},
    {"glm4v_moe", Quirk::tower_depth_unread},
    {"glm_moe_dsa", Quirk::own_sparse_kernels},
    {"glm_ocr", Quirk::tower_depth_unread},
    {"gpt2"},
    {"gpt_bigcode"},
    {"gpt_neox"},
    {"gpt_oss", Quirk::windows | Quirk::always_trtllm},
    {"gptj"},
    {"granite"},
    {"granitemoe"},
    {"granitemoehybrid", Quirk::never_trtllm},
    {"hunyuan_v1_dense"},
    {"hunyuan_v1_moe"},
    {"hy_v3"},
    {"internlm2"},
    {"jais2"},
    {"kimi_k2", Quirk::always_trtllm | Quirk::graphs_with_images},
    {"kimi_k3", Quirk::always_trtllm},
    {"kimi_linear"},
    {"laguna", Quirk::whole_windows},
    {"lfm2", Quirk::no_extra_buffer | Quirk::never_trtllm},
    {"lfm2_moe", Quirk::no_extra_buffer | Quirk::never_trtllm},
    {"llama", Quirk::draft_trees},
    {"llama4", Quirk::whole_windows | Quirk::one_pool_without_tower | Quirk::text_by_default | Quirk::tower_on_demand |
                   Quirk::always_trtllm},
    {"mimo"},
    {"mimo_v2", Quirk::whole_windows},
    {"mimo_v2_flash", Quirk::whole_windows},
    {"minicpm3"},
    {"minimax_m2"},
    {"minimax_m3_vl", Quirk::graphs_with_images | Quirk::tower_unread | Quirk::pages_of_128},
    {"ministral3"},
    {"mistral"},
    {"mixtral"},
    {"muse_glimmer", Quirk::windows | Quirk::graphs_with_images},
    {"nemotron_h"},
    {"olmo"},
    {"olmo2", Quirk::always_trtllm},
    {"olmo3", Quirk::windows | Quirk::always_trtllm},
    {"olmoe"},
    {"opt"},
    {"orion"},
    {"paddleocr_vl", Quirk::graphs_with_images},
    {"persimmon"},
    {"phi"},
    {"phi3"},
    {"phimoe"},
    {"qwen"},
    {"qwen2"},
    {"qwen2_5_vl", Quirk::tower_depth_unread},
    {"qwen2_moe"},
    {"qwen2_vl", Quirk::tower_depth_unread | Quirk::tower_as_wide_as_text},
    {"qwen3"},
    {"qwen3_5", quirks::qwen_hybrid},
    {"qwen3_5_moe", quirks::qwen_hybrid},
    {"qwen3_moe"},
    {"qwen3_next", quirks::qwen_hybrid},
    {"qwen3_vl", quirks::qwen_vision | Quirk::features_on_hopper},
    {"qwen3_vl_moe", quirks::qwen_vision | Quirk::features_on_hopper},
    {"smollm3"},
    {"solar"},
    {"solar_open"},
    {"stablelm"},
    {"starcoder2"},
    {"teleflm"},
    {"xverse"},
};

// A model that names no family has no quirks, unless it has more than plain attention.
constexpr Result<Family> family_of(const ModelView& model) {
    if (!model.has_family()) {
        const Attention first = model.layer(0).attention;
        const bool plain = !model.any_layer([&](const Layer& layer) {
            return !(layer.attention == first) || layer.retention.limited() || layer.recurrent || layer.indexer;
        });
        if (!plain || first.kind != Attention::Kind::heads) return errors::engine_rule_depends_on_the_family();
        return Family{};
    }
    for (const Family& family : families) {
        if (model.is_family(family.name)) return family;
    }
    return errors::engine_rule_for_this_model_is_not_known();
}

}  // namespace sglang
}  // namespace v0_2
}  // namespace kvsize
