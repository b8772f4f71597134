// Exact parameter counts.
#pragma once

#include <cstdint>

#include "kvsize/model/check.hpp"
#include "kvsize/model/model_tensors.hpp"

namespace kvsize {
inline namespace v0_2 {

struct ParameterCount {
    std::uint64_t text = 0;    // the language model: a tied head counts once, and draft layers do not count
    std::uint64_t total = 0;   // with towers; a lower bound unless `complete`
    std::uint64_t active = 0;  // `text`, less the experts that a token skips and any per-layer or n-gram tables
    bool complete = true;
};

namespace detail {
constexpr Error check_tensors(const ModelView& model, TensorSpan listed) {
    if (const Error error = check(model)) return error;
    return model.has(Trait::cache_only) && listed.size == 0 ? errors::model_describes_only_its_cache() : Error{};
}
}  // namespace detail

constexpr Result<ParameterCount> count_parameters(const ModelView& model, TensorSpan listed = {}) {
    if (const Error error = detail::check_tensors(model, listed)) return error;
    ParameterCount count;
    count.complete = !model.has(Trait::unmodelled_tower);
    detail::for_each_distinct_tensor(model, listed, [&](const Tensor& tensor, std::uint64_t copies) {
        if (tensor.role == Role::buffer || tensor.section == Section::unused) return;
        std::uint64_t elements = detail::saturating_multiply(tensor.elements(), copies);
        count.total = detail::saturating_add(count.total, elements);
        if (tensor.section == Section::tower) return;
        count.text += elements;
        if (is_routed(tensor.role) && tensor.layer < model.depth()) {
            const Mixture mixture = model.layer(tensor.layer).mixture;
            if (mixture) elements = elements / mixture.experts * mixture.active;
        }
        if (tensor.role != Role::lookup) count.active += elements;
    });
    if (count.total == detail::unlimited) return errors::dimension_is_past_the_limit();
    return count;
}

}  // namespace v0_2
}  // namespace kvsize
