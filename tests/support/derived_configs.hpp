// Configs that transformers cannot vouch for, with what follows from the model's own code.
#pragma once

#include <cstdint>
#include <vector>

#include "support/config_facts.hpp"

namespace support {

struct ConfigRow {
    Json config;
    Json expected;
    Tokens tokens{8192};
};

namespace derived {

inline Json with(Json config, const char* changes) {
    config.merge_patch(Json::parse(changes));
    return config;
}

// Llama 3.1 8B, whose count is published. Each of its layers caches 32 MiB at 8,192 tokens.
inline constexpr std::uint64_t hidden = 4096;
inline constexpr std::uint64_t llama_total = 8'030'261'248;
inline constexpr std::uint64_t embedding = 128'256 * hidden;
inline constexpr std::uint64_t mlp = 3 * hidden * 14336;
inline constexpr std::uint64_t layer = mlp + (2 * hidden + 2048) * hidden + 2 * hidden;
inline constexpr std::uint64_t layer_cache = std::uint64_t{32} << 20U;

inline Json llama(const char* changes) {
    return with(
        Json::parse(R"({"model_type": "llama", "hidden_size": 4096, "intermediate_size": 14336, "vocab_size": 128256,
        "num_hidden_layers": 32, "num_attention_heads": 32, "num_key_value_heads": 8, "max_position_embeddings": 9000})"),
        changes);
}

inline std::vector<ConfigRow> keys_of_every_family() {
    return {
        {llama(R"({"sliding_window": 4096})"), {{"generic", 16 * layer_cache}}},
        {llama(R"({"attention_chunk_size": 2048})"), {{"generic", 8 * layer_cache}}},
        {llama(R"({"per_layer_config": {"05": {"head_dim": 256}}})"), {{"generic", 33 * layer_cache}}},
        {llama(R"({"num_hidden_layers": 1, "layer_types": ["chunked_attention"], "attention_chunk_size": 2048})"),
         {{"generic", layer_cache / 4}}},
        {llama(R"({"model_type": "deepseek_v32", "num_hidden_layers": 4, "layer_types": ["indexed_attention",
            "deepseek_sparse_attention", "qwen_sparse_attention", "minimax_m3_sparse"]})"),
         {{"generic", 4 * 8192 * (576 + 128) * 2}}},
        {llama(R"({"model_type": "nemotron_h", "layers_block_type": ["moe", "mlp", "attention"]})"),
         {{"generic", layer_cache}}},
        {llama(R"({"model_max_length": 20000})"), {{"reach", 20000}}},
        {llama(R"({"rope_scaling": {"type": "linear", "factor": 4}})"), {{"reach", 36000}}},
        {llama(R"({"rope_scaling": {"type": "yarn", "factor": 4}})"), {{"reach", 0}}},
        {llama(R"({"rope_parameters": {"rope_type": "longrope"}, "original_max_position_embeddings": 3000})"),
         {{"original_context", 3000}}},
        {{{"model_type", "new_wrapper"}, {"tie_word_embeddings", true}, {"text_config", llama("{}")}},
         {{"text", llama_total - embedding}}},
        // Before version 5, transformers saved a wrapper's tying in its text_config.
        {{{"model_type", "gemma3"}, {"text_config", llama(R"({"tie_word_embeddings": false, "head_dim": 128})")}},
         {{"text", llama_total + 32 * (2 * hidden + 256)}}},
    };
}

