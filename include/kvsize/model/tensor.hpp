// One weight tensor, by what it does. Parameter counts, quantization, sharding and offload are rules over these.
#pragma once

#include <cstdint>

#include "kvsize/units.hpp"

namespace kvsize {
inline namespace v0_2 {

enum class Role : std::uint8_t {
    // Tables.
    embedding,
    head,
    lookup,  // per-layer and n-gram embeddings

    // Linear layers, which quantization packs.
    query,
    key,
    value,
    qkv,
    attention_gate,
    attention_output,
    query_down,
    query_up,
    latent_down,
    latent_up,
    latent_up_by_head,  // GGUF's three-dimensional halves of latent_up
    indexer,
    state_input,
    state_qkv,
    state_gate,
    state_step,
    state_output,
    mlp_gate,
    mlp_up,
    mlp_down,
    shared_gate,
    shared_up,
    shared_down,
    expert_gate,
    expert_up,
    expert_down,
    projection,  // any other

    // What stays at full precision.
    router,
    mixing,  // small matrices between residual streams, and the like
    table,   // positions, convolution kernels, decay rates
    vector,  // norms, biases, scales
    expert_vector,
    buffer,  // saved with the weights, but not a parameter
};

// Any roles, joined with `|`.
class RoleSet {
public:
    constexpr RoleSet() = default;
    constexpr RoleSet(Role role) : bits_(std::uint64_t{1} << static_cast<unsigned>(role)) {}

    friend constexpr bool has(RoleSet set, Role role) { return (set.bits_ >> static_cast<unsigned>(role) & 1U) != 0; }
    friend constexpr RoleSet operator|(RoleSet a, RoleSet b) {
        a.bits_ |= b.bits_;
        return a;
    }

private:
    std::uint64_t bits_ = 0;
};

constexpr RoleSet operator|(Role a, Role b) { return RoleSet(a) | RoleSet(b); }

namespace roles {
inline constexpr RoleSet vocabulary = Role::embedding | Role::head | Role::lookup;
inline constexpr RoleSet attention = Role::query | Role::key | Role::value | Role::qkv | Role::attention_gate |
                                     Role::attention_output | Role::query_down | Role::query_up | Role::latent_down |
                                     Role::latent_up | Role::latent_up_by_head | Role::indexer;
inline constexpr RoleSet recurrent =
    Role::state_input | Role::state_qkv | Role::state_gate | Role::state_step | Role::state_output;
inline constexpr RoleSet mlp = Role::mlp_gate | Role::mlp_up | Role::mlp_down;
inline constexpr RoleSet shared_experts = Role::shared_gate | Role::shared_up | Role::shared_down;
inline constexpr RoleSet experts = Role::expert_gate | Role::expert_up | Role::expert_down;
inline constexpr RoleSet linear = attention | recurrent | mlp | shared_experts | experts | Role::projection;
}  // namespace roles

constexpr bool is_linear(Role role) { return has(roles::linear, role); }
constexpr bool is_expert_matrix(Role role) { return has(roles::experts, role); }
constexpr bool is_routed(Role role) { return is_expert_matrix(role) || role == Role::expert_vector; }

enum class Section : std::uint8_t {
    text,
    tower,
    encoder,  // of an encoder-decoder: counted and quantized as the text is, and placed as a tower is
    unused,   // in the files, but not loaded: draft layers, a saved copy of a tied head
};

inline constexpr std::uint32_t no_layer = ~std::uint32_t{0};

// `count` matrices of `rows` outputs by `columns` inputs. A vector is one row.
struct Tensor {
    Role role = Role::vector;
    Section section = Section::text;
    std::uint32_t layer = no_layer;
    std::uint64_t rows = 1;
    std::uint64_t columns = 1;
    std::uint64_t count = 1;
    Bytes stored{};  // its size in a file; 0 for a tensor derived from an architecture

    constexpr std::uint64_t elements() const {
        return detail::saturating_multiply(detail::saturating_multiply(rows, columns), count);
    }
};

// Tensors read from a file, in layer order. The caller keeps them alive for the call that takes this.
struct TensorSpan {
    const Tensor* first = nullptr;
    std::uint64_t size = 0;
};

}  // namespace v0_2
}  // namespace kvsize
