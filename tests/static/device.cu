// A layout's queries in device code. This is only compiled, so it needs no GPU.
#include <kvsize/kvsize.hpp>

using namespace kvsize;

__global__ void size_requests(CacheLayout layout, const Tokens* lengths, Bytes pool, std::uint64_t* answers) {
    const Tokens length = lengths[threadIdx.x];
    const Bytes own =
        layout.bytes(length, Sequences{2}) - layout.shared_bytes(length, Tokens{64}) + layout.state_bytes();
    answers[threadIdx.x] =
        fits(own, pool) ? value_of(layout.max_sequences(pool, length)) : value_of(layout.max_context(pool));
}

constexpr auto arena = *cache_arena(model_of<models::Gemma3_1B>, f32, Tokens{8192});

__global__ void store_key(decltype(arena) map, void* storage, std::size_t position, float key) {
    map.keys(7).row<float>(storage, position)[threadIdx.x] = key;
}

__global__ void admit(PagePool pool, PageCounts free, const Tokens* lengths, bool* answers) {
    answers[threadIdx.x] = fits(pool.growth(lengths[threadIdx.x], lengths[threadIdx.x] + Tokens{1}), free);
}

void launch(const Tokens* lengths, std::uint64_t* answers) {
    static_assert(require_fits<cache_bytes<models::Gemma3_27B>(Tokens{8192}), 2_GiB>());
    size_requests<<<1, 32>>>(layout_of<models::Gemma3_27B>, lengths, 8_GiB, answers);
}
