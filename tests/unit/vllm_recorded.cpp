// What vLLM's own parser and planner gave (tests/differential/record_vllm.py), asked again of the calculator.
#include <cmath>

#include "support/recordings.hpp"

using namespace support;

namespace {

using calculator::Status;
using calculator::Words;

const Recordings vllm_recordings{"vllm"};

Words line_of(const Json& row) {
    Words words;
    const Json environment = row.value("environment", Json::object());
    for (const auto& [name, value] : environment.items()) words.push_back(name + "=" + value.get<std::string>());
    words.insert(words.end(), {"vllm", "serve", row["model"], "--gpu", row["gpu"], "--json"});
    words.insert(words.end(), row["flags"].begin(), row["flags"].end());
    return words;
}

// vLLM holds the matrices of hyper-connections at 32 bits, and a config's weights count them at 16. These made-up
// models have two of 24 by 8,192 in each layer.
double uncounted_bytes(const std::string& model) {
    const int layers = model == "pooled-indexer" ? 12 : model == "compressed" || model == "shared-compression" ? 11 : 0;
    return layers * 2 * 24 * 8192 * 2;
}

// Within 1%: vLLM pads a few small tensors, keeps them at other widths than the checkpoint does, or keeps them whole.
void check_weights(const Json& row, const Json& devices) {
    const Json& stages = row["weights"];
    const std::size_t ranks_in_a_stage = (devices.size() - 1) / stages.size();
    const double uncounted = uncounted_bytes(row["model"]);
    for (std::size_t i = 0; i < stages.size(); ++i) {
        const double counted = devices[1 + i * ranks_in_a_stage]["weight_bytes"];
        const double real = stages[i];
        CHECK(std::abs(counted + uncounted / static_cast<double>(stages.size()) - real) <= 0.01 * real);
    }
}

}  // namespace

TEST_CASE("vLLM: recorded starts") {
    const std::vector<Json> rows = vllm_recordings.rows_of("starts.jsonl");
    CHECK(rows.size() >= 300);
    for (const Json& row : rows) {
        INFO(row.dump());
        const calculator::Reply reply = vllm_recordings.run(line_of(row));
        if (reply.status == Status::bad_input) {
            CHECK_MESSAGE(row.contains("refusal"), reply.text);
            CHECK_FALSE(says(reply, "overflows"));
            continue;
        }
        const Json answer = Json::parse(reply.text);
        const Json& engine = answer["engine"];
        CHECK(engine["starts"] == !row.contains("refusal"));
        if (row.contains("refusal")) continue;
        CHECK(answer["model"]["context"] == row["max_model_len"]);
        for (const char* figure : {"num_blocks", "blocks_per_request", "kv_cache_tokens", "host_cache_tokens"}) {
            CHECK_MESSAGE(engine[figure] == row.value(figure, Json()), std::string(figure));
        }
        check_weights(row, answer["devices"]);
    }
}

TEST_CASE("vLLM: every flag of the release is classed, and takes the values that it takes there") {
    vllm_recordings.try_every_flag([](const Json& row, const std::string& name, const calculator::Reply& reply) {
        const bool about_speculation = says(reply, "speculation") || name == "--spec-model";
        CHECK_MESSAGE((reply.status != Status::bad_input || says(reply, row["names"][0]) || about_speculation ||
                       name == "--model"),
                      reply.text);
    });
}
