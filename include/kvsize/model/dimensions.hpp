// The counts that describe a model. Each is its own type, so that two cannot be swapped.
#pragma once

#include <cstdint>

namespace kvsize {
inline namespace v0_2 {

inline constexpr std::uint32_t max_layers = 512;
inline constexpr std::uint32_t max_count = 1U << 16U;  // heads, head sizes, ranks, experts, kernels
inline constexpr std::uint32_t max_width = 1U << 24U;  // hidden size, vocabulary, feed-forward and state widths

enum class Hidden : std::uint32_t {};
enum class Vocab : std::uint32_t {};
enum class Width : std::uint32_t {};
enum class Parameters : std::uint64_t {};

enum class QueryHeads : std::uint32_t {};
enum class KvHeads : std::uint32_t {};
enum class Heads : std::uint32_t {};
enum class Groups : std::uint32_t {};

enum class HeadDim : std::uint32_t {};
enum class ValueDim : std::uint32_t {};
enum class RopeDim : std::uint32_t {};
enum class StateDim : std::uint32_t {};
enum class Rank : std::uint32_t {};
enum class QueryRank : std::uint32_t {};
enum class Kernel : std::uint32_t {};

enum class Experts : std::uint32_t {};
enum class Active : std::uint32_t {};
enum class SharedWidth : std::uint32_t {};

namespace detail {
template <class Count>
constexpr std::uint32_t field(Count count) {
    return static_cast<std::uint32_t>(count);
}
}  // namespace detail

}  // namespace v0_2
}  // namespace kvsize
