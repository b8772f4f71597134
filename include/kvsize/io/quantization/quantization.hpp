// The weights that a quantization_config, or ModelOpt's hf_quant_config.json, declares.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kvsize/io/json.hpp"
#include "kvsize/io/quantization/module_patterns.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline bool asks_for_fp8_cache(const Json& config) {
    const Json& scheme = member(config, "kv_cache_scheme");
    return text_of(member(config, "kv_cache_quant_algo")) == "FP8" ||
           (member(scheme, "num_bits") == 8 && text_of(member(scheme, "type")) == "float");
}

class DeclaredQuantization {
public:
    DeclaredQuantization(const Json& config, const Json& root, std::uint32_t depth) : config_(config), choices_(depth) {
        method_ = lower_case(text_of(member(config, "quant_method")));
        if (method_.empty()) {
            method_ = config.contains("quant_algo") ? "modelopt" : config.contains("bits") ? "mlx" : "";
        }
        read_method();
        if (text_of(member(root, "expert_dtype")) == "fp4") choose("experts", unconfirmed(packings::mxfp4));
        for (const char* key :
             {"modules_to_not_convert", "ignore", "ignored_layers", "exclude_modules", "llm_int8_skip_modules"}) {
            for (const Json& pattern : member(config, key)) choose(leaves_alone(text_of(pattern)), {});
        }
    }

    // Why weigh() gave nothing.
    const std::string& obstacle() const { return obstacle_; }
    std::string name() const { return *base_.name != '\0' ? base_.name : method_; }

    std::optional<Weights> weigh(const ModelView& model, const Precision& plain) {
        Weights weights;
        weights.complete = !model.has(Trait::unmodelled_tower);
        // A tower is counted unquantized, which is only certain where the lists say so.
        weights.estimated = model.tower && !choices_.names_tower && method_ != "mlx";
        for_each_tensor(model, {}, [&](const Tensor& tensor) {
            const Packing* packing = base_.covers(tensor) ? &base_ : nullptr;
            const int choice = tensor.section == Section::tower ? ModuleChoices::unchosen : choices_.choice(tensor);
            const bool can_pack =
                is_linear(tensor.role) || tensor.role == Role::head ||
                (method_ == "mlx" && has(roles::vocabulary | roles::linear | Role::router, tensor.role));
            if (choice != ModuleChoices::unchosen && can_pack) packing = &packings_[static_cast<std::size_t>(choice)];
            if (choices_.names_some_experts(tensor)) give_up("the lists name some of a layer's experts, but not all");
            const bool packed = packing != nullptr && packing->bits != 0;
            weights.estimated = weights.estimated || (packed && !packing->confirmed);
            weights.add(model, tensor, packed ? packing->bytes(tensor) : plain_bytes(tensor, plain));
        });
        if (!obstacle_.empty()) return std::nullopt;
        return weights;
    }

private:
    static Packing unconfirmed(Packing packing) {
        packing.confirmed = false;
        return packing;
    }

    // AWQ's patterns match anywhere in a name. "gate" is left whole: those that list it call their experts' gates w1.
    std::string leaves_alone(std::string_view pattern) const {
        const bool anywhere = method_ == "awq" && !pattern.empty() && !ends_with(pattern, "gate");
        return anywhere ? "*" + std::string(pattern) + "*" : std::string(pattern);
    }

    void give_up(const std::string& why) {
        if (obstacle_.empty()) obstacle_ = why;
    }

    // A group size of -1 is the whole row, which Packing writes as 0.
    std::uint32_t number(const Json& json, std::uint32_t fallback, std::uint32_t most = max_count) {
        if (json.is_null()) return fallback;
        if (json == -1 && most == max_count) return 0;
        const std::uint64_t n = whole_number_of(json).value_or(0);
        if (n == 0 || n > most) give_up("quantization_config has " + describe(json) + " for a bit count or group size");
        return field(lesser<std::uint64_t>(n, most));
    }
    std::uint32_t bits(const Json& object, const char* key = "bits") { return number(member(object, key), 4, 16); }
    std::uint32_t group(const Json& object, std::uint32_t fallback) {
        return number(member(object, "group_size"), fallback);
    }

    Packing tiles(const Json& size) {
        if (size.is_array() && size.size() == 2) return fp8_blocks(number(size[0], 128), number(size[1], 128));
        give_up("the FP8 block size is " + describe(size));
        return {};
    }

    // No bits means unquantized.
    void choose(std::string_view pattern, const Packing& packing) {
        if (pattern.empty() || !obstacle_.empty()) return;
        if (packings_.empty() || !(packings_.back() == packing)) packings_.push_back(packing);
        if (!choices_.choose(pattern, static_cast<int>(packings_.size() - 1))) {
            give_up("the module pattern " + excerpt(pattern) + " is not understood");
        }
    }

    void read_method() {
        if (method_ == "awq" || method_ == "gptq") {
            read_groupwise();
        } else if (method_ == "fp8") {
            const Json& size = member(config_, "weight_block_size");
            base_ = size.is_null() ? unconfirmed(packings::fp8_tensor) : tiles(size);
            // Some checkpoints store these scales in one byte, and some in four.
            if (config_.contains("scale_fmt")) base_.confirmed = false;
        } else if (method_ == "bitsandbytes") {
            const bool nested = member(config_, "bnb_4bit_use_double_quant") == true;
            base_ = member(config_, "load_in_8bit") == true ? packings::bnb8
                    : nested                                ? packings::bnb4_nested
                                                            : packings::bnb4;
        } else if (method_ == "fbgemm_fp8") {
            base_ = packings::fp8_channel;
        } else if (method_ == "mxfp4") {
            base_ = packings::mxfp4;
        } else if (method_ == "bitnet") {
            if (text_of(member(config_, "quantization_mode")) != "online") base_ = packings::bitnet;
        } else if (method_ == "mlx") {
            read_mlx();
        } else if (method_ == "compressed-tensors") {
            read_groups();
        } else if (starts_with(method_, "modelopt")) {
            read_modelopt();
        } else {
            give_up("the quantization method " + excerpt(method_) + " is not one that kvsize knows");
        }
    }