inline std::vector<ConfigRow> refusals() {
    std::vector<ConfigRow> rows;
    const auto refuse = [&](const char* changes, std::initializer_list<const char*> model_types) {
        for (const char* model_type : model_types) {
            rows.push_back({with({{"model_type", model_type}}, changes), {{"refused", true}}});
        }
    };
    refuse(R"({"add_cross_attention": true})", {"gpt2", "gpt_bigcode"});
    rows.push_back({llama(R"({"model_type": "kimi_linear", "routed_expert_hidden_size": 8, "dsa_config": {}})"),
                    {{"refused", true}}});
    refuse(R"({"architectures": ["ErnieForCausalLM"]})", {"ernie", "brand_new"});
    refuse(R"({"cca": true})", {"zaya"});
    refuse(R"({"n_input_layers": 30})", {"dory"});
    refuse(R"({"H_cycles": 65536, "L_cycles": 65536})", {"hrm_text"});
    refuse(R"({"is_decoder": true})", {"bert", "roberta", "xlm-roberta", "camembert", "xlm-roberta-xl", "megatron-bert",
                                       "roberta-prelayernorm", "data2vec-text", "ernie"});
    refuse(R"({"use_prompt": true})", {"mvp"});
    refuse(R"({"indexer_kv_heads": 2, "indexer_n_heads": 2, "indexer_head_dim": 64})",
           {"qwen4_exp_text", "qwen4_text", "qwen4_moe_text"});
    return rows;
}

