// Headers that `kvsize emit` 0.1 wrote, kept as it wrote them. They compile, with the same figures, for ever.
#include "stored/AllShared.hpp"
#include "stored/Compressed.hpp"
#include "stored/CrossAttention.hpp"
#include "stored/DeepSeekSparse.hpp"
#include "stored/Gemma4.hpp"
#include "stored/QwenHybrid.hpp"
#include "stored/SharedWithoutLike.hpp"
#include "stored/Zamba2.hpp"

using namespace kvsize;

// What transformers builds from each one's config.
static_assert(count_parameters<Gemma4>().total == 7'941'100'832);
static_assert(cache_bytes<Gemma4>(Tokens{8192}) == Bytes{155'189'248});
static_assert(count_parameters<DeepSeekSparse>().text == 671'877'929'216);
static_assert(cache_bytes<DeepSeekSparse>(Tokens{8192}) == Bytes{703'594'496});
static_assert(count_parameters<QwenHybrid>().text == 79'674'391'296);
static_assert(cache_bytes<QwenHybrid>(Tokens{8192}) == Bytes{278'593'536});

// Each header records the size that the release worked out.
static_assert(weight_bytes<Gemma4>() == Gemma4_weight_bytes);
static_assert(weight_bytes<DeepSeekSparse, Fp8Blocks<>>() == DeepSeekSparse_weight_bytes);
static_assert(weight_bytes<QwenHybrid>() == QwenHybrid_weight_bytes);
static_assert(weight_bytes<Zamba2>() == Zamba2_weight_bytes);
static_assert(weight_bytes<Compressed>() == Compressed_weight_bytes);
static_assert(weight_bytes<CrossAttention>() == CrossAttention_weight_bytes);
static_assert(weight_bytes<SharedWithoutLike>() == SharedWithoutLike_weight_bytes);

// A layer of these small models holds 2 heads of 16, twice, at 2 bytes: 128 bytes a token.
static_assert(cache_bytes<CrossAttention>(Tokens{100}) == Bytes{128} * 2 * 100);
static_assert(cache_bytes<SharedWithoutLike>(Tokens{100}) == Bytes{128} * 2 * 8);
static_assert(cache_bytes<AllShared>(Tokens{100}) == Bytes{0});
