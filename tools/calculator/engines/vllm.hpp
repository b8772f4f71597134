// `kvsize vllm`: what its flags set. vllm_table.cpp and vllm_cache_flags.cpp list them, and vllm_json.cpp reads those
// that take JSON.
#pragma once

#include <kvsize/engines/vllm/engine.hpp>

#include "engines/command.hpp"

namespace calculator {

inline constexpr CountRule vllm_count{1, 0xFFFF'FFFF, Suffixes::vllm};

struct Vllm {
    using Engine = vllm::Engine;
    static constexpr std::string_view name = "vllm";

    Engine::Settings settings;
    Inputs inputs;

    // What takes its meaning from other flags, or from the model.
    std::optional<Value> quantization;
    std::optional<Value> speculative_method;
    std::vector<Value> overrides;
    bool enable_lora = false;
    std::uint32_t max_loras = 1;
    bool names_lora_targets = false;

    Syntax syntax();
    Source open(const Parsed& parsed, const Host& host);
    void describe(Report& report, const Subject& subject, const Answer<Engine>& answer) const;

    // The rows of the flags that take JSON.
    std::vector<Flag> json_flags();
};

std::vector<Flag> vllm_cache_flags(vllm::Settings& settings);
Binding attention_backend(vllm::Backend& setting);
Binding moe_backend(bool& trtllm);
Binding gibibytes(Bytes& setting);

// Turns vLLM's special forms into plain flags: `serve`, -O3, --no-enable-X, and --flag.key VALUE.
Words plain_vllm_flags(const Words& words);

}  // namespace calculator
