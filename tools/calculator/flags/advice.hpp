// Settings back into flags. Two copies of a command's table, bound to different settings, show what has to be typed.
#pragma once

#include "flags/syntax.hpp"

namespace calculator {

struct Rewrite {
    Words added;
    Words dropped;    // the names of flags that have to go, with nothing in their place
    Words arguments;  // the whole line after kvsize, less the flags that have no bearing on memory
};

// `command` is its name, or empty for the generic one.
Rewrite rewrite(std::string_view command, const Parsed& parsed, const Syntax& before, const Syntax& after);

// The flags that the engine may choose and that are off their defaults; none if it chose nothing.
Words launch_flags(const Syntax& defaults, const Syntax& asked, const Syntax& resolved);

}  // namespace calculator
