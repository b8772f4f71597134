// The figures of vLLM's start-up log.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/budget.hpp"
#include "kvsize/engines/vllm/groups.hpp"
#include "kvsize/engines/vllm/refusals.hpp"
#include "kvsize/engines/vllm/weights.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm {

// What each rank of a pipeline stage holds.
struct Stage {
    Bytes weights{};  // with a draft's and the adapters', and without those that are offloaded
    Bytes pool_block{};
    Bytes request{};    // the blocks of one request
    Bytes available{};  // for the cache
    Bytes cache{};      // the pool, or one request if that is more
};

struct Allocation {
    const char* refusal = nullptr;  // why vLLM would not start
    Tokens max_model_len{};
    Tokens max_num_batched_tokens{};
    Sequences max_num_seqs{};  // that it admits
    Tokens block_size{};
    std::uint64_t blocks_per_request = 0;  // at the worst moment of its prefill
    Bytes reserve{};                       // an estimate, for each rank
    Bytes weights{};                       // of one replica, counting each shard once
    Stage stages[max_stages] = {};

    // For each data-parallel rank.
    Bytes host_weights{};
    Bytes host_tables{};  // of n-grams; the ranks of one machine share them
    Bytes host_cache{};
    Tokens host_cache_tokens{};  // 0 if several groups draw on it

    // Whether a card or a cache size was given. The rest is zero otherwise.
    bool has_budget = false;
    bool fits = false;  // it starts, and each rank's weights, cache and reserve are within `usable`
    Bytes usable{};     // of each card, if one was given: all that is free where the cache's size is stated
    Bytes available{};  // on the tightest rank

    std::uint64_t num_blocks = 0;
    Tokens kv_cache_tokens{};      // "GPU KV cache size"
    double max_concurrency = 0;    // "Maximum concurrency"
    Tokens max_len_that_fits{};    // up to max_model_len
    Sequences decoding_at_once{};  // at max_model_len, once blocks behind each window are freed

    constexpr bool starts() const { return refusal == nullptr; }
};

// The release has no loader of its own for these. They are sized as they are stored.
constexpr bool needs_a_plugin(const WeightFormat& format) {
    return format.kind == WeightFormat::Kind::mix || detail::is_bitsandbytes(format);
}

