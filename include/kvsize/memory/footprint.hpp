// What an engine takes on each device, in the same shape for every engine.
#pragma once

#include <cstdint>

#include "kvsize/memory/parallelism.hpp"

namespace kvsize {
inline namespace v0_2 {

// One device, or `count` neighbours that hold the same.
struct DeviceUse {
    Bytes weights{};
    Bytes cache{};
    Bytes reserve{};  // all the rest, which is mostly an estimate
    Bytes usable{};
    bool bounded = false;  // whether `usable` is known
    std::uint32_t count = 1;

    constexpr Bytes need() const { return weights + cache + reserve; }
    constexpr Bytes over() const { return bounded ? need() - usable : Bytes{0}; }

    constexpr DeviceUse& limit_to(Bytes size) {
        usable = bounded ? detail::lesser(usable, size) : size;
        bounded = true;
        return *this;
    }
};

// A length that no rule and no memory limits.
inline constexpr Tokens any_length{detail::unlimited};

class Footprint {
public:
    const char* refusal = nullptr;  // why the engine would not start; the sizes are then what it was asked for
    Bytes weights{};                // as loaded: shards count once, and copies that the engine makes count again
    Bytes kv{};                     // over all sequences and devices
    Bytes state{};                  // likewise
    DeviceUse host;

    Parallelism split;
    Tokens context{};                   // what the engine's context setting came to
    Tokens context_limit = any_length;  // the most that is worth setting it to for this model
    Sequences sequences{};              // of that length, held at once; 0 if the lengths differ, or share one cache

    bool spills = false;       // the host holds layers or a cache that the GPUs have no room for
    bool pooled = false;       // it fills its memory with one pool, and `sequences` is what that holds
    bool self_judged = false;  // its settings state a budget, so there is a verdict even without hardware

    // In the order of their ranks. There is room for an entry for each pipeline stage, or each listed GPU.
    constexpr void add_gpus(const DeviceUse& use) {
        if (size_ < max_stages) gpus_[size_++] = use;
    }
    constexpr const DeviceUse* begin() const { return gpus_; }
    constexpr const DeviceUse* end() const { return gpus_ + size_; }

    constexpr std::uint32_t gpu_count() const {
        std::uint32_t sum = 0;
        for (const DeviceUse& use : *this) sum += use.count;
        return sum;
    }

    // The GPU with the least to spare; an empty one if there is none.
    constexpr const DeviceUse& tightest() const {
        const DeviceUse* found = gpus_;
        for (const DeviceUse& use : *this) {
            if (use.need() + found->usable > found->need() + use.usable) found = &use;
        }
        return *found;
    }

private:
    DeviceUse gpus_[max_stages] = {};
    std::uint32_t size_ = 0;
};

}  // namespace v0_2
}  // namespace kvsize
