// What `vllm serve` is asked for. A zero or empty value is vLLM's default.
#pragma once

#include <cstdint>

#include "kvsize/detail/same_text.hpp"
#include "kvsize/hardware/gpu.hpp"
#include "kvsize/memory/adapters.hpp"
#include "kvsize/memory/estimate.hpp"
#include "kvsize/memory/packing.hpp"
#include "kvsize/memory/speculation.hpp"
#include "kvsize/precision.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm {

inline constexpr const char* version = "0.36.0";

enum class KvType : std::uint8_t {
    model_dtype,  // "auto": or what the checkpoint asks for
    sixteen_bits,
    fp8,
    fp8_e5m2,             // as large as fp8, but fewer back ends read it
    fp8_ds_mla,           // sparse MLA's own layout, which most cards also use for fp8
    per_token_head,       // 8 bits, with a float32 scale for K and one for V
    int4_per_token_head,  // the same at 4 bits
    nvfp4,
    turboquant_k8v4,  // TurboQuant, by the bits of a key and of a value
    turboquant_k4v4,
    turboquant_k3v4,
    turboquant_k3v3,
};

// --attention-backend: the kernels that read the cache.
enum class Backend : std::uint8_t {
    automatic,
    absent,  // a name that the release does not have: an earlier release's, or a fork's

    flash_attn,
    flashinfer,
    triton_attn,
    triton_flashinfer,
    flex_attention,
    turboquant,
    rocm_attn,
    rocm_aiter_fa,
    rocm_aiter_unified_attn,

    flash_attn_mla,
    flashmla,
    flashinfer_mla,
    cutlass_mla,
    triton_mla,
    rocm_aiter_mla,

    flash_attn_mla_sparse,
    flashmla_sparse,
    flashinfer_mla_sparse,
    flashinfer_mla_sparse_sm90,
    flashinfer_mla_sparse_sm120,
    flashinfer_mla_sparse_dsv4,
    rocm_aiter_mla_sparse,
    xpu_mla_sparse,
};

enum class PrefixCaching : std::uint8_t { by_model, on, off };

// For a switch whose default depends on the model, the card or another setting.
enum class Switch : std::uint8_t { automatic, on, off };

// How the connector of --kv-transfer-config reaches the cache.
enum class Connector : std::uint8_t {
    none,
    in_process,
    registered,  // it registers the memory with a network card (Mooncake, MoRIIO)
    exported,    // other processes map the memory (NIXL, LMCache's server)
};

// --all2all-backend: what carries tokens to the experts of other data-parallel ranks.
enum class AllToAll : std::uint8_t { collectives, high_throughput, low_latency };

struct Multimodal {
    bool images = true;  // false if --limit-mm-per-prompt allows none
    bool video = true;
    bool audio = true;
    bool whole_tower = false;      // --mm-encoder-tp-mode data
    std::uint64_t max_pixels = 0;  // of an image
    bool profiled = true;          // false with --skip-mm-profiling
    bool chunked = true;           // false with --disable-chunked-mm-input
    Tokens encoder_cache{};        // --encoder-cache-size
};

// The layers in each pipeline stage (VLLM_PP_LAYER_PARTITION).
struct LayerPartition {
    std::uint32_t stages = 0;
    std::uint16_t layers[max_stages] = {};
};

struct Settings {  // NOLINT(clang-analyzer-optin.performance.Padding): grouped by subject
    Tokens max_model_len{};
    Tokens max_num_batched_tokens{};
    Sequences max_num_seqs{};
    Tokens block_size{};
    Precision dtype{};
    KvType kv_type = KvType::model_dtype;
    Precision mamba_cache_dtype{};
    Precision mamba_ssm_cache_dtype{};
    PrefixCaching prefix_caching = PrefixCaching::by_model;
    bool async_scheduling = true;
    bool hybrid_manager = true;
    bool enforce_eager = false;
    Parallelism split{};

    // Each card: by its size, or as a whole. With neither, an H100's defaults apply, and there is no verdict.
    Bytes gpu_memory{};
    Gpu gpu{};
    Bound bound = Bound::centre;

    // The budget.
    double gpu_memory_utilization = 0;
    Bytes kv_cache_memory{};  // on each rank, in place of the estimate
    std::uint64_t num_gpu_blocks_override = 0;
    Switch extensible_kv_cache = Switch::automatic;  // the cache takes what is free after warm-up, less a margin
    Tokens max_cudagraph_capture_size{};
    bool charges_graphs = true;  // VLLM_MEMORY_PROFILER_ESTIMATE_CUDAGRAPHS; the extensible cache always does
    bool decode_graphs = true;   // false if the graph mode is PIECEWISE

