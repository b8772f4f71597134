// What a reader returns: a value, or a message.
#pragma once

#include <cstdlib>
#include <memory>
#include <string>
#include <utility>

namespace kvsize {
inline namespace v0_2 {

// Names the file, the key or offset, and the cause. It can quote the file, so show it through printable().
struct LoadError {
    std::string message;
    bool unknown_family = false;  // the config is sound, but of a model_type that kvsize has no rules for
};

// Used as Result is. Its value is on the heap, since a few copies of a model would overflow a thread's stack.
template <class T>
class [[nodiscard]] Loaded {
public:
    explicit Loaded(std::in_place_t /*tag*/) : value_(std::make_unique<T>()) {}
    Loaded(const T& value) : value_(std::make_unique<T>(value)) {}
    Loaded(T&& value) : value_(std::make_unique<T>(std::move(value))) {}
    Loaded(LoadError error) : error_(std::move(error)) {}

    explicit operator bool() const { return value_ != nullptr; }
    const LoadError& error() const { return error_; }

    const T* operator->() const { return &value(); }
    T* operator->() { return &value(); }
    const T& operator*() const& { return value(); }
    T& operator*() & { return value(); }
    T operator*() && { return std::move(value()); }

private:
    T& value() const {
        if (value_ == nullptr) std::abort();
        return *value_;
    }

    std::unique_ptr<T> value_;
    LoadError error_;
};

}  // namespace v0_2
}  // namespace kvsize
