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

constexpr bool runs_cuda_kernels(Maker maker) { return maker != Maker::apple && maker != Maker::intel; }

// The heads for which CUDA and ROCm have a flash attention kernel.
constexpr bool has_cuda_kernel(const Attention& a) {
    const bool latent = a.kind == Attention::Kind::latent;
    const std::uint64_t key = latent ? a.key_row() : a.key_dim;
    const std::uint64_t value = latent ? a.latent_rank : a.value_dim;
    const std::uint32_t group = a.query_heads / a.kv_heads;
    switch (key) {
        case 40:
        case 64:
        case 72:
        case 80:
        case 96:
        case 112:
        case 128:
        case 256: return value == key;
        case 192: return value == 128 && group % 8 == 0;
        case 320: return value == 256 && group % 32 == 0;
        case 512:
        case 576: return value == 512 && group >= 2;
        default: return false;
    }
}

constexpr std::uint64_t logits_width(const ModelView& model) {
    return model.layer(0).has(Trait::uncached) ? 0 : model.vocab;
}

// Some of a model's kinds of layer. Past the 64th, kinds share a bit, which can only add to an estimate.
class Kinds {
public:
    constexpr void add(std::uint32_t kind) { bits_ |= std::uint64_t{1} << (kind % 64); }
    constexpr void add(const Kinds& others) { bits_ |= others.bits_; }
    constexpr bool has(std::uint32_t kind) const { return (bits_ >> (kind % 64) & 1U) != 0; }
    constexpr explicit operator bool() const { return bits_ != 0; }

private:
    std::uint64_t bits_ = 0;
};

// What one device does for a context.
struct Work {
    Kinds layers;
    Kinds host_caches;  // of those layers, the ones whose caches it copies from the host
    bool head = false;
    bool flash_attention = true;
    bool first = false;      // it receives the embedded batch
    bool pipelined = false;  // it keeps its inputs once for each micro-batch in flight
    Bytes host_matrix{};     // the largest that it copies from the host
    Bytes host_head{};
    Bytes borrowed_caches{};  // its layers share caches that are on another device, and each takes a copy
};

// -fa auto turns flash attention off throughout if a GPU lacks the kernel for one of its layers. The cache has been
// made by then, and stays as it is.
constexpr bool keeps_flash_attention(const Context& context, const Work* work, const Gpus& gpus) {
    const Settings& settings = context.settings;
    if (!context.flash_attention) return false;
    if (settings.force_flash_attention || settings.values.blocked()) return true;
    for (std::uint32_t i = 0; i < context.kind_count(); ++i) {
        const Attention a = context.heads(context.kind(i));
        if (!a || has_cuda_kernel(a)) continue;
        for (std::uint32_t gpu = 0; gpu < gpus.count; ++gpu) {
            if (work[gpu].layers.has(i) && runs_cuda_kernels(gpus.makers[gpu])) return false;
        }
    }
    return true;
}

class ComputeBuffer {
public:
    // `outputs` is the most tokens of a micro-batch that have logits.
    constexpr ComputeBuffer(const Context& context, std::uint64_t outputs, const Work& work)
        : context_(context),
          work_(work),
          tokens_(round_up(context.micro_batch, context.slots)),
          outputs_(lesser(outputs, context.micro_batch)),
          residual_(floats(context.model.hidden)) {
        const ModelView& model = context.model;
        for (std::uint32_t i = 0; i < context.kind_count(); ++i) {
            if (work.layers.has(i)) add(context.kind(i), work.host_caches.has(i));
        }
        masks_ = Bytes{work.flash_attention ? 2U : 4U} * tokens_ * (full_mask_ + window_mask_);
        carried_ = floats(std::uint64_t{model.layer_input_width} * model.depth()) +
                   residual_ * (std::uint64_t{model.altup_streams} + 2 * std::uint64_t{model.hyper_streams});
    }

    constexpr Bytes on_gpu(Maker maker) const {
        const Bytes matrix = work_.host_matrix;
        if (!work_.layers && !work_.head && matrix == Bytes{0}) return Bytes{0};
        // Metal always keeps room for an f16 copy of a layer's cache, and Vulkan's kernels read any type in place.
        const Bytes copy = maker == Maker::apple ? whole_f16_copy_ : maker == Maker::intel ? Bytes{0} : f16_copy_;
        const Bytes head = work_.head ? logits() + (outputs_ >= 32 ? work_.host_head : Bytes{0}) : Bytes{0};
        // A matrix that is copied from the host often cannot reuse the hole that the last one left.
        const Bytes matrices = Estimate{matrix, matrix * 1.5, matrix * 2.5}.at(context_.settings.bound);
        const Bytes borrowing = matrix == Bytes{0} ? Bytes{0} : matrices + beside_matrix_;
        const Bytes block = greater(greater(head, borrowing), greater(attention_ + copy + host_cache_, other_block_));
        const Bytes inputs = masks_ + work_.borrowed_caches + (work_.layers ? carried_ : Bytes{0});
        if (!work_.pipelined) return inputs + residual_ * 4 + block;
        return (inputs + residual_ * (work_.first ? 3 : 2)) * micro_batches_in_flight + residual_ * 3 + block;
    }

    // Beside GPUs, the host holds only the inputs.
    constexpr Bytes of_inputs() const {
        return (masks_ + residual_ * 2) * (work_.pipelined ? micro_batches_in_flight : 1) + residual_ * 2 + carried_;
    }

    constexpr Bytes on_cpu() const {
        return masks_ + carried_ + residual_ * 5 + greater(greater(logits(), attention_ + cast_copy_), other_block_);
    }

private:
    static constexpr std::uint64_t micro_batches_in_flight = 4;

    static constexpr void raise(Bytes& peak, Bytes size) { peak = greater(peak, size); }

