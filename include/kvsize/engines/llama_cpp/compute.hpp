// An estimate of llama.cpp's compute buffers: the float32 tensors that are alive together at the graph's peak.
// docs/accuracy.md gives the error.
#pragma once

#include <cstdint>

#include "kvsize/engines/llama_cpp/cache.hpp"

namespace kvsize::llama_cpp::detail {

struct ComputePeaks {
    Bytes inputs{};        // the attention masks and the embedded batch
    Bytes layer{};         // inside the most demanding layer
    Bytes feed_forward{};  // inside the widest feed-forward block
    Bytes logits{};
};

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
            attention, column * (4 * r.conv_channels()) + f32.bytes(r.state_elements()) * 3 * value_of(settings.slots));
        if (!a) continue;
        const std::uint64_t cells = context.cells_of(layer);
        (context.windowed(layer) ? window_cells : full_cells) = cells;
        const std::uint64_t queries = a.kind == Attention::Kind::latent ? a.query_heads * a.key_row() : a.query_width();
        Bytes peak = column * (2 * queries);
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
    return {masks + column * hidden, masks + residuals + layer_inputs + greater(attention, feed_forward),
            masks + residuals + feed_forward, residuals + column * model.vocab};
}

// The allocator leaves gaps, and an estimate should err toward "does not fit".
constexpr Bytes with_slack(Bytes peak) { return peak + divide_up(peak, 16); }

}  // namespace kvsize::llama_cpp::detail
