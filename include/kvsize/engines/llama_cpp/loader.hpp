// Puts one model's weights, and the contexts that run it, on the devices.
#pragma once

#include <cstdint>

#include "kvsize/engines/llama_cpp/compute.hpp"
#include "kvsize/engines/llama_cpp/placement.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp {

struct Device {
    Bytes weights{};
    Bytes cache{};
    Bytes output{};
    Bytes compute{};  // an estimate
    Bytes runtime{};  // an estimate of what the back end takes besides, which llama.cpp does not count

    constexpr Bytes total() const { return weights + cache + output + compute; }
};

namespace detail {

// What has been allocated so far.
struct Ledger {
    Device devices[max_gpus + 1] = {};  // the GPUs, and then the host
    Bytes kv{};
    Bytes state{};
    Bytes on_disk{};
};

class Loader {
public:
    constexpr Loader(const Context& trunk, const Gpus& gpus, const Offload& offload, Ledger& ledger)
        : placement(trunk.model, gpus, offload), trunk_(trunk), gpus_(gpus), offload_(offload), ledger_(ledger) {}

    // Why llama.cpp would not load the model this way, or null.
    constexpr const char* refusal() const {
        if (offload_.mode == SplitMode::row && placement.count != 0 &&
            gpus_.makers[placement.order[0]] != Maker::intel) {
            return "only the SYCL back end still splits by row; -sm tensor replaces it";
        }
        if (offload_.mode != SplitMode::tensor) return nullptr;
        if (placement.count == 0) return "a split by tensor needs a GPU";
        if (trunk_.family.has(Quirk::no_tensor_split)) return "this family cannot be split by tensor";
        return trunk_.flash_attention ? nullptr : "a split by tensor needs flash attention";
    }

    // Whether several GPUs work on successive micro-batches at once.
    constexpr bool pipelines() const {
        return placement.count > 1 && placement.offloaded > placement.head && offload_.mode == SplitMode::layer &&
               trunk_.settings.offload_cache && !offload_.moves_tensors() && trunk_.settings.expert_cache == Bytes{0};
    }

    // MTP layers are loaded only to be used.
    constexpr void load(const Weights& weights, bool with_draft_layers, const Weights* adapters) {
        blocks_ = with_draft_layers ? placement.head : trunk_.model.depth();
        add_blocks(weights);
        add_ends(weights);
        if (with_draft_layers) add_to_slot(placement.head - 1, weights.draft_tables);
        if (adapters != nullptr) {
            add_blocks(*adapters);
            add_to_slot(placement.head, adapters->head + adapters->ends.total());
            host().weights += adapters->embedding;
        }
        add_tied_head(weights);
        for (std::uint64_t i = 0; i < offload_.overrides.size; ++i) move(offload_.overrides.first[i]);
    }

    constexpr void add_context(const Context& context, std::uint64_t outputs, bool pipelined) {
        Work work[max_gpus + 1] = {};
        add_caches(context, work);
        const Settings& settings = context.settings;
        const std::uint64_t row = logits_width(context.model) + (settings.embeddings ? context.model.hidden : 0);
        host().output += f32.bytes(row) * context.slots;

        work[placement.device_of(placement.head)].head = true;
        const Work& hosts = work[on_host];
        const bool takes_over = placement.count != 0 && settings.offload_operations && context.micro_batch >= 32;
        const bool cpu_works = hosts.layers || hosts.head || host_matrix_ != Bytes{0};
        const bool on_cpu = placement.count == 0 || (cpu_works && !takes_over);
        Work all;
        all.pipelined = pipelined;
        all.flash_attention = placement.by_tensor || keeps_flash_attention(context, work, gpus_);
        for (const Work& device : work) all.layers.add(device.layers);
        const ComputeBuffer whole(context, outputs, all);
        host().compute += with_range(on_cpu ? whole.on_cpu() : whole.of_inputs(), settings.bound);

        // The first GPU runs the large batches of whatever is on the host, on copies.
        Work& first = work[placement.order[0]];
        first.first = true;
        if (takes_over && context.part == Part::trunk) {
            first.layers.add(hosts.layers);
            first.head = first.head || hosts.head;
            first.host_caches = hosts.layers;
            first.host_matrix = host_matrix_;
            first.host_head = host_head_;
        }
        for (std::uint32_t i = 0; i < placement.count; ++i) {
            const std::uint32_t gpu = placement.order[i];
            Work own = placement.by_tensor ? first : work[gpu];
            own.pipelined = pipelined;
            own.flash_attention = all.flash_attention;
            if (!settings.offload_cache) own.host_caches = own.layers;
            const Bytes buffer = ComputeBuffer(context, outputs, own).on_gpu(gpus_.makers[gpu]);
            ledger_.devices[gpu].compute += with_range(buffer, settings.bound);
        }
    }

    Placement placement;
    std::uint32_t lender = on_host;  // for a draft that reads its target's cache, where that is

private:
    constexpr Device& host() { return ledger_.devices[on_host]; }

