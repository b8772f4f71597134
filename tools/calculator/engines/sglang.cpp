// `kvsize sglang`
#include "engines/sglang.hpp"

#include "commands.hpp"
#include "flags/config_file.hpp"

namespace calculator {

Source Sglang::open(const Parsed& parsed, const Host& host) {
    const std::string model = model_argument(inputs, parsed);
    Source source = open_architecture(inputs, parsed, host);
    if (overrides && overrides->text != "{}") source.override_context(*overrides);
    // For a quantized checkpoint, --quantization only names the kernels.
    if (quantization && !source.checkpoint().quantized()) {
        bind::choice(settings.quantization, "", {{"fp8", packings::fp8_tensor}, {"bitsandbytes", packings::bnb4}})
            .set(*quantization);
    }
    settings.named_llama_2 = lower_case(model).find("llama-2") != std::string::npos;
    if (replicas_are_groups && settings.replicas > 1) settings.attention_dp = std::exchange(settings.replicas, 1);
    if (!settings.drafting) inputs.draft.reset();
    return source;
}

void Sglang::describe(Report& report, const Subject& subject, const Answer<Engine>& answer) const {
    const sglang::Allocation& a = answer.details;
    const bool estimate = !settings.free_memory;
    report.engine = "SGLang";
    report.engine_version = sglang::version;
    report.workload = "requests of up to " + counted(a.context_length, "token");
    report.cache_type = fmt::format("{}, {}", a.cache.name, a.has_pools ? "all pools" : "one request");
    report.cache_is_estimate = a.has_pools && estimate;
    report.reserve_holds = "request table, activations, graphs and runtime";

    // A pool that this model lacks has no figure.
    const auto add_count = [&](const char* key, const char* label, std::uint64_t count, const char* unit = "") {
        const bool known = a.has_pools && count != 0;
        report.figures.push_back({key, known ? label : "", known ? count : Figure::Number{}, estimate, unit});
    };
    add_count("max_total_num_tokens", "max_total_num_tokens", value_of(a.max_total_num_tokens));
    add_count("swa_tokens", "Sliding pool", value_of(a.swa_tokens), "tokens");
    add_count("mamba_slots", "State pool", a.mamba_slots, "slots");
    add_count("max_running_requests", "max_running_requests", value_of(a.max_running_requests));
    add_count("host_cache_tokens", "Host cache", value_of(a.host_cache_tokens), "tokens");
    report.figures.push_back({"request_table_bytes", a.has_pools ? "Request table" : "",
                              a.has_pools ? a.request_table : Figure::Number{}, estimate});
    report.figures.push_back({"mem_fraction_static", "mem_fraction_static", a.mem_fraction_static});
    report.figures.back().decimals = 3;
    const Figure::Number chunk = value_of(a.chunked_prefill_size);
    report.figures.push_back(
        {"chunked_prefill_size", "chunked_prefill_size", settings.chunked_prefill ? chunk : std::int64_t{-1}});
    report.figures.push_back({"page_size", "page_size", value_of(a.page_size)});

    if (subject.hardware.count() == 0) {
        report.notes.emplace_back("Add --gpu for the size of the pools. The defaults are an H100's.");
    }
    if (a.has_pools && a.max_total_num_tokens < a.context_length) {
        report.notes.push_back(fmt::format("SGLang starts, but refuses or cuts short any request of more than {}.",
                                           counted(a.max_total_num_tokens, "token")));
    }
    if (a.has_pools && settings.attention_dp * settings.replicas > 1) {
        report.notes.push_back(fmt::format("SGLang's figures are for each of the {} data-parallel ranks.",
                                           settings.attention_dp * settings.replicas));
    }
}

Reply run_sglang(const Words& words, const Host& host) {
    return run_engine<Sglang>(with_config_file(words, host, FalseKeys::omitted), host);
}

}  // namespace calculator
