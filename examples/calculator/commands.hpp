// The commands. Each takes the words after its name and returns the exit status.
#pragma once

#include <string>
#include <vector>

#include "source.hpp"

namespace calculator {

int run_generic(const Words& words);
int run_transformers(const Words& words);
int run_llama_cpp(const Words& words);
int run_vllm(const Words& words);
int run_compare(const Words& words);
int run_list(const Words& words);
int run_emit(const Words& words);

// --kv, --gpu, --utilization, --memory and --reserve, for the commands that use the generic layout.
struct Hardware {
    Deployment deployment;
    std::vector<Card> cards;
};
Hardware hardware_of(const Arguments& arguments);

// The arithmetic of the generic layout, and where its inputs came from.
std::string explain(const Source& source, const CachePrecision& precision, Tokens context);

// Suggests the first of `formats` that is smaller than the source's and that `fits(const Weights&)`, if any does.
template <class Fits>
bool suggest_weights(const Source& source, std::initializer_list<const char*> formats, Fits fits,
                     std::vector<std::string>& remedies, const std::string& flag = "--weights") {
    for (const char* name : formats) {
        const Result<Weights> smaller = source.file.weigh(parse_format(name).format);
        if (!smaller || smaller->loaded() >= source.file.weights->loaded() || !fits(*smaller)) continue;
        remedies.push_back("Smaller weights: " + flag + " " + name + " (" + SizeText(smaller->loaded()).c_str() + ")");
        return true;
    }
    return false;
}

}  // namespace calculator
