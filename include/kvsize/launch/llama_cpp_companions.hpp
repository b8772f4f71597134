// Opt-in: reads the GGUF files that llama-server loads beside a model, which are its projector and its adapters.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kvsize/io/gguf.hpp"
#include "kvsize/launch/llama_cpp_overrides.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp {

struct Adapter {
    std::string family;                // of the model that it is for; empty if kvsize does not know it
    std::vector<NamedTensor> tensors;  // under the names of those that they adapt
};

namespace detail {

// An encoder that takes images of any size. The others scale every image to clip.vision.image_size.
struct ResizingEncoder {
    const char* type;
    std::uint32_t merge;         // patches along each side of a token
    std::uint32_t warm_up_side;  // tokens along each side of the image that it reserves for
    std::uint32_t most_tokens;
};

inline const ResizingEncoder* find_resizing_encoder(const std::string& type) {
    constexpr auto row = [](const char* name, std::uint32_t merge, std::uint32_t side, Tokens most) {
        return ResizingEncoder{name, merge, side, kvsize::detail::field(most)};
    };
    static constexpr ResizingEncoder table[] = {
        row("qwen2vl_merger", 2, 46, Tokens{4096}), row("qwen2.5vl_merger", 2, 46, Tokens{4096}),
        row("qwen3vl_merger", 2, 46, Tokens{4096}), row("glm4v", 2, 46, Tokens{4096}),
        row("kimik25", 2, 46, Tokens{4096}),        row("kimivl", 2, 16, Tokens{1024}),
        row("gemma4v", 3, 16, Tokens{1120}),        row("pixtral", 1, 16, Tokens{1024}),
    };
    for (const ResizingEncoder& encoder : table) {
        if (type == encoder.type) return &encoder;
    }
    return nullptr;
}

}  // namespace detail

// `most_image_tokens` is --image-max-tokens, or 0.
inline Loaded<Projector> read_projector(ByteSource& source, std::uint32_t most_image_tokens = 0) {
    using namespace kvsize::detail;
    const Loaded<GgufHeader> header = read_gguf_header(source);
    if (!header) return header.error();
    const Loaded<Bytes> weights = projector_bytes(*header);
    if (!weights) return weights.error();
    const auto number = [&](const char* key, std::uint32_t fallback) {
        const std::int64_t value = header->integer(std::string("clip.vision.") + key, 0).value_or(0);
        return value > 0 && value <= 65'536 ? field(value) : fallback;
    };
    ImageEncoder encoder;
    encoder.hidden = number("embedding_length", encoder.hidden);
    encoder.width = number("feed_forward_length", encoder.width);
    encoder.heads = number("attention.head_count", encoder.heads);
    encoder.window_mask = number("n_wa_pattern", 0) != 0;
    const std::uint64_t side = number("image_size", 896) / number("patch_size", 14);
    encoder.patches = encoder.most_patches = side * side;
    const std::string type =
        header->text("clip.vision.projector_type").value_or(header->text("clip.projector_type").value_or(""));
    if (const detail::ResizingEncoder* resizing = detail::find_resizing_encoder(type)) {
        const std::uint64_t merge = number("spatial_merge_size", number("projector.scale_factor", resizing->merge));
        const std::uint64_t most = most_image_tokens != 0 ? most_image_tokens : resizing->most_tokens;
        const std::uint64_t reserved =
            largest(resizing->warm_up_side, [most](std::uint64_t n) { return n * n <= most; });
        encoder.patches = reserved * reserved * merge * merge;
        encoder.most_patches = saturating_multiply(most, merge * merge);
    }
    return Projector{*weights, encoder};
}

inline Loaded<Projector> load_projector(Files& files, const std::string& name) {
    const Loaded<kvsize::detail::Listing> listing = kvsize::detail::Listing::of(files);
    if (!listing) return listing.error();
    return listing->read(name, [](ByteSource& source) { return read_projector(source); });
}

inline Loaded<Adapter> read_adapter(ByteSource& source) {
    using namespace kvsize::detail;
    const Loaded<GgufHeader> header = read_gguf_header(source);
    if (!header) return header.error();
    if (header->text("adapter.type") != "lora") return LoadError{"this is not a LoRA adapter"};
    Adapter adapter;
    const GgufArchitecture* architecture = find_gguf_architecture(header->text("general.architecture").value_or(""));
    if (architecture != nullptr) adapter.family = architecture->family;
    for (std::size_t i = 0; i < header->tensors.size(); ++i) {
        const std::string& name = header->names[i];
        const std::size_t suffix = name.rfind(".lora_");
        if (suffix == std::string::npos) continue;  // llama.cpp passes over an adapter's norms
        Tensor adapted = header->tensors[i];
        identify_gguf_tensor(name.substr(0, suffix), adapted);
        adapter.tensors.push_back({name.substr(0, suffix), adapted.role, adapted.layer, adapted.stored});
    }
    return adapter;
}

// Adds an adapter to those that `sum` holds, for Settings::adapters. False if it is for another model.
inline bool add_adapter(Weights& sum, const ModelView& model, const Adapter& adapter) {
    for (const NamedTensor& tensor : adapter.tensors) {
        if (tensor.layer != no_layer && tensor.layer >= model.depth()) return false;
        sum.add(model, {tensor.role, Section::text, tensor.layer}, tensor.size);
    }
    return !model.has(Trait::cache_only) || adapter.family == model.family;
}

}  // namespace llama_cpp
}  // namespace v0_2
}  // namespace kvsize