    // Scheduling.
    bool fit_max_model_len = false;         // --max-model-len auto
    bool allow_long_max_model_len = false;  // VLLM_ALLOW_LONG_MAX_MODEL_LEN
    bool disable_sliding_window = false;
    bool chunked_prefill = true;
    bool throughput_mode = false;  // --performance-mode throughput
    std::uint32_t async_scheduling_depth = 2;
    Sequences max_num_active_seqs{};

    // Kernels.
    Backend attention_backend = Backend::automatic;
    bool fp4_indexer = false;         // --attention-config's indexer_kv_dtype is mxfp4
    bool rocm_aiter = false;          // VLLM_ROCM_USE_AITER
    bool disable_mla = false;         // VLLM_MLA_DISABLE
    bool triton_gdn_prefill = false;  // --gdn-prefill-backend triton
    bool trtllm_moe = true;           // false if --moe-backend names other kernels

    // Parallelism, besides `split`.
    std::uint32_t data_parallel = 1;
    LayerPartition partition{};
    AllToAll all_to_all = AllToAll::collectives;
    bool dual_batch_overlap = false;
    bool balances_experts = false;  // --enable-eplb
    std::uint32_t redundant_experts = 0;
    bool batch_sharded_sampling = false;
    bool dcp_q_replicate = false;

    // What is loaded.
    Packing quantization{};  // applied to an unquantized checkpoint as it loads
    bool pooling = false;    // it gives embeddings or scores, and has no output head or sampler
    bool language_model_only = false;
    Multimodal multimodal{};
    Speculation speculation{};
    bool whole_draft = false;  // draft_tensor_parallel_size is 1
    AdapterSlots lora{};

    // What is kept off the GPU.
    Bytes cpu_offload{};                 // of each rank's weights
    bool offloads_only_experts = false;  // --cpu-offload-params experts
    bool offloads_ngrams = true;         // --engram-config's cpu_offload
    Bytes kv_offloading_size{};          // of host memory, for each data-parallel rank
    bool lmcache_offloading = false;     // --kv-offloading-backend lmcache
    Connector connector = Connector::none;

    constexpr Bytes card_memory() const { return gpu_memory != Bytes{0} ? gpu_memory : gpu.memory; }

    // vLLM knows an A100 by its name, and gives it and the DGX Spark the defaults of smaller cards.
    constexpr bool large_card() const {
        const bool excepted = kvsize::detail::same_text(gpu.name, "a100") || gpu.nvidia_from(121);
        return card_memory() == Bytes{0} || (card_memory() >= 70_GiB && !excepted);
    }

    constexpr AllToAll used_all_to_all() const {
        return split.expert && data_parallel > 1 ? all_to_all : AllToAll::collectives;
    }

    // The card's defaults. An Allocation has what they come to for a model.
    constexpr Tokens batched_tokens() const {
        if (max_num_batched_tokens != Tokens{0}) return max_num_batched_tokens;
        const Tokens by_card{card_memory() >= 160_GiB ? 16384U : large_card() ? 8192U : 2048U};
        return (used_all_to_all() == AllToAll::low_latency ? Tokens{256} : by_card) * (throughput_mode ? 2 : 1);
    }
    constexpr Sequences running_sequences() const {
        if (max_num_seqs != Sequences{0}) return max_num_seqs;
        return Sequences{large_card() ? 1024U : 256U} * (throughput_mode ? 2 : 1);
    }

    // Offloading to the host goes through a connector too.
    constexpr Connector used_connector() const {
        if (kv_offloading_size == Bytes{0} || connector != Connector::none) return connector;
        return lmcache_offloading ? Connector::exported : Connector::in_process;
    }
    constexpr bool states_cache_size() const { return kv_cache_memory != Bytes{0} || num_gpu_blocks_override != 0; }

    constexpr LayerRange stage_range(std::uint32_t depth, std::uint32_t stage) const {
        if (partition.stages == 0) return stage_layers(depth, split.pipeline, stage);
        LayerRange range;
        for (std::uint32_t i = 0; i <= stage; ++i) range = {range.end, range.end + partition.layers[i]};
        return range;
    }
};

}  // namespace vllm
}  // namespace v0_2
}  // namespace kvsize
