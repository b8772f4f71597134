// The figures of vLLM's start-up log.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/groups.hpp"
#include "kvsize/memory/checkpoint.hpp"
#include "kvsize/memory/reserve.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm {

// What each rank of a pipeline stage holds.
struct Stage {
    Bytes weights{};
    Bytes pool_block{};
    Bytes request{};    // the blocks of one request
    Bytes available{};  // for the cache
    Bytes cache{};      // the pool, or one request if that is more
};

struct Allocation {
    const char* refusal = nullptr;  // why vLLM would not start
    Tokens max_model_len{};
    Tokens block_size{};
    std::uint64_t blocks_per_request = 0;  // at the worst moment of its prefill
    Bytes reserve{};                       // an estimate, for each rank
    Stage stages[max_stages] = {};

    // Whether a card or a cache size was given. The rest is zero otherwise.
    bool has_budget = false;
    bool fits = false;  // it starts, and each rank's weights, cache and reserve are within `usable`
    Bytes usable{};     // of each card, if one was given: all of it where the cache's size is stated
    Bytes available{};  // on the tightest rank

    std::uint64_t num_blocks = 0;
    Tokens kv_cache_tokens{};      // "GPU KV cache size"
    double max_concurrency = 0;    // "Maximum concurrency"
    Tokens max_len_that_fits{};    // up to max_model_len
    Tokens longest_context{};      // the longest max_model_len that fits, up to the model's own limit
    Sequences decoding_at_once{};  // at max_model_len, once blocks behind each window are freed

    constexpr bool starts() const { return refusal == nullptr; }
};

namespace detail {

// Blocks that one request takes from the pool.
class Demand {
public:
    constexpr Demand(const ModelView& model, const Settings& settings, const Groups& groups)
        : groups_(groups), context_ranks_(settings.split.context) {
        const std::uint64_t stages = settings.split.pipeline;
        const bool new_runner =
            !groups.has_state && !model.any_layer([](const Layer& l) { return l.mixture.experts != 0; });
        const bool overlaps = settings.async_scheduling && (stages == 1 || new_runner);
        in_flight_ = value_of(settings.batched_tokens()) * (stages + (overlaps ? 1 : 0));
        caches_prefixes_ = settings.prefix_caching == PrefixCaching::on ||
                           (settings.prefix_caching == PrefixCaching::by_model && groups.has_attention);
        every_state_ = caches_prefixes_ && settings.cache_every_state;
    }

    constexpr std::uint64_t prefill(std::uint64_t length) const { return blocks(length, in_flight_, true); }
    constexpr std::uint64_t decode(std::uint64_t length) const { return blocks(length, 0, false); }

private:
    constexpr std::uint64_t blocks(std::uint64_t length, std::uint64_t in_flight, bool as_logged) const {
        std::uint64_t sum = 0;
        for (const Bucket& bucket : groups_) {
            const std::uint64_t whole = divide_up(divide_up(length, context_ranks_), bucket.block);
            const std::uint64_t span = lesser(value_of(bucket.retention.span), max_setting);
            const Retention::Kind kind = groups_.as_full ? Retention::Kind::all : bucket.retention.kind;
            std::uint64_t each = whole;
            if (bucket.recurrent) {
                each = every_state_ ? divide_up(length, bucket.block) : caches_prefixes_ ? 2 : 1;
            } else if (kind == Retention::Kind::window) {
                each = divide_up(lesser(span - 1 + in_flight, length), bucket.block) + 1;
            } else if (kind == Retention::Kind::chunk) {
                each = divide_up(lesser(span + in_flight, length), bucket.block);
            }
            sum += bucket.groups * (as_logged || bucket.recurrent ? each : lesser(each, whole));
        }
        return sum;
    }

