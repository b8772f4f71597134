// Makers of one family each, whose layers run more than once.
#pragma once

#include "kvsize/io/config/families/meta.hpp"
#include "kvsize/io/config/maker.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail::makers::looped {

constexpr Loop loop_of(std::uint32_t layers, std::uint64_t passes) {
    Loop loop;
    loop.count = layers;
    loop.further_passes = passes - 1;
    return loop;
}

// Sapient's HRM has two stacks. Each turn of the slow one follows several of the fast one.
inline Loop hrm_loop(ConfigValues& config, std::uint32_t depth) {
    const std::uint64_t turns = std::uint64_t{config.count({"H_cycles", 2})} * (config.count({"L_cycles", 3}) + 1);
    return loop_of(depth / 2, turns - 1);  // the other stack's layers stand for one turn
}

inline Bytes gate_bias(const PartSite& p) {
    return Bytes{p.config.flag({attention_bias.key}) ? p.layer.attention.output_width() : 0};
}

inline Bytes first_state(const EndSite& e) { return e.vectors(1); }

constexpr Family hrm() {
    Family f = like(meta::llama(), "hrm", Vocab{151808}, Hidden{1536}, Width{4096}, QueryHeads{12}, HeadDim{128},
                    Trait::weightless_norms | Trait::output_gate);
    f.depth = {"num_layers_per_stack", 16, "num_hidden_layers"};
    f.heads.kv = {};
    f.layers.per_block = 2;
    f.layers.loop = hrm_loop;
    f.layers.extras = gate_bias;
    f.extras.ends = first_state;
    return f;
}

// Dory's middle layers loop. In one mode, only their last pass writes a cache.
inline Loop dory_loop(ConfigValues& config, std::uint32_t depth) {
    const std::uint32_t first = config.amount({"n_input_layers", 8});
    const std::uint32_t others = first + config.amount({"n_output_layers", 8});
    const std::uint32_t passes = config.count({"n_recurrent_loops", 2});
    const bool one_cache = config.says({"recurrent_kv_cache_mode"}, "last_loop");
    Loop loop = loop_of(depth - others, one_cache ? 1 : passes);
    loop.first = first;
    return loop;
}

// The first configs count attention and the MLP as a layer each.
inline void adapt_to_half_layers(Family& f, ConfigValues& config) {
    if (config.says(f.layers.types, "mlp")) f.blocks = Blocks::one_each;
}

// Each block scales two of its projections, and its step in the residual stream.
inline Bytes block_scales(const PartSite& p) {
    const auto scales = [&](std::uint64_t width) { return Bytes{width != 0 ? 2 * width + p.hidden : 0}; };
    return scales(p.layer.attention.query_width()) + scales(p.layer.dense.width);
}

inline Bytes logit_scales(const EndSite& e) { return Bytes{e.task == Task::generation ? e.model.vocab : 0}; }

constexpr Family dory() {
    Family f = like(meta::llama(), "dory", Vocab{131072}, Hidden{2560}, Width{7168}, Depth{36}, QueryHeads{16},
                    KvHeads{4}, HeadDim{256}, Tokens{8192}, Trait::weightless_norms | Trait::output_gate);
    f.adapt = adapt_to_half_layers;
    f.layers.loop = dory_loop;
    f.layers.extras = block_scales;
    f.extras.ends = logit_scales;
    return with_windows(f, Tokens{1024}, fixed(4));
}

// The rest bring their own code, and pass through all of their layers each time.
constexpr Family looping(const char* name, Loop (*loop)(ConfigValues&, std::uint32_t)) {
    Family f = decoder(name);
    f.layers.loop = loop;
    return f;
}

inline Loop nanbeige_loop(ConfigValues& config, std::uint32_t depth) {
    return loop_of(depth, config.count({"num_loops", 1}));
}

// ByteDance's Ouro has a gate that can end the passes early.
inline Loop ouro_loop(ConfigValues& config, std::uint32_t depth) {
    return loop_of(depth, config.count({"total_ut_steps", 4}));
}

inline Bytes exit_gate(const EndSite& e) { return linear(e.model.hidden, 1); }

constexpr Family ouro() {
    Family f = looping("ouro", ouro_loop);
    f.add(Trait::sandwich_norms);
    f.extras.ends = exit_gate;
    return f;
}

// IQuest's later passes keep a window, and a gate in each head weighs it against the first pass's cache.
inline Loop iquest_loop(ConfigValues& config, std::uint32_t depth) {
    Loop loop = loop_of(depth, config.count({"loop_num", 2}));
    loop.window = config.count({"loop_window_size", 64});
    return loop;
}

inline Bytes pass_gates(const PartSite& p) { return linear(p.layer.attention.key_dim, p.layer.attention.query_heads); }

constexpr Family loop_coder() {
    Family f = looping("iquestloopcoder", iquest_loop);
    f.layers.extras = pass_gates;
    return f;
}

inline constexpr Family families[] = {hrm(), dory(), looping("nanbeige", nanbeige_loop), ouro(), loop_coder()};
inline constexpr Maker maker{families};

}  // namespace detail::makers::looped
}  // namespace v0_2
}  // namespace kvsize
