// Integer helpers. They stand in for <algorithm>, which takes about as long to compile as all of core.hpp.
#pragma once

#include <cstdint>

// Marks what CUDA device code may call. core.hpp undefines it again.
#if defined(__CUDACC__)
#define KVSIZE_HOST_DEVICE __host__ __device__
#else
#define KVSIZE_HOST_DEVICE
#endif

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline constexpr std::uint64_t unlimited = ~std::uint64_t{0};

// Not `min` and `max`, which <windows.h> defines as macros.
template <class T>
KVSIZE_HOST_DEVICE constexpr T lesser(T a, T b) {
    return b < a ? b : a;
}

template <class T>
KVSIZE_HOST_DEVICE constexpr T greater(T a, T b) {
    return a < b ? b : a;
}

KVSIZE_HOST_DEVICE constexpr std::uint64_t saturating_add(std::uint64_t a, std::uint64_t b) {
    return a + b < a ? unlimited : a + b;
}

KVSIZE_HOST_DEVICE constexpr std::uint64_t saturating_multiply(std::uint64_t a, std::uint64_t b) {
#if defined(__GNUC__) && !defined(__CUDACC__)
    std::uint64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? unlimited : product;
#else
    return ((a | b) >> 32U) == 0 || b == 0 || a <= unlimited / b ? a * b : unlimited;
#endif
}

KVSIZE_HOST_DEVICE constexpr std::uint64_t divide_up(std::uint64_t n, std::uint64_t divisor) {
    return n / divisor + (n % divisor != 0 ? 1 : 0);
}

KVSIZE_HOST_DEVICE constexpr std::uint64_t round_up(std::uint64_t n, std::uint64_t multiple) {
    return saturating_multiply(divide_up(n, multiple), multiple);
}

// The largest n in [1, limit] that `holds`, or 0. `holds` must never turn true again once it is false.
template <class Predicate>
constexpr std::uint64_t largest(std::uint64_t limit, Predicate holds) {
    std::uint64_t known = 0;
    while (known < limit) {
        const std::uint64_t middle = limit - (limit - known) / 2;
        if (holds(middle)) {
            known = middle;
        } else {
            limit = middle - 1;
        }
    }
    return known;
}

// The same, searching outwards from `start`. It never tries more than twice what holds, so that in constant evaluation
// no size overflows on the way.
template <class Predicate>
constexpr std::uint64_t largest_around(std::uint64_t start, std::uint64_t limit, Predicate holds) {
    std::uint64_t known = 0;
    auto next = greater<std::uint64_t>(start, 1);
    while (known < limit && holds(next = lesser(next, limit))) {
        known = next;
        next = saturating_add(next, next);
    }
    if (known == limit) return known;
    return known + largest(next - known - 1, [&](std::uint64_t more) { return holds(known + more); });
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
