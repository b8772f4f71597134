// What vLLM makes of its settings for one checkpoint on one card, before it looks at memory.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/families.hpp"
#include "kvsize/engines/vllm/settings.hpp"
#include "kvsize/memory/cache_rules.hpp"
#include "kvsize/memory/checkpoint.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

using namespace kvsize::detail;

constexpr Precision dtype_of(const Checkpoint& checkpoint, const Family& family, const Settings& settings) {
    if (!settings.dtype.empty()) return settings.dtype;
    const bool stable = !family.has(Quirk::unstable_in_float16);
    if (settings.gpu.nvidia_below(80)) return stable ? f16 : f32;
    return checkpoint.dtype == f16 && stable ? f16 : bf16;
}

// The B200 and its kin, which have other kernels than the Blackwell cards for desks.
constexpr bool is_server_blackwell(const Gpu& gpu) { return gpu.nvidia_from(100) && gpu.nvidia_below(120); }

constexpr KvType kv_type_of(const Checkpoint& checkpoint, const Family& family, const Settings& settings) {
    if (settings.kv_type != KvType::model_dtype) return settings.kv_type;
    if (checkpoint.cache == nvfp4) return KvType::nvfp4;
    const bool by_card = family.has(Quirk::fp8_cache_on_blackwell) && is_server_blackwell(settings.gpu);
    return checkpoint.cache == fp8 || by_card ? KvType::fp8 : KvType::model_dtype;
}

constexpr Family as_asked(Family family, const Settings& settings) {
    if (settings.disable_mla) family.quirks = family.quirks | Quirk::expands_latent;
    return family;
}

constexpr bool packed_as(const WeightFormat& format, const Packing& packing) {
    return format.kind == WeightFormat::Kind::packed && same_text(format.packing.name, packing.name);
}

constexpr bool is_bitsandbytes(const WeightFormat& format) {
    return packed_as(format, packings::bnb4) || packed_as(format, packings::bnb4_nested) ||
           packed_as(format, packings::bnb8);
}

// The longest max_model_len that vLLM accepts, or 0 if the model states none.
constexpr Tokens derived_max_len(const ModelView& model, const Family& family, const Settings& settings) {
    const bool scaled = model.extended_context != Tokens{0} && !family.has(Quirk::context_includes_scaling);
    Tokens length = scaled ? model.extended_context : model.context;
    for (std::uint32_t i = 0; settings.disable_sliding_window && i < model.kind_count(); ++i) {
        const Retention retention = model.kind(i).retention;
        if (retention.kind == Retention::Kind::window) length = lesser(length, retention.span);
    }
    return length;
}

// The mechanisms that some layer has.
struct Mechanisms {
    bool attention = false;
    bool state = false;
    bool latent = false;
    bool sparse_latent = false;  // DeepSeek V3.2's
    bool sparse_heads = false;   // an indexer beside ordinary attention
    bool compressed = false;     // DeepSeek V4's
    bool source = false;         // cross-attention
    bool experts = false;
    bool only_windows = true;  // of ordinary attention
    bool gated_delta = false;
    bool kimi_delta = false;
    bool lightning = false;
    std::uint32_t key_pool = 1;  // the most tokens that share one key of an indexer

    constexpr void add(const Layer& layer, const Family& family) {
        const Attention::Kind kind = layer.attention.kind;
        attention = attention || layer.owns_kv();
        state = state || layer.recurrent;
        latent = latent || (kind == Attention::Kind::latent && !family.has(Quirk::expands_latent));
        sparse_latent = sparse_latent || (layer.indexer && kind == Attention::Kind::latent);
        sparse_heads = sparse_heads || (layer.indexer && kind == Attention::Kind::heads);
        compressed = compressed || kind == Attention::Kind::tied_kv;
        source = source || layer.caches_source();
        experts = experts || layer.mixture;
        only_windows =
            only_windows && kind == Attention::Kind::heads && layer.retention.kind == Retention::Kind::window;
        gated_delta = gated_delta || layer.recurrent.kind == Recurrent::Kind::gated_delta;
        kimi_delta = kimi_delta || layer.recurrent.kind == Recurrent::Kind::kimi_delta;
        lightning = lightning || layer.recurrent.kind == Recurrent::Kind::lightning;
        key_pool = greater(key_pool, layer.indexer.pool);
    }
};

// It borrows the checkpoints and the settings.
struct Server {
    const Checkpoint& target;
    const ModelView& model;
    const Checkpoint* draft;  // null unless the method of speculation uses one
    const Settings& settings;
    Family family;
    Mechanisms has;

    Precision dtype;
    KvType kv_type;
    Tokens longest;  // 0 if the model states no limit
    Tokens max_model_len{};
    Tokens batch_tokens{};
    Sequences sequences{};

