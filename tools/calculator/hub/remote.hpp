// A model on the network, as the rest of the calculator sees it.
#pragma once

#include <kvsize/io/files.hpp>
#include <kvsize/io/load_options.hpp>
#include <optional>
#include <string>

namespace calculator {

// A URL, or OWNER/NAME[@REVISION][:TAG] on the hub.
struct Address {
    std::string url;
    std::string repository;
    std::string revision;  // empty for the main branch
    std::string tag;       // of a GGUF's quantization
    std::string file;      // in the repository

    // Empty if the text is neither.
    static std::optional<Address> parse(const std::string& text);
};

class RemoteFiles : public kvsize::Files {
public:
    // The file that the address names; empty if it names them all.
    virtual std::string named_file() const = 0;

    // Reads as many files at a time as the connections allow.
    virtual decltype(kvsize::LoadOptions::run_tasks) task_runner() = 0;

    // Saves what has been read for the next question. Call it once that has proved to be a model.
    virtual void keep() = 0;
};

}  // namespace calculator
