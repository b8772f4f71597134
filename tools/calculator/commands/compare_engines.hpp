// `kvsize compare MODEL --engines`: one model's capacity under each engine's defaults.
#pragma once

#include <kvsize/plan/limits.hpp>
#include <optional>
#include <string>
#include <vector>

#include "source.hpp"

namespace calculator {

struct EngineCapacity {
    std::string engine;
    std::optional<Bytes> weights;
    Limit<Tokens> max_context;
    std::vector<Limit<Sequences>> users;  // at each context
    std::string note;
};

std::vector<EngineCapacity> capacity_by_engine(const Source& source, const Hardware& hardware,
                                               const std::vector<Tokens>& contexts);

}  // namespace calculator
