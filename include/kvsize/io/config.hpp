// Reads a Hugging Face config.json.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kvsize/io/config/language_model.hpp"
#include "kvsize/io/config/levels.hpp"
#include "kvsize/io/config/towers.hpp"
#include "kvsize/io/load_options.hpp"
#include "kvsize/io/quantization/declared_weights.hpp"

namespace kvsize {
inline namespace v0_2 {

namespace detail {

inline Loaded<const Family*> choose_family(const Json& root, const Wrapper* wrapper, const LoadOptions& options) {
    if (root.contains("peft_type")) return LoadError{"this is a LoRA adapter's configuration; give its base model"};
    std::string_view name = text_of(member(root, "model_type"));
    if (!options.as_family.empty()) {
        if (const Family* family = find_family(lower_case(options.as_family))) return family;
        return LoadError{"the family " + excerpt(options.as_family) + " is not one that kvsize knows"};
    }
    if (name.empty()) return LoadError{"there is no model_type; is this a model's config.json?"};
    if (wrapper != nullptr) {
        // Some wrappers take any language model. The others build their own, whatever text_config calls itself.
        const std::string_view inner = text_of(member(member(root, "text_config"), "model_type"));
        name = wrapper->takes_any_parts && !inner.empty() ? inner : wrapper->text_family;
    }
    if (const Family* family = find_family(name)) return family;
    LoadError unknown{"model_type " + excerpt(name) +
                      " is not a family that kvsize knows; if it is built like one, say which with --as FAMILY"};
    unknown.unknown_family = true;
    return unknown;
}

inline void read_dtype(const Json& root, ModelFile& file) {
    std::string_view name = text_of(either_level(root, "dtype"));
    if (name.empty()) name = text_of(either_level(root, "torch_dtype"));
    if (starts_with(name, "torch.")) name.remove_prefix(6);
    file.dtype = name == "float32" ? f32 : name == "float16" ? f16 : name == "bfloat16" ? bf16 : Precision{};
}

inline void note_defaults(const Family& family, Settings& settings, ModelFile& file) {
    std::string keys;
    for (const Key& key : {family.hidden, family.vocab, family.depth, family.heads.query, family.heads.kv}) {
        if (key.name == nullptr || settings.given(key) || settings.value(key).is_null()) continue;
        keys.append(keys.empty() ? "" : ", ").append(key.name);
    }
    if (!keys.empty()) file.notes.push_back("The config leaves out " + keys + ", so the family's defaults apply.");
}

// Another family's sizes say nothing of a model that is only built like it.
inline Family without_default_sizes(Family family) {
    return like(family, family.name, Vocab{}, Hidden{}, Width{}, Depth{}, QueryHeads{}, Tokens{});
}

// The architecture, its parameters and its dtype, but not yet its weights.
inline Loaded<ModelFile> read_architecture(const Json& root, const LoadOptions& options) {
    const Wrapper* wrapper = find_wrapper(text_of(member(root, "model_type")));
    const Loaded<const Family*> family = choose_family(root, wrapper, options);
    if (!family) return family.error();

    Loaded<ModelFile> loaded(std::in_place);
    ModelFile& file = *loaded;
    ConfigLog log;
    const Json& text = text_config_of(root);
    std::optional<bool> tied;
    if (&text != &root || wrapper != nullptr) {
        Settings outer(root, log);
        const Key tie{"tie_word_embeddings", wrapper != nullptr && wrapper->tied, "text_config.tie_word_embeddings"};
        if (wrapper != nullptr || outer.given(tie)) tied = outer.flag(tie);
    }
    Settings settings(text, log, &text != &root ? "text_config." : "");
    const Family rules = options.as_family.empty() ? **family : without_default_sizes(**family);
    LanguageModelReader(rules, settings, file.model).read(tied);
    if (member(root, "vision_config").is_object() || member(root, "audio_config").is_object() ||
        (&text != &root && !root.contains("vision_config"))) {
        read_tower(wrapper, root, log, file.model);
    }
    if (log.error) return *log.error;
    if (const Error error = check(file.model)) return LoadError{error.message};
    if (!file.model.has(Trait::cache_only)) {
        const Result<ParameterCount> parameters = count_parameters(file.model);
        if (!parameters) return LoadError{parameters.error().message};
        file.parameters = *parameters;
    }
    file.inputs = log.inputs();
    read_dtype(root, file);

    note_defaults(rules, settings, file);
    if (!options.as_family.empty()) {
        file.notes.push_back(std::string("Read by the rules of ") + file.model.family + ", as asked.");
    }
    return loaded;
}

inline Loaded<ModelFile> read_config(const Json& root, const Json& side_file, const LoadOptions& options) {
    Loaded<ModelFile> file = read_architecture(root, options);
    if (file) read_declared_weights(root, side_file, *file);
    return file;
}

}  // namespace detail

// The names that LoadOptions::as_family takes.
inline std::vector<std::string_view> family_names() {
    std::vector<std::string_view> names;
    for (const detail::makers::Maker& maker : detail::makers::all) {
        for (const detail::Family& family : maker.families) names.emplace_back(family.name);
    }
    return names;
}

inline Loaded<ModelFile> read_config(ByteSource& source, const LoadOptions& options = {}) {
    const Loaded<detail::Json> root = detail::read_config_object(source);
    if (!root) return root.error();
    return detail::read_config(*root, detail::Json(), options);
}

}  // namespace v0_2
}  // namespace kvsize
