// `kvsize vllm`
#include "engines/vllm.hpp"

#include "commands.hpp"
#include "flags/config_file.hpp"

namespace calculator {
namespace {

using Method = Speculation::Method;

// With no method named, vLLM goes by the draft's name.
Method method_for(const std::string& draft) {
    const auto mentions = [name = lower_case(draft)](const char* word) { return name.find(word) != std::string::npos; };
    if (draft == "ngram" || draft == "[ngram]") return Method::ngram;
    if (mentions("dflash") || mentions("dspark")) return Method::dflash;
    return mentions("eagle") || mentions("assistant") ? Method::eagle : Method::draft_model;
}

Method method_named(const Value& name, bool has_draft) {
    // Gemma 4's MTP layers are a checkpoint of their own, which is placed as a head is.
    if (ends_with(name.text, "mtp")) return has_draft ? Method::eagle : Method::mtp;
    Method method = Method::none;
    bind::choice(method, "",
                 {{"mtp", Method::mtp},
                  {"eagle", Method::eagle},
                  {"eagle3", Method::eagle},
                  {"dflash", Method::dflash},
                  {"dspark", Method::dflash},
                  {"draft_model", Method::draft_model},
                  {"ngram", Method::ngram},
                  {"ngram_gpu", Method::ngram},
                  {"suffix", Method::ngram}})
        .set(name);
    return method;
}

void settle_speculation(Vllm& command, const std::string& model_name, const ModelView& model) {
    Speculation& speculation = command.settings.speculation;
    std::optional<std::string>& draft = command.inputs.draft;
    const bool own_layers = command.speculative_method && ends_with(command.speculative_method->text, "mtp");
    if (own_layers && draft == model_name) draft.reset();
    if (command.speculative_method) {
        speculation.method = method_named(*command.speculative_method, draft.has_value());
    } else if (draft || speculation.tokens != Tokens{0}) {
        speculation.method = draft ? method_for(*draft) : Method::draft_model;
    }
    if (!speculation.needs_draft_checkpoint()) draft.reset();
    if (speculation.method == Method::mtp && speculation.tokens == Tokens{0}) {
        speculation.tokens = Tokens{std::max(model.draft_layers, 1U)};
    }
    if (speculation && speculation.tokens == Tokens{0}) throw InputError("speculation needs num_speculative_tokens");
}

// For a quantized checkpoint, --quantization only names the kernels.
Packing format_on_loading(const Value& method, const ModelView& model) {
    for (const char* const saved : {"awq", "gptq"}) {
        if (method.text.rfind(saved, 0) != 0) continue;
        method.refuse(
            fmt::format("needs a checkpoint that was saved so; name one, or size one with --weights {}", saved));
    }
    if (method.text == "nvfp4_weight_only" && model.any_layer([](const Layer& layer) { return layer.mixture; })) {
        method.refuse("leaves routed experts unquantized, which kvsize does not model");
    }
    Packing packing;
    bind::choice(packing, "",
                 {{"none", {}},
                  {"fp8", packings::fp8_tensor},
                  {"fp8_per_tensor", packings::fp8_tensor},
                  {"fp8_per_block", fp8_blocks()},
                  {"fp8_per_channel", packings::fp8_channel},
                  {"mxfp8", packings::mxfp8},
                  {"nvfp4_weight_only", packings::nvfp4.applied_to(Packing::Scope::linear)},
                  {"nvfp4_per_token", packings::nvfp4.applied_to(Packing::Scope::experts)},
                  {"experts_int8", packings::int8_channel.applied_to(Packing::Scope::experts)},
                  {"bitsandbytes", packings::bnb4}})
        .set(method);
    return packing;
}

void add_figures(Report& report, const vllm::Allocation& a, bool estimate) {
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
    report.figures.push_back(
        {"host_cache_tokens", "Cache on the host", value_of(a.host_cache_tokens), false, "tokens"});
    if (a.host_cache_tokens == Tokens{0}) report.figures.back().value = {};
}

}  // namespace

Source Vllm::open(const Parsed& parsed, const Host& host) {
    Source source = open_architecture(inputs, parsed, host);
    for (const Value& json : overrides) source.override_context(json);
    if (quantization && !source.checkpoint().quantized()) {
        settings.quantization = format_on_loading(*quantization, source.file.model);
    }
    settle_speculation(*this, model_argument(inputs, parsed), source.file.model);
    settings.lora.count = enable_lora ? max_loras : 0;
    return source;
}

void Vllm::describe(Report& report, const Subject& subject, const Answer<Engine>& answer) const {
    const vllm::Allocation& a = answer.details;
    const bool estimate = !settings.states_cache_size();
    report.engine = "vLLM";
    report.engine_version = vllm::version;
    report.workload = "requests of up to " + counted(a.max_model_len, "token");
    report.cache_type = a.num_blocks >= a.blocks_per_request ? "the whole pool" : "one request";
    report.cache_is_estimate = a.has_budget && estimate;
    if (report.hardware.empty() && !estimate) report.hardware = fmt::format("{} of cache", a.available);
    if (settings.language_model_only) report.weights.complete = report.weights.known;
    add_figures(report, a, estimate);

    const auto note = [&](bool applies, std::string text) {
        if (applies) report.notes.push_back(std::move(text));
    };
    note(!a.has_budget && subject.hardware.count() == 0,
         "Add --gpu for the size of the pool. The defaults are an H100's.");
    note(a.decoding_at_once > a.max_num_seqs,
         fmt::format("--max-num-seqs admits only {} at a time.", counted(a.max_num_seqs, "sequence")));
    note(a.num_blocks != 0 && static_cast<double>(value_of(a.decoding_at_once)) > a.max_concurrency + 1,
         "The logged concurrency is a worst case during prefill; a sequence holds fewer blocks as it decodes.");
    note(settings.data_parallel > 1, "vLLM's figures are those of one data-parallel rank, as it logs them.");
    note(!subject.target.cache.empty() && settings.kv_type == vllm::KvType::model_dtype,
         fmt::format("The checkpoint asks for an {} cache, which vLLM follows.", subject.target.cache.name));
    note(vllm::needs_a_plugin(answer.weights.format),
         "This release loads weights in this format only through a plugin.");
}

Reply run_vllm(const Words& words, const Host& host) { return run_engine<Vllm>(with_config_file(words, host), host); }

}  // namespace calculator
