// The weights on each of vLLM's ranks: the model's, a draft's, and the slots for adapters.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/server.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

constexpr Bytes scaled(Bytes size, std::uint64_t numerator, std::uint64_t denominator) {
    return divide_up(size, denominator) * numerator;
}

// What vLLM's kernels round an expert's two widths up to.
struct ExpertAlignment {
    std::uint64_t width = 1;
    std::uint64_t hidden = 1;
};

constexpr ExpertAlignment expert_alignment(const Server& server) {
    const WeightFormat& format = server.target.format;
    const Gpu& gpu = server.settings.gpu;
    if (packed_as(format, packings::mxfp4)) {
        if (gpu.maker == Maker::intel) return {64, 1};
        return {gpu.maker == Maker::amd && !server.has.compressed ? 256U : 128U, 256};
    }
    const bool tensorrt_kernels = is_server_blackwell(gpu) && server.settings.trtllm_moe && !server.settings.lora &&
                                  !server.family.has(Quirk::unpadded_experts);
    return {tensorrt_kernels && !server.target.quantized() ? 128U : 1U};
}

// Counts the target's layers and its MTP layers. The first rank holds the most, so it stands for all.
class RankWeights {
public:
    constexpr RankWeights(const Server& server, const Weights& weights)
        : server_(server), model_(server.model), settings_(server.settings), weights_(weights) {}

    constexpr Bytes of_stage(std::uint32_t stage) const {
        const LayerRange range = settings_.stage_range(model_.depth(), stage);
        Bytes sum = ends(stage);
        for (std::uint32_t i = range.begin; i < range.end; ++i) sum += of_layer(weights_.layers[i], model_.layer(i));
        sum -= host_tables(stage) / settings_.split.tensor;
        AdapterSlots slots = settings_.lora;
        slots.fused_experts = server_.family.has(Quirk::fused_expert_adapters);
        if (slots) {
            sum += server_.dtype.bytes(adapter_elements(model_, slots, settings_.split, range, server_.expert_ranks()));
        }
        return server_.last(stage) ? sum + of_draft() : sum;
    }

    // The stage's n-gram tables, if the host keeps them.
    constexpr Bytes host_tables(std::uint32_t stage) const {
        if (!settings_.offloads_ngrams || weights_.ngram_tables == Bytes{0}) return Bytes{0};
        const LayerRange range = settings_.stage_range(model_.depth(), stage);
        double all = 0;
        double in_stage = 0;
        for (std::uint32_t i = 0; i < model_.depth(); ++i) {
            const double rows = model_.layer(i).ngrams.rows;
            all += rows;
            if (i >= range.begin && i < range.end) in_stage += rows;
        }
        return in_stage == 0 ? Bytes{0} : weights_.ngram_tables * (in_stage / all);
    }

    // The routed experts of the layer that has the most.
    constexpr Bytes largest_experts() const {
        Bytes largest{};
        for (std::uint32_t i = 0; i < model_.depth(); ++i) {
            largest = greater(largest, routed_experts(weights_.layers[i].experts, model_.layer(i).mixture));
        }
        return largest;
    }

    // --cpu-offload-gb moves whole parameters, from the tower and the first layer on, until it has moved enough.
    constexpr Bytes offloaded(std::uint32_t stage) const {
        const LayerRange range = settings_.stage_range(model_.depth(), stage);
        const bool tower_first = stage == 0 && !settings_.offloads_only_experts;
        Bytes moved = tower_first ? lesser(towers_on_rank(), settings_.cpu_offload) : Bytes{0};
        for (std::uint32_t i = range.begin; i < range.end && moved < settings_.cpu_offload; ++i) {
            LayerWeights movable = weights_.layers[i];
            if (settings_.offloads_only_experts) movable.sliced = movable.key_value = movable.replicated = Bytes{0};
            const Bytes layer = of_layer(movable, model_.layer(i));
            const Bytes wanted = settings_.cpu_offload - moved;
            moved += layer <= wanted ? layer : first_parameters(i, layer, wanted);
        }
        return moved;
    }

