// The machine that a question is about.
#pragma once

#include <cstdint>

#include "kvsize/hardware/gpu.hpp"

namespace kvsize {
inline namespace v0_2 {

// Its GPUs are in the order of their ranks. A single GPU stands for as many as a split asks for.
class Hardware {
public:
    static constexpr std::uint32_t max_entries = 64;

    Bytes ram{};                    // the host's memory; with none, the host is taken to have enough
    bool ram_holds_system = false;  // as the size on the box does; otherwise all of it is free

    constexpr Hardware() = default;
    constexpr Hardware(const Gpu& gpu, std::uint32_t count = 1) { add(gpu, count); }

    // There can be 8 different kinds of GPU, and 64 calls. More is reported by check().
    constexpr Hardware& add(const Gpu& gpu, std::uint32_t count = 1) {
        std::uint32_t kind = 0;
        while (kind < kind_count_ && !same(kinds_[kind], gpu)) ++kind;
        overfull_ = overfull_ || kind == max_kinds || entry_count_ == max_entries || count > max_gpus - count_;
        if (overfull_ || count == 0) return *this;
        if (kind == kind_count_) kinds_[kind_count_++] = gpu;
        entries_[entry_count_++] = {static_cast<std::uint16_t>(kind), static_cast<std::uint16_t>(count)};
        count_ += count;
        return *this;
    }

    constexpr Hardware& set_ram(Bytes size) {
        ram = size;
        return *this;
    }

    // The same host, with this many of its first GPU.
    constexpr Hardware with_count(std::uint32_t count) const {
        Hardware other(gpu(), count);
        other.ram = ram;
        other.ram_holds_system = ram_holds_system;
        return other;
    }

    constexpr std::uint32_t count() const { return count_; }
    constexpr bool alike() const { return kind_count_ == 1; }
    constexpr bool listed_one_by_one() const { return entry_count_ > 1; }
    constexpr bool has_room_for(std::uint64_t ranks) const { return count_ <= 1 || ranks <= count_; }

    // With no GPU at all, one of no size.
    constexpr const Gpu& gpu(std::uint32_t rank = 0) const {
        std::uint32_t entry = 0;
        for (; entry + 1 < entry_count_ && rank >= entries_[entry].count; ++entry) rank -= entries_[entry].count;
        return kinds_[entries_[entry].kind];
    }

    // The one with the least free memory among the first `ranks`.
    constexpr const Gpu& smallest(std::uint64_t ranks) const {
        const Gpu* least = &gpu();
        for (std::uint32_t rank = 1; !alike() && rank < ranks && rank < count_; ++rank) {
            if (gpu(rank).free_when_idle() < least->free_when_idle()) least = &gpu(rank);
        }
        return *least;
    }

    friend constexpr Error check(const Hardware& hardware) {
        return hardware.overfull_ ? errors::more_gpus_than_hardware_can_list() : Error{};
    }

private:
    static constexpr std::uint32_t max_kinds = 8;
    static constexpr std::uint32_t max_gpus = 16'384;

    struct Entry {
        std::uint16_t kind = 0;
        std::uint16_t count = 0;
    };

    static constexpr bool same(const Gpu& a, const Gpu& b) {
        return a.memory == b.memory && a.idle_use == b.idle_use && a.maker == b.maker && a.generation == b.generation;
    }

    Gpu kinds_[max_kinds] = {};
    Entry entries_[max_entries] = {};
    std::uint32_t kind_count_ = 0;
    std::uint32_t entry_count_ = 0;
    std::uint32_t count_ = 0;
    bool overfull_ = false;
};

}  // namespace v0_2
}  // namespace kvsize
