// Memory against context, as SVG.
#pragma once

#include <kvsize/memory/cache_layout.hpp>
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

struct Ceiling {
    std::string name;
    kvsize::Bytes memory;
};

std::string chart(const std::vector<Curve>& curves, const std::optional<Ceiling>& limit);

}  // namespace calculator
