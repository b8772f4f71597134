// An estimate of llama.cpp's compute buffers: the tensors that are alive together at the graph's peak, and the holes
// that ggml's allocator cannot fill. docs/llama-cpp.md gives the error.
#pragma once

#include <cstdint>

#include "kvsize/engines/llama_cpp/cache.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp::detail {

// The range of the error against ggml's allocator, for nine settings in ten.
constexpr Bytes with_range(Bytes centre, Bound bound) {
    return Estimate{centre * 0.85, centre, centre * 1.2}.at(bound);
}

// What a back end takes once it runs, outside llama.cpp's buffers: kernels, library handles and a pool for scratch.
constexpr Estimate runtime_on(Maker maker) {
    if (maker == Maker::apple) return {};
    return {32_MiB, maker == Maker::amd ? 256_MiB : 128_MiB, 400_MiB};
}

constexpr std::uint64_t logits_width(const ModelView& model) {
    return model.layer(0).has(Trait::uncached) ? 0 : model.vocab;
}

// What one device does for a context.
struct Work {
    bool layers = false;
    bool attention = false;  // in one of its layers
    bool head = false;
    bool first = false;       // it receives the embedded batch
    bool pipelined = false;   // it keeps its inputs once for each micro-batch in flight
    bool host_cache = false;  // it attends to caches that it copies from the host
    Bytes host_matrix{};      // the largest that it copies from the host
    Bytes host_head{};
    Bytes borrowed_caches{};  // its layers share caches that are on another device, and each takes a copy
};

class ComputeBuffers {
public:
    // `outputs` is the most tokens of a micro-batch that have logits.
    constexpr ComputeBuffers(const Context& context, std::uint64_t outputs)
        : context_(context),
          tokens_(round_up(context.micro_batch, context.slots)),
          outputs_(lesser(outputs, context.micro_batch)),
          residual_(floats(context.model.hidden)) {
        const ModelView& model = context.model;
        if (context.part == Part::draft_layers) {
            add(context.draft_layer());
        } else {
            for (std::uint32_t i = 0; i < model.kind_count(); ++i) add(model.kind(i));
        }
        masks_ = Bytes{context.settings.flash_attention ? 2U : 4U} * tokens_ * (full_cells_ + window_cells_);
        carried_ = floats(std::uint64_t{model.layer_input_width} * model.depth()) +
                   residual_ * (std::uint64_t{model.altup_streams} + 2 * std::uint64_t{model.hyper_streams});
    }

    constexpr Bytes on_gpu(const Work& work, Maker maker) const {
        if (!work.layers && !work.head) return Bytes{0};
        // Metal always keeps room for an f16 copy of a layer's cache, and Vulkan's kernels read any type in place.
        const Bytes copy = maker == Maker::apple ? whole_f16_copy_ : maker == Maker::intel ? Bytes{0} : f16_copy_;
        Bytes block = work.head ? logits() + (outputs_ >= 32 ? work.host_head : Bytes{0}) : Bytes{0};
        if (work.layers) {
            const Bytes attention =
                work.attention ? attention_ + copy + (work.host_cache ? largest_cache_ : Bytes{0}) : Bytes{0};
            // A matrix that is copied from the host often cannot reuse the hole that the last one left.
            const Bytes matrices =
                Estimate{work.host_matrix, work.host_matrix * 1.5, work.host_matrix * 2.5}.at(context_.settings.bound);
            const Bytes borrowing = matrices == Bytes{0} ? Bytes{0} : matrices + beside_matrix_;
            block = greater(greater(block, borrowing), greater(attention, greater(feed_forward_, scan_)));
        }
        const Bytes inputs =
            (work.attention ? masks_ : Bytes{0}) + (work.layers ? carried_ + work.borrowed_caches : Bytes{0});
        if (!work.pipelined) return inputs + residual_ * 4 + block;
        return (inputs + residual_ * (work.first ? 3 : 2)) * micro_batches_in_flight + residual_ * 3 + block;
    }

    // Beside GPUs, the host holds only the inputs.
    constexpr Bytes of_inputs(bool pipelined) const {
        return (masks_ + residual_ * 2) * (pipelined ? micro_batches_in_flight : 1) + residual_ * 2 + carried_;
    }

    constexpr Bytes on_cpu() const {
        const Bytes attention = attention_ + cast_copy_;
        const Bytes block = greater(greater(logits(), attention), greater(feed_forward_, scan_));
        return masks_ + carried_ + residual_ * 5 + block;
    }

private:
    static constexpr std::uint64_t micro_batches_in_flight = 4;