    const Groups& groups_;
    std::uint64_t context_ranks_;
    std::uint64_t in_flight_ = 0;
    bool caches_prefixes_ = false;
    bool every_state_ = false;
};

// vLLM takes RoPE scaling at its word, except in Gemma 3, whose trained context already includes it.
constexpr Tokens derived_max_len(const ModelView& model, const Family& family) {
    const bool scaled = model.extended_context != Tokens{0} && !family.has(Quirk::context_includes_scaling);
    return scaled ? model.extended_context : model.context;
}

constexpr void spend_budget(Allocation& result, const Settings& settings, const Groups& groups, const Demand& demand,
                            Tokens limit) {
    result.available = too_large;
    result.num_blocks = unlimited;
    for (std::uint32_t i = 0; i < settings.split.pipeline; ++i) {
        const Stage& stage = result.stages[i];
        result.available = lesser(result.available, stage.available);
        if (stage.pool_block != Bytes{0}) {
            result.num_blocks = lesser(result.num_blocks, value_of(stage.available) / value_of(stage.pool_block));
        }
    }
    const auto longest_up_to = [&](Tokens most) {
        return Tokens{largest(value_of(most), [&](std::uint64_t n) { return demand.prefill(n) <= result.num_blocks; })};
    };
    result.longest_context = longest_up_to(limit != Tokens{0} ? limit : Tokens{max_setting});
    result.max_len_that_fits = longest_up_to(result.max_model_len);
    if (settings.fit_max_model_len && result.max_len_that_fits != Tokens{0}) {
        result.max_model_len = result.max_len_that_fits;
    }
    const std::uint64_t length = value_of(result.max_model_len);
    result.blocks_per_request = demand.prefill(length);
    result.max_concurrency = static_cast<double>(result.num_blocks) / static_cast<double>(result.blocks_per_request);
    result.kv_cache_tokens =
        Tokens{static_cast<std::uint64_t>(lesser(result.max_concurrency * static_cast<double>(length), 1e19))};
    // One block is kept as the null block.
    result.decoding_at_once = Sequences{(greater<std::uint64_t>(result.num_blocks, 1) - 1) / demand.decode(length)};

    if (result.available == Bytes{0}) {
        result.refusal = "no memory is left for the cache";
    } else if (result.blocks_per_request > result.num_blocks) {
        result.refusal = "one request of max-model-len needs more cache than there is";
    } else if (groups.has_state && !settings.enforce_eager &&
               result.num_blocks < value_of(settings.running_sequences())) {
        result.refusal = "CUDA graphs need a block of recurrent state for each of max-num-seqs";
    }
}

constexpr void settle_stages(Allocation& result, std::uint32_t stages) {
    result.fits = result.has_budget && result.starts();
    for (std::uint32_t i = 0; i < stages; ++i) {
        Stage& stage = result.stages[i];
        stage.request = stage.pool_block * result.blocks_per_request;
        stage.cache = greater(stage.pool_block * result.num_blocks, stage.request);
        if (result.usable != Bytes{0} && !fits(stage.weights + stage.cache + result.reserve, result.usable)) {
            result.fits = false;
        }
    }
}

// Fills in what "auto" means for this checkpoint on this card.
constexpr Settings follow_checkpoint(const Checkpoint& checkpoint, const Family& family, Settings settings) {
    if (settings.kv_type == KvType::model_dtype && checkpoint.cache == fp8) settings.kv_type = KvType::fp8;
    if (settings.dtype.empty()) {
        const bool stable = !family.has(Quirk::unstable_in_float16);
        settings.dtype = checkpoint.dtype == f16 && stable ? f16 : bf16;
        if (settings.gpu.nvidia_below(80)) settings.dtype = stable ? f16 : f32;
    }
    return settings;
}

// The weights that vLLM keeps: converted to its dtype or quantized as they load, and without towers that it skips.
constexpr Result<Weights> loaded_weights(const Checkpoint& checkpoint, const Settings& settings) {
    if (checkpoint.weights == nullptr) return Weights{};
    Result<Weights> weights = *checkpoint.weights;
    if (!checkpoint.quantized() && settings.quantization.bits != 0) {
        weights = weigh(checkpoint.model, {settings.quantization, settings.dtype});
    } else if (!checkpoint.quantized() && (checkpoint.format.plain == f32) != (settings.dtype == f32)) {
        weights = weigh(checkpoint.model, settings.dtype);
    }
    if (weights && settings.language_model_only) weights->towers = Bytes{0};
    return weights;
}

}  // namespace detail

