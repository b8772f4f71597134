// Which of some GGUF files are models, and which of them a quantization's tag names.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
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
    for (const GgufModel& model : models) {
        const std::string name = "/" + detail::lower_case(model.name);
        for (const char* before : {"-", ".", "/"}) {
            if (detail::contains(name, before + wanted + ".") || detail::contains(name, before + wanted + "-"))
                return model;
        }
    }
    return std::nullopt;
}

}  // namespace v0_2
}  // namespace kvsize
