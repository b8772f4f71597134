// The flags of `vllm serve` that bear on memory.
#include <algorithm>

#include "engines/vllm.hpp"
#include "engines/vllm_flags.hpp"

namespace calculator {
namespace {

using Settings = vllm::Engine::Settings;
using vllm::AllToAll;
using vllm::Switch;

Binding max_model_len(Settings& settings) {
    Binding binding = bind::count(settings.max_model_len, vllm_count);
    binding.value_name = "N|auto";
    binding.set = [&settings, set_count = binding.set](const Value& value) {
        settings.fit_max_model_len = lower_case(value.text) == "auto" || value.text == "-1";
        settings.max_model_len = {};
        if (!settings.fit_max_model_len) set_count(value);
    };
    return binding;
}

Binding keep(std::optional<Value>& kept, std::string value_name) {
    return {Arity::one, std::move(value_name), [&kept](const Value& value) { kept = value; }};
}

// For a flag whose other values change memory in ways that are not modelled.
Binding only(std::vector<std::string_view> values) {
    return {Arity::one, fmt::to_string(fmt::join(values, "|")), [values](const Value& value) {
                if (std::find(values.begin(), values.end(), value.text) != values.end()) return;
                value.refuse("changes memory in a way that kvsize does not model");
            }};
}

Binding all_to_all(AllToAll& setting) {
    return bind::choice(setting, "NAME",
                        {{"auto", AllToAll::collectives},
                         {"allgather_reducescatter", AllToAll::collectives},
                         {"naive", AllToAll::collectives},
                         {"pplx", AllToAll::collectives},
                         {"flashinfer_nvlink_one_sided", AllToAll::collectives},
                         {"flashinfer_nvlink_two_sided", AllToAll::collectives},
                         {"flashinfer_all2allv", AllToAll::collectives},
                         {"deepep_high_throughput", AllToAll::high_throughput},
                         {"deepep_low_latency", AllToAll::low_latency}});
}

Binding each_of(Binding binding) {
    binding.arity = Arity::list;
    return binding;
}

Binding partition(vllm::LayerPartition& setting) {
    return {Arity::one, "N,N", [&setting](const Value& value) {
                const std::vector<Value> counts = value.numbers(Commas::separate);
                if (counts.size() > max_stages) value.refuse("has more than 64 stages");
                setting = {};
                for (const Value& count : counts) {
                    setting.layers[setting.stages++] = static_cast<std::uint16_t>(count.count({1, max_layers}));
                }
            }};
}

Binding adapter_rank(std::uint32_t& setting) {
    std::vector<bind::Choice<std::uint32_t>> ranks{{"1", 1},     {"8", 8},     {"16", 16},   {"32", 32},  {"64", 64},
                                                   {"128", 128}, {"256", 256}, {"320", 320}, {"512", 512}};
    return bind::choice(setting, "N", std::move(ranks));
}

// By the names of vLLM's modules, which fuse some of a checkpoint's.
Binding adapter_targets(RoleSet& targets, bool& named) {
    return {Arity::list, "MODULE...", [&targets, &named](const Value& value) {
                constexpr RoleSet inputs = Role::query | Role::key | Role::value | Role::qkv;
                constexpr RoleSet gate_and_up = Role::mlp_gate | Role::mlp_up | Role::shared_gate | Role::shared_up;
                const bind::Choice<RoleSet> modules[] = {{"qkv_proj", inputs},
                                                         {"q_proj", inputs},
                                                         {"k_proj", inputs},
                                                         {"v_proj", inputs},
                                                         {"gate_up_proj", gate_and_up},
                                                         {"gate_proj", gate_and_up},
                                                         {"up_proj", gate_and_up},
                                                         {"down_proj", Role::mlp_down | Role::shared_down},
                                                         {"experts", roles::experts},
                                                         {"o_proj", Role::attention_output}};
                if (!std::exchange(named, true)) targets = {};
                for (const bind::Choice<RoleSet>& module : modules) {
                    if (module.name == value.text) return static_cast<void>(targets = targets | module.value);
                }
                value.refuse("is not a module whose adapters kvsize can size");
            }};
}

void append(std::vector<Flag>& flags, std::vector<Flag> more) {
    flags.insert(flags.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

std::vector<Flag> batch_flags(Settings& s) {
    return {
        {{"--max-model-len"}, "the longest request; auto is the longest that fits", max_model_len(s)},
        Flag{{}, "let --max-model-len pass the model's context", bind::sets(s.allow_long_max_model_len)}.or_variable(
            "VLLM_ALLOW_LONG_MAX_MODEL_LEN"),
        {{"--max-num-batched-tokens"}, "tokens in one step", bind::count(s.max_num_batched_tokens, vllm_count)},
        {{"--max-num-seqs"}, "sequences in one step", bind::count(s.max_num_seqs, vllm_count)},
        {{"--max-num-active-seqs"}, "those of them that it admits", bind::count(s.max_num_active_seqs, vllm_count)},
        {{"--performance-mode"},
         "throughput doubles the defaults of those two",
         bind::choice(s.throughput_mode, "MODE",
                      {{"balanced", false}, {"interactivity", false}, {"throughput", true}})},
        {{"--enable-chunked-prefill"}, "divide a long prompt among steps", bind::sets(s.chunked_prefill)},
        {{"--disable-chunked-prefill"}, "make a step hold a whole prompt", bind::sets(s.chunked_prefill, false)},
        {{"--async-scheduling"}, "keep more than one batch in flight", bind::sets(s.async_scheduling)},
        {{"--no-async-scheduling"}, "keep one batch in flight", bind::sets(s.async_scheduling, false)},
        {{"--async-scheduling-depth"}, "batches in flight", bind::count(s.async_scheduling_depth, {2, 256})}};
}

std::vector<Flag> budget_flags(Settings& s) {
    const auto widen_graphs = [&s](const Value& value) {
        s.max_cudagraph_capture_size = std::max(s.max_cudagraph_capture_size, Tokens{value.count(vllm_count)});
    };
    return {
        {{"--gpu-memory-utilization", "--device-memory-utilization"},
         "the share of each card that vLLM may take",
         bind::share(s.gpu_memory_utilization)},
        {{"--kv-cache-memory-bytes", "--kv-cache-memory"},
         "the cache on each GPU, which makes the figures exact",
         bind::count(s.kv_cache_memory, {1, value_of(1024_TiB), Suffixes::vllm})},
        {{"--num-gpu-blocks-override"}, "the same in blocks", bind::count(s.num_gpu_blocks_override, vllm_count)},
        {{"--enable-extensible-kv-cache"},
         "give the cache what is free after warm-up",
         bind::sets(s.extensible_kv_cache, Switch::on)},
        {{"--disable-extensible-kv-cache"},
         "give it what is left of 0.92 of the card, as earlier releases did",
         bind::sets(s.extensible_kv_cache, Switch::off)},
        {{"--enforce-eager"}, "capture no CUDA graphs", bind::sets(s.enforce_eager)},
        {{"--no-enforce-eager"}, "capture CUDA graphs", bind::sets(s.enforce_eager, false)},
        {{"--optimization-level"},
         "level 0 captures no CUDA graphs",
         {Arity::one, "N",
          [&s](const Value& level) {
              s.enforce_eager = s.enforce_eager || level.count({0, 3}) == 0;
          }}},
        {{"--max-cudagraph-capture-size"},
         "tokens in the largest CUDA graph",
         bind::count(s.max_cudagraph_capture_size, vllm_count)},
        {{"--cudagraph-capture-sizes", "--cuda-graph-sizes"}, "tokens in each", {Arity::list, "N...", widen_graphs}},
        Flag{{}, "at 0, and without the extensible cache, CUDA graphs are not charged", bind::sets(s.charges_graphs)}
            .or_variable("VLLM_MEMORY_PROFILER_ESTIMATE_CUDAGRAPHS")};
}

std::vector<Flag> split_flags(Settings& s) {
    return {
        Flag{{"--tensor-parallel-size", "-tp"}, "tensor-parallel ranks", bind::tensor_ranks(s.split.tensor, s.spread)}
            .chosen_by_engine(),
        Flag{{"--pipeline-parallel-size", "-pp"}, "pipeline stages", bind::ranks(s.split.pipeline, s.spread)}
            .chosen_by_engine(),
        Flag{{}, "the layers in each stage", partition(s.partition)}.or_variable("VLLM_PP_LAYER_PARTITION"),
        {{"--data-parallel-size", "-dp"}, "replicas, which share the experts", bind::ranks(s.data_parallel, s.spread)},
        {{"--decode-context-parallel-size", "-dcp"},
         "tensor ranks that divide the tokens",
         bind::count(s.split.context, of_ranks)},
        {{"--prefill-context-parallel-size", "-pcp"}, "only 1 is modelled", only({"1"})},
        {{"--dcp-q-replicate"}, "give each of them the query projections of all", bind::sets(s.dcp_q_replicate)},
        {{"--no-dcp-q-replicate"}, "divide those projections", bind::sets(s.dcp_q_replicate, false)},
        {{"--enable-batch-sharded-sampling"}, "divide the sampling among ranks", bind::sets(s.batch_sharded_sampling)},
        {{"--disable-batch-sharded-sampling"}, "sample on every rank", bind::sets(s.batch_sharded_sampling, false)}};
}

std::vector<Flag> expert_flags(Settings& s) {
    return {{{"--enable-expert-parallel", "-ep"}, "place whole experts on the ranks", bind::sets(s.split.expert)},
            {{"--disable-expert-parallel"}, "slice every expert", bind::sets(s.split.expert, false)},
            {{"--moe-backend"}, "TensorRT-LLM's kernels pad the experts", moe_backend(s.trtllm_moe)},
            {{"--all2all-backend"}, "what carries tokens to the experts of other replicas", all_to_all(s.all_to_all)},
            {{"--enable-eplb"}, "balance the experts, through a buffer", bind::sets(s.balances_experts)},
            {{"--disable-eplb"}, "leave them in place", bind::sets(s.balances_experts, false)},
            {{"--enable-dbo"}, "overlap two batches, each with a workspace", bind::sets(s.dual_batch_overlap)},
            {{"--disable-dbo"}, "run one at a time", bind::sets(s.dual_batch_overlap, false)},
            {{"--ubatch-size"}, "only 0 and 1 are modelled", only({"0", "1"})}};
}

std::vector<Flag> loading_flags(Settings& s) {
    vllm::Multimodal& media = s.multimodal;
    const auto pools = [&s](const Value& value) {
        s.pooling = s.pooling || (value.text != "auto" && value.text != "none");
    };
    return {
        {{"--dtype"}, "the type of the weights and activations", bind::dtype(s.dtype)},
        {{"--model-impl"}, "only vLLM's own models are modelled", only({"auto", "vllm"})},
        {{"--runner", "--task"},
         "pooling gives embeddings or scores, and samples nothing",
         bind::choice(s.pooling, "KIND",
                      {{"auto", false},
                       {"generate", false},
                       {"transcription", false},
                       {"pooling", true},
                       {"embed", true},
                       {"embedding", true},
                       {"classify", true},
                       {"score", true},
                       {"reward", true}})},
        {{"--convert"}, "make a pooling model of one that generates", {Arity::one, "KIND", pools}},
        {{"--cpu-offload-gb"}, "weights of each rank to keep on the host", gibibytes(s.cpu_offload)},
        {{"--cpu-offload-params"},
         "experts, to offload only those",
         each_of(bind::choice(s.offloads_only_experts, "NAME", {{"experts", true}, {"mlp.experts", true}}))},
        {{"--language-model-only"}, "load no image or audio encoders", bind::sets(s.language_model_only)},
        {{"--no-language-model-only"}, "load the image and audio encoders", bind::sets(s.language_model_only, false)},
        {{"--mm-encoder-tp-mode"},
         "data keeps the image encoder whole on every rank",
         bind::choice(media.whole_tower, "MODE", {{"weights", false}, {"data", true}})},
        {{"--encoder-cache-size"},
         "tokens of the image encoder's outputs to keep",
         bind::count(media.encoder_cache, vllm_count)},
        {{"--disable-chunked-mm-input"}, "make a step hold a whole image", bind::sets(media.chunked, false)},
        {{"--enable-chunked-mm-input"}, "divide an image among steps", bind::sets(media.chunked)},
        {{"--skip-mm-profiling"},
         "reserve nothing for the image encoder's activations",
         bind::sets(media.profiled, false)},
        {{"--no-skip-mm-profiling"}, "reserve room for the largest input", bind::sets(media.profiled)}};
}

}  // namespace

Syntax Vllm::syntax() {
    Settings& s = settings;
    Binding quantizes = keep(quantization, "METHOD");
    quantizes.show = [&s] { return s.quantization.bits != 0 ? bind::Shown(s.quantization.name) : bind::Shown(); };
    const auto scale_rope = [this](const Value& value) {
        overrides.push_back(value.part(R"({"rope_scaling": )" + value.text + "}"));
    };

    std::vector<Flag> flags{
        {{"--model"}, "in place of the positional argument", bind::text(inputs.model, "MODEL")},
        inputs.revision_flag(),
        inputs.gpu_flag(),
        inputs.ram_flag(),
        inputs.weights_flag(),
        {{"--quantization", "-q"}, "a format to quantize to as the weights load, such as fp8", quantizes},
        {{"--hf-overrides"},
         "changes to the context and RoPE",
         {Arity::one, "JSON", [this](const Value& value) { overrides.push_back(value); }}},
        {{"--rope-scaling"}, "a change to RoPE's scaling", {Arity::one, "JSON", scale_rope}}};
    append(flags, batch_flags(s));
    append(flags, budget_flags(s));
    append(flags, vllm_cache_flags(s));
    append(flags, split_flags(s));
    append(flags, expert_flags(s));
    append(flags, loading_flags(s));
    append(flags, json_flags());
    append(
        flags,
        {{{"--spec-method"}, "mtp, eagle3, dflash, draft_model, ngram...", keep(speculative_method, "METHOD")},
         {{"--spec-model", "--speculative-model"}, "the draft model or head", bind::text(inputs.draft, "MODEL")},
         {{"--spec-tokens", "--num-speculative-tokens"},
          "tokens drafted at each step",
          bind::count(s.speculation.tokens, of_ranks)},
         {{"--enable-lora"}, "allocate slots for adapters", bind::sets(enable_lora)},
         {{"--disable-lora"}, "allocate none", bind::sets(enable_lora, false)},
         {{"--max-loras"}, "slots", bind::count(max_loras, {1, max_count})},
         {{"--max-lora-rank"}, "the rank of each", adapter_rank(s.lora.rank)},
         {{"--max-expert-lora-rank"}, "their rank for routed experts", bind::count(s.lora.expert_rank, {1, 512})},
         {{"--lora-target-modules"}, "the modules that get slots", adapter_targets(s.lora.targets, names_lora_targets)},
         {{"--fully-sharded-loras"}, "divide both halves of a slot among ranks", bind::sets(s.lora.fully_sharded)},
         {{"--no-fully-sharded-loras"}, "divide one half", bind::sets(s.lora.fully_sharded, false)},
         inputs.family_flag(),
         inputs.json_flag()});

    using Bearing = OtherFlags::Bearing;
    Syntax syntax{"kvsize vllm MODEL",
                  "What vLLM's start-up log will say. Paste a `vllm serve` line, and add --gpu. In vLLM's flags, k is "
                  "1000 and K is 1024. --config FILE reads flags from YAML.",
                  std::move(flags),
                  "Examples:\n"
                  "  kvsize vllm llama-3.1-70b -tp 4 --max-model-len 32K --gpu h100\n"
                  "  kvsize vllm serve Qwen/Qwen3-8B --kv-cache-dtype fp8 --port 8000 --gpu l40s",
                  {{Bearing::none, Arity::none, vllm_flags::switches},
                   {Bearing::none, Arity::one, vllm_flags::options},
                   {Bearing::none, Arity::optional, vllm_flags::optional},
                   {Bearing::none, Arity::list, vllm_flags::lists},
                   {Bearing::none, Arity::none, vllm_flags::dropped_switches},
                   {Bearing::none, Arity::one, vllm_flags::dropped_options},
                   {Bearing::not_modelled, Arity::none, vllm_flags::refused_switches},
                   {Bearing::not_modelled, Arity::one, vllm_flags::refused_options},
                   {Bearing::not_modelled, Arity::list, vllm_flags::refused_lists}}};
    syntax.abbreviations = true;
    syntax.rewrite = plain_vllm_flags;
    return syntax;
}

}  // namespace calculator
