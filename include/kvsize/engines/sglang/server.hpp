// What SGLang settles from the config and the card, before it loads anything.
#pragma once

#include <cstdint>

#include "kvsize/engines/contract.hpp"
#include "kvsize/engines/sglang/families.hpp"
#include "kvsize/engines/sglang/settings.hpp"
#include "kvsize/hardware/gpus.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace sglang::detail {

using namespace kvsize::detail;

constexpr bool is_on(Switch setting, bool by_model) {
    return setting == Switch::by_model ? by_model : setting == Switch::on;
}

constexpr Tokens derived_context(const ModelView& model, const Family& family) {
    const bool scaled = model.extended_context != Tokens{0} && !family.has(Quirk::context_includes_scaling);
    return scaled ? model.extended_context : model.default_context();
}

// The last stages take the spare layers.
constexpr LayerRange stage_range(std::uint32_t depth, std::uint32_t stages, std::uint32_t stage) {
    const std::uint32_t shorter = stages - depth % stages;
    const auto start = [&](std::uint32_t s) { return s * (depth / stages) + (s > shorter ? s - shorter : 0); };
    return {start(stage), start(stage + 1)};
}

// Each pool has one shape for all of its layers.
struct Shapes {
    Attention full;
    Attention sliding;
    Retention window;
    Indexer indexer;
    Recurrent state;
    Mixture mixture;

    constexpr explicit Shapes(const ModelView& model) {
        for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
            const Layer layer = model.kind(i);
            if (layer.attention) (layer.retention.limited() ? sliding : full) = layer.attention;
            if (layer.retention.limited()) window = layer.retention;
            if (layer.indexer) indexer = layer.indexer;
            if (layer.recurrent) state = layer.recurrent;
            if (layer.mixture) mixture = layer.mixture;
        }
    }
};

class Server {
public:
    const Subject& subject;
    const ModelView& model;
    const Settings& asked;
    Family family;
    Gpu gpu;  // with no card, the defaults are an H100's
    Shapes shapes;

    Tokens context{};
    std::uint64_t chunk = 0;     // tokens prefilled at once by each attention-DP rank, where prefill is chunked
    std::uint64_t requests = 0;  // the limit over all of those ranks, if there is one
    Drafting drafting;
    Backend backend = Backend::other;
    std::uint64_t page = 1;

    constexpr Server(const Subject& of, const Settings& settings, const Family& known)
        : subject(of),
          model(of.target.model),
          asked(settings),
          family(known),
          gpu(of.hardware.count() == 0 ? gpus::h100 : of.hardware.smallest(settings.split.ranks())),
          shapes(model) {
        if (!shapes.full && !pooled_layers()) {
            shapes.full = shapes.sliding;
            shapes.window = {};
        }
        context = asked.context_length != Tokens{0} ? asked.context_length : derived_context(model, family);
        chunk = given_or(asked.chunked_prefill_size, default_chunk()) / asked.attention_dp;
        requests = given_or(asked.max_running_requests, pooled_layers() ? 256 : asked.drafting ? 48 : 0);
        drafting = resolved_drafting();
        backend = asked.attention_backend != Backend::by_card ? asked.attention_backend : default_backend();
        if (backend == Backend::fa3 && asked.kv_type == KvType::fp8_e5m2) backend = Backend::other;
        page = page_size();
    }

    template <class Count>
    static constexpr std::uint64_t given_or(Count setting, std::uint64_t otherwise) {
        return setting != Count{0} ? value_of(setting) : otherwise;
    }

    constexpr bool hopper() const { return gpu.nvidia_from(90) && gpu.nvidia_below(100); }
    constexpr bool blackwell() const { return gpu.nvidia_from(100) && gpu.nvidia_below(110); }  // for data centres
    constexpr Bytes card() const { return listed_memory(gpu); }

    constexpr bool latent() const { return shapes.full.kind == Attention::Kind::latent; }
    constexpr bool sparse_latent() const { return latent() && shapes.indexer; }
    constexpr bool pooled_layers() const { return shapes.sliding.kind == Attention::Kind::tied_kv; }  // DeepSeek V4
    constexpr bool two_pools() const {
        const bool ruled_out = family.has(Quirk::one_pool) ||
                               (family.has(Quirk::one_pool_with_fa3) && backend == Backend::fa3) ||
                               (family.has(Quirk::one_pool_without_tower) && !has_tower());
        return shapes.window.limited() && asked.sliding_pool && !ruled_out;
    }
    constexpr std::uint64_t window() const {
        return value_of(shapes.window.span) - (family.has(Quirk::whole_windows) ? 0 : 1);
    }

    constexpr bool has_tower() const { return model.tower || model.has(Trait::unmodelled_tower); }
    constexpr bool multimodal() const {
        return has_tower() && is_on(asked.multimodal, !family.has(Quirk::text_by_default));
    }

