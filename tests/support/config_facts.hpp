// What the reader makes of a config, in the terms of tests/recorded/transformers.jsonl, and which keys that rests on.
#pragma once

#include <kvsize/io/config.hpp>
#include <kvsize/kvsize.hpp>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace support {

using namespace kvsize;
using detail::Json;

inline Json cache_bytes_in_transformers(const Model& model, Tokens tokens, transformers::Cache kind) {
    transformers::Settings settings;
    settings.context = tokens;
    settings.cache = kind;
    const Result<transformers::Allocation> cache = transformers::allocate(model, settings);
    return cache && cache->starts() ? Json(value_of(cache->kv + cache->state)) : Json();
}

inline Json facts_of(const Json& config, Tokens tokens, detail::ConfigLog& log) {
    const Loaded<ModelFile> file = detail::read_architecture(config, {}, log);
    if (!file) return {{"refused", true}, {"message", file.error().message}};
    const Model& model = file->model;
    Json facts = {
        {"family", model.family},
        {"dynamic", cache_bytes_in_transformers(model, tokens, transformers::Cache::dynamic)},
        {"static", cache_bytes_in_transformers(model, tokens, transformers::Cache::preallocated)},
        {"context", value_of(model.context)},
        {"reach", value_of(model.extended_context)},
        {"original_context", value_of(model.original_context)},
        {"draft_layers", model.draft_layers},
        {"float32_state", model.has(Trait::float32_state)},
    };
    if (const Result<CacheLayout> layout = cache_layout(model)) facts["generic"] = value_of(layout->bytes(tokens));
    if (file->parameters) facts["text"] = file->parameters->text;
    if (file->parameters && file->parameters->complete) facts["total"] = file->parameters->total;
    if (const Result<Weights> weights = weigh(model, bf16)) facts["bytes"] = value_of(weights->loaded());
    if (file->parameters) facts["tower"] = file->parameters->total - file->parameters->text;
    if (model.tower) facts["tower_heads"] = model.tower.blocks.layer.attention.query_heads;
    for (std::uint32_t i = 0; i < model.depth(); ++i) {
        const Layer& layer = model.layer(i);
        const Attention& attention = layer.attention;
        if (attention && attention.query_heads == attention.kv_heads) facts["heads"] = attention.query_heads;
        if (layer.mixture) facts["active_experts"] = layer.mixture.active;
        if (layer.recurrent.scan_chunk != 0) facts["scan_chunk"] = layer.recurrent.scan_chunk;
    }
    return facts;
}

inline Json facts_of(const Json& config, Tokens tokens) {
    detail::ConfigLog log;
    return facts_of(config, tokens, log);
}

inline bool agrees(const Json& facts, const Json& expected) {
    const auto items = expected.items();
    return std::all_of(items.begin(), items.end(),
                       [&](const auto& fact) { return detail::member(facts, fact.key()) == fact.value(); });
}

// One spelling of a key that the reader looked for.
struct Spelling {
    std::string path;   // from the top of the config, with dots
    std::string label;  // the same wherever one line of the reader is at work: "llama hidden_size"
};

// Every family reads these by the same lines, so one family can vouch for all.
inline bool is_common(std::string_view key) {
    return detail::is_one_of(key, "sliding_window", "attention_chunk_size", "layer_types", "per_layer_config",
                             "model_max_length", "rope_scaling", "rope_parameters", "original_max_position_embeddings",
                             "text_config.tie_word_embeddings");
}

// These bring their own code, and take their lines from a family that transformers can vouch for.
inline std::string origin_of(const std::string& family) {
    const std::map<std::string, std::string> origins = {{"kimi_k3", "kimi_linear"},
                                                        {"deepseek_v41", "deepseek_v4"},
                                                        {"mimo", "qwen2"},
                                                        {"deepseek", "deepseek_v2"},
                                                        {"bailing_moe", "sarvam_moe"},
                                                        {"mimo_v2", "mimo_v2_flash"},
                                                        {"internvl_chat", "internvl"},
                                                        {"minicpmo", "minicpmv"},
                                                        {"hy_v4_vl", "hy_v4"},
                                                        {"gemma4_assistant", "gemma4"},
                                                        {"gemma4_unified_assistant", "gemma4"},
                                                        {"nanbeige", "llama"},
                                                        {"ouro", "llama"},
                                                        {"iquestloopcoder", "llama"},
                                                        {"orion", "llama"},
                                                        {"solar", "llama"},
                                                        {"teleflm", "llama"},
                                                        {"step1", "llama"},
                                                        {"spark2_5", "llama"},
                                                        {"sdar", "qwen3"},
                                                        {"sdar_moe", "qwen3_moe"}};
    return origins.count(family) != 0 ? origins.at(family) : family;
}

inline std::vector<Spelling> spellings_of(const detail::ConfigLog::Lookup& lookup) {
    const bool moonvit = lookup.owner == std::string("kimi_k3") && lookup.scope == "vision_config.";
    const std::string owner = moonvit ? "kimi_k25" : origin_of(lookup.owner);
    std::vector<Spelling> result;
    for (const char* name : {lookup.key.name, lookup.key.alias, lookup.key.second_alias}) {
        if (name == nullptr) continue;
        const std::string path = std::string(lookup.scope) + name;
        const std::size_t tower = detail::lesser(path.find("vision_config."), path.find("audio_config."));
        result.push_back(
            {path, (is_common(name) ? "any" : owner) + (" " + (tower < path.size() ? path.substr(tower) : name))});
    }
    return result;
}

// Hiding a key from the reader has the same effect as misspelling it there.
inline bool is_missed(Json config, std::string_view path, Tokens tokens, const Json& expected) {
    Json* object = &config;
    while (detail::contains(path, ".")) {
        const auto inner = object->find(std::string(detail::take_word(path, '.')));
        if (inner == object->end()) return false;
        object = &*inner;
    }
    return object->is_object() && object->erase(std::string(path)) != 0 && !agrees(facts_of(config, tokens), expected);
}

}  // namespace support
