#include "flags/config_file.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "input_error.hpp"
#include "text.hpp"

namespace calculator {
namespace {

using Json = nlohmann::ordered_json;

void append_flag(Words& words, std::string key, const Json& value) {
    const auto word_of = [](const Json& item) { return item.is_string() ? item.get<std::string>() : item.dump(); };
    std::replace(key.begin(), std::find(key.begin(), key.end(), '.'), '_', '-');
    if (value.is_null() || (value.is_array() && value.empty())) return;
    if (value == false) {
        words.push_back(starts_with(key, "enable-") ? "--no-" + key : "--" + key + "=false");
        return;
    }
    words.push_back("--" + key);
    if (value.is_array()) {
        std::transform(value.begin(), value.end(), std::back_inserter(words), word_of);
    } else if (value != true) {
        words.push_back(word_of(value));
    }
}

// Takes --config and its value out of the line.
std::optional<std::string> take_path(Words& words) {
    const auto flag = std::find_if(words.begin(), words.end(), [](const std::string& word) {
        return word == "--config" || starts_with(word, "--config=");
    });
    if (flag == words.end()) return std::nullopt;
    const bool attached = *flag != "--config";
    if (!attached && flag + 1 == words.end()) throw InputError("--config needs a value");
    std::string path = attached ? flag->substr(flag->find('=') + 1) : flag[1];
    words.erase(flag, flag + (attached ? 1 : 2));
    return path;
}

}  // namespace

Words with_config_file(Words words, const Host& host, FalseKeys false_keys) {
    const std::optional<std::string> path = take_path(words);
    if (!path) return words;
    if (take_path(words)) throw InputError("--config can be given only once");
    if (!host.yaml_as_json) throw InputError("--config needs a file, and there are none here");
    const Json config = Json::parse(host.yaml_as_json(*path));
    if (!config.is_object()) throw InputError("{} does not map flags to their values", in_quotes(*path));

    const auto first_flag =
        std::find_if(words.begin(), words.end(), [](const std::string& word) { return starts_with(word, "-"); });
    const bool names_model = first_flag != words.begin() && first_flag[-1] != "serve";
    Words flags;
    for (const auto& [key, value] : config.items()) {
        if (value == false && false_keys == FalseKeys::omitted) continue;
        if (key != "model" || !names_model) append_flag(flags, key, value);
    }
    words.insert(first_flag, flags.begin(), flags.end());
    return words;
}

}  // namespace calculator
