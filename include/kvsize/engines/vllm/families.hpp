// The families that vLLM runs, and what it does differently for each.
#pragma once

#include <cstdint>

#include "kvsize/model/model.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm {

enum class Quirk : std::uint32_t {
    none = 0,

    // Whether it starts.
    dropped = 1U << 0U,  // an earlier release ran it, and this one does not
    not_on_intel = 1U << 1U,
    no_pipeline = 1U << 2U,
    unstable_in_float16 = 1U << 3U,
    only_bfloat16 = 1U << 4U,
    unrepeated_kv_heads = 1U << 5U,  // tensor ranks must not outnumber the KV heads
    heads_across_stages = 1U << 6U,  // pipeline stages pass on the hidden states that EAGLE-3 and DFlash read
    soft_caps = 1U << 7U,            // on its attention scores

    // Its cache and its defaults.
    expands_latent = 1U << 8U,             // MLA is cached as a key and a value for every head
    shared_compression = 1U << 9U,         // a few layers pool entries for all to read (DeepSeek V4.1)
    fp8_cache_on_blackwell = 1U << 10U,    // by default, on data-centre cards
    needs_flash_attention_4 = 1U << 11U,   // or else Triton, in every layer
    unchunked_images = 1U << 12U,          // an image's tokens attend to each other, so one batch holds them all
    context_includes_scaling = 1U << 13U,  // the RoPE factor does not multiply the trained context
    larger_graphs = 1U << 14U,             // CUDA graphs are captured for up to 1,024 tokens
    from_transformers = 1U << 15U,         // vLLM runs transformers' class, and has none of its own

    // What tensor ranks hold whole, or divide, where most families do otherwise.
    whole_tower = 1U << 16U,
    whole_embedding = 1U << 17U,
    whole_shared_experts = 1U << 18U,   // where tensor, data and expert splits meet
    whole_dense_blocks = 1U << 19U,     // likewise
    sliced_mtp_projection = 1U << 20U,  // an MTP layer's input projection
    embedding_in_every_stage = 1U << 21U,

    // Its experts.
    unpadded_experts = 1U << 22U,       // the kernels that pad them lack its activation function or its routing
    wide_expert_slices = 1U << 23U,     // a rank's slice of an expert is padded to a width of 256
    fused_expert_adapters = 1U << 24U,  // one adapter serves an expert's gate and up projections
};

constexpr Quirk operator|(Quirk a, Quirk b) { return static_cast<Quirk>(value_of(a) | value_of(b)); }

// A family's tower, and the largest inputs that its processor makes by default, which is what vLLM profiles it with.
struct Media {
    Tokens image{4096};
    Tokens video{};  // 0 if it takes none
    std::uint32_t patches_per_token = 4;
    std::uint32_t whole_rows = 0;  // of the tower's width, in the parts that tensor ranks do not divide
};

