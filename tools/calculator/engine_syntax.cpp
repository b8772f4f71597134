#include "engine_syntax.hpp"

#include "source.hpp"

namespace calculator {

// clang-format off
Syntax llama_server_syntax() {
    return {
        "kvsize llama.cpp",
        "What llama.cpp allocates. Paste llama-server's flags, long or short, and add\n"
        "--gpu. With --gpu and no -ngl, it finds the best offload.\n",
        {{"--model -m", "MODEL", "-m: GGUF, config.json, folder or catalogue name"},
         {"--hf-repo -hf -hfr", "REPO", "-hf: refused, since nothing is downloaded"},
         {"--gpu", "NAME|SIZE[,...]", "the cards"},
         {"--weights", "MIX", "Q4_K_M, Q8_0...: the size before a download"},
         {"--ctx-size -c", "N", "-c: over all slots; default: trained"},
         {"--batch-size -b", "N", "-b"},
         {"--ubatch-size -ub", "N", "-ub"},
         {"--parallel -np", "N", "-np: slots; default: 4, with a unified cache"},
         {"--kv-unified -kvu", "", "-kvu", "--no-kv-unified -no-kvu"},
         {"--swa-full", "", "give window layers the whole context"},
         {"--flash-attn -fa", "[on|off|auto]", "-fa"},
         {"--cache-type-k -ctk", "TYPE", "-ctk"},
         {"--cache-type-v -ctv", "TYPE", "-ctv"},
         {"--gpu-layers --n-gpu-layers -ngl", "N|auto|all", "-ngl"},
         {"--tensor-split -ts", "A,B...", "-ts"},
         {"--split-mode -sm", "layer|none", "-sm"},
         {"--main-gpu -mg", "N", "-mg"},
         {"--n-cpu-moe -ncmoe", "N", "-ncmoe"},
         {"--cpu-moe -cmoe", "", "-cmoe"},
         {"--no-kv-offload -nkvo", "", "-nkvo", "--kv-offload -kvo"},
         {"--no-mmap", "", "read the weights, and do not map them", "--mmap"},
         {"--load-mode -lm", "MODE", "-lm"},
         {"--mmproj -mm", "FILE", "-mm"},
         {"--no-mmproj-offload", "", "keep the projector on the host", "--mmproj-offload"},
         {"--fit -fit", "[on|off]", "-fit"},
         {"--fit-target -fitt", "MiB[,...]", "-fitt: the margin on each GPU; default: 1024"},
         as_flag,
         json_flag},
        "Examples:\n"
        "  kvsize llama.cpp -m model.gguf --gpu 12GiB\n"
        "  kvsize llama.cpp -m qwen3-30b-a3b --weights Q4_K_M -c 32768 --gpu rtx-4080\n"
        "  kvsize llama.cpp -m model.gguf -c 16384 -ngl 99 -ts 3,1 -ctk q8_0 --port 8080",

        "--mmap --mlock -kvo --kv-offload --mmproj-offload --mmproj-auto --no-mmproj --no-mmproj-auto --repack -nr --no-repack "
        "--op-offload -dio --direct-io -ndio --no-direct-io --check-tensors --perf --no-perf -e --escape --no-escape "
        "--jinja --no-jinja -v --verbose --log-verbose --log-disable --log-prefix --no-log-prefix --log-timestamps "
        "--no-log-timestamps --offline --ignore-eos -cb --cont-batching -nocb --no-cont-batching --context-shift "
        "--no-context-shift -sp --special --warmup --no-warmup --spm-infill --webui --no-webui --ui --no-ui --metrics --props "
        "--slots --no-slots --cache-prompt --no-cache-prompt --cache-idle-slots --no-cache-idle-slots --reuse-port "
        "--prefill-assistant --no-prefill-assistant --skip-chat-parsing --no-skip-chat-parsing "
        "--no-kv-unified -no-kvu -bs --backend-sampling --no-host --webui-mcp-proxy --no-webui-mcp-proxy",

        "--host --port --path --api-prefix --api-key --api-key-file --ssl-key-file --ssl-cert-file -a --alias --tags --tools "
        "-t --threads -tb --threads-batch --threads-http -C --cpu-mask -Cr --cpu-range --cpu-strict --prio --poll -Cb "
        "--cpu-mask-batch -Crb --cpu-range-batch --cpu-strict-batch --prio-batch --poll-batch --numa -to --timeout "
        "-n --predict --n-predict --keep -s --seed --samplers --sampler-seq --sampling-seq --temp --temperature --top-k --top-p "
        "--min-p --top-nsigma --top-n-sigma --xtc-probability --xtc-threshold --typical --typical-p --repeat-last-n "
        "--repeat-penalty --presence-penalty --frequency-penalty --dry-multiplier --dry-base --dry-allowed-length "
        "--dry-penalty-last-n --dry-sequence-breaker --adaptive-target --adaptive-decay --dynatemp-range --dynatemp-exp "
        "--mirostat --mirostat-lr --mirostat-ent -l --logit-bias --grammar --grammar-file -j --json-schema -jf "
        "--json-schema-file -r --reverse-prompt --rope-scaling --rope-scale --rope-freq-base --rope-freq-scale --yarn-orig-ctx "
        "--yarn-ext-factor --yarn-attn-factor --yarn-beta-slow --yarn-beta-fast --chat-template --chat-template-file "
        "--chat-template-kwargs --reasoning-format -rea --reasoning --reasoning-budget --reasoning-budget-message --log-file "
        "--log-colors -lv --verbosity --log-verbosity --cache-reuse --slot-save-path --media-path -sps "
        "--slot-prompt-similarity --sleep-idle-seconds -dt --defrag-thold -cram --cache-ram -ctxcp --ctx-checkpoints "
        "--swa-checkpoints -cpent --checkpoint-every-n-tokens -hft --hf-token --webui-config --webui-config-file "
        "--ui-config --ui-config-file",

        "",

        "-md --model-draft --spec-draft-model -hfd -hfrd --hf-repo-draft --spec-draft-hf --spec-type --spec-default --lora "
        "--lora-scaled --control-vector --control-vector-scaled -ot --override-tensor --override-kv -dev --device --rpc "
        "--embedding --embeddings --rerank --reranking -mv --model-vocoder -fitc --fit-ctx"};
}

Syntax vllm_serve_syntax() {
    return {
        "kvsize vllm MODEL",
        "What vLLM's start-up log will say. Paste a `vllm serve` line, and add --gpu.\n"
        "In vLLM's flags, k is 1000 and K is 1024.\n",
        {{"--model", "MODEL", "in place of the positional argument"},
         {"--gpu", "NAME|SIZE", "the card of every rank"},
         weights_flag,
         {"--max-model-len", "N|auto", ""},
         {"--max-num-batched-tokens", "N", ""},
         {"--max-num-seqs", "N", ""},
         {"--gpu-memory-utilization", "X", "default: 0.92"},
         {"--kv-cache-memory-bytes --kv-cache-memory", "N", ""},
         {"--dtype", "T", ""},
         {"--kv-cache-dtype", "T", ""},
         {"--quantization -q", "METHOD", ""},
         {"--block-size", "N", ""},
         {"--tensor-parallel-size -tp", "N", "-tp"},
         {"--pipeline-parallel-size -pp", "N", "-pp"},
         {"--decode-context-parallel-size -dcp", "N", "-dcp"},
         {"--data-parallel-size -dp", "1", ""},
         {"--enable-expert-parallel -ep", "", "-ep", "--no-enable-expert-parallel"},
         {"--enable-prefix-caching", "", ""},
         {"--no-enable-prefix-caching", "", "", "--enable-prefix-caching"},
         {"--mamba-cache-mode", "MODE", ""},
         {"--mamba-cache-dtype", "T", ""},
         {"--mamba-ssm-cache-dtype", "T", ""},
         {"--no-async-scheduling", "", "", "--async-scheduling"},
         {"--disable-hybrid-kv-cache-manager", "", "", "--no-disable-hybrid-kv-cache-manager"},
         {"--enforce-eager", "", "", "--no-enforce-eager"},
         {"--language-model-only", "", ""},
         {"--hf-overrides", "JSON", "of the context and RoPE only"},
         {"--rope-scaling", "JSON", ""},
         as_flag,
         json_flag},
        "Examples:\n"
        "  kvsize vllm llama-3.1-70b -tp 4 --max-model-len 32K --gpu h100\n"
        "  kvsize vllm serve Qwen/Qwen3-8B --kv-cache-dtype fp8 --port 8000 --gpu l40s",

        "--trust-remote-code --no-trust-remote-code --enable-auto-tool-choice --enable-chunked-prefill --async-scheduling "
        "--no-enforce-eager --no-enable-expert-parallel --no-disable-hybrid-kv-cache-manager --disable-log-requests "
        "--enable-log-requests --no-enable-log-requests --enable-log-outputs --disable-log-stats --disable-uvicorn-access-log "
        "--disable-fastapi-docs --enable-prompt-tokens-details --enable-request-id-headers --enable-force-include-usage "
        "--enable-server-load-tracking --return-tokens-as-token-ids --allow-credentials --skip-tokenizer-init "
        "--disable-custom-all-reduce --enable-reasoning --enable-sleep-mode",

        "--host --port --uds --root-path --uvicorn-log-level --allowed-origins --allowed-methods --allowed-headers "
        "--ssl-keyfile --ssl-certfile --ssl-ca-certs --middleware --chat-template --chat-template-content-format "
        "--default-chat-template-kwargs --response-role --tool-call-parser --tool-parser-plugin --reasoning-parser "
        "--reasoning-parser-plugin --guided-decoding-backend --structured-outputs-config --tokenizer --tokenizer-mode "
        "--tokenizer-revision --code-revision --download-dir --load-format --config-format --hf-token --seed "
        "--generation-config --override-generation-config --max-logprobs --max-log-len --swap-space --scheduling-policy "
        "--distributed-executor-backend --api-server-count --otlp-traces-endpoint --prefix-caching-hash-algo "
        "--allowed-local-media-path --mm-processor-cache-gb --mm-processor-cache-type --stream-interval "
        "--safetensors-load-strategy --nnodes --node-rank --master-addr --master-port",

        "--served-model-name --api-key",

        "--speculative-config -sc --speculative-model --num-speculative-tokens --enable-lora --lora-modules --max-loras "
        "--max-lora-rank --cpu-offload-gb --kv-offloading-size --kv-offloading-backend --kv-transfer-config "
        "--disable-sliding-window --no-enable-chunked-prefill --num-gpu-blocks-override --enable-eplb "
        "--prefill-context-parallel-size -pcp --compilation-config -cc --attention-backend --mamba-block-size --config "
        "--limit-mm-per-prompt --mm-encoder-tp-mode --revision"};
}
// clang-format on

}  // namespace calculator
