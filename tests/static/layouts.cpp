// Other engines' layouts, each against its closed form.
#include <cstddef>
#include <kvsize/kvsize.hpp>

using namespace kvsize;

namespace {

template <class Description>
constexpr Bytes bytes_under(const CacheRules& rules, std::uint64_t tokens) {
    return cache_layout(model_of<Description>, rules)->bytes(Tokens{tokens});
}

}  // namespace

// ONNX Runtime GenAI. Gemma 3 27B has 10 full layers and 52 with a window of 1,024, at 8 KiB a token.
constexpr CacheRules chunked_prefill = CacheRules(f16).set_prefill_chunk(Tokens{512});
static_assert(bytes_under<models::Gemma3_27B>(chunked_prefill, 8192) == 8_KiB * (10 * 8192 + 52 * (1024 + 512 - 1)));
static_assert(bytes_under<models::Gemma3_27B>(chunked_prefill, 1200) == 8_KiB * 62 * 1200);

// gemma.cpp. Gemma 3 1B has 26 layers of one head of 256.
static_assert(bytes_under<models::Gemma3_1B>(CacheRules(f32).set_full_windows(), 32768) ==
              Bytes{4} * 2 * 256 * 26 * 32768);

// TurboMind and vLLM. Llama 3.1 8B has 32 layers of 8 heads of 128, and 3.2 1B 16 layers of 8 heads of 64.
static_assert(cache_bytes<models::Llama3_1_8B, Int8Head>(Tokens{64}) == Bytes{128 + 4} * 2 * 8 * 32 * 64);
static_assert(cache_bytes<models::Llama3_2_1B, Int8Head>(Tokens{64}) == Bytes{64 + 4} * 2 * 8 * 16 * 64);
static_assert(cache_bytes<models::Llama3_1_8B, Int4Head>(Tokens{64}) == Bytes{64 + 4} * 2 * 8 * 32 * 64);

// FlashMLA's rows for DeepSeek V3.2.
constexpr CacheRules flash_mla = CacheRules().set_latent(fp8_tile, bf16).set_index(fp8_tile);
static_assert(bytes_under<models::DeepSeekV3_2>(flash_mla, 1) == Bytes{656 + 132} * 61);

// Qwen 3.8 27B's 48 recurrent layers keep 3 columns of 10,240 channels, and 48 heads of 128 x 128.
static_assert(bytes_under<models::Qwen3_8_27B>(CacheRules().set_state(bf16, f32), 0) ==
              Bytes{3 * 10240 * 4 + 48 * 128 * 128 * 2} * 48);

// Qwen 2.5 0.5B has 24 layers, whose rows of 128 take 136 bytes in q8_0.
static_assert(bytes_under<models::Qwen2_5_0_5B>(CacheRules(q8_0).align_rows(Bytes{64}), 1) == Bytes{192} * 2 * 24);
constexpr auto aligned =
    *cache_arena(model_of<models::Qwen2_5_0_5B>, CacheRules(q8_0).align_buffers(4_KiB), Tokens{100});
static_assert(aligned.bytes() == 16_KiB * 2 * 24);  // 13,600 bytes in each
static_assert(aligned.keys(7).offset == std::size_t{14} * 16384 && aligned.keys(7).size == 13'600 &&
              aligned.keys(7).row_stride == 136);
static_assert(aligned.values(7).row_offset(3) == 15 * 16384 + 3 * 136);
static_assert(aligned.keys(23) && !aligned.keys(24) && !aligned.values(1000));
static_assert(sizeof aligned < 1024, "small enough to be a kernel's argument");

// Gemma 4 E4B's last 18 layers read layer 22's window or layer 23's full cache.
constexpr auto shared = *cache_arena(model_of<models::Gemma4_E4B>, f16, Tokens{1024});
static_assert(shared.keys(24).layer == 22 && shared.keys(24).offset == shared.keys(22).offset);
static_assert(shared.values(41).layer == 23 && shared.values(41).rows == 1024 && shared.keys(40).rows == 512);
static_assert(shared.bytes() == cache_bytes<models::Gemma4_E4B>(Tokens{1024}));

// gpt-oss-20b: 12 layers with a window of 128 and 12 full ones, at 2 KiB a token.
constexpr PagePool pool = *page_pool(model_of<models::GptOss20B>, f16, Tokens{16});
static_assert(pool.group_count() == 2 && pool.group(0).holds(2) && !pool.group(0).holds(3));
static_assert(pool.group(1).layer_count == 12 && pool.group(1).page_bytes == 2_KiB * 12 * 16);
static_assert(pool.pages(0, Tokens{1000}) == 9 && pool.pages(1, Tokens{1000}) == 63);
static_assert(pool.bytes(pool.growth(Tokens{1008}, Tokens{1009})) == 384_KiB);
static_assert(pool.bytes(pool.growth(Tokens{1000}, Tokens{1008})) == Bytes{0});
// 750 pages are ten sequences of 72, and 30 to spare.
static_assert(pool.divide(384_KiB * 750, Tokens{1000}).pages[0] == 90);
static_assert(pool.divide(384_KiB * 750, Tokens{1000}).pages[1] == 660);

// distributed-llama keeps Llama 3.1 8B's matrices in q4_0, and its embeddings and norms in float32. Every node has the
// norms, and the root all of the embeddings.
constexpr WeightRules distributed_llama = WeightRules(f32)
                                              .store(roles::linear | Role::head, q4_0)
                                              .shard(roles::linear, Sharding::sliced)
                                              .shard(Role::embedding, Sharding::replicated);
constexpr const Weights& by_role = weights_of<models::Llama3_1_8B, Constant<distributed_llama>>;
constexpr Bytes unsliced = Bytes{4} * 4096 * (128'256 + 65);
static_assert(weight_bytes<models::Llama3_1_8B, Constant<distributed_llama>>() == Bytes{6'323'781'632});
static_assert(by_role.on_rank(model_of<models::Llama3_1_8B>, {16}, 0) == unsliced + (by_role.loaded() - unsliced) / 16);
static_assert(plan(model_of<models::Llama3_1_8B>, by_role, Tokens{1}, {})->stages[0].weights == by_role.loaded());

// An estimate can be told from an exact size.
static_assert(by_role.exact());
static_assert(!weights_of<models::Qwen3_5_9B, gguf::Q4_K_M>.exact());
