// Which family's rules read a config.
#pragma once

#include <string>
#include <string_view>

#include "kvsize/io/config/families.hpp"
#include "kvsize/io/config/heads.hpp"
#include "kvsize/io/config/levels.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// Engines go by `architectures` where they do not know the model_type: "MiniCPM3ForCausalLM".
inline const Family* family_of_class(std::string_view name) {
    if (!contains(name, "For")) return nullptr;
    const std::string stem = letters_of(name.substr(0, name.find("For")));
    for (const makers::Maker& maker : makers::all) {
        for (const Family& family : maker.families) {
            if (letters_of(family.name) == stem) return &family;
        }
    }
    return nullptr;
}

// Some wrappers take any language model. The others build their own, whatever text_config calls itself.
inline std::string_view text_model_type(const ConfigLevels& levels, const Wrapper* wrapper) {
    const std::string_view inner = levels.nested() ? text_of(member(*levels.text, "model_type")) : "";
    if (wrapper != nullptr && wrapper->text_family_of != nullptr) {
        const Json& version = member(*levels.wrapper, "version");
        if (const char* name = version.is_number() ? wrapper->text_family_of(version.get<double>()) : nullptr) {
            return name;
        }
    }
    if (wrapper != nullptr && (inner.empty() || !wrapper->takes_any_text)) return wrapper->text_family;
    return inner.empty() ? text_of(member(*levels.wrapper, "model_type")) : inner;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
