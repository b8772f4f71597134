// Tencent: Hunyuan.
#pragma once

#include "kvsize/io/config/families/deepseek.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::tencent {

constexpr Family v1_dense() {
    return decoder("hunyuan_v1_dense", Vocab{290943}, Hidden{4096}, Width{11008}, Depth{32}, QueryHeads{32},
                   Tokens{2048}, Trait::qk_norm, attention_bias);
}

constexpr Family v3() {
    Family f =
        decoder("hy_v3", Vocab{120832}, Hidden{4096}, Width{13312}, Depth{80}, QueryHeads{64}, KvHeads{8}, HeadDim{128},
                Tokens{131072}, Trait::qk_norm | Trait::balance_buffer | Trait::bare_drafts, attention_bias, mlp_bias);
    f = with_experts(f, {"num_experts", 192, "num_local_experts"}, Active{8}, Width{1536});
    f.experts.shared_count = {"num_shared_experts", 1};
    f.layers.drafts = {"num_nextn_predict_layers"};
    return with_dense_layers(f, fixed(1));
}

constexpr Family v1_moe() {
    Family f = with_experts(like(v1_dense(), "hunyuan_v1_moe"), {"num_experts", 1, "num_local_experts"}, Active{1});
    rename(f.experts.active, "moe_topk", "num_experts_per_tok");
    f.experts.shared_count = fixed(1);
    return f;
}

constexpr Family youtu() {
    return deepseek::with_latent_attention(decoder("youtu", Vocab{128256}, Hidden{2048}, Width{6144}, Depth{32},
                                                   QueryHeads{16}, Tokens{131072}, tied, attention_bias));
}

// A hyper-connection reads all the streams, and gives some weights for each, with their offsets and scales.
inline std::uint64_t stream_mixer(ConfigValues& config, std::uint64_t hidden, std::uint64_t weights) {
    const std::uint64_t streams = config.count({"hc_mult", 4}, 64);
    return weights * (streams * (streams * hidden + 1) + 1);
}
inline Bytes layer_mixers(const PartSite& p) { return Bytes{2 * stream_mixer(p.config, p.hidden, 2)}; }

inline Bytes last_mixer(const EndSite& e) { return Bytes{stream_mixer(e.config, e.model.hidden, 1)}; }

constexpr Family v4() {
    Family f = like(deepseek::v32(), "hy_v4", Vocab{120832}, Hidden{2816}, Width{6912}, Depth{34}, QueryHeads{32},
                    Tokens{262144}, Trait::sinks | Trait::output_gate);
    f = with_dense_layers(deepseek::with_shared_expert(f, Experts{256}, Active{8}, Width{768}), fixed(1));
    f.latent.plain_dim.fallback = 192;
    f.latent.value_dim.fallback = 256;
    f.indexer.in = IndexerKeys::In::some_layers;
    f.indexer.heads.fallback = 16;
    f.indexer.types = {"indexer_types"};
    f.indexer.offset = fixed(2);
    f.indexer.period = fixed(4);
    f.layers.extras = layer_mixers;
    f.extras.ends = last_mixer;
    return f;
}

constexpr Family v4_vl() {
    Family f = like(v4(), "hy_v4_vl", Hidden{6144}, Width{18432}, Depth{78}, QueryHeads{64});
    f.experts.width.fallback = 2048;
    f.latent.query_rank.fallback = 2048;
    f.indexer.heads.fallback = 32;
    return f;
}

inline constexpr Family families[] = {v1_dense(), v3(), v1_moe(), youtu(), v4(), like(v1_dense(), "hunyuan_vl", tied),
                                      v4_vl()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::tencent
}  // namespace v0_2
}  // namespace kvsize
