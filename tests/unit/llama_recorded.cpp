// The GGUF reader, the mixes and `kvsize llama.cpp`, against what llama.cpp itself answered. See
// differential/record_llama_cpp.py.
#include <algorithm>
#include <calculator.hpp>
#include <cmath>
#include <kvsize/io/gguf.hpp>
#include <kvsize/names.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "support/checks.hpp"
#include "support/files.hpp"

using namespace support;
using calculator::Words;
using Json = nlohmann::json;

namespace {

std::vector<Json> recorded(const Words& names) {
    std::vector<Json> rows;
    for (const std::string& name : names) {
        std::ifstream file(TESTS_DIRECTORY "/recorded/" + name);
        REQUIRE(file.peek() == '{');
        for (std::string line; std::getline(file, line);) rows.push_back(Json::parse(line));
    }
    return rows;
}

std::string header_of(const Json& model) {
    Gguf gguf(model["architecture"]);
    const auto whole = [](const Json& value) {
        return value.is_boolean() ? (value == true ? 1U : 0U) : value.get<std::uint32_t>();
    };
    for (const auto& [key, value] : model["keys"].items()) {
        if (value.is_string()) {
            gguf.text(key, value);
            continue;
        }
        std::vector<std::uint32_t> numbers;
        for (const Json& item : value) numbers.push_back(whole(item));
        value.is_array() ? gguf.numbers("." + key, numbers) : gguf.number("." + key, numbers[0]);
    }
    for (const Json& row : model["tensors"]) {
        const std::string name = row[0];
        if (row[3].empty()) gguf.tensor(name, row[2], row[1], row[4]);
        for (const int block : row[3]) gguf.tensor("blk." + std::to_string(block) + "." + name, row[2], row[1], row[4]);
    }
    return gguf.header();
}

ModelFile file_of(const Json& model) {
    const std::string header = header_of(model);
    ByteSource bytes{std::string_view(header)};
    return must(read_gguf(bytes));
}

Json answer_to(const std::string& path, const Json& launch) {
    Words words = {"llama.cpp", "--json", "-m", path};
    std::istringstream flags(launch["flags"].get<std::string>());
    for (std::string word; flags >> word;) {
        const std::filesystem::path beside = std::filesystem::path(path).replace_filename("companion.gguf");
        words.push_back(word == "MODEL" ? path : word == "COMPANION" ? beside.string() : word);
    }
    std::string cards;
    for (const int mebibytes : launch["gpus"]) cards += (cards.empty() ? "" : ",") + std::to_string(mebibytes) + "MiB";
    if (!cards.empty()) words.insert(words.end(), {"--gpu", cards});
    const calculator::Reply reply = calculator::run(words);
    REQUIRE_MESSAGE(reply.status != calculator::Status::bad_input, reply.text);
    return Json::parse(reply.text);
}

double error_of(const Json& ours, const Json& real) { return ours.get<double>() / real.get<double>() - 1; }

// The error of a small buffer is a share of 128 MiB, since it decides no verdict.
double buffer_error(const Json& ours, const Json& answer, std::size_t device) {
    const double later = answer.contains("later") ? answer["later"][device].get<double>() : 0;  // once it speculates
    const double real = answer["compute"][device].get<double>() + later;
    return (ours.get<double>() - real) / std::max(real, 128.0 * 1024 * 1024);
}

void check_devices(const Json& answer, const Json& real, bool by_tensor) {
    for (std::size_t i = 0; i < real["cache"].size(); ++i) {
        CAPTURE(i);
        const Json& device = answer["devices"][i];
        CHECK(device["cache_bytes"] == real["cache"][i]);
        // A few norms, biases and RoPE's table go elsewhere, and a split by tensor tells a layer's parts apart by
        // estimate.
        const double weights = real["weights"][i];
        const double allowed = by_tensor ? weights * 0.02 : 128 * 1024;
        CHECK(std::abs(device["weight_bytes"].get<double>() - weights) <= allowed);
    }
}

// Nine in ten lie between the 5th and the 95th percentile.
void check_spread(const std::string& what, std::vector<double> errors, double widest) {
    std::sort(errors.begin(), errors.end());
    const auto at = [&](std::size_t percentile) { return errors[(errors.size() - 1) * percentile / 100]; };
    MESSAGE(what, ": ", errors.size(), " errors; least ", at(0), ", 5th percentile ", at(5), ", median ", at(50),
            ", 95th ", at(95), ", most ", at(100));
    CHECK(std::abs(at(50)) < 0.05);
    CHECK(at(5) > -widest);
    CHECK(at(95) < widest);
}

// Null for a tensor that says nothing of a key.
Json shape_of(const std::string& name, const ModelInfo& model, const Layer& layer) {
    const Attention& a = layer.attention;
    const bool low_rank = a.kind == Attention::Kind::latent || a.kind == Attention::Kind::tied_kv;
    const Mixture& m = layer.mixture;
    const std::uint32_t expert_input = m.latent_width != 0 ? m.latent_width : model.hidden;
    const NgramTable& ngrams = layer.ngrams;
    if (name == "ffn_down.weight" && !layer.mixture) return {layer.dense.width, model.hidden};
    if (name == "ffn_down_exps.weight") return {m.width, expert_input, m.experts};
    if (name == "ffn_down_shexp.weight") return {m.shared_width, model.hidden};
    if (name == "attn_q_b.weight" && low_rank) return {a.query_rank, a.query_width()};
    if (name == "attn_v_b.weight") return {a.latent_rank, a.value_dim, a.query_heads};
    if (name == "attn_output_b.weight") return {a.output_groups * a.output_rank, model.hidden};
    if (name == "indexer.proj.weight" && layer.indexer) return {model.hidden, layer.indexer.heads};
    if (name == "indexer_compressor_ape.weight" && layer.compression == 0) {
        return {layer.indexer.dim, layer.indexer.pool};
    }
    if (name == "ssm_out.weight") return {layer.recurrent.width, model.hidden};
    if (name == "inp_gate.weight") return {model.hidden, model.layer_input_width};
    if (name == "hc_attn_down.weight") return {model.hyper_streams * model.hidden, model.hyper_rank};
    if (name == "ple_key.weight") return {ngrams.heads * ngrams.dim, ngrams.channels};
    return nullptr;
}

}  // namespace

