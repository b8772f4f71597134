// Encoders: BERT and its relatives. They have weights and, but for one decoder, no cache.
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

inline Bytes task_layers(const EndSite& e) {
    switch (e.task) {
        case Task::generation: return prediction_head(e);
        case Task::pretraining: return prediction_head(e) + e.square() + linear(e.model.hidden, 2);
        case Task::embedding:
        case Task::sequence_labels: return e.square();  // the pooler
        default: return {};
    }
}

inline Bytes bert_ends(const EndSite& e) { return e.vectors(e.config.count({"type_vocab_size", 2})) + task_layers(e); }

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

// Its window is half of local_attention, which the encoder spreads over both sides of a token.
inline void adapt_decoder(Family& f, ConfigValues& config) {
    f.window.size = fixed(config.amount({"local_attention", 128}) / 2);
    f.extras.biased_scores = config.flag({"classifier_bias"});
}

constexpr Family modernbert_decoder() {
    Family f = like(modernbert(), "modernbert-decoder");
    f.traits = without(f.traits, Trait::fused_qkv);
    f.layers = {};
    f.adapt = adapt_decoder;
    return with_windows(f, Tokens{}, {"global_attn_every_n_layers", 3}, Pattern::first_of_period);
}

// It has no token types, and no pooler outside its classifier.
inline Bytes distilbert_ends(const EndSite& e) {
    if (e.task == Task::generation) return e.square() + e.vectors(2);
    return e.task == Task::sequence_labels ? e.square() : Bytes{};
}

constexpr Family distilbert() {
    Family f = encoder_only(like(bert(), "distilbert"), distilbert_ends);
    f.hidden = {"dim", 768, "hidden_size"};
    f.depth = {"n_layers", 6, "num_hidden_layers"};
    f.heads.query = {"n_heads", 12, "num_attention_heads"};
    f.mlp.width = {"hidden_dim", 3072};
    f.extras.unsupported = {};
    return f;
}

// A bias for each head and relative distance takes the place of token types.
inline Bytes mpnet_ends(const EndSite& e) {
    return Bytes{e.config.count({"relative_attention_num_buckets", 32})} * e.model.layer(0).attention.query_heads +
           task_layers(e);
}

constexpr Family mpnet() {
    Family f = encoder_only(like(bert(), "mpnet", Vocab{30527}), mpnet_ends);
    f.extras.unsupported = {};
    return f;
}

// These norm each block's input, and so have a last norm.
constexpr Family with_last_norm(Family f, Trait in_place_of) {
    f.traits = without(f.traits, Trait::no_final_norm | in_place_of);
    return f;
}

inline Bytes xl_ends(const EndSite& e) { return e.vectors(e.config.count({"type_vocab_size", 1})) + task_layers(e); }

constexpr Family xlm_roberta_xl() {
    const Family f = like(bert(), "xlm-roberta-xl", Vocab{250880}, Hidden{2560}, Width{10240}, Depth{36},
                          QueryHeads{32}, Tokens{514});
    return encoder_only(with_last_norm(f, Trait::embedding_norm), xl_ends);
}

constexpr Family megatron() {
    return with_last_norm(
        like(bert(), "megatron-bert", Vocab{29056}, Hidden{1024}, Width{4096}, Depth{24}, QueryHeads{16}),
        Trait::embedding_norm);
}

inline Bytes ernie_ends(const EndSite& e) {
    return bert_ends(e) + e.vectors(e.config.flag({"use_task_id"}) ? e.config.count({"task_type_vocab_size", 3}) : 0);
}

inline constexpr Family families[] = {bert(),
                                      like(bert(), "roberta", Vocab{50265}),
                                      like(bert(), "xlm-roberta"),
                                      like(bert(), "camembert"),
                                      modernbert(),
                                      modernbert_decoder(),
                                      distilbert(),
                                      mpnet(),
                                      xlm_roberta_xl(),
                                      megatron(),
                                      with_last_norm(like(bert(), "roberta-prelayernorm", Vocab{50265}), Trait::none),
                                      like(bert(), "data2vec-text"),
                                      encoder_only(like(bert(), "ernie"), ernie_ends)};
inline constexpr Maker maker{families};

}  // namespace detail::makers::bert
}  // namespace v0_2
}  // namespace kvsize
