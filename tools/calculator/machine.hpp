// The machine that --gpu, --memory and --ram describe.
#pragma once

#include <kvsize/hardware/hardware.hpp>
#include <string>
#include <vector>

#include "inputs.hpp"

namespace calculator {

class Machine {
public:
    explicit Machine(const Inputs& inputs);

    Hardware hardware;

    // "2 x h100" or "rtx-4090 + rtx-3060", for a deployment of so many GPUs.
    std::string describe(std::uint32_t gpus) const;
    // What --gpu takes for `count` of the first card.
    std::string several(std::uint32_t count) const;
    const std::string& first_label() const { return cards_.at(0).label; }

private:
    struct Card {
        std::string word;  // as --gpu takes it
        std::string label;
        std::uint32_t count = 1;
    };

    void add(const Value& item);
    void add_this_machine(const Host& host);

    std::vector<Card> cards_;
};

}  // namespace calculator
