// llama.cpp's quantization mixes: which block type llama-quantize gives each tensor. A mix that needs an
// importance matrix is described with one, and the others without.
#pragma once

#include <cstdint>

#include "kvsize/precision.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace gguf {

// Which of n like tensors, counted in layer order, get more bits.
enum class Favoured : std::uint8_t {
    none,
    spread,  // the first and last eighth, and every third between
    first_two,
    first_four,
    first_eighth,
    first_sixteenth,
    grouped,                 // all, if four or more query heads share a KV head
    grouped_or_mixture,      // all, if that is so or the model has four or more experts
    first_eighth_or_spread,  // the first eighth or, with exactly eight experts, as `spread`
    outer_eighths,
};

struct Exception {
    Favoured favoured = Favoured::none;
    Precision better;
    Precision rest;  // empty: the mix's base type

    constexpr Exception otherwise(const Precision& type) const { return {favoured, better, type}; }
};

constexpr Exception where(Favoured favoured, const Precision& type) { return {favoured, type, {}}; }
constexpr Exception everywhere(const Precision& type) { return Exception{}.otherwise(type); }

struct Mix {
    const char* name = "";
    Precision base;
    Exception values = {};  // V, and whatever V is fused into
    Exception down = {};
    Precision attention_output = {};
    bool wide_output_for_eight_experts = false;
    Precision stacked = {};  // for the experts, in place of every other rule
    Exception gate_and_up = {};
    Precision queries_and_keys = {};
    Precision embedding = {};
    Precision head = {};                  // empty: q6_K
    bool two_bits_or_fewer = false;       // these have rules of their own for large models and for eight experts
    bool varies_with_importance = false;  // an importance matrix would change some types

    constexpr Mix& with_values(const Exception& types) {
        values = types;
        return *this;
    }
    constexpr Mix& with_down(const Exception& types) {
        down = types;
        return *this;
    }
    constexpr Mix& with_attention_output(const Precision& type) {
        attention_output = type;
        return *this;
    }
    constexpr Mix& with_wide_output_for_eight_experts() {
        wide_output_for_eight_experts = true;
        return *this;
    }
    constexpr Mix& with_stacked(const Precision& type) {
        stacked = type;
        return *this;
    }
    constexpr Mix& with_gate_and_up(const Exception& types) {
        gate_and_up = types;
        return *this;
    }
    constexpr Mix& with_queries_and_keys(const Precision& type) {
        queries_and_keys = type;
        return *this;
    }
    constexpr Mix& with_embedding(const Precision& type) {
        embedding = type;
        return *this;
    }
    constexpr Mix& with_head(const Precision& type) {
        head = type;
        return *this;
    }
    constexpr Mix& varying_with_importance() {
        varies_with_importance = true;
        return *this;
    }
};

// The mixes of one and two bits, which raise their few important tensors to `raised`.
constexpr Mix two_bit_mix(const char* name, const Precision& base, const Precision& raised) {
    Mix mix{name, base};
    mix.two_bits_or_fewer = true;
    return mix.with_values(where(Favoured::grouped_or_mixture, q4_k).otherwise(raised))
        .with_down(where(Favoured::first_eighth, raised))
        .with_embedding(raised)
        .with_head(q5_k)
        .with_wide_output_for_eight_experts();
}

inline constexpr Mix f32{"F32", kvsize::f32};
inline constexpr Mix f16{"F16", kvsize::f16};
inline constexpr Mix bf16{"BF16", kvsize::bf16};
inline constexpr Mix q8_0{"Q8_0", kvsize::q8_0};
inline constexpr Mix q6_k{"Q6_K", kvsize::q6_k};
inline constexpr Mix q5_k_m = Mix{"Q5_K_M", q5_k}
                                  .with_values(where(Favoured::spread, kvsize::q6_k))
                                  .with_down(where(Favoured::spread, kvsize::q6_k));
inline constexpr Mix q5_k_s{"Q5_K_S", q5_k};
inline constexpr Mix q5_1{"Q5_1", kvsize::q5_1};
inline constexpr Mix q5_0{"Q5_0", kvsize::q5_0};
inline constexpr Mix q4_k_m = Mix{"Q4_K_M", q4_k}
                                  .with_values(where(Favoured::spread, kvsize::q6_k))
                                  .with_down(where(Favoured::spread, kvsize::q6_k))
                                  .with_wide_output_for_eight_experts();
inline constexpr Mix q4_k_s = Mix{"Q4_K_S", q4_k}
                                  .with_values(where(Favoured::first_four, q5_k))
                                  .with_down(where(Favoured::first_eighth, q5_k))
                                  .with_wide_output_for_eight_experts();
inline constexpr Mix q4_1{"Q4_1", kvsize::q4_1};
inline constexpr Mix q4_0{"Q4_0", kvsize::q4_0};
inline constexpr Mix iq4_nl = Mix{"IQ4_NL", kvsize::iq4_nl}
                                  .with_values(where(Favoured::grouped, q5_k))
                                  .with_down(where(Favoured::first_eighth, q5_k))
                                  .with_wide_output_for_eight_experts()
                                  .varying_with_importance();
inline constexpr Mix iq4_xs = Mix{"IQ4_XS", kvsize::iq4_xs}
                                  .with_values(where(Favoured::grouped, q5_k))
                                  .with_down(where(Favoured::first_eighth, q5_k))
                                  .with_wide_output_for_eight_experts()
                                  .varying_with_importance();
inline constexpr Mix q3_k_l =
    Mix{"Q3_K_L", q3_k}.with_values(everywhere(q5_k)).with_down(everywhere(q5_k)).with_attention_output(q5_k);
