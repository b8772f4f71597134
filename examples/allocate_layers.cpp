// Usage: allocate_layers MODEL
// Loads a model, and allocates its cache for 1,024 tokens buffer by buffer. It is linked with readers.cpp.
#include <iostream>
#include <kvsize/core.hpp>
#include <kvsize/io/compiled.hpp>
#include <kvsize/ostream.hpp>
#include <vector>

namespace kv = kvsize;

int main(int argc, char** argv) {
    const kv::Loaded<kv::ModelFile> file = kv::compiled::load_model(argc > 1 ? argv[1] : "config.json");
    if (!file) {
        std::cerr << kv::printable(file.error().message) << '\n';
        return 1;
    }
    const kv::Result<kv::CacheArena> arena = kv::cache_arena(file->model, kv::f16, kv::Tokens{1024});
    if (!arena) {
        std::cerr << arena.error() << '\n';
        return 1;
    }
    std::vector<std::vector<char>> buffers;
    arena->for_each_buffer([&](const kv::CacheBuffer& buffer) { buffers.emplace_back(buffer.size); });
    std::cout << buffers.size() << " buffers, " << arena->bytes() << '\n';
}
