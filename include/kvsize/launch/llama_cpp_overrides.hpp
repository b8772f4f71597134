// Opt-in: finds the tensors that -ot's patterns move. It needs the heap and <regex>.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kvsize/engines/llama_cpp/settings.hpp"
#include "kvsize/io/regex.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp {

struct NamedTensor {
    std::string name;
    Role role = Role::vector;
    std::uint32_t layer = no_layer;
    Bytes size{};
};

// A regular expression, which is searched for anywhere in a tensor's name.
struct Pattern {
    std::string text;
    std::uint32_t device = on_host;
    std::uint32_t below_layer = no_layer;  // if it applies only to the first layers
};

namespace detail {

// The name that conversion usually gives such a tensor.
inline const char* usual_name(Role role) {
    switch (role) {
        case Role::embedding: return "token_embd.weight";
        case Role::head: return "output.weight";
        case Role::lookup: return "per_layer_token_embd.weight";
        case Role::query: return "attn_q.weight";
        case Role::key: return "attn_k.weight";
        case Role::value: return "attn_v.weight";
        case Role::qkv:
        case Role::state_qkv: return "attn_qkv.weight";
        case Role::attention_gate:
        case Role::state_gate: return "attn_gate.weight";
        case Role::attention_output: return "attn_output.weight";
        case Role::query_down: return "attn_q_a.weight";
        case Role::query_up: return "attn_q_b.weight";
        case Role::latent_down: return "attn_kv_a_mqa.weight";
        case Role::latent_up: return "attn_kv_b.weight";
        case Role::indexer: return "indexer.attn_q_b.weight";
        case Role::state_input: return "ssm_in.weight";
        case Role::state_output: return "ssm_out.weight";
        case Role::mlp_gate: return "ffn_gate.weight";
        case Role::mlp_up: return "ffn_up.weight";
        case Role::mlp_down: return "ffn_down.weight";
        case Role::shared_gate: return "ffn_gate_shexp.weight";
        case Role::shared_up: return "ffn_up_shexp.weight";
        case Role::shared_down: return "ffn_down_shexp.weight";
        case Role::expert_gate: return "ffn_gate_exps.weight";
        case Role::expert_up: return "ffn_up_exps.weight";
        case Role::expert_down: return "ffn_down_exps.weight";
        case Role::expert_vector: return "ffn_down_exps.bias";
        case Role::router: return "ffn_gate_inp.weight";
        default: return "norm.weight";  // the rest are small
    }
}

}  // namespace detail

// The tensors of a GGUF file, with its `names`, or else those that converting and quantizing the model would give.
inline std::vector<NamedTensor> named_tensors(const Checkpoint& checkpoint,
                                              const std::vector<std::string>& names = {}) {
    const gguf::Mix& mix = checkpoint.format.mix;
    kvsize::detail::Quantizer quantizer(checkpoint.model, checkpoint.tensors, mix);
    std::vector<NamedTensor> all;
    std::size_t index = 0;
    for_each_tensor(checkpoint.model, checkpoint.tensors, [&](const Tensor& tensor) {
        const std::string block = tensor.layer == no_layer ? "" : "blk." + std::to_string(tensor.layer) + ".";
        const std::string name = index < names.size() ? names[index] : block + detail::usual_name(tensor.role);
        ++index;
        if (tensor.section == Section::tower) return;
        const Bytes size = mix.base.empty() ? tensor.stored : quantizer.bytes(tensor);
        if (tensor.section == Section::text || tensor.layer != no_layer) {
            all.push_back({name, tensor.role, tensor.layer, size});
        }
    });
    return all;
}

// What --n-cpu-moe and --n-cpu-ffn stand for, among other patterns.
inline Pattern host_experts(std::uint32_t layers) {
    return {R"(\.ffn_(up|down|gate|gate_up)_(ch|)exps)", on_host, layers};
}
inline Pattern host_feed_forward(std::uint32_t layers) { return {R"(\.ffn_(up|down|gate)\.)", on_host, layers}; }

// Each tensor goes where the first pattern that matches it says.
inline Loaded<std::vector<Override>> find_overrides(const std::vector<NamedTensor>& tensors,
                                                    const std::vector<Pattern>& patterns) {
    kvsize::detail::RegexSteps steps;
    std::vector<bool> moved(tensors.size());
    std::vector<Override> overrides;
    for (const Pattern& pattern : patterns) {
        const Loaded<kvsize::detail::Regex> regex = kvsize::detail::Regex::compile(pattern.text);
        if (!regex) return regex.error();
        for (std::size_t i = 0; i < tensors.size(); ++i) {
            const NamedTensor& tensor = tensors[i];
            const bool applies = pattern.below_layer == no_layer || tensor.layer < pattern.below_layer;
            if (moved[i] || !applies || !regex->search(tensor.name, steps)) continue;
            moved[i] = true;
            overrides.push_back({tensor.role, tensor.layer, tensor.size, pattern.device});
        }
        if (steps.exhausted()) return LoadError{"the patterns take too long to match"};
    }
    return overrides;
}

}  // namespace llama_cpp
}  // namespace v0_2
}  // namespace kvsize
