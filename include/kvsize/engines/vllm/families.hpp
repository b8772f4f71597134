// The families that vLLM runs, and what it does differently for each.
#pragma once

#include <cstdint>

#include "kvsize/model/model.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm {

enum class Quirk : std::uint32_t {
    none = 0,
    dropped = 1U << 0U,         // an earlier release ran it, and this one does not
    expands_latent = 1U << 1U,  // MLA is cached as a key and a value for every head
    unstable_in_float16 = 1U << 2U,
    context_includes_scaling = 1U << 3U,  // the RoPE factor does not multiply the trained context
    unchunked_images = 1U << 4U,          // an image's tokens attend to each other, so one batch must hold them all
    whole_tower = 1U << 5U,               // tensor ranks do not divide the tower
    whole_shared_experts = 1U << 6U,      // where tensor, data and expert splits meet
    sliced_mtp_projection = 1U << 7U,     // tensor ranks divide an MTP layer's input projection
    fused_expert_adapters = 1U << 8U,
    whole_dense_blocks = 1U << 9U,  // as for shared experts
    embedding_in_every_stage = 1U << 10U,
    unrepeated_kv_heads = 1U << 11U,  // tensor ranks must not outnumber the KV heads
    unpadded_experts = 1U << 12U,     // the kernels that pad them lack its activation function
    wide_expert_slices = 1U << 13U,   // a rank's slice of an expert is padded to a width of 256
    no_pipeline = 1U << 14U,
    only_bfloat16 = 1U << 15U,
    whole_embedding = 1U << 16U,  // tensor ranks do not divide it
};

constexpr Quirk operator|(Quirk a, Quirk b) { return static_cast<Quirk>(value_of(a) | value_of(b)); }

// The largest inputs that a family's processor makes by default, which is what vLLM profiles its tower with.
struct Media {
    Tokens image{4096};
    Tokens video{};  // 0 if it takes none
    std::uint32_t patches_per_token = 4;
};

namespace media {
constexpr Media of(Tokens image, Tokens video, std::uint32_t patches_per_token) {
    return {image, video, patches_per_token};
}
inline constexpr Media qwen = of(Tokens{16384}, Tokens{12288}, 2 * 2);
inline constexpr Media siglip = of(Tokens{256}, Tokens{0}, 4 * 4);
inline constexpr Media gemma4 = of(Tokens{280}, Tokens{2496}, 3 * 3);  // 32 frames of 78 tokens
inline constexpr Media llama4 = of(Tokens{2448}, Tokens{0}, 2 * 2);    // 17 tiles of 144 tokens
}  // namespace media

struct Family {
    const char* name = "";
    Quirk quirks = Quirk::none;
    Media media{};

    constexpr bool has(Quirk any) const { return (value_of(quirks) & value_of(any)) != 0; }
};

