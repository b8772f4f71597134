#include "yaml.hpp"

#include <yaml.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <nlohmann/json.hpp>

#include "input_error.hpp"
#include "text.hpp"

namespace calculator {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t most_bytes = 64 << 10U;

Json scalar(const yaml_node_t& node) {
    std::string text(reinterpret_cast<const char*>(node.data.scalar.value), node.data.scalar.length);
    if (node.data.scalar.style != YAML_PLAIN_SCALAR_STYLE) return text;
    const std::string word = lower_case(text);
    if (word == "true" || word == "yes" || word == "on") return true;
    if (word == "false" || word == "no" || word == "off") return false;
    if (word.empty() || word == "~" || word == "null") return nullptr;
    const Json number = Json::parse(text, nullptr, false);
    return number.is_number() ? number : Json(text);
}

// Aliases can repeat a node, or hold themselves, so the nodes visited are counted.
Json converted(yaml_document_t& document, int index, int& nodes_left, int depth) {
    const yaml_node_t* node = yaml_document_get_node(&document, index);
    if (--nodes_left < 0 || depth > 32) throw InputError("the config file has over 10,000 values, or 32 levels");
    if (node == nullptr) return Json::object();
    if (node->type == YAML_SCALAR_NODE) return scalar(*node);
    const auto child = [&](int at) { return converted(document, at, nodes_left, depth + 1); };
    if (node->type == YAML_SEQUENCE_NODE) {
        Json list = Json::array();
        const auto& items = node->data.sequence.items;
        for (const yaml_node_item_t* item = items.start; item != items.top; ++item) list.push_back(child(*item));
        return list;
    }
    Json object = Json::object();
    const auto& pairs = node->data.mapping.pairs;
    for (const yaml_node_pair_t* pair = pairs.start; pair != pairs.top; ++pair) {
        const Json key = child(pair->key);
        object[key.is_string() ? key.get<std::string>() : key.dump()] = child(pair->value);
    }
    return object;
}

std::string text_of(const std::string& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) throw InputError("{} is not a file", in_quotes(path));
    std::ifstream file(path, std::ios::binary);
    if (!file) throw InputError("{} cannot be read", in_quotes(path));
    std::string text(most_bytes + 1, '\0');
    text.resize(static_cast<std::size_t>(file.read(text.data(), static_cast<std::streamsize>(text.size())).gcount()));
    if (text.size() > most_bytes) throw InputError("{} is larger than 64 KiB", in_quotes(path));
    return text;
}

}  // namespace

std::string yaml_as_json(const std::string& path) {
    const std::string text = text_of(path);
    yaml_parser_t parser;
    if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
    const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> parser_owner(&parser, yaml_parser_delete);
    yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()), text.size());

    yaml_document_t document;
    if (yaml_parser_load(&parser, &document) == 0) {
        throw InputError("{} is not YAML: {} in line {}", in_quotes(path),
                         parser.problem != nullptr ? parser.problem : "an error", parser.problem_mark.line + 1);
    }
    const std::unique_ptr<yaml_document_t, void (*)(yaml_document_t*)> document_owner(&document, yaml_document_delete);
    int nodes_left = 10'000;
    constexpr int root = 1;
    return converted(document, root, nodes_left, 0).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace calculator
