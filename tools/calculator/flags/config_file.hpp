// --config FILE: a YAML file of flags, as Python's servers take it.
#pragma once

#include <cstdint>

#include "calculator.hpp"

namespace calculator {

// What `key: false` does. vLLM turns the switch off, and SGLang leaves it out.
enum class FalseKeys : std::uint8_t { negated, omitted };

// Puts the file's flags in place of --config, before the line's own flags, which therefore win.
Words with_config_file(Words words, const Host& host, FalseKeys false_keys = FalseKeys::negated);

}  // namespace calculator
