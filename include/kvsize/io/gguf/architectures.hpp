// Every GGUF architecture that kvsize reads, by the name in general.architecture.
#pragma once

#include <string_view>

#include "kvsize/io/gguf/architecture.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {
namespace gguf_architectures {

using Convolves = GgufArchitecture::Convolves;
using Indexers = GgufArchitecture::Indexers;
using Kind = Recurrent::Kind;
using State = GgufArchitecture::State;
using Windows = GgufArchitecture::Windows;

inline constexpr Dense::Kind plain_mlp = Dense::Kind::plain;

inline constexpr GgufArchitecture all[] = {
    gguf_name("afmoe", "afmoe").with(Windows::periodic, 4),
    gguf_name("apertus", "apertus").with(plain_mlp),
    gguf_name("arcee", "arcee").with(plain_mlp),
    gguf_name("arctic", "arctic"),
    gguf_name("arwkv7", "rwkv7").with(Kind::lightning, State::only),
    gguf_name("baichuan", "baichuan"),
    gguf_name("bailingmoe", "bailing_moe"),
    gguf_name("bailingmoe2", "bailing_moe"),
    gguf_name("bailingmoe3", "bailing_hybrid").with(Kind::kimi_delta, State::without_kv),
    gguf_name("beam", "beam").with(Windows::by_array),
    gguf_encoder("bert", "bert").with(plain_mlp),
    gguf_name("bitnet", "bitnet"),
    gguf_name("bloom", "bloom").with(plain_mlp),
    gguf_name("chameleon", "chameleon"),
    gguf_name("chatglm", "glm"),
    gguf_name("clover_moe", "clover_moe").with(Kind::gated_delta, State::between),
    gguf_name("codeshell", "codeshell").with(plain_mlp),
    gguf_name("cogvlm", "cogvlm"),
    gguf_name("cohere2", "cohere2").with(Windows::periodic, 4),
    gguf_name("cohere2moe", "cohere2_moe").with(Windows::first_of_period, 4),
    gguf_name("command-r", "cohere"),
    gguf_name("dbrx", "dbrx"),
    gguf_name("deci", "nemotron-nas"),
    gguf_name("deepseek", "deepseek"),
    gguf_name("deepseek2", "deepseek_v2"),
    gguf_name("deepseek2-ocr", "deepseek"),
    gguf_name("deepseek32", "deepseek_v32"),
    gguf_name("deepseek4", "deepseek_v4").with(Windows::everywhere).with(Indexers::compressed),
    gguf_name("deepseek41", "deepseek_v41").with(Windows::everywhere).with(Indexers::compressed),
    gguf_name("dflash", "dflash").with(Windows::by_array),
    gguf_name("domynedge", "domynedge").with(Windows::by_array),
    gguf_name("dots1", "dots1"),
    gguf_name("dots3note", "dots3_note").with(Windows::by_array),
    gguf_name("eagle3", "eagle3"),
    gguf_name("ernie4_5", "ernie4_5"),
    gguf_name("ernie4_5-moe", "ernie4_5_moe"),
    gguf_encoder("eurobert", "eurobert"),
    gguf_name("exaone", "exaone"),
    gguf_name("exaone-moe", "exaone_moe").with(Windows::periodic, 4),
    gguf_name("exaone4", "exaone4").with(Windows::periodic, 4),
    gguf_name("falcon", "falcon").with(plain_mlp),
    gguf_name("falcon-h1", "falcon_h1").with(Kind::mamba2, State::beside),
    gguf_name("flint", "flint").with(Windows::by_array),
    gguf_name("gemma", "gemma"),
    gguf_encoder("gemma-embedding", "gemma3"),
    gguf_name("gemma2", "gemma2").with(Windows::periodic, 2, Tokens{4096}),
    gguf_name("gemma3", "gemma3").with(Windows::periodic, 6),
    gguf_name("gemma3n", "gemma3n").with(Windows::periodic, 5),
    gguf_name("gemma4", "gemma4").with(Windows::by_array),
    gguf_name("gemma4-assistant", "gemma4").with(Windows::by_array).with(GgufArchitecture::Oddity::all_drafts),
    gguf_name("glm-dsa", "glm_moe_dsa").with(Indexers::shared_at_a_million),
    gguf_name("glm4", "glm4"),
    gguf_name("glm4moe", "glm4_moe"),
    gguf_name("glm5-next", "glm5_next").with(Kind::kimi_delta, State::without_kv),
    gguf_name("gpt-oss", "gpt_oss").with(Windows::periodic, 2),
    gguf_name("gpt2", "gpt2").with(plain_mlp),
    gguf_name("gptneox", "gpt_neox").with(plain_mlp),
    gguf_name("granite", "granite"),
    gguf_name("granite_swa", "granite_swa").with(Windows::by_array),
    gguf_name("granitehybrid", "granitemoehybrid").with(Kind::mamba2, State::without_kv),
    gguf_name("granitemoe", "granitemoe"),
    gguf_name("graniteswitch", "granite_switch"),
    gguf_name("grok", "grok"),
    gguf_name("grovemoe", "grovemoe"),
    gguf_name("hrm_text", "hrm"),
    gguf_name("hunyuan-dense", "hunyuan_v1_dense"),
    gguf_name("hunyuan-moe", "hunyuan_v1_moe"),
    gguf_name("hunyuan_vl", "hunyuan_vl"),
    gguf_name("hy_v3", "hy_v3"),
    gguf_name("hy_v4", "hy_v4"),
    gguf_name("inkling2", "inkling2").with(Windows::by_array).with(Convolves::keys_values_and_outputs),
    gguf_name("inkling2_loop", "inkling2").with(Windows::by_array).with(Convolves::keys_values_and_outputs),
    gguf_name("internlm2", "internlm2"),
    gguf_name("jais", "jais"),
    gguf_name("jais2", "jais2").with(plain_mlp),
    gguf_name("jamba", "jamba").with(Kind::mamba, State::without_kv),
    gguf_encoder("jina-bert-v2", "jina_bert"),
    gguf_encoder("jina-bert-v3", "xlm-roberta").with(plain_mlp),
    gguf_name("k2-horizon", "k2_horizon"),
    gguf_name("kimi-k3", "kimi_k3").with(Kind::kimi_delta, State::without_kv),
    gguf_name("kimi-k31", "kimi_k31").with(Kind::kimi_delta, State::without_kv),
    gguf_name("kimi-linear", "kimi_linear").with(Kind::kimi_delta, State::without_kv),
    gguf_name("kolibri1", "kolibri1").with(Windows::by_array),
    gguf_name("laguna", "laguna").with(Windows::first_of_period, 4),
    gguf_name("lfm2", "lfm2").with(Windows::everywhere).with(Kind::short_conv, State::without_kv),
    gguf_name("lfm2moe", "lfm2_moe").with(Kind::short_conv, State::without_kv),
    gguf_name("lfm3", "lfm3").with(Windows::by_array).with(Kind::short_conv, State::without_kv),
    gguf_name("limite", "limite").with(Windows::periodic, 4),
    gguf_name("llama", "llama").with(Windows::everywhere),
    gguf_name("llama4", "llama4").with(Windows::chunks, 4, Tokens{8192}),
    gguf_name("maincoder", "maincoder"),
    gguf_name("maion-coder", "maion_coder").with(Windows::by_array),
    gguf_name("mamba", "mamba").with(Kind::mamba, State::only),
    gguf_name("mamba2", "mamba2").with(Kind::mamba2, State::only),
    gguf_name("maple", "maple").with(Windows::by_array),
    gguf_name("mellum", "mellum").with(Windows::periodic, 4),
    gguf_name("mimo2", "mimo_v2_flash").with(Windows::by_array),
    gguf_name("minicpm", "minicpm"),
    gguf_name("minicpm3", "minicpm3"),
    gguf_name("minimax-01", "minimax").with(Kind::lightning, State::between),
    gguf_name("minimax-m2", "minimax_m2"),
    gguf_name("minimax-m3", "minimax_m3_vl").with(Indexers::after_dense_layers),
    gguf_name("mistral-large4", "mistral_large4"),
    gguf_name("mistral3", "ministral3"),
    gguf_name("mistral4", "mistral4"),
    gguf_encoder("modern-bert", "modernbert"),
    gguf_name("mpt", "mpt").with(plain_mlp),
    gguf_name("muse-glimmer", "muse_glimmer").with(Windows::periodic, 4),
    gguf_name("muse-spark", "muse_spark").with(Windows::by_array),
    gguf_name("nanbeige", "nanbeige"),
    gguf_name("nemotron", "nemotron").with(plain_mlp),
    gguf_name("nemotron_h", "nemotron_h")
        .with(plain_mlp)
        .with(Kind::mamba2, State::without_kv_ffn)
        .with(Trait::float32_state),
    gguf_name("nemotron_h_moe", "nemotron_h")
        .with(plain_mlp)
        .with(Kind::mamba2, State::without_kv_ffn)
        .with(Trait::float32_state),
    gguf_encoder("neo-bert", "neobert"),
    gguf_encoder("nomic-bert", "nomic_bert"),
    gguf_encoder("nomic-bert-moe", "nomic_bert").with(plain_mlp),
    gguf_name("olmo", "olmo"),
    gguf_name("olmo2", "olmo3").with(Windows::periodic, 4),
    gguf_name("olmoe", "olmoe"),
    gguf_name("openelm", "openelm"),
    gguf_name("orion", "orion"),
    gguf_name("paddleocr", "paddleocr_vl"),
    gguf_name("pangu-embedded", "pangu_embedded"),
    gguf_name("phi2", "phi").with(plain_mlp),
    gguf_name("phi3", "phi3").with(Windows::everywhere),
    gguf_name("phimoe", "phimoe").with(Windows::everywhere),
    gguf_name("plamo", "plamo"),
    gguf_name("plamo2", "plamo2").with(Kind::mamba, State::without_kv),
    gguf_name("plamo3", "plamo3").with(Windows::periodic, 8),
    gguf_name("qwen", "qwen").with(GgufArchitecture::Oddity::doubled_width),
    gguf_name("qwen2", "qwen2"),
    gguf_name("qwen2moe", "qwen2_moe"),
    gguf_name("qwen2vl", "qwen2_vl"),
    gguf_name("qwen3", "qwen3"),
    gguf_name("qwen35", "qwen3_5").with(Kind::gated_delta, State::between).with(Trait::float32_state),
    gguf_name("qwen35moe", "qwen3_5_moe").with(Kind::gated_delta, State::between).with(Trait::float32_state),
    gguf_name("qwen3moe", "qwen3_moe"),
    gguf_name("qwen3next", "qwen3_next").with(Kind::gated_delta, State::between),
    gguf_name("qwen3vl", "qwen3_vl"),
    gguf_name("qwen3vlmoe", "qwen3_vl_moe"),
    gguf_name("qwen4exp", "qwen4_exp").with(Kind::gated_delta, State::between).with(Trait::float32_state),
    gguf_name("refact", "gpt_refact"),
    gguf_name("ricursive", "ricursive").with(Windows::periodic, 5),
    gguf_name("rwkv6", "rwkv6").with(plain_mlp).with(Kind::lightning, State::only),
    gguf_name("rwkv6qwen2", "rwkv6").with(Kind::lightning, State::only),
    gguf_name("rwkv7", "rwkv7").with(plain_mlp).with(Kind::lightning, State::only),
    gguf_name("seed_oss", "seed_oss"),
    gguf_name("sensenova_u1", "sensenova_u1"),
    gguf_name("smallthinker", "smallthinker").with(Windows::first_of_period, 4),
    gguf_name("smollm3", "smollm3"),
    gguf_name("spark2_5", "spark2_5").with(Windows::by_array),
    gguf_name("stablelm", "stablelm"),
    gguf_name("starcoder", "gpt_bigcode").with(plain_mlp),
    gguf_name("starcoder2", "starcoder2").with(plain_mlp).with(Windows::everywhere),
    gguf_name("step35", "step3p5").with(Windows::by_array),
    gguf_encoder("t5encoder", "t5"),
    gguf_name("talkie", "talkie"),
    gguf_name("xing4_0", "xing4_0"),
    gguf_name("xverse", "xverse"),
    gguf_name("zaya1", "zaya").with(Convolves::queries_and_keys),
};

}  // namespace gguf_architectures

inline const GgufArchitecture* find_gguf_architecture(std::string_view name) {
    for (const GgufArchitecture& architecture : gguf_architectures::all) {
        if (architecture.name == name) return &architecture;
    }
    return nullptr;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
