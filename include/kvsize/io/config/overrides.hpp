// Changes to a model's context, in the keys of config.json, as engines take them on their command lines.
#pragma once

#include <optional>
#include <string_view>

#include "kvsize/io/config.hpp"

namespace kvsize {
inline namespace v0_2 {

// `json` is an object of max_position_embeddings and RoPE settings, bare or inside text_config.
inline std::optional<LoadError> override_context(ModelInfo& model, std::string_view json) {
    ByteSource bytes(json);
    const Loaded<detail::Json> overrides = detail::read_json_object(bytes);
    if (!overrides) return overrides.error();
    const detail::Json& settings = overrides->size() == 1 ? detail::text_config_of(*overrides) : *overrides;
    if (const auto trained = detail::whole_number_of(detail::member(settings, "max_position_embeddings"))) {
        model.context = Tokens{*trained};
    }
    for (const auto& [key, value] : settings.items()) {
        if (!detail::is_one_of(key, "rope_scaling", "rope_parameters", "rope_theta", "max_position_embeddings")) {
            return LoadError{detail::excerpt(key) + " is not modelled; put it in a copy of config.json"};
        }
        if (value.is_object()) model.extended_context = Tokens{detail::scaled_context(value, value_of(model.context))};
    }
    return std::nullopt;
}

}  // namespace v0_2
}  // namespace kvsize
