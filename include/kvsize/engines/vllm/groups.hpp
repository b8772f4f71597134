// vLLM's pages, and how it deals layers into groups that draw on one pool of blocks.
#pragma once

#include <cstdint>

#include "kvsize/engines/vllm/families.hpp"
#include "kvsize/engines/vllm/settings.hpp"
#include "kvsize/memory/cache_layout.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace vllm::detail {

using namespace kvsize::detail;

// Layers whose cache spec is the same, on one rank.
struct Bucket {
    bool recurrent = false;
    Retention retention;
    Attention heads;
    Bytes unit{};  // for one token, or the whole state
    std::uint32_t layers = 0;
    std::uint64_t block = 0;   // tokens in a page
    std::uint64_t groups = 0;  // that its layers are dealt into

    constexpr bool same_spec(const Bucket& other) const {
        return recurrent == other.recurrent && retention == other.retention && unit == other.unit &&
               heads.kv_heads == other.heads.kv_heads && heads.key_dim == other.heads.key_dim;
    }
};

constexpr Error check_support(const ModelView& model, const Settings& settings) {
    const bool latent = model.any_layer([](const Layer& l) { return l.attention.kind == Attention::Kind::latent; });
    if (model.any_layer([](const Layer& layer) {
            return layer.attention.kind == Attention::Kind::tied_kv ||
                   layer.recurrent.kind == Recurrent::Kind::lightning || layer.ngrams || layer.compression != 0 ||
                   layer.has(Trait::cross_attention) ||
                   (layer.indexer && layer.attention.kind != Attention::Kind::latent);
        })) {
        return errors::engine_rule_for_this_model_is_not_known();
    }
    const bool other_state =
        model.any_layer([](const Layer& l) { return l.recurrent && l.recurrent.kind != Recurrent::Kind::mamba2; });
    if ((latent && settings.kv_type == KvType::per_token_head) || (other_state && settings.cache_every_state)) {
        return errors::engine_rule_for_this_setting_is_not_known();
    }
    return {};
}

class Groups {
public:
    constexpr Groups(const ModelView& model, const Family& family, const Settings& settings)
        : model_(model),
          settings_(settings),
          sparse_(model.any_layer([](const Layer& layer) { return layer.indexer.dim != 0; })),
          expands_latent_(family.has(Quirk::expands_latent)) {
        for (std::uint32_t i = 0; i < model.depth(); ++i) {
            const Layer& layer = model.layer(i);
            if (layer.owns_kv()) count(attention_spec(layer));
            if (layer.recurrent) count(state_spec(layer));
        }
        if (size_ == 0) known = false;
        if (known) arrange();
    }

    constexpr const Bucket* begin() const { return buckets_; }
    constexpr const Bucket* end() const { return buckets_ + size_; }

    // What one block of the pool costs each rank that holds `range`.
    constexpr Bytes pool_block(LayerRange range) const {
        Bytes sum{};
        std::uint64_t largest_group = 0;
        for (const Bucket& bucket : *this) {
            std::uint64_t held = 0;
            for (std::uint32_t i = range.begin; i < range.end; ++i) {
                const Layer& layer = model_.layer(i);
                const bool present = bucket.recurrent ? static_cast<bool>(layer.recurrent) : layer.owns_kv();
                if (present && bucket.same_spec(bucket.recurrent ? state_spec(layer) : attention_spec(layer))) ++held;
            }
            sum += bucket.unit * (bucket.recurrent ? 1 : bucket.block) * held;
            if (!single) largest_group = greater(largest_group, divide_up(held, bucket.groups));
        }
        return single ? sum : page_ * largest_group;
    }

    bool known = true;     // false where kvsize does not have the rule
    bool single = true;    // all layers form one group
    bool as_full = false;  // windows are billed as full attention
    bool has_state = false;
    bool has_attention = false;
    std::uint64_t block = 0;

private:
    constexpr Bucket attention_spec(const Layer& layer) const {
        Attention a = shard(layer, settings_.split.tensor).attention;
        if (expands_latent_) a = mha(QueryHeads{a.query_heads}, HeadDim{a.key_dim});  // V is padded to K's width
        const bool fp8_cache = settings_.kv_type == KvType::fp8;
        const std::uint64_t element = settings_.kv_type == KvType::model_dtype    ? settings_.dtype.block_bytes
                                      : settings_.kv_type == KvType::sixteen_bits ? 2
                                                                                  : 1;
        Bytes unit = Bytes{element} * (a.key_row() + a.value_row());
        if (settings_.kv_type == KvType::per_token_head) unit += f32.bytes(2) * a.kv_heads;
        // Sparse MLA's 8-bit entries have a float32 scale for every 128 elements, and keep the rotary part at 16 bits.
        const auto scaled = [](std::uint64_t elements) {
            return Bytes{elements} + f32.bytes(divide_up(elements, 128));
        };
        if (sparse_ && fp8_cache) unit = scaled(a.latent_rank) + bf16.bytes(a.rope_dim);
        return {false, layer.retention, a, unit + scaled(layer.indexer.dim)};
    }

