// `kvsize llama.cpp`
#include <algorithm>
#include <kvsize/launch/llama_cpp_companions.hpp>
#include <memory>

#include "commands.hpp"
#include "engines/command.hpp"
#include "engines/llama_cpp_devices.hpp"
#include "engines/llama_cpp_line.hpp"

namespace calculator {
namespace {

using llama_cpp::Engine;
using Move = LlamaLine::Move;

std::vector<llama_cpp::Pattern> patterns_of(const std::vector<Move>& moves, const DeviceNames& names) {
    std::vector<llama_cpp::Pattern> patterns;
    for (const Move& move : moves) {
        if (move.kind == Move::Kind::pattern) {
            const std::string& text = move.pattern.text;
            const std::size_t sign = text.find('=');
            if (sign == std::string::npos) {
                move.pattern.refuse("is not REGEX=DEVICE; llama.cpp cuts the value at every comma");
            }
            patterns.push_back({text.substr(0, sign), names.one(move.pattern.part(text.substr(sign + 1)))});
        } else if (move.layers != 0) {
            patterns.push_back(move.kind == Move::Kind::experts ? llama_cpp::host_experts(move.layers)
                                                                : llama_cpp::host_feed_forward(move.layers));
        }
    }
    return patterns;
}

template <class Read>
auto read_companion(const std::string& path, Read read) {
    ByteSource bytes(std::filesystem::u8path(path));
    auto loaded = read(bytes);
    if (!loaded) throw InputError("{}: {}", path, loaded.error().message);
    return *std::move(loaded);
}

// What the settings borrow.
struct Borrowed {
    std::optional<Source> draft_source;
    std::optional<Checkpoint> draft;
    Weights adapters;
    std::vector<llama_cpp::Override> overrides;
    std::vector<llama_cpp::Override> draft_overrides;
};

struct LlamaCpp : LlamaLine {
    using Engine = llama_cpp::Engine;
    static constexpr std::string_view name = "llama.cpp";

    std::shared_ptr<Borrowed> borrowed;

    Source open(const Parsed& parsed, const Host& host) {
        if (!inputs.model && !inputs.hub_model) throw InputError("name a model with -m or -hf");
        if (projector) inputs.finds_projector = false;
        inputs.prefer_gguf = true;
        Source source = open_architecture(inputs, parsed, host);
        if (inputs.weights && source.checkpoint().format.kind == WeightFormat::Kind::packed) {
            throw InputError("--weights: llama.cpp loads GGUF mixes, such as Q4_K_M");
        }
        if (trained_context != Tokens{0}) source.file.model.context = trained_context;
        borrowed = std::make_shared<Borrowed>();
        const std::uint32_t cards = Machine(inputs).hardware.count();
        const DeviceNames names(cards, visible_gpus);
        settle_slots();
        settle_margins(cards);
        settle_devices(names, cards);
        settle_projector(names, source.projector);
        move_tensors(source, place, names, load_adapters(source.file.model), settings.offload, borrowed->overrides);
        open_draft(names, host);
        settle_speculation(source.file.model);
        return source;
    }

