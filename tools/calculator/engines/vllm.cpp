// `kvsize vllm`
#include <kvsize/engines/vllm/engine.hpp>

#include "commands.hpp"
#include "engines/command.hpp"
#include "engines/vllm_flags.hpp"

namespace calculator {
namespace {

using Settings = vllm::Engine::Settings;
using vllm::KvType;

constexpr CountRule count_rule{1, 0xFFFF'FFFF, Suffixes::vllm};

Binding max_model_len(Settings& settings) {
    Binding binding = bind::count(settings.max_model_len, count_rule);
    binding.value_name = "N|auto";
    binding.set = [&settings, set_count = binding.set](const Value& value) {
        settings.fit_max_model_len = value.text == "auto" || value.text == "-1";
        settings.max_model_len = {};
        if (!settings.fit_max_model_len) set_count(value);
    };
    return binding;
}

struct Vllm {
    using Engine = vllm::Engine;
    static constexpr std::string_view name = "vllm";

    Settings settings;
    Inputs inputs;
    std::optional<Value> quantization;
    std::vector<Value> overrides;
    std::uint32_t replicas = 1;

    Syntax syntax() {
        using Bearing = OtherFlags::Bearing;
        using vllm::PrefixCaching;
        Settings& s = settings;
        const auto show_quantization = [&s] {
            return s.quantization.bits != 0 ? bind::Shown(s.quantization.name) : bind::Shown();
        };
        const auto scale_rope = [this](const Value& value) {
            overrides.push_back(value.part(R"({"rope_scaling": )" + value.text + "}"));
        };
        Syntax syntax{
            "kvsize vllm MODEL",
            "What vLLM's start-up log will say. Paste a `vllm serve` line, and add --gpu. In vLLM's flags, k is 1000 "
            "and K is 1024.",
            {{{"--model"}, "in place of the positional argument", bind::text(inputs.model, "MODEL")},
             inputs.gpu_flag(),
             inputs.ram_flag(),
             inputs.weights_flag(),
             {{"--max-model-len"}, "the longest request; auto is the longest that fits", max_model_len(s)},
             {{"--max-num-batched-tokens"}, "tokens in one step", bind::count(s.max_num_batched_tokens, count_rule)},
             {{"--max-num-seqs"}, "sequences in one step", bind::count(s.max_num_seqs, count_rule)},
             {{"--gpu-memory-utilization"},
              "the share of each card that vLLM takes",
              bind::share(s.gpu_memory_utilization)},
             {{"--kv-cache-memory-bytes", "--kv-cache-memory"},
              "the cache on each GPU, which makes the figures exact",
              bind::count(s.kv_cache_memory, {1, value_of(1024_TiB), Suffixes::vllm})},
             {{"--dtype"}, "the type of the weights and activations", bind::dtype(s.dtype)},
             {{"--kv-cache-dtype"},
              "the type of the cache",
              bind::choice(s.kv_type, "TYPE",
                           {{"auto", KvType::model_dtype},
                            {"bfloat16", KvType::sixteen_bits},
                            {"float16", KvType::sixteen_bits},
                            {"fp8", KvType::fp8},
                            {"fp8_e4m3", KvType::fp8},
                            {"fp8_e5m2", KvType::fp8},
                            {"fp8_ds_mla", KvType::fp8},
                            {"int8_per_token_head", KvType::per_token_head},
                            {"fp8_per_token_head", KvType::per_token_head}})},
             {{"--quantization", "-q"},
              "fp8 or bitsandbytes, applied as the weights load",
              {Arity::one, "METHOD", [this](const Value& value) { quantization = value; }, show_quantization}},
             {{"--block-size"}, "tokens in a block", bind::count(s.block_size, count_rule)},
             Flag{{"--tensor-parallel-size", "-tp"}, "tensor-parallel ranks", bind::ranks(s.split.tensor, s.spread)}
                 .chosen_by_engine(),
             Flag{{"--pipeline-parallel-size", "-pp"}, "pipeline stages", bind::ranks(s.split.pipeline, s.spread)}
                 .chosen_by_engine(),
             {{"--decode-context-parallel-size", "-dcp"},
              "tensor ranks that divide the tokens",
              bind::count(s.split.context, of_ranks)},
             {{"--data-parallel-size", "-dp"}, "only 1 is modelled", bind::count(replicas, {1, 1})},
             {{"--enable-expert-parallel", "-ep"}, "place whole experts on the ranks", bind::sets(s.split.expert)},
             {{"--no-enable-expert-parallel"}, "slice every expert", bind::sets(s.split.expert, false)},
             {{"--enable-prefix-caching"},
              "keep blocks for shared prefixes",
              bind::sets(s.prefix_caching, PrefixCaching::on)},
             {{"--no-enable-prefix-caching"}, "keep none", bind::sets(s.prefix_caching, PrefixCaching::off)},
             {{"--mamba-cache-mode"},
              "which recurrent states are kept",
              bind::choice(s.cache_every_state, "MODE", {{"none", false}, {"align", false}, {"all", true}})},
             {{"--mamba-cache-dtype"}, "the type of the convolution and the state", bind::dtype(s.mamba_cache_dtype)},
             {{"--mamba-ssm-cache-dtype"}, "the type of the state alone", bind::dtype(s.mamba_ssm_cache_dtype)},
             {{"--async-scheduling"}, "keep a second batch in flight", bind::sets(s.async_scheduling)},
             {{"--no-async-scheduling"}, "keep one batch in flight", bind::sets(s.async_scheduling, false)},
             {{"--disable-hybrid-kv-cache-manager"},
              "bill windows as full attention",
              bind::sets(s.hybrid_manager, false)},
             {{"--no-disable-hybrid-kv-cache-manager"}, "bill windows by their size", bind::sets(s.hybrid_manager)},
             {{"--enforce-eager"}, "capture no CUDA graphs", bind::sets(s.enforce_eager)},
             {{"--no-enforce-eager"}, "capture CUDA graphs", bind::sets(s.enforce_eager, false)},
             {{"--language-model-only"}, "load no towers", bind::sets(s.language_model_only)},
             {{"--hf-overrides"},
              "changes to the context and RoPE",
              {Arity::one, "JSON", [this](const Value& value) { overrides.push_back(value); }}},
             {{"--rope-scaling"}, "a change to RoPE's scaling", {Arity::one, "JSON", scale_rope}},
             inputs.family_flag(),
             inputs.json_flag()},
            "Examples:\n"
            "  kvsize vllm llama-3.1-70b -tp 4 --max-model-len 32K --gpu h100\n"
            "  kvsize vllm serve Qwen/Qwen3-8B --kv-cache-dtype fp8 --port 8000 --gpu l40s",
            {{Bearing::none, Arity::none, vllm_flags::switches},
             {Bearing::none, Arity::one, vllm_flags::options},
             {Bearing::none, Arity::list, vllm_flags::lists},
             {Bearing::not_modelled, Arity::optional, vllm_flags::not_modelled}}};
        syntax.abbreviations = true;
        syntax.rewrite = [](Words words) {
            if (!words.empty() && words[0] == "serve") words.erase(words.begin());
            return words;
        };
        return syntax;
    }

    Source open(const Parsed& parsed, const Host& host) {
        Source source = open_architecture(inputs, parsed, host);
        for (const Value& json : overrides) source.override_context(json);
        // For a quantized checkpoint, --quantization only names the kernels.
        if (quantization && !source.checkpoint().quantized()) {
            bind::choice(settings.quantization, "",
                         {{"none", {}}, {"fp8", packings::fp8_tensor}, {"bitsandbytes", packings::bnb4}})
                .set(*quantization);
        }
        return source;
    }

    void describe(Report& report, const Subject& subject, const Answer<Engine>& answer) const {
        const vllm::Allocation& a = answer.details;
        const bool estimate = settings.kv_cache_memory == Bytes{0};
        report.engine = "vLLM";
        report.engine_version = vllm::version;
        report.workload = "requests of up to " + counted(a.max_model_len, "token");
        report.cache_type = a.num_blocks >= a.blocks_per_request ? "the whole pool" : "one request";
        report.cache_is_estimate = a.has_budget && estimate;
        if (report.hardware.empty() && !estimate)
            report.hardware = fmt::format("{} of cache", settings.kv_cache_memory);
        if (settings.language_model_only) report.weights.complete = report.weights.known;
        report.figures = {{"available_bytes", "Available, each GPU", a.available, estimate},
                          {"num_blocks", "Blocks", a.num_blocks, estimate},
                          {"kv_cache_tokens", "GPU KV cache size", value_of(a.kv_cache_tokens), estimate, "tokens"},
                          {"max_concurrency", "Maximum concurrency", a.max_concurrency, estimate, "x"},
                          {"decoding_at_once", "Decoding at once", value_of(a.decoding_at_once), estimate},
                          {"max_len_that_fits", "", value_of(a.max_len_that_fits), estimate}};
        for (Figure& figure : report.figures) {
            if (!a.has_budget) figure.value = {};
        }
        report.figures.push_back({"block_size", "Tokens in a block", value_of(a.block_size)});
        report.figures.push_back({"blocks_per_request", "Blocks a request", a.blocks_per_request});

        if (!a.has_budget && subject.hardware.count() == 0) {
            report.notes.emplace_back("Add --gpu for the size of the pool. The defaults are an H100's.");
        }
        if (a.decoding_at_once > answer.footprint.sequences) {
            report.notes.push_back(fmt::format("--max-num-seqs admits only {} at a time.",
                                               counted(answer.footprint.sequences, "sequence")));
        }
        if (static_cast<double>(value_of(a.decoding_at_once)) > a.max_concurrency + 1) {
            report.notes.emplace_back(
                "The logged concurrency is a worst case during prefill; blocks behind a window are freed as a sequence "
                "decodes.");
        }
        if (subject.target.cache == fp8 && settings.kv_type == KvType::model_dtype) {
            report.notes.emplace_back("The checkpoint asks for an FP8 cache, which vLLM follows.");
        }
    }
};

}  // namespace

Reply run_vllm(const Words& words, const Host& host) { return run_engine<Vllm>(words, host); }

}  // namespace calculator
