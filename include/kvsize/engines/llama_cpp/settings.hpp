// What llama.cpp is asked for. The defaults are llama-server's.
#pragma once

#include <cstdint>

#include "kvsize/precision.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace llama_cpp {

inline constexpr const char* version = "source of 2026-08-18";
inline constexpr std::uint32_t max_gpus = 16;
inline constexpr std::uint32_t all_layers = ~std::uint32_t{0};

struct Settings {
    Tokens context{};           // -c, over all slots; 0 is the trained context
    Tokens batch{2048};         // -b
    Tokens micro_batch{512};    // -ub
    Sequences slots{4};         // -np
    bool unified = true;        // --kv-unified; llama-server turns it off when -np is given
    bool full_windows = false;  // --swa-full; on by default in the C API
    bool flash_attention = true;
    bool mmap = true;
    bool offload_cache = true;  // not --no-kv-offload
    Precision keys = f16;       // -ctk
    Precision values = f16;     // -ctv
    Bytes projector{};          // the tensors of --mmproj
    bool offload_projector = true;
};

struct Gpus {
    Bytes memory[max_gpus] = {};
    std::uint32_t count = 0;
    Bytes margin = 1_GiB;  // --fit-target

    constexpr Gpus& add(Bytes size) {
        if (count < max_gpus) memory[count] = size;
        ++count;
        return *this;
    }
};

struct Offload {
    std::uint32_t gpu_layers = all_layers;  // -ngl: counted from the output head down
    std::uint32_t cpu_moe = 0;              // --n-cpu-moe; all_layers is --cpu-moe
    float split[max_gpus] = {};             // -ts; all zero divides by memory

    constexpr bool has_split() const {
        bool any = false;
        for (const float share : split) any = any || share > 0;
        return any;
    }
};

}  // namespace llama_cpp
}  // namespace v0_2
}  // namespace kvsize
