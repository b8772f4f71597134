// vLLM's flags that bind no setting.
#pragma once

#include <string_view>

namespace calculator::vllm_flags {

// clang-format off
// These have no bearing on memory.
inline constexpr std::string_view switches[] = {
    "--trust-remote-code", "--no-trust-remote-code", "--enable-auto-tool-choice", "--enable-chunked-prefill",
    "--disable-log-requests", "--enable-log-requests", "--no-enable-log-requests", "--enable-log-outputs",
    "--disable-log-stats", "--disable-uvicorn-access-log", "--disable-fastapi-docs", "--enable-prompt-tokens-details",
    "--enable-request-id-headers", "--enable-force-include-usage", "--enable-server-load-tracking",
    "--return-tokens-as-token-ids", "--allow-credentials", "--skip-tokenizer-init", "--disable-custom-all-reduce",
    "--enable-reasoning", "--enable-sleep-mode"};

inline constexpr std::string_view options[] = {
    "--host", "--port", "--uds", "--root-path", "--uvicorn-log-level", "--allowed-origins", "--allowed-methods",
    "--allowed-headers", "--ssl-keyfile", "--ssl-certfile", "--ssl-ca-certs", "--middleware", "--chat-template",
    "--chat-template-content-format", "--default-chat-template-kwargs", "--response-role", "--tool-call-parser",
    "--tool-parser-plugin", "--reasoning-parser", "--reasoning-parser-plugin", "--guided-decoding-backend",
    "--structured-outputs-config", "--tokenizer", "--tokenizer-mode", "--tokenizer-revision", "--code-revision",
    "--download-dir", "--load-format", "--config-format", "--hf-token", "--seed", "--generation-config",
    "--override-generation-config", "--max-logprobs", "--max-log-len", "--swap-space", "--scheduling-policy",
    "--distributed-executor-backend", "--api-server-count", "--otlp-traces-endpoint", "--prefix-caching-hash-algo",
    "--allowed-local-media-path", "--mm-processor-cache-gb", "--mm-processor-cache-type", "--stream-interval",
    "--safetensors-load-strategy", "--nnodes", "--node-rank", "--master-addr", "--master-port"};

inline constexpr std::string_view lists[] = {
    "--served-model-name", "--api-key"};

// These change it in ways that are not modelled.
inline constexpr std::string_view not_modelled[] = {
    "--speculative-config", "-sc", "--speculative-model", "--num-speculative-tokens", "--enable-lora", "--lora-modules",
    "--max-loras", "--max-lora-rank", "--cpu-offload-gb", "--kv-offloading-size", "--kv-offloading-backend",
    "--kv-transfer-config", "--disable-sliding-window", "--no-enable-chunked-prefill", "--num-gpu-blocks-override",
    "--enable-eplb", "--prefill-context-parallel-size", "-pcp", "--compilation-config", "-cc", "--attention-backend",
    "--mamba-block-size", "--config", "--limit-mm-per-prompt", "--mm-encoder-tp-mode", "--revision"};

// clang-format on

}  // namespace calculator::vllm_flags
