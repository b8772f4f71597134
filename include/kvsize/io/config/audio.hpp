// Gemma 4's audio encoder: a conformer between two strided convolutions and a projector.
#pragma once

#include <cstdint>

#include "kvsize/io/config/settings.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// The count is in Bytes for the sake of their saturating arithmetic.
inline Bytes gemma4_audio_parameters(const Json& config, ConfigLog& log, std::uint64_t text_width) {
    Settings s(config, log, "audio_config.");
    s.declare(
        "hidden_size=1024 num_hidden_layers=12 num_attention_heads=8 conv_kernel_size=5 output_proj_dims=1536 "
        "channels:subsampling_conv_channels=[128,32]");
    const std::uint64_t width = s.count("hidden_size", max_count);
    const std::uint64_t heads = s.count("num_attention_heads");
    const std::uint64_t head_dim = width / heads;
    const std::uint64_t first = s.number("channels", s.of_layer("channels", 0), 1, max_count);
    const std::uint64_t second = s.number("channels", s.of_layer("channels", 1), 1, max_count);

    const std::uint64_t feed_forward = 2 * width * (4 * width) + 2 * width;
    const std::uint64_t attention = 4 * width * heads * head_dim + width * width + head_dim;  // with relative keys
    const std::uint64_t convolution = 3 * width * width + width * s.count("conv_kernel_size") + 2 * width;
    const std::uint64_t block = 2 * feed_forward + attention + convolution + 3 * width;
    // Two 3 x 3 convolutions, each with a norm.
    const std::uint64_t stem = (9 + 1) * first + (9 * first + 1) * second + first / 4 * second * width;
    const Bytes projector = Bytes{width + 1 + text_width} * s.count("output_proj_dims");
    return Bytes{stem} + Bytes{block} * s.count("num_hidden_layers", max_layers) + projector;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
