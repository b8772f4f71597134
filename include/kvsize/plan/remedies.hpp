// Changes that make a question fit. Each one is tried before it is offered.
#pragma once

#include <cstdint>

#include "kvsize/plan/fleet.hpp"

namespace kvsize {
inline namespace v0_2 {

enum class RemedyKind : std::uint8_t {
    shorter_context,
    fewer_sequences,
    eight_bit_cache,
    other_utilization,
    other_utilization_and_context,  // only where neither is enough alone
    smaller_weights,
    smaller_weights_and_cache,    // an 8-bit one, only where neither is enough alone
    smaller_weights_and_context,  // only where neither is enough alone
    other_offload,
    other_split,
    more_gpus,
    replicas,  // the settings are those of one replica of the answer's fleet
};

template <class Engine>
struct Remedy {
    RemedyKind kind = RemedyKind::shorter_context;
    typename Engine::Settings settings{};  // in place of those that were asked
    std::uint32_t gpus = 0;                // of the subject's kind, if it takes more than the subject has
    Conversion checkpoint;                 // if it takes a checkpoint in another format
    Bytes weights{};                       // their size, if they are smaller
};

template <class Engine>
class Remedies {
public:
    constexpr const Remedy<Engine>* begin() const { return remedies_; }
    constexpr const Remedy<Engine>* end() const { return remedies_ + size_; }
    constexpr std::uint32_t size() const { return size_; }

    constexpr Remedy<Engine>& add(RemedyKind kind, const typename Engine::Settings& settings) {
        Remedy<Engine>& remedy = remedies_[size_++];
        remedy.kind = kind;
        remedy.settings = settings;
        return remedy;
    }

private:
    Remedy<Engine> remedies_[8] = {};  // one of each kind, less those that exclude each other
    std::uint32_t size_ = 0;
};

namespace detail {

template <class Engine>
class RemedySearch {
    using Settings = typename Engine::Settings;

public:
    // `loaded` is `subject` with its weights as the engine holds them.
    constexpr RemedySearch(const Subject& subject, const Subject& loaded, const Settings& asked,
                           const Footprint& footprint, Remedies<Engine>& found)
        : subject_(subject), loaded_(loaded), asked_(asked), footprint_(footprint), found_(found) {}

    constexpr void run(const Fleet& fleet) {
        Settings shorter = asked_;
        const bool shortens = shorten(loaded_, shorter);
        if (shortens) found_.add(RemedyKind::shorter_context, shorter);
        try_fewer_sequences();
        const bool by_cache = offer(RemedyKind::eight_bit_cache, Change(Change::Kind::eight_bit_cache));
        if (!try_utilization(false) && !shortens && footprint_.pooled) try_utilization(true);
        if (!try_smaller_weights(RemedyKind::smaller_weights)) {
            if (!by_cache) try_smaller_weights(RemedyKind::smaller_weights_and_cache);
            if (!shortens) try_smaller_weights(RemedyKind::smaller_weights_and_context);
        }
        try_offload();
        for (const Reach reach : reaches) {
            // For many users, replicas are better than one split that is large enough for them all.
            if (fleet.replicas > 1 && reach != Reach::tensor_group) break;
            if (any_split<Engine>(loaded_, reach, [&](const Parallelism& split) { return try_split(split); })) break;
        }
        if (fleet.replicas > 1) offer_replicas(fleet);
    }

private:
    constexpr bool offer(RemedyKind kind, const Change& change) {
        Settings trial = asked_;
        const bool works = Engine::apply(change, trial) && try_settings<Engine>(loaded_, trial).serves();
        if (works) found_.add(kind, trial);
        return works;
    }

    // A figure that holds at the high end of the estimates if there is one, since advice should not be a gamble.
    template <class Count>
    static constexpr Count safe_limit(const Subject& subject, const Settings& settings, Count most, Count least) {
        const Count safe = find_limit<Engine>(subject, settings, least, most, Bound::high).value;
        const Count likely = find_limit<Engine>(subject, settings, least, most).value;
        return safe >= least ? lesser(safe, likely) : likely;
    }

    // Nobody wants a context of a few dozen tokens, or one that is not a round number.
    constexpr bool shorten(const Subject& subject, Settings& settings) const {
        const Tokens least{lesser<std::uint64_t>(2048, divide_up(value_of(footprint_.context), 2))};
        const Tokens longest = safe_limit(subject, settings, footprint_.context, least);
        if (longest < least || longest == footprint_.context) return false;
        const std::uint64_t step = longest >= Tokens{2048} ? 256 : 1;
        return Engine::apply(Change(Tokens{value_of(longest) / step * step}), settings);
    }

    constexpr void try_fewer_sequences() {
        // A pool's engine may need room for as many sequences as it is allowed to run, whatever their length.
        const Sequences most = footprint_.pooled ? Sequences{1024} : footprint_.sequences;
        const Sequences fewer = safe_limit(loaded_, asked_, most, Sequences{1});
        if (fewer != Sequences{0}) offer(RemedyKind::fewer_sequences, Change(fewer));
    }

    constexpr bool try_utilization(bool with_context) {
        constexpr double utilizations[] = {0.95, 0.9, 0.85, 0.8};
        for (const double share : utilizations) {
            if (!with_context && offer(RemedyKind::other_utilization, Change(share))) return true;
            Settings trial = asked_;
            if (with_context && Engine::apply(Change(share), trial) && shorten(loaded_, trial) &&
                try_settings<Engine>(loaded_, trial, Bound::high).serves()) {
                found_.add(RemedyKind::other_utilization_and_context, trial);
                return true;
            }
        }
        return false;
    }

    constexpr bool try_smaller_weights(RemedyKind kind) {
        if (loaded_.target.weights == nullptr) return false;
        const auto attempt = [&](const WeightFormat& format) { return try_format(format, kind); };
        // A Mac has no kernels for FP8 or AWQ.
        if (loaded_.target.format.kind != WeightFormat::Kind::mix && loaded_.hardware.gpu().maker != Maker::apple) {
            return attempt(packings::fp8_tensor) || attempt(awq());
        }
        // With the context cut as well, more bits would buy little of it.
        const bool with_context = kind == RemedyKind::smaller_weights_and_context;
        if (!with_context && (attempt(gguf::q8_0) || attempt(gguf::q6_k) || attempt(gguf::q5_k_m))) return true;
        return attempt(gguf::q4_k_m) || attempt(gguf::q3_k_m);
    }

    constexpr bool try_format(const WeightFormat& format, RemedyKind kind) {
        const Checkpoint& given = subject_.target;
        if (given.model.has(Trait::cache_only) && given.tensors.size == 0) return false;
        Settings trial = asked_;
        const bool with_cache = kind == RemedyKind::smaller_weights_and_cache;
        if (with_cache && !Engine::apply(Change(Change::Kind::eight_bit_cache), trial)) return false;
        const bool on_loading = !given.quantized() && Engine::apply(Change(format), trial);
        bool works = false;
        const auto attempt = [&](const Subject& smaller) {
            const Bytes size = smaller.target.weights->loaded();
            if (size >= loaded_.target.weights->loaded()) return Error{};
            works = kind == RemedyKind::smaller_weights_and_context ? shorten(smaller, trial)
                                                                    : try_settings<Engine>(smaller, trial).serves();
            if (!works) return Error{};
            Remedy<Engine>& remedy = found_.add(kind, trial);
            if (!on_loading) remedy.checkpoint = Conversion(format);
            remedy.weights = size;
            return Error{};
        };
        static_cast<void>(on_loading ? as_loaded<Engine>(subject_, trial, attempt)
                                     : with_weights(subject_, format, attempt));
        return works;
    }

    // The placement is spelt out, so that it can be launched as it stands.
    constexpr void try_offload() {
        Settings trial = asked_;
        if (!Engine::apply(Change(Change::Kind::offload), trial)) return;
        const Result<Settings> placed = Engine::resolve(loaded_, trial);
        if (placed && try_resolved<Engine>(loaded_, *placed, Bound::centre).serves()) {
            found_.add(RemedyKind::other_offload, *placed);
        }
    }

    constexpr bool try_split(const Parallelism& split) {
        Settings trial = asked_;
        const Subject larger = with_gpus_for<Engine>(loaded_, split);
        if (!Engine::apply(Change(split), trial) || !try_settings<Engine>(larger, trial).serves()) return false;
        const bool more = split.ranks() > footprint_.gpu_count();
        note_gpus(found_.add(more ? RemedyKind::more_gpus : RemedyKind::other_split, trial), larger);
        return true;
    }

    constexpr void offer_replicas(const Fleet& fleet) {
        Settings replica = asked_;
        if (fleet.split != footprint_.split) Engine::apply(Change(fleet.split), replica);
        Engine::apply(Change(fleet.sequences), replica);
        note_gpus(found_.add(RemedyKind::replicas, replica), with_gpus_for<Engine>(loaded_, fleet.split));
    }

    constexpr void note_gpus(Remedy<Engine>& remedy, const Subject& larger) const {
        if (larger.hardware.count() != loaded_.hardware.count()) remedy.gpus = larger.hardware.count();
    }

    const Subject& subject_;
    const Subject& loaded_;
    const Settings& asked_;
    const Footprint& footprint_;
    Remedies<Engine>& found_;
};

}  // namespace detail

}  // namespace v0_2
}  // namespace kvsize
