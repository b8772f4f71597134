// What `vllm serve` is asked for. A zero or empty value is vLLM's default.
#pragma once

#include <cstdint>

#include "kvsize/hardware/gpu.hpp"
#include "kvsize/memory/estimate.hpp"
#include "kvsize/memory/packing.hpp"
#include "kvsize/memory/parallelism.hpp"
#include "kvsize/precision.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm {

inline constexpr const char* version = "main of 2026-08-17";

enum class KvType : std::uint8_t {
    model_dtype,  // "auto": or FP8, if the checkpoint asks for that
    sixteen_bits,
    fp8,
    per_token_head,  // 8 bits, with a float32 scale for K and one for V
};

enum class PrefixCaching : std::uint8_t { by_model, on, off };

struct Settings {
    Tokens max_model_len{};
    Tokens max_num_batched_tokens{};
    Sequences max_num_seqs{};
    Tokens block_size{};
    Precision dtype{};
    KvType kv_type = KvType::model_dtype;
    Precision mamba_cache_dtype{};
    Precision mamba_ssm_cache_dtype{};
    PrefixCaching prefix_caching = PrefixCaching::by_model;
    bool cache_every_state = false;  // --mamba-cache-mode all
    bool async_scheduling = true;
    bool hybrid_manager = true;
    bool enforce_eager = false;
    Parallelism split{};

    Bytes gpu_memory{};  // of each card; with none, an H100's defaults apply
    bool a100 = false;   // it keeps the defaults of smaller cards
    double gpu_memory_utilization = 0.92;
    Bytes kv_cache_memory{};  // on each rank, in place of the estimate

    Gpu gpu{};  // each card, where more than its size is known
    Bound bound = Bound::centre;
    bool language_model_only = false;
    bool fit_max_model_len = false;  // --max-model-len auto
    Packing quantization{};          // applied to an unquantized checkpoint as it loads

    constexpr Bytes card_memory() const { return gpu_memory != Bytes{0} ? gpu_memory : gpu.memory; }

    constexpr bool large_card() const {
        const bool ampere = a100 || (gpu.nvidia_from(80) && gpu.nvidia_below(86));
        return card_memory() == Bytes{0} || (card_memory() >= 70_GiB && !ampere);
    }

    constexpr Tokens batched_tokens() const {
        if (max_num_batched_tokens != Tokens{0}) return max_num_batched_tokens;
        return Tokens{card_memory() >= 160_GiB ? 16384U : large_card() ? 8192U : 2048U};
    }

    constexpr Sequences running_sequences() const {
        return max_num_seqs != Sequences{0} ? max_num_seqs : Sequences{large_card() ? 1024U : 256U};
    }
};

}  // namespace vllm
}  // namespace v0_2
}  // namespace kvsize
