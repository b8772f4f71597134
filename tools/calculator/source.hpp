// The model that a command line names.
#pragma once

#include <kvsize/engines/llama_cpp/settings.hpp>
#include <kvsize/io/model_file.hpp>
#include <optional>
#include <string>
#include <vector>

#include "inputs.hpp"

namespace calculator {

struct Source {
    std::string name;  // safe to show
    ModelFile file;
    std::optional<WeightFormat> assumed = {};            // the format of the weights, where that is not the files'
    std::optional<llama_cpp::Projector> projector = {};  // the one that comes with a model of llama.cpp's -hf

    Checkpoint checkpoint() const;

    // Replaces the weights with those of another format.
    void use_format(const NamedFormat& format);

    // Throws unless the source describes its layers.
    void require_architecture() const;

    // `json` holds keys of config.json that change the context.
    void override_context(const Value& json);
};

// A path, `-`, a hub id, a catalogue name, a name in Ollama or a URL. It applies --as and --weights.
Source open_model(const std::string& model, const Inputs& inputs, const Host& host);

// The model that a flag or the one positional argument names.
std::string model_argument(const Inputs& inputs, const Parsed& parsed);

// The names that --as takes.
std::vector<std::string_view> known_families();

// As --weights takes it.
std::string format_name(const WeightFormat& format);

}  // namespace calculator
