// Applies one of llama-quantize's mixes to a model's tensors.
#pragma once

#include <cstdint>

#include "kvsize/memory/gguf_mix.hpp"
#include "kvsize/model/model_tensors.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// llama-quantize has other rules throughout for Falcon.
constexpr bool has_mixes_of_its_own(const ModelInfo& model) { return model.is_family("falcon"); }

// The models that llama.cpp types as 70B, whose values it gives more bits. Llama 65B, which is as deep, has no groups.
constexpr bool counts_as_70b(const ModelInfo& model, std::uint32_t blocks, std::uint32_t group_size) {
    if (model.is_family("jais2")) return blocks == 68;
    if (model.is_family("llama")) return blocks == 80 && group_size > 1;
    return blocks == 80 && (model.is_family("qwen2") || model.is_family("nemotron-nas") || model.is_family("olmo"));
}

// What llama-quantize spares in a few families.
struct Spared {
    RoleSet unquantized;
    RoleSet at_eight_bits;
};

constexpr Spared spared_in(const ModelInfo& model) {
    Spared spared;
    if (model.is_family("glm5_next")) {
        spared.unquantized =
            Role::indexer | Role::latent_down | Role::latent_up_by_head | Role::state_step | Role::projection;
        spared.at_eight_bits = Role::query_down | Role::query_up;
    }
    if (model.is_family("minimax_m3_vl") || model.is_family("qwen4_exp") || model.is_family("kimi_k31")) {
        spared.unquantized = Role::indexer;
    }
    if (model.is_family("xing4_0")) spared.unquantized = Role::projection;
    if (model.is_family("limite")) spared.unquantized = Role::attention_gate;
    if (model.is_family("muse_spark")) spared.at_eight_bits = Role::attention_gate | Role::projection;
    return spared;
}

