// Each model of the catalogue is weighed in a constant evaluation of its own, in the format that takes the most steps.
#include <kvsize/names.hpp>
#include <utility>

using namespace kvsize;

namespace {

template <std::size_t i>
constexpr Bytes quantized = weigh(catalog[i].model, gguf::q4_k_m)->loaded();

template <std::size_t i>
constexpr Bytes unquantized = weigh(catalog[i].model, bf16)->loaded();

template <std::size_t... i>
constexpr bool all_shrink(std::index_sequence<i...> /*models*/) {
    return ((quantized<i> * 2 < unquantized<i>)&&...);
}

static_assert(all_shrink(std::make_index_sequence<std::size(catalog)>()));

}  // namespace
