// The flags of llama-server and llama-cli that bind no setting.
#pragma once

#include <string_view>

namespace calculator::llama_cpp_flags {

// clang-format off
// These change no buffer, or none by more than a few MiB.
inline constexpr std::string_view switches[] = {
    "--usage", "--version", "-cl", "--cache-list", "--completion-bash", "--cache-idle-slots", "--no-cache-idle-slots",
    "--context-shift", "--no-context-shift", "--perf", "--no-perf", "-e", "--escape", "--no-escape", "-sp", "--special",
    "--warmup", "--no-warmup", "--spm-infill", "--ignore-eos", "-bs", "--backend-sampling", "--repack", "-nr",
    "--no-repack", "--no-host", "-cb", "--cont-batching", "-nocb", "--no-cont-batching", "--list-devices",
    "--check-tensors", "--reuse-port", "--cors-credentials", "--no-cors-credentials", "--ui-mcp-proxy",
    "--webui-mcp-proxy", "--no-ui-mcp-proxy", "--no-webui-mcp-proxy", "--ui-mcp-proxy-allow-private-urls",
    "--allow-unauthenticated-tools", "-ag", "--agent", "-no-ag", "--no-agent", "--ui", "--webui", "--no-ui",
    "--no-webui", "--connect", "--cache-prompt", "--no-cache-prompt", "--metrics", "--props", "--slots", "--no-slots",
    "--media-allow-private-urls", "--models-autoload", "--no-models-autoload", "--jinja", "--no-jinja",
    "--reasoning-preserve", "--no-reasoning-preserve", "--skip-chat-parsing", "--no-skip-chat-parsing",
    "--prefill-assistant", "--no-prefill-assistant", "--lora-init-without-apply", "--log-disable", "--log-jsonl",
    "--no-log-jsonl", "-v", "--verbose", "--log-verbose", "--offline", "--log-prefix", "--no-log-prefix",
    "--log-timestamps", "--no-log-timestamps", "--spec-draft-backend-sampling", "--no-spec-draft-backend-sampling",
    "--verbose-prompt", "--display-prompt", "--no-display-prompt", "--show-timings", "--no-show-timings", "-st",
    "--single-turn", "-mli", "--multiline-input", "--simple-io",
    // Earlier releases had these.
    "--mmap", "--no-mmap", "--mlock", "-dio", "--direct-io", "-ndio", "--no-direct-io", "-cnv", "--conversation",
    "-no-cnv", "--no-conversation", "-i", "--interactive", "-if", "--interactive-first",
};

inline constexpr std::string_view options[] = {
    "-t", "--threads", "-tb", "--threads-batch", "-C", "--cpu-mask", "-Cr", "--cpu-range", "--cpu-strict", "--prio",
    "--poll", "-Cb", "--cpu-mask-batch", "-Crb", "--cpu-range-batch", "--cpu-strict-batch", "--prio-batch",
    "--poll-batch", "-lcs", "--lookup-cache-static", "-lcd", "--lookup-cache-dynamic", "-n", "--predict", "--n-predict",
    "--keep", "-cms", "--checkpoint-min-step", "-r", "--reverse-prompt", "--samplers", "-s", "--seed", "--sampler-seq",
    "--sampling-seq", "--temp", "--temperature", "--top-k", "--top-p", "--min-p", "--top-nsigma", "--top-n-sigma",
    "--xtc-probability", "--xtc-threshold", "--typical", "--typical-p", "--repeat-last-n", "--repeat-penalty",
    "--presence-penalty", "--frequency-penalty", "--dry-multiplier", "--dry-base", "--dry-allowed-length",
    "--dry-penalty-last-n", "--dry-sequence-breaker", "--adaptive-target", "--adaptive-decay", "--dynatemp-range",
    "--dynatemp-exp", "--mirostat", "--mirostat-lr", "--mirostat-ent", "-l", "--logit-bias", "--grammar",
    "--grammar-file", "-j", "--json-schema", "-jf", "--json-schema-file", "--rope-scaling", "--rope-scale",
    "--rope-freq-base", "--rope-freq-scale", "--yarn-orig-ctx", "--yarn-ext-factor", "--yarn-attn-factor",
    "--yarn-beta-slow", "--yarn-beta-fast", "--image-min-tokens", "--mtmd-batch-max-tokens", "--video-fps",
    "--video-timestamp-interval", "--video-ffmpeg-dir", "-lm", "--load-mode", "--numa", "--moe-cache-cpu-share",
    "--control-vector", "--control-vector-scaled", "-a", "--alias", "--tags", "-hft", "--hf-token", "--embd-normalize",
    "--host", "--port", "--path", "--cors-origins", "--cors-methods", "--cors-headers", "--api-prefix", "--ui-config",
    "--webui-config", "--ui-config-file", "--webui-config-file", "--tools", "--tools-runtime", "--mcp-servers-config",
    "--mcp-servers-json", "--connect-code", "--api-key", "--api-key-file", "--ssl-key-file", "--ssl-cert-file",
    "--chat-template-kwargs", "-to", "--timeout", "--sse-ping-interval", "--threads-http", "--cache-reuse",
    "--slot-save-path", "--media-path", "--models-max", "--models-memory-margin", "--reasoning-format", "-rea",
    "--reasoning", "--reasoning-effort", "--reasoning-budget", "--reasoning-budget-message", "--chat-template",
    "--chat-template-file", "-sps", "--slot-prompt-similarity", "--sleep-idle-seconds", "--log-file",
    "--log-prompts-dir", "-lv", "--verbosity", "--log-verbosity", "--spec-draft-threads", "-td", "--threads-draft",
    "--spec-draft-threads-batch", "-tbd", "--threads-batch-draft", "--spec-draft-cpu-mask", "-Cd", "--cpu-mask-draft",
    "--spec-draft-cpu-range", "-Crd", "--cpu-range-draft", "--spec-draft-cpu-strict", "--cpu-strict-draft",
    "--spec-draft-prio", "--prio-draft", "--spec-draft-poll", "--poll-draft", "--spec-draft-cpu-mask-batch", "-Cbd",
    "--cpu-mask-batch-draft", "--spec-draft-cpu-strict-batch", "--cpu-strict-batch-draft", "--spec-draft-prio-batch",
    "--prio-batch-draft", "--spec-draft-poll-batch", "--poll-batch-draft", "--spec-draft-n-min", "--spec-synth-len",
    "--spec-synth-rates", "--spec-draft-p-split", "--draft-p-split", "--spec-draft-p-min", "--draft-p-min",
    "--spec-draft-sampling", "--spec-ngram-mod-n-min", "--spec-ngram-mod-n-match", "--spec-ngram-simple-size-n",
    "--spec-ngram-simple-min-hits", "--spec-ngram-map-k-size-n", "--spec-ngram-map-k-min-hits",
    "--spec-ngram-map-k4v-size-n", "--spec-ngram-map-k4v-min-hits", "--draft-min", "--draft-n-min",
    "--spec-ngram-size-n", "--spec-ngram-size-m", "--spec-ngram-min-hits", "--tts-lang", "--tts-voice", "-p",
    "--prompt", "-sys", "--system-prompt", "-f", "--file", "-sysf", "--system-prompt-file", "-bf", "--binary-file",
    "--image", "--audio", "--video", "-o", "--output", "--output-file",
    // Earlier releases had these.
    "-dt", "--defrag-thold", "-cpent", "--checkpoint-every-n-tokens", "-gan", "--grp-attn-n", "-gaw", "--grp-attn-w",
    "--in-prefix", "--in-suffix",
};

inline constexpr std::string_view pairs[] = {
    "--control-vector-layer-range",
};

// They have gained a value, which older lines lack.
inline constexpr std::string_view once_switches[] = {
    "-co", "--color", "--log-colors",
};

// These name models or devices that kvsize cannot see.
inline constexpr std::string_view not_modelled[] = {
    "--rpc", "--ple", "--shard", "-dr", "--docker-repo", "-mmu", "--mmproj-url", "--models-dir", "--models-preset",
    "--server-base", "-mv", "--model-vocoder", "-hfv", "-hfrv", "--hf-repo-v", "-hffv", "--hf-file-v",
    "--embd-gemma-default", "--fim-qwen-1.5b-default", "--fim-qwen-3b-default", "--fim-qwen-7b-default",
    "--fim-qwen-7b-spec", "--fim-qwen-14b-spec", "--fim-qwen-30b-default", "--gpt-oss-20b-default",
    "--gpt-oss-120b-default", "--vision-gemma-4b-default", "--vision-gemma-12b-default",
};
// clang-format on

}  // namespace calculator::llama_cpp_flags
