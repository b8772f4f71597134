// What SGLang's own parser and scheduler gave (tests/differential/record_sglang.py), asked again of the calculator.
#include <algorithm>
#include <cmath>

#include "support/recordings.hpp"

using namespace support;

namespace {

using calculator::Status;
using calculator::Words;

const Recordings sglang_recordings{"sglang"};

Json ask(const Json& row, const Words& more) {
    Words words{"sglang", "serve", "--model-path", row["model"], "--gpu", row["gpu"], "--json"};
    words.insert(words.end(), row["flags"].begin(), row["flags"].end());
    words.insert(words.end(), more.begin(), more.end());
    const calculator::Reply reply = sglang_recordings.run(words);
    REQUIRE_MESSAGE(reply.status != Status::bad_input, reply.text);
    return Json::parse(reply.text);
}

// For the first rank of each stage.
bool within(const Json& row, const Json& answer, const char* key, double share, double least) {
    const Json& stages = row[key];
    const Json& devices = answer["devices"];
    for (std::size_t i = 0; i < stages.size(); ++i) {
        const double counted = devices[1 + i * (devices.size() - 1) / stages.size()][key];
        const double real = stages[i];
        if (std::abs(counted - real) > std::max(share * real, least)) return false;
    }
    return true;
}

}  // namespace

TEST_CASE("SGLang: recorded starts") {
    const std::vector<Json> rows = sglang_recordings.rows_of("starts.jsonl");
    CHECK(rows.size() >= 300);
    for (const Json& row : rows) {
        INFO(row.dump());
        const Json answer = ask(row, {"--free-memory", row["free"][0].dump() + "B," + row["free"][1].dump() + "B"});
        const Json& engine = answer["engine"];
        CHECK(engine["starts"] == !row.contains("refusal"));
        if (row.contains("refusal")) continue;
        CHECK(answer["model"]["context"] == row["context"]);
        CHECK(engine["mem_fraction_static"].get<double>() ==
              doctest::Approx(row["mem_fraction_static"]).epsilon(1e-12));
        for (const char* figure : {"max_total_num_tokens", "swa_tokens", "mamba_slots", "max_running_requests",
                                   "page_size", "chunked_prefill_size", "host_cache_tokens", "request_table_bytes"}) {
            CHECK_MESSAGE(engine[figure] == row.value(figure, Json()), std::string(figure));
        }
        CHECK(within(row, answer, "cache_bytes", 0, 8192));  // each pool also has a table of its layers' addresses
    }
}

// Before any repacking, and less a draft. A tied head, which some models build and then drop, is most of the
// difference.
TEST_CASE("SGLang: a rank's weights are near its recorded parameters") {
    std::size_t near = 0;
    std::size_t all = 0;
    for (const Json& row : sglang_recordings.rows_of("starts.jsonl")) {
        const Words flags = row["flags"];
        if (row.contains("refusal") || std::count(flags.begin(), flags.end(), "--speculative-algorithm") != 0) continue;
        INFO(row.dump());
        const Json answer = ask(row, {});
        CHECK(within(row, answer, "weight_bytes", 0.15, 0));
        near += within(row, answer, "weight_bytes", 0.02, 0) ? 1U : 0U;
        ++all;
    }
    CHECK(near * 100 >= all * 85);
}

TEST_CASE("SGLang: every flag of the release is classed, and takes the values that it takes there") {
    sglang_recordings.try_every_flag([](const Json& row, const std::string& name, const calculator::Reply& reply) {
        const bool names_it = says(reply, name) || says(reply, row["names"][0]);
        CHECK_MESSAGE((reply.status != Status::bad_input || names_it || row["names"][0] == "--model-path"), reply.text);
    });
}
