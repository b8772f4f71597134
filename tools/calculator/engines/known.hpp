// The engines, and their flags for what all of them are asked. The web page makes its form from these.
#pragma once

#include <string>
#include <vector>

#include "calculator.hpp"

namespace calculator {

struct KnownEngine {
    std::string command;  // empty for the generic layout
    std::string title;
    Words program = {};           // that starts its server, if it has one
    std::string model_flag = {};  // empty where the model is the positional argument
    std::string hub_flag = {};    // where a model on the hub needs another flag
    std::string context_flag = "--context";
    std::string users_flag = "--sequences";
    Words cache_flags = {};  // one, or K's and V's
    bool loads_gguf = false;
};

inline std::vector<KnownEngine> known_engines() {
    KnownEngine generic{"", "Any"};
    generic.cache_flags = {"--kv"};

    KnownEngine llama_cpp{"llama.cpp", "llama.cpp"};
    llama_cpp.program = {"llama-server"};
    llama_cpp.model_flag = "-m";
    llama_cpp.hub_flag = "-hf";
    llama_cpp.context_flag = "-c";
    llama_cpp.users_flag = "-np";
    llama_cpp.cache_flags = {"-ctk", "-ctv"};
    llama_cpp.loads_gguf = true;

    KnownEngine vllm{"vllm", "vLLM"};
    vllm.program = {"vllm", "serve"};
    vllm.context_flag = "--max-model-len";
    vllm.users_flag = "--max-num-seqs";
    vllm.cache_flags = {"--kv-cache-dtype"};

    KnownEngine sglang{"sglang", "SGLang"};
    sglang.program = {"sglang", "serve"};
    sglang.model_flag = "--model-path";
    sglang.context_flag = "--context-length";
    sglang.users_flag = "--max-running-requests";
    sglang.cache_flags = {"--kv-cache-dtype"};

    KnownEngine transformers{"transformers", "transformers"};
    transformers.cache_flags = {"--dtype"};

    return {generic, llama_cpp, vllm, sglang, transformers};
}

}  // namespace calculator
