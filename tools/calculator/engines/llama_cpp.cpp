// `kvsize llama.cpp`
#include <algorithm>
#include <kvsize/engines/llama_cpp/engine.hpp>
#include <kvsize/io/gguf.hpp>

#include "commands.hpp"
#include "engines/command.hpp"
#include "engines/llama_cpp_flags.hpp"

namespace calculator {
namespace {

using Settings = llama_cpp::Engine::Settings;

Binding on_or_off(bool& setting) {
    return {Arity::optional, "[on|off|auto]",
            [&setting](const Value& value) { setting = value.text == "auto" || bind::says_yes(value); }};
}

Binding cache_type(Precision& setting) {
    const auto set = [&setting](const Value& value) {
        setting = value.precision();
        if (setting == fp8 || setting == int8) value.refuse("is not llama.cpp's; its 8-bit cache type is q8_0");
    };
    return {Arity::one, "TYPE", set, [&setting] { return bind::Shown(setting.name); }};
}

Binding gpu_layers(std::uint32_t& setting) {
    Binding binding = bind::count(setting, {0, llama_cpp::all_layers - 1});
    binding.value_name = "N|auto|all";
    binding.set = [&setting, set_count = binding.set](const Value& value) {
        if (value.text == "auto" || value.text == "-1") {
            setting = llama_cpp::all_layers;
        } else {
            set_count(value.text == "all" || value.text == "-2" ? value.part("999") : value);
        }
    };
    return binding;
}

Binding tensor_split(llama_cpp::Offload& offload) {
    const auto set = [&offload](Value value) {
        std::replace(value.text.begin(), value.text.end(), '/', ',');
        const Words shares = split(value.text, ',');
        if (shares.size() > llama_cpp::max_gpus) value.refuse("is more than the 16 GPUs that llama.cpp takes");
        for (std::size_t i = 0; i < llama_cpp::max_gpus; ++i) {
            offload.split[i] = i < shares.size() ? static_cast<float>(value.part(shares[i]).real()) : 0;
        }
    };
    const auto show = [&offload] {
        std::vector<float> shares(std::begin(offload.split), std::end(offload.split));
        while (shares.size() > 2 && shares.back() <= 0) shares.pop_back();
        return offload.has_split() ? fmt::to_string(fmt::join(shares, ",")) : bind::Shown();
    };
    return {Arity::one, "A,B...", set, show};
}

struct LlamaCpp {
    using Engine = llama_cpp::Engine;
    static constexpr std::string_view name = "llama.cpp";

    Settings settings;
    Inputs inputs;
    std::optional<Sequences> slots;
    bool unified = false;
    bool on_one_gpu = false;
    std::uint32_t main_gpu = 0;

