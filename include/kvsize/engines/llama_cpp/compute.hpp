// An estimate of llama.cpp's compute buffers: the float32 tensors that are alive together at the graph's peak.
// docs/accuracy.md gives the error.
#pragma once

#include <cstdint>

#include "kvsize/engines/llama_cpp/cache.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp::detail {

// Each but `inputs` includes the gaps that ggml's allocator leaves.
struct ComputePeaks {
    Bytes inputs{};        // the attention masks and the embedded batch
    Bytes layer{};         // inside the most demanding layer
    Bytes feed_forward{};  // inside the widest feed-forward block
    Bytes logits{};
};

constexpr Bytes with_gaps(Bytes peak) { return peak + divide_up(peak, 10); }

// Floats for each token of a micro-batch.
constexpr std::uint64_t feed_forward_floats(const Layer& layer, std::uint64_t hidden) {
    const Mixture& m = layer.mixture;
    const std::uint64_t routed = std::uint64_t{m.active} * m.width;
    return greater(3 * std::uint64_t{layer.dense.width}, greater(3 * routed, routed + 2 * hidden * m.active));
}

constexpr ComputePeaks compute_peaks(const ModelView& model, const Settings& settings, const Context& context) {
    const Bytes column = Bytes{sizeof(float)} * round_up(context.micro_batch, value_of(settings.slots));
    const std::uint64_t hidden = model.hidden;
    std::uint64_t full_cells = 0;
    std::uint64_t window_cells = 0;
    Bytes attention{};
    Bytes feed_forward{};
    for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
        const Layer& layer = model.kind(i);
        const Attention a = context.heads(layer);
        const Recurrent& r = layer.recurrent;
        feed_forward = greater(feed_forward, column * feed_forward_floats(layer, hidden));
        // A scan holds its projections, and the state of every slot before and after.
        attention = greater(
            attention, column * (4 * r.conv_channels()) + f32.bytes(r.state_elements()) * 2 * value_of(settings.slots));
        if (!a) continue;
        const std::uint64_t cells = context.cells_of(layer);
        (context.windowed(layer) ? window_cells : full_cells) = cells;
        // MLA holds its queries both as projected and as absorbed into the latent.
        const std::uint64_t absorbed = a.kind == Attention::Kind::latent ? a.query_heads * a.key_row() : 0;
        Bytes peak = column * (2 * (a.query_width() + absorbed));
        if (!settings.flash_attention) {
            peak += column * a.query_heads * cells;
        } else if (settings.keys == f32 || settings.values == f32) {  // the kernel reads an f16 copy
            const std::uint64_t row =
                (settings.keys == f32 ? a.key_row() : 0) + (settings.values == f32 ? a.value_row() : 0);
            peak += f16.bytes(row) * cells * context.streams;
        }
        attention = greater(attention, peak);
    }
    const Bytes masks = divide_up(column * (full_cells + window_cells), settings.flash_attention ? 2 : 1);
    const Bytes residuals = column * (3 * hidden);
    const Bytes layer_inputs = column * (std::uint64_t{2} * model.layer_input_width * model.depth());
    const Bytes block = greater(attention, feed_forward);
    const Bytes logits = column * model.vocab;
    // The logits go above the last hidden state, which may lie anywhere in the space that the layers have freed.
    const Bytes gap_below_logits = lesser(masks + layer_inputs + divide_up(block, 2), divide_up(logits, 5));
    return {masks + column * hidden, with_gaps(masks + residuals + layer_inputs + block),
            with_gaps(masks + residuals + feed_forward), residuals + gap_below_logits + logits};
}

}  // namespace llama_cpp::detail
}  // namespace v0_2
}  // namespace kvsize
