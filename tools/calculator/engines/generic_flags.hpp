// The flags that `kvsize MODEL` and `kvsize compare` share.
#pragma once

#include <kvsize/engines/generic/engine.hpp>

#include "inputs.hpp"

namespace calculator {

inline Flag cache_type_flag(CachePrecision& precision) {
    const auto set = [&precision](const Value& value) {
        const Words types = split(value.text, ',');
        if (types.size() > 2) value.refuse("is more than a type for K and one for V");
        precision = {value.part(types.front()).precision(), value.part(types.back()).precision()};
    };
    const auto show = [&precision] {
        const auto& [keys, values] = std::tie(precision.keys, precision.values);
        return bind::Shown(keys == values ? keys.name : fmt::format("{},{}", keys.name, values.name));
    };
    return {{"--kv"}, "the cache type, or K's and V's; default: f16", {Arity::one, "TYPE[,TYPE]", set, show}};
}

inline Flag utilization_flag(generic::Settings& settings) {
    return {{"--utilization"}, "the share of a card that is used; default: 0.92", bind::share(settings.utilization)};
}

inline Flag reserve_flag(Deployment& deployment) {
    return {{"--reserve"},
            "activations, graphs and runtime on each GPU, in place of the estimate",
            {Arity::one, "SIZE", [&deployment](const Value& value) { deployment.set_reserve(value.size()); }}};
}

// --memory is usable as it stands, so no share of it is taken.
inline generic::Settings settle_utilization(generic::Settings settings, const Inputs& inputs) {
    if (settings.utilization > 0 && !inputs.gpu) throw InputError("--utilization applies to --gpu");
    if (inputs.memory) settings.utilization = 1;
    return settings;
}

}  // namespace calculator