    void describe(Report& report, const Subject& subject, const Answer<Engine>& answer) const {
        const llama_cpp::Allocation& a = answer.details;
        report.engine = "llama.cpp";
        report.engine_version = llama_cpp::version;
        report.context = a.slot_context;
        report.workload = fmt::format("{} {} {}", counted(a.context, "token"), settings.unified ? "shared by" : "over",
                                      counted(settings.slots, "slot"));
        report.cache_type = describe_types(settings.keys, settings.values);
        report.reserve_name = "buffers";
        report.reserve_holds = "for computing, on a GPU";
        report.figures = {
            {"n_ctx", "", value_of(a.context)},
            {"output_bytes", "Output buffer", a.output},
            {"compute_bytes", "Buffers in all", a.compute, true},
            {"runtime_bytes", "", a.gpus[0].runtime},
            {"shortfall_bytes", "", subject.hardware.count() != 0 ? Figure::Number(a.shortfall) : Figure::Number()}};
        if (settings.projector != Bytes{0}) report.weights.complete = report.weights.known;
        if (!inputs.weights && report.weight_format != report.source.file.format) {
            report.notes.push_back(
                fmt::format("The weights are those of a {} GGUF; --weights Q4_K_M, say, sizes a quantized one.",
                            report.weight_format));
        }
        if (answer.settings.placed_by_fit) {
            report.notes.push_back(
                fmt::format("--fit keeps a margin of {} free on each card (-fitt).", settings.margin));
        }
        if (a.on_disk != Bytes{0}) {
            report.notes.push_back(fmt::format("{} of per-layer embeddings stay on disk (--lazy-mode).", a.on_disk));
        }
        describe_host_caches(report, checked_value(llama_cpp::host_caches(subject.target.model, answer.settings)));
    }

private:
    void settle_slots() {
        if (slots) {  // the automatic count brings the unified cache with it
            settings.slots = *slots;
            settings.unified = unified;
        }
        if (settings.context == Tokens{0} && settings.least_fitted_context != any_length) {
            settings.context = slot_limit * value_of(settings.slots);
        }
    }

    void settle_margins(std::uint32_t cards) {
        if (!margins) return;
        // With one card there is no list, so a comma groups digits.
        const std::vector<Value> list = cards > 1 ? margins->numbers(Commas::separate) : std::vector{*margins};
        Bytes each[llama_cpp::max_gpus];
        for (std::size_t i = 0; i < llama_cpp::max_gpus; ++i) {
            each[i] = i < list.size() || list.size() == 1 ? 1_MiB * list[i % list.size()].count(zero_or_more)
                                                          : settings.margin;
        }
        settings.margin = *std::min_element(each, each + std::clamp(cards, 1U, llama_cpp::max_gpus));
        for (std::size_t i = 0; i < llama_cpp::max_gpus; ++i) settings.extra_margin[i] = each[i] - settings.margin;
    }

    void settle_devices(const DeviceNames& names, std::uint32_t cards) {
        llama_cpp::Devices& devices = settings.offload.devices = names.list(place.devices);
        const std::uint32_t count = devices.given ? devices.count : cards;
        if (!on_one_gpu || count == 0) return;
        if (main_gpu >= count) throw InputError("--main-gpu {}: there are only {}", main_gpu, counted(count, "GPU"));
        if (count > 1) devices = llama_cpp::Devices{}.add(devices.given ? devices.gpus[main_gpu] : main_gpu);
    }

    void settle_projector(const DeviceNames& names, std::optional<llama_cpp::Projector> file) {
        const auto read = [this](ByteSource& bytes) { return llama_cpp::read_projector(bytes, most_image_tokens); };
        if (projector) file = read_companion(*projector, read);
        if (!file) return;
        settings.projector = file->weights;
        settings.encoder = file->encoder;
        settings.projector_device = names.list(projector_device ? projector_device : place.devices);
    }

    std::vector<llama_cpp::NamedTensor> load_adapters(const Model& model) {
        std::vector<llama_cpp::NamedTensor> tensors;
        for (const std::string& path : adapters) {
            const llama_cpp::Adapter adapter = read_companion(path, llama_cpp::read_adapter);
            if (!llama_cpp::add_adapter(borrowed->adapters, model, adapter)) settings.adapters.suit_the_model = false;
            settings.adapters.weights = &borrowed->adapters;
            tensors.insert(tensors.end(), adapter.tensors.begin(), adapter.tensors.end());
        }
        return tensors;
    }

