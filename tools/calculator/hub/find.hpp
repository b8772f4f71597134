// Finds the model of a hub id or a URL.
#pragma once

#include <optional>
#include <string>

#include "hub/remote.hpp"
#include "source.hpp"

namespace calculator {

// A MODEL argument that is no path, and what the other flags say about it.
struct Wanted {
    std::string argument;
    Address address;
    const Inputs& inputs;
    LoadOptions options;

    // As with llama.cpp's -hf: a GGUF is chosen even if no tag names one, and its projector comes with it.
    bool as_llama_cpp_downloads() const { return options.prefer_gguf && argument.rfind("hf://", 0) == 0; }
    bool names_a_gguf() const { return as_llama_cpp_downloads() || !address.tag.empty() || !address.file.empty(); }
};

// It touches no network. A repository that is in the catalogue is only taken from a cache that has its config.json.
std::optional<Source> find_on_this_machine(const Wanted& wanted, bool in_catalog, const Host& host);

std::optional<Source> find_in_ollama(const Wanted& wanted, const Host& host);

Source find_on_network(const Wanted& wanted, const Host& host);

}  // namespace calculator