namespace media {
constexpr Media of(Tokens image, Tokens video, std::uint32_t merged_side) {
    return {image, video, merged_side * merged_side};
}
constexpr Media with_whole_rows(Media media, std::uint32_t rows) {
    media.whole_rows = rows;
    return media;
}
// Qwen's ranks each hold the patch embedding and the positions, and Gemma 3's all that is outside the blocks.
inline constexpr Media qwen2 = with_whole_rows(of(Tokens{16384}, Tokens{12288}, 2), 3 * 2 * 14 * 14);
inline constexpr Media qwen3 = with_whole_rows(qwen2, 3 * 2 * 16 * 16 + 48 * 48);
inline constexpr Media siglip = with_whole_rows(of(Tokens{256}, Tokens{0}, 4), max_width);
inline constexpr Media gemma4 = of(Tokens{280}, Tokens{2496}, 3);  // 32 frames of 78 tokens
inline constexpr Media llama4 = of(Tokens{2448}, Tokens{0}, 2);    // 17 tiles of 144 tokens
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
    {"arcee", Quirk::from_transformers},
    {"aria"},
    {"axk1", Quirk::from_transformers},
    {"bailing_hybrid"},
    {"bailing_moe"},
    {"bamba", Quirk::dropped},
    {"beam"},
    {"bert"},
    {"bloom"},
    {"camembert"},
    {"chatglm"},
    {"codegen"},
    {"cohere"},
    {"cohere2"},
    {"cohere2_moe"},
    {"cosmos3_edge"},
    {"cwm", Quirk::from_transformers},
    {"dbrx", Quirk::dropped},
    {"deepseek"},
    {"deepseek_v2", Quirk::whole_shared_experts | Quirk::unpadded_experts},
    {"deepseek_v3", Quirk::whole_shared_experts},
    {"deepseek_v32", Quirk::whole_shared_experts | Quirk::whole_dense_blocks},
    {"deepseek_v4", Quirk::heads_across_stages},
    {"deepseek_v41", Quirk::shared_compression | Quirk::not_on_intel},
    {"dory", Quirk::no_pipeline},
    {"dots1"},
    {"ergo"},
    {"ernie4_5", Quirk::from_transformers},
    {"ernie4_5_moe"},
    {"ernie4_5_vl_moe"},
    {"exaone", Quirk::from_transformers},
    {"exaone4"},
    {"exaone_moe"},
    {"falcon"},
    {"falcon_h1"},
    {"falcon_mamba", Quirk::dropped},
    {"flex_olmo", Quirk::from_transformers},
    {"gemma", Quirk::from_transformers},
    {"gemma2", Quirk::unstable_in_float16 | Quirk::soft_caps},
    {"gemma3", Quirk::unstable_in_float16 | Quirk::context_includes_scaling | Quirk::unchunked_images, media::siglip},
    {"gemma3n"},
    {"gemma4",
     Quirk::unpadded_experts | Quirk::whole_tower | Quirk::unchunked_images | Quirk::needs_flash_attention_4 |
         Quirk::heads_across_stages,
     media::gemma4},
    {"gemma4_unified", Quirk::unchunked_images | Quirk::needs_flash_attention_4 | Quirk::heads_across_stages,
     media::gemma4},
    {"glm", Quirk::from_transformers},
    {"glm4", Quirk::unstable_in_float16},
    {"glm4_moe"},
    {"glm4_moe_lite"},
    {"glm4v"},
    {"glm4v_moe"},
    {"glm5_next", Quirk::fp8_cache_on_blackwell | Quirk::no_pipeline},
    {"glm_moe_dsa", Quirk::whole_shared_experts | Quirk::whole_dense_blocks | Quirk::fp8_cache_on_blackwell},
    {"glm_ocr"},
    {"gpt2"},
    {"gpt_bigcode", Quirk::from_transformers},
    {"gpt_neox", Quirk::from_transformers},
    {"gpt_oss", Quirk::unpadded_experts | Quirk::unrepeated_kv_heads | Quirk::fused_expert_adapters |
                    Quirk::larger_graphs | Quirk::heads_across_stages},
    {"gptj", Quirk::from_transformers},
    {"granite"},
    {"granite_docling"},
    {"granite_swa"},
    {"granitemoe"},
    {"granitemoe_swa"},
    {"granitemoehybrid"},
    {"granitemoeshared"},
    {"helium"},
    {"hunyuan_v1_dense", Quirk::from_transformers},
    {"hunyuan_v1_moe", Quirk::from_transformers},
    {"hy_v3"},
    {"hy_v4", Quirk::not_on_intel},
    {"hy_v4_vl", Quirk::not_on_intel},
    {"hyperclovax"},
    {"internlm2"},
    {"internlm3", Quirk::from_transformers},
    {"iquestcoder", Quirk::from_transformers},
    {"jais2", Quirk::from_transformers},
    {"jamba", Quirk::dropped},
    {"kimi_k2", Quirk::whole_shared_experts},
    {"kimi_k3", Quirk::wide_expert_slices | Quirk::heads_across_stages},
    {"kimi_linear", Quirk::wide_expert_slices},
    {"kolibri1", Quirk::from_transformers},
    {"laguna"},
    {"lfm2", Quirk::embedding_in_every_stage},
    {"lfm2_moe", Quirk::embedding_in_every_stage},
    {"lfm3", Quirk::heads_across_stages},
    {"llama", Quirk::from_transformers},
    {"llama4", Quirk::whole_shared_experts, media::llama4},
    {"longcat_flash"},
    {"mamba", Quirk::dropped},
    {"mamba2", Quirk::no_pipeline},
    {"mellum", Quirk::from_transformers},
    {"mimo"},
    {"mimo_v2"},
    {"mimo_v2_flash"},
    {"minicpm"},
    {"minicpm3", Quirk::expands_latent},
    {"minicpm5_moe", Quirk::heads_across_stages},
    {"minimax", Quirk::dropped},
    {"minimax_m2"},
    {"minimax_m3", Quirk::heads_across_stages},
    {"minimax_m3_vl", Quirk::heads_across_stages},
    {"ministral", Quirk::heads_across_stages},
    {"ministral3", Quirk::heads_across_stages},
    {"mistral", Quirk::heads_across_stages},
    {"mistral4"},
    {"mixtral"},
    {"mllama", Quirk::dropped},
    {"modernbert"},
    {"modernbert-decoder", Quirk::from_transformers},
    {"mpt", Quirk::dropped},
    {"muse_glimmer"},
    {"muse_spark"},
    {"nanochat"},
    {"nemotron"},
    {"nemotron-nas"},
    {"nemotron_h", Quirk::sliced_mtp_projection},
    {"olmo", Quirk::from_transformers},
    {"olmo2", Quirk::from_transformers},
    {"olmo3", Quirk::from_transformers},
    {"olmo_hybrid"},
    {"olmoe", Quirk::from_transformers | Quirk::unpadded_experts},
    {"opt"},
    {"orion"},
    {"paddleocr_vl"},
    {"param2moe", Quirk::from_transformers},
    {"persimmon", Quirk::dropped},
    {"phi", Quirk::from_transformers},
    {"phi3", Quirk::from_transformers},
    {"phimoe"},
    {"qwen", Quirk::dropped},
    {"qwen2", Quirk::from_transformers},
    {"qwen2_5_omni"},
    {"qwen2_5_vl", Quirk::none, media::qwen2},
    {"qwen2_moe", Quirk::from_transformers | Quirk::unpadded_experts},
    {"qwen2_vl", Quirk::none, media::qwen2},
    {"qwen3", Quirk::heads_across_stages},
    {"qwen3_5", Quirk::sliced_mtp_projection, media::qwen3},
    {"qwen3_5_moe", Quirk::sliced_mtp_projection | Quirk::fused_expert_adapters | Quirk::whole_shared_experts,
     media::qwen3},
    {"qwen3_moe"},
    {"qwen3_next", Quirk::sliced_mtp_projection | Quirk::whole_shared_experts},
    {"qwen3_omni_moe"},
    {"qwen3_vl", Quirk::heads_across_stages, media::qwen3},
    {"qwen3_vl_moe", Quirk::fused_expert_adapters | Quirk::heads_across_stages, media::qwen3},
    {"qwen4_exp", Quirk::only_bfloat16, media::qwen3},
    {"qwen4_moe", Quirk::only_bfloat16, media::qwen3},
    {"roberta"},
    {"sarvam_mla", Quirk::from_transformers},
    {"sarvam_moe", Quirk::from_transformers},
    {"seed_oss", Quirk::from_transformers},
    {"smollm3", Quirk::from_transformers},
    {"solar"},
    {"solar_open"},
    {"stablelm", Quirk::from_transformers},
    {"starcoder2", Quirk::from_transformers},
    {"step3p5"},
    {"vaultgemma", Quirk::from_transformers},
    {"whisper", Quirk::whole_embedding},
    {"xlm-roberta"},
    {"youtu", Quirk::from_transformers},
    {"zamba2"},
    {"zaya"},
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
