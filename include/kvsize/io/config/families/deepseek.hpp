// DeepSeek, whose latent attention and experts many others take up.
#pragma once

#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::deepseek {

constexpr Family with_latent_attention(Family f) {
    f.mixer = Mixer::latent;
    f.heads.kv = {};
    f.latent.rank = {"kv_lora_rank", 512};
    f.latent.query_rank = {"q_lora_rank", 1536};
    f.latent.rope_dim = {"qk_rope_head_dim", 64};
    f.latent.plain_dim = {"qk_nope_head_dim", 128};
    f.latent.value_dim = {"v_head_dim", 128};
    return f;
}

// Routed experts, and one that every token uses.
constexpr Family with_shared_expert(Family f, Experts count, Active active, Width width) {
    f = with_experts(f, {"n_routed_experts", field(count), "num_local_experts"}, active, width);
    f.experts.shared_count = {"n_shared_experts", 1};
    return f;
}

inline constexpr Key draft_layers{"num_nextn_predict_layers", 0, "num_mtp_layers"};

constexpr Key first_dense_layers(std::uint32_t count) { return {"first_k_dense_replace", count}; }

constexpr Family v2() {
    Family f = with_latent_attention(decoder("deepseek_v2", Vocab{102400}, Hidden{4096}, Width{11008}, Depth{32},
                                             QueryHeads{32}, Tokens{2048}, attention_bias, mlp_bias));
    f = with_shared_expert(f, Experts{64}, Active{}, Width{1407});
    f.latent.enabled = yes_no("use_mla", true);  // the small vision and OCR models do without
    f.heads.kv = {"num_key_value_heads"};
    f.heads.dim = {};
    f.experts.count.alias = "num_experts";
    f.experts.shared_count.fallback = 2;
    f.experts.dense_layers = first_dense_layers(0);
    return f;
}

// What many later families start from.
constexpr Family v3_structure() {
    Family f = with_latent_attention(decoder("", Vocab{129280}, Hidden{7168}, Width{18432}, Depth{61}, QueryHeads{128},
                                             Tokens{4096}, Trait::balance_buffer, attention_bias));
    f = with_shared_expert(f, Experts{256}, Active{8}, Width{2048});
    f.experts.dense_layers = first_dense_layers(3);
    f.layers.drafts = draft_layers;
    return f;
}

constexpr Family v3() { return like(v3_structure(), "deepseek_v3", Trait::unconverted_drafts); }

constexpr Family v32() {
    Family f = like(v3_structure(), "deepseek_v32", Tokens{163840});
    f.layers.pattern = Pattern::all_full;
    f.indexer.in = IndexerKeys::In::every_layer;
    f.indexer.heads = {"index_n_heads", 64};
    f.indexer.dim = {"index_head_dim", 128};
    f.experts.count = {"num_experts", 256, "n_routed_experts", "num_local_experts"};
    f.experts.types = {"mlp_layer_types"};
    return f;
}

// From GLM-5 on, some layers reuse the tokens that an earlier one's indexer chose.
constexpr Family with_shared_indexers(Family f) {
    f.indexer.in = IndexerKeys::In::some_layers;
    f.indexer.types = {"indexer_types", 0, "index_topk_pattern"};
    f.indexer.offset = {"index_skip_topk_offset", 2};
    f.indexer.period = {"index_topk_freq", 1};
    f.indexer.heads.fallback = 32;
    return f;
}

constexpr Family v4() {
    Family f = decoder("deepseek_v4", Vocab{129280}, Hidden{4096}, Depth{43}, QueryHeads{64}, HeadDim{512},
                       Tokens{1048576}, Trait::sinks | Trait::balance_buffer | Trait::unconverted_drafts, mlp_bias);
    f = with_shared_expert(f, Experts{256}, Active{6}, Width{2048});
    f.experts.shared_count = fixed(1);
    f.layers.drafts = draft_layers;
    f.mixer = Mixer::tied_kv;
    f.latent.query_rank = {"q_lora_rank", 1024};
    f.layers.pattern = Pattern::by_compression;
    f.window.size.fallback = 128;
    f.indexer = v32().indexer;
    f.indexer.in = IndexerKeys::In::marked_layers;
    f.extras.hyper_streams = {"hc_mult", 4};
    return f;
}

