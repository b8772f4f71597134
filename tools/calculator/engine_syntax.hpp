// The engines' own command lines.
#pragma once

#include "flags.hpp"

namespace calculator {

Syntax llama_server_syntax();
Syntax vllm_serve_syntax();

}  // namespace calculator
