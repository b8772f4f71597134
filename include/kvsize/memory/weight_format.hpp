// Weights before a download: a format applied to the tensor list.
#pragma once

#include <cstdint>

#include "kvsize/memory/gguf_mix.hpp"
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
    return model.draft_layers != 0 || model.layer_input_width != 0 || model.hyper_streams != 0 ||
           model.any_layer([](const Layer& layer) { return layer.recurrent || layer.indexer; });
}

}  // namespace detail

// The weights of `model` in `format`. `listed` are its tensors, if a GGUF header gave them.
constexpr Result<Weights> weigh(const ModelView& model, const WeightFormat& format, TensorSpan listed = {}) {
    if (const Error error = detail::check_tensors(model, listed)) return error;
    Weights weights;
    weights.complete = !model.has(Trait::unmodelled_tower);
    if (format.kind == WeightFormat::Kind::mix) {
        if (format.mix.base.empty()) return errors::precision_must_not_be_empty();
        if (detail::has_mixes_of_its_own(model) && format.mix.base.blocked())
            return errors::mix_for_this_family_is_not_known();
        weights.complete =
            weights.complete && (!model.tower || model.tower.encodes_source);  // a tower is a file of its own
        weights.estimated = listed.size == 0 && detail::conversion_alters_tensors(model);
        detail::Quantizer quantizer(model, listed, format.mix);
        for_each_tensor(model, listed, [&](const Tensor& tensor) {
            if (tensor.section != Section::tower) weights.add(model, tensor, quantizer.bytes(tensor));
        });
        return weights;
    }
    if (format.plain.empty()) return errors::precision_must_not_be_empty();
    if (format.plain.blocked() || format.plain.head_bytes != 0) return errors::block_type_is_not_a_weight_format();
    const bool packed = format.kind == WeightFormat::Kind::packed;
    weights.estimated = packed && !format.packing.confirmed;
    for_each_tensor(model, listed, [&](const Tensor& tensor) {
        const bool covered = packed && format.packing.covers(tensor);
        weights.add(model, tensor, covered ? format.packing.bytes(tensor) : detail::plain_bytes(tensor, format.plain));
    });
    return weights;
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
