// SGLang's flags that bind a setting.
#include "engines/sglang_bindings.hpp"
#include "engines/sglang_flags.hpp"

namespace calculator {
namespace sglang_flags {
namespace {

using sglang::Switch;
using Flags = std::vector<Flag>;

Flags model_flags(Sglang& command) {
    using sglang::KvType;
    Settings& s = command.settings;
    Inputs& inputs = command.inputs;
    Binding quantization = custom("METHOD", [&command](const Value& value) { command.quantization = value; });
    quantization.show = [&s] { return s.quantization.bits != 0 ? bind::Shown(s.quantization.name) : bind::Shown(); };
    return {
        {{"--model-path", "--model"}, "in place of the positional argument", bind::text(inputs.model, "MODEL")},
        inputs.gpu_flag(),
        inputs.ram_flag(),
        inputs.weights_flag(),
        {{"--free-memory"},
         "as logged before and after loading, which makes the figures exact",
         free_memory(s.free_memory)},
        {{"--context-length"}, "the longest request", bind::count(s.context_length, count_rule)},
        {{"--json-model-override-args"},
         "changes to the context and RoPE",
         custom("JSON", [&command](const Value& value) { command.overrides = value; })},
        {{"--dtype"}, "the type of the weights and activations", bind::dtype(s.dtype)},
        {{"--quantization"}, "fp8 or bitsandbytes, applied as the weights load", quantization},
        {{"--kv-cache-dtype"},
         "the type of the cache",
         bind::choice(s.kv_type, "TYPE",
                      {{"auto", KvType::model_dtype},
                       {"bfloat16", KvType::bfloat16},
                       {"bf16", KvType::bfloat16},
                       {"fp8_e4m3", KvType::fp8_e4m3},
                       {"fp8_e5m2", KvType::fp8_e5m2}})},
        {{"--enable-multimodal"}, "serve images with Gemma 3 and Llama 4", bind::sets(s.multimodal, Switch::on)},
        {{"--disable-multimodal"}, "serve only text", bind::sets(s.multimodal, Switch::off)},
        {{"--mm-feature-transport"},
         "how image features reach the scheduler",
         bind::choice(s.features_on_gpu, "WAY",
                      {{"cpu", Switch::off}, {"cuda_ipc", Switch::on}, {"cuda_vmm", Switch::on}})},
        {{"--device"}, "no other value is modelled", only("cuda")},
        {{"--model-impl"}, "no other value is modelled", only("auto")},
        inputs.revision_flag(),
        inputs.family_flag(),
        inputs.json_flag(),
    };
}

Flags pool_flags(Settings& s) {
    using sglang::StateStrategy;
    return {
        {{"--mem-fraction-static"},
         "the share of free memory for weights and pools",
         bind::share(s.mem_fraction_static)},
        {{"--max-running-requests"}, "requests at once", bind::count(s.max_running_requests, count_rule)},
        {{"--max-total-tokens"}, "a limit on the pool", bind::count(s.max_total_tokens, count_rule)},
        {{"--chunked-prefill-size"}, "tokens prefilled in one step", chunked_prefill(s)},
        {{"--max-prefill-tokens"}, "the same, without chunks", bind::count(s.max_prefill_tokens, count_rule)},
        {{"--page-size"}, "tokens in a page", bind::count(s.page_size)},
        {{"--disable-radix-cache"}, "keep no shared prefixes", bind::sets(s.radix_cache, false)},
        {{"--disable-overlap-schedule"}, "keep one batch in flight", bind::sets(s.overlap_schedule, false)},
        {{"--swa-full-tokens-ratio"},
         "the sliding pool's tokens over the full one's",
         bind::share(s.swa_full_tokens_ratio)},
        {{"--disable-hybrid-swa-memory"}, "keep windowed layers in full", bind::sets(s.sliding_pool, false)},
        {{"--max-mamba-cache-size"}, "slots of recurrent state", bind::count(s.max_mamba_cache_size)},
        {{"--mamba-full-memory-ratio"}, "the state pool's bytes over the cache's", ratio(s.mamba_full_memory_ratio)},
        Flag{{"--mamba-ssm-dtype"}, "the type of the state", bind::dtype(s.mamba_ssm_dtype)}.or_variable(
            "SGLANG_MAMBA_SSM_DTYPE"),
        {{"--mamba-radix-cache-strategy"},
         "how prefixes keep their state",
         bind::choice(s.state_strategy, "NAME",
                      {{"auto", StateStrategy::by_model},
                       {"no_buffer", StateStrategy::no_buffer},
                       {"extra_buffer", StateStrategy::extra_buffer},
                       {"extra_buffer_lazy", StateStrategy::extra_buffer_lazy}})},
        {{"--enable-hierarchical-cache", "--enable-hicache"},
         "keep prefixes on the host too",
         bind::sets(s.host_cache)},
        {{"--hicache-ratio"}, "the host cache over the GPU's", ratio(s.hicache_ratio)},
        {{"--hicache-size"}, "the host cache of each rank, in GB", bind::count(s.hicache_gigabytes, zero_or_more)},
    };
}

Flags split_flags(Settings& s) {
    using sglang::Exchange;
    using sglang::Phases;
    return {
        Flag{{"--tp-size", "--tensor-parallel-size"}, "tensor-parallel ranks", bind::ranks(s.split.tensor, s.spread)}
            .chosen_by_engine(),
        Flag{{"--pp-size", "--pipeline-parallel-size"}, "pipeline stages", bind::ranks(s.split.pipeline, s.spread)}
            .chosen_by_engine(),
        {{"--dp-size", "--data-parallel-size"}, "whole replicas", bind::ranks(s.replicas, s.spread)},
        {{"--attn-dp-size", "--attention-data-parallel-size"},
         "groups of tensor ranks, each with its own pools",
         bind::count(s.attention_dp, of_ranks)},
        {{"--ep-size", "--expert-parallel-size", "--ep"},
         "ranks that hold whole experts",
         bind::count(s.expert_ranks, of_ranks)},
        {{"--ep-num-redundant-experts"}, "spare copies of experts", bind::count(s.redundant_experts, {0, max_count})},
        {{"--moe-a2a-backend"},
         "how tokens reach their experts",
         bind::choice(s.exchange, "NAME", {{"none", Exchange::none}, {"deepep", Exchange::deepep}})},
        {{"--moe-runner-backend"}, "any but megamoe, which implies a way of its own", any_but("megamoe")},
        {{"--moe-dense-tp-size"}, "1 keeps dense MLPs whole", bind::choice(s.whole_dense_mlps, "1", {{"1", true}})},
        {{"--enable-dp-lm-head"}, "give each attention group its own head", bind::sets(s.head_in_each_group)},
        {{"--mm-enable-dp-encoder"}, "give each rank the whole image encoder", bind::sets(s.whole_tower)},
        {{"--nnodes"}, "hosts that share the ranks", bind::count(s.nodes, of_ranks)},
        {{"--disaggregation-mode"},
         "serve only one phase",
         bind::choice(s.phases, "PHASE",
                      {{"null", Phases::both}, {"prefill", Phases::prefill}, {"decode", Phases::decode}})},
        {{"--dcp-size", "--decode-context-parallel-size"}, "no other value is modelled", only("1")},
        {{"--attn-cp-size", "--attention-context-parallel-size"}, "no other value is modelled", only("1")},
    };
}

Flags kernel_flags(Settings& s, Inputs& inputs) {
    using Algorithm = sglang::Drafting::Algorithm;
    return {
        {{"--attention-backend"}, "it may set the page size", attention_backend(s.attention_backend)},
        {{"--decode-attention-backend"}, "the same, for decoding", attention_backend(s.attention_backend)},
        {{"--prefill-attention-backend"}, "the same, for prefill", prefill_backend(s.attention_backend)},
        {{"--dsa-decode-backend", "--dsa-prefill-backend"},
         "it sets the layout of an FP8 latent",
         sparse_backend(s.sparse_backend)},
        {{"--cuda-graph-max-bs-decode"}, "the largest decode graph", bind::count(s.largest_decode_graph)},
        {{"--cuda-graph-bs-decode"}, "the sizes of the decode graphs", graph_sizes(s.largest_decode_graph)},
        {{"--cuda-graph-max-bs-prefill"},
         "the largest prefill graph",
         bind::count(s.largest_prefill_graph, count_rule)},
        {{"--disable-decode-cuda-graph"}, "capture no decode graphs", bind::sets(s.decode_graphs, false)},
        {{"--disable-prefill-cuda-graph"}, "capture no prefill graphs", bind::sets(s.prefill_graphs, false)},
        {{"--cuda-graph-backend-decode"},
         "how decode graphs are captured",
         bind::choice(s.decode_graphs, "NAME", {{"full", true}, {"breakable", true}, {"disabled", false}})},
        {{"--cuda-graph-backend-prefill"},
         "no other value is modelled",
         bind::choice(s.prefill_graphs, "disabled", {{"disabled", false}})},
        {{"--speculative-algorithm"},
         "EAGLE, EAGLE3, NEXTN or STANDALONE",
         bind::choice(s.drafting.algorithm, "NAME",
                      {{"EAGLE", Algorithm::eagle},
                       {"EAGLE3", Algorithm::eagle},
                       {"NEXTN", Algorithm::eagle},
                       {"STANDALONE", Algorithm::standalone}})},
        {{"--speculative-draft-model-path", "--speculative-draft-model"},
         "the draft",
         bind::text(inputs.draft, "MODEL")},
        {{"--speculative-num-steps"}, "steps of drafting", bind::count(s.drafting.steps)},
        {{"--speculative-eagle-topk"}, "branches at each step", bind::count(s.drafting.top_k)},
        {{"--speculative-num-draft-tokens"}, "tokens checked at once", bind::count(s.drafting.tokens)},
        {{"--speculative-draft-model-quantization"}, "no other value is modelled", only("unquant")},
    };
}

Flags variables(Settings& s) {
    const auto variable = [](std::string_view name, std::string_view help, Binding binding) {
        return Flag{{}, help, std::move(binding)}.or_variable(name);
    };
    const auto set_image_cache = [&s](const Value& value) {
        s.image_cache_size = 1_MiB * value.count(zero_or_more);
        s.image_cache = s.image_cache_size != Bytes{0} ? Switch::on : Switch::off;
    };
    Flags flags{variable("SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN", "allow a context beyond the model's",
                         bind::sets(s.allow_longer_context)),
                variable("SGLANG_VLM_CACHE_SIZE_MB", "the cache of images' embeddings", custom("N", set_image_cache)),
                variable("SGLANG_DSV4_COMPRESS_STATE_DTYPE", "no other value is modelled", only("float32"))};
    const auto refuse_if_set = [](const Value& value) {
        const std::string text = lower_case(value.text);
        if (!text.empty() && text != "0" && text != "false") value.refuse("changes the pools, and is not modelled");
    };
    for (const char* name :
         {"SGLANG_ENABLE_POST_CAPTURE_KV_SIZING", "SGLANG_OPT_MAMBA_HOST_ONLY_CHECKPOINT",
          "SGLANG_OPT_MAMBA_SKIP_DECODE_LOCK", "SGLANG_OPT_USE_ONLINE_COMPRESS", "SGLANG_PP_LAYER_PARTITION"}) {
        flags.push_back(variable(name, "not modelled", custom("", refuse_if_set)));
    }
    return flags;
}

// Most published launch lines have one of these. Each is sized as what has replaced it.
Flags earlier_flags(Sglang& command, const Flags& current) {
    const auto earlier = [&command](std::vector<std::string_view> names, std::string_view successor, Binding binding) {
        binding.show = Binding().show;  // advice writes the successor
        const auto note = [&command, successor](const Value& value) {
            const std::string text =
                fmt::format("SGLang {} does not take {}: use {}.", sglang::version, value.flag, successor);
            std::vector<std::string>& notes = command.inputs.notes;
            if (notes.empty() || notes.back() != text) notes.push_back(text);
        };
        return Flag{std::move(names), "an earlier release's flag", bind::and_then(std::move(binding), note)};
    };
    const auto renamed = [&](std::string_view name, std::string_view successor) {
        const auto is_successor = [&](const Flag& flag) {
            return std::find(flag.names.begin(), flag.names.end(), successor) != flag.names.end();
        };
        return earlier({name}, successor, std::find_if(current.begin(), current.end(), is_successor)->binding);
    };
    Settings& s = command.settings;
    return {
        earlier({"--enable-dp-attention"}, "--attn-dp-size in place of --dp-size",
                bind::sets(command.replicas_are_groups)),
        earlier({"--disable-cuda-graph"}, "--disable-decode-cuda-graph --disable-prefill-cuda-graph",
                bind::and_then(bind::sets(s.decode_graphs, false), bind::sets(s.prefill_graphs, false).set)),
        renamed("--cuda-graph-max-bs", "--cuda-graph-max-bs-decode"),
        renamed("--cuda-graph-bs", "--cuda-graph-bs-decode"),
        renamed("--disable-piecewise-cuda-graph", "--disable-prefill-cuda-graph"),
        renamed("--mamba-scheduler-strategy", "--mamba-radix-cache-strategy"),
        renamed("--nsa-prefill-backend", "--dsa-prefill-backend"),
        renamed("--nsa-decode-backend", "--dsa-decode-backend"),
    };
}

}  // namespace
}  // namespace sglang_flags

Syntax Sglang::syntax() {
    using Bearing = OtherFlags::Bearing;
    Syntax syntax{"kvsize sglang MODEL",
                  "What SGLang's start-up log will say. Paste a `sglang serve` line, and add --gpu. --config FILE "
                  "reads flags from YAML.",
                  sglang_flags::model_flags(*this),
                  "Examples:\n"
                  "  kvsize sglang llama-3.1-70b --tp 4 --context-length 32768 --gpu h100\n"
                  "  kvsize sglang serve --model-path Qwen/Qwen3-8B --port 30000 --gpu l40s",
                  {{Bearing::none, Arity::none, sglang_flags::switches},
                   {Bearing::none, Arity::one, sglang_flags::options},
                   {Bearing::none, Arity::optional, sglang_flags::optional},
                   {Bearing::none, Arity::list, sglang_flags::lists},
                   {Bearing::not_modelled, Arity::optional, sglang_flags::not_modelled}}};
    const auto add = [&syntax](const std::vector<Flag>& more) {
        syntax.flags.insert(syntax.flags.end(), more.begin(), more.end());
    };
    add(sglang_flags::pool_flags(settings));
    add(sglang_flags::split_flags(settings));
    add(sglang_flags::kernel_flags(settings, inputs));
    add(sglang_flags::variables(settings));
    add(sglang_flags::earlier_flags(*this, syntax.flags));
    syntax.abbreviations = true;
    syntax.rewrite = [](Words words) {
        if (!words.empty() && words[0] == "serve") words.erase(words.begin());
        return words;
    };
    return syntax;
}

}  // namespace calculator
