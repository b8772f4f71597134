// Whether a checkpoint's tensors bear out a cache that was inferred from its config.
#pragma once

#include <cstdint>
#include <string>

#include "kvsize/io/model_file.hpp"
#include "kvsize/io/safetensors/totals.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// What the tensors show that plain attention of the inferred sizes would not have; empty if they show nothing.
inline std::string disagreement(const CheckpointTotals& totals, const Model& model) {
    constexpr RoleSet other_mixers = roles::recurrent | Role::latent_down | Role::latent_up | Role::indexer;
    for (const auto& entry : totals.text) {
        if (has(other_mixers, entry.first.second)) return "its tensors include more than plain attention";
    }
    for (std::uint32_t i = 0; i < model.depth(); ++i) {
        const Attention attention = model.layer(i).attention;
        // Packed weights cannot be counted, and scales or a bias can add a little to the others.
        const auto holds = [&](Role role, std::uint64_t rows) {
            const auto found = totals.text.find({i, role});
            if (found == totals.text.end()) return false;
            const std::uint64_t expected = rows * model.hidden;
            const std::uint64_t held = found->second.numbers;
            return found->second.integers != Bytes{0} || (held >= expected && held - expected <= expected / 16);
        };
        const bool apart = holds(Role::key, attention.key_row()) && holds(Role::value, attention.value_row());
        if (!apart && !holds(Role::qkv, attention.query_width() + attention.key_row() + attention.value_row())) {
            return "layer " + std::to_string(i) +
                   " has no key and value projections of the sizes that its config implies";
        }
    }
    return {};
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