inline constexpr Mix q3_k_m = Mix{"Q3_K_M", q3_k}
                                  .with_values(where(Favoured::first_two, q5_k).otherwise(q4_k))
                                  .with_down(where(Favoured::first_sixteenth, q5_k).otherwise(q4_k))
                                  .with_attention_output(q4_k)
                                  .with_wide_output_for_eight_experts();
inline constexpr Mix q3_k_s = Mix{"Q3_K_S", q3_k}.with_wide_output_for_eight_experts();
inline constexpr Mix q2_k = Mix{"Q2_K", kvsize::q2_k}
                                .with_values(where(Favoured::grouped, q4_k).otherwise(q3_k))
                                .with_down(everywhere(q3_k))
                                .with_attention_output(q3_k)
                                .with_wide_output_for_eight_experts();
inline constexpr Mix q2_k_s = Mix{"Q2_K_S", kvsize::q2_k}
                                  .with_values(where(Favoured::grouped, q4_k))
                                  .with_down(where(Favoured::first_eighth, q4_k));
inline constexpr Mix iq3_m = Mix{"IQ3_M", kvsize::iq3_s}
                                 .with_values(everywhere(q4_k))
                                 .with_down(where(Favoured::first_eighth_or_spread, q4_k))
                                 .with_attention_output(q4_k)
                                 .with_wide_output_for_eight_experts();
inline constexpr Mix iq3_s =
    Mix{"IQ3_S", kvsize::iq3_s}.with_values(where(Favoured::grouped, q4_k)).with_wide_output_for_eight_experts();
inline constexpr Mix iq3_xs =
    Mix{"IQ3_XS", kvsize::iq3_s}
        .with_values(where(Favoured::grouped, q4_k))
        .with_queries_and_keys(kvsize::iq3_xxs)
        .with_gate_and_up(where(Favoured::outer_eighths, kvsize::iq3_s).otherwise(kvsize::iq3_xxs))
        .with_wide_output_for_eight_experts();
inline constexpr Mix iq3_xxs = Mix{"IQ3_XXS", kvsize::iq3_xxs}
                                   .with_values(where(Favoured::grouped, q4_k))
                                   .with_queries_and_keys(kvsize::iq2_s)
                                   .with_attention_output(kvsize::iq3_s)
                                   .with_embedding(kvsize::iq3_s)
                                   .with_head(q5_k)
                                   .with_wide_output_for_eight_experts()
                                   .varying_with_importance();
inline constexpr Mix iq2_m = two_bit_mix("IQ2_M", kvsize::iq2_s, kvsize::iq3_s).with_attention_output(kvsize::iq3_s);
inline constexpr Mix iq2_s = two_bit_mix("IQ2_S", kvsize::iq2_xs, kvsize::iq3_s).with_attention_output(kvsize::iq3_s);
inline constexpr Mix iq2_xs = two_bit_mix("IQ2_XS", kvsize::iq2_xs, kvsize::q2_k);
inline constexpr Mix iq2_xxs = two_bit_mix("IQ2_XXS", kvsize::iq2_xxs, kvsize::q2_k);
inline constexpr Mix iq1_m = two_bit_mix("IQ1_M", kvsize::iq1_m, kvsize::q2_k).with_attention_output(kvsize::iq2_xxs);
inline constexpr Mix iq1_s = two_bit_mix("IQ1_S", kvsize::iq1_s, kvsize::q2_k).with_attention_output(kvsize::iq2_xxs);
inline constexpr Mix tq2_0 = Mix{"TQ2_0", kvsize::tq2_0}.with_embedding(q4_k);
inline constexpr Mix tq1_0 = Mix{"TQ1_0", kvsize::tq1_0}.with_embedding(q4_k);
inline constexpr Mix q2_0 = Mix{"Q2_0", kvsize::q2_0}.with_embedding(q4_k);
inline constexpr Mix q1_0{"Q1_0", kvsize::q1_0};
inline constexpr Mix mxfp4_moe = Mix{"MXFP4_MOE", kvsize::q8_0}.with_stacked(mxfp4);

using F32 = Constant<f32>;
using F16 = Constant<f16>;
using BF16 = Constant<bf16>;
using Q8_0 = Constant<q8_0>;
using Q6_K = Constant<q6_k>;
using Q5_K_M = Constant<q5_k_m>;
using Q5_K_S = Constant<q5_k_s>;
using Q5_1 = Constant<q5_1>;
using Q5_0 = Constant<q5_0>;
using Q4_K_M = Constant<q4_k_m>;
using Q4_K_S = Constant<q4_k_s>;
using Q4_1 = Constant<q4_1>;
using Q4_0 = Constant<q4_0>;
using IQ4_NL = Constant<iq4_nl>;
using IQ4_XS = Constant<iq4_xs>;
using Q3_K_L = Constant<q3_k_l>;
using Q3_K_M = Constant<q3_k_m>;
using Q3_K_S = Constant<q3_k_s>;
using Q2_K = Constant<q2_k>;
using Q2_K_S = Constant<q2_k_s>;
using IQ3_M = Constant<iq3_m>;
using IQ3_S = Constant<iq3_s>;
using IQ3_XS = Constant<iq3_xs>;
using IQ3_XXS = Constant<iq3_xxs>;
using IQ2_M = Constant<iq2_m>;
using IQ2_S = Constant<iq2_s>;
using IQ2_XS = Constant<iq2_xs>;
using IQ2_XXS = Constant<iq2_xxs>;
using IQ1_M = Constant<iq1_m>;
using IQ1_S = Constant<iq1_s>;
using TQ2_0 = Constant<tq2_0>;
using TQ1_0 = Constant<tq1_0>;
using Q2_0 = Constant<q2_0>;
using Q1_0 = Constant<q1_0>;
using MXFP4_MOE = Constant<mxfp4_moe>;

}  // namespace gguf

}  // namespace v0_2
}  // namespace kvsize
