// Everything that llama-server allocates, and on which device.
#pragma once

#include <cstdint>

#include "kvsize/engines/llama_cpp/loader.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp {

// The sizes include a draft's, the adapters' and a projector's.
struct Allocation {
    const char* refusal = nullptr;  // why llama.cpp would not start; the sizes are then what it was asked for
    Tokens context{};               // after padding, over all slots
    Tokens slot_context{};
    Bytes kv{};
    Bytes state{};
    Bytes weights{};
    Bytes output{};
    Bytes compute{};  // an estimate
    Device host;
    Device gpus[max_gpus] = {};
    Bytes shortfall{};  // by which the GPUs together are over their memory
    Bytes on_disk{};    // the part of `weights` that is on no device, but read as it is needed

    constexpr bool starts() const { return refusal == nullptr; }
    constexpr bool fits() const { return starts() && shortfall == Bytes{0}; }
};

// What llama-server makes of a draft when no --spec-type is given.
constexpr Speculation::Method method_of(const ModelInfo& draft) {
    if (draft.is_family("dflash")) return Speculation::Method::dflash;
    return draft.gguf_draft_layers() != 0 ? Speculation::Method::mtp : Speculation::Method::none;
}

// A draft model that nothing uses, or whose vocabulary is not the target's, is freed as soon as it has loaded.
constexpr bool keeps_draft(const ModelInfo& target, const Settings& settings) {
    const Speculation& speculation = settings.speculation;
    const Checkpoint* draft = settings.draft.checkpoint;
    if (!speculation || draft == nullptr) return speculation.method == Speculation::Method::mtp;
    if (speculation.method != Speculation::Method::draft_model) return true;
    return detail::greater(target.vocab, draft->model.vocab) - detail::lesser(target.vocab, draft->model.vocab) <= 128;
}

namespace detail {

constexpr bool has_experts(const ModelView& model) {
    return model.any_layer([](const Layer& layer) { return layer.mixture.experts != 0; });
}

constexpr Error check_devices(const Devices& devices, const Gpus& gpus) {
    if (devices.count > max_gpus) return errors::more_than_16_gpus();
    for (std::uint32_t i = 0; i < devices.count; ++i) {
        if (devices.gpus[i] >= gpus.count) return errors::device_is_not_among_the_gpus();
    }
    return {};
}

constexpr Error check_placement(const ModelView& model, const Gpus& gpus, const Offload& offload) {
    if (const Error error = check(model)) return error;
    if (const Error error = check_support(model)) return error;
    for (const float share : offload.split) {
        if (!(share >= 0 && share < 1e30F)) return errors::tensor_split_must_not_be_negative();
    }
    for (std::uint64_t i = 0; i < offload.overrides.size; ++i) {
        const std::uint32_t device = offload.overrides.first[i].device;
        if (device != on_host && device >= gpus.count) return errors::device_is_not_among_the_gpus();
    }
    return check_devices(offload.devices, gpus);
}

// A model, its weights, and all that llama-server is told.
struct Launch {
    const ModelView& model;
    const Weights& weights;
    Settings settings;
    const Gpus& gpus;
    Offload offload;

