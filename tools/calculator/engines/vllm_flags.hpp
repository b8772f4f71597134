// vLLM's flags that bind no setting. tests/unit/vllm_recorded.cpp fails on a flag of the release that is neither here
// nor in the table.
#pragma once

#include <string_view>

namespace calculator::vllm_flags {

// clang-format off
// These have no bearing on memory, or none that the reserve's range does not cover.
inline constexpr std::string_view switches[] = {
    "--headless", "--grpc", "--disable-log-stats", "--aggregate-engine-logging", "--fail-on-environ-validation",
    "--no-fail-on-environ-validation", "--enable-log-requests", "--disable-log-requests",
    "--trust-request-chat-template", "--no-trust-request-chat-template", "--trust-request-mm-kwargs",
    "--no-trust-request-mm-kwargs", "--enable-prompt-token-ids", "--disable-prompt-token-ids",
    "--return-tokens-as-token-ids", "--no-return-tokens-as-token-ids", "--enable-auto-tool-choice",
    "--disable-auto-tool-choice", "--exclude-tools-when-tool-choice-none", "--no-exclude-tools-when-tool-choice-none",
    "--enable-prompt-tokens-details", "--disable-prompt-tokens-details", "--enable-per-request-metrics",
    "--disable-per-request-metrics", "--enable-server-load-tracking", "--disable-server-load-tracking",
    "--enable-force-include-usage", "--disable-force-include-usage", "--enable-tokenizer-info-endpoint",
    "--disable-tokenizer-info-endpoint", "--enable-log-outputs", "--disable-log-outputs", "--enable-log-deltas",
    "--disable-log-deltas", "--cohere-is-reasoning-model", "--no-cohere-is-reasoning-model", "--log-error-stack",
    "--no-log-error-stack", "--tokens-only", "--no-tokens-only", "--enable-scale-out", "--disable-scale-out",
    "--disable-uvicorn-access-log", "--enable-uvicorn-access-log", "--allow-credentials", "--no-allow-credentials",
    "--enable-ssl-refresh", "--disable-ssl-refresh", "--enable-request-id-headers", "--disable-request-id-headers",
    "--disable-fastapi-docs", "--enable-fastapi-docs", "--enable-offline-docs", "--disable-offline-docs",
    "--enable-flash-late-interaction", "--disable-flash-late-interaction", "--trust-remote-code",
    "--no-trust-remote-code", "--allow-deprecated-quantization", "--no-allow-deprecated-quantization",
    "--enable-return-routed-experts", "--disable-return-routed-experts", "--return-sampling-mask",
    "--no-return-sampling-mask", "--use-fp64-gumbel", "--no-use-fp64-gumbel", "--enable-trace-replay",
    "--disable-trace-replay", "--skip-tokenizer-init", "--no-skip-tokenizer-init", "--enable-prompt-embeds",
    "--disable-prompt-embeds", "--enable-sleep-mode", "--disable-sleep-mode", "--sleep-mode-offload-cudagraph",
    "--no-sleep-mode-offload-cudagraph", "--enable-cumem-allocator", "--disable-cumem-allocator",
    "--enable-nccl-comm-suspend", "--disable-nccl-comm-suspend", "--checkpoint-prepare-on-startup",
    "--no-checkpoint-prepare-on-startup", "--use-tqdm-on-load", "--no-use-tqdm-on-load",
    "--release-weight-page-cache", "--no-release-weight-page-cache", "--shuffle-safetensors-files",
    "--no-shuffle-safetensors-files", "--enable-mamba-cache-stochastic-rounding",
    "--disable-mamba-cache-stochastic-rounding", "--numa-bind", "--no-numa-bind", "--data-parallel-hybrid-lb",
    "--no-data-parallel-hybrid-lb", "-dph", "--data-parallel-external-lb", "--no-data-parallel-external-lb", "-dpe",
    "--data-parallel-multi-port-external-lb", "-dpm", "--enable-hc-sp", "--disable-hc-sp",
    "--enable-ep-weight-filter", "--disable-ep-weight-filter", "--enable-shm-tensor-arena",
    "--disable-shm-tensor-arena", "--disable-elastic-ep", "--disable-nccl-for-dp-synchronization",
    "--enable-nccl-for-dp-synchronization", "--ray-workers-use-nsight", "--no-ray-workers-use-nsight",
    "--disable-custom-all-reduce", "--enable-custom-all-reduce", "--enable-fault-tolerance",
    "--disable-fault-tolerance", "--kv-sharing-fast-prefill", "--no-kv-sharing-fast-prefill", "--swa-bounded-replay",
    "--no-swa-bounded-replay", "--enable-mamba-shared-prefix-checkpoint", "--disable-mamba-shared-prefix-checkpoint",
    "--no-use-replayssm", "--enable-mm-embeds", "--disable-mm-embeds", "--no-mm-encoder-only",
    "--mm-encoder-fp8-scale-save-every-wrap", "--no-mm-encoder-fp8-scale-save-every-wrap", "--interleave-mm-strings",
    "--no-interleave-mm-strings", "--mm-device-do-normalize", "--no-mm-device-do-normalize",
    "--disable-tower-connector-lora", "--disable-lora-embedding-modules", "--specialize-active-lora",
    "--no-specialize-active-lora", "--disable-mixed-moe-lora-format", "--disable-moe-shared-loras",
    "--kv-cache-metrics", "--no-kv-cache-metrics", "--cudagraph-metrics", "--no-cudagraph-metrics",
    "--enable-layerwise-nvtx-tracing", "--disable-layerwise-nvtx-tracing", "--enable-mfu-metrics",
    "--disable-mfu-metrics", "--enable-logging-iteration-details", "--disable-logging-iteration-details",
    "--jit-monitor-verbose", "--no-jit-monitor-verbose", "--long-prefill-token-threshold-adaptive",
    "--no-long-prefill-token-threshold-adaptive", "--scheduler-reserve-full-isl", "--no-scheduler-reserve-full-isl",
    "--enable-prefill-hold", "--disable-prefill-hold", "--enable-flashinfer-autotune",
    "--disable-flashinfer-autotune", "--monokernel", "--no-monokernel"};

inline constexpr std::string_view options[] = {
    "--headless-client-handshake-address", "--api-server-count", "-asc", "--shutdown-timeout",
    "--kda-prefill-backend", "--kda-decode-backend", "--chat-template", "--chat-template-content-format",
    "--default-chat-template-kwargs", "--reasoning-effort-map", "--response-role", "--tool-call-parser",
    "--tool-parser-plugin", "--tool-strict-level", "--tool-server", "--max-log-len", "--sse-keep-alive-interval",
    "--cohere-format", "--anthropic-disabled-thinking-effort", "--fingerprint-mode", "--fingerprint-value",
    "--max-tokenize-tokens", "--host", "--port", "--mm-tensor-refs-config", "--grpc-port",
    "--data-parallel-supervisor-port", "--dp-supervisor-probe-interval-s", "--dp-supervisor-probe-timeout-s",
    "--dp-supervisor-probe-failure-threshold", "--uds", "--uvicorn-log-level", "--disable-access-log-for-endpoints",
    "--allowed-origins", "--allowed-methods", "--allowed-headers", "--ssl-keyfile", "--ssl-certfile",
    "--ssl-ca-certs", "--ssl-cert-reqs", "--ssl-ciphers", "--root-path", "--middleware",
    "--h11-max-incomplete-event-size", "--h11-max-header-count", "--endpoint-plugin-stop-timeout", "--tokenizer",
    "--tokenizer-mode", "--seed", "--hf-config-path", "--allowed-local-media-path", "--code-revision",
    "--tokenizer-revision", "--max-logprobs", "--logprobs-mode", "--config-format", "--pooler-config",
    "--generation-config", "--override-generation-config", "--sleep-mode-backend", "--io-processor-plugin",
    "--renderer-num-workers", "--load-format", "--download-dir", "--safetensors-load-strategy",
    "--safetensors-prefetch-num-threads", "--safetensors-prefetch-block-size", "--model-loader-extra-config",
    "--pt-load-map-location", "--mamba-backend", "--mamba-ssu-algorithm", "--mamba-prefill-backend",
    "--mamba-cache-philox-rounds", "--reasoning-parser", "--reasoning-parser-plugin",
    "--distributed-executor-backend", "--master-addr", "--master-port", "--nnodes", "-n", "--node-rank", "-r",
    "--distributed-timeout-seconds", "--cpu-distributed-timeout-seconds", "--device-ids", "--dcp-comm-backend",
    "--dcp-kv-cache-interleave-size", "--cp-kv-cache-interleave-size", "--data-parallel-rank", "-dpn",
    "--data-parallel-start-rank", "-dpr", "--data-parallel-size-local", "-dpl", "--data-parallel-address", "-dpa",
    "--data-parallel-rpc-port", "-dpp", "--data-parallel-coordinator-startup-timeout-seconds",
    "--data-parallel-backend", "-dpb", "--all2all-timeout-seconds", "--elastic-ep-max-dp-size",
    "--dbo-decode-token-threshold", "--dp-sync-interval", "--dbo-prefill-token-threshold", "--dbo-schedule",
    "--expert-placement-strategy", "--max-parallel-loading-workers", "--worker-cls", "--worker-extension-cls",
    "--fault-tolerance-config", "--prefix-caching-hash-algo", "--prefix-cache-retention-interval",
    "--mamba-block-size", "--prefix-match-unit", "--replayssm-buffer-len", "--offload-backend",
    "--offload-num-in-group", "--offload-prefetch-step", "--media-io-kwargs", "--mm-processor-cache-gb",
    "--mm-processor-cache-type", "--mm-hasher-algorithm", "--mm-shm-cache-max-object-size-mb",
    "--mm-shm-cache-buffer-name", "--mm-encoder-attn-backend", "--mm-encoder-attn-dtype",
    "--mm-encoder-fp8-scale-path", "--mm-encoder-fp8-scale-save-path", "--mm-encoder-fp8-scale-save-margin",
    "--video-pruning-rate", "--video-pruning-method", "--mm-tensor-ipc", "--mm-processor-device",
    "--lora-split-k-reduction", "--lora-dtype", "--max-cpu-loras", "--default-mm-loras", "--max-lora-cls-labels",
    "--logging-config", "--log-level", "--show-hidden-metrics-for-version", "--otlp-traces-endpoint",
    "--per-request-spec-decode-metrics", "--kv-cache-metrics-sample", "--custom-histogram-buckets",
    "--jit-monitor-mode", "--max-num-scheduled-tokens", "--max-num-inflight-kv-loads",
    "--max-async-kv-loads-per-step", "--max-num-queued-reqs", "--max-num-queued-tokens",
    "--long-prefill-token-threshold", "--pp-microbatch-min-tokens", "--scheduling-policy", "--scheduler-cls",
    "--watermark", "--prefill-schedule-interval", "--prefill-hold-ttft-weight", "--prefill-hold-max-wait",
    "--cache-aware-admission-window", "--cache-aware-admission-threshold", "--stream-interval", "--ir-op-priority",
    "--linear-backend", "--sparse-indexer-topk-backend", "--watermark-config", "-dc",
    "--kv-events-config", "--ec-events-config", "--ec-transfer-config", "--ec-manager-config", "--reasoning-config",
    "--additional-config", "--structured-outputs-config", "--aux-output-config", "--profiler-config",
    "--watchdog-config", "--weight-transfer-config"};

inline constexpr std::string_view optional[] = {
    "--hf-token"};

inline constexpr std::string_view lists[] = {
    "--lora-modules", "--api-key", "--allowed-media-domains", "--served-model-name",
    "--sleep-preserve-parameter-names", "--masked-token-ids", "--logits-processors", "--ignore-patterns",
    "--numa-bind-nodes", "--numa-bind-cpus", "--collect-detailed-traces"};

// Nor have these, which earlier releases took.
inline constexpr std::string_view dropped_switches[] = {
    "--enable-reasoning", "--disable-reasoning", "--use-v2-block-manager", "--disable-frontend-multiprocessing",
    "--calculate-kv-scales", "--no-calculate-kv-scales", "--disable-mm-preprocessor-cache", "--disable-cascade-attn",
    "--enable-cascade-attn", "--disable-async-output-proc", "--worker-use-ray", "--engine-use-ray",
    "--multi-step-stream-outputs", "--guided-decoding-disable-fallback", "--guided-decoding-disable-any-whitespace",
    "--guided-decoding-disable-additional-properties", "--expand-tools-even-if-tool-choice-none"};

inline constexpr std::string_view dropped_options[] = {
    "--swap-space", "--mamba-cache-mode", "--guided-decoding-backend", "--rope-theta", "--max-seq-len-to-capture",
    "--num-scheduler-steps", "--device", "--max-num-partial-prefills", "--max-long-partial-prefills",
    "--num-lookahead-slots", "--scheduler-delay-factor", "--preemption-mode", "--override-attention-dtype",
    "--override-pooler-config", "--tokenizer-pool-size", "--lora-extra-vocab-size", "--log-config-file",
    "--logits-processor-pattern", "--ngram-prompt-lookup-max", "--ngram-prompt-lookup-min"};

// These change it in ways that are not modelled.
inline constexpr std::string_view refused_switches[] = {
    "--enable-elastic-ep", "--use-replayssm", "--mm-encoder-only", "--enable-tower-connector-lora",
    "--enable-lora-embedding-modules", "--enable-mixed-moe-lora-format", "--enable-moe-shared-loras"};

inline constexpr std::string_view refused_options[] = {
    "--quantization-config", "--model-class-overrides", "--offload-group-size", "--mm-ipc-gpu-memory-gb",
    "--diffusion-config", "--model-share-config"};

inline constexpr std::string_view refused_lists[] = {
    "--kv-cache-dtype-skip-layers", "--offload-params"};

// The release's other attention back ends.
inline constexpr std::string_view refused_backends[] = {
    "ROCM_SEGMENTED_ATTN", "ROCM_RDNA_ATTN", "XPU_ATTN", "TORCH_SDPA", "FLASHINFER_TS", "TOKENSPEED_MLA",
    "ROCM_FLASHMLA_SPARSE_DSV4", "FLASHMLA_SPARSE_DSV41", "FLASHINFER_MLA_SPARSE_DSV41", "ROCM_FLASHMLA_SPARSE_DSV41",
    "FLASHMLA_MEGA_ATTN_DSV41", "B12X", "FLASH_ATTN_MLA_SPARSE_FA4", "MINIMAX_M3_SPARSE", "STEP5_DSA",
    "NEMOTRON_SHORTCUT_SDSA", "KIMI_K3_KV_BALANCED_MLA", "NO_ATTENTION", "HPC_ATTN", "CPU_ATTN", "CPU_MLA", "AMX_MLA",
    "ROCM_OCTAVE", "ULTRAQUANT", "CUSTOM"};
// clang-format on

}  // namespace calculator::vllm_flags
