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
    Tokens reserved;          // in the square image that llama.cpp reserves for
    Tokens most;              // unless the file gives image_max_pixels
    std::uint32_t merge = 2;  // patches along each side of a token, unless the file says
};

inline const ResizingEncoder* find_resizing_encoder(const std::string& type) {
    constexpr Tokens side_16{256};
    constexpr Tokens side_32{1024};
    constexpr Tokens side_46{2116};
    constexpr Tokens usual{4096};
    static constexpr ResizingEncoder table[] = {
        {"dots3note_v", side_46, usual},
        {"dots_ocr", side_46, usual},
        {"exaone4_5", side_46, usual},
        {"gemma4uv", side_16, Tokens{1120}},
        {"gemma4v", side_16, Tokens{1120}, 3},
        {"glm4v", side_46, usual},
        {"glm5v", side_46, usual},
        {"hunyuanvl", side_32, Tokens{16'384}},
        {"inkling2v", side_32, usual},
        {"kimik25", side_46, usual},
        {"kimik31", side_46, usual},
        {"kimivl", side_16, Tokens{1024}},
        {"lfm2", side_16, side_16},
        {"lfm3vl", side_46, usual},
        {"lightonocr", side_16, usual, 1},
        {"ling3vl", side_46, usual},
        {"magevl", side_46, usual},
        {"mimovl", side_46, usual},
        {"minimax_m3", side_16, Tokens{576}},
        {"muse-glimmer", side_32, usual},
        {"paddleocr", Tokens{784}, usual},
        {"phi4", side_16, usual, 1},
        {"pixtral", side_16, Tokens{1024}, 1},
        {"qwen2.5vl_merger", side_46, usual},
        {"qwen2vl_merger", side_46, usual},
        {"qwen3vl_merger", side_46, usual},
        {"sensenova_u1", side_16, usual},
        {"youtuvl", side_16, Tokens{62'500}},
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
    const std::uint64_t patch = number("patch_size", 14);
    const std::uint64_t side = number("image_size", 896) / patch;
    encoder.patches = encoder.most_patches = side * side;
    const std::string type =
        header->text("clip.vision.projector_type").value_or(header->text("clip.projector_type").value_or(""));
    if (const detail::ResizingEncoder* resizing = detail::find_resizing_encoder(type)) {
        const std::uint64_t merge = number("spatial_merge_size", number("projector.scale_factor", resizing->merge));
        const std::uint64_t token_side = merge * patch;
        const auto pixels = static_cast<std::uint64_t>(
            greater<std::int64_t>(header->integer("clip.vision.image_max_pixels", 0).value_or(0), 0));
        const std::uint64_t by_default = pixels != 0 ? pixels / token_side / token_side : value_of(resizing->most);
        const std::uint64_t most = most_image_tokens != 0 ? most_image_tokens : by_default;
        const std::uint64_t reserved = lesser(value_of(resizing->reserved), most_image_tokens != 0 ? most : unlimited);
        const std::uint64_t reserved_side =
            largest(reserved, [reserved](std::uint64_t n) { return n * n <= reserved; });
        // Gemma 4 12B merges its patches before anything else.
        const std::uint64_t each_token = type == "gemma4uv" ? 1 : merge * merge;
        encoder.patches = reserved_side * reserved_side * each_token;
        encoder.most_patches = saturating_multiply(most, each_token);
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
    if (header->names.size() != header->tensors.size()) return LoadError{"an adapter can have at most 65536 tensors"};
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
