// The model that a command line names.
#pragma once

#include <string>

#include "values.hpp"

namespace calculator {

struct Source {
    std::string name;  // printable
    ModelFile file;

    // Empty where they are not known, so that a cache can still be planned.
    const Weights& weights() const;

    // Replaces the weights with those of another format.
    void use_format(const NamedFormat& format);
};

inline constexpr Flag json_flag{"--json", "", "print one JSON object"};
inline constexpr Flag as_flag{"--as", "FAMILY", "read config.json by this family's rules"};
inline constexpr Flag weights_flag{"--weights", "FORMAT", "bf16, fp8, awq, Q4_K_M...; default: as declared"};

// A path, `-`, a hub id in the local cache, or a catalogue name. It applies --as and --weights.
Source open_model(const std::string& model, const Arguments& arguments);

// Applies the JSON of vLLM's --rope-scaling, or of an --hf-overrides that changes only the context.
void override_context(Source& source, const Arguments& arguments);

// The one positional argument.
std::string model_argument(const Arguments& arguments);

// The names that --as takes.
std::string family_list();

// Throws unless the source describes its layers.
void require_architecture(const Source& source);

}  // namespace calculator