    // Experts alone need no patterns. Among other moves they become patterns too, since the order then counts.
    static void move_tensors(const Source& source, const Place& where, const DeviceNames& names,
                             std::vector<llama_cpp::NamedTensor> tensors, llama_cpp::Offload& offload,
                             std::vector<llama_cpp::Override>& overrides) {
        const auto of_experts = [](const Move& move) { return move.kind == Move::Kind::experts; };
        Checkpoint checkpoint = source.checkpoint();
        if (std::all_of(where.moves.begin(), where.moves.end(), of_experts) || checkpoint.weights == nullptr) return;
        Bytes stored = checkpoint.weights->stored();
        if (const Conversion conversion = Engine::conversion(checkpoint, {}); conversion.happens) {
            checkpoint.format = conversion.format;
            stored = checked_value(source.file.weigh(conversion.format)).stored();
        }
        const std::vector<llama_cpp::NamedTensor> own = llama_cpp::named_tensors(checkpoint, source.file.gguf_names);
        tensors.insert(tensors.end(), own.begin(), own.end());
        overrides = checked_value(llama_cpp::find_overrides(tensors, patterns_of(where.moves, names)));
        offload.cpu_moe = 0;
        offload.overrides = {true, overrides.data(), overrides.size(), stored};
    }

    // A draft that is not a GGUF file is taken to be quantized as the target is.
    void open_draft(const DeviceNames& names, const Host& host) {
        if (!draft) return;
        Inputs own;
        own.prefer_gguf = true;
        Source& source = borrowed->draft_source.emplace(open_model(*draft, own, host));
        source.require_architecture();
        if (source.file.gguf_tensors.empty() && !source.file.model.has(Trait::cache_only)) {
            const WeightFormat asked = Value{"--weights", inputs.weights.value_or("F16")}.weight_format().format;
            source.use_format({"", asked.kind == WeightFormat::Kind::mix ? asked : gguf::f16});
        }
        settings.draft.checkpoint = &borrowed->draft.emplace(source.checkpoint());
        if (source.file.draft_weights) borrowed->draft->weights = &*source.file.draft_weights;
        if (draft_place.devices) settings.draft.offload.devices = names.list(draft_place.devices);
        move_tensors(source, draft_place, names, {}, settings.draft.offload, borrowed->draft_overrides);
    }

    void settle_speculation(const Model& target) {
        Speculation& speculation = settings.speculation;
        for (const Value& type : speculation_types) {
            const Speculation one = speculation_named(type);
            if (one.method == Speculation::Method::ngram) {
                settings.ngram_tokens = std::max(settings.ngram_tokens, one.tokens);
            }
            if (one && (!speculation || one.method != Speculation::Method::ngram)) speculation = one;
        }
        const Checkpoint* checkpoint = settings.draft.checkpoint;
        if (checkpoint == nullptr) {
            if (speculation.needs_draft_checkpoint()) throw InputError("--spec-type: name the draft with -md");
            return;
        }
        if (speculation_types.empty()) speculation = {llama_cpp::method_of(checkpoint->model), draft_tokens};
        if (!llama_cpp::keeps_draft(target, settings)) {
            inputs.notes.emplace_back(
                speculation ? "The draft is loaded and then freed, since its vocabulary is not the target's."
                            : "The draft is loaded and then freed; --spec-type draft-simple would use it.");
        }
    }

    static void describe_host_caches(Report& report, const llama_cpp::HostCaches& caches) {
        const bool limited = caches.prompts != too_large;
        report.figures.push_back({"checkpoint_bytes", "", caches.checkpoints});
        report.figures.push_back(
            {"host_cache_tokens", "", limited ? Figure::Number(value_of(caches.prompt_tokens)) : Figure::Number()});
        Words parts;
        if (caches.checkpoints != Bytes{0}) {
            parts.push_back(fmt::format("{} of checkpoints (-ctxcp)", caches.checkpoints));
        }
        if (caches.prompts != Bytes{0}) {
            parts.push_back(limited ? fmt::format("{} of prompts (-cram)", caches.prompts)
                                    : "any number of prompts (-cram)");
        }
        if (!parts.empty()) {
            report.notes.push_back(
                fmt::format("As it serves, the host also keeps up to {}.", fmt::join(parts, " and ")));
        }
    }
};

}  // namespace

Reply run_llama_cpp(const Words& words, const Host& host) { return run_engine<LlamaCpp>(words, host); }

Reply run_llama_cli(const Words& words, const Host& host) {
    Words with_one_slot = {"-np", "1"};
    with_one_slot.insert(with_one_slot.end(), words.begin(), words.end());
    return run_llama_cpp(with_one_slot, host);
}

}  // namespace calculator