namespace detail {

constexpr Error check_partition(const ModelView& model, const Settings& settings) {
    const LayerPartition& partition = settings.partition;
    if (partition.stages == 0) return {};
    const bool covers = partition.stages == settings.split.pipeline &&
                        settings.stage_range(model.depth(), partition.stages - 1).end == model.depth();
    return covers ? Error{} : errors::partition_must_match_the_stages_and_layers();
}

constexpr Error check_question(const Checkpoint& checkpoint, const Checkpoint* draft, const Settings& settings) {
    const ModelView& model = checkpoint.model;
    Parallelism split = settings.split;
    split.expert = false;  // vLLM's own refusal is the answer to that
    if (const Error error = check(model, split)) return error;
    if (const Error error = checkpoint.weights != nullptr ? check(model, *checkpoint.weights) : Error{}) return error;
    if (const Error error = check_partition(model, settings)) return error;
    const Speculation& speculation = settings.speculation;
    if (any_zero(settings.data_parallel, settings.async_scheduling_depth) ||
        (speculation && speculation.drafted() == 0)) {
        return errors::setting_must_not_be_zero();
    }
    if (any_above(max_setting, value_of(settings.max_model_len), value_of(settings.max_num_batched_tokens),
                  value_of(settings.max_num_seqs), value_of(settings.block_size), settings.num_gpu_blocks_override,
                  value_of(settings.multimodal.encoder_cache)) ||
        any_above(max_count, speculation.drafted(), settings.data_parallel, settings.async_scheduling_depth,
                  settings.redundant_experts, settings.lora.rank, settings.lora.expert_rank)) {
        return errors::setting_is_past_the_limit();
    }
    if (settings.gpu.maker == Maker::apple || packed_as(checkpoint.format, mlx()) ||
        packed_as(checkpoint.format, packings::bitnet)) {
        return errors::engine_rule_for_this_setting_is_not_known();
    }
    if (!speculation.needs_draft_checkpoint()) return {};
    if (draft == nullptr) return errors::speculation_needs_a_draft();
    return check(draft->model, Parallelism{split.tensor});
}

// Combinations for which vLLM has rules that are not modelled.
constexpr bool unmodelled(const Server& server) {
    const Settings& settings = server.settings;
    const Gpu& gpu = settings.gpu;
    const bool names_backend = settings.attention_backend != Backend::automatic;
    if (server.turboquant_cache() && server.draft != nullptr) return true;
    if (server.unquantized_ends() != 0 && (names_backend || settings.split.pipeline > 1)) return true;
    if (settings.disable_mla && (server.has.sparse_latent || server.has.compressed || server.has.state)) return true;
    const bool deepseek_v41 = server.family.has(Quirk::shared_compression);
    if (settings.fp4_indexer && (!server.has.compressed || deepseek_v41)) return true;
    const bool a100 = gpu.nvidia_from(80) && gpu.nvidia_below(86);  // it has kernels of its own there
    return deepseek_v41 && (a100 || settings.speculation || names_backend);
}

constexpr Bytes unsplit_weights(const Server& server) {
    if (server.target.weights == nullptr) return Bytes{0};
    Settings alone = server.settings;
    alone.split = {};
    alone.partition = {};
    alone.data_parallel = 1;
    alone.offloads_ngrams = false;
    return RankWeights({server.target, server.draft, server.family, alone}, *server.target.weights).of_stage(0);
}

constexpr void place_stages(Allocation& result, const Server& server, const Groups& groups) {
    const Settings& settings = server.settings;
    for (std::uint32_t i = 0; i < settings.split.pipeline; ++i) {
        Stage& stage = result.stages[i];
        if (server.target.weights != nullptr) {
            const RankWeights weights(server, *server.target.weights);
            const Bytes offloaded = weights.offloaded(i);
            stage.weights = weights.of_stage(i) - offloaded;
            result.host_weights += offloaded * settings.split.tensor;
            result.host_tables += weights.host_tables(i);
        }
        stage.pool_block = groups.pool_block(i);
        stage.available = settings.num_gpu_blocks_override != 0  ? stage.pool_block * settings.num_gpu_blocks_override
                          : settings.kv_cache_memory != Bytes{0} ? settings.kv_cache_memory
                                                                 : result.usable - (stage.weights + result.reserve);
    }
}

// The host keeps each rank's share of a block, aligned to 4 KiB. The ranks of a node share one copy of MLA's latents.
constexpr void place_host_cache(Allocation& result, const Server& server, const Groups& groups) {
    const Parallelism& split = server.settings.split;
    if (server.settings.lmcache_offloading) return;  // its own server has the tier, at a size of its own
    result.host_cache = server.settings.kv_offloading_size;
    if (result.host_cache == Bytes{0} || !groups.single()) return;
    Bytes share{};
    for (std::uint32_t i = 0; i < split.pipeline; ++i) share = greater(share, result.stages[i].pool_block);
    const bool one_copy = server.has.latent && server.draft == nullptr && split.pipeline == 1 && split.context == 1;
    const std::uint64_t copies = one_copy ? divide_up(split.tensor, 8) : split.ranks();
    const std::uint64_t blocks = result.host_cache / (round_up(share, 4_KiB) * copies);
    result.host_cache_tokens = Tokens{groups.begin()->page.tokens} * split.context * blocks;
}

// Returns why the pool is too small, or null.
constexpr const char* fill_pool(Allocation& result, const Server& server, const Groups& groups) {
    const Settings& settings = server.settings;
    result.available = too_large;
    result.num_blocks = unlimited;
    for (std::uint32_t i = 0; i < settings.split.pipeline; ++i) {
        const Stage& stage = result.stages[i];
        result.available = lesser(result.available, stage.available);
        if (stage.pool_block != Bytes{0}) {
            result.num_blocks = lesser(result.num_blocks, stage.available / stage.pool_block);
        }
    }
    const std::uint64_t lendable = greater<std::uint64_t>(result.num_blocks, 1) - 1;  // one is the null block
    result.max_len_that_fits = Tokens{
        largest(value_of(result.max_model_len), [&](std::uint64_t n) { return groups.prefill_blocks(n) <= lendable; })};
    if (settings.fit_max_model_len && result.max_len_that_fits != Tokens{0}) {
        result.max_model_len = result.max_len_that_fits;
    }

    const std::uint64_t length = value_of(result.max_model_len);
    result.blocks_per_request = groups.prefill_blocks(length);
    result.max_concurrency = static_cast<double>(result.num_blocks) / static_cast<double>(result.blocks_per_request);
    result.kv_cache_tokens =
        Tokens{static_cast<std::uint64_t>(lesser(result.max_concurrency * static_cast<double>(length), 1e19))};
    result.decoding_at_once = Sequences{lendable / groups.decode_blocks(length)};

    if (result.num_blocks == 0) return "no memory is left for the cache";
    if (result.blocks_per_request > lendable) return "one request of max-model-len needs more cache than there is";
    const bool graphs_hold_states = server.has.state && server.uses_graphs() && settings.decode_graphs;
    if (graphs_hold_states && result.num_blocks < value_of(server.sequences)) {
        return "CUDA graphs need a block of recurrent state for each of max-num-seqs";
    }
    return nullptr;
}

// For a checkpoint whose weights are as vLLM holds them.
constexpr Result<Allocation> allocate_loaded(const Server& server) {
    const Settings& settings = server.settings;
    if (value_of(server.max_model_len) > max_setting) return errors::setting_is_past_the_limit();
    const Groups groups(server);
    if (!groups.known || unmodelled(server)) return errors::engine_rule_for_this_setting_is_not_known();
    const Result<Budget> budget = budget_of(server);
    if (!budget) return budget.error();

    Allocation result;
    result.max_model_len = server.max_model_len;
    result.max_num_batched_tokens = server.batch_tokens;
    result.max_num_seqs =
        settings.max_num_active_seqs != Sequences{0} ? settings.max_num_active_seqs : server.sequences;
    result.block_size = Tokens{groups.block()};
    result.blocks_per_request = groups.prefill_blocks(value_of(result.max_model_len));
    result.reserve = budget->reserve;
    result.usable = budget->usable;
    place_stages(result, server, groups);
    const bool one_rank = settings.split.ranks() == 1 && settings.data_parallel == 1;
    result.weights =
        one_rank ? result.stages[0].weights + result.host_weights + result.host_tables : unsplit_weights(server);
    place_host_cache(result, server, groups);

    const bool has_card = settings.card_memory() != Bytes{0};
    result.has_budget = settings.states_cache_size() || (has_card && server.target.weights != nullptr);
    if (result.has_budget && groups.empty()) {  // an encoder, which has no cache
        result.max_len_that_fits = result.max_model_len;
        result.decoding_at_once = result.max_num_seqs;
    } else if (result.has_budget) {
        result.refusal = fill_pool(result, server, groups);
    }
    if (budget->refusal != nullptr) result.refusal = budget->refusal;
    if (groups.refusal() != nullptr) result.refusal = groups.refusal();
    if (const char* reason = refuse_settings(server)) result.refusal = reason;

    result.fits = result.has_budget && result.starts();
    for (std::uint32_t i = 0; i < settings.split.pipeline; ++i) {
        Stage& stage = result.stages[i];
        stage.request = stage.pool_block * result.blocks_per_request;
        stage.cache = greater(stage.pool_block * result.num_blocks, stage.request);
        if (has_card && !fits(stage.weights + stage.cache + result.reserve, result.usable)) result.fits = false;
    }
    return result;
}

// Unquantized weights are quantized as they load if that is asked for, and otherwise cast to the dtype.
constexpr bool converts(const Checkpoint& checkpoint, const Precision& dtype, const Settings& settings) {
    if (checkpoint.weights == nullptr || checkpoint.quantized()) return false;
    return settings.quantization.bits != 0 || (checkpoint.format.plain == f32) != (dtype == f32);
}

constexpr WeightFormat converted_format(const Precision& dtype, const Settings& settings) {
    return settings.quantization.bits != 0 ? WeightFormat(settings.quantization, dtype) : WeightFormat(dtype);
}

}  // namespace detail

