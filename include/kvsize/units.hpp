// Bytes, tokens and sequences. They are scoped enums so that C++17 takes them as template arguments.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kvsize/detail/arithmetic.hpp"
#include "kvsize/errors.hpp"

namespace kvsize {
inline namespace v0_2 {

enum class Bytes : std::uint64_t {};
enum class Tokens : std::uint64_t {};
enum class Sequences : std::uint64_t {};

// What a size becomes at run time instead of wrapping. Arithmetic keeps it, and it never fits.
inline constexpr Bytes too_large{detail::unlimited};

// The number inside any of kvsize's counts.
template <class Count>
KVSIZE_HOST_DEVICE constexpr std::uint64_t value_of(Count count) {
    return static_cast<std::uint64_t>(count);
}

// A count from a signed or wider integer.
template <class Count, class Integer>
constexpr Result<Count> checked(Integer n) {
    const bool negative = n != 0 && !(n > 0);  // `n < 0` would warn for unsigned types
    if (negative) return errors::count_is_out_of_range();
    const auto count = static_cast<Count>(n);
    if (static_cast<Integer>(count) != n) return errors::count_is_out_of_range();
    return count;
}

namespace errors {
KVSIZE_HOST_DEVICE inline Bytes size_overflows_64_bits() { return Bytes{detail::unlimited}; }
}  // namespace errors

namespace detail {
KVSIZE_HOST_DEVICE constexpr Bytes bytes_unless_saturated(std::uint64_t n) {
    return n == unlimited ? errors::size_overflows_64_bits() : Bytes{n};
}
}  // namespace detail

KVSIZE_HOST_DEVICE constexpr Bytes operator+(Bytes a, Bytes b) {
    return detail::bytes_unless_saturated(detail::saturating_add(value_of(a), value_of(b)));
}
KVSIZE_HOST_DEVICE constexpr Bytes operator*(Bytes a, std::uint64_t n) {
    return a == too_large ? a : detail::bytes_unless_saturated(detail::saturating_multiply(value_of(a), n));
}
KVSIZE_HOST_DEVICE constexpr Bytes operator*(std::uint64_t n, Bytes a) { return a * n; }
KVSIZE_HOST_DEVICE constexpr Bytes& operator+=(Bytes& a, Bytes b) { return a = a + b; }

// Stops at zero.
KVSIZE_HOST_DEVICE constexpr Bytes operator-(Bytes a, Bytes b) {
    if (a == too_large) return a;
    return Bytes{a < b ? 0 : value_of(a) - value_of(b)};
}

// The largest of `parts` near-equal shares. `parts` must not be zero.
KVSIZE_HOST_DEVICE constexpr Bytes divide_up(Bytes a, std::uint64_t parts) {
    return a == too_large ? a : Bytes{detail::divide_up(value_of(a), parts)};
}

// `multiple` must not be zero.
KVSIZE_HOST_DEVICE constexpr Bytes round_up(Bytes a, Bytes multiple) {
    return divide_up(a, value_of(multiple)) * value_of(multiple);
}

KVSIZE_HOST_DEVICE constexpr bool fits(Bytes need, Bytes have) { return have != too_large && need <= have; }

// For an allocation. Fails on `too_large`, and on what a 32-bit machine cannot address.
constexpr Result<std::size_t> to_size(Bytes size) {
    if (size == too_large || value_of(size) > ~std::size_t{0}) return errors::size_does_not_fit_size_t();
    return static_cast<std::size_t>(size);
}

namespace detail {
template <std::uint64_t bytes_needed, std::uint64_t bytes_available, std::uint64_t mebibytes_over>
struct MemoryCheck {
    static_assert(fits(Bytes{bytes_needed}, Bytes{bytes_available}),
                  "kvsize: does not fit; see MemoryCheck<bytes needed, bytes available, MiB over>");
    static constexpr bool passed = true;
};
}  // namespace detail

// `static_assert(require_fits<need, have>())` fails with both numbers in the compiler's message.
template <Bytes need, Bytes have>
constexpr bool require_fits() {
    return detail::MemoryCheck<value_of(need), value_of(have), value_of(divide_up(need - have, 1U << 20U))>::passed;
}

inline namespace literals {
constexpr Bytes operator""_KiB(unsigned long long n) { return Bytes{n} * 1024U; }
constexpr Bytes operator""_MiB(unsigned long long n) { return Bytes{n} * (1U << 20U); }
constexpr Bytes operator""_GiB(unsigned long long n) { return Bytes{n} * (1U << 30U); }
constexpr Bytes operator""_TiB(unsigned long long n) { return Bytes{n} * (std::uint64_t{1} << 40U); }
constexpr Bytes operator""_kB(unsigned long long n) { return Bytes{n} * 1'000U; }
constexpr Bytes operator""_MB(unsigned long long n) { return Bytes{n} * 1'000'000U; }
constexpr Bytes operator""_GB(unsigned long long n) { return Bytes{n} * 1'000'000'000U; }
constexpr Bytes operator""_TB(unsigned long long n) { return Bytes{n} * 1'000'000'000'000U; }
}  // namespace literals

}  // namespace v0_2
}  // namespace kvsize
