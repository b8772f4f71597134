// `kvsize vllm`
#include <algorithm>
#include <kvsize/io/text.hpp>

#include "commands.hpp"
#include "engine_syntax.hpp"
#include "remedies.hpp"
#include "report.hpp"
#include "text.hpp"

namespace calculator {
namespace {

using vllm::Allocation;
using vllm::KvType;
using vllm::Settings;

bool wants_longest(const Arguments& arguments) {
    return detail::among(arguments.text("--max-model-len", "0"), "auto -1");
}

KvType kv_type_of(const Arguments& arguments, const ModelFile& file) {
    const std::string name =
        choice_of(arguments, "--kv-cache-dtype",
                  "auto bfloat16 float16 fp8 fp8_e4m3 fp8_e5m2 fp8_ds_mla int8_per_token_head fp8_per_token_head");
    if (name == "auto") return file.cache == fp8 ? KvType::fp8 : KvType::model_dtype;
    if (detail::ends_with(name, "16")) return KvType::sixteen_bits;
    return detail::ends_with(name, "head") ? KvType::per_token_head : KvType::fp8;
}

Settings settings_of(const Arguments& arguments, const ModelFile& file, const std::vector<Card>& cards) {
    const auto count = [&](const char* flag) { return count_of(arguments, flag, 0, 1, Suffixes::vllm); };
    Settings s;
    if (!wants_longest(arguments)) s.max_model_len = Tokens{count("--max-model-len")};
    s.max_num_batched_tokens = Tokens{count("--max-num-batched-tokens")};
    s.max_num_seqs = Sequences{count("--max-num-seqs")};
    s.block_size = Tokens{count("--block-size")};
    s.dtype = dtype_of(arguments, bf16);
    s.kv_type = kv_type_of(arguments, file);
    s.mamba_cache_dtype = dtype_of(arguments, {}, "--mamba-cache-dtype");
    s.mamba_ssm_cache_dtype = dtype_of(arguments, {}, "--mamba-ssm-cache-dtype");
    if (arguments.has("--enable-prefix-caching")) s.prefix_caching = vllm::PrefixCaching::on;
    if (arguments.has("--no-enable-prefix-caching")) s.prefix_caching = vllm::PrefixCaching::off;
    s.cache_every_state = choice_of(arguments, "--mamba-cache-mode", "none align all") == "all";
    s.async_scheduling = !arguments.has("--no-async-scheduling");
    s.hybrid_manager = !arguments.has("--disable-hybrid-kv-cache-manager");
    s.enforce_eager = arguments.has("--enforce-eager");
    s.split = {ranks_of(arguments, "--tensor-parallel-size"), ranks_of(arguments, "--pipeline-parallel-size"),
               ranks_of(arguments, "--decode-context-parallel-size"), arguments.has("--enable-expert-parallel")};
    if (ranks_of(arguments, "--data-parallel-size") != 1) {
        throw InputError("--data-parallel-size changes the memory needed, and is not modelled");
    }

    if (cards.size() > 1 && cards.size() != s.split.ranks()) {
        throw InputError("--gpu names " + counted(cards.size(), "card") + ", but -tp and -pp make " +
                         counted(s.split.ranks(), "rank"));
    }
    if (!cards.empty()) {
        const Card& smallest = *std::min_element(cards.begin(), cards.end(),
                                                 [](const Card& a, const Card& b) { return a.memory < b.memory; });
        s.gpu_memory = smallest.memory;
        s.a100 = detail::starts_with(smallest.name, "a100");
    }
    if (const char* flag = "--gpu-memory-utilization"; arguments.has(flag)) {
        s.gpu_memory_utilization = parse_real(flag, arguments.text(flag));
    }
    if (const char* flag = "--kv-cache-memory-bytes"; arguments.has(flag)) {
        s.kv_cache_memory = Bytes{parse_count(flag, arguments.text(flag), 1, value_of(1024_TiB), Suffixes::vllm)};
    }
    return s;
}

// --quantization only names the kernels of a quantized checkpoint; any other is quantized as it loads.
void apply_loading_flags(Source& source, const Arguments& arguments, const Settings& settings) {
    ModelFile& file = source.file;
    if (!file.weights) return;
    if (arguments.has("--quantization") && !file.quantized) {
        const std::string method = detail::lower_case(arguments.text("--quantization"));
        if (!detail::among(method, "fp8 bitsandbytes none")) {
            throw InputError("--quantization " + method +
                             " needs a quantized checkpoint; name one, or size one with --weights");
        }
        if (method != "none") source.use_format(parse_format(method == "fp8" ? "fp8" : "bnb4"));
    } else if (settings.dtype == f32 && !file.quantized) {
        source.use_format({"f32", f32});
    }
    if (arguments.has("--language-model-only")) {
        file.weights->unused += file.weights->towers;
        file.weights->towers = Bytes{0};
        file.weights->complete = true;
    }
}

void add_figures(Report& report, const Allocation& a, const Settings& settings, bool has_budget) {
    const bool estimate = settings.kv_cache_memory == Bytes{0};
    report.figures = {{"available_bytes", "Available, each GPU", a.available, estimate},
                      {"num_blocks", "Blocks", a.num_blocks, estimate},
                      {"kv_cache_tokens", "GPU KV cache size", value_of(a.kv_cache_tokens), estimate, "tokens"},
                      {"max_concurrency", "Maximum concurrency", a.max_concurrency, estimate},
                      {"decoding_at_once", "Decoding at once", value_of(a.decoding_at_once), estimate},
                      {"max_len_that_fits", "", value_of(a.max_len_that_fits), estimate}};
    for (Figure& figure : report.figures) {
        if (!has_budget) figure.value = {};
    }
    report.figures.push_back({"block_size", "Tokens in a block", value_of(a.block_size)});
    report.figures.push_back({"blocks_per_request", "Blocks a request", a.blocks_per_request});

    // Without a budget there is no pool, so the cache shown is one request's.
    report.kv = Bytes{0};
    report.cache_type = has_budget ? "the whole pool" : "one request";
    report.cache_is_estimate = has_budget && estimate;
    for (std::uint32_t rank = 0; rank < settings.split.ranks(); ++rank) {
        const vllm::Stage& stage = a.stages[rank / settings.split.tensor];
        const Bytes cache = has_budget ? stage.cache : stage.request;
        *report.kv += cache;
        report.devices.push_back({"gpu " + std::to_string(rank), stage.weights, cache, a.reserve, {}});
        if (a.usable != Bytes{0}) report.devices.back().memory = a.usable;
    }
    if (has_budget && a.num_blocks < a.blocks_per_request) report.cache_type = "one request";
}

void add_remedies(Report& report, const Weights& weights, const Settings& settings, const Allocation& a) {
    const auto works_with = [&](const Weights& other_weights, const Settings& other) {
        const Result<Allocation> trial = vllm::allocate(report.source.file.model, other_weights, other);
        return trial && trial->fits;
    };
    const auto suggest = [&](const std::string& remedy, const auto& change) {
        Settings other = settings;
        change(other);
        const bool works = works_with(weights, other);
        if (works) report.remedies.push_back(remedy);
        return works;
    };
    const Model& model = report.source.file.model;
    const Tokens trained = model.default_context();
    for (const Tokens length : {a.max_len_that_fits, std::min(trained, a.max_model_len), model.extended_context}) {
        if (length != Tokens{0} && suggest("A shorter context: --max-model-len " + std::to_string(value_of(length)),
                                           [&](Settings& s) { s.max_model_len = length; })) {
            break;
        }
    }
    if (a.num_blocks != 0) {
        suggest("Fewer sequences: --max-num-seqs " + std::to_string(a.num_blocks),
                [&](Settings& s) { s.max_num_seqs = Sequences{a.num_blocks}; });
    }
    suggest("An 8-bit cache: --kv-cache-dtype fp8", [](Settings& s) { s.kv_type = KvType::fp8; });
    suggest("More of the card: --gpu-memory-utilization 0.95", [](Settings& s) { s.gpu_memory_utilization = 0.95; });
    if (report.weights) {
        const auto fits = [&](const Weights& smaller) { return works_with(smaller, settings); };
        const bool on_loading = !report.source.file.quantized &&
                                suggest_weights(report.source, {"fp8"}, fits, report.remedies, "--quantization");
        if (!on_loading) suggest_weights(report.source, {"awq"}, fits, report.remedies);
    }
    for (std::uint32_t ranks = settings.split.tensor + 1; ranks <= 64; ++ranks) {
        if (suggest("More GPUs: --tensor-parallel-size " + std::to_string(ranks),
                    [&](Settings& s) { s.split.tensor = ranks; })) {
            break;
        }
    }
}

void add_verdict(Report& report, const Weights& weights, const Settings& settings, const Allocation& a) {
    if (a.fits && a.usable != Bytes{0} && !report.source.file.weights) {
        report.notes.emplace_back("There is no verdict without the weights; --weights FORMAT assumes some.");
        return;
    }
    report.fits = a.fits;

    report.max_sequences = value_of(std::min(a.decoding_at_once, settings.running_sequences()));
    report.max_context = value_of(a.max_len_that_fits);
    if (report.hardware.empty()) report.hardware = size_text(settings.kv_cache_memory) + " of cache";
    report.answer = *report.fits ? counted(*report.max_sequences, "sequence") + " of " +
                                       counted(value_of(a.max_model_len), "token") + " can decode at once."
                                 : "The weights, that cache and the reserve are more than the card holds.";
    if (!a.starts()) add_remedies(report, weights, settings, a);
    if (a.decoding_at_once > settings.running_sequences()) {
        report.notes.push_back("--max-num-seqs admits only " + grouped(*report.max_sequences) +
                               " sequences at a time.");
    }
    if (static_cast<double>(value_of(a.decoding_at_once)) > a.max_concurrency + 1) {
        report.notes.emplace_back(
            "The logged concurrency is a worst case during prefill; blocks behind a window are freed as a sequence "
            "decodes.");
    }
}

}  // namespace

int run_vllm(const Words& words) {
    auto first = words.begin();
    for (const char* pasted : {"vllm", "serve"}) first += first != words.end() && *first == pasted ? 1 : 0;
    const std::optional<Arguments> arguments = parse_flags(vllm_serve_syntax(), {first, words.end()});
    if (!arguments) return 0;
    const std::vector<Card> cards = cards_of(*arguments);
    const bool by_flag = arguments->has("--model") && arguments->positional.empty();
    Source source = open_model(by_flag ? arguments->text("--model") : model_argument(*arguments), *arguments);
    require_architecture(source);
    const ModelFile& file = source.file;
    override_context(source, *arguments);
    Settings settings = settings_of(*arguments, file, cards);
    apply_loading_flags(source, *arguments, settings);

    const Weights& weights = source.weights();
    const bool has_budget = settings.kv_cache_memory != Bytes{0} || (!cards.empty() && file.weights);
    Allocation allocation = checked_value(vllm::allocate(file.model, weights, settings));
    if (wants_longest(*arguments) && has_budget && allocation.max_len_that_fits != Tokens{0}) {
        settings.max_model_len = allocation.max_len_that_fits;
        allocation = checked_value(vllm::allocate(file.model, weights, settings));
    }

    Report report(source);
    report.engine = "vLLM";
    report.engine_version = vllm::version;
    report.refusal = allocation.refusal;
    report.context = allocation.max_model_len;
    report.workload = "requests of up to " + counted(value_of(allocation.max_model_len), "token");
    report.hardware = describe_cards(cards, settings.split.ranks());
    add_figures(report, allocation, settings, has_budget);
    if (has_budget) add_verdict(report, weights, settings, allocation);
    if (!has_budget) {
        report.notes.emplace_back(cards.empty() ? "Add --gpu for the size of the pool. The defaults are an H100's."
                                                : "The size of the pool is not known without the weights.");
    }
    if (file.cache == fp8 && arguments->text("--kv-cache-dtype", "auto") == "auto") {
        report.notes.emplace_back("The checkpoint asks for an FP8 cache, which vLLM follows.");
    }
    if (file.model.tower && file.weights && file.weights->towers != Bytes{0}) {
        report.notes.emplace_back("The reserve does not cover the activations of large images or of video.");
    }
    return deliver(report, *arguments);
}

}  // namespace calculator