    constexpr Bucket state_spec(const Layer& layer) const {
        const Recurrent r = shard(layer, settings_.split.tensor).recurrent;
        const Precision conv = settings_.mamba_cache_dtype.empty() ? settings_.dtype : settings_.mamba_cache_dtype;
        Precision state = has(model_.traits | layer.traits, Trait::float32_state) ? f32 : conv;
        if (!settings_.mamba_ssm_cache_dtype.empty()) state = settings_.mamba_ssm_cache_dtype;
        if (r.kind == Recurrent::Kind::kimi_delta) state = f32;
        return {true, {}, {}, conv.bytes(r.conv_history()) + state.bytes(r.state_elements())};
    }

    constexpr void count(const Bucket& spec) {
        std::uint32_t i = 0;
        while (i < size_ && !buckets_[i].same_spec(spec)) ++i;
        if (i == capacity) {
            known = false;
            return;
        }
        if (i == size_) buckets_[size_++] = spec;
        ++buckets_[i].layers;
        (spec.recurrent ? has_state : has_attention) = true;
    }

    constexpr void arrange() {
        Bytes widest{};
        Bytes narrowest = too_large;
        Bytes state{};
        bool latent = false;
        for (const Bucket& bucket : *this) {
            single = single && bucket.recurrent == buckets_[0].recurrent && bucket.retention == buckets_[0].retention;
            latent = latent || bucket.heads.kind == Attention::Kind::latent;
            Bytes& largest = bucket.recurrent ? state : widest;
            largest = greater(largest, bucket.unit);
            if (!bucket.recurrent) narrowest = lesser(narrowest, bucket.unit);
        }
        // FlashMLA, which an H100 uses for sparse MLA and for an 8-bit latent, needs 64 tokens in a block.
        const bool flash_mla = sparse_ || (latent && settings_.kv_type == KvType::fp8);
        block = settings_.block_size != Tokens{0} ? value_of(settings_.block_size) : flash_mla ? 64 : 16;
        if (flash_mla && block % 64 != 0) known = false;
        if (has_state && has_attention) {
            known = known && widest == narrowest;
            grow_block_to_hold(state, widest, latent);
        }
        as_full = !single && !has_state && !settings_.hybrid_manager;
        single = single || as_full;
        page_ = widest * block;

        std::uint64_t smallest_bucket = unlimited;
        std::uint64_t largest_bucket = 0;
        for (const Bucket& bucket : *this) {
            smallest_bucket = lesser<std::uint64_t>(smallest_bucket, bucket.layers);
            largest_bucket = greater<std::uint64_t>(largest_bucket, bucket.layers);
        }
        const std::uint64_t group_size = 2 * largest_bucket < 3 * smallest_bucket ? largest_bucket : smallest_bucket;
        for (std::uint32_t i = 0; i < size_; ++i) {
            Bucket& bucket = buckets_[i];
            bucket.groups = !single ? divide_up(bucket.layers, group_size) : i == 0 ? 1 : 0;
            bucket.block = block;
            if (single || bucket.recurrent) continue;
            // Pages must be equal, so a narrower layer takes more tokens to a page.
            known = known && value_of(widest) % value_of(bucket.unit) == 0;
            bucket.block *= value_of(widest) / value_of(bucket.unit);
        }
    }

    // A page of attention must be large enough to hold a whole state.
    constexpr void grow_block_to_hold(Bytes state, Bytes token, bool latent) {
        const std::uint64_t least = greater<std::uint64_t>(block, latent ? 128 : 16);
        std::uint64_t alignment = least;
        for (std::uint32_t i = 0; settings_.cache_every_state && i < model_.kind_count(); ++i) {
            const std::uint64_t chunk = greater(model_.kind(i).recurrent.scan_chunk, 1U);
            while (alignment % chunk != 0) alignment += least;
        }
        block = greater(alignment, round_up(divide_up(value_of(state), value_of(token)), alignment));
    }

    static constexpr std::uint32_t capacity = 16;

    const ModelView& model_;
    const Settings& settings_;
    bool sparse_;
    bool expands_latent_;
    Bucket buckets_[capacity] = {};
    std::uint32_t size_ = 0;
    Bytes page_{};
};

}  // namespace vllm::detail
}  // namespace v0_2
}  // namespace kvsize
