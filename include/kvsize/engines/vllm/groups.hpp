// How vLLM deals the layers' caches into groups that draw on one pool of blocks, and the blocks that a request takes.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/pages.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

// The caches that can share a table of blocks.
struct Bucket {
    Page page;  // the first
    std::uint64_t caches = 0;
    std::uint64_t page_sizes = 0;
    std::uint64_t repeats = 0;  // how often each size of page occurs; 0 unless all occur equally often
    bool draft = true;          // all are a draft's
    std::uint64_t groups = 1;
};

class Groups {
public:
    constexpr explicit Groups(const Server& server)
        : server_(server), pages_(server), all_(pages_.of({0, server.model.depth()}, true)) {
        for (const auto& [page, count] : all_) {
            largest_page_ = greater(largest_page_, page.bytes);
            as_full_ = as_full_ || (page.keeps == Page::Keeps::everything && !server.settings.hybrid_manager);
        }
        const bool packs = server.has.compressed || server.has.key_pool > 1;
        fill_buckets(settled(all_));
        known = !all_.overflows && !(packs && as_full_);
        if (size_ <= 1) return;
        if (packs) {
            alignment_ = pages_.packed_alignment();
            deal_packed(all_);
            return;
        }
        for (const auto& [page, count] : all_) known = known && (page.paddable || divides_largest(page));
        equal_pages_ = true;
        fill_buckets(settled(all_));
        deal_evenly();
    }

    bool known = true;  // false where kvsize does not have the rule