inline constexpr Key engram_layers{"engram_layer_ids"};

// An engram layer looks up the n-grams that end in a token, from two tokens to the longest.
inline NgramTable engram_of(const PartSite& p) {
    constexpr Key streams = v4().extras.hyper_streams;
    ConfigValues& config = p.config;
    std::uint32_t place = 0;
    while (place + 1 < config.length(engram_layers) && config.element(engram_layers, place, max_width) != p.index) {
        ++place;
    }
    const std::uint32_t longest = config.count({"engram_max_ngram_size"}, 8);
    return ngram_embedding(Vocab{config.element({"engram_num_embeddings"}, place, ~std::uint32_t{0})},
                           Heads{(longest - 1) * config.count({"engram_n_heads"}, max_count)},
                           HeadDim{config.count({"engram_head_dim"})}, Tokens{longest}, Kernel{1},
                           Width{capped_width(p.hidden * config.count(streams))});
}

// A layer that indexes an earlier one's entries has only the queries of an indexer, and a weight for each head.
inline Bytes v41_parts(const PartSite& p) {
    constexpr IndexerKeys indexer = v4().indexer;
    if (p.config.lists(engram_layers, p.index)) p.layer.add(engram_of(p));
    if (p.layer.indexer || !p.config.lists({"index_source_layer_ids"}, p.index)) return {};
    const Bytes head = linear(p.layer.attention.query_rank, p.config.count(indexer.dim), false) + p.vectors(1);
    return head * p.config.count(indexer.heads);
}

// It brings its own code, and follows vLLM's. Its draft layers are of another design, and are not counted.
constexpr Family v41() {
    Family f = like(without_default_sizes(v4()), "deepseek_v41", Trait::disjoint_pools | Trait::averaged_streams);
    f.layers.pattern = Pattern::listed_compression;
    f.layers.listed = {"kv_source_layer_ids"};
    f.layers.extras = v41_parts;
    f.layers.drafts = {};
    return f;
}

inline Bytes v41_stem(const TowerSite& t) { return t.patches() + t.vectors(2); }

// Two linear layers, and the three embeddings that mark an image's start, rows and end.
inline Bytes v41_aligner(const TowerSite& t) {
    return two_linears(t.width * t.merged_patches(), t.text_width, t.text_width) + Bytes{3 * t.text_width};
}

constexpr VisionEncoder v41_encoder() {
    VisionEncoder e = sized({}, Hidden{1024}, Width{2816}, Depth{32}, Heads{16});
    e.traits = attention_biases;
    e.mlp_kind = Dense::Kind::gated;
    e.stem = v41_stem;
    e.channels = fixed(3);
    e.patch.fallback = 14;
    e.merge = {"downsample_ratio", 3};
    return e;
}

// The first mixture brings its own code, and has plain heads.
constexpr Family v1() {
    Family f = like(without_default_sizes(v2()), "deepseek");
    f.mixer = Mixer::heads;
    return f;
}

constexpr Family ocr2() {
    Family f = with_dense_layers(like(v2(), "deepseek_ocr2"), {});
    f.mixer = Mixer::heads;
    return f;
}

inline constexpr Family families[] = {v2(), v3(), v32(), v4(), v41(), v1(), ocr2()};
inline constexpr Wrapper wrappers[] = {
    wrapper("deepseek_vl", "llama").with_any_parts(),
    wrapper("deepseek_vl_hybrid", "llama").with_any_parts(),
    wrapper("deepseek_v41", "deepseek_v41", v41_encoder(), v41_aligner).with(Tying::by_either),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::deepseek
}  // namespace v0_2
}  // namespace kvsize
