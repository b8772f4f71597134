// llama.cpp's quantization mixes: which block type llama-quantize gives each tensor, without an importance matrix.
#pragma once

#include <cstdint>

#include "kvsize/model/model_tensors.hpp"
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
    grouped,  // all, if four or more query heads share a KV head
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
    Precision stacked = {};  // for three-dimensional tensors, in place of every other rule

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
};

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
                                  .with_wide_output_for_eight_experts();
inline constexpr Mix iq4_xs = Mix{"IQ4_XS", kvsize::iq4_xs}
                                  .with_values(where(Favoured::grouped, q5_k))
                                  .with_down(where(Favoured::first_eighth, q5_k))
                                  .with_wide_output_for_eight_experts();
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
inline constexpr Mix mxfp4_moe = Mix{"MXFP4_MOE", kvsize::q8_0}.with_stacked(mxfp4);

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
using MXFP4_MOE = Constant<mxfp4_moe>;

}  // namespace gguf

namespace detail {

// llama-quantize has other rules throughout for Falcon.
constexpr bool has_mixes_of_its_own(const ModelInfo& model) { return model.is_family("falcon"); }

// The models that llama.cpp types as 70B, whose values it gives more bits. Llama 65B, which is as deep, has no groups.
constexpr bool counts_as_70b(const ModelInfo& model, std::uint32_t blocks, std::uint32_t group_size) {
    return blocks == 80 && (model.is_family("qwen2") || (model.is_family("llama") && group_size > 1));
}

// Applies a mix to a model's tensors, which must be given once each and in layer order.
class Quantizer {
public:
    constexpr Quantizer(const ModelView& model, TensorSpan listed, const gguf::Mix& mix)
        : model_(model), mix_(mix), blocks_(model.depth() + model.gguf_draft_layers()) {
        // The group size is layer 0's; but gated-delta files give every layer the head counts of their attention
        // layers.
        std::uint32_t kind = 0;
        while (kind + 1 < model.kind_count() && model.kind(kind).recurrent.kind == Recurrent::Kind::gated_delta) ++kind;
        const Attention& first = model.kind(kind).attention;
        group_size_ = first ? first.query_heads / first.kv_heads : 0;
        for (std::uint32_t i = 0; i < model.kind_count(); ++i) {
            experts_ = greater(experts_, model.kind(i).mixture.experts);
        }
        seventy_billion_ = counts_as_70b(model, blocks_, group_size_);
        for_each_tensor(model, listed,
                        [this](const Tensor& tensor) { value_count_ += holds_values(tensor) ? 1U : 0U; });
    }

    constexpr Bytes bytes(const Tensor& tensor) {
        if (!splits_by_head(tensor)) return whole_bytes(tensor);
        const Attention& a = model_.layer(lesser(tensor.layer, model_.depth() - 1)).attention;
        const Role role = Role::latent_up_by_head;
        return whole_bytes({role, tensor.section, tensor.layer, a.latent_rank, a.key_dim - a.rope_dim, a.query_heads}) +
               whole_bytes({role, tensor.section, tensor.layer, a.value_dim, a.latent_rank, a.query_heads});
    }

private:
    // The converter splits MLA's up-projection; only files from before that have it whole.
    static constexpr bool splits_by_head(const Tensor& t) { return t.role == Role::latent_up && t.stored == Bytes{0}; }

    static constexpr bool holds_values(const Tensor& t) {
        return t.section != Section::tower && !splits_by_head(t) &&
               (t.role == Role::value || t.role == Role::qkv || t.role == Role::state_qkv || t.role == Role::latent_up);
    }

    constexpr Bytes whole_bytes(const Tensor& tensor) {
        if (!is_linear(tensor.role) && !has(roles::vocabulary, tensor.role)) {
            if (tensor.stored != Bytes{0}) return tensor.stored;
            return (tensor.role == Role::mixing ? f16 : f32).bytes(tensor.elements());
        }
        return fall_back(choose(tensor), tensor.columns).bytes(tensor.columns) * tensor.rows * tensor.count;
    }

    constexpr Precision choose(const Tensor& tensor) {
        const Role role = tensor.role;
        if (!mix_.base.blocked()) return mix_.base;
        if (!mix_.stacked.empty()) {
            return is_expert_matrix(role) || role == Role::latent_up_by_head ? mix_.stacked : mix_.base;
        }
        if (role == Role::head || (has(roles::vocabulary, role) && model_.has(Trait::tied_embeddings))) {
            return mix_.base == q8_0 || !mix_.base.divides(tensor.columns) ? q8_0 : q6_k;
        }
        if (holds_values(tensor)) {
            const Precision type = apply(mix_.values, values_seen_++, value_count_);
            if (experts_ == 8) return q8_0;
            return seventy_billion_ && (type == q3_k || type == q4_k) ? q5_k : type;
        }
        if (role == Role::mlp_down || role == Role::shared_down || role == Role::expert_down) {
            return apply(mix_.down, experts_ > 1 ? tensor.layer : downs_seen_++, blocks_);
        }
        if (role == Role::key && experts_ == 8) return q8_0;
        if (role == Role::attention_output && experts_ == 8) {
            return mix_.wide_output_for_eight_experts ? q5_k : mix_.base;
        }
        return role == Role::attention_output && !mix_.attention_output.empty() ? mix_.attention_output : mix_.base;
    }

    constexpr Precision apply(const gguf::Exception& exception, std::uint64_t i, std::uint64_t n) const {
        if (favours(exception.favoured, i, n)) return exception.better;
        return exception.rest.empty() ? mix_.base : exception.rest;
    }

    constexpr bool favours(gguf::Favoured favoured, std::uint64_t i, std::uint64_t n) const {
        switch (favoured) {
            case gguf::Favoured::none: break;
            case gguf::Favoured::spread: return i < n / 8 || i >= 7 * n / 8 || (i - n / 8) % 3 == 2;
            case gguf::Favoured::first_two: return i < 2;
            case gguf::Favoured::first_four: return i < 4;
            case gguf::Favoured::first_eighth: return i < n / 8;
            case gguf::Favoured::first_sixteenth: return i < n / 16;
            case gguf::Favoured::grouped: return group_size_ >= 4;
        }
        return false;
    }

    // A row that a 256-element block does not divide takes a 32-element type of no less quality, or else f16.
    static constexpr Precision fall_back(const Precision& type, std::uint64_t row) {
        if (type.divides(row)) return type;
        if (row % 32 != 0) return f16;
        if (type == iq4_xs) return iq4_nl;
        if (type == q4_k) return q5_0;
        if (type == q5_k) return q5_1;
        return type == q6_k ? q8_0 : q4_0;
    }

    const ModelView& model_;
    gguf::Mix mix_;
    std::uint32_t blocks_;
    std::uint32_t group_size_ = 0;
    std::uint32_t experts_ = 0;
    bool seventy_billion_ = false;
    std::uint64_t value_count_ = 0;
    std::uint64_t values_seen_ = 0;
    std::uint64_t downs_seen_ = 0;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
