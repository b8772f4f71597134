// The header as a guest: after other people's macros, and with every engine in constant evaluation.
#if defined(_WIN32)
#include <windows.h>
#else
#define min(a, b) windows_macro
#define max(a, b) windows_macro
#define near
#define far
#define small char
#define ERROR 0
#endif
#if defined(WITH_GGML)
#include <ggml.h>
#endif

#include <kvsize/kvsize.hpp>

#if defined(KVSIZE_HOST_DEVICE)
#error "kvsize.hpp leaves a macro behind"
#endif

using namespace kvsize;
using namespace kvsize::literals;

using Llama8B = Architecture<Hidden{4096}, Vocab{128256}, Tokens{131072},
                             Layers<32, Gqa<QueryHeads{32}, KvHeads{8}, HeadDim{128}>, GatedMlp<Width{14336}>>>;

static_assert(cache_bytes<Llama8B, F16>(Tokens{8192}) == 1_GiB);
static_assert(cache_bytes<models::Qwen2_5_7B, F16>(Tokens{8192}, Sequences{4}) == 1792_MiB);
static_assert(weight_bytes<Llama8B, BF16>() == Bytes{16'060'522'496});
static_assert(cache_bytes<Layers<32, Mha<QueryHeads{32}, HeadDim{128}>>, F16>(Tokens{4096}) == 2_GiB);

constexpr Bytes need =
    weight_bytes<models::Llama3_1_8B, BF16>() + cache_bytes<models::Llama3_1_8B, Q8_0>(Tokens{32768}) + 2_GiB;
static_assert(require_fits<need, 22_GiB>());

static_assert(sizeof(Bytes) == 8 && sizeof(Tokens) == 8, "sizes are 64-bit on every target");
static_assert(sizeof(model_of<Llama8B>) < 1024, "a static model has no spare room");
static_assert(cache_bytes<Llama8B, Q8_0, Block<64, 36>>(Tokens{1}) == Bytes{1088 + 576} * 32);

constexpr const auto& llama = model_of<models::Llama3_1_8B>;
constexpr Weights weights = *weigh(llama, bf16);

static_assert(plan(llama, weights, Tokens{8192}, Deployment{}.add_device(24_GiB).set_reserve(0_GiB))->max_sequences ==
              Sequences{9});
static_assert(fewest_gpus(llama, weights, Tokens{8192}, Deployment{}.add_device(10_GiB).set_reserve(0_GiB))->tensor ==
              2);
static_assert(transformers::allocate(llama, {Tokens{100}})->kv == 128_KiB * 100);
static_assert(llama_cpp::allocate(llama, weights, {Tokens{4096}})->kv == 512_MiB);
static_assert(llama_cpp::best_offload(llama, weights, {Tokens{4096}}, llama_cpp::Gpus{}.add(24_GiB))->gpu_layers == 33);
static_assert(vllm::allocate(llama, weights, {Tokens{8192}})->blocks_per_request == 8192 / 64);
