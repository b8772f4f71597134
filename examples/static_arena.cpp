// A cache for an edge device, in static storage that is sized and checked at compile time.
#include <cstddef>
#include <cstdio>
#include <kvsize/kvsize.hpp>

namespace kv = kvsize;
using namespace kvsize::literals;

using EdgeModel = kv::models::Qwen2_5_0_5B;
constexpr const auto& model = kv::model_of<EdgeModel>;

constexpr kv::Bytes device_memory = 512_MiB;
constexpr kv::Bytes firmware = 96_MiB;
constexpr kv::Bytes weights = kv::weight_bytes<EdgeModel, kv::gguf::Q4_K_M>();

// The longest context, in whole kibitokens, that leaves room for the rest. Memory may allow more than the model was
// trained for, and sets no limit at all if every layer has a window.
constexpr kv::Tokens longest = kv::layout_of<EdgeModel, kv::Q8_0>.max_context(device_memory - firmware - weights);
constexpr kv::Tokens context = round_down(model.within_context(longest), kv::Tokens{1024});
static_assert(context >= kv::Tokens{4096}, "the product needs 4K of context");

constexpr auto arena = *kv::cache_arena(model, kv::q8_0, context);
static_assert(kv::require_fits<firmware + weights + arena.bytes(), device_memory>());

alignas(arena.alignment()) std::byte storage[arena.size()];

int main() {
    std::printf("%zu tokens in an arena of %s; layer 7's keys are at %zu\n", static_cast<std::size_t>(context),
                kv::SizeText(kv::Bytes{sizeof storage}).c_str(), arena.keys(7).offset);
}
