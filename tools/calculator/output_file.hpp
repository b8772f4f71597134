// Writing a file that the user named, without destroying one that they did not mean.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace calculator {

struct OutputKind {
    std::string_view name;  // "a chart"
    std::string_view mark;  // text near the start of every file of this kind
};

// It replaces only a file that is empty or of the same kind, and never one of `inputs`.
void write_output(const std::string& path, std::string_view text, const OutputKind& kind,
                  const std::vector<std::string>& inputs);

}  // namespace calculator
