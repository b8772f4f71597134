// The Allen Institute for AI: OLMo.
#pragma once

#include "kvsize/io/config/families/qwen.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::allenai {

constexpr Family olmo(const char* name, Trait norms) {
    return decoder(name, Vocab{50304}, Hidden{4096}, Width{11008}, Depth{32}, QueryHeads{32}, Tokens{2048}, norms,
                   attention_bias);
}

constexpr Family olmo2() { return olmo("olmo2", Trait::full_qk_norm); }
constexpr Family olmo3() { return with_windows(like(olmo2(), "olmo3"), Tokens{4096}, fixed(4)); }

constexpr Family olmoe() {
    Family f = like(olmo2(), "olmoe", Hidden{2048}, Width{2048}, Depth{16}, QueryHeads{16}, Tokens{4096});
    f.heads.dim = {};
    return with_experts(f, {"num_experts", 64, "num_local_experts"}, Active{8});
}

constexpr Family flex_olmo() {
    return with_experts(like(olmo2(), "flex_olmo", Vocab{100352}, Tokens{4096}),
                        {"num_experts", 7, "num_local_experts"}, Active{5});
}

// Its class derives the sizes of the recurrent heads, which every saved config then states.
constexpr Family olmo_hybrid() {
    Family f = qwen::with_gated_delta(
        like(olmo2(), "olmo_hybrid", Vocab{100352}, Hidden{3840}, QueryHeads{30}, Tokens{65536}));
    f.layers.period = fixed(4);
    f.state.heads.fallback = f.state.groups.fallback = f.state.dim.fallback = f.state.head_dim.fallback = 0;
    return f;
}

// Molmo is built on Qwen3 or OLMo, whose norms on queries and keys it keeps.
inline void adapt_molmo(Family& f, ConfigValues& config) {
    f.add(config.says({"qk_norm_type"}, "olmo") ? Trait::full_qk_norm : Trait::qk_norm);
}

constexpr Family molmo2() {
    Family f = decoder("molmo2", Vocab{151936}, Hidden{4096}, Width{12288}, Depth{36}, QueryHeads{32}, KvHeads{8},
                       HeadDim{128}, Tokens{36864}, input_bias);
    f.never_tied = true;
    f.adapt = adapt_molmo;
    f.extras.input_only_tokens = {"additional_vocab_size", 128};
    return f;
}

constexpr Family molmo3() {
    Family f = like(molmo2(), "molmo3", Vocab{152064}, Hidden{2560}, Width{9728}, Tokens{16384});
    f.extras.input_only_tokens = {};
    return f;
}

inline constexpr Family families[] = {
    olmo("olmo", Trait::weightless_norms), olmo2(), olmo3(), olmoe(), flex_olmo(), olmo_hybrid(), molmo2(), molmo3()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::allenai
}  // namespace v0_2
}  // namespace kvsize
