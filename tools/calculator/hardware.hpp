// --kv, --gpu, --utilization, --memory and --reserve, for the commands that use the generic layout.
#pragma once

#include <vector>

#include "values.hpp"

namespace calculator {

struct Hardware {
    Deployment deployment;
    std::vector<Card> cards;
};

Hardware hardware_of(const Arguments& arguments);

}  // namespace calculator
