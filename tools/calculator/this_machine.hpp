// --gpu auto: this machine's cards and memory, as the vendors' own tools report them.
#pragma once

#include <kvsize/hardware/gpu.hpp>
#include <string>
#include <vector>

#include "calculator.hpp"

namespace calculator {

struct FoundGpu {
    kvsize::Gpu gpu;
    std::string word;  // what --gpu takes for such a card
};

struct ThisMachine {
    std::vector<FoundGpu> gpus;
    kvsize::Bytes ram{};  // 0 if it was not found
};

ThisMachine probe(const Host& host);

}  // namespace calculator