    constexpr Server(const Checkpoint& checkpoint, const Checkpoint* speculator, const Family& its_family,
                     const Settings& asked)
        : target(checkpoint),
          model(checkpoint.model),
          draft(asked.speculation.needs_draft_checkpoint() ? speculator : nullptr),
          settings(asked),
          family(as_asked(its_family, asked)),
          dtype(dtype_of(checkpoint, family, asked)),
          kv_type(kv_type_of(checkpoint, family, asked)),
          longest(derived_max_len(model, family, asked)) {
        for (std::uint32_t i = 0; i < model.kind_count(); ++i) has.add(model.kind(i), family);
        max_model_len = settings.max_model_len != Tokens{0} ? settings.max_model_len : default_max_len();
        batch_tokens = settings.max_num_batched_tokens != Tokens{0} ? settings.max_num_batched_tokens : default_batch();
        sequences = settings.running_sequences();
        if (settings.max_num_seqs == Sequences{0}) sequences = lesser(sequences, Sequences{value_of(batch_tokens)});
    }

    constexpr bool chunks_prefill() const {
        return settings.chunked_prefill && !has.source && (has.attention || has.state);
    }
    constexpr bool caches_prefixes() const {
        const bool by_model = settings.prefix_caching == PrefixCaching::by_model;
        return !has.source && (by_model ? has.attention : settings.prefix_caching == PrefixCaching::on);
    }
    constexpr bool extensible_cache() const {
        if (settings.states_cache_size()) return false;
        if (settings.extensible_kv_cache != Switch::automatic) return settings.extensible_kv_cache == Switch::on;
        const Connector connector = settings.used_connector();
        const bool unregistrable = connector == Connector::registered && settings.gpu.maker == Maker::amd;
        return settings.gpu.maker != Maker::intel && connector != Connector::exported && !unregistrable;
    }
    constexpr bool fp8_cache() const {
        return kv_type == KvType::fp8 || kv_type == KvType::fp8_e5m2 || kv_type == KvType::fp8_ds_mla;
    }
    constexpr bool turboquant_cache() const {
        return kv_type == KvType::turboquant_k8v4 || kv_type == KvType::turboquant_k4v4 ||
               kv_type == KvType::turboquant_k3v4 || kv_type == KvType::turboquant_k3v3;
    }
    // TurboQuant spares this many layers at each end of a model that has no recurrent state.
    constexpr std::uint32_t unquantized_ends() const {
        return turboquant_cache() && !has.state ? lesser(2U, model.depth() / 2) : 0;
    }

    constexpr bool uses_graphs() const { return !settings.enforce_eager; }
    constexpr bool takes_video() const { return settings.multimodal.video && family.media.video != Tokens{0}; }
    constexpr bool sees() const {
        return !settings.language_model_only && (settings.multimodal.images || takes_video());
    }

    // The tokens of the largest image or video that it accepts.
    constexpr Tokens largest_item() const {
        if (!model.tower || model.tower.encodes_source || !sees()) return Tokens{0};
        const Media& media = family.media;
        const Tokens largest =
            greater(settings.multimodal.images ? media.image : Tokens{0}, takes_video() ? media.video : Tokens{0});
        constexpr std::uint64_t pixels_in_a_patch = 256;
        const Tokens allowed{divide_up(settings.multimodal.max_pixels, pixels_in_a_patch * media.patches_per_token)};
        return allowed != Tokens{0} ? lesser(allowed, largest) : largest;
    }

    // Whether an image's tokens attend to each other. Those of Gemma's small models, which are the ones with per-layer
    // inputs, do not.
    constexpr bool attends_within_images() const {
        return family.has(Quirk::unchunked_images) && model.layer_input_width == 0 && largest_item() != Tokens{0};
    }

    constexpr std::uint64_t batches_in_flight() const {
        const std::uint64_t ahead =
            settings.async_scheduling && !settings.pooling ? settings.async_scheduling_depth - 1 : 0;
        return settings.split.pipeline + ahead;
    }

    // Routed experts are divided among the data-parallel ranks too, with or without expert parallelism.
    constexpr std::uint64_t expert_ranks() const {
        return std::uint64_t{settings.split.tensor} * settings.data_parallel;
    }

    constexpr std::uint32_t mtp_layers() const {
        return settings.speculation.method == Speculation::Method::mtp ? model.draft_layers : 0;
    }

    // A draft's weights are divided as the target's are, whatever is asked. So is its cache, unless it is a whole model
    // in transformers' class.
    constexpr std::uint32_t draft_cache_ranks() const {
        if (!settings.whole_draft || settings.speculation.uses_head()) return settings.split.tensor;
        const Result<Family> of_draft = family_of(draft->model);
        return of_draft && of_draft->has(Quirk::from_transformers) ? 1 : settings.split.tensor;
    }

    constexpr bool last(std::uint32_t stage) const { return stage + 1 == settings.split.pipeline; }

private:
    constexpr Tokens default_max_len() const {
        if (model.original_context != Tokens{0}) return model.original_context;  // LongRoPE costs quality when short
        return longest != Tokens{0} ? longest : Tokens{2048};
    }

    constexpr Tokens default_batch() const {
        const Tokens whole =
            greater(attends_within_images() ? largest_item() : Tokens{0}, chunks_prefill() ? Tokens{0} : max_model_len);
        return lesser(greater(settings.batched_tokens(), whole),
                      max_model_len * value_of(settings.running_sequences()));
    }
};

}  // namespace vllm::detail
}  // namespace v0_2
}  // namespace kvsize
