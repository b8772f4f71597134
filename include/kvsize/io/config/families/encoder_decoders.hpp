// Models that attend to an encoded source: Whisper, T5, BART and their relatives.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::encoder_decoders {

// Fairseq's structure and key names.
constexpr Family translator(Family f, EndPart encoder) {
    f = classic(like(f, f.name, tied | all_biases));
    f.layers.pattern = Pattern::all_full;
    f.layers.traits = Trait::added_cross_attention;
    f.extras.learned_positions = true;
    rename(f.hidden, "d_model", "hidden_size");
    rename(f.depth, "decoder_layers");
    rename(f.heads.query, "decoder_attention_heads");
    rename(f.mlp.width, "decoder_ffn_dim");
    f.source.depth = {"encoder_layers", f.depth.fallback};
    f.source.heads = {"encoder_attention_heads", f.heads.query.fallback};
    f.source.mlp_width = {"encoder_ffn_dim", f.mlp.width.fallback};
    f.source.tokens = f.context;
    f.source.encoder = encoder;
    return f;
}

// Two convolutions, the positions and a last norm.
inline Bytes whisper_encoder(const EndSite& e) {
    const std::uint64_t bands = e.config.count({"num_mel_bins", 80});
    return e.vectors(3 * (bands + e.model.hidden) + 2 + value_of(e.model.source_tokens) + 2);
}

constexpr Family whisper() {
    Family f = translator(
        decoder("whisper", Vocab{51865}, Hidden{384}, Width{1536}, Depth{4}, QueryHeads{6}, Trait::no_key_bias),
        whisper_encoder);
    f.context = {"max_target_positions", 448};
    f.source.tokens = {"max_source_positions", 1500};
    return f;
}

// It has what the decoder has outside its layers. Untying gives each side a table besides the shared one.
inline Bytes bart_encoder(const EndSite& e) {
    const std::uint64_t norms =
        (e.model.has(Trait::embedding_norm) ? 1U : 0U) + (e.model.has(Trait::no_final_norm) ? 0U : 1U);
    return e.vectors(e.model.positions + 2 * norms + (e.model.has(tied) ? 0 : std::uint64_t{2} * e.model.vocab));
}

inline Bytes classifier_layer(const EndSite& e) { return e.task == Task::sequence_labels ? e.square() : Bytes{}; }

constexpr Family mbart() {
    Family f = translator(decoder("mbart", Vocab{50265}, Hidden{1024}, Width{4096}, Depth{12}, QueryHeads{16},
                                  Tokens{1024}, Trait::embedding_norm),
                          bart_encoder);
    f.extras.unused_positions = 2;
    f.extras.biased_scores = true;
    f.extras.ends = classifier_layer;
    return f;
}

constexpr Family bart() {
    Family f = like(mbart(), "bart", Trait::no_final_norm);
    f.extras.usual_labels = 3;
    return f;
}

inline Bytes relative_biases(const EndSite& e) {
    return Bytes{e.config.count({"relative_attention_num_buckets", 32})} * e.model.layer(0).attention.query_heads;
}
inline Bytes t5_encoder(const EndSite& e) { return relative_biases(e) + e.vectors(1); }
inline Bytes t5_ends(const EndSite& e) { return relative_biases(e) + classifier_layer(e); }

// Its positions are relative, so a source has no limit; 512 tokens is what it was trained on. transformers ties the
// head whatever the config says, but keeps the separate one that an untied checkpoint holds.
constexpr Family t5() {
    Family f = decoder("t5", Vocab{32128}, plain_mlp, tied);
    f.hidden = {"d_model", 512, "hidden_size"};
    f.depth = {"num_decoder_layers", 6, "num_layers"};
    f.context = {};
    f.layers.pattern = Pattern::all_full;
    f.layers.traits = Trait::added_cross_attention;
    f.heads.query = {"num_heads", 8};
    f.heads.kv = {};
    f.heads.dim = {"d_kv", 64};
    f.mlp.width = {"d_ff", 2048};
    f.mlp.activation = {"feed_forward_proj"};
    f.extras.biased_scores = true;
    f.extras.ends = t5_ends;
    f.source.depth = {"num_layers", 6};
    f.source.heads = f.heads.query;
    f.source.mlp_width = f.mlp.width;
    f.source.tokens = fixed(512);
    f.source.encoder = t5_encoder;
    return f;
}

