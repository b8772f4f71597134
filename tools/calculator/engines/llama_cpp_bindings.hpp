// How llama-server reads the values of its flags.
#pragma once

#include <algorithm>

#include "engines/llama_cpp_line.hpp"

namespace calculator::llama_cpp_flags {

using llama_cpp::all_layers;
using llama_cpp::Offload;
using Move = LlamaLine::Move;
using Flags = std::vector<Flag>;

inline constexpr CountRule of_layers{0, all_layers - 1};

inline Flag flag(std::vector<std::string_view> names, std::string_view variable, std::string_view help,
                 Binding binding) {
    return Flag{std::move(names), help, std::move(binding)}.or_variable(variable);
}

inline Binding action(std::string value_name, std::function<void(const Value&)> set) {
    return {Arity::one, std::move(value_name), std::move(set)};
}

inline Binding kept(std::optional<Value>& setting, std::string value_name) {
    return action(std::move(value_name), [&setting](const Value& value) { setting = value; });
}

inline Binding on_or_off(bool& setting) {
    return {Arity::optional, "[on|off|auto]",
            [&setting](const Value& value) {
                setting = value.text == "auto" || value.text == "-1" || bind::says_yes(value);
            },
            [&setting] { return bind::Shown(setting ? "on" : "off"); }};
}

inline Binding cache_type(Precision& setting) {
    const auto set = [&setting](const Value& value) {
        setting = value.text == "f8_e4m3" ? fp8 : value.precision();
        if (value.text != "f8_e4m3" && (setting == fp8 || setting == int8)) {
            value.refuse("is not llama.cpp's; its 8-bit cache types are q8_0 and f8_e4m3");
        }
    };
    return {Arity::one, "TYPE", set, [&setting] { return bind::Shown(setting == fp8 ? "f8_e4m3" : setting.name); }};
}

inline Binding gpu_layers(std::uint32_t& setting) {
    Binding binding = bind::count(setting, of_layers);
    binding.value_name = "N|auto|all";
    binding.set = [&setting, set_count = binding.set](const Value& value) {
        if (value.text == "auto" || value.text == "-1") {
            setting = all_layers;
        } else {  // llama.cpp stops reading a number at a comma
            const bool all = value.text == "all" || value.text == "-2";
            set_count(value.part(all ? "999" : value.text.substr(0, value.text.find(','))));
        }
    };
    return binding;
}

inline Binding tensor_split(Offload& offload) {
    const auto set = [&offload](Value value) {
        std::replace(value.text.begin(), value.text.end(), '/', ',');
        const Words shares = split(value.text, ',');
        if (shares.size() > llama_cpp::max_gpus) value.refuse("is more than the 16 GPUs that llama.cpp takes");
        for (std::size_t i = 0; i < llama_cpp::max_gpus; ++i) {
            offload.split[i] = i < shares.size() ? static_cast<float>(value.part(shares[i]).real()) : 0;
        }
    };
    const auto show = [&offload] {
        std::vector<float> shares(std::begin(offload.split), std::end(offload.split));
        while (shares.size() > 2 && shares.back() <= 0) shares.pop_back();
        return offload.has_split() ? fmt::to_string(fmt::join(shares, ",")) : bind::Shown();
    };
    return {Arity::one, "A,B...", set, show};
}

// The experts of the first layers. The flags add up, so the largest count stands.
inline Binding host_experts(Offload& offload, LlamaLine::Place& place) {
    Binding binding = bind::count(offload.cpu_moe, of_layers);
    binding.set = [&offload, &place](const Value& value) {
        const auto layers = static_cast<std::uint32_t>(value.count(of_layers));
        offload.cpu_moe = std::max(offload.cpu_moe, layers);
        place.moves.push_back({Move::Kind::experts, layers});
    };
    return binding;
}

inline Binding all_host_experts(Offload& offload, LlamaLine::Place& place) {
    return bind::and_then(bind::sets(offload.cpu_moe, all_layers), [&place](const Value& value) {
        if (bind::says_yes(value)) place.moves.push_back({Move::Kind::experts, all_layers});
    });
}

// Advice can drop such a flag, but never writes one.
inline Binding moving(const Offload& offload, Binding binding) {
    binding.show = [&offload] { return offload.overrides.given ? bind::Shown("") : bind::Shown(); };
    return binding;
}

inline Binding patterns(LlamaLine::Place& place) {
    return action("REGEX=DEVICE,...", [&place](const Value& value) {
        for (const std::string& item : split(value.text, ',')) {
            place.moves.push_back({Move::Kind::pattern, 0, value.part(item)});
        }
    });
}

inline Binding mebibytes(Bytes& setting) {
    return action("MiB", [&setting](const Value& value) {
        setting = value.text == "-1" ? too_large : 1_MiB * value.count(zero_or_more);
    });
}

inline Binding refused() {
    return action("...", [](const Value& value) {
        throw InputError("kvsize does not model what {} does to memory", value.flag);
    });
}

}  // namespace calculator::llama_cpp_flags