    constexpr Layer layer_of(std::uint32_t block) const {
        return block < trunk_.model.depth() ? trunk_.model.layer(block) : trunk_.draft_layer();
    }

    constexpr void mirror(Bytes size, Bytes Device::*field) {
        for (std::uint32_t i = 0; i < placement.count; ++i) ledger_.devices[placement.order[i]].*field += size;
    }

    constexpr void divide(Bytes size, const Placement::Cut& cut, Bytes Device::*field) {
        placement.divide(size, cut, [&](std::uint32_t gpu, Bytes part) { ledger_.devices[gpu].*field += part; });
    }

    // For what a split by tensor does not cut.
    constexpr void add_to_slot(std::uint32_t slot, Bytes size) {
        const std::uint32_t device = placement.device_of(slot);
        if (placement.by_tensor && device != on_host) {
            mirror(size, &Device::weights);
        } else {
            ledger_.devices[device].weights += size;
        }
    }

    constexpr void add_blocks(const Weights& weights) {
        for (std::uint32_t block = 0; block < blocks_; ++block) {
            LayerWeights sizes = weights.layers[block];
            const std::uint32_t device = placement.device_of(block);
            if (device == on_host || block < offload_.cpu_moe) {
                // A feed-forward block has three matrices, and about three quarters of a dense layer.
                const Bytes dense = device == on_host ? divide_up(sizes.sliced, 4) : Bytes{0};
                host_matrix_ = greater(host_matrix_, greater(divide_up(sizes.experts, 3), dense));
                host().weights += sizes.experts;
                sizes.experts = Bytes{0};
            }
            if (placement.by_tensor && device != on_host) {
                divide_block(block, sizes);
            } else {
                ledger_.devices[device].weights += sizes.total() + sizes.padding;
            }
        }
    }

    // The mixer, the dense block and the shared experts are sized together, so they are told apart by their elements.
    constexpr void divide_block(std::uint32_t block, const LayerWeights& sizes) {
        const Layer layer = layer_of(block);
        const Attention& a = layer.attention;
        const Recurrent& r = layer.recurrent;
        const std::uint64_t mixer = a.query_width() + a.output_width() + r.conv_channels() + 2 * std::uint64_t{r.width};
        const std::uint64_t dense = std::uint64_t{layer.dense.kind == Dense::Kind::gated ? 3U : 2U} * layer.dense.width;
        const std::uint64_t shared = 3 * std::uint64_t{layer.mixture.shared_width};
        const auto all = greater<std::uint64_t>(mixer + dense + shared, 1);
        const Bytes of_dense = Placement::part_of(sizes.sliced, dense, all);
        const Bytes of_shared = Placement::part_of(sizes.sliced, shared, all);
        // A recurrent block's small tensors are cut with its heads, which leaves two norms and the router.
        const Bytes norms_and_router = f32.bytes(trunk_.model.hidden) * (2 + std::uint64_t{layer.mixture.experts});
        const Bytes whole = r ? lesser(sizes.replicated, norms_and_router) : sizes.replicated;
        const Bytes of_mixer = sizes.total() - sizes.experts - of_dense - of_shared - whole;

        const BlockCuts cuts = cuts_of(trunk_, block, layer, placement.count);
        divide(cuts.mirrored_mixer ? Bytes{0} : of_mixer, cuts.mixer, &Device::weights);
        divide(of_dense, cuts.dense, &Device::weights);
        divide(sizes.experts, cuts.experts, &Device::weights);
        mirror(whole + sizes.padding + of_shared + (cuts.mirrored_mixer ? of_mixer : Bytes{0}), &Device::weights);
    }

    constexpr void add_ends(const Weights& weights) {
        const Lazy lazy = trunk_.settings.lazy;
        const bool on_disk = trunk_.family.has(Quirk::lazy_lookups) &&
                             (lazy == Lazy::always || (lazy == Lazy::above_4_gib && weights.lookups > 4_GiB));
        (on_disk ? ledger_.on_disk : host().weights) += weights.lookups;
        host().weights += weights.embedding;
        // Beside the last norm, there may be a table of positions, which is an input, or a projection of per-layer
        // inputs, which goes with the first layer. Gemma 3n's has the projections of its streams beside it.
        const ModelView& model = trunk_.model;
        const Bytes ends = weights.ends.total() + weights.ends.padding;
        const Bytes rest = ends - f32.bytes(model.hidden);
        const std::uint64_t inputs = std::uint64_t{model.layer_input_width} * model.depth();
        const std::uint64_t streams = trunk_.family.has(Quirk::fixed_sharing) ? 6 * std::uint64_t{model.hidden} : 0;
        const Bytes with_first = inputs != 0 ? Placement::part_of(rest, inputs, inputs + streams) : Bytes{0};
        const Bytes positions = trunk_.family.has(Quirk::input_tables) ? rest : Bytes{0};
        host().weights += positions;
        add_to_slot(0, with_first);
        add_to_slot(placement.head, ends - with_first - positions);
        const std::uint32_t device = placement.device_of(placement.head);
        if (device == on_host) host_head_ = weights.head != Bytes{0} ? weights.head : weights.embedding;
        if (placement.by_tensor && device != on_host) {
            divide(weights.head, {trunk_.model.vocab, 1, trunk_.model.depth()}, &Device::weights);
        } else {
            ledger_.devices[device].weights += weights.head;
        }
    }

