// Choices in how a model is read.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace kvsize {
inline namespace v0_2 {

struct LoadOptions {
    std::string as_family;  // read config.json by this family's rules, whatever it calls itself

    // Runs task(0) to task(count - 1), in any order and on any threads, and returns when all are done. If set, it reads
    // a checkpoint's shards. kvsize starts no threads of its own.
    std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)> run_tasks = nullptr;

    bool prefer_gguf = false;  // in a folder that also has safetensors, as llama.cpp needs
};

}  // namespace v0_2
}  // namespace kvsize
