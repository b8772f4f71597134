// Memory against context, as SVG.
#pragma once

#include <kvsize/kvsize.hpp>
#include <optional>
#include <string>
#include <vector>

namespace calculator {

struct Curve {
    std::string name;     // printable
    kvsize::Bytes fixed;  // the weights and, with a card, the reserve
    kvsize::CacheLayout layout;
    kvsize::Tokens end;
};

struct Limit {
    std::string name;
    kvsize::Bytes memory;
};

std::string chart(const std::vector<Curve>& curves, const std::optional<Limit>& limit);

}  // namespace calculator