    // A tied head is a second copy where it cannot share the embedding's buffer. -ot moves both as one.
    constexpr void add_tied_head(const Weights& weights) {
        if (weights.head != Bytes{0} || trunk_.model.has(Trait::no_head)) return;
        for (std::uint64_t i = 0; i < offload_.overrides.size; ++i) {
            if (offload_.overrides.first[i].role == Role::embedding) return;
        }
        if (placement.offloaded != 0 && !trunk_.family.has(Quirk::head_on_host)) {
            add_to_slot(placement.head, round_up(weights.embedding, tensor_alignment));
        }
    }

    constexpr void move(const Override& tensor) {
        const bool in_block = tensor.layer != no_layer;
        if (in_block && tensor.layer >= blocks_) return;
        const bool input = !in_block && (tensor.role == Role::embedding || tensor.role == Role::lookup);
        const bool host_expert = in_block && is_routed(tensor.role) && tensor.layer < offload_.cpu_moe;
        const std::uint32_t from =
            input || host_expert ? on_host : placement.device_of(in_block ? tensor.layer : placement.head);
        if (from == tensor.device) return;
        const bool divided = placement.by_tensor && from != on_host;
        for (std::uint32_t i = 0; i < (divided ? placement.count : 1); ++i) {
            Bytes& weights = ledger_.devices[divided ? placement.order[i] : from].weights;
            weights = weights - (divided ? divide_up(tensor.size, placement.count) : tensor.size);
        }
        ledger_.devices[tensor.device].weights += tensor.size;
        if (tensor.device == on_host && in_block) host_matrix_ = greater(host_matrix_, tensor.size);
    }

    // The cache follows its layer's device, wherever the layer's tensors have been moved.
    constexpr void add_caches(const Context& context, Work* work) {
        const ModelView& model = context.model;
        const bool trunk = context.part == Part::trunk;
        constexpr std::uint32_t remembered = 16;  // nearly every model has fewer kinds of layer
        BlockCache of_kind[remembered] = {};
        for (std::uint32_t i = 0; i < lesser(context.kind_count(), remembered); ++i) {
            of_kind[i] = context.cache_of(context.kind(i));
        }
        const bool shares =
            trunk && (context.family.has(Quirk::fixed_sharing) ||
                      model.any_layer([](const Layer& layer) { return layer.has(Trait::shared_cache); }));
        std::uint32_t owner = lender;  // of the last layer with a cache of its own
        Bytes pools{};                 // of the last layer that has them
        std::uint32_t previous_device = on_host;
        for (std::uint32_t block = context.first_block(); block < context.end_block(); ++block) {
            const std::uint32_t home = placement.device_of(block);
            const std::uint32_t kind = context.kind_of(block);
            work[home].layers.add(kind);
            BlockCache cache = kind < remembered ? of_kind[kind] : context.cache_of(model.kind(kind));
            if (shares && !context.owns_kv(block, model.layer(block))) {
                if (home != owner) work[home].borrowed_caches += cache.kv;
                cache.kv = cache.rotations = Bytes{0};
            } else {
                owner = home;
            }
            const std::uint32_t device = context.settings.offload_cache ? home : on_host;
            if (context.family.has(Quirk::shared_pools)) {
                if (cache.pools != Bytes{0}) pools = cache.pools;
                if (cache.pools == Bytes{0} && device != previous_device) cache.kv += pools;
                previous_device = device;
            }
            ledger_.kv += cache.kv;
            ledger_.state += cache.state;
            ledger_.devices[device].compute += cache.rotations;
            if (!placement.by_tensor || device == on_host) {
                ledger_.devices[device].cache += cache.kv + cache.state;
            } else if (const BlockCuts cuts = cuts_of(trunk_, block, layer_of(block), placement.count);
                       cuts.mirrored_cache) {
                mirror(cache.kv + cache.state, &Device::cache);
            } else {
                divide(cache.kv + cache.state, cuts.mixer, &Device::cache);
            }
        }
    }

    const Context& trunk_;
    const Gpus& gpus_;
    const Offload& offload_;
    Ledger& ledger_;
    std::uint32_t blocks_ = 0;
    Bytes host_matrix_{};  // the largest in a block that is left on the host
    Bytes host_head_{};
};

}  // namespace detail
}  // namespace llama_cpp
}  // namespace v0_2
}  // namespace kvsize
