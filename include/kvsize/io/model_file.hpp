// A model as its files describe it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kvsize/io/loaded.hpp"
#include "kvsize/memory/checkpoint.hpp"

namespace kvsize {
inline namespace v0_2 {

struct ModelFile {
    // A value that the architecture was built from.
    struct Input {
        std::string key;
        std::string value;
        bool from_file = true;  // otherwise a default of the family
    };

    Model model;  // no layers, for a safetensors file with no config.json beside it

    // As the source declares them. Empty where they cannot be known, with a note.
    std::optional<Weights> weights;
    std::optional<Weights> draft_weights;  // in place of those, for a GGUF file that holds only MTP layers
    std::optional<ParameterCount> parameters;
    std::optional<Bytes> stored;  // all tensors in the files, if their headers were read
    std::string format;           // of the weights, in a word
    Precision dtype;              // of whatever is not quantized; empty if not declared
    bool quantized = false;
    Packing packing;  // of most of the packed bytes; it has no bits if that is not known
    Precision cache;  // the cache type that the checkpoint asks for; empty if it asks for none

    bool cache_inferred = false;  // the family is unknown, and the cache comes from keys that are all understood

    std::vector<Tensor> gguf_tensors;     // in layer order
    std::vector<std::string> gguf_names;  // of those tensors; empty if there are more than 65,536
    std::vector<Input> inputs;
    // What was assumed, estimated or left out, in the architecture and in the declared weights.
    std::vector<std::string> notes;
    std::vector<std::string> weight_notes;

    // What the engines take. It borrows from this object.
    Checkpoint checkpoint() const {
        Checkpoint result(model);
        if (weights) result.weights = &*weights;
        result.format = dtype == f16 ? f16 : bf16;
        if (quantized) result.format = {packing, result.format.plain};
        if (!gguf_tensors.empty()) result.format = gguf::Mix{};
        result.dtype = dtype;
        result.cache = cache;
        result.tensors = {gguf_tensors.data(), gguf_tensors.size()};
        return result;
    }

    // The weights in another format.
    Result<Weights> weigh(const WeightFormat& other) const {
        return kvsize::weigh(model, other, {gguf_tensors.data(), gguf_tensors.size()});
    }
};

}  // namespace v0_2
}  // namespace kvsize
