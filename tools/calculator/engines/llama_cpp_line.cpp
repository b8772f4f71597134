// llama-server's flags and variables that bear on memory.
#include "engines/llama_cpp_line.hpp"

#include "engines/llama_cpp_bindings.hpp"
#include "engines/llama_cpp_flags.hpp"

namespace calculator {
namespace {

using namespace llama_cpp_flags;

Flags context_flags(LlamaLine& line) {
    llama_cpp::Engine::Settings& s = line.settings;
    const auto note_context = [&line](const Value& value) {
        if (line.settings.context == Tokens{0}) line.settings.least_fitted_context = any_length;
        const std::string digits = value.text.substr(0, value.text.find_first_not_of("0123456789"));
        if (digits == value.text) return;
        line.inputs.notes.push_back(fmt::format("llama.cpp itself reads -c {} as {}: launch it with -c {}.",
                                                safe_text(value.text), digits, value_of(line.settings.context)));
    };
    const auto set_slots = [&line](const Value& value) {
        line.slots = value.text == "-1" ? std::nullopt : std::optional(Sequences{value.count()});
    };
    const auto note_forced = [&s](const Value& value) {
        s.force_flash_attention = value.text != "auto" && value.text != "-1";
    };
    const auto set_pooling = [&s](const Value& value) { s.embeddings = s.embeddings || value.text != "none"; };
    return {
        flag({"-c", "--ctx-size"}, "LLAMA_ARG_CTX_SIZE", "tokens over all slots; default: as trained, or what fits",
             bind::and_then(bind::count(s.context, zero_or_more), note_context))
            .chosen_by_engine(),
        flag({"-b", "--batch-size"}, "LLAMA_ARG_BATCH", "tokens in a batch", bind::count(s.batch)),
        flag({"-ub", "--ubatch-size"}, "LLAMA_ARG_UBATCH", "tokens in a micro-batch", bind::count(s.micro_batch)),
        flag({"-np", "--parallel"}, "LLAMA_ARG_N_PARALLEL", "slots; default: 4, with a unified cache",
             action("N", set_slots)),
        flag({"-kvu", "--kv-unified"}, "LLAMA_ARG_KV_UNIFIED", "the slots share one cache", bind::sets(line.unified)),
        flag({"-no-kvu", "--no-kv-unified"}, "LLAMA_ARG_NO_KV_UNIFIED", "each slot has its own cache",
             bind::sets(line.unified, false)),
        flag({"--kv-unified-per-slot"}, "LLAMA_ARG_KV_UNIFIED_PER_SLOT", "with no -c, tokens for each slot",
             bind::count(line.slot_limit, zero_or_more)),
        flag({"--swa-full"}, "LLAMA_ARG_SWA_FULL", "give window layers the whole context", bind::sets(s.full_windows)),
        flag({"-fa", "--flash-attn"}, "LLAMA_ARG_FLASH_ATTN", "flash attention; auto: if the GPUs have the kernel",
             bind::and_then(on_or_off(s.flash_attention), note_forced)),
        flag({"-ctk", "--cache-type-k"}, "LLAMA_ARG_CACHE_TYPE_K", "the type of the cached keys", cache_type(s.keys)),
        flag({"-ctv", "--cache-type-v"}, "LLAMA_ARG_CACHE_TYPE_V", "the type of the cached values",
             cache_type(s.values)),
        flag({"--embedding", "--embeddings"}, "LLAMA_ARG_EMBEDDINGS", "every token of a batch is an output",
             bind::sets(s.embeddings)),
        flag({"--rerank", "--reranking"}, "LLAMA_ARG_RERANKING", "likewise", bind::sets(s.embeddings)),
        flag({"--pooling"}, "LLAMA_ARG_POOLING", "likewise, unless it is none", action("TYPE", set_pooling)),
        flag({"-ctxcp", "--ctx-checkpoints", "--swa-checkpoints"}, "LLAMA_ARG_CTX_CHECKPOINTS",
             "checkpoints that a slot keeps on the host; default: 32", bind::count(s.checkpoints, zero_or_more)),
        flag({"-cram", "--cache-ram"}, "LLAMA_ARG_CACHE_RAM", "the prompt cache on the host; default: 8192",
             mebibytes(s.prompt_cache)),
    };
}

Flags placement_flags(LlamaLine& line) {
    using llama_cpp::Lazy;
    using llama_cpp::SplitMode;
    llama_cpp::Engine::Settings& s = line.settings;
    const auto set_mode = [&line](const Value& value) {
        bind::choice(line.settings.offload.mode, "",
                     {{"layer", SplitMode::layer},
                      {"none", SplitMode::layer},
                      {"tensor", SplitMode::tensor},
                      {"row", SplitMode::row}})
            .set(value);
        line.on_one_gpu = lower_case(value.text) == "none";
    };
    const auto move_feed_forward = [&line](const Value& value) {
        line.place.moves.push_back({Move::Kind::feed_forward, static_cast<std::uint32_t>(value.count(of_layers))});
    };
    const auto note_paging = [&line](const Value& /*value*/) {
        line.inputs.notes.emplace_back(
            "CUDA will page what is over a card's memory to the host, slowly, rather than fail.");
    };
    return {
        flag({"-ngl", "--gpu-layers", "--n-gpu-layers"}, "LLAMA_ARG_N_GPU_LAYERS", "layers on the GPUs",
             gpu_layers(s.offload.gpu_layers))
            .chosen_by_engine(),
        flag({"--n-cpu-moe", "-ncmoe"}, "LLAMA_ARG_N_CPU_MOE", "layers whose experts stay on the host",
             host_experts(s.offload, line.place))
            .chosen_by_engine(),
        flag({"--cpu-moe", "-cmoe"}, "LLAMA_ARG_CPU_MOE", "keep all experts on the host",
             all_host_experts(s.offload, line.place)),
        flag({"-ncffn", "--n-cpu-ffn"}, "LLAMA_ARG_N_CPU_FFN",
             "layers whose dense feed-forward block stays on the host",
             moving(s.offload, action("N", move_feed_forward))),
        flag({"-ot", "--override-tensor"}, "LLAMA_ARG_OVERRIDE_TENSOR", "put the tensors that match on CPU, CUDA0...",
             moving(s.offload, patterns(line.place))),
        flag({"--moe-cache-mib"}, "LLAMA_ARG_MOE_CACHE_MIB", "a cache on the GPUs for the host's experts",
             mebibytes(s.expert_cache)),
        flag({"-ts", "--tensor-split"}, "LLAMA_ARG_TENSOR_SPLIT", "each GPU's share", tensor_split(s.offload))
            .chosen_by_engine(),
        flag({"-sm", "--split-mode"}, "LLAMA_ARG_SPLIT_MODE", "layer, tensor, row, or none for one GPU",
             action("MODE", set_mode)),
        flag({"-mg", "--main-gpu"}, "LLAMA_ARG_MAIN_GPU", "the GPU that -sm none uses",
             bind::count(line.main_gpu, {0, llama_cpp::max_gpus - 1})),
        flag({"-dev", "--device"}, "LLAMA_ARG_DEVICE", "the GPUs to use, such as CUDA1,CUDA0, or none",
             kept(line.place.devices, "LIST")),
        flag({}, "CUDA_VISIBLE_DEVICES", "which of --gpu's cards can be seen", kept(line.visible_gpus, "LIST")),
        flag({}, "HIP_VISIBLE_DEVICES", "likewise", kept(line.visible_gpus, "LIST")),
        flag({}, "GGML_VK_VISIBLE_DEVICES", "likewise", kept(line.visible_gpus, "LIST")),
        flag({}, "GGML_CUDA_ENABLE_UNIFIED_MEMORY", "noted; the verdict is still on the cards' own memory",
             action("1", note_paging)),
        flag({"-kvo", "--kv-offload"}, "LLAMA_ARG_KV_OFFLOAD", "keep the cache with its layers",
             bind::sets(s.offload_cache)),
        flag({"-nkvo", "--no-kv-offload"}, "LLAMA_ARG_NO_KV_OFFLOAD", "keep the cache on the host",
             bind::sets(s.offload_cache, false)),
        flag({"--op-offload"}, "", "a GPU runs large batches through the host's weights",
             bind::sets(s.offload_operations)),
        flag({"--no-op-offload"}, "", "the processor does", bind::sets(s.offload_operations, false)),
        flag({"-lzm", "--lazy-mode"}, "LLAMA_ARG_LAZY_MODE", "leave per-layer embeddings on disk; auto: above 4 GiB",
             bind::choice(s.lazy, "on|off|auto",
                          {{"auto", Lazy::above_4_gib}, {"on", Lazy::always}, {"off", Lazy::never}})),
        flag({"-fit", "--fit"}, "LLAMA_ARG_FIT", "choose an unset context and placement to fit", on_or_off(s.fit)),
        flag({"-fitt", "--fit-target"}, "LLAMA_ARG_FIT_TARGET",
             "the margin that --fit keeps on each GPU; default: 1024", kept(line.margins, "MiB[,...]")),
        flag({"-fitc", "--fit-ctx"}, "LLAMA_ARG_FIT_CTX", "the shortest context that --fit chooses; default: 4096",
             bind::count(s.least_fitted_context, zero_or_more)),
        flag({}, "LLAMA_ARG_RPC", "refused", refused()),
        flag({}, "LLAMA_ARG_SHARD", "refused", refused()),
    };
}

Flags speculation_flags(LlamaLine& line) {
    llama_cpp::Draft& draft = line.settings.draft;
    const auto add_types = [&line](const Value& value) {
        for (const std::string& type : split(value.text, ',')) line.speculation_types.push_back(value.part(type));
    };
    const auto add_default = [&line](const Value& value) { line.speculation_types.push_back(value.part("ngram-mod")); };
    const auto reject = [&line](const char* reason) {
        return [&line, reason](const Value& /*value*/) { line.settings.rejection = reason; };
    };
    return {
        flag({"--spec-type"}, "LLAMA_ARG_SPEC_TYPE",
             "draft-mtp, draft-simple, draft-eagle3, draft-dflash, ngram-mod...", action("TYPE,...", add_types)),
        flag({"--spec-default"}, "", "--spec-type ngram-mod", {Arity::none, "", add_default}),
        flag({"--spec-draft-n-max"}, "LLAMA_ARG_SPEC_DRAFT_N_MAX", "tokens in a draft; default: 3",
             bind::count(line.draft_tokens, zero_or_more)),
        flag({"-md", "--model-draft", "--spec-draft-model"}, "LLAMA_ARG_SPEC_DRAFT_MODEL", "a draft model",
             bind::text(line.draft, "MODEL")),
        flag({"-hfd", "-hfrd", "--hf-repo-draft", "--spec-draft-hf"}, "LLAMA_ARG_SPEC_DRAFT_HF_REPO", "one on the hub",
             action("OWNER/NAME[:TAG]", [&line](const Value& value) { line.draft = "hf://" + value.text; })),
        flag({"-ctkd", "--cache-type-k-draft", "--spec-draft-type-k"}, "LLAMA_ARG_SPEC_DRAFT_CACHE_TYPE_K",
             "-ctk for the draft", cache_type(draft.keys)),
        flag({"-ctvd", "--cache-type-v-draft", "--spec-draft-type-v"}, "LLAMA_ARG_SPEC_DRAFT_CACHE_TYPE_V",
             "-ctv for the draft", cache_type(draft.values)),
        flag({"--spec-draft-n-ubatch"}, "LLAMA_ARG_SPEC_DRAFT_N_UBATCH", "-ub for the draft",
             bind::count(draft.micro_batch, zero_or_more)),
        flag({"-ngld", "--gpu-layers-draft", "--n-gpu-layers-draft", "--spec-draft-ngl"},
             "LLAMA_ARG_N_GPU_LAYERS_DRAFT", "-ngl for the draft", gpu_layers(draft.offload.gpu_layers)),
        flag({"-ncmoed", "--n-cpu-moe-draft", "--spec-draft-n-cpu-moe", "--spec-draft-ncmoe"},
             "LLAMA_ARG_SPEC_DRAFT_N_CPU_MOE", "--n-cpu-moe for the draft",
             host_experts(draft.offload, line.draft_place)),
        flag({"-cmoed", "--cpu-moe-draft", "--spec-draft-cpu-moe"}, "LLAMA_ARG_SPEC_DRAFT_CPU_MOE",
             "--cpu-moe for the draft", all_host_experts(draft.offload, line.draft_place)),
        flag({"-otd", "--override-tensor-draft", "--spec-draft-override-tensor"}, "", "-ot for the draft",
             patterns(line.draft_place)),
        flag({"-devd", "--device-draft", "--spec-draft-device"}, "", "-dev for the draft",
             kept(line.draft_place.devices, "LIST")),
        flag({"--spec-ngram-mod-n-max"}, "", "tokens in ngram-mod's draft", bind::count(line.ngrams.mod, zero_or_more)),
        flag({"--spec-ngram-simple-size-m"}, "", "tokens in ngram-simple's", bind::count(line.ngrams.simple)),
        flag({"--spec-ngram-map-k-size-m"}, "", "tokens in ngram-map-k's", bind::count(line.ngrams.map_k)),
        flag({"--spec-ngram-map-k4v-size-m"}, "", "tokens in ngram-map-k4v's", bind::count(line.ngrams.map_k4v)),
        flag({"--draft-max", "--draft", "--draft-n"}, "LLAMA_ARG_DRAFT_MAX", "stops today's llama-server",
             bind::and_then(bind::count(line.draft_tokens, zero_or_more),
                            reject("--draft-max is now --spec-draft-n-max"))),
        flag({"-cd", "--ctx-size-draft"}, "", "likewise",
             action("N", reject("-cd is gone, and a draft has the target's context"))),
    };
}

Flags companion_flags(LlamaLine& line) {
    llama_cpp::Engine::Settings& s = line.settings;
    const auto add_adapters = [&line](const Value& value) {
        for (const std::string& path : split(value.text, ',')) line.adapters.push_back(path);
    };
    const auto add_scaled_adapters = [&line](const Value& value) {
        for (const std::string& item : split(value.text, ',')) line.adapters.push_back(item.substr(0, item.rfind(':')));
    };
    const auto override_keys = [&line](const Value& value) {
        for (const std::string& item : split(value.text, ',')) {
            const std::string key = item.substr(0, item.find('='));
            if (ends_with(key, ".context_length")) {
                line.trained_context = Tokens{value.part(item.substr(item.rfind(':') + 1)).count()};
            } else if (!starts_with(key, "tokenizer.") && key.find(".rope.") == std::string::npos) {
                value.part(key).refuse("is a key whose effect on memory kvsize does not model");
            }
        }
    };
    return {
        flag({"-mm", "--mmproj"}, "LLAMA_ARG_MMPROJ", "a multimodal projector", bind::text(line.projector, "FILE")),
        flag({"--mmproj-auto"}, "LLAMA_ARG_MMPROJ_AUTO", "-hf brings its projector",
             bind::sets(line.inputs.finds_projector)),
        flag({"--no-mmproj", "--no-mmproj-auto"}, "LLAMA_ARG_NO_MMPROJ_AUTO", "it does not",
             bind::sets(line.inputs.finds_projector, false)),
        flag({"--mmproj-offload"}, "LLAMA_ARG_MMPROJ_OFFLOAD", "keep the projector on a GPU",
             bind::sets(s.offload_projector)),
        flag({"--no-mmproj-offload"}, "LLAMA_ARG_NO_MMPROJ_OFFLOAD", "keep it on the host",
             bind::sets(s.offload_projector, false)),
        flag({"-mmdev", "--mmproj-device"}, "MTMD_BACKEND_DEVICE", "its GPU", kept(line.projector_device, "DEVICE")),
        flag({"--image-max-tokens"}, "LLAMA_ARG_IMAGE_MAX_TOKENS", "tokens in the largest image",
             bind::count(line.most_image_tokens)),
        flag({"--lora"}, "", "LoRA adapters", action("FILE,...", add_adapters)),
        flag({"--lora-scaled"}, "", "likewise; the scale saves nothing", action("FILE:X,...", add_scaled_adapters)),
        flag({"--override-kv"}, "", "only the trained context, RoPE and the tokenizer",
             action("KEY=TYPE:VALUE,...", override_keys)),
    };
}

}  // namespace

Speculation LlamaLine::speculation_named(const Value& type) const {
    using Method = Speculation::Method;
    const std::pair<std::string_view, Tokens> ngram_methods[] = {{"ngram-simple", ngrams.simple},
                                                                 {"ngram-map-k", ngrams.map_k},
                                                                 {"ngram-map-k4v", ngrams.map_k4v},
                                                                 {"ngram-mod", ngrams.mod},
                                                                 {"ngram-cache", Tokens{8}}};
    for (const auto& [name, tokens] : ngram_methods) {
        if (type.text == name) return {Method::ngram, tokens};
    }
    Method method = Method::none;
    bind::choice(method, "",
                 {{"none", Method::none},
                  {"draft-simple", Method::draft_model},
                  {"draft-mtp", Method::mtp},
                  {"mtp", Method::mtp},
                  {"draft-eagle3", Method::eagle},
                  {"draft-dflash", Method::dflash},
                  {"draft-dflash2", Method::dflash},
                  {"draft-dspark", Method::dflash},
                  {"draft-lilicorr", Method::dflash},
                  {"ngram-mod", Method::ngram}})
        .set(type);
    return {method, draft_tokens};
}

Syntax LlamaLine::syntax() {
    using Bearing = OtherFlags::Bearing;
    Flags flags = {flag({"-m", "--model"}, "LLAMA_ARG_MODEL", "a GGUF file, config.json, folder or catalogue name",
                        bind::text(inputs.model, "MODEL")),
                   flag({"-hf", "-hfr", "--hf-repo"}, "LLAMA_ARG_HF_REPO", "a GGUF on the hub",
                        bind::text(inputs.hub_model, "OWNER/NAME[:TAG]")),
                   flag({"-hff", "--hf-file"}, "LLAMA_ARG_HF_FILE", "its file", bind::text(inputs.hub_file, "FILE")),
                   flag({"-mu", "--model-url"}, "LLAMA_ARG_MODEL_URL", "a GGUF at a URL",
                        action("URL", [this](const Value& value) { inputs.model = value.text; })),
                   inputs.gpu_flag(),
                   inputs.ram_flag(),
                   inputs.weights_flag("Q4_K_M, Q8_0...: the size before a download"),
                   inputs.family_flag(),
                   inputs.json_flag()};
    for (const auto group : {context_flags, placement_flags, speculation_flags, companion_flags}) {
        for (Flag& row : group(*this)) flags.push_back(std::move(row));
    }
    return {"kvsize llama.cpp -m MODEL",
            "What llama.cpp allocates. Paste llama-server's flags, long or short, and add --gpu. With --gpu and no "
            "-ngl, it finds the best offload.",
            std::move(flags),
            "Examples:\n"
            "  kvsize llama.cpp -m model.gguf --gpu 12GB\n"
            "  kvsize llama.cpp -m qwen3-30b-a3b --weights Q4_K_M -c 32768 --gpu rtx-4080\n"
            "  kvsize llama-server -m model.gguf -c 16384 -ngl 99 -ts 3,1 --port 8080",
            {{Bearing::none, Arity::none, llama_cpp_flags::switches},
             {Bearing::none, Arity::one, llama_cpp_flags::options},
             {Bearing::none, Arity::two, llama_cpp_flags::pairs},
             {Bearing::none, Arity::optional, llama_cpp_flags::once_switches},
             {Bearing::not_modelled, Arity::optional, llama_cpp_flags::not_modelled}}};
}

}  // namespace calculator
