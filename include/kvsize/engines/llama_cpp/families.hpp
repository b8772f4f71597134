// The families that llama.cpp runs, and where it treats one differently from what its layers say.
#pragma once

#include <cstdint>

#include "kvsize/model/check.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp::detail {

using namespace kvsize::detail;

enum class Quirk : std::uint32_t {
    none = 0,
    windows = 1U << 0U,               // without this, a layer with a window still gets a full cache
    windows_at_64_layers = 1U << 1U,  // EXAONE 4 has them only at the depth of the 32B model
    window_of_8192 = 1U << 2U,        // whatever the file says
    fixed_sharing = 1U << 3U,         // layers share a cache from the 20th on, whatever the file says
    expanded_latent = 1U << 4U,       // MLA is cached as a key and a value for every head
    pooled_index_keys = 1U << 5U,     // the indexer keeps a pooled key beside each token's own
    lazy_lookups = 1U << 6U,          // the per-layer embedding table can stay on disk
    state_rollback = 1U << 7U,        // speculation keeps copies of the recurrent state
    no_tensor_split = 1U << 8U,
    input_tables = 1U << 9U,
    head_on_host = 1U << 10U,    // its tied head is the embedding itself, and never a copy
    index_gates = 1U << 11U,     // the indexer also keeps a gate for each token
    window_of_4096 = 1U << 12U,  // whatever the file says
    shared_pools = 1U << 13U,    // pooled entries do not overlap, and each device that reads another's keeps a copy
    no_flash_attention = 1U << 14U,
    position_bias = 1U << 15U,  // attention adds a bias for each head, token and cell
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
    {"arctic"},
    {"baichuan"},
    {"bailing_hybrid", Quirk::state_rollback | Quirk::no_tensor_split},
    {"bailing_moe"},
    {"bamba", Quirk::no_tensor_split},
    {"beam", Quirk::windows},
    {"bert", Quirk::input_tables},
    {"bitnet", Quirk::head_on_host | Quirk::no_tensor_split},
    {"bloom"},
    {"camembert", Quirk::input_tables},
    {"chameleon"},
    {"chatglm"},
    {"clover_moe", Quirk::state_rollback | Quirk::no_tensor_split},
    {"codeshell"},
    {"cogvlm"},
    {"cohere"},
    {"cohere2", Quirk::windows},
    {"cohere2_moe", Quirk::windows},
    {"dbrx"},
    {"deepseek"},
    {"deepseek_ocr2"},
    {"deepseek_v2", Quirk::no_tensor_split},
    {"deepseek_v3", Quirk::no_tensor_split},
    {"deepseek_v32", Quirk::no_tensor_split},
    {"deepseek_v4", Quirk::windows | Quirk::state_rollback},
    {"deepseek_v41", Quirk::windows | Quirk::shared_pools | Quirk::lazy_lookups | Quirk::state_rollback},
    {"dflash", Quirk::windows},
    {"distilbert", Quirk::input_tables},
    {"domynedge", Quirk::windows},
    {"dots1"},
    {"dots3_note", Quirk::windows | Quirk::no_tensor_split},
    {"eagle3"},
    {"ernie4_5"},
    {"ernie4_5_moe"},
    {"eurobert"},
    {"exaone"},
    {"exaone4", Quirk::windows_at_64_layers},
    {"exaone_moe", Quirk::windows},
    {"falcon"},
    {"falcon_h1", Quirk::no_tensor_split},
    {"falcon_mamba", Quirk::no_tensor_split},
    {"flint", Quirk::windows | Quirk::no_tensor_split},
    {"gemma"},
    {"gemma2", Quirk::windows},
    {"gemma3", Quirk::windows},
    {"gemma3n", Quirk::windows | Quirk::fixed_sharing | Quirk::no_tensor_split},
    {"gemma4", Quirk::windows | Quirk::lazy_lookups},
    {"gemma4_unified", Quirk::windows | Quirk::lazy_lookups},
    {"glm"},
    {"glm4"},
    {"glm4_moe"},
    {"glm4_moe_lite", Quirk::no_tensor_split},
    {"glm4v"},
    {"glm4v_moe"},
    {"glm5_next", Quirk::pooled_index_keys | Quirk::index_gates | Quirk::state_rollback},
    {"glm_moe_dsa", Quirk::no_tensor_split},
    {"glm_ocr"},
    {"gpt2", Quirk::input_tables},
    {"gpt_bigcode", Quirk::input_tables},
    {"gpt_neox"},
    {"gpt_oss", Quirk::windows},
    {"gpt_refact"},
    {"granite"},
    {"granite_swa", Quirk::windows},
    {"granite_switch"},
    {"granitemoe"},
    {"granitemoe_swa", Quirk::windows},
    {"granitemoehybrid", Quirk::no_tensor_split},
    {"granitemoeshared"},
    {"grok", Quirk::no_flash_attention | Quirk::no_tensor_split},
    {"grovemoe"},
    {"hrm"},
    {"hunyuan_v1_dense"},
    {"hunyuan_v1_moe"},
    {"hunyuan_vl"},
    {"hy_v3"},
    {"hy_v4", Quirk::no_tensor_split},
    {"inkling2", Quirk::position_bias | Quirk::windows | Quirk::state_rollback | Quirk::no_tensor_split},
    {"internlm2"},
    {"internlm3"},
    {"iquestcoder"},
    {"jais"},
    {"jais2"},
    {"jamba", Quirk::no_tensor_split},
    {"jina_bert"},
    {"k2_horizon"},
    {"kimi_k2", Quirk::no_tensor_split},
    {"kimi_k3", Quirk::state_rollback | Quirk::no_tensor_split},
    {"kimi_k31", Quirk::state_rollback | Quirk::no_tensor_split},
    {"kimi_linear", Quirk::no_tensor_split},
    {"kolibri1", Quirk::windows},
    {"laguna", Quirk::windows | Quirk::no_tensor_split},
    {"lfm2", Quirk::windows | Quirk::state_rollback},
    {"lfm2_moe", Quirk::state_rollback},
    {"lfm3", Quirk::windows | Quirk::state_rollback},
    {"limite", Quirk::windows | Quirk::input_tables | Quirk::no_tensor_split},
    {"llama"},
    {"llama4", Quirk::windows | Quirk::window_of_8192},
    {"maincoder"},
    {"maion_coder", Quirk::windows},
    {"mamba", Quirk::no_tensor_split},
    {"mamba2", Quirk::no_tensor_split},
    {"maple", Quirk::windows},
    {"mellum", Quirk::windows | Quirk::no_tensor_split},
    {"mimo_v2", Quirk::windows},
    {"mimo_v2_flash", Quirk::windows},
    {"minicpm"},
    {"minicpm3", Quirk::expanded_latent | Quirk::no_tensor_split},
    {"minimax", Quirk::no_tensor_split},
    {"minimax_m2", Quirk::no_tensor_split},
    {"minimax_m3_vl", Quirk::no_tensor_split},
    {"ministral"},
    {"ministral3"},
    {"mistral"},
    {"mistral4", Quirk::no_tensor_split},
    {"mistral_large4", Quirk::no_tensor_split},
    {"mixtral"},
    {"modernbert"},
    {"mpt", Quirk::input_tables | Quirk::no_tensor_split},
    {"muse_glimmer", Quirk::windows},
    {"muse_spark", Quirk::windows},
    {"nanbeige"},
    {"nemotron"},
    {"nemotron-nas"},
    {"nemotron_h", Quirk::state_rollback | Quirk::no_tensor_split},
    {"neobert"},
    {"nomic_bert"},
    {"olmo"},
    {"olmo2", Quirk::no_tensor_split},
    {"olmo3", Quirk::windows | Quirk::no_tensor_split},
    {"olmoe", Quirk::no_tensor_split},
    {"openelm"},
    {"orion"},
    {"paddleocr_vl"},
    {"pangu_embedded"},
    {"phi"},
    {"phi3"},
    {"phimoe"},
    {"plamo"},
    {"plamo2", Quirk::no_tensor_split},
    {"plamo3", Quirk::windows},
    {"qwen"},
    {"qwen2"},
    {"qwen2_5_omni"},
    {"qwen2_5_vl"},
    {"qwen2_moe"},
    {"qwen2_vl"},
    {"qwen3"},
    {"qwen3_5", Quirk::state_rollback},
    {"qwen3_5_moe", Quirk::state_rollback},
    {"qwen3_moe"},
    {"qwen3_next"},
    {"qwen3_omni_moe"},
    {"qwen3_vl"},
    {"qwen3_vl_moe"},
    {"qwen4_exp", Quirk::pooled_index_keys | Quirk::lazy_lookups | Quirk::state_rollback},
    {"ricursive", Quirk::windows},
    {"roberta", Quirk::input_tables},
    {"rwkv6"},
    {"rwkv7"},
    {"sarvam_moe"},
    {"seed_oss"},
    {"sensenova_u1"},
    {"smallthinker", Quirk::windows | Quirk::window_of_4096},
    {"smollm3"},
    {"solar_open"},
    {"spark2_5", Quirk::windows},
    {"stablelm"},
    {"starcoder2"},
    {"step3p5", Quirk::windows},
    {"talkie"},
    {"xing4_0", Quirk::no_tensor_split},
    {"xlm-roberta", Quirk::input_tables},
    {"xverse"},
    {"youtu", Quirk::no_tensor_split},
    {"zaya", Quirk::no_tensor_split},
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
    const bool unknown_mechanism = model.any_layer([&](const Layer& layer) {
        // Outside MLA, each family caches its index, its pools and its n-grams in a way of its own.
        const bool latent = layer.attention.kind == Attention::Kind::latent;
        const bool by_family = (layer.indexer && !latent) || layer.compression != 0 || layer.ngrams ||
                               layer.attention.kind == Attention::Kind::tied_kv;
        return layer.adapter_rank != 0 || layer.has(Trait::cross_attention) || layer.caches_source() ||
               (by_family && !model.has_family());
    });
    return unknown_mechanism ? errors::engine_rule_for_this_model_is_not_known() : Error{};
}

}  // namespace llama_cpp::detail
}  // namespace v0_2
}  // namespace kvsize