constexpr Family pegasus() {
    return translator(
        decoder("pegasus", Vocab{50265}, Hidden{1024}, Width{4096}, Depth{12}, QueryHeads{16}, Tokens{1024}),
        bart_encoder);
}

// Its positions are sinusoids that it does not save. NLLB is this.
constexpr Family m2m_100() {
    Family f = like(pegasus(), "m2m_100", Vocab{128112});
    f.extras.learned_positions = false;
    return f;
}

inline constexpr Key shared_tables = yes_no("share_encoder_decoder_embeddings", true);

// Each side has a table of its own, unless they share one and it is tied.
inline Bytes marian_encoder(const EndSite& e) {
    const bool shared = e.config.flag(shared_tables);
    std::uint64_t rows = e.model.positions;
    if (!shared || !e.model.has(tied)) rows += e.config.count({"vocab_size", 58101});
    if (shared && !e.model.has(tied)) rows += e.config.count_or({"decoder_vocab_size"}, e.model.vocab);
    return e.vectors(rows);
}

inline void adapt_to_two_vocabularies(Family& f, ConfigValues& config) {
    if (!config.flag(shared_tables)) rename(f.vocab, "decoder_vocab_size", "vocab_size");
}

// Its sinusoids are saved as if they were learned.
constexpr Family marian() {
    Family f = like(pegasus(), "marian", Vocab{58101}, Trait::no_final_norm);
    f.adapt = adapt_to_two_vocabularies;
    f.source.encoder = marian_encoder;
    return f;
}

constexpr Family blenderbot() {
    Family f = translator(
        decoder("blenderbot", Vocab{8008}, Hidden{2560}, Width{10240}, Depth{24}, QueryHeads{32}, Tokens{128}),
        bart_encoder);
    f.source.depth.fallback = 2;
    return f;
}

constexpr Family small_blenderbot() {
    return translator(decoder("blenderbot-small", Vocab{50265}, Hidden{512}, Width{2048}, Depth{8}, QueryHeads{16},
                              Tokens{512}, Trait::embedding_norm | Trait::no_final_norm),
                      bart_encoder);
}

constexpr Family plbart() {
    Family f = translator(like(bart(), "plbart", Vocab{50005}, Hidden{768}, Width{3072}, Depth{6}, QueryHeads{12}),
                          bart_encoder);
    f.extras.usual_labels = 2;
    return f;
}

constexpr Family mt5() {
    Family f = like(t5(), "mt5", Vocab{250112}, Width{1024}, Depth{8}, QueryHeads{6});
    f.source.depth.fallback = 8;
    f.source.heads = f.heads.query;
    f.source.mlp_width = f.mlp.width;
    f.mlp.kind = Dense::Kind::gated;
    f.mlp.activation = {};
    return f;
}

// Every layer has relative biases of its own.
inline Bytes umt5_encoder(const EndSite& e) {
    constexpr Key depth = mt5().source.depth;
    return relative_biases(e) * e.config.count(depth) + e.vectors(1);
}

inline Bytes umt5_ends(const EndSite& e) { return relative_biases(e) * e.model.depth() + classifier_layer(e); }

constexpr Family umt5() {
    Family f = like(mt5(), "umt5");
    f.extras.ends = umt5_ends;
    f.source.encoder = umt5_encoder;
    return f;
}

constexpr Family mvp() {
    Family f = like(bart(), "mvp", Vocab{50267});
    f.extras.usual_labels = 2;
    f.extras.unsupported = {"use_prompt"};
    return f;
}

inline constexpr Family families[] = {
    whisper(),          bart(),   mbart(), t5(),   pegasus(), m2m_100(), marian(), blenderbot(),
    small_blenderbot(), plbart(), mt5(),   umt5(), mvp()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::encoder_decoders
}  // namespace v0_2
}  // namespace kvsize
