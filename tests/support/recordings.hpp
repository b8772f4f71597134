// What a real engine gave, to be asked again of the calculator.
#pragma once

#include <doctest/doctest.h>

#include <calculator.hpp>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace support {

using Json = nlohmann::json;

struct Recordings {
    std::string engine;

    std::string folder() const { return TESTS_DIRECTORY "/recorded/" + engine + "/"; }

    std::vector<Json> rows_of(const std::string& name) const {
        std::ifstream file(folder() + name);
        std::vector<Json> rows;
        for (std::string line; std::getline(file, line);) rows.push_back(Json::parse(line));
        return rows;
    }

    // The lines name their models and drafts as folders of this one.
    calculator::Reply run(const calculator::Words& words) const {
        std::filesystem::current_path(folder() + "models");
        return calculator::run(words);
    }

    // Calls `check(const Json& row, const std::string& name, const calculator::Reply&)` for each name of each flag.
    template <class Check>
    void try_every_flag(Check check) const {
        const std::vector<Json> rows = rows_of("flags.jsonl");
        CHECK(rows.size() >= 300);
        for (const Json& row : rows) {
            for (const std::string name : row["names"]) {
                INFO(name);
                // A flag that took too few words would leave a second model, and one that took too many, none.
                calculator::Words words{engine, name, "dense"};
                if (row["values"] != "none") words = {engine, "dense", name, "1"};
                if (row["values"] == "list") words.emplace_back("1");
                const calculator::Reply reply = run(words);
                CHECK(reply.text.find("unknown flag") == std::string::npos);
                CHECK(reply.text.find("ambiguous") == std::string::npos);
                check(row, name, reply);
            }
        }
    }
};

inline bool says(const calculator::Reply& reply, const std::string& text) {
    return reply.text.find(text) != std::string::npos;
}

}  // namespace support
