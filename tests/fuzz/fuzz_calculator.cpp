// libFuzzer's target for what reaches the calculator itself: command lines, -ot patterns, Ollama's manifests and the
// hub's replies.
#include <algorithm>
#include <calculator.hpp>
#include <cstdint>
#include <hub/network.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "fuzzing.hpp"
#include "scripted_hub.hpp"
#include "support/files.hpp"

namespace {

using calculator::Host;
using calculator::Reply;
using calculator::Status;
using calculator::Words;
using fuzzing::require;

// A reply must be safe for a terminal and in kvsize's own words, and every remedy in it must fit.
Reply checked_run(const Words& words, const Host& host = {}) {
    Reply reply = calculator::run(words, host);
    const auto is_control = [](char c) { return c >= 0 && c < ' ' && c != '\n'; };
    require(!reply.text.empty() && std::none_of(reply.text.begin(), reply.text.end(), is_control));
    for (const char* library_error : {"[json.exception", "basic_string", "map::at", "vector::", "bad optional"}) {
        const auto has_it = [&](const std::string& text) { return text.find(library_error) != std::string::npos; };
        require(reply.text.rfind(library_error, 0) != 0 || std::any_of(words.begin(), words.end(), has_it));
    }
    const auto answer = nlohmann::json::parse(reply.text, nullptr, false);
    if (reply.status != Status::does_not_fit || !answer.contains("capacity")) return reply;
    for (const auto& arguments : answer["capacity"]["alternatives"]) {
        require(calculator::run(arguments.get<Words>(), host).status == Status::answered);
    }
    return reply;
}

void run_every_engine(const std::string& model, const Host& host) {
    if (checked_run({model, "--gpu", "8GB"}, host).status == Status::bad_input) return;
    for (const char* engine : {"transformers", "llama.cpp", "vllm", "sglang"}) {
        checked_run({engine, model, "--gpu", "l4", "--json"}, host);
    }
}

Host host_with(const std::map<std::string, std::string>& variables) {
    Host host;
    host.variable = [variables](const std::string& name) {
        return variables.count(name) != 0 ? std::optional(variables.at(name)) : std::nullopt;
    };
    return host;
}

// One word to a line. It must write no file, and read none outside its own folder. The default Host has no network.
void launch_line(const std::string& input) {
    std::istringstream lines(input);
    Words words;
    for (std::string word; std::getline(lines, word);) {
        const bool leaves_folder =
            word.find_first_of("/~") != std::string::npos || word.find("..") != std::string::npos;
        if (word == "compare" || word == "emit" || leaves_folder) return;
        words.push_back(word);
    }
    checked_run(words);
}

void tensor_pattern(const std::string& input) {
    checked_run({"llama.cpp", "-m", "qwen3-30b-a3b", "--weights", "Q4_K_M", "-ot", input, "--gpu", "2xt4", "--json"});
}

void ollama_manifest(const std::string& input) {
    static const support::TemporaryFolder store;
    store.write("blobs/sha256-aa", support::small_gguf().header());
    store.write("manifests/registry.ollama.ai/library/tiny/latest", input);
    const Host host = host_with({{"OLLAMA_MODELS", store.path().string()}});
    run_every_engine("tiny:latest", host);
    checked_run({"--local", "--gpu", "8GB"}, host);
}

void hub_replies(const std::string& input) {
    fuzzing::script_replies(input);
    Host host = host_with({{"HF_ENDPOINT", fuzzing::hub_endpoint}, {"HF_TOKEN", fuzzing::hub_token}});
    host.connect = calculator::connect;
    run_every_engine("owner/model", host);
    run_every_engine("owner/model:Q4_K_M", host);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT: libFuzzer's name
    static const std::map<std::string_view, void (*)(const std::string&)> kinds = {{"launch_line", launch_line},
                                                                                   {"tensor_pattern", tensor_pattern},
                                                                                   {"ollama_manifest", ollama_manifest},
                                                                                   {"hub_replies", hub_replies}};
    kinds.at(fuzzing::kind_of_input())(std::string(data, data + size));
    return 0;
}
