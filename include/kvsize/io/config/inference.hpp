// Whether the keys of an unknown family's config settle its cache. One that is not understood could mean anything.
#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>

#include "kvsize/io/config/family.hpp"
#include "kvsize/io/json.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// Those that plain attention is read from.
inline constexpr std::string_view cache_keys[] = {"hidden_size",
                                                  "vocab_size",
                                                  "num_hidden_layers",
                                                  "num_attention_heads",
                                                  "num_key_value_heads",
                                                  "head_dim",
                                                  "max_position_embeddings",
                                                  "model_max_length",
                                                  "original_max_position_embeddings",
                                                  "rope_scaling",
                                                  "rope_parameters",
                                                  "layer_types",
                                                  "sliding_window",
                                                  "use_sliding_window",
                                                  "max_window_layers"};

// Those that have no bearing on the cache in any known model.
inline constexpr std::string_view harmless_keys[] = {
    // Bookkeeping and generation.
    "model_type", "architectures", "auto_map", "_name_or_path", "name_or_path", "transformers_version", "dtype",
    "torch_dtype", "use_cache", "quantization", "quantization_config", "compression_config", "tokenizer_class",
    "pretraining_tp", "gradient_checkpointing", "attn_implementation", "_attn_implementation",
    "_attn_implementation_autoset", "unsloth_version", "unsloth_fixed", "id2label", "label2id", "max_length", "ep_size",
    // Weights, norms, activations and scales.
    "tie_word_embeddings", "intermediate_size", "hidden_act", "hidden_activation", "initializer_range", "bias",
    "use_qk_norm", "qk_norm", "qk_layernorm", "logit_scale", "logits_scaling", "clip_qkv", "query_pre_attn_scalar",
    "scale_emb", "scale_depth", "dim_model_base", "swiglu_limit", "use_parallel_residual", "dropout",
    // Rotary positions.
    "rope_theta", "partial_rotary_factor", "rotary_pct", "rotary_emb_base", "rope_interleaved",
    // Experts.
    "num_experts", "num_local_experts", "n_routed_experts", "num_experts_per_tok", "n_shared_experts",
    "num_shared_experts", "first_k_dense_replace", "moe_layer_freq", "decoder_sparse_step", "mlp_only_layers",
    "mlp_layer_types", "norm_topk_prob", "n_group", "topk_group", "topk_method", "scoring_func",
    "routed_scaling_factor", "output_router_logits", "router_jitter_noise", "aux_loss_alpha", "seq_aux",
    // Draft layers, which only speculation runs.
    "num_nextn_predict_layers"};

inline constexpr std::string_view harmless_endings[] = {
    "_token_id", "_token_index", "_eps",         "_epsilon",   "_dropout",          "_pdrop",
    "_bias",     "_multiplier",  "_softcapping", "_loss_coef", "_intermediate_size"};

inline bool is_understood(std::string_view key) {
    const auto is_key = [key](std::string_view known) { return known == key; };
    return std::any_of(std::begin(cache_keys), std::end(cache_keys), is_key) ||
           std::any_of(std::begin(harmless_keys), std::end(harmless_keys), is_key) ||
           std::any_of(std::begin(harmless_endings), std::end(harmless_endings),
                       [key](std::string_view ending) { return ends_with(key, ending); });
}

// Why the config does not settle the cache; empty if it does.
inline std::string obstacle_to_inference(const Json& config, bool nested) {
    constexpr std::size_t most_named = 12;
    std::string names;
    std::size_t unknown = 0;
    for (auto entry = config.begin(); entry != config.end(); ++entry) {
        if (is_understood(entry.key())) continue;
        if (++unknown <= most_named) names.append(unknown == 1 ? "" : ", ").append(excerpt(entry.key()));
    }
    if (unknown > most_named) names += " and " + std::to_string(unknown - most_named) + " more";
    if (unknown != 0) return "it does not understand the key" + std::string(unknown == 1 ? " " : "s ") + names;

    // A saved config also has its class, its activation and so on. One with none of them was trimmed.
    const auto is_size = [](const Json& value) { return value.is_number_integer(); };
    if (config.size() - static_cast<std::size_t>(std::count_if(config.begin(), config.end(), is_size)) <= 1) {
        return "its config has only sizes, which do not say how it is built";
    }

    // A class can have a pattern of windows, or a head size, that no key shows. A nested config omits its defaults.
    const bool slides = !member(config, "sliding_window").is_null() && member(config, "use_sliding_window") != false;
    if (slides && member(config, "layer_types").is_null()) return "no layer_types says which layers slide";
    for (const char* const key : {"num_key_value_heads", "head_dim"}) {
        if (nested && !config.contains(key)) return std::string("its language model has no ") + key;
    }
    return {};
}

// Plain attention in every layer, with windows where layer_types says so. No engine knows this name.
constexpr Family inferred_family() {
    Family f = decoder("unknown", Trait::cache_only);
    f.layers.pattern = Pattern::all_full;
    f.window.enabled = yes_no("use_sliding_window", true);
    return f;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
