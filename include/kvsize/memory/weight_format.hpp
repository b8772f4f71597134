// Weights before a download: a format applied to the tensor list.
#pragma once

#include <cstdint>

#include "kvsize/memory/gguf_quantizer.hpp"
#include "kvsize/memory/packing.hpp"
#include "kvsize/memory/weights.hpp"
#include "kvsize/model/parameters.hpp"

namespace kvsize {
inline namespace v0_2 {

// One precision for everything, a packing of the linear layers, or one of llama.cpp's mixes.
struct WeightFormat {
    enum class Kind : std::uint8_t { uniform, packed, mix };

    Kind kind = Kind::uniform;
    Precision plain = bf16;  // of whatever is not packed
    Packing packing;
    gguf::Mix mix;

    constexpr WeightFormat() = default;
    constexpr WeightFormat(const Precision& precision) : plain(precision) {}
    constexpr WeightFormat(const Packing& of_linear, const Precision& of_rest = bf16)
        : kind(Kind::packed), plain(of_rest), packing(of_linear) {}
    constexpr WeightFormat(const gguf::Mix& gguf_mix) : kind(Kind::mix), mix(gguf_mix) {}
};

namespace detail {

// Checkpoints keep load-balancing offsets at 32 bits, whatever the rest is.
constexpr Bytes plain_bytes(const Tensor& tensor, const Precision& precision) {
    return (tensor.role == Role::buffer ? f32 : precision).bytes(tensor.elements());
}

// Conversion to GGUF reshapes, adds or drops tensors in these, so only a header gives the size to the byte.
constexpr bool conversion_alters_tensors(const ModelView& model) {
    return model.gguf_draft_layers() != 0 || model.layer_input_width != 0 || model.hyper_streams != 0 ||
           model.any_layer([](const Layer& layer) { return layer.recurrent || layer.indexer; });
}

struct StoredTensor {
    Bytes size{};
    Sharding sharding = Sharding::usual;
};

// Fills `weights` where a tensor is stored alike in every layer of a kind, as `store(const Tensor&)` says.
template <class Store>
constexpr void weigh_by_kind(Weights& weights, const ModelView& model, TensorSpan listed, Store store) {
    weights.complete = !model.has(Trait::unmodelled_tower);
    for_each_distinct_tensor(model, listed, [&](const Tensor& tensor, std::uint64_t copies) {
        const StoredTensor stored = store(tensor);
        weights.add(model, tensor, stored.size, stored.sharding);
        if (copies > 1) {
            (tensor.section == Section::text ? weights.in_layers : weights.towers) += stored.size * (copies - 1);
            if (tensor.role == Role::lookup) weights.ngram_tables += stored.size * (copies - 1);
        }
    });
    std::uint16_t first_of_kind[max_layers] = {};
    for (std::uint32_t i = 0, kinds_seen = 0; listed.size == 0 && i < model.depth(); ++i) {
        if (const std::uint32_t kind = model.kind_of(i); kind < kinds_seen) {
            weights.layers.add(i, weights.layers[first_of_kind[kind]]);
        } else {
            first_of_kind[kinds_seen++] = static_cast<std::uint16_t>(i);
        }
    }
}

constexpr void weigh_mix(Weights& weights, const ModelView& model, const gguf::Mix& mix, TensorSpan listed) {
    const bool tower_is_apart = model.tower && !model.tower.encodes_source;  // in a file of its own
    weights.complete = !model.has(Trait::unmodelled_tower) && !tower_is_apart;
    weights.estimated = mix.varies_with_importance || (listed.size == 0 && conversion_alters_tensors(model));
    Quantizer quantizer(model, listed, mix);
    for_each_tensor(model, listed, [&](const Tensor& tensor) {
        if (tensor.section != Section::tower) weights.add(model, tensor, quantizer.bytes(tensor));
    });
}

constexpr Error check_format(const ModelView& model, const WeightFormat& format) {
    if (format.kind == WeightFormat::Kind::mix) {
        if (format.mix.base.empty()) return errors::precision_must_not_be_empty();
        return has_mixes_of_its_own(model) && format.mix.base.blocked() ? errors::mix_for_this_family_is_not_known()
                                                                        : Error{};
    }
    if (format.plain.empty()) return errors::precision_must_not_be_empty();
    return format.plain.blocked() || format.plain.head_bytes != 0 ? errors::block_type_is_not_a_weight_format()
                                                                  : Error{};
}

// With its one return statement, this builds the result in its caller's place.
constexpr Result<Weights> checked_weigh(const ModelView& model, const WeightFormat& format, TensorSpan listed) {
    Result<Weights> weights(InPlace{});
    if (format.kind == WeightFormat::Kind::mix) {
        weigh_mix(*weights, model, format.mix, listed);
    } else {
        const bool packed = format.kind == WeightFormat::Kind::packed;
        const auto has_mixture = [](const Layer& layer) { return layer.mixture.experts != 0; };
        Packing packing = format.packing;
        if (packing.scope == Packing::Scope::experts_if_any && model.any_layer(has_mixture)) {
            packing.scope = Packing::Scope::experts;
        }
        weights->estimated = packed && !packing.confirmed;
        weigh_by_kind(*weights, model, listed, [&](const Tensor& tensor) {
            const bool covered = packed && packing.covers(tensor);
            return StoredTensor{covered ? packing.bytes(tensor) : plain_bytes(tensor, format.plain)};
        });
    }
    return weights;
}

}  // namespace detail

// The weights of `model` in `format`. `listed` are its tensors, if a GGUF header gave them.
constexpr Result<Weights> weigh(const ModelView& model, const WeightFormat& format, TensorSpan listed = {}) {
    if (const Error error = detail::check_tensors(model, listed)) return error;
    if (const Error error = detail::check_format(model, format)) return error;
    return detail::checked_weigh(model, format, listed);
}

template <std::uint32_t bits = 4, std::uint32_t group = 128>
struct Awq {
    static constexpr Packing value = awq(bits, group);
};

template <std::uint32_t bits = 4, std::uint32_t group = 128>
struct Gptq {
    static constexpr Packing value = gptq(bits, group);
};

template <std::uint32_t bits = 4, std::uint32_t group = 64>
struct Mlx {
    static constexpr Packing value = mlx(bits, group);
};

template <std::uint32_t rows = 128, std::uint32_t columns = 128>
struct Fp8Blocks {
    static constexpr Packing value = fp8_blocks(rows, columns);
};

template <std::uint32_t bits = 4, std::uint32_t group = 128, bool symmetric = true>
struct CompressedInt {
    static constexpr Packing value = compressed_int(bits, group, symmetric);
};

namespace packings {
using Fp8Tensor = Constant<fp8_tensor>;
using Fp8Channel = Constant<fp8_channel>;
using Int8Channel = Constant<int8_channel>;
using Mxfp8 = Constant<mxfp8>;
using Mxfp4 = Constant<mxfp4>;
using Nvfp4 = Constant<nvfp4>;
using Bitnet = Constant<bitnet>;
using Bnb8 = Constant<bnb8>;
using Bnb4 = Constant<bnb4>;
using Bnb4Nested = Constant<bnb4_nested>;
}  // namespace packings

}  // namespace v0_2
}  // namespace kvsize