// Applies a mix to a model's tensors, which must be given once each and in layer order.
class Quantizer {
public:
    constexpr Quantizer(const ModelView& model, TensorSpan listed, const gguf::Mix& mix)
        : model_(model), mix_(mix), spared_(spared_in(model)), blocks_(model.depth() + model.gguf_draft_layers()) {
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

    // llama-quantize goes by the end of a name, which an indexer's keys share.
    constexpr bool holds_keys(const Tensor& t) const {
        const bool of_indexer = t.role == Role::indexer && t.layer < model_.depth();
        return t.role == Role::key || (of_indexer && t.rows == model_.layer(t.layer).indexer.dim);
    }

    constexpr Bytes whole_bytes(const Tensor& tensor) {
        if (!has(roles::linear | roles::vocabulary, tensor.role)) {
            if (tensor.stored != Bytes{0}) return tensor.stored;
            return (tensor.role == Role::mixing ? f16 : f32).bytes(tensor.elements());
        }
        if (has(spared_.unquantized, tensor.role) && mix_.base.blocked()) {
            return tensor.stored != Bytes{0} ? tensor.stored : f16.bytes(tensor.elements());
        }
        return fall_back(choose(tensor), tensor.columns).bytes(tensor.columns) * tensor.rows * tensor.count;
    }

    constexpr Precision choose(const Tensor& tensor) {
        const Role role = tensor.role;
        if (!mix_.base.blocked()) return mix_.base;
        if (has(spared_.at_eight_bits, role)) return q8_0;
        if (!mix_.stacked.empty()) return is_expert_matrix(role) ? mix_.stacked : mix_.base;
        if (has(roles::vocabulary, role)) return for_table(tensor);
        if (holds_values(tensor) || holds_keys(tensor) || role == Role::query || role == Role::attention_output) {
            return for_attention(tensor);
        }
        // llama-quantize counts the like tensors that it has seen, but goes by the layer in a mixture.
        if (has(Role::mlp_down | Role::shared_down | Role::expert_down, role)) {
            return apply(mix_.down, experts_ > 1 && !mix_.two_bits_or_fewer ? tensor.layer : downs_seen_++, blocks_);
        }
        if (has(Role::mlp_gate | Role::shared_gate | Role::expert_gate, role)) {
            return apply(mix_.gate_and_up, experts_ > 1 ? tensor.layer : gates_seen_++, blocks_);
        }
        if (has(Role::mlp_up | Role::shared_up | Role::expert_up, role)) {
            return apply(mix_.gate_and_up, experts_ > 1 ? tensor.layer : ups_seen_++, blocks_);
        }
        return mix_.base;
    }

    constexpr Precision or_base(const Precision& type) const { return type.empty() ? mix_.base : type; }

    constexpr Precision for_table(const Tensor& tensor) const {
        if (tensor.layer != no_layer) return mix_.base;  // an MTP layer's copy has another name
        if (tensor.role != Role::head && !model_.has(Trait::tied_embeddings)) return or_base(mix_.embedding);
        if (mix_.base == q8_0 || !mix_.base.divides(tensor.columns)) return q8_0;
        return mix_.head.empty() ? q6_k : mix_.head;
    }

    constexpr Precision for_attention(const Tensor& tensor) {
        const bool eight_experts = experts_ == 8;
        if (holds_values(tensor)) {
            const Precision type = apply(mix_.values, values_seen_++, value_count_);
            if (mix_.two_bits_or_fewer) return type;
            if (eight_experts) return q8_0;
            return seventy_billion_ && (type == q3_k || type == q4_k) ? q5_k : type;
        }
        if (holds_keys(tensor) && eight_experts) return mix_.two_bits_or_fewer ? q4_k : q8_0;
        if (tensor.role != Role::attention_output) return or_base(mix_.queries_and_keys);
        if (eight_experts) return mix_.wide_output_for_eight_experts ? q5_k : mix_.base;
        return or_base(mix_.attention_output);
    }

    constexpr Precision apply(const gguf::Exception& exception, std::uint64_t i, std::uint64_t n) const {
        if (favours(exception.favoured, i, n)) return exception.better;
        return or_base(exception.rest);
    }

    constexpr bool favours(gguf::Favoured favoured, std::uint64_t i, std::uint64_t n) const {
        const bool outer = i < n / 8 || i >= 7 * n / 8;
        const bool spread = outer || (i - n / 8) % 3 == 2;
        switch (favoured) {
            case gguf::Favoured::none: break;
            case gguf::Favoured::spread: return spread;
            case gguf::Favoured::first_two: return i < 2;
            case gguf::Favoured::first_four: return i < 4;
            case gguf::Favoured::first_eighth: return i < n / 8;
            case gguf::Favoured::first_sixteenth: return i < n / 16;
            case gguf::Favoured::grouped: return group_size_ >= 4;
            case gguf::Favoured::grouped_or_mixture: return group_size_ >= 4 || experts_ >= 4;
            case gguf::Favoured::first_eighth_or_spread: return experts_ == 8 ? spread : i < n / 8;
            case gguf::Favoured::outer_eighths: return outer;
        }
        return false;
    }

    // A row that a 256-element block does not divide takes a 32-element type of no less quality, or else f16.
    static constexpr Precision fall_back(const Precision& type, std::uint64_t row) {
        if (type.divides(row)) return type;
        if (row % 32 != 0) return f16;
        if (type == q4_k) return q5_0;
        if (type == q5_k) return q5_1;
        if (type == q6_k) return q8_0;
        const bool linear =
            type == q3_k || type == q2_k || type == q2_0 || type == q1_0 || type == tq1_0 || type == tq2_0;
        return linear ? q4_0 : iq4_nl;
    }

    const ModelView& model_;
    gguf::Mix mix_;
    Spared spared_;
    std::uint32_t blocks_;
    std::uint32_t group_size_ = 0;
    std::uint32_t experts_ = 0;
    bool seventy_billion_ = false;
    std::uint64_t value_count_ = 0;
    std::uint64_t values_seen_ = 0;
    std::uint64_t downs_seen_ = 0;
    std::uint64_t gates_seen_ = 0;
    std::uint64_t ups_seen_ = 0;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
