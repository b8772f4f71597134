// A model together with its weights, and what its files declare.
#pragma once

#include "kvsize/memory/weight_format.hpp"

namespace kvsize {
inline namespace v0_2 {

// It borrows the model's layers, the weights and the tensors, so do not keep it longer than them.
struct Checkpoint {
    ModelView model;
    const Weights* weights = nullptr;  // null where they are not known
    WeightFormat format;               // of the weights or, if several are mixed, of most of their bytes
    Precision dtype;                   // of whatever is not quantized, as declared; empty if it is not
    Precision cache;                   // the cache type that it asks for; empty if it asks for none
    TensorSpan tensors;                // a GGUF file's

    constexpr explicit Checkpoint(const ModelView& architecture) : model(architecture) {}
    constexpr Checkpoint(const ModelView& architecture, const Weights& sizes, const WeightFormat& stored_as = {})
        : model(architecture), weights(&sizes), format(stored_as) {}

    constexpr bool quantized() const { return format.kind != WeightFormat::Kind::uniform; }
};

constexpr Error check(const Checkpoint& checkpoint) {
    if (const Error error = check(checkpoint.model)) return error;
    return checkpoint.weights != nullptr ? check(checkpoint.model, *checkpoint.weights) : Error{};
}

}  // namespace v0_2
}  // namespace kvsize
