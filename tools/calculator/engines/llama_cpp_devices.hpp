// llama.cpp's names for the cards that --gpu gives.
#pragma once

#include <algorithm>
#include <kvsize/engines/llama_cpp/settings.hpp>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "flags/values.hpp"
#include "text.hpp"

namespace calculator {

// The cards as llama.cpp numbers them: CUDA0, ROCm1, Vulkan2...
class DeviceNames {
public:
    // A list of visible cards that goes past `count` is of a larger machine, of which --gpu names the visible part.
    DeviceNames(std::uint32_t count, const std::optional<Value>& visible) : gpus_(count) {
        std::iota(gpus_.begin(), gpus_.end(), 0U);
        if (count == 0 || !visible) return;
        std::vector<std::uint32_t> listed;
        for (const std::string& item : split(visible->text, ',')) {
            if (item.empty() || item == "-1") break;
            const auto named = [&item](std::uint32_t gpu) { return item == fmt::to_string(gpu); };
            const auto found = std::find_if(gpus_.begin(), gpus_.end(), named);
            if (found == gpus_.end()) return;
            listed.push_back(*found);
        }
        restricted_ = listed != gpus_;
        gpus_ = listed;
    }

    std::uint32_t one(const Value& name) const {
        if (name.text == "CPU") return llama_cpp::on_host;
        for (const std::string_view backend : {"CUDA", "ROCm", "Vulkan", "SYCL", "MTL"}) {
            if (!starts_with(name.text, backend) || name.text.size() == backend.size()) continue;
            const std::uint64_t index = name.part(name.text.substr(backend.size())).count(zero_or_more);
            if (index < gpus_.size()) return gpus_[static_cast<std::size_t>(index)];
            name.refuse("is not among the cards that --gpu gives");
        }
        name.refuse("is not CPU, or a GPU such as CUDA0");
    }

    llama_cpp::Devices list(const std::optional<Value>& names) const {
        llama_cpp::Devices devices;
        devices.given = names || restricted_;
        if (!names && restricted_) {
            for (const std::uint32_t gpu : gpus_) devices.add(gpu);
        }
        if (!names || names->text == "none") return devices;
        for (const std::string& name : split(names->text, ',')) devices.add(one(names->part(name)));
        return devices;
    }

private:
    std::vector<std::uint32_t> gpus_;
    bool restricted_ = false;
};

}  // namespace calculator
