// Apple's MLX.
#pragma once

#include <string_view>

#include "kvsize/io/quantization/rules.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

inline Packing mlx_packing(const Json& settings, Quantization& out) {
    const std::string_view mode = text_of(member(settings, "mode"));
    if (is_one_of(mode, "", "affine")) {
        return mlx(out.bits(member(settings, "bits")), out.group(member(settings, "group_size"), 64));
    }
    if (!is_one_of(mode, "mxfp4", "mxfp8", "nvfp4")) return out.unknown("MLX mode", mode);
    // Each of these modes has one width and one group size.
    return mlx(mode == "mxfp8" ? 8 : 4, mode == "nvfp4" ? 16 : 32).with_scale_bits(8).as_confirmed(false);
}

// Any other key is a module's path, with its own settings or with false.
inline void read_mlx(const Json& config, Quantization& out) {
    out.base = mlx_packing(config, out);
    out.spares_towers = true;
    for (const auto& [module, settings] : config.items()) {
        if (!settings.is_object() && settings != false) continue;
        out.add(Match::whole, module, settings.is_object() ? mlx_packing(settings, out) : Packing{}).reach =
            roles::vocabulary | roles::linear | Role::router;
    }
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
