// Makers of one family each, which brings its own code and so has no defaults. They follow vLLM's or SGLang's.
#pragma once

#include "kvsize/io/config/families/qwen.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::own_code {

constexpr Family with_every_head(Family f) {
    f.heads.kv = {};
    f.heads.dim = {};
    return f;
}

// XVERSE's mixtures have the model_type of its dense models.
constexpr Family xverse() {
    Family f = with_experts(with_every_head(decoder("xverse")), {"num_experts"}, Active{});
    rename(f.experts.active, "moe_top_k");
    f.experts.shared_count = {"num_shared_experts"};
    return f;
}

constexpr Family teleflm() {
    Family f = decoder("teleflm", attention_bias, mlp_bias);
    f.other_name = "TeleFLM";
    return f;
}

// StepFun's first model.
constexpr Family step1() {
    Family f = decoder("step1", tied, attention_bias, mlp_bias);
    f.heads.kv = {"num_attention_groups", 1, "num_key_value_heads"};
    f.heads.dim = {};
    return f;
}

constexpr Family spark() {
    return with_windows(decoder("spark2_5", Trait::fused_qkv | Trait::head_gate), Tokens{}, {}, Pattern::stated);
}

inline constexpr Family families[] = {with_every_head(decoder("baichuan", Trait::fused_qkv)),
                                      xverse(),
                                      step1(),
                                      spark(),
                                      decoder("orion", Trait::norm_bias),
                                      decoder("solar", attention_bias, mlp_bias),
                                      teleflm(),
                                      like(without_default_sizes(qwen::qwen3()), "sdar"),
                                      like(without_default_sizes(qwen::qwen3_moe()), "sdar_moe")};
inline constexpr Maker maker{families};

}  // namespace detail::makers::own_code
}  // namespace v0_2
}  // namespace kvsize
