// Applies a quantizer's rules to a model's tensors.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kvsize/io/quantization/matcher.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline bool names_any(std::string_view pattern, std::initializer_list<std::string_view> words) {
    return std::any_of(words.begin(), words.end(),
                       [pattern](std::string_view word) { return contains(pattern, word); });
}

inline bool names_a_tower(std::string_view pattern) {
    return names_any(
        pattern, {"vision", "visual", "_tower", "qformer", "audio", "_projector", "merge", "connector", "resampler"});
}

// Modules that quantizers list, and that the tensor list has no path for or leaves out.
inline bool names_a_minor_module(std::string_view pattern) {
    return names_any(
        pattern, {"norm", "conv1d", "weights_proj", "per_layer_model_projection", "altup", "laurel", "hc_",
                  "hyper_connection", "compressor", "adapter_list", "mtp", "nextn", "pooler", "classifier", "lm_head"});
}

class Weigher {
public:
    // `wrapped` is whether the language model is part of a multimodal one.
    Weigher(Quantization& quantization, const ModelView& model, bool wrapped)
        : quantization_(quantization),
          model_(model),
          paths_(model, wrapped, text_patterns(quantization)),
          matcher_(quantization),
          numbers_experts_(paths_.numbers_experts()) {}

    // Sets the weights, their main packing and their format, or else the quantization's obstacle.
    void weigh(const Precision& plain, ModelFile& file) {
        Weights& weights = file.weights.emplace();
        weights.complete = !model_.has(Trait::unmodelled_tower);
        // A tower is counted unquantized, which is only certain where the config says so.
        const auto spares_tower = [](const Rule& rule) {
            return rule.packing.bits == 0 && names_a_tower(rule.written);
        };
        estimated_ = model_.tower && !quantization_.spares_towers &&
                     std::none_of(quantization_.rules.begin(), quantization_.rules.end(), spares_tower);
        for_each_tensor(model_, {}, [&](const Tensor& tensor) {
            if (quantization_.obstacle.empty()) weights.add(model_, tensor, bytes_of(tensor, plain));
        });
        require_matches();
        if (packed_.empty()) quantization_.give_up("the config's patterns leave no module quantized");
        if (!quantization_.obstacle.empty()) {
            file.weights.reset();
            return;
        }
        weights.estimated = estimated_;
        std::sort(packed_.begin(), packed_.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
        file.packing = packed_[0].first;
        std::set<std::string_view> named;
        file.format.clear();
        for (const auto& [packing, size] : packed_) {
            if (named.insert(packing.name).second) file.format.append(named.size() > 1 ? "+" : "").append(packing.name);
        }
    }

private:
    static std::string text_patterns(const Quantization& quantization) {
        std::string text;
        for (const Rule& rule : quantization.rules) {
            if (looks_like_regex(rule.written) || !names_a_tower(rule.written)) {
                text.append(rule.written).push_back(' ');
            }
        }
        return text;
    }

    // Null if the matrix is left alone.
    const Packing* packing_of(const Tensor& tensor, std::uint64_t index) {
        const Rule* rule =
            quantization_.rules.empty() ? nullptr : matcher_.first_for(paths_.paths(tensor, index), tensor.role);
        const Packing* packing = rule != nullptr                     ? &rule->packing
                                 : quantization_.base.covers(tensor) ? &quantization_.base
                                                                     : nullptr;
        return packing != nullptr && packing->bits != 0 ? packing : nullptr;
    }

    Bytes bytes_of(const Tensor& tensor, const Precision& plain) {
        // A draft layer's projections are its embedding, its head and its input, which publishers leave alone.
        const bool draft_projection = tensor.section == Section::unused && tensor.role == Role::projection;
        if (tensor.section == Section::tower || draft_projection ||
            !has(roles::vocabulary | roles::linear | Role::router, tensor.role)) {
            return plain_bytes(tensor, plain);
        }
        if (is_expert_matrix(tensor.role) && !numbers_experts_) {
            const Packing* first = packing_of(tensor, 0);
            if (first == packing_of(tensor, tensor.count - 1)) return count(tensor, first, plain);
        }
        Tensor matrix = tensor;
        matrix.count = 1;
        std::uint64_t& index = seen_[{tensor.layer, tensor.role}];
        Bytes sum{};
        for (std::uint64_t i = 0; i < tensor.count && quantization_.obstacle.empty(); ++i) {
            sum += count(matrix, packing_of(matrix, index++), plain);
        }
        return sum;
    }

    Bytes count(const Tensor& tensor, const Packing* packing, const Precision& plain) {
        if (packing == nullptr) return plain_bytes(tensor, plain);
        const Bytes size = packing->bytes(tensor);
        if (tensor.section == Section::unused) return size;
        estimated_ = estimated_ || !packing->confirmed;
        const auto same =
            std::find_if(packed_.begin(), packed_.end(), [&](const auto& entry) { return entry.first == *packing; });
        (same != packed_.end() ? *same : packed_.emplace_back(*packing, Bytes{})).second += size;
        constexpr std::size_t most_packings = 256;
        if (packed_.size() > most_packings) {
            quantization_.give_up("the config is past the limit of 256 different packings");
        }
        return size;
    }

    // The layer's number and the block's name in a pattern such as "model.layers.3.mlp*".
    static std::pair<std::uint64_t, std::string_view> place_of(std::string_view pattern) {
        while (!pattern.empty()) {
            if (const auto layer = whole_number(take_word(pattern, '.'))) {
                return {*layer, pattern.substr(0, pattern.find_first_of(".*"))};
            }
        }
        return {0, {}};
    }

    // A rule that picks nothing means that the checkpoint's modules are not the ones that kvsize takes them for. Lists
    // of modules to leave alone do name absent ones, so those count only if they name a block in another spelling.
    void require_matches() {
        const std::deque<Rule>& rules = quantization_.rules;
        std::set<const Json*> matched_lists;
        for (std::size_t i = 0; i < rules.size(); ++i) {
            if (matcher_.has_matched(i) && rules[i].list != nullptr) matched_lists.insert(rules[i].list);
        }
        for (std::size_t i = 0; i < rules.size() && quantization_.obstacle.empty(); ++i) {
            const Rule& rule = rules[i];
            if (matcher_.has_matched(i) || rule.written.empty() || matched_lists.count(rule.list) != 0) continue;
            const auto [layer, block] = place_of(rule.written);
            if (layer >= model_.depth() && !contains(rule.written, "encoder")) continue;
            if (names_a_tower(rule.written) || names_a_minor_module(rule.written)) {
                // They are counted unpacked. Draft layers are not loaded, and a tied head is not stored.
                estimated_ = estimated_ || (rule.packing.bits != 0 && !names_any(rule.written, {"mtp", "lm_head"}));
            } else if (rule.packing.bits != 0 ||
                       (is_one_of(block, "self_attn", "attn", "attention", "linear_attn", "mixer", "mlp", "ffn",
                                  "feed_forward", "moe", "block_sparse_moe") &&
                        !paths_.has_block(block))) {
                quantization_.give_up("the pattern " + excerpt(rule.written) + " matches no module of this model");
            }
        }
    }

    Quantization& quantization_;
    ModelView model_;
    ModulePathWriter paths_;
    RuleMatcher matcher_;
    bool numbers_experts_;
    bool estimated_ = false;
    std::map<std::pair<std::uint32_t, Role>, std::uint64_t> seen_;  // matrices so far, by layer and role
    std::vector<std::pair<Packing, Bytes>> packed_;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
