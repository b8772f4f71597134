// Which device llama.cpp gives each layer to, or each part of it.
#pragma once

#include <cstdint>

#include "kvsize/engines/llama_cpp/cache.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp::detail {

// llama.cpp places slots: each block of the file, MTP layers included, and then the output head.
class Placement {
public:
    constexpr Placement(const ModelView& model, const Gpus& gpus, const Offload& offload)
        : head(block_count(model)),
          count(offload.devices.given ? offload.devices.count : gpus.count),
          offloaded(count == 0 ? 0 : lesser(offload.gpu_layers, head + 1)),
          by_tensor(offload.mode == SplitMode::tensor && count != 0) {
        const bool given = offload.has_split();
        for (std::uint32_t i = 0; i < count; ++i) {
            order[i] = offload.devices.given ? offload.devices.gpus[i] : i;
            if (given || !by_tensor) {
                shares_[i] = given ? offload.split[i] : static_cast<float>(value_of(gpus.memory[order[i]]));
            }
            total_ += shares_[i];
        }
        if (total_ > 0) return;
        for (std::uint32_t i = 0; i < count; ++i) shares_[i] = 1;
        total_ = static_cast<float>(count);
    }

    // In llama.cpp's own float arithmetic. In a split by tensor, the first GPU stands for all of them.
    constexpr std::uint32_t device_of(std::uint32_t slot) const {
        if (slot + offloaded <= head) return on_host;
        if (count == 1 || by_tensor) return order[0];
        const float position = static_cast<float>(slot + offloaded - head - 1) / static_cast<float>(offloaded);
        float so_far = 0;
        for (std::uint32_t i = 0; i + 1 < count; ++i) {
            so_far += shares_[i];
            if (so_far / total_ > position) return order[i];
        }
        return order[count - 1];
    }

    // How a split by tensor cuts a dimension: at whole steps, and beginning with a GPU that changes from layer to
    // layer, so that the remainders even out.
    struct Cut {
        std::uint64_t length = 1;
        std::uint64_t step = 1;
        std::uint32_t rotation = 0;
    };

    // Calls `take(gpu, bytes)` with each GPU's part of `size`.
    template <class Take>
    constexpr void divide(Bytes size, const Cut& cut, Take take) const {
        float so_far = 0;
        std::uint64_t begin = 0;
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint32_t turn = (i + cut.rotation) % count;
            so_far += shares_[turn];
            const auto wanted = static_cast<std::uint64_t>(static_cast<float>(cut.length) * so_far / total_);
            const std::uint64_t end = i + 1 == count ? cut.length : lesser(wanted, cut.length) / cut.step * cut.step;
            take(order[turn], part_of(size, end - begin, cut.length));
            begin = end;
        }
    }

    static constexpr Bytes part_of(Bytes size, std::uint64_t part, std::uint64_t whole) {
        if (size == too_large) return size;
        const double rest =
            static_cast<double>(value_of(size) % whole) * static_cast<double>(part) / static_cast<double>(whole);
        return Bytes{value_of(size) / whole} * part + Bytes{static_cast<std::uint64_t>(rest)};
    }

    std::uint32_t head;
    std::uint32_t count;  // of the GPUs in use
    std::uint32_t offloaded;
    bool by_tensor;
    std::uint32_t order[max_gpus] = {};

private:
    float shares_[max_gpus] = {};
    float total_ = 0;
};

// How a split by tensor cuts one block.
struct BlockCuts {
    Placement::Cut mixer;  // by KV head, or by the key heads of a recurrent block
    Placement::Cut dense;
    Placement::Cut experts;
    bool mirrored_mixer = false;  // its weights and its cache are whole on every GPU
    bool mirrored_cache = false;
};

constexpr BlockCuts cuts_of(const Context& context, std::uint32_t block, const Layer& layer, std::uint32_t gpus) {
    std::uint32_t rotation = 0;  // only earlier layers of the same sort count
    for (std::uint32_t i = 0; i < lesser(block, context.model.depth()); ++i) {
        const Layer& earlier = context.model.layer(i);
        if (earlier.recurrent.kind == layer.recurrent.kind && context.windowed(earlier) == context.windowed(layer)) {
            ++rotation;
        }
    }
    // A cut never falls inside a quantization block, which is taken to be a K-quant's wherever that divides the row.
    const auto columns = [rotation](std::uint64_t width) {
        return Placement::Cut{greater<std::uint64_t>(width, 1), width % 256 == 0 ? 256U : 128U, rotation};
    };
    const auto groups = [&](std::uint64_t count, std::uint64_t width) {
        std::uint64_t block_size = context.model.hidden % 256 == 0 && count * width % 256 == 0 ? 256 : 32;
        while (block_size < 128 && block_size * gpus < width) block_size *= 2;
        std::uint64_t step = 1;
        while (step * width % block_size != 0) ++step;
        return Placement::Cut{greater<std::uint64_t>(count, 1), step, rotation};
    };
    const Attention& a = layer.attention;
    BlockCuts cuts;
    cuts.dense = columns(layer.dense.width);
    cuts.experts = columns(layer.mixture.width);
    if (a.kind == Attention::Kind::heads) {
        cuts.mixer = groups(a.kv_heads, a.query_width() / a.kv_heads);
    } else if (a.kind == Attention::Kind::tied_kv) {
        cuts.mixer = {a.output_groups, 1, rotation};
    } else if (a) {
        cuts.mixer = {a.query_heads, 2, rotation};
    } else {
        cuts.mixer = groups(layer.recurrent.groups, layer.recurrent.state_dim);
    }
    cuts.mirrored_mixer = layer.recurrent.kind == Recurrent::Kind::short_conv;
    cuts.mirrored_cache = cuts.mirrored_mixer || (a && a.kind != Attention::Kind::heads);
    return cuts;
}

}  // namespace llama_cpp::detail
}  // namespace v0_2
}  // namespace kvsize
