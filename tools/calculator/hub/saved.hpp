// What was read from one repository, kept on disk for the next question. Losing any of it only costs time.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "calculator.hpp"

namespace calculator {

class SavedReads {
public:
    // `source` tells one hub's repository from every other.
    SavedReads(const Host& host, const std::string& source);

    // Empty if there is no such entry, or it is damaged.
    std::optional<std::string> find(const std::string& key) const;
    void save(const std::string& key, const std::string& bytes) const;

private:
    std::filesystem::path folder_;  // empty if there is nowhere to keep anything
};

}  // namespace calculator
