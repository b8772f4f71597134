// Finds the command in a line, which may be an engine's own launch line.
#include "calculator.hpp"

#include <algorithm>
#include <exception>
#include <filesystem>
#include <kvsize/kvsize.hpp>
#include <map>

#include "commands.hpp"
#include "text.hpp"

namespace calculator {
namespace {

struct Command {
    std::string_view name;
    Reply (*run)(const Words&, const Host&);
    bool is_program = false;  // a path or an extension may come with its name
};

constexpr bool program = true;

constexpr Command commands[] = {
    {"transformers", run_transformers},
    {"llama.cpp", run_llama_cpp},
    {"llama-server", run_llama_cpp, program},
    {"llama-cli", run_llama_cli, program},
    {"vllm", run_vllm, program},
    {"vllm.entrypoints.openai.api_server", run_vllm},
    {"vllm.entrypoints.api_server", run_vllm},
    {"sglang", run_sglang, program},
    {"sglang.launch_server", run_sglang},
    {"compare", run_compare},
    {"list", run_list},
    {"emit", run_emit},
};

std::string program_name(const std::string& word) {
    const std::string name = word.substr(word.find_last_of("/\\") + 1);
    return ends_with(name, ".exe") ? name.substr(0, name.size() - 4) : name;
}

const Command* command_named(const std::string& word) {
    std::error_code ignored;
    for (const Command& command : commands) {
        if (word == command.name) return &command;
        // A model's folder may be called vllm too.
        if (command.is_program && program_name(word) == command.name && !std::filesystem::is_directory(word, ignored)) {
            return &command;
        }
    }
    return nullptr;
}

Reply dispatch(const Words& words, Host host) {
    auto first = words.begin();
    std::map<std::string, std::string> assigned;
    for (; first != words.end() && is_assignment(*first); ++first) {
        assigned[first->substr(0, first->find('='))] = first->substr(first->find('=') + 1);
    }
    // The engines' flags for a token bind no setting, so that no advice repeats them.
    for (auto word = first; word != words.end(); ++word) {
        const bool has_value = word + 1 != words.end() && !starts_with(word[1], "-");
        const bool joined = starts_with(*word, "--hf-token=");
        if (!joined && !((*word == "-hft" || *word == "--hf-token") && has_value)) continue;
        assigned["HF_TOKEN"] = joined ? word->substr(word->find('=') + 1) : word[1];
        assigned["HF_PROFILE"] = assigned["HF_HUB_DISABLE_IMPLICIT_TOKEN"] = "";  // a flag's token is not implicit
    }
    host.variable = [&assigned, inherited = host.variable](const std::string& name) {
        return assigned.count(name) != 0 ? assigned.at(name) : inherited(name);
    };
    if (words.end() - first > 2 && starts_with(program_name(*first), "python") && first[1] == "-m") first += 2;

    if (first == words.end()) return run_generic({"--help"}, host);
    if (*first == "--version") return {Status::answered, fmt::format("kvsize {}\n", kvsize::version)};
    const Command* command = command_named(*first);
    if (command == nullptr) return run_generic({first, words.end()}, host);
    // A whole launch line may follow the name of its engine.
    const Command* pasted = ++first != words.end() ? command_named(*first) : nullptr;
    if (pasted != nullptr && pasted->is_program && pasted->run == command->run) ++first;
    return command->run({first, words.end()}, host);
}

}  // namespace

bool is_assignment(const std::string& word) {
    const std::size_t end = word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return end != 0 && end != std::string::npos && word[end] == '=';
}

Reply run(const Words& words, const Host& host) {
    try {
        return dispatch(words, host);
    } catch (const std::exception& error) {
        return {Status::bad_input, safe_text(error.what())};
    }
}

}  // namespace calculator
