// Bad or unsupported input: exit status 2.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "text.hpp"

namespace calculator {

// Its message is made safe at once, since what() would end at a zero byte in the user's text.
class InputError : public std::runtime_error {
public:
    template <class... Arguments>
    explicit InputError(fmt::format_string<Arguments...> message, Arguments&&... arguments)
        : std::runtime_error(safe_text(fmt::format(message, std::forward<Arguments>(arguments)...))) {}
};

// The value of a Result or a Loaded.
template <class Outcome>
auto checked_value(Outcome result) {
    if (!result) throw InputError("{}", result.error().message);
    return *std::move(result);
}

}  // namespace calculator
