// The calculator: words in, text out. A terminal and a web page differ only in their Host.
#pragma once

#include <cstddef>
#include <functional>
#include <istream>
#include <optional>
#include <string>
#include <vector>

namespace calculator {

using Words = std::vector<std::string>;

// What the calculator needs from its surroundings, besides files. The defaults offer nothing.
struct Host {
    std::function<std::optional<std::string>(const std::string& name)> variable = [](const std::string& /*name*/) {
        return std::optional<std::string>();
    };
    std::istream* input = nullptr;  // the model that is named `-`
    std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)> run_tasks = nullptr;
    bool colour = false;
};

enum class Status : int { answered = 0, does_not_fit = 1, bad_input = 2 };

struct Reply {
    Status status = Status::answered;
    std::string text;  // the answer or, for bad input, a message of one line
};

// `words` are what follows `kvsize` on a command line.
Reply run(const Words& words, const Host& host = {});

}  // namespace calculator