    void read_groupwise() {
        base_ = (method_ == "awq" ? awq : gptq)(bits(config_), group(config_, 128));
        const std::string layout =
            lower_case(text_of(member(config_, method_ == "awq" ? "version" : "checkpoint_format")));
        base_.confirmed =
            member(config_, "zero_point") != false && (layout.empty() || among(layout, "gemm gptq gptq_v2"));
        // AutoGPTQ, which writes this key, also saved a bias of zeros with every matrix.
        if (config_.contains("model_file_base_name")) base_.confirmed = false;
        if (member(config_, "lm_head") == true) choose("lm_head", base_);
        for (const char* key : {"dynamic", "modules_in_block_to_quantize"}) {
            if (!member(config_, key).empty()) give_up(std::string("quantization_config.") + key + " is not supported");
        }
    }

    Packing mlx_packing(const Json& object) {
        const std::string_view mode = text_of(member(object, "mode"));
        Packing packing = mlx(bits(object), group(object, 64));
        if (among(mode, "mxfp4 mxfp8 nvfp4")) {
            packing.group_bits = 8;
            packing.confirmed = false;
        } else if (!mode.empty() && mode != "affine") {
            give_up("the MLX mode " + excerpt(mode) + " is not one that kvsize knows");
        }
        return packing;
    }

    void read_mlx() {
        base_ = mlx_packing(config_);
        for (const auto& [module, setting] : config_.items()) {
            if (setting.is_object()) choose(module, mlx_packing(setting));
            if (setting == false) choose(module, {});
        }
    }

    Packing group_packing(const Json& weights) {
        if (weights.is_null()) return {};
        const std::uint32_t width = bits(weights, "num_bits");
        const std::string_view strategy = text_of(member(weights, "strategy"));
        const std::uint32_t size = group(weights, 0);
        if (text_of(member(weights, "type")) != "float") {
            return width == 8 && size == 0 ? packings::int8_channel
                                           : compressed_int(width, size, member(weights, "symmetric") != false);
        }
        if (width == 4 && size == 16) return packings::nvfp4;
        if (width == 4 && size == 32) return {"mxfp4", 4, 32, 1, 8};
        if (width == 8 && size == 32) return packings::mxfp8;
        if (width == 8 && strategy == "block") return unconfirmed(tiles(member(weights, "block_structure")));
        if (width == 8 && size == 0) return strategy == "channel" ? packings::fp8_channel : packings::fp8_tensor;
        give_up("a float format of " + std::to_string(width) + " bits in groups of " + std::to_string(size) +
                " is not one that kvsize knows");
        return {};
    }

    void read_groups() {
        if (among(text_of(member(config_, "format")), "dense fakequant")) return;  // stored unpacked
        if (const std::string_view sparse = text_of(member(member(config_, "sparsity_config"), "format"));
            !sparse.empty() && sparse != "dense") {
            give_up("sparse storage is not supported");
        }
        for (const Json& group : member(config_, "config_groups")) {
            if (!group.is_object()) give_up("config_groups has " + describe(group) + " for a group");
            const Packing packing = group_packing(member(group, "weights"));
            for (const Json& target : member(group, "targets")) {
                const std::string_view name = text_of(target);
                if (name == "Linear") {
                    base_ = packing;
                    if (config_.contains("ignore")) choose("lm_head", packing);  // it is a Linear too, unless listed
                } else if (lower_case(name.substr(0, 1)) != name.substr(0, 1)) {
                    give_up("the target class " + excerpt(name) + " is not supported");
                } else {
                    choose(name, packing);
                }
            }
        }
    }

    Packing algorithm(const Json& object) {
        const std::string_view name = text_of(member(object, "quant_algo"));
        if (among(name, "NVFP4 W4A16_NVFP4 NVFP4_AWQ")) return packings::nvfp4;
        if (name == "FP8") return {"fp8", 8, 0, 1, 0, 0, 8};  // float32 scales for the weight and the input
        if (name == "FP8_PER_CHANNEL_PER_TOKEN") return packings::fp8_channel;
        if (name == "FP8_PB_WO") return unconfirmed(fp8_blocks());
        if (name == "MXFP8") return packings::mxfp8;
        give_up("the ModelOpt algorithm " + excerpt(name) + " is not one that kvsize knows");
        return {};
    }

    void read_modelopt() {
        const Json& layers = member(config_, "quantized_layers");
        if (text_of(member(config_, "quant_algo")) != "MIXED_PRECISION") {
            base_ = algorithm(config_);
        } else if (layers.is_object()) {
            for (const auto& [module, setting] : layers.items()) choose(module, algorithm(setting));
        } else {
            read_groups();
        }
    }

    const Json& config_;
    std::string method_;
    Packing base_;
    std::vector<Packing> packings_;
    ModuleChoices choices_;
    std::string obstacle_;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
