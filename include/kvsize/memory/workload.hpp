// The sequences that are held at once.
#pragma once

#include <cstdint>

#include "kvsize/memory/cache_layout.hpp"

namespace kvsize {
inline namespace v0_2 {

class Workload {
public:
    struct Batch {
        Sequences sequences{};
        Tokens tokens{};
    };

    constexpr Workload() = default;
    constexpr Workload(Tokens tokens, Sequences sequences = Sequences{1}) { add(tokens, sequences); }

    // Up to 16 different lengths can be mixed.
    constexpr Workload& add(Tokens tokens, Sequences sequences) {
        for (std::uint32_t i = 0; i < size_; ++i) {
            if (batches_[i].tokens != tokens) continue;
            batches_[i].sequences += sequences;
            return *this;
        }
        if (size_ < capacity) {
            batches_[size_++] = {sequences, tokens};
        } else {
            overfull_ = true;
        }
        return *this;
    }

    // Every sequence begins with the same `tokens`, which are stored once.
    constexpr Workload& share_prefix(Tokens tokens) {
        prefix_ = tokens;
        return *this;
    }

    constexpr const Batch* begin() const { return batches_; }
    constexpr const Batch* end() const { return batches_ + size_; }
    constexpr bool uniform() const { return size_ == 1; }
    constexpr Tokens prefix() const { return prefix_; }

    constexpr Sequences sequences() const {
        Sequences sum{};
        for (const Batch& batch : *this) sum += batch.sequences;
        return sum;
    }

    constexpr Tokens longest() const {
        Tokens most{};
        for (const Batch& batch : *this) most = detail::greater(most, batch.tokens);
        return most;
    }

    constexpr Bytes bytes(const CacheLayout& layout) const {
        if (overfull_) return too_large;
        Bytes own{};
        Bytes common{};
        for (const Batch& batch : *this) {
            const Bytes shared = layout.shared_bytes(batch.tokens, prefix_);
            own += (layout.bytes(batch.tokens) - shared) * value_of(batch.sequences);
            if (batch.sequences != Sequences{0}) common = detail::greater(common, shared);
        }
        return own + common;
    }

    friend constexpr Error check(const Workload& workload) {
        if (workload.overfull_) return errors::more_than_16_lengths_in_a_workload();
        if (workload.size_ == 0) return errors::setting_must_not_be_zero();
        for (const Batch& batch : workload) {
            if (batch.tokens == Tokens{0} || batch.sequences == Sequences{0}) return errors::setting_must_not_be_zero();
            if (batch.tokens < workload.prefix_) return errors::prefix_is_longer_than_a_sequence();
        }
        return {};
    }

private:
    static constexpr std::uint32_t capacity = 16;

    Batch batches_[capacity] = {};
    std::uint32_t size_ = 0;
    Tokens prefix_{};
    bool overfull_ = false;
};

}  // namespace v0_2
}  // namespace kvsize
