// --config FILE: a YAML file of flags, as Python's servers take it.
#pragma once

#include "calculator.hpp"

namespace calculator {

// Puts the file's flags in place of --config, before the line's own flags, which therefore win.
Words with_config_file(Words words, const Host& host);

}  // namespace calculator
