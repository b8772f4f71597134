// The queries, for a model and precisions that are types.
#pragma once

#include "kvsize/memory/cache_layout.hpp"
#include "kvsize/memory/weight_rules.hpp"
#include "kvsize/model/types.hpp"

namespace kvsize {
inline namespace v0_2 {

template <class Description, class Keys = F16, class Values = Keys, class State = F32>
inline constexpr CacheLayout layout_of = *cache_layout(model_of<Description>,
                                                       CachePrecision{Keys::value, Values::value, State::value});

// The model is checked at compile time; the tokens and sequences may be run-time values.
template <class Description, class Keys = F16, class Values = Keys, class State = F32>
constexpr Bytes cache_bytes(Tokens tokens, Sequences sequences = Sequences{1}) {
    return layout_of<Description, Keys, Values, State>.bytes(tokens, sequences);
}

namespace detail {
constexpr bool is_bare_block_type(const WeightFormat& format) { return format.plain.blocked(); }
constexpr bool is_bare_block_type(const WeightRules& /*rules*/) { return false; }

template <class Description, class Format>
constexpr Weights static_weights() {
    static_assert(!is_bare_block_type(Format::value),
                  "kvsize: a GGUF file mixes block types, so name the mix: gguf::Q4_0 for Q4_0, gguf::Q4_K_M for Q4_K");
    return is_bare_block_type(Format::value) ? Weights{} : *weigh(model_of<Description>, Format::value);
}
}  // namespace detail

// `Format` is a precision, packing or mix, or Constant<rules> for WeightRules.
template <class Description, class Format = BF16>
inline constexpr Weights weights_of = detail::static_weights<Description, Format>();

template <class Description, class Format = BF16>
constexpr Bytes weight_bytes() {
    constexpr Bytes size = weights_of<Description, Format>.loaded();
    return size;
}

template <class Description>
constexpr ParameterCount count_parameters() {
    constexpr ParameterCount count = *count_parameters(model_of<Description>);
    return count;
}

}  // namespace v0_2
}  // namespace kvsize
