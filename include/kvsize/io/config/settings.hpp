// A config.json object as one family reads it.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kvsize/io/json.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// The first error, and what was read. Reading goes on after an error, with harmless values.
struct ConfigLog {
    std::optional<LoadError> error;
    std::vector<ModelFile::Input> inputs;

    void fail(const std::string& message) {
        if (!error) error = LoadError{message};
    }
};

// Only declared settings are read. A declaration is a word of the form
//   name[:key,key...][=default]
// The setting comes from the first of those keys that the file has (from `name`, if there is no colon), or else is
// the default, in JSON. So `a:=1` is a constant. A dot in a key looks inside an object. The first declaration wins.
class Settings {
public:
    Settings(const Json& object, ConfigLog& log, std::string scope = {})
        : object_(object), log_(log), scope_(std::move(scope)) {}

    void declare(std::string_view words) {
        while (!words.empty()) {
            std::string_view fallback = take_word(words, ' ');
            std::string_view keys = take_word(fallback, '=');
            const bool renamed = contains(keys, ":");
            const std::string_view name = take_word(keys, ':');
            entries_.try_emplace(
                name, Entry{renamed ? keys : name, fallback.empty() ? Json() : Json::parse(fallback, nullptr, false)});
        }
    }

    // Declares `name`, or gives a default to a declaration that has none.
    void declare(std::string_view name, const Json& fallback) {
        Entry& entry = entries_.try_emplace(name, Entry{name, Json()}).first->second;
        if (entry.fallback.is_null() && !entry.keys.empty()) entry.fallback = fallback;
    }

    bool failed() const { return log_.error.has_value(); }
    bool declares(std::string_view name) const { return entries_.count(name) != 0; }
    bool given(std::string_view name) { return !value(name).is_null() && entries_.at(name).found != nullptr; }

    const Json& value(std::string_view name) {
        static const Json undeclared;
        const auto entry = entries_.find(name);
        if (entry == entries_.end()) return undeclared;
        if (entry->second.source.empty()) resolve(name, entry->second);
        return entry->second.found != nullptr ? *entry->second.found : entry->second.fallback;
    }

    void fail(std::string_view name, const std::string& cause) {
        value(name);
        log_.fail(scope_ + std::string(declares(name) ? entries_.at(name).source : name) + " " + cause);
    }

    // `json`, which is the setting or an element of it, as a number from `least` to `most`.
    std::uint32_t number(std::string_view name, const Json& json, std::uint32_t least, std::uint32_t most) {
        const std::optional<std::uint64_t> n = whole_number_of(json);
        if (n && *n >= least && *n <= most) return field(*n);
        fail(name, json.is_null() ? "is missing"
                                  : "must be a whole number from " + std::to_string(least) + " to " +
                                        std::to_string(most) + ", not " + describe(json));
        return 1;
    }

    std::uint32_t count(std::string_view name, std::uint32_t most = max_width) {
        return number(name, value(name), 1, most);
    }

    // Null, and Mamba's "auto", give `otherwise`.
    std::uint32_t count_or(std::string_view name, std::uint64_t otherwise) {
        return value(name).is_null() || text_of(value(name)) == "auto"
                   ? field(lesser<std::uint64_t>(otherwise, max_width + 1))
                   : count(name);
    }

    // Null is zero.
    std::uint32_t amount(std::string_view name, std::uint32_t most = max_width) {
        return value(name).is_null() ? 0 : number(name, value(name), 0, most);
    }

    double real(std::string_view name, const Json& json) {
        if (json.is_number() && json.get<double>() > 0 && json.get<double>() <= max_count) return json.get<double>();
        fail(name, "must be a number above 0 and at most 65536, not " + describe(json));
        return 1;
    }
    double real(std::string_view name) { return real(name, value(name)); }

    bool flag(std::string_view name, const Json& json) {
        if (json.is_boolean()) return json.get<bool>();
        const std::optional<std::uint64_t> n = whole_number_of(json);
        if (!json.is_null() && n.value_or(2) > 1) fail(name, "must be true or false, not " + describe(json));
        return n == 1U;
    }
    bool flag(std::string_view name) { return flag(name, value(name)); }

    // A setting that lists something for every layer; null if it is absent.
    const Json& of_layer(std::string_view name, std::uint32_t index) {
        static const Json absent;
        const Json& list = value(name);
        if (list.is_array() && index < list.size() && !list[index].is_null()) return list[index];
        if (!list.is_null()) fail(name, "must have an entry for each layer, but is " + describe(list));
        return absent;
    }

    // Whether a setting that lists layer numbers holds this one.
    bool lists(std::string_view name, std::uint32_t layer) {
        const Json& list = value(name);
        if (list.is_null()) return false;
        if (!list.is_array() || list.size() > max_layers) {
            fail(name, "must be a list of at most 512 layer numbers, not " + describe(list));
            return false;
        }
        bool found = false;
        for (const Json& item : list) found = number(name, item, 0, max_width) == layer || found;
        return found;
    }

private:
    struct Entry {
        std::string_view keys;
        Json fallback;
        const Json* found = nullptr;
        std::string_view source = {};  // the key that was used, once resolved
    };

    void resolve(std::string_view name, Entry& entry) {
        std::string_view keys = entry.keys;
        entry.source = keys.empty() ? name : keys.substr(0, keys.find(','));
        while (!keys.empty() && (entry.found == nullptr || entry.found->is_null())) {
            const std::string_view path = take_word(keys, ',');
            std::string_view key = path;
            const Json& parent = contains(path, ".") ? member(object_, take_word(key, '.')) : object_;
            if (const auto found = parent.find(std::string(key)); found != parent.end()) {
                entry.found = &*found;
                entry.source = path;
            }
        }
        const Json& result = entry.found != nullptr ? *entry.found : entry.fallback;
        if (result.is_null()) return;
        const std::string shown = result.is_string() ? excerpt(text_of(result)) : describe(result);
        log_.inputs.push_back({scope_ + std::string(entry.source), shown, entry.found != nullptr});
    }

    const Json& object_;
    ConfigLog& log_;
    std::string scope_;
    std::map<std::string_view, Entry> entries_;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
