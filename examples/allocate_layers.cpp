// Usage: allocate_layers MODEL
// Loads a model, and allocates its cache for 1,024 tokens layer by layer.
#include <iostream>
#include <kvsize/io.hpp>
#include <kvsize/kvsize.hpp>
#include <vector>

using namespace kvsize;

int main(int argc, char** argv) {
    const Loaded<ModelFile> file = load_model(argc > 1 ? argv[1] : "config.json");
    if (!file) {
        std::cerr << printable(file.error().message) << '\n';
        return 1;
    }
    std::vector<std::vector<char>> buffers;
    Bytes total{};
    for (std::uint32_t i = 0; i < file->model.depth(); ++i) {
        const Result<LayerCache> cache = layer_cache(file->model.layer(i), f16);
        if (!cache) {
            std::cerr << "layer " << i << ": " << cache.error().message << '\n';
            return 1;
        }
        const LayerBytes layer = cache->bytes(Tokens{1024});
        for (const Bytes part : {layer.keys, layer.values, layer.index, layer.convolution, layer.state}) {
            const Result<std::size_t> size = to_size(part);
            if (!size) return 1;
            if (*size != 0) buffers.emplace_back(*size);
        }
        total += layer.total();
    }
    std::cout << buffers.size() << " buffers, " << SizeText(total).c_str() << '\n';
}
