// The levels of a multimodal config.json.
#pragma once

#include <string>
#include <string_view>

#include "kvsize/io/json.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// The key under which a wrapper holds its language model, or a wrapper of that. Empty if there is none.
inline std::string_view inner_model_key(const Json& config) {
    for (const std::string_view key :
         {"text_config", "llm_config", "language_config", "thinker_config", "vlm_config", "transformer_layer_config"}) {
        if (member(config, key).is_object()) return key;
    }
    if (!config.is_object() || config.contains("vocab_size") || config.contains("hidden_size")) return {};
    std::string_view only;
    for (auto part = config.begin(); part != config.end(); ++part) {
        if (!part->contains("model_type") || !part->contains("vocab_size")) continue;
        if (!only.empty()) return {};
        only = part.key();
    }
    return only;
}

struct ConfigLevels {
    const Json* wrapper = nullptr;  // what directly holds the language model, or is it
    const Json* text = nullptr;
    std::string wrapper_scope;  // what precedes a key of each in messages
    std::string text_scope;

    explicit ConfigLevels(const Json& root) : wrapper(&root), text(&root) {
        for (std::string_view key = inner_model_key(root); !key.empty(); key = inner_model_key(*text)) {
            wrapper = text;
            wrapper_scope = text_scope;
            text = &member(*text, key);
            text_scope.append(key.substr(0, 80)).append(".");
        }
    }

    bool nested() const { return text != wrapper; }
};

inline const Json& text_config_of(const Json& root) { return *ConfigLevels(root).text; }

// A key that a multimodal config can hold at either level.
inline const Json& either_level(const Json& root, std::string_view key) {
    return member(root, key).is_null() ? member(text_config_of(root), key) : member(root, key);
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
