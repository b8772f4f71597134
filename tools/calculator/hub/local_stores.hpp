// The models that other programs keep on this machine: huggingface_hub, llama.cpp, LM Studio and Ollama.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "calculator.hpp"
#include "hub/remote.hpp"

namespace calculator {

// A folder with files of one hub repository.
struct LocalCopy {
    std::filesystem::path folder;
    std::string prefix = {};  // of their names, where the folder holds other repositories too
};

// The Hugging Face cache's snapshot of the revision.
std::optional<std::filesystem::path> cached_snapshot(const Address& address, const Host& host);

// That, and then every other place where a GGUF of the repository can be.
std::vector<LocalCopy> local_copies(const Address& address, const Host& host);

struct LocalModel {
    std::string name;            // as its store calls it; not yet safe to show
    std::string store;           // "Hugging Face", "llama.cpp", "LM Studio" or "Ollama"
    std::filesystem::path path;  // or Ollama's name; for open_model, which may still refuse it
};

// Every model whose weights are in one of the stores. No file of weights is opened.
std::vector<LocalModel> local_models(const Host& host);

}  // namespace calculator
