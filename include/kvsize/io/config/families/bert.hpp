// Encoders: Google's BERT, Meta's RoBERTa, and ModernBERT. They have weights, and no cache.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::bert {

constexpr Family encoder_only(Family f, EndPart ends) {
    f.layers.pattern = Pattern::all_full;
    f.layers.types = {};
    f.layers.traits = Trait::uncached;
    f.heads.kv = {};
    f.heads.dim = {};
    f.extras.biased_scores = true;
    f.extras.ends = ends;
    return f;
}

// Before the head come a linear layer and a norm. The head's bias is saved twice unless it is tied.
inline Bytes prediction_head(const EndSite& e) {
    return e.square() + e.vectors(2) + Bytes{e.model.has(tied) ? 0 : e.model.vocab};
}

inline Bytes bert_ends(const EndSite& e) {
    const Bytes token_types = e.vectors(e.config.count({"type_vocab_size", 2}));
    switch (e.task) {
        case Task::generation: return token_types + prediction_head(e);
        case Task::pretraining: return token_types + prediction_head(e) + e.square() + linear(e.model.hidden, 2);
        case Task::embedding:
        case Task::sequence_labels: return token_types + e.square();  // the pooler
        default: return token_types;
    }
}

constexpr Family bert() {
    Family f = decoder("bert", Vocab{30522}, Hidden{768}, Width{3072}, Depth{12}, QueryHeads{12}, Tokens{512},
                       plain_mlp, tied | all_biases | Trait::head_bias | Trait::embedding_norm | Trait::no_final_norm);
    f.extras.learned_positions = true;
    f.extras.unsupported = {"is_decoder"};
    return encoder_only(f, bert_ends);
}

inline Bytes modernbert_ends(const EndSite& e) {
    if (e.task == Task::embedding) return {};
    return linear(e.model.hidden, e.model.hidden, e.config.flag({"classifier_bias"})) +
           e.vectors(e.model.has(Trait::norm_bias) ? 2 : 1);
}

// The embeddings' norm takes the place of the first layer's.
constexpr Family modernbert() {
    const Family f =
        decoder("modernbert", Vocab{50368}, Hidden{768}, Width{1152}, Depth{22}, QueryHeads{12}, Tokens{8192},
                tied | Trait::fused_qkv | Trait::fused_gate_up | Trait::head_bias, attention_bias, mlp_bias,
                Switch{"norm_bias", Trait::norm_bias}, Switch{"decoder_bias", Trait::head_bias});
    return encoder_only(f, modernbert_ends);
}

inline constexpr Family families[] = {bert(), like(bert(), "roberta", Vocab{50265}), like(bert(), "xlm-roberta"),
                                      like(bert(), "camembert"), modernbert()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::bert
}  // namespace v0_2
}  // namespace kvsize
