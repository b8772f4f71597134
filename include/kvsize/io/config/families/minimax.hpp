// MiniMax.
#pragma once

#include "kvsize/io/config/families/mistral.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::minimax {

constexpr Family text_01() {
    Family f = like(mistral::mixtral(), "minimax");
    f.state.kind = Kind::lightning;
    f.layers.pattern = Pattern::offset_attention;
    f.layers.period = fixed(2);
    return f;
}

constexpr Family m2() {
    const Family f = decoder("minimax_m2", Vocab{200064}, Hidden{3072}, Width{1536}, Depth{62}, QueryHeads{48},
                             KvHeads{8}, HeadDim{128}, Tokens{196608}, Trait::full_qk_norm | Trait::balance_buffer);
    return with_experts(f, {"num_local_experts", 256, "num_experts"}, Active{8});
}

constexpr Family m3() {
    Family f = decoder("minimax_m3_vl", Vocab{200064}, Hidden{6144}, Depth{60}, QueryHeads{64}, KvHeads{4},
                       HeadDim{128}, Tokens{524288}, Trait::qk_norm | Trait::fused_gate_up | Trait::balance_buffer);
    f = with_experts(f, {"num_local_experts", 128, "num_experts"}, Active{4});
    f.other_name = "minimax_m3";
    f.mlp.width = {"dense_intermediate_size", 12288};
    f.experts.width = {"intermediate_size", 3072};
    f.experts.shared_width = {"shared_intermediate_size", 3072};
    f.experts.types = {"mlp_layer_types"};
    f.experts.flags = {"moe_layer_freq"};
    f.layers.pattern = Pattern::flagged_indexers;
    f.layers.listed = {"sparse_attention_config.sparse_attention_freq"};
    f.indexer.in = IndexerKeys::In::marked_layers;
    f.indexer.heads = {"sparse_attention_config.sparse_num_index_heads", 4, "index_n_heads"};
    f.indexer.dim = {"sparse_attention_config.sparse_index_dim", 128, "index_head_dim"};
    return f;
}

inline Bytes stem(const TowerSite& t) { return t.patches() + t.vectors(2); }

inline Bytes projector(const TowerSite& t) {
    const std::uint64_t middle = t.wrapper.count({"projector_hidden_size", 6144});
    return two_linears(t.width, middle, t.text_width) +
           two_linears(t.text_width * t.merged_patches(), middle, t.text_width);
}

constexpr VisionEncoder encoder() {
    VisionEncoder e = sized({}, Hidden{1280}, Width{5120}, Depth{32}, Heads{16});
    e.traits = all_biases;
    e.stem = stem;
    e.patch.fallback = 14;
    e.frames = {"temporal_patch_size", 2};
    return e;
}

inline constexpr Family families[] = {text_01(), m2(), m3()};
inline constexpr Wrapper wrappers[] = {
    wrapper("minimax_m3_vl", "minimax_m3_vl", encoder(), projector).with(Tying::by_either)};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::minimax
}  // namespace v0_2
}  // namespace kvsize