TEST_CASE("llama.cpp: recorded launches") {
    const TemporaryFolder folder;
    std::map<std::string, std::vector<double>> errors;
    for (const Json& model : recorded({"llama_cpp.jsonl", "llama_cpp_companions.jsonl"})) {
        const std::string path = folder.write("model.gguf", header_of(model)).string();
        if (model.contains("companion")) folder.write("companion.gguf", header_of(model["companion"]));
        for (const Json& launch : model["launches"]) {
            INFO(model["architecture"], " ", launch["gpus"], " ", launch["flags"]);
            const Json answer = answer_to(path, launch);
            const Json& real = launch["answer"];
            const std::string flags = launch["flags"];
            CHECK(answer["engine"]["starts"] == real.is_object());
            if (!real.is_object()) continue;
            if (flags.find("-fit off") == std::string::npos) {
                errors["fitted contexts"].push_back(error_of(answer["engine"]["n_ctx"], real["n_ctx"]));
                continue;
            }
            CHECK(answer["engine"]["n_ctx"] == real["n_ctx"]);
            check_devices(answer, real, flags.find("-sm tensor") != std::string::npos);
            const std::size_t gpus = launch["gpus"].size();
            if (gpus == 0) {
                errors["buffers on a CPU"].push_back(buffer_error(answer["engine"]["compute_bytes"], real, 0));
            }
            for (std::size_t i = 1; i <= gpus; ++i) {
                if (real["compute"][i] == 0) continue;
                errors[gpus == 1 ? "buffers on one GPU" : "buffers on several GPUs"].push_back(
                    buffer_error(answer["devices"][i]["reserve_bytes"], real, i));
            }
        }
    }
    for (const auto& [what, list] : errors) check_spread(what, list, 0.4);
}

TEST_CASE("llama.cpp: recorded caches of the newest mechanisms, from a GGUF file and from config.json") {
    const TemporaryFolder folder;
    for (const Json& model : recorded({"llama_cpp_caches.jsonl"})) {
        Words paths = {folder.write("model.gguf", header_of(model)).string()};
        if (!model["config"].is_null()) paths.push_back(folder.write("config.json", model["config"].dump()).string());
        for (const Json& launch : model["launches"]) {
            for (const std::string& path : paths) {
                INFO(model["architecture"], " ", path, " ", launch["flags"]);
                const Json answer = answer_to(path, launch);
                const Json& real = launch["answer"];
                CHECK(answer["engine"]["starts"] == real.is_object());
                if (real.is_object()) CHECK(answer["devices"][1]["cache_bytes"] == real["cache"][1]);
            }
        }
    }
}

TEST_CASE("llama.cpp: recorded mixes") {
    for (const Json& model : recorded({"llama_cpp.jsonl"})) {
        if (model["architecture"] == "falcon") continue;  // its mixes are refused
        const ModelFile file = file_of(model);
        for (const auto& mix : model["mixes"].items()) {
            INFO(model["architecture"], " ", mix.key());
            CHECK(value_of(must(file.weigh(find_named(format_names, mix.key())->value)).stored()) == mix.value());
        }
    }
}

