// A cache for an edge device, in static storage that is sized and checked at compile time.
#include <cstdio>
#include <kvsize/kvsize.hpp>

using namespace kvsize;

using EdgeModel = models::Qwen2_5_0_5B;

constexpr Bytes device_memory = 512_MiB;
constexpr Bytes firmware = 96_MiB;
constexpr Bytes weights = weight_bytes<EdgeModel, gguf::Q4_K_M>();

// The longest context, in whole kibitokens, that leaves room for the rest. Memory may allow more than the model was
// trained for, and sets no limit at all if every layer has a window.
constexpr Tokens longest = layout_of<EdgeModel, Q8_0>.max_context(device_memory - firmware - weights);
constexpr Tokens context = round_down(model_of<EdgeModel>.within_context(longest), Tokens{1024});
static_assert(context >= Tokens{4096}, "the product needs 4K of context");

constexpr Bytes cache = cache_bytes<EdgeModel, Q8_0>(context);
static_assert(require_fits<firmware + weights + cache, device_memory>());

alignas(64) unsigned char arena[*to_size(cache)];

int main() {
    std::printf("%llu tokens in an arena of %s\n", static_cast<unsigned long long>(context),
                SizeText(Bytes{sizeof arena}).c_str());
}