    Syntax syntax() {
        using Bearing = OtherFlags::Bearing;
        llama_cpp::Offload& offload = settings.offload;
        const auto set_slots = [this](const Value& value) {
            slots = value.text == "-1" ? std::nullopt : std::optional(Sequences{value.count()});
        };
        const auto set_margin = [this](const Value& value) {
            // With one card there is no list, so a comma groups digits.
            const bool listed = Machine(inputs).hardware.count() > 1;
            settings.margin = Bytes{0};
            for (const Value& margin : listed ? value.numbers(Commas::separate) : std::vector{value}) {
                settings.margin = std::max(settings.margin, 1_MiB * margin.count(zero_or_more));
            }
        };
        const auto set_projector = [this](const Value& value) {
            settings.projector = checked_value(load_projector_bytes(value.text));
        };
        const auto refuse_download = [](const Value& /*value*/) {
            throw InputError(
                "-hf: nothing is downloaded; give the file with -m, or a catalogue name with -m and --weights");
        };
        return {
            "kvsize llama.cpp -m MODEL",
            "What llama.cpp allocates. Paste llama-server's flags, long or short, and add --gpu. With --gpu and no "
            "-ngl, it "
            "finds the best offload.",
            {{{"-m", "--model"},
              "a GGUF file, config.json, folder or catalogue name",
              bind::text(inputs.model, "MODEL")},
             {{"-hf", "-hfr", "--hf-repo"},
              "refused, since nothing is downloaded",
              {Arity::one, "REPO", refuse_download}},
             inputs.gpu_flag(),
             inputs.ram_flag(),
             inputs.weights_flag("Q4_K_M, Q8_0...: the size before a download"),
             Flag{{"-c", "--ctx-size"},
                  "tokens over all slots; default: as trained, or what fits",
                  bind::count(settings.context, zero_or_more)}
                 .chosen_by_engine(),
             {{"-b", "--batch-size"}, "tokens in a batch", bind::count(settings.batch)},
             {{"-ub", "--ubatch-size"}, "tokens in a micro-batch", bind::count(settings.micro_batch)},
             {{"-np", "--parallel"}, "slots; default: 4, with a unified cache", {Arity::one, "N", set_slots}},
             {{"-kvu", "--kv-unified"}, "the slots share one cache", bind::sets(unified)},
             {{"-no-kvu", "--no-kv-unified"}, "each slot has its own cache", bind::sets(unified, false)},
             {{"--swa-full"}, "give window layers the whole context", bind::sets(settings.full_windows)},
             {{"-fa", "--flash-attn"}, "flash attention; auto counts as on", on_or_off(settings.flash_attention)},
             {{"-ctk", "--cache-type-k"}, "the type of the cached keys", cache_type(settings.keys)},
             {{"-ctv", "--cache-type-v"}, "the type of the cached values", cache_type(settings.values)},
             Flag{{"-ngl", "--gpu-layers", "--n-gpu-layers"}, "layers on the GPUs", gpu_layers(offload.gpu_layers)}
                 .chosen_by_engine(),
             Flag{{"--n-cpu-moe", "-ncmoe"},
                  "layers whose experts stay on the host",
                  bind::count(offload.cpu_moe, {0, llama_cpp::all_layers - 1})}
                 .chosen_by_engine(),
             {{"--cpu-moe", "-cmoe"},
              "keep all experts on the host",
              bind::sets(offload.cpu_moe, llama_cpp::all_layers)},
             Flag{{"-ts", "--tensor-split"}, "each GPU's share of the layers", tensor_split(offload)}
                 .chosen_by_engine(),
             {{"-sm", "--split-mode"},
              "layer, or none for one GPU",
              bind::choice(on_one_gpu, "MODE", {{"layer", false}, {"none", true}})},
             {{"-mg", "--main-gpu"}, "the GPU that -sm none uses", bind::count(main_gpu, {0, llama_cpp::max_gpus - 1})},
             {{"-nkvo", "--no-kv-offload"}, "keep the cache on the host", bind::sets(settings.offload_cache, false)},
             {{"-kvo", "--kv-offload"}, "keep the cache with its layers", bind::sets(settings.offload_cache)},
             {{"--no-mmap"}, "read the weights, and do not map them", bind::sets(settings.mmap, false)},
             {{"--mmap"}, "map the weights", bind::sets(settings.mmap)},
             {{"-lm", "--load-mode"},
              "how the weights are loaded",
              bind::choice(settings.mmap, "MODE",
                           {{"auto", true},
                            {"mmap", true},
                            {"mmap+mlock", true},
                            {"none", false},
                            {"mlock", false},
                            {"dio", false}})},
             {{"-mm", "--mmproj"}, "a multimodal projector", {Arity::one, "FILE", set_projector}},
             {{"--no-mmproj-offload"}, "keep the projector on the host", bind::sets(settings.offload_projector, false)},
             {{"--mmproj-offload"}, "keep the projector on the first GPU", bind::sets(settings.offload_projector)},
             {{"-fit", "--fit"}, "choose an unset context and placement to fit", on_or_off(settings.fit)},
             {{"-fitt", "--fit-target"},
              "the margin that --fit keeps on each GPU; default: 1024",
              {Arity::one, "MiB[,...]", set_margin}},
             inputs.family_flag(),
             inputs.json_flag()},
            "Examples:\n"
            "  kvsize llama.cpp -m model.gguf --gpu 12GB\n"
            "  kvsize llama.cpp -m qwen3-30b-a3b --weights Q4_K_M -c 32768 --gpu rtx-4080\n"
            "  kvsize llama.cpp -m model.gguf -c 16384 -ngl 99 -ts 3,1 -ctk q8_0 --port 8080",
            {{Bearing::none, Arity::none, llama_cpp_flags::switches},
             {Bearing::none, Arity::one, llama_cpp_flags::options},
             {Bearing::not_modelled, Arity::optional, llama_cpp_flags::not_modelled}}};
    }

    Source open(const Parsed& parsed, const Host& host) {
        if (slots) {  // the automatic count brings the unified cache with it
            settings.slots = *slots;
            settings.unified = unified;
        }
        if (on_one_gpu && Machine(inputs).hardware.count() > 1) settings.offload.devices.add(main_gpu);
        if (!inputs.model) throw InputError("name a model with -m");
        inputs.prefer_gguf = true;
        Source source = open_architecture(inputs, parsed, host);
        if (inputs.weights && source.checkpoint().format.kind == WeightFormat::Kind::packed) {
            throw InputError("--weights: llama.cpp loads GGUF mixes, such as Q4_K_M");
        }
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
            {"compute_bytes", "Compute buffers", a.compute, true},
            {"shortfall_bytes", "", subject.hardware.count() != 0 ? Figure::Number(a.shortfall) : Figure::Number()}};
        if (settings.projector != Bytes{0}) report.weights.complete = report.weights.known;
        if (!inputs.weights && report.weight_format != report.source.file.format) {
            report.notes.push_back(
                fmt::format("The weights are those of a {} GGUF; --weights Q4_K_M, say, sizes a quantized one.",
                            report.weight_format));
        }
        if (answer.settings.placed_by_fit)
            report.notes.push_back(
                fmt::format("--fit keeps a margin of {} free on each card (-fitt).", settings.margin));
    }
};

}  // namespace

Reply run_llama_cpp(const Words& words, const Host& host) { return run_engine<LlamaCpp>(words, host); }

}  // namespace calculator
