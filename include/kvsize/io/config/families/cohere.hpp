// Cohere: Command and Aya.
#pragma once

#include "kvsize/io/config/families/google.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::cohere {

constexpr Family command(const char* name) {
    return decoder(name, Vocab{256000}, Hidden{8192}, Width{22528}, Depth{40}, QueryHeads{64}, Tokens{8192},
                   tied | Trait::parallel_block, attention_bias);
}

constexpr Family cohere() {
    Family f = command("cohere");
    f.add(Switch{"use_qk_norm", Trait::full_qk_norm});
    return f;
}

constexpr Family cohere2() { return with_windows(command("cohere2"), Tokens{4096}, {"sliding_window_pattern", 4}); }

constexpr Family cohere2_moe() {
    Family f = with_experts(like(cohere2(), "cohere2_moe", HeadDim{128}), {"num_experts", 8}, Active{2});
    f.layers.pattern = Pattern::after_a_prefix;
    f.layers.threshold = {"first_k_dense_replace"};
    f.layers.offset = {"prefix_dense_sliding_window_pattern", 1};
    f.experts.width = f.mlp.width;
    f.experts.shared_count = {"num_shared_experts"};
    rename(f.mlp.width, "prefix_dense_intermediate_size", "intermediate_size");
    return with_dense_layers(f, f.layers.threshold);
}

inline std::uint64_t merged_width(const TowerSite& t) {
    const std::uint64_t side = t.wrapper.count({"downsample_factor", 2}, 1024);
    return t.width * side * side;
}

// The middle is halved by its gate.
inline Bytes gated_projector(const TowerSite& t, std::uint64_t middle) {
    return linear(merged_width(t), middle) + linear(middle / 2, t.text_width);
}

inline Bytes aya_projector(const TowerSite& t) {
    return Bytes{2 * merged_width(t)} +
           gated_projector(t, t.wrapper.count_or({"alignment_intermediate_size"}, t.text_width));
}

inline Bytes command_projector(const TowerSite& t) {
    return gated_projector(t, t.wrapper.count({"alignment_intermediate_size", 36864}));
}

constexpr Family compass() {
    Family f = with_windows(command("cohere_compass"), Tokens{4096}, {}, Pattern::all_full);
    f.heads.dim = {};
    return f;
}

inline constexpr Family families[] = {cohere(), cohere2(), cohere2_moe(), compass()};
inline constexpr Wrapper wrappers[] = {
    wrapper("aya_vision", "cohere2", google::siglip(), aya_projector).with(Tying::tied_by_default).with_any_parts(),
    wrapper("cohere2_vision", "cohere2", google::siglip(), command_projector)
        .with(Tying::tied_by_default)
        .with_any_parts(),
};
inline constexpr Maker maker{families, wrappers};

}  // namespace detail::makers::cohere
}  // namespace v0_2
}  // namespace kvsize