    constexpr std::uint32_t attention_ranks() const { return greater(asked.split.tensor / asked.attention_dp, 1U); }
    constexpr std::uint32_t expert_ranks() const {
        return asked.exchange == Exchange::none ? asked.expert_ranks : asked.split.tensor;
    }
    constexpr LayerRange layers_of(std::uint32_t stage) const {
        return stage_range(model.depth(), asked.split.pipeline, stage);
    }
    constexpr std::uint64_t requests_on_rank() const {
        return greater<std::uint64_t>(requests / asked.attention_dp, 1);
    }
    constexpr bool caches_prefixes() const { return asked.radix_cache && asked.phases != Phases::decode; }
    constexpr bool overlaps() const { return asked.overlap_schedule && asked.split.pipeline == 1; }

    // A draft checkpoint that has MTP layers stands for those layers alone.
    constexpr const Checkpoint& drafter() const { return subject.draft != nullptr ? *subject.draft : subject.target; }
    constexpr bool drafts_with_mtp() const {
        return drafting.algorithm == Drafting::Algorithm::eagle && drafter().model.draft_layers != 0;
    }
    // MiMo has a windowed MTP layer for each step. Other models run one layer again and again.
    constexpr bool windowed_drafts() const { return drafts_with_mtp() && drafter().model.has(Trait::windowed_drafts); }
    constexpr std::uint32_t draft_depth() const {
        return windowed_drafts() ? drafting.steps : drafts_with_mtp() ? 1 : drafter().model.depth();
    }

    // How many slots past its last token a request may have taken.
    constexpr std::uint64_t decode_ahead() const {
        if (!drafting) return page;
        const bool paged_tree = page > 1 && drafting.top_k > 1;
        const std::uint64_t branch = paged_tree ? round_up(page - 1 + drafting.steps, page) : drafting.steps;
        return 2 * greater<std::uint64_t>(branch * drafting.top_k, drafting.tokens) + page - 1;
    }

private:
    constexpr std::uint64_t default_chunk() const {
        return card() < 20_GiB ? 2048 : card() < 60_GiB ? 4096 : card() < 160_GiB ? 8192 : 16384;
    }

    constexpr Drafting resolved_drafting() const {
        Drafting result = asked.drafting;
        if (!result) return {};
        if (result.steps == 0) {
            const bool tree = result.algorithm == Drafting::Algorithm::eagle && family.has(Quirk::draft_trees);
            result.steps = tree ? 5 : 3;
            result.top_k = tree ? 4 : 1;
            result.tokens = 8;
        }
        if (result.top_k == 1) result.tokens = result.steps + 1;
        return result;
    }

    constexpr Backend default_backend() const {
        // SGLang chooses before it fills in the draft's defaults.
        const std::uint32_t top_k = asked.drafting.top_k;
        const bool plain = top_k == 0 || (top_k == 1 && asked.page_size <= Tokens{1});
        if (hopper()) return plain || family.has(Quirk::pages_of_128) ? Backend::fa3 : Backend::other;
        if (!blackwell() || family.has(Quirk::never_trtllm)) return Backend::other;
        if (family.has(Quirk::always_trtllm)) return latent() ? Backend::trtllm_mla : Backend::trtllm_mha;
        if (latent()) return Backend::other;
        if (shapes.full.key_dim != shapes.full.value_dim) return Backend::fa4;
        if (shapes.state.kind == Recurrent::Kind::mamba2) return top_k > 1 ? Backend::other : Backend::trtllm_mha;
        if (!plain || (drafting && top_k == 0)) return Backend::other;
        const bool buffers = asked.state_strategy == StateStrategy::extra_buffer ||
                             asked.state_strategy == StateStrategy::extra_buffer_lazy;
        if (family.has(Quirk::trtllm_only_uncached) && caches_prefixes() && !buffers && !drafting) {
            return Backend::other;
        }
        const std::uint32_t dim = shapes.full.key_dim;
        if (dim == 64 || dim == 128 || dim == 256 || dim == 512) return Backend::trtllm_mha;
        return dim < 128 ? Backend::fa4 : Backend::other;
    }

    constexpr std::uint64_t page_size() const {
        if (pooled_layers()) return 256;
        if (sparse_latent() || backend == Backend::flashmla) return 64;
        if (blackwell() && family.has(Quirk::trtllm_only_uncached) && asked.attention_backend == Backend::by_card) {
            return backend == Backend::trtllm_mha ? 64 : 1;
        }
        const bool wide = family.has(Quirk::pages_of_128) && (hopper() || blackwell()) && backend != Backend::other;
        const std::uint64_t size = given_or(asked.page_size, wide ? 128 : 1);
        if (backend == Backend::trtllm_mla) return size == 32 ? size : 64;
        if (backend == Backend::trtllm_mha) return size == 16 || size == 32 || size == 128 ? size : 64;
        return backend == Backend::fa4 && blackwell() && !latent() && asked.drafting.top_k <= 1 ? 128 : size;
    }
};

}  // namespace sglang::detail
}  // namespace v0_2
}  // namespace kvsize
