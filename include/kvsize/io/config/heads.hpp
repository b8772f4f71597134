// What the class named in `architectures` puts on top of a family's layers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "kvsize/io/config/family.hpp"
#include "kvsize/io/config/settings.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline constexpr Key draft_vocabulary{"draft_vocab_size"};

inline std::string_view class_name(Settings& s) {
    const Json& names = s.value({"architectures"});
    return text_of(names.is_array() && !names.empty() ? names.front() : names);
}

// Small letters and digits alone, in which "qwen2_moe" and "Qwen2Moe" are the same.
inline std::string letters_of(std::string_view name) {
    std::string letters = lower_case(name);
    letters.erase(std::remove_if(letters.begin(), letters.end(), [](char c) { return c == '_' || c == '-'; }),
                  letters.end());
    return letters;
}

inline Task task_of(Settings& s, std::string_view model_type, bool in_wrapper) {
    constexpr std::pair<std::string_view, Task> endings[] = {
        {"ForCausalLM", Task::generation},
        {"ForConditionalGeneration", Task::generation},
        {"ForMaskedLM", Task::generation},
        {"LMHeadModel", Task::generation},
        {"ChatGLMModel", Task::generation},
        {"ForPreTraining", Task::pretraining},
        {"ForSequenceClassification", Task::sequence_labels},
        {"ForTokenClassification", Task::token_labels},
        {"ForQuestionAnswering", Task::answer_span},
        {"ForProcessRewardModel", Task::step_rewards},
        {"ForRewardModel", Task::reward},
        {"EncoderModel", Task::encoding},
    };
    const std::string_view name = class_name(s);
    if (ends_with(model_type, "_assistant") && in_wrapper) return Task::assistant;
    if (name == "DFlashDraftModel") return Task::dflash;
    if (contains(name, "Eagle3")) return Task::eagle3;
    if (contains(name, "Draft") || contains(name, "DFlash") || contains(name, "DSpark") || contains(name, "MTP")) {
        return Task::other;
    }
    // The first EAGLE-3 heads call themselves LlamaForCausalLM. NVIDIA has vision models called Eagle.
    if (s.given(draft_vocabulary)) return Task::eagle3;
    if (contains(name, "Eagle") && !in_wrapper) return Task::eagle;
    for (const auto& [ending, task] : endings) {
        if (ends_with(name, ending)) return task;
    }
    if (contains(name, "For")) return Task::other;
    // A wrapper with code of its own, such as InternVLChatModel, generates whatever its name.
    const bool bare = ends_with(name, "Model") && (!in_wrapper || letters_of(name) == letters_of(model_type) + "model");
    return bare ? Task::embedding : Task::generation;
}

// The first EAGLE heads have their target's class and width. No whole model of that width has only one layer.
inline bool is_unnamed_eagle(const Json& config, std::string_view name) {
    return ends_with(name, "ForCausalLM") && member(config, "num_hidden_layers") == 1 &&
           whole_number_of(member(config, "hidden_size")).value_or(0) >= 2048;
}

// What a task changes in the layers.
inline void fit_layers_to(Task task, Family& family) {
    if (task == Task::eagle3) family.layers.first_traits = Trait::wide_input;
    if (task == Task::eagle) family.layers.first_traits = Trait::parallel_block;  // it has no norm before attention
    if (task == Task::assistant) family.layers.all_share = true;
    if (task == Task::encoding && family.source.encoder != nullptr) {
        family.depth = family.source.depth;
        family.layers.traits = Trait::uncached;
        family.source = {};
    }
}

inline std::uint32_t label_count(Settings& s, const Family& family) {
    const std::uint32_t named = field(s.value({"id2label"}).size());
    return named != 0 ? named : s.count({"num_labels", family.extras.usual_labels});
}

inline void replace_head(std::uint32_t rows, bool biased, ModelInfo& model) {
    model.output_rows = rows;
    model.traits = without(model.traits, Trait::head_bias | Trait::tied_embeddings);
    if (biased) model.add(Trait::head_bias);
}

// A draft head projects the hidden states of some of its target's layers, and borrows its target's embeddings.
inline void read_features(Settings& s, std::uint32_t layers, ModelInfo& model) {
    const std::uint64_t width = std::uint64_t{s.count_or({"target_hidden_size"}, model.hidden)} * layers;
    model.feature_width = capped_width(width);
    model.add(Trait::no_embedding);
}

inline void read_eagle3(Settings& s, ModelInfo& model) {
    const Key layers{"eagle_config.eagle_aux_hidden_state_layer_ids", 3, "eagle_aux_hidden_state_layer_ids"};
    read_features(s, greater(s.length(layers), 1U), model);
    replace_head(s.count_or(draft_vocabulary, model.vocab), false, model);
    if (s.flag({"norm_before_fc"})) model.extra_parameters += model.feature_width;
    if (s.flag({"fc_norm"})) model.extra_parameters += model.feature_width;
}

// It reads its target's embedding and last hidden state, and projects its own state back for the next step.
inline void read_assistant(Settings& s, ModelInfo& model) {
    const std::uint32_t usual = model.is_family("gemma4_unified") ? 3840 : 1536;
    const std::uint32_t target = s.count({"backbone_hidden_size", usual}, max_count);
    const std::uint32_t centroids = s.flag({"use_ordered_embeddings"}) ? s.count({"num_centroids", 2048}) : 0;
    model.feature_width = 2 * target;
    model.extra_parameters += std::uint64_t{target + centroids} * model.hidden;
}

// `s` is the top of the config.
inline void read_head(Task task, const Family& family, Settings& s, Model& model) {
    switch (task) {
        case Task::generation:
        case Task::pretraining: return;
        case Task::embedding:
        case Task::encoding: return model.add(Trait::no_head);
        case Task::sequence_labels: return replace_head(label_count(s, family), family.extras.biased_scores, model);
        case Task::token_labels: return replace_head(label_count(s, family), true, model);
        case Task::answer_span: return replace_head(2, true, model);
        case Task::reward: return replace_head(1, family.extras.biased_rewards, model);
        case Task::step_rewards: return replace_head(2, family.extras.biased_rewards, model);
        case Task::eagle: read_features(s, 2, model); return model.add(Trait::no_head | Trait::no_final_norm);
        case Task::eagle3: return read_eagle3(s, model);
        case Task::dflash:
            read_features(s, greater(s.length({"dflash_config.target_layer_ids", model.depth()}), 1U), model);
            model.extra_parameters += model.hidden;  // a norm after the projection
            return model.add(Trait::no_head);
        case Task::assistant: return read_assistant(s, model);
        case Task::other: return model.add(Trait::cache_only);
    }
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
