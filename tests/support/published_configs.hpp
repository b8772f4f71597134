// Configs that transformers cannot vouch for, with the counts of their published checkpoints.
#pragma once

#include <cstdint>
#include <vector>

#include "support/derived_configs.hpp"

namespace support {
namespace derived {

inline std::vector<ConfigRow> published_counts() {
    return {
        // LLaVA 1.5 7B: a config with no vision_config has CLIP ViT-L/14 at 336 pixels.
        {Json::parse(R"({"model_type": "llava", "text_config": {"vocab_size": 32064}})"), {{"total", 7'063'427'072}}},
        // DeepSeekMoE 16B and Ling-mini-2.0.
        {Json::parse(
             R"({"model_type": "deepseek", "vocab_size": 102400, "hidden_size": 2048, "intermediate_size": 10944, "num_hidden_layers": 28,
            "num_attention_heads": 16, "moe_intermediate_size": 1408, "num_experts_per_tok": 6, "first_k_dense_replace": 1})"),
         {{"total", 16'375'728'128}}},
        {Json::parse(
             R"({"model_type": "bailing_moe", "vocab_size": 157184, "hidden_size": 2048, "intermediate_size": 5120, "num_hidden_layers": 20,
            "num_attention_heads": 16, "num_key_value_heads": 4, "num_experts": 256, "num_shared_experts": 1, "moe_intermediate_size": 512,
            "first_k_dense_replace": 1, "use_qk_norm": true})"),
         {{"total", 16'255'643'392 - 19LL * 256}}},  // the published count includes the routers' offsets
        // Flan-T5 small, whose checkpoint holds a separate head.
        {Json::parse(
             R"({"model_type": "t5", "d_ff": 1024, "num_heads": 6, "num_layers": 8, "feed_forward_proj": "gated-gelu",
            "tie_word_embeddings": false})"),
         {{"total", 76'961'152}}},
        // mT5 small, likewise.
        {Json::parse(R"({"model_type": "mt5", "tie_word_embeddings": false})"), {{"total", 300'176'768}}},
        // UMT5 has 8 layers a side, and each has biases for 32 distances and 6 heads.
        {Json::parse(R"({"model_type": "umt5", "tie_word_embeddings": false})"),
         {{"total", 300'176'768 + 14 * 32 * 6}}},
        // Mistral 7B v0.3's params.json.
        {Json::parse(
             R"({"dim": 4096, "n_layers": 32, "head_dim": 128, "hidden_dim": 14336, "n_heads": 32, "n_kv_heads": 8, "vocab_size": 32768})"),
         {{"total", 7'248'023'552}, {"generic", 32 * layer_cache}}},
    };
}

inline std::vector<ConfigRow> published_towers() {
    const Json internvl = Json::parse(R"({"model_type": "internvl_chat", "downsample_ratio": 0.5,
        "llm_config": {"model_type": "internlm2", "hidden_size": 2048, "intermediate_size": 8192, "vocab_size": 92553,
            "num_hidden_layers": 24, "num_attention_heads": 16, "num_key_value_heads": 8, "bias": false},
        "vision_config": {"qkv_bias": true, "image_size": 448}})");
    const Json minicpm = Json::parse(R"({"model_type": "minicpmv", "version": 2.6, "hidden_size": 3584,
        "intermediate_size": 18944, "vocab_size": 151666, "num_hidden_layers": 28, "num_attention_heads": 28,
        "num_key_value_heads": 4, "vision_config": {"hidden_size": 1152, "intermediate_size": 4304, "image_size": 980,
            "num_hidden_layers": 27, "num_attention_heads": 16, "patch_size": 14}})");
    return {
        {internvl, {{"total", 2'205'754'368}}},  // InternVL 2.5 2B
        {with(internvl, R"({"vision_config": {"qk_normalization": true}})"), {{"total", 2'205'754'368 + 24LL * 2048}}},
        // InternVL3-8B-hf omits tie_word_embeddings, and its checkpoint holds a head.
        {Json::parse(R"({"model_type": "internvl", "text_config": {"hidden_size": 3584, "intermediate_size": 18944,
            "vocab_size": 151674, "num_hidden_layers": 28, "num_attention_heads": 28, "num_key_value_heads": 4},
            "vision_config": {"attention_bias": true}})"),
         {{"total", 7'944'373'760}}},
        {minicpm, {{"total", 8'099'175'152}, {"tower_heads", 16}}},  // MiniCPM-V 2.6
        {with(minicpm, R"({"query_num": 65, "vision_config": {"num_channels": 4}})"),
         {{"total", 8'099'175'152 + 3584 + 1152LL * 14 * 14}}},
    };
}

// The checkpoint's 763,205,315,794 also count two offsets for each expert, and the draft layers, which vLLM builds as
// three layers of 128 experts with the parts below.
inline std::vector<ConfigRow> deepseek_v41() {
    const Json config = Json::parse(R"({"model_type": "deepseek_v41", "text_config": {"vocab_size": 129280,
        "hidden_size": 5120, "moe_intermediate_size": 2304, "num_hidden_layers": 40, "num_attention_heads": 64,
        "q_lora_rank": 1280, "n_routed_experts": 384, "index_n_heads": 32, "kv_source_layer_ids": [2, 8, 14, 20],
        "compress_ratios": [0, 0, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1],
        "index_source_layer_ids": [2, 8, 14, 20, 24, 28, 32, 36], "engram_layer_ids": [1, 14], "engram_n_heads": 8,
        "engram_num_embeddings": [384006168, 384016682], "engram_max_ngram_size": 4, "engram_head_dim": 256},
        "vision_config": {}})");
    const std::uint64_t width = 5120;
    const std::uint64_t attention = (1280 + 512) * (width + 1) + 64ULL * 512 * (1280ULL + 1024) + 8192 * width + 64;
    const std::uint64_t draft =
        attention + 129 * (3 * 2304ULL * width) + 128 * (width + 2) + 2 * width + 2 * (24 * (4 * width + 1) + 3);
    const std::uint64_t draft_ends = 3 * width * width + 2 * width + 2ULL * 129280 * 256 + width + 256;
    // One block of width 8, its 2 x 2 patches with a bias and a norm, and the aligner with its three embeddings.
    const std::uint64_t tower = (4 * 72 + 3 * 8 * 16 + 16) + 8 * (12 + 2) + (32 + 1 + width + 1 + 3) * width;
    return {
        {config, {{"total", 763'205'315'794 - 40ULL * 2 * 384 - 3 * draft - draft_ends}}},
        {with(config, R"({"vision_config": {"hidden_size": 8, "intermediate_size": 16, "num_hidden_layers": 1,
            "num_attention_heads": 2, "patch_size": 2, "downsample_ratio": 2}})"),
         {{"tower", tower}, {"tower_heads", 2}}},
    };
}

// The checkpoint's 2,779,931,837,184 also count an offset for each expert, and pad each layer's 96 decays to 128.
inline std::vector<ConfigRow> kimi_k3() {
    Json config = Json::parse(R"({"model_type": "kimi_k3", "text_config": {"model_type": "kimi_linear",
        "vocab_size": 163840, "hidden_size": 7168, "intermediate_size": 33792, "num_hidden_layers": 93,
        "num_attention_heads": 96, "q_lora_rank": 1536, "mla_use_output_gate": true, "attn_res_block_size": 12,
        "num_experts": 896, "num_shared_experts": 2, "moe_intermediate_size": 3072, "routed_expert_hidden_size": 3584,
        "latent_moe_use_norm": true, "linear_attn_config": {"num_heads": 96, "use_full_rank_gate": true}},
        "vision_config": {"vt_hidden_size": 1024, "vt_intermediate_size": 4096, "vt_num_attention_heads": 12,
            "qkv_hidden_size": 1536}})");
    for (int i = 1; i <= 93; ++i) {
        config["text_config"]["linear_attn_config"][i % 4 == 0 || i == 93 ? "full_attn_layers" : "kda_layers"] += i;
    }
    const Json expected = {{"total", 2'779'931'837'184 - 92LL * 896 - 69LL * 32},
                           {"generic", 24 * 8192 * 576 * 2 + 69 * 96 * 128 * (3 * 3 * 2 + 128 * 4)}};
    Json alone = config["text_config"];
    return {{config, expected}, {alone, {{"family", "kimi_k3"}}}};
}

// Ling 2.5's layers as vLLM builds them: one of lightning attention, and one of latent attention with no gate.
inline std::vector<ConfigRow> ling_2_5() {
    const std::uint64_t lightning = 5 * hidden * hidden + hidden + 256;
    const std::uint64_t latent = (32 * 192 + 576 + hidden) * hidden + 512 + 32ULL * 256 * 512;
    return {{llama(R"({"model_type": "bailing_hybrid", "architectures": ["BailingMoeV2_5ForCausalLM"],
            "num_hidden_layers": 2, "layer_group_size": 2, "use_qk_norm": true})"),
             {{"total", 2 * embedding + 2 * mlp + 5 * hidden + lightning + latent},
              {"generic", 8192 * 576 * 2 + 32 * 128 * 128 * 4},
              {"dynamic", nullptr}}}};
}

}  // namespace derived

inline std::vector<ConfigRow> derived_rows() {
    std::vector<ConfigRow> rows;
    for (const auto make : {derived::keys_of_every_family, derived::refusals, derived::keys_of_published_code,
                            derived::heads, derived::loops, derived::flat_wrappers, derived::relatives_of_llama,
                            derived::families_with_their_own_code, derived::published_counts, derived::published_towers,
                            derived::deepseek_v41, derived::kimi_k3, derived::ling_2_5}) {
        for (ConfigRow& row : make()) rows.push_back(std::move(row));
    }
    return rows;
}

}  // namespace support
