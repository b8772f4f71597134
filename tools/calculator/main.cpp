// The `kvsize` command. It parses flags and prints: every figure comes from a library call.
#include <cstdio>
#include <exception>
#include <kvsize/io/printable.hpp>
#include <utility>

#include "commands.hpp"

namespace {

int run(const calculator::Words& words) {
    using namespace calculator;
    constexpr std::pair<std::string_view, int (*)(const Words&)> commands[] = {{"transformers", run_transformers},
                                                                               {"llama.cpp", run_llama_cpp},
                                                                               {"llama-server", run_llama_cpp},
                                                                               {"vllm", run_vllm},
                                                                               {"compare", run_compare},
                                                                               {"list", run_list},
                                                                               {"emit", run_emit}};
    if (words.empty()) return run_generic({"--help"});
    for (const auto& [name, command] : commands) {
        if (words[0] == name) return command({words.begin() + 1, words.end()});
    }
    return run_generic(words);
}

}  // namespace

int main(int argc, char** argv) {
    try {
        const int status = run({argv + 1, argv + argc});
        if (std::fflush(stdout) != 0) throw calculator::InputError("cannot write to standard output");
        return status;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "kvsize: %s\n", kvsize::printable(error.what()).c_str());
        return 2;
    }
}
