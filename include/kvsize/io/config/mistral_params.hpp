// Mistral's params.json, in the terms of a config.json.
#pragma once

#include <utility>

#include "kvsize/io/json.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline bool is_mistral_params(const Json& root) {
    return !root.contains("model_type") && root.contains("dim") && root.contains("n_layers") &&
           root.contains("hidden_dim");
}

// As vLLM reads it: latent attention is DeepSeek V3's, experts alone are Mixtral's, and the rest is Mistral's.
inline Json config_of_mistral_params(const Json& params) {
    constexpr std::pair<const char*, const char*> names[] = {
        {"dim", "hidden_size"},
        {"hidden_dim", "intermediate_size"},
        {"n_layers", "num_hidden_layers"},
        {"n_heads", "num_attention_heads"},
        {"n_kv_heads", "num_key_value_heads"},
        {"tied_embeddings", "tie_word_embeddings"},
        {"num_experts", "num_local_experts"},
        {"expert_hidden_dim", "moe_intermediate_size"},
        {"num_shared_experts", "n_shared_experts"},
        {"vision_encoder", "vision_config"},
        {"multimodal", "audio_config"},
    };
    const Json& experts = member(params, "moe");
    Json config = {{"max_position_embeddings", 128'000}, {"sliding_window", nullptr}, {"first_k_dense_replace", 0}};
    if (params.contains("max_seq_len")) config["max_position_embeddings"] = member(params, "max_seq_len");
    config.update(params);
    if (experts.is_object()) config.update(experts);
    for (const auto& [theirs, ours] : names) {
        if (config.contains(theirs)) config[ours] = Json(config[theirs]);
    }

    // A list of windows repeats through the layers, and a null in it is a full layer.
    if (const Json& windows = member(params, "sliding_window"); windows.is_array() && !windows.empty()) {
        const auto depth = lesser<std::uint64_t>(whole_number_of(member(params, "n_layers")).value_or(0), max_layers);
        Json& window = config["sliding_window"] = nullptr;
        for (std::size_t i = 0; i < depth; ++i) {
            const Json& own = windows[i % windows.size()];
            config["layer_types"].push_back(own.is_null() ? "full_attention" : "sliding_attention");
            if (!own.is_null()) window = window.is_null() || window == own ? own : windows;  // two sizes are refused
        }
    }
    const bool latent = !member(params, "kv_lora_rank").is_null();
    config["model_type"] = latent ? "deepseek_v3" : experts.is_object() ? "mixtral" : "mistral";
    if (latent && !experts.is_object()) config["num_local_experts"] = 0;
    return config;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
