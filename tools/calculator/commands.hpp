// The commands. Each takes the words after its name and returns the exit status.
#pragma once

#include <string>

#include "source.hpp"

namespace calculator {

int run_generic(const Words& words);
int run_transformers(const Words& words);
int run_llama_cpp(const Words& words);
int run_vllm(const Words& words);
int run_compare(const Words& words);
int run_list(const Words& words);
int run_emit(const Words& words);

// The arithmetic of the generic layout, and where its inputs came from.
std::string explain(const Source& source, const CachePrecision& precision, Tokens context);

}  // namespace calculator
