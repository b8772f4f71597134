// RedNote: dots.
#pragma once

#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::rednote {

constexpr Family dots1() {
    Family f = decoder("dots1", Vocab{152064}, Hidden{4608}, Width{10944}, Depth{62}, QueryHeads{32}, KvHeads{32},
                       Tokens{2048}, Trait::qk_norm | Trait::balance_buffer, attention_bias);
    f = deepseek::with_shared_expert(f, Experts{}, Active{}, Width{1408});
    f.experts.shared_count.fallback = 0;
    f.experts.dense_layers = deepseek::first_dense_layers(0);
    f.layers.pattern = Pattern::late_windows;
    f.layers.threshold = {"max_window_layers", 62};
    f.window.size.fallback = 4096;
    return f;
}

// Only full layers have an indexer, and only with sparse attention. The rotary part of a key has a norm.
inline Bytes dots3_parts(const PartSite& p) {
    ConfigValues& config = p.config;
    const bool saved_as_dense =
        config.given({"per_layer_config"}) && !config.says({"layer_types"}, "indexed_attention");
    if (p.layer.retention.limited() || !config.flag(yes_no("use_dsa", !saved_as_dense))) p.layer.indexer = {};
    if (p.layer.mixture) {
        constexpr Key width{"moe_shared_expert_intermediate_size", 1536, "shared_experts_intermediate_size"};
        p.layer.mixture.shared_width =
            capped_width(std::uint64_t{config.amount({"n_shared_experts", 1})} * config.count(width));
    }
    return Bytes{p.layer.attention.rope_dim};
}

// The sliding layers' sizes are in the swa_ keys, unless transformers has saved them in per_layer_config.
inline void adapt_to_sliding_keys(Family& f, ConfigValues& config) {
    if (!config.flag(yes_no("use_sliding_window", true))) f.layers.pattern = Pattern::all_full;
    if (config.given({"per_layer_config"})) return;
    LatentKeys& keys = f.latent_in_windows;
    f.heads.query_in_windows = {"swa_num_attention_heads", 64};
    keys.rank = {"swa_kv_lora_rank", 1024};
    keys.query_rank = {"swa_q_lora_rank", 1024};
    keys.plain_dim = {"swa_qk_nope_head_dim", 192};
    keys.value_dim = {"swa_v_head_dim", 128};
    keys.rope_dim = fixed(config.count({"swa_head_dim", 256}) - config.amount(keys.plain_dim));
}

constexpr Family dots3_note() {
    Family f = like(deepseek::v32(), "dots3_note", Vocab{152064}, Hidden{5120}, Width{13824}, Depth{46}, Tokens{524288},
                    Trait::head_gate);
    f = with_experts(f, {"n_routed_experts", 256, "num_local_experts"}, Active{8}, Width{1536});
    f = with_windows(f, Tokens{512}, fixed(4), Pattern::first_and_second_of_period);
    f.adapt = adapt_to_sliding_keys;
    f.window.size.alias = "sliding_window_size";
    f.latent.query_rank.fallback = 1024;
    f.layers.extras = dots3_parts;
    f.layers.drafts = {};
    f.experts.shared_count = {};
    f.experts.stride = {"moe_layer_freq"};
    return with_dense_layers(f, deepseek::first_dense_layers(1));
}

inline constexpr Family families[] = {dots1(), dots3_note()};
inline constexpr Wrapper wrappers[] = {
    flat_wrapper("dots_ocr", "qwen2"),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::rednote
}  // namespace v0_2
}  // namespace kvsize
