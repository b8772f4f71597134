// A command line, as people copy it from a script, a README or a terminal.
#pragma once

#include <string_view>

#include "calculator.hpp"

namespace calculator::web {

// The words that a POSIX shell would pass on, with nothing expanded. Line breaks are spaces, the continuation marks of
// cmd and PowerShell count too, and a pipe or a redirection ends the line.
Words split_line(std::string_view line);

}  // namespace calculator::web
