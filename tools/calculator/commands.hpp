// The commands. Each takes the words after its name.
#pragma once

#include "calculator.hpp"

namespace calculator {

Reply run_generic(const Words& words, const Host& host);
Reply run_transformers(const Words& words, const Host& host);
Reply run_llama_cpp(const Words& words, const Host& host);
Reply run_llama_cli(const Words& words, const Host& host);
Reply run_vllm(const Words& words, const Host& host);
Reply run_sglang(const Words& words, const Host& host);
Reply run_shortlist(const Words& words, const Host& host);
Reply run_compare(const Words& words, const Host& host);
Reply run_list(const Words& words, const Host& host);
Reply run_emit(const Words& words, const Host& host);

}  // namespace calculator
