// Reads a Hugging Face config.json.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kvsize/io/config/choice.hpp"
#include "kvsize/io/config/inference.hpp"
#include "kvsize/io/config/language_model.hpp"
#include "kvsize/io/config/mistral_params.hpp"
#include "kvsize/io/config/source.hpp"
#include "kvsize/io/config/towers.hpp"
#include "kvsize/io/load_options.hpp"
#include "kvsize/io/quantization/declared_weights.hpp"

namespace kvsize {
inline namespace v0_2 {

namespace detail {

inline void read_dtype(const Json& root, ModelFile& file) {
    std::string_view name = text_of(either_level(root, "dtype"));
    if (name.empty()) name = text_of(either_level(root, "torch_dtype"));
    if (starts_with(name, "torch.")) name.remove_prefix(6);
    file.dtype = name == "float32" ? f32 : name == "float16" ? f16 : name == "bfloat16" ? bf16 : Precision{};
}

class ArchitectureReader {
public:
    ArchitectureReader(const Json& root, ConfigLog& log, ModelFile& file)
        : root_(root),
          levels_(root),
          model_type_(text_of(member(*levels_.wrapper, "model_type"))),
          wrapper_(find_wrapper(model_type_)),
          log_(log),
          top_(root, log, "any"),
          task_(task_of(top_, model_type_, levels_.nested() || has_tower_config())),
          file_(file) {}

    std::optional<LoadError> read(const std::string& as_family) {
        if (root_.contains("peft_type")) {
            return LoadError{"this is a LoRA adapter's configuration; give its base model"};
        }
        const std::string_view name = text_model_type(levels_, wrapper_);
        const Family* const own = find_family(name);
        if (!as_family.empty()) {
            const Family* const asked = find_family(lower_case(as_family));
            if (asked == nullptr) {
                return LoadError{"the family " + excerpt(as_family) + " is not one that kvsize knows"};
            }
            if (asked != own) return read_as(*asked);
        }
        if (own != nullptr) return read_by(*own);
        Settings text(*levels_.text, log_, "any", levels_.text_scope);
        if (const Family* const by_class = family_of_class(class_name(text))) {
            return read_by(without_default_sizes(*by_class));
        }
        if (name.empty()) return LoadError{"there is no model_type; is this a model's config.json?"};
        return infer(name);
    }

private:
    std::optional<LoadError> read_as(const Family& family) {
        file_.notes.push_back(std::string("Read by the rules of ") + family.name +
                              ", as asked. Whatever the model has that they do not is left out.");
        without_weights("a model that is only read as another family can have parts that the family lacks");
        return read_by(without_default_sizes(family));
    }

    std::optional<LoadError> infer(std::string_view name) {
        std::string obstacle = obstacle_to_inference(*levels_.text, levels_.nested());
        if (obstacle.empty() && task_ != Task::generation) obstacle = "it is not a causal language model";
        if (obstacle.empty() && ends_with(class_name(top_), "MaskedLM")) obstacle = "it is an encoder";
        if (obstacle.empty()) {
            without_weights("the family is unknown, so only its files can tell");
            if (const std::optional<LoadError> error = read_by(inferred_family())) obstacle = error->message;
        }
        if (obstacle.empty()) {
            file_.cache_inferred = true;
            file_.notes.push_back("kvsize does not know the family " + excerpt(name) +
                                  ". The cache is inferred from its keys, all of which it understands.");
            return std::nullopt;
        }
        LoadError error{"model_type " + excerpt(name) + " is not a family that kvsize knows, and " + obstacle +
                        "; if it is built like one, say which with --as FAMILY"};
        error.unknown_family = true;
        return error;
    }

    void without_weights(const std::string& reason) {
        file_.model.add(Trait::cache_only);
        if (file_.weight_notes.empty()) file_.weight_notes.push_back("The weights are not known: " + reason + ".");
    }

    std::optional<LoadError> read_by(Family family) {
        Model& model = file_.model;
        if (has(family.layers.traits, Trait::uncached) && ends_with(class_name(top_), "ForCausalLM")) {
            return LoadError{excerpt(class_name(top_)) + " is a causal model, but " + family.name +
                             " is a family of encoders"};
        }
        if (task_ == Task::generation && is_unnamed_eagle(root_, class_name(top_))) {
            task_ = Task::eagle;
            file_.notes.emplace_back(
                "It has one layer, and so is read as an EAGLE head, which borrows its target's tables.");
        }
        Settings text(*levels_.text, log_, family.name, levels_.text_scope);
        if (family.adapt != nullptr) family.adapt(family, text);
        fit_layers_to(task_, family);
        LanguageModelReader(family, text, model).read(wrapper_says_tied());
        if (log_.error) return log_.error;

        const EndSite ends{text, model, task_};
        if (family.source.encoder != nullptr) read_source_encoder(family, text, ends, model);
        if (family.extras.ends != nullptr) model.extra_parameters = value_of(family.extras.ends(ends));
        read_head(task_, family, top_, model);
        if (has_tower()) {
            read_tower(model.tower ? nullptr : wrapper_, levels_, log_, model);
            if (&root_ != levels_.wrapper) model.add(Trait::unmodelled_tower);  // such as Qwen Omni's speech decoder
        }
        if (log_.error) return log_.error;
        if (const Error error = check(model)) return LoadError{error.message};

        note_defaults(family);
        if (task_ == Task::other) without_weights("kvsize does not know the head of " + excerpt(class_name(top_)));
        if (model.has(Trait::cache_only)) return std::nullopt;
        const Result<ParameterCount> parameters = count_parameters(model);
        if (!parameters) return LoadError{parameters.error().message};
        file_.parameters = *parameters;
        return std::nullopt;
    }

    std::optional<bool> wrapper_says_tied() {
        // Only transformers' own wrappers, which say "text_config", make the head themselves.
        const Tying without_row = ends_with(levels_.text_scope, "text_config.") ? Tying::by_either : Tying::by_text;
        const Tying rule = wrapper_ != nullptr ? wrapper_->tying : without_row;
        if (rule == Tying::by_text) return std::nullopt;
        Settings outer(*levels_.wrapper, log_, wrapper_ != nullptr ? wrapper_->name : "any", levels_.wrapper_scope);
        if (rule == Tying::by_either) return outer.flag({"tie_word_embeddings"}) ? std::optional(true) : std::nullopt;
        return outer.flag(
            yes_no("tie_word_embeddings", rule == Tying::tied_by_default, "text_config.tie_word_embeddings"));
    }

    bool has_tower_config() const {
        return member(root_, "vision_config").is_object() || member(root_, "audio_config").is_object();
    }

    // A vision_config that is left out is the class's default one, and a null one is none.
    bool has_tower() const {
        if (file_.model.feature_width != 0) return false;
        return has_tower_config() || ((levels_.nested() || wrapper_ != nullptr) && !root_.contains("vision_config"));
    }

    void note_defaults(const Family& family) {
        std::string keys;
        for (const ConfigLog::Lookup& lookup : log_.lookups) {
            const auto is = [&](const Key& key) { return key.name != nullptr && key.name == lookup.key.name; };
            const bool main_size = is(family.hidden) || is(family.vocab) || is(family.depth) ||
                                   is(family.heads.query) || is(family.heads.kv);
            if (!main_size || lookup.scope != levels_.text_scope || lookup.found != nullptr ||
                lookup.fallback.is_null()) {
                continue;
            }
            keys.append(keys.empty() ? "" : ", ").append(lookup.key.name);
        }
        if (!keys.empty()) file_.notes.push_back("The config leaves out " + keys + ", so the family's defaults apply.");
    }

    const Json& root_;
    ConfigLevels levels_;
    std::string_view model_type_;
    const Wrapper* wrapper_;
    ConfigLog& log_;
    Settings top_;
    Task task_;
    ModelFile& file_;
};

// The architecture, its parameters and its dtype, but not yet its weights.
inline Loaded<ModelFile> read_architecture(const Json& root, const LoadOptions& options, ConfigLog& log) {
    if (is_mistral_params(root) && root.contains("dsa")) {
        LoadError error{"sparse attention is not read from params.json; give the model's config.json"};
        error.unknown_family = true;
        return error;
    }
    Loaded<ModelFile> file(std::in_place);
    const Json converted = is_mistral_params(root) ? config_of_mistral_params(root) : Json();
    const Json& config = converted.is_null() ? root : converted;
    if (auto error = ArchitectureReader(config, log, *file).read(options.as_family)) return *std::move(error);
    file->inputs = log.inputs();
    read_dtype(root, *file);
    return file;
}

inline Loaded<ModelFile> read_architecture(const Json& root, const LoadOptions& options) {
    ConfigLog log;
    return read_architecture(root, options, log);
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
