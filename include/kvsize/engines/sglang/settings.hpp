// What `sglang serve` is asked for. A zero or empty value is SGLang's default.
#pragma once

#include <cstdint>

#include "kvsize/memory/packing.hpp"
#include "kvsize/memory/parallelism.hpp"
#include "kvsize/precision.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace sglang {

inline constexpr const char* version = "1.0.1";

enum class KvType : std::uint8_t {
    model_dtype,  // "auto": or FP8, if the checkpoint or the kernels ask for that
    bfloat16,
    fp8_e4m3,
    fp8_e5m2,
};

// The attention backends that bear on the pools. FlashInfer's, Triton's and the rest take them as they come.
enum class Backend : std::uint8_t { by_card, fa3, fa4, flashmla, trtllm_mha, trtllm_mla, other };

// How the prefix cache keeps recurrent state.
enum class StateStrategy : std::uint8_t { by_model, no_buffer, extra_buffer, extra_buffer_lazy };

// Prefill and decoding can run on separate servers.
enum class Phases : std::uint8_t { both, prefill, decode };

enum class Switch : std::uint8_t { by_model, on, off };

// How experts' inputs pass between ranks.
enum class Exchange : std::uint8_t { none, deepep };

struct Drafting {
    enum class Algorithm : std::uint8_t {
        none,
        eagle,       // EAGLE, EAGLE3 and NEXTN: a draft head or, with none, the model's own MTP layers
        standalone,  // a whole smaller model
    };

    Algorithm algorithm = Algorithm::none;
    std::uint32_t steps = 0;
    std::uint32_t top_k = 0;
    std::uint32_t tokens = 0;  // checked in each step

    constexpr explicit operator bool() const { return algorithm != Algorithm::none; }
};

// A rank's free memory, as the log gives it at "Load weight begin" and at the last "Load weight end".
struct FreeMemory {
    Bytes before{};
    Bytes after{};

    constexpr explicit operator bool() const { return before != Bytes{0}; }
};

struct Settings {  // NOLINT(clang-analyzer-optin.performance.Padding): grouped by subject
    Tokens context_length{};
    bool allow_longer_context = false;  // SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN
    double mem_fraction_static = 0;
    Sequences max_running_requests{};  // over all attention-DP ranks
    Tokens max_total_tokens{};
    Tokens page_size{};
    Tokens chunked_prefill_size{};  // over all attention-DP ranks
    bool chunked_prefill = true;
    Tokens max_prefill_tokens{16384};
    bool radix_cache = true;
    bool overlap_schedule = true;

    Precision dtype{};
    KvType kv_type = KvType::model_dtype;
    Packing quantization{};  // applied to an unquantized checkpoint as it loads
    Backend attention_backend = Backend::by_card;
    Backend sparse_backend = Backend::by_card;  // of DeepSeek's sparse attention

    Parallelism split{};             // only its tensor ranks and stages are read
    bool spread = true;              // a split of one rank grows to use every GPU
    std::uint32_t expert_ranks = 1;  // --ep-size
    std::uint32_t attention_dp = 1;  // groups of tensor ranks, each with its own requests and pools
    std::uint32_t replicas = 1;      // --dp-size
    std::uint32_t nodes = 1;
    Exchange exchange = Exchange::none;
    std::uint32_t redundant_experts = 0;
    bool whole_dense_mlps = false;    // on each rank: --moe-dense-tp-size 1
    bool whole_tower = false;         // on each rank: --mm-enable-dp-encoder
    bool head_in_each_group = false;  // of attention ranks: --enable-dp-lm-head
    Phases phases = Phases::both;

    bool sliding_pool = true;  // windowed layers get a smaller pool of their own
    double swa_full_tokens_ratio = 0;

    std::uint32_t max_mamba_cache_size = 0;
    double mamba_full_memory_ratio = 0.9;
    Precision mamba_ssm_dtype{};
    StateStrategy state_strategy = StateStrategy::by_model;

    bool decode_graphs = true;
    bool prefill_graphs = true;
    Sequences largest_decode_graph{};
    Tokens largest_prefill_graph{};
    bool named_llama_2 = false;  // SGLang looks for "llama-2" in the model's path, and captures fewer graphs

    Switch multimodal = Switch::by_model;
    Switch features_on_gpu = Switch::by_model;  // --mm-feature-transport
    Switch image_cache = Switch::by_model;      // of images' embeddings; SGLANG_VLM_CACHE_SIZE_MB
    Bytes image_cache_size = 100_MiB;
    Drafting drafting;

    bool host_cache = false;  // --enable-hierarchical-cache
    double hicache_ratio = 2;
    std::uint32_t hicache_gigabytes = 0;  // on each rank, in place of the ratio

    FreeMemory free_memory;  // in place of the estimates

    constexpr Settings(Tokens length = {}) : context_length(length) {}
};

}  // namespace sglang
}  // namespace v0_2
}  // namespace kvsize
