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
KVSIZE_HOST_DEVICE inline std::uint64_t factor_is_negative_or_not_a_number() { return detail::unlimited; }
KVSIZE_HOST_DEVICE inline std::uint64_t divisor_must_be_above_zero() { return detail::unlimited; }
}  // namespace errors

namespace detail {

KVSIZE_HOST_DEVICE constexpr Bytes bytes_unless_saturated(std::uint64_t n) {
    return n == unlimited ? errors::size_overflows_64_bits() : Bytes{n};
}

// The counts that have arithmetic. A size that overflows is an error, whereas the largest length or number of
// sequences means that there is no limit.
template <class T>
struct Quantity {};
template <>
struct Quantity<Bytes> {
    using Type = Bytes;
    KVSIZE_HOST_DEVICE static constexpr Bytes from(std::uint64_t n) { return bytes_unless_saturated(n); }
};
template <class Count>
struct UnboundedQuantity {
    using Type = Count;
    KVSIZE_HOST_DEVICE static constexpr Count from(std::uint64_t n) { return Count{n}; }
};
template <>
struct Quantity<Tokens> : UnboundedQuantity<Tokens> {};
template <>
struct Quantity<Sequences> : UnboundedQuantity<Sequences> {};

template <class T>
using IfQuantity = typename Quantity<T>::Type;

// What a factor of this type is worked in: long long, unsigned long long or a floating-point type. There is none for
// the counts themselves.
template <class Number>
using Widened = decltype(Number{} + 0LL);

// A decimal fraction is not exact in binary, so a result within rounding error of a whole number is that number:
// 1.1 times 100 is 110.
KVSIZE_HOST_DEVICE constexpr std::uint64_t to_whole(double x, bool round_upwards) {
    if (!(x < 0x1p64)) return unlimited;
    const auto below = static_cast<std::uint64_t>(x);
    const double fraction = x - static_cast<double>(below);
    const double error = x * 0x1p-52;
    return fraction > 0 && (round_upwards ? fraction > error : 1 - fraction <= error) ? below + 1 : below;
}

template <class Number>
KVSIZE_HOST_DEVICE constexpr std::uint64_t scaled_up(std::uint64_t n, Number factor) {
    if (!(factor > 0)) return factor == 0 ? 0 : errors::factor_is_negative_or_not_a_number();
    if constexpr (Number{1} / 2 == 0) {
        return saturating_multiply(n, static_cast<std::uint64_t>(factor));
    } else {
        return to_whole(static_cast<double>(n) * static_cast<double>(factor), true);
    }
}

template <class Number>
KVSIZE_HOST_DEVICE constexpr std::uint64_t divided(std::uint64_t n, Number divisor, bool round_upwards) {
    if (!(divisor > 0)) return errors::divisor_must_be_above_zero();
    if constexpr (Number{1} / 2 == 0) {
        const auto whole = static_cast<std::uint64_t>(divisor);
        return round_upwards ? divide_up(n, whole) : n / whole;
    } else {
        return to_whole(static_cast<double>(n) / static_cast<double>(divisor), round_upwards);
    }
}

}  // namespace detail

// The arithmetic of Bytes, Tokens and Sequences. None of it wraps, and the largest value stays the largest. The first
// two are the library's own inner loop, and spare the compiler the search through the templates.
KVSIZE_HOST_DEVICE constexpr Bytes operator+(Bytes a, Bytes b) {
    return detail::bytes_unless_saturated(detail::saturating_add(value_of(a), value_of(b)));
}
KVSIZE_HOST_DEVICE constexpr Bytes operator*(Bytes a, std::uint64_t n) {
    return a == too_large ? a : detail::bytes_unless_saturated(detail::saturating_multiply(value_of(a), n));
}

template <class Q>
KVSIZE_HOST_DEVICE constexpr detail::IfQuantity<Q> operator+(Q a, Q b) {
    return detail::Quantity<Q>::from(detail::saturating_add(value_of(a), value_of(b)));
}

