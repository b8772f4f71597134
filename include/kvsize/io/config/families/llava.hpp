// LLaVA, which joins other makers' encoders and language models.
#pragma once

#include "kvsize/io/config/families/google.hpp"
#include "kvsize/io/config/families/openai.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::llava {

// Two linear layers, over the features of one or more of the encoder's blocks.
inline Bytes feature_projector(const TowerSite& t, bool biased_by_default) {
    return two_linears(t.width * t.wrapper.length({"vision_feature_layer", 1}), t.text_width, t.text_width,
                       t.wrapper.flag(yes_no("multimodal_projector_bias", biased_by_default)));
}

inline Bytes projector(const TowerSite& t) { return feature_projector(t, true); }

constexpr VisionEncoder large_clip() {
    VisionEncoder e = sized(openai::clip(), Hidden{1024}, Width{4096}, Depth{24}, Heads{16});
    e.patch.fallback = 14;
    e.image.fallback = 336;
    return e;
}

inline constexpr VisionEncoder usual_encoder = large_clip();

constexpr Wrapper llava() {
    Wrapper w = wrapper("llava", "llama", openai::clip(), projector).with(Tying::by_either).with_any_parts();
    w.usual_encoder = &usual_encoder;
    return w;
}

// Its successors also have an embedding that ends each row of tiles.
inline Bytes tiling_projector(const TowerSite& t) { return projector(t) + Bytes{t.text_width}; }

inline constexpr Wrapper wrappers[] = {
    llava(),
    wrapper("llava_next", "llama", openai::clip(), tiling_projector).with(Tying::by_either).with_any_parts(),
    wrapper("llava_onevision", "qwen2", google::siglip(), tiling_projector).with(Tying::by_either).with_any_parts(),
    flat_wrapper("llava_llama", "llama"),
    flat_wrapper("llava_mistral", "mistral"),
    flat_wrapper("llava_qwen", "qwen2"),
    flat_wrapper("llava_qwen2", "qwen2"),
};
inline constexpr Maker maker{{}, wrappers};

}  // namespace detail::makers::llava
}  // namespace v0_2
}  // namespace kvsize
