// llama-server's flags that bind no setting.
#pragma once

#include <string_view>

namespace calculator::llama_cpp_flags {

// clang-format off
// These have no bearing on memory.
inline constexpr std::string_view switches[] = {
    "--mlock", "--mmproj-auto", "--no-mmproj", "--no-mmproj-auto", "--repack", "-nr", "--no-repack", "--op-offload",
    "-dio", "--direct-io", "-ndio", "--no-direct-io", "--check-tensors", "--perf", "--no-perf", "-e", "--escape",
    "--no-escape", "--jinja", "--no-jinja", "-v", "--verbose", "--log-verbose", "--log-disable", "--log-prefix",
    "--no-log-prefix", "--log-timestamps", "--no-log-timestamps", "--offline", "--ignore-eos", "-cb", "--cont-batching",
    "-nocb", "--no-cont-batching", "--context-shift", "--no-context-shift", "-sp", "--special", "--warmup",
    "--no-warmup", "--spm-infill", "--webui", "--no-webui", "--ui", "--no-ui", "--metrics", "--props", "--slots",
    "--no-slots", "--cache-prompt", "--no-cache-prompt", "--cache-idle-slots", "--no-cache-idle-slots", "--reuse-port",
    "--prefill-assistant", "--no-prefill-assistant", "--skip-chat-parsing", "--no-skip-chat-parsing", "-bs",
    "--backend-sampling", "--no-host", "--webui-mcp-proxy", "--no-webui-mcp-proxy"};

inline constexpr std::string_view options[] = {
    "--host", "--port", "--path", "--api-prefix", "--api-key", "--api-key-file", "--ssl-key-file", "--ssl-cert-file",
    "-a", "--alias", "--tags", "--tools", "-t", "--threads", "-tb", "--threads-batch", "--threads-http", "-C",
    "--cpu-mask", "-Cr", "--cpu-range", "--cpu-strict", "--prio", "--poll", "-Cb", "--cpu-mask-batch", "-Crb",
    "--cpu-range-batch", "--cpu-strict-batch", "--prio-batch", "--poll-batch", "--numa", "-to", "--timeout", "-n",
    "--predict", "--n-predict", "--keep", "-s", "--seed", "--samplers", "--sampler-seq", "--sampling-seq", "--temp",
    "--temperature", "--top-k", "--top-p", "--min-p", "--top-nsigma", "--top-n-sigma", "--xtc-probability",
    "--xtc-threshold", "--typical", "--typical-p", "--repeat-last-n", "--repeat-penalty", "--presence-penalty",
    "--frequency-penalty", "--dry-multiplier", "--dry-base", "--dry-allowed-length", "--dry-penalty-last-n",
    "--dry-sequence-breaker", "--adaptive-target", "--adaptive-decay", "--dynatemp-range", "--dynatemp-exp",
    "--mirostat", "--mirostat-lr", "--mirostat-ent", "-l", "--logit-bias", "--grammar", "--grammar-file", "-j",
    "--json-schema", "-jf", "--json-schema-file", "-r", "--reverse-prompt", "--rope-scaling", "--rope-scale",
    "--rope-freq-base", "--rope-freq-scale", "--yarn-orig-ctx", "--yarn-ext-factor", "--yarn-attn-factor",
    "--yarn-beta-slow", "--yarn-beta-fast", "--chat-template", "--chat-template-file", "--chat-template-kwargs",
    "--reasoning-format", "-rea", "--reasoning", "--reasoning-budget", "--reasoning-budget-message", "--log-file",
    "--log-colors", "-lv", "--verbosity", "--log-verbosity", "--cache-reuse", "--slot-save-path", "--media-path",
    "-sps", "--slot-prompt-similarity", "--sleep-idle-seconds", "-dt", "--defrag-thold", "-cram", "--cache-ram",
    "-ctxcp", "--ctx-checkpoints", "--swa-checkpoints", "-cpent", "--checkpoint-every-n-tokens", "-hft", "--hf-token",
    "--webui-config", "--webui-config-file", "--ui-config", "--ui-config-file"};

// These change it in ways that are not modelled.
inline constexpr std::string_view not_modelled[] = {
    "-md", "--model-draft", "--spec-draft-model", "-hfd", "-hfrd", "--hf-repo-draft", "--spec-draft-hf", "--spec-type",
    "--spec-default", "--lora", "--lora-scaled", "--control-vector", "--control-vector-scaled", "-ot",
    "--override-tensor", "--override-kv", "-dev", "--device", "--rpc", "--embedding", "--embeddings", "--rerank",
    "--reranking", "-mv", "--model-vocoder", "-fitc", "--fit-ctx"};

// clang-format on

}  // namespace calculator::llama_cpp_flags