// Published checkpoints have these keys, and transformers passes over them.
inline std::vector<ConfigRow> keys_of_published_code() {
    // Without its offsets of 8 bf16 values, an LFM2 mixture is Mixtral with norms on its queries and keys.
    const std::uint64_t mixtral = 46'702'792'704;
    const Json lfm2 =
        llama(R"({"model_type": "lfm2_moe", "vocab_size": 32000, "tie_word_embeddings": false, "num_experts": 8,
        "moe_intermediate_size": 14336, "num_dense_layers": 0, "use_expert_bias": false})");
    // One block of width 8, 14 x 14 patches, 3 x 5 positions, three more vectors, and the projector with its norm.
    const Json kimi = {
        {"model_type", "kimi_k25"},
        {"text_config", llama(R"({"num_hidden_layers": 1})")},
        {"vision_config", Json::parse(R"({"vt_hidden_size": 8, "vt_intermediate_size": 16, "vt_num_hidden_layers": 1,
                            "vt_num_attention_heads": 2, "init_pos_emb_height": 3, "init_pos_emb_width": 5})")}};
    const std::uint64_t tower = (4 * 72 + 144 + 136 + 32) + 8 * (588 + 15 + 3) + 2 * 1152 + 33 * (32 + hidden);
    return {
        // transformers has these language models only inside wrappers, which tie by keys of their own.
        {llama(R"({"model_type": "glm_ocr_text", "tie_word_embeddings": true})"),
         {{"total", llama_total - embedding + 64 * hidden}}},
        {llama(R"({"model_type": "muse_glimmer_text", "tie_word_embeddings": true})"),
         {{"total", llama_total - embedding + 32 * (2 + hidden) * hidden}}},
        {llama(R"({"model_type": "emu3_text_model", "tie_word_embeddings": true})"),
         {{"total", llama_total - embedding}}},
        {llama(R"({"model_type": "deepseek_ocr2_text", "n_routed_experts": 0, "tie_word_embeddings": true})"),
         {{"total", llama_total - embedding}}},
        {lfm2, {{"bytes", 2 * (mixtral + std::uint64_t{32} * 256)}}},
        {kimi, {{"tower", tower}, {"tower_heads", 2}}},
        {llama(R"({"model_type": "deepseek_v2", "use_mla": false, "num_experts_per_tok": 2})"),
         {{"generic", 32 * layer_cache}}},
        // The first three layers have an indexer, and the fourth has no rotary key.
        {Json::parse(R"({"model_type": "mistral_large4_text", "num_hidden_layers": 4, "index_topk_freq": 9,
            "index_skip_topk_offset": 3})"),
         {{"generic", 8192 * (3 * (576 + 128) + 512) * 2}}},
        // Two stacks of four layers; the fast one runs three times for each of the slow one's two.
        {Json::parse(R"({"model_type": "hrm_text", "num_layers_per_stack": 4, "num_hidden_layers": 32})"),
         {{"generic", 32 * 8192 * 12 * 256 * 2}}},
        {Json::parse(R"({"model_type": "ernie4_5_moe_vl", "num_hidden_layers": 3, "moe_layer_start_index": [3, 3]})"),
         {{"active_experts", nullptr}}},
        {{{"model_type", "gemma3n"}, {"text_config", Json::object()}}, {{"text", 6'835'235'568}, {"total", nullptr}}},
    };
}

// The draft heads follow vLLM's classes. The first is SpecForge's for Qwen3-8B, with its 0.40 billion parameters.
inline std::vector<ConfigRow> heads() {
    const std::uint64_t eagle3 = layer + 6144 * hidden + 2 * hidden + 32000 * hidden;  // but for the projection
    const std::uint64_t square = hidden * hidden;
    const Json head =
        llama(R"({"architectures": ["LlamaForCausalLMEagle3"], "num_hidden_layers": 1, "draft_vocab_size": 32000})");
    const Json qwen2 = llama(R"({"model_type": "qwen2"})");
    const std::uint64_t qwen2_trunk = llama_total - embedding + std::uint64_t{32} * 6144;
    return {
        {with(head, R"({"intermediate_size": 12288})"), {{"total", 399'523'840}, {"generic", layer_cache}}},
        {with(head, R"({"architectures": ["LlamaForCausalLM"]})"), {{"total", eagle3 + 3 * square}}},
        {with(
             head,
             R"({"eagle_config": {"eagle_aux_hidden_state_layer_ids": [1, 2]}, "target_hidden_size": 100, "fc_norm": true})"),
         {{"total", eagle3 + 200 * hidden + 200}}},
        {{{"architectures", {"Eagle3DraftModel"}},
          {"draft_vocab_size", 32000},
          {"norm_before_fc", true},
          {"eagle_aux_hidden_state_layer_ids", {1, 2, 3, 4}},
          {"transformer_layer_config", llama(R"({"num_hidden_layers": 1})")}},
         {{"total", eagle3 + 4 * square + 4 * hidden}}},
        {llama(R"({"architectures": ["LlamaForCausalLMEagle"], "num_hidden_layers": 1})"),
         {{"total", layer - hidden + 2 * square}}},
        {llama(R"({"architectures": ["LlamaForCausalLM"], "num_hidden_layers": 1})"),
         {{"total", layer - hidden + 2 * square}}},
        {llama(
             R"({"architectures": ["DFlashDraftModel"], "num_hidden_layers": 2, "dflash_config": {"target_layer_ids": [1, 2, 3, 4, 5]}})"),
         {{"total", 2 * layer + 5 * square + 2 * hidden}, {"generic", 2 * layer_cache}}},
        // A layer with four norms and a query norm but no keys or values, two projections, and the centroids.
        {{{"model_type", "gemma4_assistant"},
          {"backbone_hidden_size", 100},
          {"use_ordered_embeddings", true},
          {"num_centroids", 7},
          {"text_config",
           llama(
               R"({"model_type": "gemma4_text", "num_hidden_layers": 1, "global_head_dim": 128, "hidden_size_per_layer_input": 0})")}},
         {{"total", embedding + hidden + (mlp + 2 * square + 4 * hidden + 128) + 307 * hidden}, {"generic", 0}}},
        {llama(R"({"architectures": ["LlamaForRanking"]})"), {{"text", nullptr}, {"generic", 32 * layer_cache}}},
        {llama(R"({"architectures": ["LlamaForSequenceClassification"], "id2label": {"0": "score"}})"),
         {{"total", llama_total - embedding + hidden}}},
        {with(qwen2, R"({"architectures": ["Qwen2ForRewardModel"]})"),
         {{"total", qwen2_trunk + (hidden + 1) * (hidden + 1)}}},
        {with(qwen2, R"({"architectures": ["Qwen2ForProcessRewardModel"]})"),
         {{"total", qwen2_trunk + (hidden + 1) * (hidden + 2)}}},
    };
}

// The looping families run Llama's 32 layers again, as their own code does.
inline std::vector<ConfigRow> loops() {
    return {
        {llama(R"({"model_type": "nanbeige", "num_loops": 2})"),
         {{"total", llama_total}, {"generic", 64 * layer_cache}}},
        {llama(R"({"model_type": "ouro", "total_ut_steps": 3})"),
         {{"total", llama_total + 65 * hidden + 1}, {"generic", 96 * layer_cache}}},
        {llama(R"({"model_type": "iquestloopcoder", "loop_num": 3, "loop_window_size": 256})"),
         {{"total", llama_total + 32ULL * 32 * 129}, {"generic", 34 * layer_cache}}},
    };
}

inline std::vector<ConfigRow> relatives_of_llama() {
    const Json qwen3 = {{"total", llama_total + 32ULL * 256}, {"generic", 32 * layer_cache}};
    return {
        {llama(R"({"model_type": "orion"})"), {{"total", llama_total + 65 * hidden}}},
        {llama(R"({"model_type": "solar"})"), {{"total", llama_total}}},
        {llama(R"({"model_type": "TeleFLM"})"), {{"total", llama_total}}},
        {llama(R"({"model_type": "step1", "num_attention_groups": 4})"), {{"generic", 16 * layer_cache}}},
        {llama(
             R"({"model_type": "spark2_5", "num_hidden_layers": 1, "layer_types": ["sliding_attention"], "sliding_window": 4096})"),
         {{"total", 2 * embedding + layer + 33 * hidden}, {"generic", layer_cache / 2}}},
        {llama(R"({"model_type": "sdar"})"), qwen3},
        {llama(R"({"model_type": "sdar_moe", "decoder_sparse_step": 99})"), qwen3},
        // Two routed experts and a shared one, where the dense model has an MLP; every head has its own K and V.
        {llama(R"({"model_type": "xverse", "num_experts": 2, "moe_top_k": 1, "num_shared_experts": 1})"),
         {{"total", llama_total + 32 * (2 * mlp + (2 + 6144) * hidden)}, {"active_experts", 1}}},
    };
}

inline std::vector<ConfigRow> flat_wrappers() {
    std::vector<ConfigRow> rows;
    for (const char* name :
         {"llava_llama", "llava_mistral", "phi3_v", "phi4mm", "llava_qwen", "llava_qwen2", "dots_ocr"}) {
        const bool qwen = detail::contains(name, "qwen") || detail::contains(name, "dots");
        Json config = llama("{}");
        config["model_type"] = name;
        rows.push_back({config, {{"text", llama_total + (qwen ? 32ULL * 6144 : 0)}, {"total", nullptr}}});
    }
    return rows;
}

inline std::vector<ConfigRow> families_with_their_own_code() {
    const std::uint64_t tied = llama_total - embedding;
    const Json every_head = {{"total", tied + 32 * (2 * hidden * 3072)}, {"context", 9000}};
    // transformers builds 9,399,951,360 parameters from the same model's converted config.
    const Json glm =
        Json::parse(R"({"model_type": "chatglm", "hidden_size": 4096, "ffn_hidden_size": 13696, "kv_channels": 128,
        "num_layers": 40, "num_attention_heads": 32, "multi_query_attention": true, "multi_query_group_num": 2,
        "padded_vocab_size": 151552, "add_qkv_bias": true, "seq_length": 7000})");
    return {
        {llama(R"({"model_type": "internlm2", "bias": false, "tie_word_embeddings": true})"),
         {{"total", tied}, {"context", 9000}}},
        // Qwen's intermediate_size counts both halves of the gate. Two projections of 32 heads of 32 are Llama's K and
        // V.
        {llama(
             R"({"model_type": "qwen", "intermediate_size": 28672, "kv_channels": 32, "no_bias": false, "seq_length": 700, "tie_word_embeddings": true})"),
         {{"total", tied - 32 * (2 * hidden * 3072) + 32 * (3072 + 2 * hidden + 28672)},
          {"reach", 700},
          {"context", 9000}}},
        {llama(R"({"model_type": "minicpmv", "version": 4.0})"), {{"text", llama_total}, {"total", nullptr}}},
        {llama(R"({"model_type": "minicpmv", "version": 4.5})"), {{"family", "qwen3"}}},
        {llama(R"({"model_type": "minicpmo", "version": 2.6})"), {{"family", "qwen2"}}},
        {{{"model_type", "ocr"},
          {"language_config", llama(R"({"model_type": null, "architectures": ["LlamaForCausalLM"]})")}},
         {{"text", llama_total}}},
        {{{"model_type", "minimax_m3"}}, {{"family", "minimax_m3_vl"}}},
        {{{"model_type", "gpt-sw3"}}, {{"family", "gpt2"}}},
        {llama(R"({"model_type": "minicpm", "tie_word_embeddings": false})"),
         {{"total", llama_total}, {"context", 9000}}},
        {llama(R"({"model_type": "baichuan", "tie_word_embeddings": true})"), every_head},
        {llama(R"({"model_type": "xverse", "tie_word_embeddings": true})"), every_head},
        {llama(R"({"model_type": "mimo", "num_nextn_predict_layers": 1})"),
         {{"total", llama_total + std::uint64_t{32} * 6144}, {"draft_layers", 1}}},
        // A full layer and a sliding one; each has a router and one expert as wide as Llama's MLP.
        {llama(
             R"({"model_type": "mimo_v2", "num_hidden_layers": 2, "hybrid_layer_pattern": [0, 1], "sliding_window_size": 100,
            "head_dim": 128, "swa_num_attention_heads": 16, "swa_num_key_value_heads": 4, "swa_head_dim": 192, "swa_v_head_dim": 64,
            "add_swa_attention_sink_bias": true, "moe_layer_freq": [1, 1], "n_routed_experts": 1, "num_experts_per_tok": 1,
            "moe_intermediate_size": 14336})"),
         {{"total", 2 * embedding + hidden + (layer + hidden) + (mlp + 3 * hidden + hidden * (16 + 4) * 256 + 16)},
          {"generic", layer_cache + std::uint64_t{100} * 4 * 256 * 2}}},
        // Four windows of 128, and the entries and index keys of two sources, for every second token and for each.
        {llama(
             R"({"model_type": "deepseek_v41_text", "num_hidden_layers": 4, "head_dim": 512, "compress_ratios": [0, 2, 2, 1],
            "kv_source_layer_ids": [1, 3]})"),
         {{"generic", (4 * 128 * 512 + (4096 + 8192) * (512 + 128)) * 2}}},
        {glm, {{"total", 9'399'951'360}, {"context", 7000}}},
        {with(glm, R"({"add_bias_linear": true, "tie_word_embeddings": true})"),
         {{"total", 9'399'951'360 - 151'552 * hidden + 40 * (2 * hidden + 27392)}}},
        {with(glm, R"({"kv_channels": 64})"), {{"generic", 40 * layer_cache / 8}}},
        // One of Llama's layers, and one MLP with its norm; 5.25 x 2/3 x 4096 is 14336.
        {llama(R"({"model_type": "nemotron-nas", "num_hidden_layers": 2, "attention_bias": true, "mlp_bias": true,
            "tie_word_embeddings": true, "block_configs": [{"attention": {"n_heads_in_group": 4}, "ffn": {"ffn_mult": 5.25}},
            {"attention": {"no_op": true}, "ffn": {"ffn_mult": 5.25}}]})"),
         {{"total", embedding + layer + mlp + 2 * hidden + (6144 + hidden) + 2 * (28672 + hidden)},
          {"generic", layer_cache},
          {"context", 9000}}},
    };
}

}  // namespace derived

}  // namespace support
