// In some of a config's objects the first key that matches decides, but nlohmann/json sorts an object's keys.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kvsize/io/json.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline constexpr const char* ordered_objects[] = {"dynamic", "extra_config", "layer_quant_config"};

// Holds, beside each such object, its keys in the order of the file.
inline std::string order_key(std::string_view object) { return std::string(object) + " in order"; }

inline void note_key_order(Json& holder, std::string_view text) {
    struct Handler : JsonHandler {
        std::string_view object;
        std::vector<std::string> path;
        Json keys = Json::array();

        bool start_object(std::size_t /*size*/) {
            path.emplace_back();
            return true;
        }
        bool end_object() {
            path.pop_back();
            return true;
        }
        bool key(std::string& name) {
            if (path.size() > 1 && path[path.size() - 2] == object) keys.push_back(name);
            path.back() = name;
            return true;
        }
    };
    for (const char* object : ordered_objects) {
        if (!member(holder, object).is_object() || member(holder, object).size() < 2) continue;
        Handler handler;
        handler.object = object;
        std::string clean;
        Json::sax_parse(*standard_json(text, clean), &handler);
        holder[order_key(object)] = std::move(handler.keys);
    }
}

// A config.json, or a quantizer's file beside it.
inline Loaded<Json> read_config_object(ByteSource& source) {
    Loaded<Json> root = read_json_object(source);
    if (!root) return root;
    const auto text_config = root->find("text_config");
    for (Json* level : {&*root, text_config != root->end() ? &*text_config : &*root}) {
        const auto declared = level->find("quantization_config");
        note_key_order(declared != level->end() ? *declared : *level, source.peek(0));
    }
    return root;
}

// The keys and values of one of the ordered objects.
inline std::vector<std::pair<std::string_view, const Json*>> members_in_order(const Json& holder, const char* object) {
    const Json& members = member(holder, object);
    std::vector<std::pair<std::string_view, const Json*>> found;
    if (!members.is_object()) return found;
    for (const Json& key : member(holder, order_key(object))) {
        if (members.contains(std::string(text_of(key)))) {
            found.emplace_back(text_of(key), &member(members, text_of(key)));
        }
    }
    if (!found.empty()) return found;
    for (auto item = members.begin(); item != members.end(); ++item) found.emplace_back(item.key(), &*item);
    return found;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