// `draft` is the model or head that `settings.speculation` drafts with, if it needs one. Without the checkpoint's
// weights, only a stated cache size gives a budget.
constexpr Result<Allocation> allocate(const Checkpoint& checkpoint, const Settings& settings,
                                      const Checkpoint* draft = nullptr) {
    if (const Error error = detail::check_question(checkpoint, draft, settings)) return error;
    const Result<Family> family = family_of(checkpoint.model);
    if (!family) return family.error();
    const Precision dtype = detail::dtype_of(checkpoint, *family, settings);
    if (!detail::converts(checkpoint, dtype, settings)) {
        return detail::allocate_loaded({checkpoint, draft, *family, settings});
    }
    Checkpoint loaded = checkpoint;
    loaded.format = detail::converted_format(dtype, settings);
    const Result<Weights> weights = weigh(loaded.model, loaded.format);
    if (!weights) return weights.error();
    loaded.weights = &*weights;
    return detail::allocate_loaded({loaded, draft, *family, settings});
}

// For weights that are already as vLLM would hold them, from a checkpoint that declares nothing.
constexpr Result<Allocation> allocate(const ModelView& model, const Weights& weights, const Settings& settings) {
    return allocate(Checkpoint(model, weights, settings.dtype == f32 ? f32 : bf16), settings);
}

}  // namespace vllm
}  // namespace v0_2
}  // namespace kvsize
