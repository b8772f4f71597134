// Models with an encoder, against the parameter counts that transformers gives for them.
#include <kvsize/kvsize.hpp>

using namespace kvsize;

template <std::uint32_t count, auto... traits>
using WhisperBlocks =
    Layers<count, Mha<QueryHeads{6}, HeadDim{64}>, Mlp<Width{1536}>,
           With<Trait::qkv_bias, Trait::no_key_bias, Trait::output_bias, Trait::mlp_bias, Trait::norm_bias, traits...>>;

// Two convolutions with their biases, 1,500 positions and a last norm.
constexpr Parameters whisper_stem{(80 * 3 + 1) * 384 + (384 * 3 + 1) * 384 + 1500 * 384 + 2 * 384};

using WhisperTiny = Architecture<Hidden{384}, Vocab{51865}, Tokens{448}, WhisperBlocks<4, Trait::added_cross_attention>,
                                 SourceEncoder<Hidden{384}, WhisperBlocks<4>, whisper_stem>,
                                 With<Trait::tied_embeddings, Trait::norm_bias, Positions{448}, SourceTokens{1500}>>;

static_assert(count_parameters<WhisperTiny>().text == 37'760'640);

// 4 layers hold 384 keys and as many values for each token and each frame.
static_assert(cache_bytes<WhisperTiny>(Tokens{448}, Sequences{2}) == Bytes{2} * 384 * 2 * 4 * (448 + 1500) * 2);
static_assert(cache_layout(model_of<WhisperTiny>, CacheRules().set_source(Tokens{100}))->source_bytes() ==
              Bytes{2} * 384 * 2 * 4 * 100);
static_assert(layer_cache(model_of<WhisperTiny>, 0)->bytes(Tokens{1}).source_keys == Bytes{2} * 384 * 1500);
static_assert(plan(model_of<WhisperTiny>, {}, Tokens{448}, {})->kv == cache_bytes<WhisperTiny>(Tokens{448}));

// The extras are two token types and the pooler.
using BertBase =
    Architecture<Hidden{768}, Vocab{30522}, Tokens{512},
                 Layers<12, Mha<QueryHeads{12}, HeadDim{64}>, Mlp<Width{3072}>, With<Trait::uncached>>,
                 With<Trait::no_head, Trait::embedding_norm, Trait::no_final_norm, Trait::norm_bias, Trait::qkv_bias,
                      Trait::output_bias, Trait::mlp_bias, Positions{512}, ExtraParameters{2 * 768 + 769 * 768}>>;

static_assert(count_parameters<BertBase>().text == 109'482'240);
static_assert(cache_bytes<BertBase>(Tokens{512}) == Bytes{0});