    constexpr Error check() const {
        if (gpus.count > max_gpus) return errors::more_than_16_gpus();
        if (const Error error = check_placement(model, gpus, offload)) return error;
        if (const Error error = kvsize::check(model, weights)) return error;
        if (offload.overrides.size != 0 && offload.overrides.of_weights != weights.stored()) {
            return errors::weights_are_another_models();
        }
        const Draft& draft = settings.draft;
        if (settings.keys.empty() || settings.values.empty() || draft.keys.empty() || draft.values.empty()) {
            return errors::precision_must_not_be_empty();
        }
        if (any_zero(value_of(settings.batch), value_of(settings.micro_batch), value_of(settings.slots))) {
            return errors::setting_must_not_be_zero();
        }
        const Tokens context = settings.context != Tokens{0} ? settings.context : model.context;
        if (any_above(max_setting, value_of(context), value_of(settings.slots), value_of(settings.speculation.tokens),
                      value_of(settings.ngram_tokens))) {
            return errors::setting_is_past_the_limit();
        }
        if (const Error error = check_devices(settings.projector_device, gpus)) return error;
        if (draft.checkpoint == nullptr) return {};
        if (draft.checkpoint->weights == nullptr) return errors::model_describes_only_its_cache();
        if (const Error error = check_placement(draft.checkpoint->model, gpus, draft.offload)) return error;
        return kvsize::check(draft.checkpoint->model, *draft.checkpoint->weights);
    }
};

// Loads what llama-server loads, in its order.
class Server {
public:
    constexpr Server(const Launch& launch, bool may_pipeline)
        : launch_(launch), settings_(launch.settings), may_pipeline_(may_pipeline) {
        const Context context(launch.model, settings_);
        Loader target(context, launch.gpus, launch.offload, ledger_);
        slot_context_ = Tokens{context.cells};
        context_ = Tokens{context.cells * context.streams};
        refuse(target.refusal());
        if (!settings_.adapters.suit_the_model) refuse("an adapter is for another model");
        target.load(launch.weights, uses_mtp(), settings_.adapters.weights);
        const std::uint64_t drafted = greater(settings_.speculation.drafted(), value_of(settings_.ngram_tokens));
        add_context(target, context, settings_.embeddings ? context.micro_batch : context.slots * (1 + drafted));
        add_expert_cache(target.placement);
        add_draft(target);
        add_projector();
    }

    constexpr Allocation allocation() const {
        Allocation result;
        result.refusal = refusal_;
        result.context = context_;
        result.slot_context = slot_context_;
        result.kv = ledger_.kv;
        result.state = ledger_.state;
        result.on_disk = ledger_.on_disk;
        result.host = ledger_.devices[on_host];
        result.weights = result.host.weights + result.on_disk;
        result.output = result.host.output;
        result.compute = result.host.compute;
        for (std::uint32_t i = 0; i < launch_.gpus.count; ++i) {
            Device& gpu = result.gpus[i] = ledger_.devices[i];
            if (gpu.total() != Bytes{0}) gpu.runtime = runtime_on(launch_.gpus.makers[i]).at(settings_.bound);
            result.weights += gpu.weights;
            result.compute += gpu.compute;
            result.shortfall += gpu.total() + gpu.runtime - launch_.gpus.memory[i];
        }
        return result;
    }

    bool pipelined = false;

private:
    using Method = Speculation::Method;

    constexpr bool uses_mtp() const { return settings_.speculation.method == Method::mtp; }

    constexpr void refuse(const char* reason) {
        if (refusal_ == nullptr) refusal_ = reason;
    }

    constexpr void add_context(Loader& loader, const Context& context, std::uint64_t outputs) {
        refuse(context.refusal());
        const bool pipelines = may_pipeline_ && loader.pipelines();
        pipelined = pipelined || pipelines;
        loader.add_context(context, outputs, pipelines);
    }

    constexpr void add_expert_cache(const Placement& placement) {
        if (settings_.expert_cache == Bytes{0}) return;
        const bool experts = has_experts(launch_.model);
        if (!experts || placement.count == 0 || placement.by_tensor) {
            refuse("a cache of experts needs a model that has them, and GPUs that are split by layer");
        }
        constexpr Placement::Cut in_1024_parts{1024};
        placement.divide(settings_.expert_cache, in_1024_parts,
                         [this](std::uint32_t gpu, Bytes part) { ledger_.devices[gpu].compute += part; });
    }