    constexpr Bytes floats(std::uint64_t each_token) const { return f32.bytes(each_token) * tokens_; }
    constexpr Bytes logits() const { return f32.bytes(logits_width(context_.model)) * outputs_; }

    constexpr void add(const Layer& layer) {
        // The gate, the up-projection and their product. The experts' outputs reuse the room of the first two if it
        // is large enough.
        const Mixture& m = layer.mixture;
        const std::uint64_t dense = layer.dense.width;
        const std::uint64_t routed = std::uint64_t{m.active} * m.width;
        const std::uint64_t returned =
            std::uint64_t{m.active} * (m.latent_width != 0 ? m.latent_width : context_.model.hidden);
        const std::uint64_t mixture = 3 * routed + (returned > 2 * routed ? returned : 0);
        const bool gated = layer.dense.kind == Dense::Kind::gated;
        feed_forward_ = greater(feed_forward_, floats(greater(gated ? 3 * dense : dense, mixture)));
        beside_matrix_ = greater(beside_matrix_, floats(greater(2 * dense, routed + greater(routed, returned))));
        if (const Recurrent& r = layer.recurrent) {
            const std::uint64_t stages = r.kind == Recurrent::Kind::gated_delta ? 2 : 3;  // its kernel fuses one
            const Bytes states = f32.bytes(r.state_elements()) * context_.slots * context_.state_copies;
            scan_ = greater(scan_, floats(stages * r.conv_channels() + (stages - 1) * r.width) + states);
        }
        if (layer.attention) add_attention(layer);
    }

    constexpr void add_attention(const Layer& layer) {
        const Settings& settings = context_.settings;
        const Attention a = context_.heads(layer);
        const std::uint64_t cells = context_.cells_of(layer) + context_.compressed_cells_of(layer);
        std::uint64_t& mask_cells = context_.windowed(layer) ? window_cells_ : full_cells_;
        mask_cells = greater(mask_cells, cells);

        // MLA holds its queries as projected, as absorbed into the latent, and joined to their rotary part.
        const bool latent = a.kind == Attention::Kind::latent;
        Bytes peak = floats(a.query_width() + (latent ? a.key_row() * a.query_heads * 2 : a.output_width()));
        if (!settings.flash_attention) peak = greater(peak, floats(a.query_width() + a.query_heads * cells));
        if (layer.indexer) peak += floats(2 * cells);
        attention_ = greater(attention_, peak);
        largest_cache_ = greater(largest_cache_, context_.cache_of(layer).kv);
        if (!settings.flash_attention) return;

        const auto copy_if = [&](bool keys, bool values) {
            return f16.bytes((keys ? a.key_row() : 0) + (values ? a.value_row() : 0)) * cells * context_.streams;
        };
        whole_f16_copy_ = greater(whole_f16_copy_, copy_if(true, true));
        f16_copy_ = greater(f16_copy_, copy_if(settings.keys != f16, settings.values != f16));
        cast_copy_ = greater(cast_copy_, copy_if(settings.keys == f32, settings.values == f32));
    }

    const Context& context_;
    std::uint64_t tokens_;
    std::uint64_t outputs_;
    std::uint64_t full_cells_ = 0;
    std::uint64_t window_cells_ = 0;
    Bytes residual_;  // one hidden state for each token
    Bytes masks_{};
    Bytes carried_{};  // per-layer inputs and extra residual streams
    Bytes attention_{};
    Bytes feed_forward_{};
    Bytes beside_matrix_{};  // what is alive while one matrix is multiplied
    Bytes scan_{};
    Bytes largest_cache_{};
    Bytes f16_copy_{};  // of one layer's cache, where that is of another type
    Bytes whole_f16_copy_{};
    Bytes cast_copy_{};
};

// A projector has a graph and a buffer of its own.
constexpr Bytes encoder_compute(const ImageEncoder& encoder, bool flash_attention, Bound bound) {
    const std::uint64_t patches =
        bound == Bound::high ? greater(encoder.patches, encoder.most_patches) : encoder.patches;
    const Bytes column = f32.bytes(patches);
    const std::uint64_t hidden = encoder.hidden;
    const Bytes block = flash_attention ? column * (encoder.width + 3 * hidden)
                                        : column * patches * encoder.heads + column * (7 * hidden);
    // A window mask arrives as f32, and is cast to f16 for flash attention.
    const Bytes mask = column * (encoder.window_mask ? patches : 0);
    return with_range(block + mask + (flash_attention ? mask / 2 : Bytes{0}), bound);
}

}  // namespace llama_cpp::detail
}  // namespace v0_2
}  // namespace kvsize
