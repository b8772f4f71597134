// Which of some GGUF files are models, and which of them a quantization's tag names.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "kvsize/io/listing.hpp"

namespace kvsize {
inline namespace v0_2 {

struct GgufModel {
    std::string name;  // of its file, or of its first shard
    Bytes size{};      // of all its files
};

namespace detail {

inline bool file_name_holds(const std::string& name, std::initializer_list<std::string_view> words) {
    const std::string_view leaf = std::string_view(name).substr(folder_part(name).size());
    return std::any_of(words.begin(), words.end(), [leaf](std::string_view word) { return contains(leaf, word); });
}

// Without its extension and its shard's number.
inline std::string gguf_stem(const std::string& name) {
    const std::optional<ShardName> shard = parse_shard_name(name);
    return shard && !shard->before.empty() ? shard->before.substr(0, shard->before.size() - 1)
                                           : name.substr(0, name.rfind('.'));
}

// The first number in the last word: 4 for Q4_K_M, and 16 for BF16.
inline std::uint64_t bits_in_name(const std::string& name) {
    constexpr const char* digits = "0123456789";
    const std::string stem = gguf_stem(name);
    const std::size_t first = lesser(stem.find_first_of(digits, stem.find_last_of("-.")), stem.size());
    return whole_number(stem.substr(first, stem.find_first_not_of(digits, first) - first)).value_or(0);
}

inline std::vector<GgufModel> gguf_models(const Listing& files) {
    std::vector<GgufModel> models;
    std::vector<GgufModel> drafts;
    for (const std::string& name : Listing::series_leaders(files.with_extension(".gguf"))) {
        if (file_name_holds(lower_case(name), {"mmproj", "imatrix"})) continue;
        GgufModel model{name};
        for (const std::string& shard : files.series_of(name)) model.size += Bytes{files.size(shard)};
        (file_name_holds(name, {"mtp-", "eagle3-", "dflash-", "dspark-"}) ? drafts : models).push_back(model);
    }
    return models.empty() ? drafts : models;
}

}  // namespace detail

// By name. Projectors and importance matrices are left out, and so are draft modules if there is anything else.
inline Loaded<std::vector<GgufModel>> gguf_models(Files& files) {
    const Loaded<detail::Listing> listing = detail::Listing::of(files);
    if (!listing) return listing.error();
    return detail::gguf_models(*listing);
}

// What llama.cpp's `-hf OWNER/NAME:TAG` takes: the first model whose name has the tag, in any letter case, as whole
// words. With no tag, that is Q4_K_M, or else Q8_0, or else the first model.
inline std::optional<GgufModel> choose_gguf(const std::vector<GgufModel>& models, std::string_view tag) {
    if (tag.empty()) {
        for (const char* usual : {"Q4_K_M", "Q8_0"}) {
            if (auto model = choose_gguf(models, usual)) return model;
        }
        return models.empty() ? std::nullopt : std::optional(models.front());
    }
    const std::string wanted = detail::lower_case(tag);
    for (const GgufModel& model : models) {  // a whole name settles what no tag can
        if (detail::lower_case(model.name) == wanted) return model;
    }
    for (const GgufModel& model : models) {
        const std::string name = "/" + detail::lower_case(model.name);
        for (const char* before : {"-", ".", "/"}) {
            if (detail::contains(name, before + wanted + ".") || detail::contains(name, before + wanted + "-")) {
                return model;
            }
        }
    }
    return std::nullopt;
}

// A tag for which choose_gguf gives `model`: the shortest end of its name that will do, such as Q4_K_M or UD-Q2_K_XL.
inline std::string tag_of(const GgufModel& model, const std::vector<GgufModel>& models) {
    const std::string stem = detail::gguf_stem(model.name);
    for (std::size_t start = stem.size(); start-- > 0;) {
        if (start != 0 && !detail::contains("-./", stem.substr(start - 1, 1))) continue;
        std::string tag = stem.substr(start);
        if (detail::ends_with(stem.substr(0, start), "-UD-")) continue;  // Unsloth's mixes are known with this mark
        if (choose_gguf(models, tag).value_or(GgufModel{}).name == model.name) return tag;
    }
    return model.name;
}

// The multimodal projector that llama.cpp downloads with `model`: the nearest in its folder or above it, and of those
// the closest in bits. Empty if there is none.
inline std::string choose_projector(const std::vector<Files::Entry>& entries, const std::string& model) {
    const std::uint64_t bits = detail::bits_in_name(model);
    const auto distance = [&](const std::string& name) {
        const std::uint64_t other = detail::bits_in_name(name);
        return std::tuple(model.size() - detail::folder_part(name).size(), other > bits ? other - bits : bits - other,
                          name);
    };
    std::string best;
    for (const Files::Entry& entry : entries) {
        const bool applies = detail::ends_with(entry.name, ".gguf") && detail::contains(entry.name, "mmproj") &&
                             detail::starts_with(model, detail::folder_part(entry.name));
        if (applies && (best.empty() || distance(entry.name) < distance(best))) best = entry.name;
    }
    return best;
}

}  // namespace v0_2
}  // namespace kvsize