// Without the checkpoint's weights, only a stated cache size gives a budget.
constexpr Result<Allocation> allocate(const Checkpoint& checkpoint, const Settings& asked) {
    const ModelView& model = checkpoint.model;
    if (const Error error = check(model, asked.split)) return error;
    if (const Error error = checkpoint.weights != nullptr ? check(model, *checkpoint.weights) : Error{}) return error;
    const Result<Family> family = family_of(model);
    if (!family) return family.error();
    const Settings settings = detail::follow_checkpoint(checkpoint, *family, asked);
    const Result<Weights> weights = detail::loaded_weights(checkpoint, settings);
    if (!weights) return weights.error();
    if (const Error error = detail::check_support(model, settings)) return error;
    const Result<Bytes> requested = usable_memory(settings.card_memory(), settings.gpu_memory_utilization);
    if (!requested) return requested.error();

    Allocation result;
    const Tokens derived = detail::derived_max_len(model, *family);
    Tokens default_len = derived != Tokens{0} ? derived : Tokens{2048};             // vLLM's own fallback
    if (model.original_context != Tokens{0}) default_len = model.original_context;  // LongRoPE costs quality when short
    result.max_model_len = settings.max_model_len != Tokens{0} ? settings.max_model_len : default_len;
    if (detail::any_above(detail::max_setting, value_of(result.max_model_len), value_of(settings.batched_tokens()),
                          value_of(settings.block_size))) {
        return errors::setting_is_past_the_limit();
    }
    const detail::Groups groups(model, *family, settings);
    if (!groups.known) return errors::engine_rule_for_this_setting_is_not_known();
    const detail::Demand demand(model, settings, groups);
    result.block_size = Tokens{groups.block};
    result.blocks_per_request = demand.prefill(value_of(result.max_model_len));

    PeakLoad load{settings.running_sequences(), settings.batched_tokens()};
    load.towers = !settings.language_model_only;
    load.graphs = !settings.enforce_eager;
    result.reserve = estimate_reserve(model, settings.split, load, settings.gpu, settings.bound).total();
    for (std::uint32_t i = 0; i < settings.split.pipeline; ++i) {
        Stage& stage = result.stages[i];
        stage.weights = weights->on_rank(model, settings.split, i);
        stage.pool_block = groups.pool_block(stage_layers(model.depth(), settings.split.pipeline, i));
        stage.available = settings.kv_cache_memory != Bytes{0} ? settings.kv_cache_memory
                                                               : *requested - (stage.weights + result.reserve);
    }
    result.has_budget =
        (settings.card_memory() != Bytes{0} && checkpoint.weights != nullptr) || settings.kv_cache_memory != Bytes{0};
    result.usable = settings.kv_cache_memory != Bytes{0} ? settings.card_memory() : *requested;
    if (result.has_budget) detail::spend_budget(result, settings, groups, demand, derived);

    if (groups.has_state && groups.has_attention && !settings.hybrid_manager) {
        result.refusal = "a model with attention and recurrent state needs the hybrid cache manager";
    }
    if (settings.dtype == f16 && family->has(Quirk::unstable_in_float16)) {
        result.refusal = "this model is unstable in float16";
    }
    if (derived != Tokens{0} && result.max_model_len > derived) {
        result.refusal = "max-model-len is past the model's context";
    }
    detail::settle_stages(result, settings.split.pipeline);
    return result;
}

// For weights that are already as vLLM would load them, from a checkpoint that declares nothing.
constexpr Result<Allocation> allocate(const ModelView& model, const Weights& weights, const Settings& settings) {
    return allocate(Checkpoint(model, weights, settings.dtype == f32 ? f32 : bf16), settings);
}

}  // namespace vllm
}  // namespace v0_2
}  // namespace kvsize
