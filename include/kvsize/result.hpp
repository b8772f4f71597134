// A value, or the reason why there is none.
#pragma once

#include <cstdint>

#if !defined(__GNUC__)
#include <cstdlib>
#endif

namespace kvsize {
inline namespace v0_2 {

enum class Cause : std::uint8_t {
    none,
    bad_model,    // the description contradicts itself or is past a limit
    bad_setting,  // the model is sound, but not with this precision, split or workload
    unknown,      // kvsize has no exact rule for this
};

// True when something went wrong. The message is a string literal.
struct Error {
    Cause cause = Cause::none;
    const char* message = "";

    constexpr explicit operator bool() const { return cause != Cause::none; }
};

// Asks for a Result whose value is then filled in where it lies, which spares the stack a copy of a large one.
struct InPlace {};

// Reading the value of a failed Result ends the program: a made-up size would pass for an answer.
template <class T, class E = Error>
class [[nodiscard]] Result {
public:
    constexpr Result(const T& value) : value_(value), ok_(true) {}
    constexpr Result(T&& value) : value_(static_cast<T&&>(value)), ok_(true) {}
    constexpr explicit Result(InPlace /*tag*/) : ok_(true) {}
    constexpr Result(E error) : error_(static_cast<E&&>(error)) {}

    constexpr explicit operator bool() const { return ok_; }
    constexpr const E& error() const { return error_; }

    // For a value that was being filled in place.
    constexpr void fail(E error) {
        error_ = static_cast<E&&>(error);
        ok_ = false;
    }

    constexpr const T* operator->() const { return &**this; }
    constexpr T* operator->() { return &**this; }
    constexpr const T& operator*() const& {
        require_value();
        return value_;
    }
    constexpr T& operator*() & {
        require_value();
        return value_;
    }
    constexpr T operator*() && {
        require_value();
        return static_cast<T&&>(value_);
    }

private:
    constexpr void require_value() const {
#if defined(__GNUC__)
        if (!ok_) __builtin_trap();  // <cstdlib> would add a tenth to the time it takes to compile kvsize
#else
        if (!ok_) std::abort();
#endif
    }

    T value_{};
    E error_{};
    bool ok_ = false;
};

}  // namespace v0_2
}  // namespace kvsize
