// The paths of a model's modules, spelt as one config spells them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kvsize/io/config/families.hpp"
#include "kvsize/io/quantization/family_namings.hpp"
#include "kvsize/io/text.hpp"
#include "kvsize/model/model.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// One module has several paths, because a wrapper, transformers 5 and MLX each rename it. The first is the likeliest.
using ModulePaths = std::vector<std::string>;

class ModulePathWriter {
public:
    // `patterns` is the text of the config's patterns. Another spelling is only used if it occurs there.
    ModulePathWriter(const ModelView& model, bool wrapped, std::string_view patterns)
        : names_(module_names_of(model.family)),
          depth_(model.depth()),
          per_block_(layers_in_block(model.family)),
          patterns_(patterns) {
        patterns_.erase(std::remove(patterns_.begin(), patterns_.end(), '\\'), patterns_.end());
        wrapped_ = wrapped || mentions("language_model");
        layers_ = from_root(names_.layers);
        encoder_layers_ = from_root(names_.encoder_layers);
        for (Spellings* block :
             {&names_.attention, &names_.recurrent, &names_.mlp, &names_.experts, &names_.shared_experts}) {
            *block = in_use(*block);
        }
        for (auto& [role, modules] : names_.leaves) {
            for (Spellings& leaf : modules) leaf = in_use(leaf);
        }
        drafts_are_apart_ = mentions("mtp");
    }

    // `index` counts the matrices of this role in the layer; for experts, it is the expert's number, and in an encoder
    // the layer's.
    ModulePaths paths(const Tensor& tensor, std::uint64_t index) const {
        if (tensor.role == Role::embedding) return from_root(names_.embedding);
        if (tensor.role == Role::lookup && tensor.layer == no_layer) return from_root(names_.lookup);
        if (tensor.role == Role::head) return from_root(names_.head);
        const auto modules = names_.leaves.find(tensor.role);
        if (modules == names_.leaves.end()) return {};
        const Spellings& leaves = modules->second[static_cast<std::size_t>(
            tensor.section == Section::encoder ? 0 : index % modules->second.size())];
        // Where several layers share a number, their attentions and MLPs have numbers of their own.
        const bool is_numbered = per_block_ > 1 && has(roles::attention | roles::mlp, tensor.role);
        const std::string dot = is_numbered ? "." + std::to_string(tensor.layer % per_block_) + "." : ".";
        ModulePaths paths;
        for (const std::string& layer : layer_paths(tensor, index)) {
            for (const std::string_view block : block_of(tensor.role)) {
                const std::string parent = layer + std::string(block) + (block.empty() ? "" : dot);
                for (const std::string_view leaf : leaves) {
                    // Experts are numbered modules, or else one stacked tensor.
                    if (is_expert_matrix(tensor.role) && leaf != "gate_up_proj" && ends_with(block, "experts")) {
                        paths.push_back(parent + std::to_string(index) + "." + std::string(leaf));
                    }
                    paths.push_back(parent + std::string(leaf));
                }
            }
        }
        return paths;
    }

    // Whether a layer of this family can have a block of this name.
    bool has_block(std::string_view name) const {
        for (const Spellings* block :
             {&names_.attention, &names_.recurrent, &names_.mlp, &names_.experts, &names_.shared_experts}) {
            for (std::string_view spelling : *block) {
                if (spelling.empty() || take_word(spelling, '.') == name) return true;
            }
        }
        return false;
    }

    // Whether a pattern picks experts by number, as "experts.17." and "experts.[0-3]" do.
    bool numbers_experts() const {
        constexpr std::string_view word = "experts";
        for (std::size_t at = patterns_.find(word); at != std::string::npos; at = patterns_.find(word, at + 1)) {
            const std::size_t next = patterns_.find_first_not_of(".()[]?:!=*^", at + word.size());
            const std::string_view rest = std::string_view(patterns_).substr(lesser(next, patterns_.size()));
            if (!rest.empty() && is_decimal_digit(rest[0]) && !starts_with(rest, "0-9]+") &&
                !starts_with(rest, "0-9]*")) {
                return true;
            }
        }
        return false;
    }

private:
    bool mentions(std::string_view word) const {
        for (std::size_t at = patterns_.find(word); at != std::string::npos; at = patterns_.find(word, at + 1)) {
            const bool starts = at == 0 || !is_word_character(patterns_[at - 1]);
            if (starts && !is_word_character(patterns_[at + word.size()])) return true;
        }
        return false;
    }

    // Those that the patterns mention, and then the usual one.
    Spellings in_use(const Spellings& all) const {
        if (all.size() == 1) return all;
        Spellings used;
        std::copy_if(all.begin(), all.end(), std::back_inserter(used),
                     [this](std::string_view word) { return mentions(word); });
        if (used.empty() || used[0] != all[0]) used.push_back(all[0]);
        return used;
    }

    // A wrapper has its language model's "model.layers" at "language_model.model.layers" until transformers 4.52, and
    // at "model.language_model.layers" since. Qwen's and GLM's older wrappers leave it where it is.
    ModulePaths from_root(const Spellings& all) const {
        ModulePaths paths;
        for (const std::string_view name : in_use(all)) {
            const std::string bare(name);
            if (!wrapped_) {
                paths.push_back(bare);
                continue;
            }
            const std::string newer = contains(name, ".") ? "model.language_model" + bare.substr(name.find('.')) : bare;
            const std::string older = "language_model." + bare;
            // "language_model" alone is taken to mean the older path.
            const bool older_first =
                mentions(older) || (contains(name, ".") && !mentions(newer.substr(6)) && mentions("language_model") &&
                                    !mentions("model.language_model"));
            const bool bare_first = !mentions("language_model") && mentions(bare);
            const std::string& likeliest = older_first ? older : bare_first ? bare : newer;
            paths.push_back(likeliest);
            for (const std::string& other : {newer, older, bare}) {
                const bool is_new = std::find(paths.begin(), paths.end(), other) == paths.end();
                // Each spelling of the layers multiplies the work, so it has to be in use.
                if (is_new && (!ends_with(name, "layers") || mentions(other))) paths.push_back(other);
            }
        }
        return paths;
    }

    ModulePaths layer_paths(const Tensor& tensor, std::uint64_t index) const {
        if (tensor.section == Section::encoder) return numbered(encoder_layers_, index);
        if (tensor.layer == no_layer) return {"model."};
        if (tensor.layer >= depth_ && drafts_are_apart_) {
            return {"mtp.layers." + std::to_string(tensor.layer - depth_) + "."};
        }
        return numbered(layers_, tensor.layer / per_block_);
    }

    static ModulePaths numbered(ModulePaths paths, std::uint64_t layer) {
        for (std::string& path : paths) path += "." + std::to_string(layer) + ".";
        return paths;
    }

    Spellings block_of(Role role) const {
        if (has(roles::attention, role)) return names_.attention;
        if (has(roles::recurrent, role)) return names_.recurrent;
        if (has(roles::mlp, role)) return names_.mlp;
        if (has(roles::experts, role)) return names_.experts;
        return has(roles::shared_experts, role) ? names_.shared_experts : Spellings{""};
    }

    ModuleNames names_;
    std::uint32_t depth_;
    std::uint32_t per_block_;
    std::string patterns_;
    bool wrapped_ = false;
    bool drafts_are_apart_ = false;
    ModulePaths layers_;
    ModulePaths encoder_layers_;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
