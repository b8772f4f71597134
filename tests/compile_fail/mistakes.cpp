// Each of these must fail to compile. The comment after its name is a pattern that the message must match.
#include <kvsize/kvsize.hpp>

using namespace kvsize;

using Heads8 = Mha<QueryHeads{8}, HeadDim{64}>;
template <class... Parts>
using Small = Architecture<Hidden{512}, Vocab{100}, Tokens{0}, Parts...>;

#if defined(ZERO_HEADS)  // heads_must_not_be_zero
constexpr Bytes size = cache_bytes<Layers<32, Mha<QueryHeads{0}, HeadDim{128}>>>(Tokens{1});
#elif defined(UNEVEN_HEADS)                       // kv_heads_must_divide_query_heads
constexpr Bytes size = cache_bytes<Layers<32, Gqa<QueryHeads{32}, KvHeads{5}, HeadDim{128}>>>(Tokens{1});
#elif defined(SWAPPED_HEADS)                      // KvHeads.*QueryHeads|QueryHeads.*KvHeads
using Attention7B = Gqa<KvHeads{4}, QueryHeads{28}, HeadDim{128}>;
#elif defined(OVERFLOW)                           // size_overflows_64_bits
constexpr Bytes size = cache_bytes<models::Llama3_1_8B>(Tokens{1ULL << 40U}, Sequences{1U << 20U});
#elif defined(BLOCK_AND_ROW)                      // block_must_divide_the_row
constexpr Bytes size = cache_bytes<Layers<2, Mqa<QueryHeads{8}, HeadDim{80}>>, Q8_0>(Tokens{1});
#elif defined(BARE_BLOCK_TYPE)                    // gguf::Q4_0
constexpr Bytes size = weight_bytes<models::Llama3_1_8B, Q4_0>();
#elif defined(NO_WEIGHTS)                         // model_describes_only_its_cache
constexpr Bytes size = weight_bytes<Layers<32, Mha<QueryHeads{32}, HeadDim{128}>>>();
#elif defined(TOO_DEEP)                           // at most 512 layers
constexpr Bytes size = cache_bytes<Layers<513, Mha<QueryHeads{32}, HeadDim{128}>>>(Tokens{1});
#elif defined(DOES_NOT_FIT)                       // 17179869184U?L?L?, 8589934592
static_assert(require_fits<cache_bytes<models::Llama3_1_8B>(Tokens{131072}), 8_GiB>());
#elif defined(NEGATIVE_FACTOR)                    // factor_is_negative_or_not_a_number
constexpr Bytes size = 1_GiB * -0.5;
#elif defined(ZERO_DIVISOR)                       // divisor_must_be_above_zero
constexpr Bytes size = 1_GiB / 0;
#elif defined(HEADROOM)                           // 1342177280U?L?L?, 1073741824
static_assert(require_fits<1_GiB * 1.25, 1_GiB>());
#elif defined(TWO_ATTENTIONS)                     // a_layer_has_two_attentions
constexpr auto model = model_of<Layers<2, Heads8, Mqa<QueryHeads{8}, HeadDim{64}>>>;
#elif defined(TWO_MLPS)                           // a_layer_has_two_mlps
constexpr auto model = model_of<Layers<2, Heads8, Mlp<Width{64}>, GatedMlp<Width{64}>>>;
#elif defined(NO_OWNER)                           // shared_cache_needs_an_earlier_layer_that_owns_one
constexpr auto model = model_of<Layers<2, Heads8, With<Trait::shared_cache>>>;
#elif defined(MODEL_TRAIT_ON_LAYER)               // trait_belongs_on_the_model_not_a_layer
constexpr auto model = model_of<Small<Layers<2, Heads8, With<Trait::tied_embeddings>>>>;
#elif defined(LAYER_TRAIT_ON_MODEL)               // trait_belongs_on_a_layer_not_the_model
constexpr auto model = model_of<Small<Layers<2, Heads8>, With<Trait::shared_cache>>>;
#elif defined(OTHER_WEIGHTS)                      // weights_are_another_models
constexpr auto answer =
    plan(model_of<models::Llama3_1_70B>, *weigh(model_of<models::Llama3_1_8B>, bf16), Tokens{8}, {});
#elif defined(WINDOW_OUTSIDE_LAYERS)              // put it inside Layers
constexpr Bytes size = cache_bytes<Small<Layers<2, Heads8>, SlidingWindow<Tokens{8}>>>(Tokens{1});
#elif defined(WINDOW_OUTSIDE_LAYERS_AT_RUN_TIME)  // put it inside Layers
const Model model = architecture(Hidden{8}, Vocab{8}, Tokens{0}, sliding_window(Tokens{8}));
#elif defined(REPEAT_OF_PARTS)                    // put it inside Layers
constexpr Bytes size = cache_bytes<Repeat<2, Heads8>>(Tokens{1});
#elif defined(OPTION_ON_LAYER)                    // to the Architecture
constexpr Bytes size = cache_bytes<Layers<2, Heads8, With<Positions{8}>>>(Tokens{1});
#elif defined(LAYERS_IN_LAYERS)                   // to the Architecture
constexpr Bytes size = cache_bytes<Layers<2, Layers<2, Heads8>>>(Tokens{1});
#endif
