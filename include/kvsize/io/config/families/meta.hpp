// Meta: Llama, OPT, XGLM and Code World Model.
#pragma once

#include "kvsize/io/config/families/openai.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::meta {

constexpr Family llama() {
    return decoder("llama", Vocab{32000}, Hidden{4096}, Width{11008}, Depth{32}, QueryHeads{32}, Tokens{2048},
                   attention_bias, mlp_bias);
}

inline constexpr std::uint32_t mllama_cross_layers[] = {3, 8, 13, 18, 23, 28, 33, 38};

constexpr Family mllama() {
    Family f = decoder("mllama", Vocab{128256}, Hidden{4096}, Width{14336}, Depth{40}, QueryHeads{32}, KvHeads{8},
                       Tokens{131072});
    f.never_tied = true;
    f.heads.dim = {};
    f.layers.pattern = Pattern::listed_cross;
    f.layers.listed = {"cross_attention_layers"};
    f.layers.usually_listed = mllama_cross_layers;
    f.extras.input_only_tokens = fixed(8);
    return f;
}

constexpr Family llama4() {
    Family f = decoder("llama4", Vocab{202048}, Hidden{5120}, Depth{48}, QueryHeads{40}, KvHeads{8}, HeadDim{128},
                       Tokens{131072}, attention_bias);
    f = with_experts(f, {"num_local_experts", 16}, Active{1});
    f.layers.pattern = Pattern::chunks_with_rope;
    f.window.chunk.fallback = 8192;
    f.mlp.width = {"intermediate_size_mlp", 16384};
    f.experts.width = {"intermediate_size", 8192};
    f.experts.shared_count = fixed(1);
    f.experts.listed = {"moe_layers"};
    f.experts.period = {"interleave_moe_layer_step", 1};
    return f;
}

constexpr Family opt() {
    Family f = classic(decoder("opt", Vocab{50272}, Hidden{768}, Depth{12}, QueryHeads{12}, Tokens{2048},
                               tied | all_biases, Switch{"enable_bias", linear_biases}));
    f.add(turns_off("layer_norm_elementwise_affine", Trait::weightless_norms));
    f.add(turns_off("do_layer_norm_before", Trait::no_final_norm));
    f.add(Switch{"_remove_final_layer_norm", Trait::no_final_norm});
    f.mlp.width = {"ffn_dim", 3072};
    f.extras.learned_positions = true;
    f.extras.unused_positions = 2;
    f.extras.embedding_width = {"word_embed_proj_dim"};
    return f;
}

// Positions are also learned for each tile of each aspect ratio, and the embeddings and global blocks have gates.
inline Bytes mllama_stem(const TowerSite& t) {
    const std::uint64_t tiles = (t.vision.length({"supported_aspect_ratios", 8}) + 1) * t.factor({"max_num_tiles", 4});
    return openai::clip_stem(t) + t.vectors(t.positions() + 3) * tiles +
           Bytes{3 + std::uint64_t{2} * t.vision.amount(t.keys.more_depth)};
}

inline Bytes mllama_projector(const TowerSite& t) { return linear(t.vision.count(t.keys.output_width), t.text_width); }

inline Bytes llama4_projector(const TowerSite& t) {
    const std::uint64_t output = t.vision.count({"projector_output_dim", 4096});
    return Bytes{t.vision.count(t.keys.mlp_width)} * t.vision.count({"projector_input_dim", 4096}) +
           Bytes{output} * output + Bytes{t.text_width} * t.vision.count(t.keys.output_width);
}

constexpr VisionEncoder llama4_encoder() {
    VisionEncoder e = sized(openai::clip(), Hidden{768}, Width{5632}, Depth{34}, Heads{16});
    e.image.fallback = 448;
    e.patch.fallback = 14;
    e.output_width = {"vision_output_dim", 7680};
    return e;
}

constexpr VisionEncoder mllama_encoder() {
    VisionEncoder e = sized(llama4_encoder(), Hidden{1280}, Width{5120}, Depth{32}, Heads{16});
    e.traits = Trait::mlp_bias | Trait::norm_bias;
    e.stem = mllama_stem;
    e.more_depth = {"num_global_layers", 8};
    rename(e.heads, "attention_heads");
    return e;
}

constexpr Family cwm() {
    const Family f = decoder("cwm", Vocab{128256}, Hidden{6144}, Width{21504}, Depth{64}, QueryHeads{48}, KvHeads{8},
                             HeadDim{128}, Tokens{131072}, mlp_bias);
    return with_windows(f, Tokens{8192}, fixed(4), Pattern::first_of_period);
}

constexpr Family xglm() {
    Family f = classic(decoder("xglm", Vocab{256008}, Tokens{2048}, tied | all_biases));
    f.hidden = {"d_model", 1024, "hidden_size"};
    f.depth = {"num_layers", 24, "num_hidden_layers"};
    f.heads.query = {"attention_heads", 16, "num_attention_heads"};
    f.mlp.width = {"ffn_dim", 4096};
    return f;
}

// Its layer norms on queries and keys have biases, where the others do not.
inline Bytes qk_biases(const PartSite& p) {
    return Bytes{p.layer.attention.query_width() + p.layer.attention.key_row()};
}

constexpr Family chameleon() {
    Family f = like(llama(), "chameleon", Vocab{65536}, KvHeads{32}, Tokens{4096},
                    Trait::full_qk_norm | Trait::unmodelled_tower);
    f.heads.dim = {};
    f.layers.extras = qk_biases;
    return f;
}

inline constexpr Family families[] = {llama(), mllama(), llama4(), opt(), cwm(), xglm(), chameleon()};
inline constexpr Wrapper wrappers[] = {
    wrapper("mllama", "mllama", mllama_encoder(), mllama_projector).with(Tying::by_text),
    wrapper("llama4", "llama4", llama4_encoder(), llama4_projector).with(Tying::by_text),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::meta
}  // namespace v0_2
}  // namespace kvsize
