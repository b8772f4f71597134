// EleutherAI.
#pragma once

#include "kvsize/io/config/families/openai.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::eleutherai {

constexpr Family gptj() {
    return openai::with_gpt2_names(
        decoder("gptj", Vocab{50400}, Hidden{4096}, Depth{28}, QueryHeads{16}, Tokens{2048},
                Trait::mlp_bias | Trait::norm_bias | Trait::parallel_block | Trait::head_bias));
}

constexpr Family gpt_neox() {
    return classic(decoder("gpt_neox", Vocab{50432}, Hidden{6144}, Width{24576}, Depth{44}, QueryHeads{64},
                           Tokens{2048}, all_biases | Trait::fused_qkv, attention_bias));
}

// Its local layers mask distant tokens, but keep them.
constexpr Family gpt_neo() {
    Family f = classic(decoder("gpt_neo", Vocab{50257}, Hidden{2048}, Tokens{2048},
                               tied | Trait::output_bias | Trait::mlp_bias | Trait::norm_bias));
    f.depth = {"num_layers", 24, "num_hidden_layers"};
    f.heads.query = {"num_heads", 16, "num_attention_heads"};
    f.extras.learned_positions = true;
    return f;
}

inline constexpr Family families[] = {gptj(), gpt_neox(), gpt_neo()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::eleutherai
}  // namespace v0_2
}  // namespace kvsize