    // Those that serve only inputs which the limits rule out are not loaded.
    constexpr Bytes loaded_towers() const {
        if (model_.tower.encodes_source) return weights_.towers;
        const bool hears = !settings_.language_model_only && settings_.multimodal.audio;
        const Bytes audio = audio_tower();
        return (server_.sees() ? weights_.towers - audio : Bytes{0}) + (hears ? audio : Bytes{0});
    }

private:
    // A stem and a projector are smaller than the blocks between them, so anything larger is an audio encoder.
    constexpr Bytes audio_tower() const {
        const Bytes others = server_.dtype.bytes(model_.tower.other_parameters);
        return model_.layer_input_width != 0 && others > weights_.towers - others ? others : Bytes{0};
    }

    // vLLM's tensor ranks divide most towers.
    constexpr Bytes towers_on_rank() const {
        const std::uint32_t ranks = settings_.split.tensor;
        const bool whole = settings_.multimodal.whole_tower || server_.family.has(Quirk::whole_tower) ||
                           !model_.tower || model_.tower.blocks.layer.attention.query_heads % ranks != 0;
        const Bytes loaded = loaded_towers();
        if (whole) return loaded;
        const std::uint64_t rows = server_.family.media.whole_rows;
        const Bytes undivided =
            lesser(loaded, server_.dtype.bytes(lesser(rows * model_.tower.hidden, model_.tower.other_parameters)));
        return undivided + divide_up(loaded - undivided, ranks);
    }

    constexpr Bytes ends(std::uint32_t stage) const {
        const std::uint32_t ranks = settings_.split.tensor;
        Bytes sum = weights_.ends_on_rank(model_, settings_.split, stage);
        if (stage == 0) sum = sum - weights_.towers + towers_on_rank();
        if (stage == 0 && server_.family.has(Quirk::whole_embedding)) {
            sum += weights_.embedding - divide_up(weights_.embedding, ranks);
        }
        if (stage != 0 && !server_.last(stage) && server_.family.has(Quirk::embedding_in_every_stage)) {
            sum += divide_up(weights_.embedding, ranks);
        }
        return server_.last(stage) && settings_.pooling ? sum - divide_up(weights_.head, ranks) : sum;
    }

    constexpr Bytes of_layer(LayerWeights weights, const Layer& layer) const {
        const Bytes routed = layer.mixture ? weights.experts : Bytes{0};
        weights.experts -= routed;
        return weights.on_rank(layer, settings_.split) + routed_experts(routed, layer.mixture) +
               linear_bytes(unsliced_blocks(layer) + replicated_queries(layer.attention)) -
               linear_bytes(sliced_index_queries(layer));
    }

    // A rank's share of them, padded.
    constexpr Bytes routed_experts(Bytes routed, const Mixture& mixture) const {
        if (!mixture) return Bytes{0};
        const Parallelism& split = settings_.split;
        const ExpertAlignment alignment = expert_alignment(server_);
        const std::uint64_t all = std::uint64_t{mixture.experts} + settings_.redundant_experts;
        const std::uint64_t experts = divide_up(all, split.expert ? server_.expert_ranks() : 1);
        std::uint64_t width =
            round_up(divide_up(mixture.width, split.expert ? 1 : server_.expert_ranks()), alignment.width);
        if (server_.family.has(Quirk::wide_expert_slices)) width = greater<std::uint64_t>(width, 256);
        const Bytes unpadded = divide_up(routed * (experts * width), std::uint64_t{mixture.experts} * mixture.width);
        const std::uint64_t padding = round_up(model_.hidden, alignment.hidden) - model_.hidden;
        return unpadded + (padding == 0 ? Bytes{0} : scaled(unpadded, padding, model_.hidden));
    }

    // Where tensor, data and expert splits meet, some families divide the tokens among tensor ranks, and so give each
    // the whole of the feed-forward blocks that they would otherwise slice. These are the elements that it adds.
    constexpr std::uint64_t unsliced_blocks(const Layer& layer) const {
        if (!settings_.split.expert || settings_.data_parallel == 1) return 0;
        const std::uint64_t width =
            (server_.family.has(Quirk::whole_shared_experts) ? layer.mixture.shared_width : 0) +
            std::uint64_t{server_.family.has(Quirk::whole_dense_blocks) ? layer.dense.width : 0};
        return saturating_multiply(std::uint64_t{3} * model_.hidden, width - width / settings_.split.tensor);
    }

    // Likewise where the ranks that divide the tokens each hold the query projections of them all.
    constexpr std::uint64_t replicated_queries(const Attention& a) const {
        const Parallelism& split = settings_.split;
        if (!settings_.dcp_q_replicate || a.kind != Attention::Kind::latent || server_.has.sparse_latent) return 0;
        const std::uint64_t input = a.query_rank != 0 ? a.query_rank : model_.hidden;
        return saturating_multiply(a.query_width() / split.tensor * (split.context - 1), input);
    }

