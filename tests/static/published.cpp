// Published figures. 16-bit cache and one sequence, unless stated.
#include <kvsize/kvsize.hpp>

using namespace kvsize;
using namespace kvsize::models;

namespace {

template <class Model, class Type = F16>
constexpr Bytes cache(std::uint64_t tokens, std::uint64_t sequences = 1) {
    return cache_bytes<Model, Type>(Tokens{tokens}, Sequences{sequences});
}

template <class Model>
constexpr std::uint64_t users(std::uint64_t tokens, Bytes memory, Bytes reserve) {
    return value_of(layout_of<Model>.max_sequences(memory - reserve - weight_bytes<Model, BF16>(), Tokens{tokens}));
}

using Mha32 = Layers<32, Mha<QueryHeads{32}, HeadDim{128}>>;
using Gqa8 = Layers<32, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>>;

constexpr Bytes h100_usable = divide_up(7282_GiB, 100);

}  // namespace

// clang-format off
//                  model         tokens  sequences   bytes
static_assert(cache<Qwen2_5_7B >(      1)    == 56_KiB);
static_assert(cache<Qwen2_5_7B >(  8'192)    == Bytes{  469'762'048});
static_assert(cache<Qwen2_5_7B >( 32'768)    == Bytes{1'879'048'192});
static_assert(cache<Qwen2_5_7B >(  8'192, 4) == Bytes{1'879'048'192});
static_assert(cache<Qwen2_5_7B >(131'072)    == Bytes{7'516'192'768});
static_assert(cache<Qwen2_5_32B>(  8'192)    == Bytes{2'147'483'648});
static_assert(cache<Qwen2_5_32B>( 32'768)    == Bytes{8'589'934'592});
static_assert(cache<Llama3_1_8B>(      1)    == Bytes{      131'072});
static_assert(cache<Llama3_1_8B>(  8'192)    ==  1_GiB);
static_assert(cache<Llama3_1_8B>(131'072)    == 16_GiB);
static_assert(cache<Mha32      >(  4'096)    == Bytes{2'147'483'648});
static_assert(cache<Mha32      >(  4'096, 4) == Bytes{8'589'934'592});
static_assert(cache<Mha32, Int8>(  4'096)    == Bytes{1'073'741'824});
static_assert(cache<Gqa8       >(  4'096)    == Bytes{  536'870'912});

static_assert(!model_of<Qwen2_5_7B>.beyond_context(Tokens{ 32'768}));
static_assert( model_of<Qwen2_5_7B>.beyond_context(Tokens{131'072}));

static_assert(count_parameters<Qwen2_5_7B >().text == 7'615'616'512);
static_assert(count_parameters<Llama3_1_8B>().text == 8'030'261'248);
static_assert(cache<Llama3_1_8B>(131'072) > weight_bytes<Llama3_1_8B, BF16>());

//                  model         tokens  usable       reserve   users
static_assert(users<Llama3_1_8B>(  8'192, h100_usable, 2_GiB) == 55);
static_assert(users<Llama3_1_8B>( 32'768, h100_usable, 2_GiB) == 13);
static_assert(users<Llama3_1_8B>(131'072, h100_usable, 2_GiB) ==  3);

// The tensor bytes of published checkpoints.
static_assert(weight_bytes<Llama3_1_8B, BF16           >() == Bytes{ 16'060'522'496});
static_assert(weight_bytes<Llama3_1_8B, packings::Bnb8 >() == Bytes{  9'086'705'888});
static_assert(weight_bytes<Qwen2_5_7B,  Awq<>          >() == Bytes{  5'570'747'392});
static_assert(weight_bytes<Qwen2_5_7B,  Gptq<>         >() == Bytes{  5'575'277'568});
static_assert(weight_bytes<Qwen2_5_32B, Awq<>          >() == Bytes{ 19'328'804'864});
static_assert(weight_bytes<Qwen2_5_32B, Gptq<>         >() == Bytes{ 19'343'747'072});
static_assert(weight_bytes<GptOss20B,   packings::Mxfp4>() == Bytes{ 13'761'264'768});
static_assert(weight_bytes<GptOss120B,  packings::Mxfp4>() == Bytes{ 65'248'815'744});
static_assert(weight_bytes<Qwen3_6_27B, Mlx<4>         >() == Bytes{ 16'054'262'240});
static_assert(weight_bytes<Qwen3_6_27B, Mlx<8>         >() == Bytes{ 29'500'938'720});
static_assert(weight_bytes<DeepSeekV3,  Fp8Blocks<>    >() == Bytes{673'150'611'808});  // less its draft layer

// What llama-quantize writes, less Llama's table of RoPE factors, which is not part of the architecture.
static_assert(weight_bytes<Qwen2_5_7B,     gguf::Q8_0     >() == Bytes{  8'092'571'648});
static_assert(weight_bytes<Qwen2_5_7B,     gguf::Q6_K     >() == Bytes{  6'248'245'248});
static_assert(weight_bytes<Qwen2_5_7B,     gguf::Q5_K_M   >() == Bytes{  5'438'877'696});
static_assert(weight_bytes<Qwen2_5_7B,     gguf::Q5_K_S   >() == Bytes{  5'309'222'912});
static_assert(weight_bytes<Qwen2_5_7B,     gguf::Q4_K_M   >() == Bytes{  4'677'120'000});
static_assert(weight_bytes<Qwen2_5_7B,     gguf::Q4_K_S   >() == Bytes{  4'451'815'424});
static_assert(weight_bytes<Qwen2_5_7B,     gguf::Q4_0     >() == Bytes{  4'425'437'184});
static_assert(weight_bytes<Qwen2_5_7B,     gguf::IQ4_XS   >() == Bytes{  4'244'344'832});
static_assert(weight_bytes<Qwen2_5_7B,     gguf::Q3_K_M   >() == Bytes{  3'802'437'632});
static_assert(weight_bytes<Qwen2_5_7B,     gguf::Q2_K     >() == Bytes{  3'009'986'560});
static_assert(weight_bytes<Qwen2_5_0_5B,   gguf::Q4_K_M   >() == Bytes{    391'859'712});
static_assert(weight_bytes<Qwen2_5_0_5B,   gguf::Q2_K     >() == Bytes{    332'659'200});
static_assert(weight_bytes<Qwen2_5_72B,    gguf::Q4_K_M   >() == Bytes{ 47'409'725'440});
static_assert(weight_bytes<Mixtral8x7B,    gguf::Q4_K_M   >() == Bytes{ 28'447'727'616});
static_assert(weight_bytes<Phi3Mini4K,     gguf::Q3_K_M   >() == Bytes{  1'961'816'064});
static_assert(weight_bytes<Qwen3_30B_A3B,  gguf::MXFP4_MOE>() == Bytes{ 17'076'477'952});
static_assert(weight_bytes<GptOss20B,      gguf::MXFP4_MOE>() == Bytes{ 12'096'558'336});
static_assert(weight_bytes<DeepSeekV2Lite, gguf::Q4_K_M   >() == Bytes{ 10'363'959'296});
static_assert(weight_bytes<DeepSeekV3,     gguf::Q4_K_M   >() == Bytes{404'488'847'360});
static_assert(weight_bytes<Llama3_1_8B,    gguf::Q4_0     >() == Bytes{  4'653'375'744 - 256});
static_assert(weight_bytes<Llama3_1_70B,   gguf::Q4_K_M   >() == Bytes{ 42'512'531'712 - 256});
// clang-format on