// Stops at zero.
template <class Q>
KVSIZE_HOST_DEVICE constexpr detail::IfQuantity<Q> operator-(Q a, Q b) {
    if (a == Q{detail::unlimited}) return a;
    return Q{a < b ? 0 : value_of(a) - value_of(b)};
}

// A fraction rounds up.
template <class Q, class Number, class = detail::IfQuantity<Q>, class Factor = detail::Widened<Number>>
KVSIZE_HOST_DEVICE constexpr Q operator*(Q a, const Number& factor) {
    if (a == Q{detail::unlimited}) return a;
    return detail::Quantity<Q>::from(detail::scaled_up(value_of(a), static_cast<Factor>(factor)));
}
template <class Number, class Q, class = detail::IfQuantity<Q>, class = detail::Widened<Number>>
KVSIZE_HOST_DEVICE constexpr Q operator*(const Number& factor, Q a) {
    return a * factor;
}

// Rounds down.
template <class Q, class Number, class = detail::IfQuantity<Q>, class Divisor = detail::Widened<Number>>
KVSIZE_HOST_DEVICE constexpr Q operator/(Q a, const Number& divisor) {
    if (a == Q{detail::unlimited}) return a;
    return detail::Quantity<Q>::from(detail::divided(value_of(a), static_cast<Divisor>(divisor), false));
}

// The largest of `parts` near-equal shares.
template <class Q, class Number, class = detail::IfQuantity<Q>, class Divisor = detail::Widened<Number>>
KVSIZE_HOST_DEVICE constexpr Q divide_up(Q a, const Number& parts) {
    if (a == Q{detail::unlimited}) return a;
    return detail::Quantity<Q>::from(detail::divided(value_of(a), static_cast<Divisor>(parts), true));
}

// How many times `b` goes into `a`. As with fits(), nothing goes into `too_large`.
KVSIZE_HOST_DEVICE constexpr std::uint64_t operator/(Bytes a, Bytes b) {
    return a == too_large ? 0 : detail::divided(value_of(a), value_of(b), false);
}
KVSIZE_HOST_DEVICE constexpr std::uint64_t operator/(Tokens a, Tokens b) {
    return detail::divided(value_of(a), value_of(b), false);
}

template <class Q>
KVSIZE_HOST_DEVICE constexpr detail::IfQuantity<Q> round_up(Q a, Q multiple) {
    return divide_up(a, value_of(multiple)) * value_of(multiple);
}
template <class Q>
KVSIZE_HOST_DEVICE constexpr detail::IfQuantity<Q> round_down(Q a, Q multiple) {
    return a / value_of(multiple) * value_of(multiple);
}

template <class Q>
KVSIZE_HOST_DEVICE constexpr detail::IfQuantity<Q>& operator+=(Q& a, Q b) {
    return a = a + b;
}
template <class Q>
KVSIZE_HOST_DEVICE constexpr detail::IfQuantity<Q>& operator-=(Q& a, Q b) {
    return a = a - b;
}
template <class Q, class Number>
KVSIZE_HOST_DEVICE constexpr detail::IfQuantity<Q>& operator*=(Q& a, const Number& factor) {
    return a = a * factor;
}
template <class Q, class Number>
KVSIZE_HOST_DEVICE constexpr detail::IfQuantity<Q>& operator/=(Q& a, const Number& divisor) {
    return a = a / divisor;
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

constexpr Bytes operator""_KiB(long double n) { return 1_KiB * n; }
constexpr Bytes operator""_MiB(long double n) { return 1_MiB * n; }
constexpr Bytes operator""_GiB(long double n) { return 1_GiB * n; }
constexpr Bytes operator""_TiB(long double n) { return 1_TiB * n; }
constexpr Bytes operator""_kB(long double n) { return 1_kB * n; }
constexpr Bytes operator""_MB(long double n) { return 1_MB * n; }
constexpr Bytes operator""_GB(long double n) { return 1_GB * n; }
constexpr Bytes operator""_TB(long double n) { return 1_TB * n; }
}  // namespace literals

}  // namespace v0_2
}  // namespace kvsize
