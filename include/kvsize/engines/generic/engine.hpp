// No engine in particular: the generic layout, and a reserve that follows the workload.
#pragma once

#include <cstdint>

#include "kvsize/engines/contract.hpp"
#include "kvsize/engines/generic/capacity.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace generic {

// The deployment's devices and GPU come from the subject's hardware.
struct Settings {
    Tokens context{};  // 0: the trained one
    Sequences sequences{1};
    Workload lengths{};  // if there are any, they take the place of those two
    Tokens shared_prefix{};
    Deployment deployment{};
    double utilization = 0;  // 0: the default, or all of a Mac's working set, which is a share already
    bool spread = true;      // a split of one rank grows to use every GPU

    constexpr bool has_lengths() const { return lengths.begin() != lengths.end(); }
    constexpr Workload workload() const {
        Workload all = has_lengths() ? lengths : Workload(context, sequences);
        return all.share_prefix(shared_prefix);
    }
};

struct Engine {
    using Settings = generic::Settings;
    using Details = Plan;
    static constexpr bool tensor_parallel = true;

    static constexpr Conversion conversion(const Checkpoint& /*checkpoint*/, const Settings& /*settings*/) {
        return {};
    }

    static constexpr Result<Settings> resolve(const Subject& subject, Settings settings) {
        const Hardware& hardware = subject.hardware;
        Deployment& deployment = settings.deployment;
        Parallelism& split = deployment.split;
        if (settings.context == Tokens{0}) settings.context = subject.target.model.default_context();
        // Cards that are listed one by one may differ, and then they are no tensor group.
        if (settings.spread && split.ranks() == 1 && hardware.listed_one_by_one()) {
            split.pipeline = hardware.count();
            deployment.layers_follow_memory = !hardware.alike();
        }
        if (settings.spread) detail::spread(split, subject);

        deployment.gpu = hardware.smallest(split.ranks());
        deployment.device_count = 0;
        const std::uint64_t devices = hardware.count() == 0 ? 0 : hardware.alike() ? 1 : split.ranks();
        for (std::uint32_t rank = 0; rank < detail::lesser<std::uint64_t>(devices, hardware.count()); ++rank) {
            const Gpu& gpu = hardware.gpu(rank);
            const double usual = gpu.maker == Maker::apple ? 1 : default_utilization;
            const Result<Bytes> share =
                usable_memory(gpu.memory, settings.utilization > 0 ? settings.utilization : usual);
            if (!share) return share.error();
            deployment.add_device(detail::lesser(*share, gpu.free_when_idle()));
        }
        return settings;
    }

    static constexpr Result<Plan> allocate(const Subject& subject, const Settings& settings, Bound bound) {
        Deployment deployment = settings.deployment;
        deployment.bound = bound;
        return detail::place(subject.target.model, detail::weights_or_none(subject.target), settings.workload(),
                             deployment);
    }

    static constexpr Footprint footprint(const Subject& subject, const Settings& settings, const Plan& placed) {
        const Deployment& deployment = settings.deployment;
        const Workload workload = settings.workload();
        Footprint result;
        result.weights = detail::weights_or_none(subject.target).loaded();
        result.kv = placed.kv;
        result.state = placed.state;
        result.split = deployment.split;
        result.context = workload.longest();
        result.sequences = workload.uniform() ? workload.sequences() : Sequences{0};
        if (subject.target.model.context != Tokens{0}) result.context_limit = subject.target.model.context;

        const bool on_host = subject.hardware.count() == 0 && subject.hardware.ram != Bytes{0};
        if (on_host) {
            result.host = {result.weights, placed.kv + placed.state, placed.stages[0].reserve};
            return result;
        }
        const std::uint32_t alike = deployment.device_count > 1 ? 1 : deployment.split.tensor;
        for (std::uint32_t rank = 0; rank < deployment.split.ranks(); rank += alike) {
            const Stage& stage = placed.stages[rank / deployment.split.tensor];
            DeviceUse use{stage.weights, stage.cache, stage.reserve};
            use.count = alike;
            if (deployment.device_count != 0) use.limit_to(deployment.devices[deployment.device_count > 1 ? rank : 0]);
            result.add_gpus(use);
        }
        return result;
    }

    static constexpr bool apply(const Change& change, Settings& settings) {
        CachePrecision& precision = settings.deployment.precision;
        switch (change.kind) {
            case Change::Kind::context:
            case Change::Kind::sequences:
                if (!settings.workload().uniform()) return false;
                settings.context = settings.workload().longest();
                settings.sequences = settings.workload().sequences();
                settings.lengths = {};
                if (change.kind == Change::Kind::sequences) settings.sequences = change.sequences;
                if (change.kind == Change::Kind::context) {
                    settings.context = detail::greater(change.context, settings.shared_prefix);
                }
                return true;
            case Change::Kind::eight_bit_cache: precision.keys = precision.values = fp8; return true;
            case Change::Kind::split:
                settings.spread = false;
                settings.deployment.split = change.split;
                return true;
            default: return false;
        }
    }
};

// For resolved settings: the fewest of the subject's smallest GPU that hold the bytes, whatever the latency would be.
constexpr Result<Parallelism> fewest_gpus(const Subject& subject, const Settings& settings) {
    Deployment deployment = settings.deployment;
    for (std::uint32_t i = 1; i < deployment.device_count; ++i) {
        deployment.devices[0] = detail::lesser(deployment.devices[0], deployment.devices[i]);
    }
    return fewest_gpus(subject.target.model, detail::weights_or_none(subject.target), settings.workload(), deployment);
}

}  // namespace generic
}  // namespace v0_2
}  // namespace kvsize
