// What llama.cpp is asked for. The defaults are llama-server's.
#pragma once

#include <cstdint>

#include "kvsize/hardware/gpu.hpp"
#include "kvsize/memory/checkpoint.hpp"
#include "kvsize/memory/estimate.hpp"
#include "kvsize/memory/speculation.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp {

inline constexpr const char* version = "f5e6915c2";
inline constexpr std::uint32_t max_gpus = 16;
inline constexpr std::uint32_t all_layers = ~std::uint32_t{0};

// Where a GPU's index is expected, this stands for the host.
inline constexpr std::uint32_t on_host = max_gpus;

struct Gpus {
    Bytes memory[max_gpus] = {};  // what is free before llama.cpp loads anything
    std::uint32_t count = 0;
    Bytes margin = 1_GiB;               // --fit-target: what --fit leaves free on every GPU
    Bytes extra_margin[max_gpus] = {};  // what it leaves besides, where --fit-target is a list
    Maker makers[max_gpus] = {};        // they decide the back end; an unknown one is taken to run CUDA
    Bytes ram{};                        // the host's, if known; with no GPU in use, --fit works from it

    constexpr Gpus& add(Bytes size) {
        if (count < max_gpus) memory[count] = size;
        ++count;
        return *this;
    }
    constexpr Gpus& add(const Gpu& gpu) {
        if (count < max_gpus) makers[count] = gpu.maker;
        return add(gpu.free_when_idle());
    }
};

// -dev: some of the GPUs, by index, in the order in which they take layers.
struct Devices {
    bool given = false;  // otherwise all of them
    std::uint32_t count = 0;
    std::uint32_t gpus[max_gpus] = {};

    constexpr Devices& add(std::uint32_t gpu) {
        given = true;
        if (count < max_gpus) gpus[count] = gpu;
        ++count;
        return *this;
    }
};

// A tensor that -ot puts on a device of its own. launch/llama_cpp_overrides.hpp finds them from patterns.
struct Override {
    Role role = Role::vector;
    std::uint32_t layer = no_layer;
    Bytes size{};
    std::uint32_t device = on_host;
};

// Borrowed. Any pattern at all stops --fit and the pipeline between GPUs, even one that matches nothing.
struct Overrides {
    bool given = false;
    const Override* first = nullptr;
    std::uint64_t size = 0;
    Bytes of_weights{};  // what Weights::stored() was when they were found, since another format has other sizes
};

enum class SplitMode : std::uint8_t { layer, tensor, row };

struct Offload {
    std::uint32_t gpu_layers = all_layers;  // -ngl, from the output head down; all_layers is "auto"
    std::uint32_t cpu_moe = 0;              // --n-cpu-moe; all_layers is --cpu-moe
    float split[max_gpus] = {};             // -ts, in the order of `devices`; all zero divides by free memory
    SplitMode mode = SplitMode::layer;      // -sm; "none" is a list of one device
    Devices devices = {};
    Overrides overrides = {};

    constexpr bool has_split() const {
        bool any = false;
        for (const float share : split) any = any || share > 0;
        return any;
    }
    constexpr bool moves_tensors() const { return cpu_moe != 0 || overrides.given; }
};

// The second context that speculation runs: a model of its own, or the target's MTP layers.
struct Draft {
    const Checkpoint* checkpoint = nullptr;  // -md; borrowed
    Offload offload;                         // -ngld, -ncmoed, -devd and -otd; the split is the target's
    Precision keys = f16;                    // -ctkd
    Precision values = f16;                  // -ctvd
    Tokens micro_batch{};                    // --spec-draft-n-ubatch; 0 is the target's
};

// What sizes a projector's compute buffer. The defaults are those of Gemma 3's SigLIP.
struct ImageEncoder {
    std::uint32_t hidden = 1152;
    std::uint32_t width = 4304;
    std::uint32_t heads = 16;
    std::uint64_t patches = 4096;       // of the image that llama.cpp reserves for
    std::uint64_t most_patches = 4096;  // of the largest that it takes, for which the buffer grows
    bool window_mask = false;
};

struct Projector {
    Bytes weights{};
    ImageEncoder encoder;
};

// --lora. launch/llama_cpp_companions.hpp reads them.
struct Adapters {
    const Weights* weights = nullptr;  // of all of them together; borrowed
    bool suit_the_model = true;
};

// --lazy-mode: whether per-layer embedding tables stay on disk, and are read a row at a time.
enum class Lazy : std::uint8_t { never, above_4_gib, always };

struct Settings {
    Tokens context{};             // -c, over all slots; 0 is the trained context
    Tokens batch{2048};           // -b
    Tokens micro_batch{512};      // -ub
    Sequences slots{4};           // -np
    bool unified = true;          // --kv-unified; llama-server turns it off when -np is given
    bool full_windows = false;    // --swa-full; on by default in the C API
    bool flash_attention = true;  // -fa auto, which is on wherever the GPUs have the kernel
    bool mmap = true;             // the weights take as much either way
    bool offload_cache = true;    // not --no-kv-offload
    Precision keys = f16;         // -ctk
    Precision values = f16;       // -ctv
    Bytes projector{};            // the tensors of --mmproj
    bool offload_projector = true;
    Devices projector_device = {};  // -mmdev
    ImageEncoder encoder = {};

    Bound bound = Bound::centre;
    bool force_flash_attention = false;  // -fa on
    bool fit = true;                     // --fit
    Tokens least_fitted_context{4096};   // --fit-ctx, for each stream
    bool embeddings = false;             // --embeddings: every token of a batch is an output
    bool offload_operations = true;      // --op-offload: a GPU runs large batches through host weights
    Lazy lazy = Lazy::above_4_gib;
    Bytes expert_cache{};  // --moe-cache-mib

    Speculation speculation = {};  // --spec-type and --spec-draft-n-max
    Tokens ngram_tokens{};         // the longest draft of n-gram methods that run beside another
    Draft draft = {};
    Adapters adapters = {};

    std::uint32_t checkpoints = 32;  // --ctx-checkpoints, for each slot
    Bytes prompt_cache = 8_GiB;      // --cache-ram
};

}  // namespace llama_cpp
}  // namespace v0_2
}  // namespace kvsize
