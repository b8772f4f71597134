// The flags of `vllm serve` that shape its cache, and choose its kernels.
#include <algorithm>

#include "engines/vllm.hpp"
#include "engines/vllm_flags.hpp"

namespace calculator {
namespace {

using vllm::Backend;
using vllm::KvType;
using vllm::PrefixCaching;

Binding cache_type(KvType& setting) {
    return bind::choice(setting, "TYPE",
                        {{"auto", KvType::model_dtype},
                         {"bfloat16", KvType::sixteen_bits},
                         {"float16", KvType::sixteen_bits},
                         {"fp8", KvType::fp8},
                         {"fp8_e4m3", KvType::fp8},
                         {"fp8_e5m2", KvType::fp8_e5m2},
                         {"fp8_ds_mla", KvType::fp8_ds_mla},
                         {"int8_per_token_head", KvType::per_token_head},
                         {"fp8_per_token_head", KvType::per_token_head},
                         {"int4_per_token_head", KvType::int4_per_token_head},
                         {"nvfp4", KvType::nvfp4},
                         {"nvfp4_4over6", KvType::nvfp4},
                         {"turboquant_k8v4", KvType::turboquant_k8v4},
                         {"turboquant_4bit_nc", KvType::turboquant_k4v4},
                         {"turboquant_k3v4_nc", KvType::turboquant_k3v4},
                         {"turboquant_3bit_nc", KvType::turboquant_k3v3}});
}

Binding modelled_backend(Backend& setting) {
    return bind::choice(setting, "NAME",
                        {{"auto", Backend::automatic},
                         {"FLASH_ATTN", Backend::flash_attn},
                         {"FLASHINFER", Backend::flashinfer},
                         {"TRITON_ATTN", Backend::triton_attn},
                         {"TRITON_FLASHINFER", Backend::triton_flashinfer},
                         {"FLEX_ATTENTION", Backend::flex_attention},
                         {"TURBOQUANT", Backend::turboquant},
                         {"ROCM_ATTN", Backend::rocm_attn},
                         {"ROCM_AITER_FA", Backend::rocm_aiter_fa},
                         {"ROCM_AITER_UNIFIED_ATTN", Backend::rocm_aiter_unified_attn},
                         {"FLASH_ATTN_MLA", Backend::flash_attn_mla},
                         {"FLASHMLA", Backend::flashmla},
                         {"FLASHINFER_MLA", Backend::flashinfer_mla},
                         {"CUTLASS_MLA", Backend::cutlass_mla},
                         {"TRITON_MLA", Backend::triton_mla},
                         {"ROCM_AITER_MLA", Backend::rocm_aiter_mla},
                         {"FLASH_ATTN_MLA_SPARSE", Backend::flash_attn_mla_sparse},
                         {"FLASHMLA_SPARSE", Backend::flashmla_sparse},
                         {"FLASHINFER_MLA_SPARSE", Backend::flashinfer_mla_sparse},
                         {"FLASHINFER_MLA_SPARSE_SM90", Backend::flashinfer_mla_sparse_sm90},
                         {"FLASHINFER_MLA_SPARSE_SM120", Backend::flashinfer_mla_sparse_sm120},
                         {"FLASHINFER_MLA_SPARSE_DSV4", Backend::flashinfer_mla_sparse_dsv4},
                         {"ROCM_AITER_MLA_SPARSE", Backend::rocm_aiter_mla_sparse},
                         {"XPU_MLA_SPARSE", Backend::xpu_mla_sparse},
                         // These place the cache as the back end that they are built on does.
                         {"FLASH_ATTN_DIFFKV", Backend::flash_attn},
                         {"TRITON_ATTN_DIFFKV", Backend::triton_attn},
                         {"TRITON_FLASH_ATTN", Backend::triton_attn},
                         {"CAKE", Backend::flashinfer},
                         {"ROCM_AITER_TRITON_MLA", Backend::rocm_aiter_mla},
                         {"FLASHMLA_SPARSE_DSV4", Backend::flashmla_sparse},
                         {"CUTLASS_MSA", Backend::automatic},
                         {"TRITON_MSA", Backend::automatic}});
}

// In the other layouts, a block's pages lie side by side, and layers are grouped otherwise.
Binding layout() {
    return {Arity::one, "NAME", [](const Value& name) {
                if (starts_with(lower_case(name.text), "b")) name.refuse("is a layout that kvsize does not model");
            }};
}

}  // namespace

Binding gibibytes(Bytes& setting) {
    return {Arity::one, "GIB", [&setting](const Value& value) {
                const double size = value.real();
                if (size < 0 || size > 1e6) value.refuse("is not between 0 and 1,000,000");
                setting = 1_GiB * size;
            }};
}

Binding moe_backend(bool& trtllm) {
    return {Arity::one, "NAME",
            [&trtllm](const Value& name) { trtllm = name.text == "auto" || name.text == "flashinfer_trtllm"; }};
}

// vLLM does not start with a name that it does not have.
Binding attention_backend(Backend& setting) {
    Binding binding = modelled_backend(setting);
    binding.set = [&setting, set = binding.set, known = binding.choices](const Value& value) {
        const auto is_named = [name = lower_case(value.text)](std::string_view other) {
            return lower_case(other) == name;
        };
        if (std::any_of(std::begin(vllm_flags::refused_backends), std::end(vllm_flags::refused_backends), is_named)) {
            value.refuse("is a back end that kvsize does not model");
        }
        setting = Backend::absent;
        if (std::any_of(known.begin(), known.end(), is_named)) set(value);
    };
    return binding;
}

std::vector<Flag> vllm_cache_flags(vllm::Settings& s) {
    return {
        {{"--kv-cache-dtype"}, "the type of the cache", cache_type(s.kv_type)},
        {{"--attention-backend"}, "the kernels that read it", attention_backend(s.attention_backend)},
        Flag{{}, "prefer AMD's AITER kernels", bind::sets(s.rocm_aiter)}.or_variable("VLLM_ROCM_USE_AITER"),
        Flag{{}, "cache MLA as a key and a value for each head", bind::sets(s.disable_mla)}.or_variable(
            "VLLM_MLA_DISABLE"),
        Flag{{}, "only the layouts that keep each layer's pages together are modelled", layout()}.or_variable(
            "VLLM_KV_CACHE_LAYOUT"),
        {{"--gdn-prefill-backend"},
         "triton needs a buffer of recurrent states",
         {Arity::one, "NAME", [&s](const Value& name) { s.triton_gdn_prefill = name.text == "triton"; }}},
        {{"--block-size"}, "tokens in a block", bind::count(s.block_size, vllm_count)},
        {{"--enable-prefix-caching"},
         "keep blocks for shared prefixes",
         bind::sets(s.prefix_caching, PrefixCaching::on)},
        {{"--disable-prefix-caching"}, "keep none", bind::sets(s.prefix_caching, PrefixCaching::off)},
        {{"--mamba-cache-dtype"}, "the type of the convolution and the state", bind::dtype(s.mamba_cache_dtype)},
        {{"--mamba-ssm-cache-dtype"}, "the type of the state alone", bind::dtype(s.mamba_ssm_cache_dtype)},
        {{"--disable-hybrid-kv-cache-manager"}, "bill windows as full attention", bind::sets(s.hybrid_manager, false)},
        {{"--enable-hybrid-kv-cache-manager"}, "bill windows by their size", bind::sets(s.hybrid_manager)},
        {{"--disable-sliding-window"}, "cut the context to the window", bind::sets(s.disable_sliding_window)},
        {{"--enable-sliding-window"}, "keep the model's windows", bind::sets(s.disable_sliding_window, false)},
        {{"--kv-offloading-size"}, "a tier of the cache on the host", gibibytes(s.kv_offloading_size)},
        {{"--kv-offloading-backend"},
         "what keeps that tier",
         bind::choice(s.lmcache_offloading, "NAME", {{"native", false}, {"lmcache", true}})}};
}

}  // namespace calculator
