// Each of these must fail to compile. The comment after its name is a pattern that the message must match.
#include <kvsize/kvsize.hpp>

using namespace kvsize;

#if defined(ZERO_HEADS)  // heads_must_not_be_zero
constexpr Bytes size = cache_bytes<Layers<32, Mha<QueryHeads{0}, HeadDim{128}>>>(Tokens{1});
#elif defined(UNEVEN_HEADS)     // kv_heads_must_divide_query_heads
constexpr Bytes size = cache_bytes<Layers<32, Gqa<QueryHeads{32}, KvHeads{5}, HeadDim{128}>>>(Tokens{1});
#elif defined(SWAPPED_HEADS)    // KvHeads.*QueryHeads|QueryHeads.*KvHeads
using Attention7B = Gqa<KvHeads{4}, QueryHeads{28}, HeadDim{128}>;
#elif defined(OVERFLOW)         // size_overflows_64_bits
constexpr Bytes size = cache_bytes<models::Llama3_1_8B>(Tokens{1ULL << 40U}, Sequences{1U << 20U});
#elif defined(BLOCK_AND_ROW)    // block_must_divide_the_row
constexpr Bytes size = cache_bytes<Layers<2, Mqa<QueryHeads{8}, HeadDim{80}>>, Q8_0>(Tokens{1});
#elif defined(BARE_BLOCK_TYPE)  // gguf::Q4_0
constexpr Bytes size = weight_bytes<models::Llama3_1_8B, Q4_0>();
#elif defined(NO_WEIGHTS)       // model_describes_only_its_cache
constexpr Bytes size = weight_bytes<Layers<32, Mha<QueryHeads{32}, HeadDim{128}>>>();
#elif defined(TOO_DEEP)         // at most 512 layers
constexpr Bytes size = cache_bytes<Layers<513, Mha<QueryHeads{32}, HeadDim{128}>>>(Tokens{1});
#elif defined(DOES_NOT_FIT)     // 17179869184U?L?L?, 8589934592
static_assert(require_fits<cache_bytes<models::Llama3_1_8B>(Tokens{131072}), 8_GiB>());
#endif