    constexpr const Bucket* begin() const { return buckets_; }
    constexpr const Bucket* end() const { return buckets_ + size_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr bool single() const { return size_ == 1; }
    constexpr std::uint64_t block() const { return pages_.block(); }
    constexpr const char* refusal() const { return pages_.refusal(); }

    // What one block of the pool costs each rank of a stage: the pages of its largest group there.
    constexpr Bytes pool_block(std::uint32_t stage) const {
        const LayerRange range = server_.settings.stage_range(server_.model.depth(), stage);
        const PageCounts held =
            settled(server_.settings.split.pipeline == 1 ? all_ : pages_.of(range, server_.last(stage)));
        Bytes largest{};
        for (const Bucket& bucket : *this) largest = greater(largest, group_bytes(bucket, held, bucket.groups));
        return round_up(largest, alignment_);
    }

    // The blocks of one request at the worst moment of its prefill, which is what vLLM's log counts.
    constexpr std::uint64_t prefill_blocks(std::uint64_t length) const { return blocks(length, true); }
    // The blocks that it keeps as it decodes.
    constexpr std::uint64_t decode_blocks(std::uint64_t length) const { return blocks(length, false); }

private:
    constexpr bool divides_largest(const Page& page) const {
        return page.bytes != Bytes{0} && value_of(largest_page_) % value_of(page.bytes) == 0;
    }

    // Without the hybrid manager, a window is billed in full. With it, pages must be equal, so a narrower layer takes
    // more tokens to a page or, failing that, is padded.
    constexpr PageCounts settled(const PageCounts& as_asked) const {
        PageCounts result;
        for (const PageCounts::Entry& entry : as_asked) {
            Page page = entry.page;
            if (as_full_ && page.span != 0) {
                page = {Page::Keeps::everything, block(), page.bytes * (block() / page.tokens)};
            }
            if (equal_pages_ && !page.holds_state() && divides_largest(page)) page.tokens *= largest_page_ / page.bytes;
            if (equal_pages_) page.bytes = largest_page_;
            result.add(page, entry.count);
        }
        return result;
    }

    constexpr void fill_buckets(const PageCounts& counts) {
        size_ = 0;
        for (const auto& [page, count] : counts) {
            std::uint32_t i = 0;
            while (i < size_ && !buckets_[i].page.shares_table(page)) ++i;
            if (i == size_) buckets_[size_++] = {page};
            Bucket& bucket = buckets_[i];
            bucket.repeats = bucket.caches == 0 || bucket.repeats == count ? count : 0;
            bucket.caches += count;
            bucket.draft = bucket.draft && page.draft;
            ++bucket.page_sizes;
        }
    }

    // The largest of `groups` groups, dealt round robin from the bucket's caches among `counts`.
    static constexpr Bytes group_bytes(const Bucket& bucket, const PageCounts& counts, std::uint64_t groups) {
        Bytes sum{};
        for (const auto& [page, count] : counts) {
            if (page.shares_table(bucket.page)) sum += page.bytes * divide_up(count, groups);
        }
        return sum;
    }

    // A group is as large as the smallest bucket, or as the largest if that is not half as large again.
    constexpr void deal_evenly() {
        std::uint64_t smallest = unlimited;
        std::uint64_t largest = 1;
        for (const Bucket& bucket : *this) {
            if (bucket.draft && bucket.page.windowed()) continue;
            smallest = lesser(smallest, bucket.caches);
            largest = greater(largest, bucket.caches);
        }
        const std::uint64_t group_size = 2 * largest < saturating_multiply(3, smallest) ? largest : smallest;
        for (std::uint32_t i = 0; i < size_; ++i) buckets_[i].groups = divide_up(buckets_[i].caches, group_size);
    }

    // Of the sizes that leave every bucket of mixed pages whole, the largest that wastes least; 0 if there is no such
    // bucket.
    constexpr std::uint64_t packed_group_size() const {
        std::uint64_t least = 0;
        std::uint64_t most = 0;
        for (const Bucket& bucket : *this) {
            if (bucket.page_sizes > 1) least = greater(least, bucket.repeats);
            most = greater(most, bucket.repeats);
        }
        std::uint64_t best = 0;
        std::uint64_t least_waste = unlimited;
        for (std::uint64_t size = least; size != 0 && size <= most; ++size) {
            std::uint64_t waste = 0;
            for (const Bucket& bucket : *this) waste += round_up(bucket.repeats, size) - bucket.repeats;
            if (waste <= least_waste) best = size;
            least_waste = lesser(least_waste, waste);
        }
        return best;
    }

    // Where a block's pages lie side by side they need not be equal. States are dealt so as not to widen the block.
    constexpr void deal_packed(const PageCounts& counts) {
        const std::uint64_t group_size = packed_group_size();
        const auto fills_in = [&](const Page& page) {
            return page.holds_state() || page.keeps == Page::Keeps::ring || (group_size == 0 && page.windowed());
        };
        Bytes widest{};
        for (std::uint32_t i = 0; i < size_; ++i) {
            Bucket& bucket = buckets_[i];
            if (group_size != 0 && bucket.repeats != 0) bucket.groups = divide_up(bucket.repeats, group_size);
            widest =
                greater(widest, group_bytes(bucket, counts, fills_in(bucket.page) ? bucket.caches : bucket.groups));
        }
        for (std::uint32_t i = 0; i < size_; ++i) {
            Bucket& bucket = buckets_[i];
            if (!fills_in(bucket.page)) continue;
            const auto in_a_block = greater<std::uint64_t>(widest / bucket.page.bytes, 1);
            bucket.groups = greater(bucket.groups, divide_up(bucket.caches, in_a_block));
        }
    }

    constexpr std::uint64_t blocks(std::uint64_t length, bool in_prefill) const {
        std::uint64_t sum = 0;
        for (const Bucket& bucket : *this) sum += bucket.groups * blocks_of_group(bucket.page, length, in_prefill);
        return sum;
    }

    constexpr std::uint64_t blocks_of_group(const Page& page, std::uint64_t length, bool in_prefill) const {
        const std::uint64_t in_flight = in_prefill ? value_of(server_.batch_tokens) * server_.batches_in_flight() : 0;
        switch (page.keeps) {
            case Page::Keeps::everything:
                return divide_up(divide_up(length, server_.settings.split.context), page.tokens);
            case Page::Keeps::chunk: return divide_up(lesser(page.span + in_flight, length), page.tokens);
            case Page::Keeps::source: {
                const bool as_logged = in_prefill || server_.model.source_tokens == Tokens{0};
                return divide_up(value_of(as_logged ? server_.batch_tokens : server_.model.source_tokens), page.tokens);
            }
            case Page::Keeps::ring: return 1;
            case Page::Keeps::state:
            case Page::Keeps::ngram_state: return state_blocks(in_prefill);
            default: break;
        }
        const std::uint64_t window = window_blocks(page, length, in_flight);
        return in_prefill ? window : lesser(window, divide_up(length, page.tokens));
    }

    // A window seldom begins where a block does, and so takes one more.
    constexpr std::uint64_t window_blocks(const Page& page, std::uint64_t length, std::uint64_t in_flight) const {
        const std::uint64_t drafted = server_.settings.speculation.drafted();
        const auto covering = [&](std::uint64_t tokens) { return divide_up(tokens, page.tokens) + 1; };
        if (page.keeps == Page::Keeps::window) {
            // Several MTP layers each read a token further ahead, and those tokens may be prefilled again.
            const std::uint64_t retained = server_.mtp_layers() > 1 ? drafted - 1 : 0;
            return covering(lesser(page.span - 1 + retained + in_flight, length));
        }
        const std::uint64_t batches = server_.batches_in_flight();
        const std::uint64_t tail = page.span + drafted * (batches + 1) + 1;
        return lesser(covering(lesser(page.span + drafted + in_flight, length)), (batches + 1) * covering(tail));
    }

    // The prefix cache holds the state at the last block's end, and a checkpoint from within a prefill.
    constexpr std::uint64_t state_blocks(bool in_prefill) const {
        const std::uint64_t live = 1 + server_.settings.speculation.drafted();
        if (!server_.caches_prefixes()) return live;
        return live + 1 + (server_.settings.split.context > 1 ? 1 : 0) + (in_prefill ? 1 : 0);
    }

    const Server& server_;
    Pages pages_;
    PageCounts all_;  // of every stage, before they are made equal
    Bytes largest_page_{};
    Bytes alignment_{1};
    bool as_full_ = false;
    bool equal_pages_ = false;
    Bucket buckets_[PageCounts::capacity] = {};
    std::uint32_t size_ = 0;
};

}  // namespace vllm::detail
}  // namespace v0_2
}  // namespace kvsize