    // The draft has as many cells as the target, and cache types and a placement of its own.
    constexpr void add_draft(Loader& target) {
        const Draft& draft = settings_.draft;
        const Method method = settings_.speculation.method;
        if (!keeps_draft(launch_.model, settings_)) return;
        Settings settings = settings_;
        settings.context = context_;
        settings.embeddings = false;
        settings.expert_cache = Bytes{0};
        settings.speculation = {};
        if (draft.micro_batch != Tokens{0}) settings.micro_batch = draft.micro_batch;
        // Gemma 4's assistant is a model of its own, whose layers all read the target's cache.
        const bool assistant = draft.checkpoint != nullptr && draft.checkpoint->model.layer(0).has(Trait::shared_cache);
        if (!assistant) {
            settings.keys = draft.keys;
            settings.values = draft.values;
        }
        const Part part = uses_mtp() && !assistant ? Part::draft_layers : Part::trunk;
        // A block draft samples all its positions in one pass.
        const std::uint64_t outputs =
            value_of(settings.slots) * (method == Method::dflash ? 1 + settings_.speculation.drafted() : 1);
        ledger_.devices[target.placement.device_of(target.placement.head)].compute += hidden_states(assistant);
        if (draft.checkpoint == nullptr) {
            add_context(target, Context(launch_.model, settings, part), outputs);
            return;
        }
        Offload offload = draft.offload;
        for (std::uint32_t i = 0; i < max_gpus; ++i) offload.split[i] = launch_.offload.split[i];
        offload.mode = offload.devices.count == 1 ? SplitMode::layer : launch_.offload.mode;
        if (!offload.devices.given) offload.devices = launch_.offload.devices;
        const Context trunk(draft.checkpoint->model, settings);
        Loader loader(trunk, launch_.gpus, offload, ledger_);
        refuse(loader.refusal());
        loader.lender = target.placement.device_of(launch_.model.depth() - 1);
        loader.load(*draft.checkpoint->weights, part == Part::draft_layers, nullptr);
        add_context(loader, Context(draft.checkpoint->model, settings, part), outputs);
    }

    // The target keeps the hidden states that a draft reads, beside its output head: a micro-batch of them while it
    // computes, and for DFlash and MTP layers a whole batch as well.
    constexpr Bytes hidden_states(bool assistant) const {
        const std::uint64_t batch = value_of(
            lesser(settings_.embeddings ? lesser(settings_.batch, settings_.micro_batch) : settings_.batch, context_));
        if (uses_mtp()) {
            const std::uint64_t streams = greater(launch_.model.hyper_streams, 1U);
            return assistant ? Bytes{0} : f32.bytes(launch_.model.hidden) * streams * batch;
        }
        if (!settings_.speculation.uses_head()) return Bytes{0};
        const std::uint64_t kept = settings_.speculation.method == Method::dflash ? batch : 0;
        return f32.bytes(settings_.draft.checkpoint->model.feature_width) *
               (lesser(batch, value_of(settings_.micro_batch)) + kept);
    }

    // A projector goes to one device, whatever -ngl and -ts say.
    constexpr void add_projector() {
        if (settings_.projector == Bytes{0}) return;
        const Devices& choice = settings_.projector_device.given ? settings_.projector_device : launch_.offload.devices;
        const bool on_gpu = settings_.offload_projector && (choice.given ? choice.count : launch_.gpus.count) != 0;
        Device& device = ledger_.devices[on_gpu ? choice.gpus[0] : on_host];
        device.weights += settings_.projector;
        device.compute += encoder_compute(settings_.encoder, settings_.flash_attention, settings_.bound);
    }

    const Launch& launch_;
    const Settings& settings_;
    bool may_pipeline_;
    Ledger ledger_;
    const char* refusal_ = nullptr;
    Tokens context_{};
    Tokens slot_context_{};
};

// Where the pipeline's buffers do not fit, llama.cpp tries again without it.
constexpr Allocation checked_allocate(const Launch& launch) {
    const Server server(launch, true);
    const Allocation first_try = server.allocation();
    const bool sized = launch.gpus.memory[0] != Bytes{0};
    return server.pipelined && sized && first_try.shortfall != Bytes{0} ? Server(launch, false).allocation()
                                                                        : first_try;
}

}  // namespace detail

// `weights` should be a GGUF file's, or those of a gguf::Mix. With no GPUs, everything is on the host. The settings are
// taken as they stand: fit() says what --fit would first make of them.
constexpr Result<Allocation> allocate(const ModelView& model, const Weights& weights, const Settings& settings = {},
                                      const Gpus& gpus = {}, const Offload& offload = {}) {
    const detail::Launch launch{model, weights, settings, gpus, offload};
    if (const Error error = launch.check()) return error;
    return detail::checked_allocate(launch);
}

}  // namespace llama_cpp
}  // namespace v0_2
}  // namespace kvsize
