// The calculator: words in, text out. A terminal and a web page differ only in their Host.
#pragma once

#include <cstddef>
#include <functional>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kvsize/io/model_file.hpp>

#include "hub/remote.hpp"

namespace calculator {

using Words = std::vector<std::string>;

struct Parsed;
struct Report;
struct Source;
struct Syntax;

// What the calculator needs from its surroundings, besides files. The defaults offer nothing.
struct Host {
    std::function<std::optional<std::string>(const std::string& name)> variable = [](const std::string& /*name*/) {
        return std::optional<std::string>();
    };
    std::istream* input = nullptr;  // the model that is named `-`
    std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)> run_tasks = nullptr;
    bool colour = false;
    // What a shell command prints, if it succeeds. --gpu auto runs the vendors' tools so, and never with a user's text.
    std::function<std::optional<std::string>(const char* command)> output_of = nullptr;
    std::function<std::unique_ptr<RemoteFiles>(const Address&, const Host&)> connect = nullptr;  // the network
    std::function<void(const std::string& line)> show_progress = nullptr;  // from any thread; an empty line clears it
    std::function<std::string(const std::string& path)> yaml_as_json = nullptr;  // for --config
    // A model to use in place of what a MODEL argument names, or null.
    std::function<const kvsize::ModelFile*(const std::string& argument)> stand_in = nullptr;

    // For a page, which asks many questions of one model and lays out the answers itself.
    std::function<Source(const std::string& key, const std::function<Source()>& read)> remember = nullptr;
    // Sees an engine's flags once they are parsed. If it returns false, nothing is answered.
    std::function<bool(std::string_view command, const Syntax&, const Parsed&)> inspect = nullptr;
    std::function<std::string(const Report&)> present = nullptr;  // in place of the text or JSON
};

enum class Status : int { answered = 0, does_not_fit = 1, bad_input = 2 };

struct Reply {
    Status status = Status::answered;
    std::string text;     // the answer or, for bad input, a message of one line
    bool spills = false;  // part of the model is in the host's memory
};

// NAME=VALUE, which sets a variable where it stands in front of a command.
bool is_assignment(const std::string& word);

// `words` are what follows `kvsize` on a command line.
Reply run(const Words& words, const Host& host = {});

}  // namespace calculator
