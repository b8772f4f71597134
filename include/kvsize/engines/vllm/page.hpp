// A page: what one block of tokens, or one recurrent state, takes in one cache of one layer on a rank.
#pragma once

#include <cstdint>

#include "kvsize/detail/arithmetic.hpp"
#include "kvsize/units.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

constexpr std::uint64_t least_common_multiple(std::uint64_t a, std::uint64_t b) {
    std::uint64_t divisor = a;
    for (std::uint64_t rest = b; rest != 0;) {
        const std::uint64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return kvsize::detail::saturating_multiply(a / divisor, b);
}

struct Page {
    // What a request holds on to.
    enum class Keeps : std::uint8_t {
        everything,
        window,
        dflash_window,  // a DFlash head's, which skips what a long prompt leaves behind
        chunk,
        source,       // the encoder's output, for cross-attention
        state,        // a recurrent state, and copies of it
        ngram_state,  // the same for an n-gram table, which every rank holds whole
        ring,         // one block, written round and round
    };

    Keeps keeps = Keeps::everything;
    std::uint64_t tokens = 0;
    Bytes bytes{};
    std::uint64_t span = 0;  // of a window or chunk
    bool paddable = true;    // MLA's kernels cannot step over padding
    bool draft = false;

    constexpr bool holds_state() const { return keeps == Keeps::state || keeps == Keeps::ngram_state; }
    constexpr bool windowed() const { return keeps == Keeps::window || keeps == Keeps::dflash_window; }

    // Layers can be in one group only if they can share a table of blocks.
    constexpr bool shares_table(const Page& other) const {
        return keeps == other.keeps && tokens == other.tokens && span == other.span;
    }
};

// Tokens wait in a ring until a pool of them is whole. Its size is a power of two.
constexpr Page ring_page(std::uint64_t waiting, Bytes each) {
    std::uint64_t tokens = 1;
    while (tokens < waiting) tokens *= 2;
    return {Page::Keeps::ring, tokens, each * tokens};
}

// The distinct pages of some layers, and how many caches have each.
class PageCounts {
public:
    struct Entry {
        Page page;
        std::uint64_t count = 0;
    };

    constexpr void add(const Page& page, std::uint64_t count) {
        std::uint32_t i = 0;
        while (i < size_ && !(entries_[i].page.shares_table(page) && entries_[i].page.bytes == page.bytes)) ++i;
        overflows = overflows || i == capacity;
        if (i == capacity) return;
        if (i == size_) entries_[size_++].page = page;
        entries_[i].page.draft = entries_[i].page.draft && page.draft;
        entries_[i].count += count;
    }

    constexpr const Entry* begin() const { return entries_; }
    constexpr const Entry* end() const { return entries_ + size_; }

    static constexpr std::uint32_t capacity = 16;
    bool overflows = false;

private:
    Entry entries_[capacity] = {};
    std::uint32_t size_ = 0;
};

}  // namespace vllm::detail
}  // namespace v0_2
}  // namespace kvsize
