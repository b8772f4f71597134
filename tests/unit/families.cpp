// Every family against what transformers was recorded to build, and every key against a misspelling.
#include <fstream>
#include <map>

#include "support/checks.hpp"
#include "support/config_facts.hpp"
#include "support/published_configs.hpp"

using namespace support;

namespace {

std::vector<ConfigRow> recorded_rows() {
    std::ifstream lines(TESTS_DIRECTORY "/recorded/transformers.jsonl");
    std::string line;
    std::getline(lines, line);
    REQUIRE(Json::parse(line)["transformers"] == transformers::version);
    std::vector<ConfigRow> rows;
    while (std::getline(lines, line)) {
        const Json row = Json::parse(line);
        rows.push_back({row["config"], row["expect"], Tokens{row["tokens"].get<std::uint64_t>()}});
    }
    return rows;
}

std::vector<ConfigRow> all_rows() {
    std::vector<ConfigRow> rows = recorded_rows();
    for (ConfigRow& row : derived_rows()) rows.push_back(std::move(row));
    return rows;
}

// A row's language model as its class would save it, with the defaults written out, and under an unknown name.
Json disguised(const ConfigRow& row) {
    detail::ConfigLog log;
    facts_of(row.config, row.tokens, log);
    const detail::ConfigLevels levels(row.config);
    Json config = *levels.text;
    for (const detail::ConfigLog::Lookup& lookup : log.lookups) {
        if (lookup.scope == levels.text_scope && lookup.source != nullptr) {
            const bool common = lookup.owner == std::string("any") || is_common(lookup.source) ||
                                detail::contains(lookup.source, "head_dim");
            if (!lookup.value().is_null() || !common) config[lookup.source] = lookup.value();
        }
    }
    const ModelFile file = must(detail::read_architecture(row.config, {}));
    for (std::uint32_t i = 0; i < file.model.depth(); ++i) {  // a class saves its pattern resolved
        if (file.model.layer(i).recurrent) config["layer_types"] = {"linear_attention"};
    }
    if (file.model.layer(0).has(Trait::uncached)) config["architectures"] = {"BrandNewForMaskedLM"};
    config["model_type"] = "brand_new";
    if (row.config.contains("architectures")) {
        const std::string name = row.config["architectures"][0];
        config["architectures"] = {"BrandNew" + name.substr(detail::lesser(name.find("For"), name.size() - 5))};
    }
    return config;
}

}  // namespace

TEST_CASE("every family gives what transformers builds, or what is derived for it") {
    std::set<std::string> tested;
    for (const ConfigRow& row : all_rows()) {
        const Json facts = facts_of(row.config, row.tokens);
        CHECK_MESSAGE(agrees(facts, row.expected), row.config, "\n gives ", facts, "\n and not ", row.expected);
        tested.emplace(detail::text_of(detail::member(facts, "family")));
        tested.emplace("wrapper " + row.config.value("model_type", ""));
    }
    for (const detail::makers::Maker& maker : detail::makers::all) {
        for (const detail::Family& family : maker.families) {
            CHECK_MESSAGE(tested.count(family.name) == 1, std::string(family.name));
        }
        for (const detail::Wrapper& wrapper : maker.wrappers) {
            CHECK_MESSAGE(tested.count(std::string("wrapper ") + wrapper.name) == 1, std::string(wrapper.name));
        }
    }
}

TEST_CASE("a misspelling of any key is noticed") {
    std::map<std::string, bool> noticed;
    for (const ConfigRow& row : all_rows()) {
        detail::ConfigLog log;
        facts_of(row.config, row.tokens, log);
        for (const detail::ConfigLog::Lookup& lookup : log.lookups) {
            for (const Spelling& spelling : spellings_of(lookup)) {
                bool& seen = noticed[spelling.label];
                seen = seen || is_missed(row.config, spelling.path, row.tokens, row.expected);
            }
        }
    }
    for (const auto& entry : noticed) CHECK_MESSAGE(entry.second, entry.first);
}

TEST_CASE("with each family hidden in turn, an inferred cache is never wrong") {
    int inferred = 0;
    for (const ConfigRow& row : recorded_rows()) {
        const Json config = disguised(row);
        const Json facts = facts_of(config, Tokens{30'000});
        if (facts.contains("refused")) continue;
        ++inferred;
        CHECK_MESSAGE(facts["generic"] == facts_of(row.config, Tokens{30'000})["generic"], row.config);
        CHECK_FALSE(facts.contains("text"));
    }
    CHECK(inferred > 50);
}
