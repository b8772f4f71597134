// Tells record_transformers.py what the reader makes of configs, and which keys each would guard.
// Each line of input is {"config", "tokens", "guarded": [label...]}, and is answered by one line.
#include <iostream>

#include "support/config_facts.hpp"

int main() {
    using namespace support;
    for (std::string line; std::getline(std::cin, line);) {
        const Json question = Json::parse(line);
        const Json& config = question["config"];
        const Tokens tokens{question["tokens"].get<std::uint64_t>()};
        const auto guarded = question["guarded"].get<std::set<std::string>>();

        detail::ConfigLog log;
        Json answer = {{"facts", facts_of(config, tokens, log)}, {"keys", Json::array()}, {"guards", Json::array()}};
        Json recordable = answer["facts"];
        for (const char* fact : {"generic", "bytes", "tower", "reach", "original_context"}) recordable.erase(fact);
        for (const detail::ConfigLog::Lookup& lookup : log.lookups) {
            Json key = {{"default", lookup.fallback}};
            for (const Spelling& spelling : spellings_of(lookup)) {
                key["paths"].push_back(spelling.path);
                key["labels"].push_back(spelling.label);
                if (guarded.count(spelling.label) == 0 && is_missed(config, spelling.path, tokens, recordable)) {
                    answer["guards"].push_back(spelling.label);
                }
            }
            if (key.contains("paths")) answer["keys"].push_back(key);
        }
        std::cout << answer << std::endl;
    }
}