inline constexpr Family families[] = {
    {"afmoe"},
    {"apertus"},
    {"arcee"},
    {"axk1"},
    {"bailing_hybrid"},
    {"bailing_moe"},
    {"bamba", Quirk::dropped},
    {"bert"},
    {"bloom"},
    {"chatglm"},
    {"codegen"},
    {"cohere"},
    {"cohere2"},
    {"cohere2_moe"},
    {"cwm"},
    {"deepseek"},
    {"deepseek_v2", Quirk::whole_shared_experts},
    {"deepseek_v3", Quirk::whole_shared_experts},
    {"deepseek_v32", Quirk::whole_shared_experts | Quirk::whole_dense_blocks},
    {"deepseek_v4"},
    {"dots1"},
    {"ernie4_5"},
    {"ernie4_5_moe"},
    {"exaone"},
    {"exaone4"},
    {"exaone_moe"},
    {"falcon"},
    {"falcon_h1"},
    {"falcon_mamba", Quirk::dropped},
    {"flex_olmo"},
    {"gemma"},
    {"gemma2", Quirk::unstable_in_float16},
    {"gemma3", Quirk::unstable_in_float16 | Quirk::context_includes_scaling | Quirk::unchunked_images, media::siglip},
    {"gemma3n"},
    {"gemma4", Quirk::unpadded_experts | Quirk::whole_tower | Quirk::unchunked_images, media::gemma4},
    {"gemma4_unified", Quirk::unchunked_images, media::gemma4},
    {"glm"},
    {"glm4", Quirk::unstable_in_float16},
    {"glm4_moe"},
    {"glm4_moe_lite"},
    {"glm4v"},
    {"glm4v_moe"},
    {"glm_moe_dsa", Quirk::whole_shared_experts | Quirk::whole_dense_blocks},
    {"glm_ocr"},
    {"gpt2"},
    {"gpt_bigcode"},
    {"gpt_neox"},
    {"gpt_oss", Quirk::unpadded_experts | Quirk::unrepeated_kv_heads | Quirk::fused_expert_adapters},
    {"gptj"},
    {"granite"},
    {"granite_swa"},
    {"granitemoe"},
    {"granitemoe_swa"},
    {"granitemoehybrid"},
    {"granitemoeshared"},
    {"helium"},
    {"hunyuan_v1_dense"},
    {"hunyuan_v1_moe"},
    {"hy_v3"},
    {"hyperclovax"},
    {"internlm2"},
    {"internlm3"},
    {"iquestcoder"},
    {"jais2"},
    {"jamba", Quirk::dropped},
    {"kimi_k2", Quirk::whole_shared_experts},
    {"kimi_k3", Quirk::wide_expert_slices},
    {"kimi_linear", Quirk::wide_expert_slices},
    {"kolibri1"},
    {"laguna"},
    {"lfm2", Quirk::embedding_in_every_stage},
    {"lfm2_moe", Quirk::embedding_in_every_stage},
    {"lfm3"},
    {"llama"},
    {"llama4", Quirk::whole_shared_experts, media::llama4},
    {"mamba", Quirk::dropped},
    {"mamba2", Quirk::no_pipeline},
    {"mellum"},
    {"mimo"},
    {"mimo_v2"},
    {"mimo_v2_flash"},
    {"minicpm"},
    {"minicpm3", Quirk::expands_latent},
    {"minicpm5_moe"},
    {"minimax", Quirk::dropped},
    {"minimax_m2"},
    {"minimax_m3"},
    {"minimax_m3_vl"},
    {"ministral"},
    {"ministral3"},
    {"mistral"},
    {"mistral4"},
    {"mixtral"},
    {"mllama", Quirk::dropped},
    {"modernbert"},
    {"mpt", Quirk::dropped},
    {"muse_glimmer"},
    {"nanochat"},
    {"nemotron"},
    {"nemotron-nas"},
    {"nemotron_h", Quirk::sliced_mtp_projection},
    {"olmo"},
    {"olmo2"},
    {"olmo3"},
    {"olmo_hybrid"},
    {"olmoe"},
    {"opt"},
    {"orion"},
    {"paddleocr_vl"},
    {"param2moe"},
    {"phi"},
    {"phi3"},
    {"phimoe"},
    {"qwen", Quirk::dropped},
    {"qwen2"},
    {"qwen2_5_omni"},
    {"qwen2_5_vl", Quirk::none, media::qwen},
    {"qwen2_moe"},
    {"qwen2_vl", Quirk::none, media::qwen},
    {"qwen3"},
    {"qwen3_5", Quirk::sliced_mtp_projection, media::qwen},
    {"qwen3_5_moe", Quirk::sliced_mtp_projection | Quirk::fused_expert_adapters | Quirk::whole_shared_experts,
     media::qwen},
    {"qwen3_moe"},
    {"qwen3_next", Quirk::sliced_mtp_projection | Quirk::whole_shared_experts},
    {"qwen3_omni_moe"},
    {"qwen3_vl", Quirk::none, media::qwen},
    {"qwen3_vl_moe", Quirk::fused_expert_adapters, media::qwen},
    {"qwen4_exp", Quirk::only_bfloat16, media::qwen},
    {"roberta"},
    {"sarvam_mla"},
    {"sarvam_moe"},
    {"seed_oss"},
    {"smollm3"},
    {"solar"},
    {"solar_open"},
    {"stablelm"},
    {"starcoder2"},
    {"step3p5"},
    {"vaultgemma"},
    {"whisper", Quirk::whole_embedding},
    {"xlm-roberta"},
    {"youtu"},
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