    constexpr Bytes floats(std::uint64_t each_token) const { return f32.bytes(each_token) * tokens_; }
    constexpr Bytes logits() const { return f32.bytes(logits_width(context_.model)) * outputs_; }

    constexpr void add(const Layer& layer, bool cache_on_host) {
        // The gate, the up-projection and their product. The experts' outputs reuse the room of the first two if it
        // is large enough.
        const Mixture& m = layer.mixture;
        const std::uint64_t dense = layer.dense.width;
        const std::uint64_t routed = std::uint64_t{m.active} * m.width;
        const std::uint64_t returned =
            std::uint64_t{m.active} * (m.latent_width != 0 ? m.latent_width : context_.model.hidden);
        raise(other_block_, floats(layer.dense.kind == Dense::Kind::gated ? 3 * dense : dense));
        raise(other_block_, floats(3 * routed + (returned > 2 * routed ? returned : 0)));
        raise(beside_matrix_, floats(greater(2 * dense, routed + greater(routed, returned))));
        if (const Recurrent& r = layer.recurrent) {
            // The gated delta rule's kernel fuses a stage, and RWKV blends each token with the last in six ways.
            const bool rwkv = r.kind == Recurrent::Kind::lightning && r.kernel != 0;
            const std::uint64_t stages = r.kind == Recurrent::Kind::gated_delta ? 2 : rwkv ? 8 : 3;
            const Bytes states = f32.bytes(r.state_elements()) * context_.slots * context_.state_copies;
            raise(other_block_, floats(stages * r.conv_channels() + (stages - 1) * r.width) + states);
        }
        if (!layer.attention) return;
        add_attention(layer);
        if (cache_on_host) raise(host_cache_, context_.cache_of(layer).kv);
    }

    constexpr void add_attention(const Layer& layer) {
        const Attention a = context_.heads(layer);
        const std::uint64_t cells = context_.cells_of(layer) + context_.compressed_cells_of(layer);
        std::uint64_t& mask = context_.windowed(layer) ? window_mask_ : full_mask_;
        mask = greater(mask, mask_width(layer, cells));

        // MLA holds its queries as projected, as absorbed into the latent, and joined to their rotary part.
        const bool latent = a.kind == Attention::Kind::latent;
        Bytes peak = floats(a.query_width() + (latent ? a.key_row() * a.query_heads * 2 : a.output_width()));
        const Bytes scores = floats(a.query_heads * cells);
        if (!work_.flash_attention) raise(peak, floats(a.query_width()) + scores);
        if (work_.flash_attention != context_.flash_attention) {  // the values were laid out for it, and are transposed
            peak += context_.settings.values.bytes(a.value_row()) * cells * context_.streams;
        }
        if (context_.family.has(Quirk::position_bias)) peak += scores * 2;  // as gathered, and then transposed
        if (layer.compression != 0) peak += context_.cache_of(layer).kv;    // the window and the pools, joined
        raise(attention_, peak + selection(layer, cells));
        if (!work_.flash_attention) return;

        const Settings& settings = context_.settings;
        const auto copy_if = [&](bool keys, bool values) {
            return f16.bytes((keys ? a.key_row() : 0) + (values ? a.value_row() : 0)) * cells *
                   context_.streams_of(layer);
        };
        raise(whole_f16_copy_, copy_if(true, true));
        raise(f16_copy_, copy_if(settings.keys != f16, settings.values != f16));
        raise(cast_copy_, copy_if(settings.keys == f32, settings.values == f32));
    }

    // An indexer that pools its keys masks the pools of every slot, and one beside pooled entries has a second mask.
    constexpr std::uint64_t mask_width(const Layer& layer, std::uint64_t cells) const {
        if (layer.indexer && context_.family.has(Quirk::pooled_index_keys)) return index_pools(layer, cells);
        if (context_.family.has(Quirk::position_bias)) return 3 * cells;  // and each cell's distance, in 32 bits
        return layer.indexer && layer.compression != 0 ? 2 * cells : cells;
    }

    constexpr std::uint64_t index_pools(const Layer& layer, std::uint64_t cells) const {
        return cells * context_.slots / greater(layer.indexer.pool, 1U);
    }

    // What sparse attention takes to choose its cells.
    constexpr Bytes selection(const Layer& layer, std::uint64_t cells) const {
        if (!layer.indexer) return Bytes{0};
        if (context_.family.has(Quirk::pooled_index_keys)) {
            // Scores for the pools and a mask for the cells or, before those, four copies of the keys and their gates.
            const Bytes keys = f32.bytes(layer.indexer.dim) * cells * context_.slots;
            return greater(floats(index_pools(layer, cells) + cells / 2),
                           context_.family.has(Quirk::index_gates) ? keys * 4 : Bytes{0});
        }
        if (layer.attention.kind != Attention::Kind::heads) return floats(cells);
        // MiniMax M3 has a mask for each head of the indexer, a stream at a time. Where slots share one, it is dense.
        const bool sparse = work_.flash_attention && context_.streams == context_.slots;
        return sparse ? floats(cells + 2 * cells * layer.indexer.heads / context_.streams) : Bytes{0};
    }

    const Context& context_;
    Work work_;
    std::uint64_t tokens_;
    std::uint64_t outputs_;
    std::uint64_t full_mask_ = 0;  // columns
    std::uint64_t window_mask_ = 0;
    Bytes residual_;  // one hidden state for each token
    Bytes masks_{};
    Bytes carried_{};  // per-layer inputs and extra residual streams
    Bytes attention_{};
    Bytes other_block_{};    // a feed-forward block or a recurrent scan
    Bytes beside_matrix_{};  // what is alive while one matrix is multiplied
    Bytes host_cache_{};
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
