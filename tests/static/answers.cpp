// Every engine's whole answer, in constant evaluation.
#include <kvsize/kvsize.hpp>

using namespace kvsize;

namespace {

constexpr const auto& llama = model_of<models::Llama3_1_8B>;
constexpr Weights as_published = *weigh(llama, bf16);     // 14.96 GiB
constexpr Weights as_gguf = *weigh(llama, gguf::q4_k_m);  // 4.58 GiB
constexpr Checkpoint published(llama, as_published);
constexpr Checkpoint quantized(llama, as_gguf, gguf::q4_k_m);

constexpr llama_cpp::Engine::Settings all_on_the_gpu(Tokens context) {
    llama_cpp::Engine::Settings settings(context);
    settings.fit = false;
    return settings;
}

}  // namespace

// The cache is 1 GiB for every 8,192 tokens.
static_assert(judge<llama_cpp::Engine>({quantized, gpus::rtx_3060}, all_on_the_gpu(Tokens{32'768}))->fits());
static_assert(!judge<llama_cpp::Engine>({quantized, gpus::rtx_3060}, all_on_the_gpu(Tokens{65'536}))->fits());
static_assert(judge<vllm::Engine>({published, gpus::rtx_4090}, {Tokens{8192}})->fits());
static_assert(judge<sglang::Engine>({published, gpus::rtx_4090}, {Tokens{8192}})->fits());
static_assert(!judge<sglang::Engine>({published, gpus::rtx_4080}, {Tokens{8192}})->fits());
static_assert(!judge<transformers::Engine>({published, gpus::rtx_4080}, {Tokens{8192}})->fits());
static_assert(judge<generic::Engine>(published)->verdict == Verdict::none);

static_assert(ask<generic::Engine>({published, gpus::h100})->max_sequences.value == Sequences{3});
static_assert(ask<vllm::Engine>({published, gpus::a40}, {Tokens{4096}})->max_context.value == Tokens{131'072});

// Remedies weigh the model again in each smaller format, which for a deep one is past clang's default limit on steps.
using Shallow = Architecture<Hidden{4096}, Vocab{32000}, Tokens{1U << 20U},
                             Layers<2, Mha<QueryHeads{32}, HeadDim{128}>, GatedMlp<Width{11008}>>>;
constexpr Weights shallow = *weigh(model_of<Shallow>, bf16);
constexpr auto too_long = *ask<generic::Engine>({{model_of<Shallow>, shallow}, gpus::rtx_4090});  // 32 GiB of cache
static_assert(too_long.certain && too_long.remedies.begin()->kind == RemedyKind::shorter_context);
