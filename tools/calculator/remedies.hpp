// The remedy that every engine shares.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "source.hpp"

namespace calculator {

inline constexpr std::initializer_list<const char*> common_mixes{"Q8_0", "Q6_K", "Q5_K_M", "Q4_K_M", "Q3_K_M"};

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