// Some keys size only estimates, so they are held to the tensors that libllama derives from them.
TEST_CASE("llama.cpp: the layers have the shapes of the recorded tensors") {
    for (const Json& model : recorded({"llama_cpp.jsonl", "llama_cpp_caches.jsonl"})) {
        const ModelFile file = file_of(model);
        const Json& keys = model["keys"];
        const bool shares = keys.contains("expert_shared_count") || keys.contains("expert_shared_feed_forward_length");
        CHECK(value_of(file.model.context) == keys["context_length"]);
        Json metadata = model;
        metadata["tensors"].clear();
        CHECK(file_of(metadata).model.vocab == file.model.vocab);
        for (const Json& row : model["tensors"]) {
            for (const std::uint32_t block : row[3]) {
                if (block >= file.model.depth() || (row[0] == "ffn_down_shexp.weight" && !shares)) continue;
                INFO(model["architecture"], " ", block, " ", row);
                if (row[0] == "ffn_down.weight" && keys.value("interleave_moe_layer_step", 1) > 1) {
                    CHECK_FALSE(file.model.layer(block).mixture);
                }
                const Json shape = shape_of(row[0], file.model, file.model.layer(block));
                if (!shape.is_null()) CHECK(shape == row[2]);
            }
        }
    }
}

TEST_CASE("llama.cpp: recorded copies of a sequence on the host") {
    const TemporaryFolder folder;
    for (const Json& model : recorded({"llama_cpp.jsonl"})) {
        for (const Json& saved : model["saved"]) {
            INFO(model["architecture"], " ", saved["flags"]);
            const Json engine = answer_to(folder.write("model.gguf", header_of(model)).string(), saved)["engine"];
            const Json& real = saved["answer"];
            // A copy also holds a few bytes for each layer, and the position of each cell in a window.
            const double checkpoint = real["checkpoint"];
            const double each_token = (real["prompt"].get<double>() - checkpoint) / real["tokens"].get<double>();
            const double tokens = each_token == 0 ? 0 : (8.0 * 1024 * 1024 * 1024 - checkpoint) / each_token;
            CHECK(engine["host_cache_tokens"].get<double>() == doctest::Approx(tokens).epsilon(0.01));
            // The server keeps none where there is nothing to save, or where it can wind the whole cache back.
            const bool kept =
                checkpoint > 1024 && (model["architecture"] == "lfm3" ||
                                      saved["flags"].get<std::string>().find("--swa-full") == std::string::npos);
            CHECK(engine["checkpoint_bytes"].get<double>() ==
                  doctest::Approx(kept ? 32 * checkpoint : 0).epsilon(0.01));
        }
    }
}

TEST_CASE("llama.cpp: every GGUF architecture that it is said to run is recorded") {
    std::set<std::string> names;
    for (const Json& model : recorded({"llama_cpp.jsonl", "llama_cpp_caches.jsonl", "llama_cpp_companions.jsonl"})) {
        names.insert(model.value("companion", model)["architecture"].get<std::string>());
    }
    for (const detail::GgufArchitecture& architecture : detail::gguf_architectures::all) {
        ModelInfo model;
        model.family = architecture.family;
        const bool runs = *llama_cpp::detail::family_of(model).name != '\0';
        CHECK_MESSAGE(runs == (names.count(architecture.name) == 1), std::string(architecture.name));
    }
}

TEST_CASE("llama.cpp: every flag of the release is classed, and a variable counts where its flag does") {
    const std::string help = calculator::run({"llama.cpp", "--help"}).text;
    const std::string rows = help.substr(0, help.find("Examples:"));
    for (const Json& flag : recorded({"llama_cpp_flags.jsonl"})) {
        for (const std::string name : flag["names"]) {
            Words words = {"llama.cpp", "-m", "qwen3-0.6b", name};
            words.insert(words.end(), flag["values"].get<std::size_t>(), "1");
            const std::string reply = calculator::run(words).text;
            INFO(name, ": ", reply);
            CHECK(reply.find("unknown flag") == std::string::npos);
            CHECK(reply.find("needs a value") == std::string::npos);
            CHECK(reply.find("unexpected argument") == std::string::npos);
        }
        const std::string first = flag["names"][0];
        if (rows.find(" " + first + ",") == std::string::npos && rows.find(" " + first + " ") == std::string::npos) {
            continue;
        }
        for (const std::string variable : flag["env"]) {
            bool asked = false;
            calculator::Host host;
            host.variable = [&](const std::string& name) {
                asked = asked || name == variable;
                return std::optional<std::string>();
            };
            calculator::run({"llama.cpp"}, host);
            CHECK_MESSAGE(asked, variable);
        }
    }
}
