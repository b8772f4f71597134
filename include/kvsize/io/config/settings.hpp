// Reads Keys from one object of a config.json.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kvsize/io/config/key.hpp"
#include "kvsize/io/json.hpp"
#include "kvsize/io/model_file.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// The first error, and what was looked up. Reading goes on after an error, with harmless values.
struct ConfigLog {
    struct Lookup {
        const char* owner = "";  // the family or wrapper that asked
        std::string scope;
        Key key;
        const char* source = nullptr;  // the name that was found, or else the first
        const Json* found = nullptr;
        Json fallback;

        const Json& value() const { return found != nullptr ? *found : fallback; }
    };

    std::optional<LoadError> error;
    std::deque<Lookup> lookups;  // references to their values must last

    void fail(const std::string& message) {
        if (!error) error = LoadError{message};
    }

    std::vector<ModelFile::Input> inputs() const {
        std::vector<ModelFile::Input> result;
        for (const Lookup& lookup : lookups) {
            const Json& value = lookup.value();
            if (lookup.source == nullptr || value.is_null()) continue;
            std::string key = lookup.scope + lookup.source;
            if (std::any_of(result.begin(), result.end(), [&](const auto& input) { return input.key == key; })) {
                continue;
            }
            result.push_back({std::move(key), value.is_string() ? excerpt(text_of(value)) : describe(value),
                              lookup.found != nullptr});
        }
        return result;
    }
};

class Settings final : public ConfigValues {
public:
    // `scope` is what precedes a key in messages, such as "text_config.".
    Settings(const Json& object, ConfigLog& log, const char* owner, std::string_view scope = {})
        : object_(object), log_(log), owner_(owner), scope_(scope) {}

    bool failed() const { return log_.error.has_value(); }
    bool given(const Key& key) override { return !value(key).is_null() && look_up(key).found != nullptr; }

    const Json& value(const Key& key) {
        static const Json none;
        return key.name == nullptr && key.fallback == 0 ? none : look_up(key).value();
    }

    void fail(const Key& key, const std::string& cause) {
        const char* const source = look_up(key).source;
        log_.fail(scope_ + (source != nullptr ? source : "a dimension") + " " + cause);
    }

    // `json`, which is the setting or an element of it, as a number from `least` to `most`.
    std::uint32_t number(const Key& key, const Json& json, std::uint32_t least, std::uint32_t most) {
        const std::optional<std::uint64_t> n = whole_number_of(json);
        if (n && *n >= least && *n <= most) return field(*n);
        fail(key, json.is_null() ? "is missing"
                                 : "must be a whole number from " + std::to_string(least) + " to " +
                                       std::to_string(most) + ", not " + describe(json));
        return 1;
    }

    std::uint32_t count(const Key& key, std::uint32_t most = max_width) override {
        return number(key, value(key), 1, most);
    }

    std::uint32_t amount(const Key& key, std::uint32_t most = max_width) override {
        const Json& json = value(key);
        return json.is_null() ? 0 : number(key, json, 0, most);
    }

    std::uint32_t count_or(const Key& key, std::uint64_t otherwise) override {
        const Json& json = value(key);
        if (!json.is_null() && text_of(json) != "auto") return number(key, json, 1, max_width);  // as Mamba writes null
        return field(lesser<std::uint64_t>(otherwise, max_width + 1));
    }

    double real(const Key& key, const Json& json) {
        if (json.is_number() && json.get<double>() > 0 && json.get<double>() <= max_count) return json.get<double>();
        fail(key, "must be a number above 0 and at most 65536, not " + describe(json));
        return 1;
    }
    double real(const Key& key) override { return real(key, value(key)); }

    bool flag(const Key& key, const Json& json) {
        if (json.is_boolean()) return json.get<bool>();
        const std::optional<std::uint64_t> n = whole_number_of(json);
        if (!json.is_null() && n.value_or(2) > 1) fail(key, "must be true or false, not " + describe(json));
        return n == 1U;
    }

    bool flag(const Key& key) override {
        if (key.name == nullptr) return key.fallback != 0;
        ConfigLog::Lookup& lookup = look_up(key);
        lookup.fallback = key.fallback != 0;
        return flag(key, lookup.value());
    }

    bool says(const Key& key, std::string_view text) override {
        const Json& json = value(key);
        const auto is_text = [text](const Json& item) { return text_of(item) == text; };
        return json.is_array() ? std::any_of(json.begin(), json.end(), is_text) : is_text(json);
    }

    std::uint32_t length(const Key& key) override {
        const Json& list = value({key.name, 0, key.alias});
        return list.is_array() ? field(list.size()) : key.fallback;
    }

    std::uint32_t element(const Key& key, std::uint32_t index, std::uint32_t most) override {
        const Key list{key.name, 0, key.alias};
        if (value(list).is_null()) return key.fallback;
        return number(list, value(list).is_array() ? of_layer(list, index) : value(list), 1, most);
    }

    // A setting that lists something for every layer; null if it is absent.
    const Json& of_layer(const Key& key, std::uint32_t index) {
        static const Json absent;
        const Json& list = value(key);
        if (list.is_array() && index < list.size() && !list[index].is_null()) return list[index];
        if (!list.is_null()) fail(key, "must have an entry for each layer, but is " + describe(list));
        return absent;
    }

    bool lists(const Key& key, std::uint32_t layer) override {
        const Json& list = value(key);
        if (list.is_null()) return false;
        if (list.is_string() && text_of(list).size() <= std::size_t{8} * max_layers &&
            !contains(text_of(list), "[")) {  // StepFun writes "3,4,5"
            const Json parsed = Json::parse("[" + std::string(text_of(list)) + "]", nullptr, false);
            if (parsed.is_array()) return holds(key, parsed, layer);
        }
        return holds(key, list, layer);
    }

private:
    bool holds(const Key& key, const Json& list, std::uint32_t layer) {
        if (!list.is_array() || list.size() > max_layers) {
            fail(key, "must be a list of at most 512 layer numbers, not " + describe(list));
            return false;
        }
        bool found = false;
        for (const Json& item : list) found = number(key, item, 0, max_width) == layer || found;
        return found;
    }

    // Every layer asks for the same keys, so each is looked up once, and known again by the address of its name.
    ConfigLog::Lookup& look_up(const Key& key) {
        for (ConfigLog::Lookup* known : known_) {
            if (known->key.name == key.name && known->key.fallback == key.fallback && known->key.alias == key.alias) {
                return *known;
            }
        }
        ConfigLog::Lookup& lookup = *known_.emplace_back(&log_.lookups.emplace_back());
        lookup.owner = owner_;
        lookup.scope = scope_;
        lookup.key = key;
        lookup.source = key.name;
        if (key.fallback != 0) lookup.fallback = key.fallback;
        for (const char* const name : {key.name, key.alias, key.second_alias}) {
            if (name == nullptr || (lookup.found != nullptr && !lookup.found->is_null())) break;
            std::string_view last = name;
            const Json& parent = contains(last, ".") ? member(object_, take_word(last, '.')) : object_;
            if (const auto found = parent.find(std::string(last)); found != parent.end()) {
                lookup.found = &*found;
                lookup.source = name;
            }
        }
        return lookup;
    }

    const Json& object_;
    ConfigLog& log_;
    const char* owner_;
    std::string scope_;
    std::vector<ConfigLog::Lookup*> known_;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