    // An indexer is whole on every rank, but MiniMax M3's heads go with the KV heads. These are the elements saved.
    constexpr std::uint64_t sliced_index_queries(const Layer& layer) const {
        if (!server_.has.sparse_heads || server_.has.state) return 0;
        const std::uint64_t elsewhere = layer.indexer.heads - divide_up(layer.indexer.heads, settings_.split.tensor);
        return saturating_multiply(elsewhere * layer.indexer.dim, model_.hidden);
    }

    constexpr Bytes linear_bytes(std::uint64_t elements) const {
        const WeightFormat& format = server_.target.format;
        const bool packed =
            format.kind == WeightFormat::Kind::packed && format.packing.scope != Packing::Scope::experts;
        return packed ? Bytes{elements} * format.packing.bits / 8 : server_.dtype.bytes(elements);
    }

    // The layer's parameters, in vLLM's order, as far as the first that makes up `wanted`. Each block has its fused
    // input projections and then its output projection, or the reverse in transformers' classes. Their sizes are taken
    // to follow their numbers of elements.
    constexpr Bytes first_parameters(std::uint32_t index, Bytes layer, Bytes wanted) const {
        TensorList list;
        list_layer(list, model_, index);
        const auto elements = [&](RoleSet roles) {
            double sum = 0;
            for (const Tensor& tensor : list) {
                if (has(roles, tensor.role)) sum += static_cast<double>(tensor.elements());
            }
            return sum;
        };
        constexpr RoleSet outputs =
            Role::attention_output | Role::state_output | Role::mlp_down | Role::shared_down | Role::expert_down;
        constexpr RoleSet in_order[] = {roles::attention | roles::recurrent | Role::projection, roles::mlp,
                                        roles::shared_experts, roles::experts};
        double passed = 0;
        for (const RoleSet block : in_order) {
            const double output = elements(block) + elements(outputs) - elements(block | outputs);  // what is in both
            const double first = server_.family.has(Quirk::from_transformers) ? output : elements(block) - output;
            const double parameters[] = {first, elements(block) - first};
            for (const double parameter : parameters) {
                passed += parameter;
                const Bytes moved = layer * (passed / greater(elements(roles::linear), 1.0));
                if (moved >= wanted) return moved;
            }
        }
        return layer;
    }

    // It shares the target's tables, but needs its own embedding if another stage holds that.
    constexpr Bytes of_draft() const {
        const std::uint32_t ranks = settings_.split.tensor;
        const Bytes embedding =
            settings_.split.pipeline > 1 && weights_.head != Bytes{0} ? divide_up(weights_.embedding, ranks) : Bytes{0};
        if (const Checkpoint* draft = server_.draft; draft != nullptr && draft->weights != nullptr) {
            Bytes own = draft->weights->on_rank(draft->model, {ranks}, 0);
            // The first EAGLE's config passes for that of a whole model, though it has a projection and no tables.
            const bool disguised = settings_.speculation.uses_head() && draft->model.feature_width == 0;
            if (disguised) {
                own -= divide_up(draft->weights->embedding + draft->weights->head, ranks);
                own += draft->format.plain.bytes(std::uint64_t{2} * model_.hidden * model_.hidden);
            }
            if (!draft->quantized()) own = scaled(own, server_.dtype.block_bytes, draft->format.plain.block_bytes);
            return own + (disguised || draft->model.has(Trait::no_embedding) ? embedding : Bytes{0});
        }
        if (server_.mtp_layers() == 0) return Bytes{0};
        Bytes sum = embedding;
        for (std::uint32_t i = 0; i < server_.mtp_layers(); ++i) {
            LayerWeights weights = weights_.layers[model_.depth() + i];
            if (server_.family.has(Quirk::sliced_mtp_projection)) {
                const Bytes projection = server_.dtype.bytes(std::uint64_t{2} * model_.hidden * model_.hidden);
                weights.sliced += lesser(weights.replicated, projection);
                weights.replicated -= projection;
            }
            sum += of_layer(weights, draft_layer(model_));
        }
        return sum;
    }

    const Server& server_;
    const ModelView& model_;
    const Settings& settings_;
    const Weights& weights_;
};

}  // namespace vllm::detail
}  // namespace v0_2
}  // namespace kvsize
