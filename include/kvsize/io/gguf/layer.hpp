// One layer from GGUF metadata.
#pragma once

#include <cstdint>

#include "kvsize/io/gguf/architecture.hpp"
#include "kvsize/io/gguf/keys.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

class GgufLayerReader {
public:
    GgufLayerReader(GgufKeys& keys, const GgufArchitecture& architecture, const ModelInfo& model, std::uint32_t block)
        : keys_(keys), architecture_(architecture), model_(model), block_(block) {}

    Layer read() {
        const State state = architecture_.state;
        heads_ = state == State::only ? 0 : number("attention.head_count");
        kv_heads_ = heads_ == 0 ? 0 : number("attention.head_count_kv", heads_);
        width_ = number("feed_forward_length", 0);
        if (architecture_.oddity == GgufArchitecture::Oddity::doubled_width) width_ /= 2;
        if (has_state()) layer_.add(recurrent());
        if (kv_heads_ != 0 && (!layer_.recurrent || state == State::beside)) {
            add_attention();
        } else if (!layer_.recurrent && keys_.length("attention.head_count_kv") == 0) {
            keys_.fail(heads_ == 0 ? "attention.head_count" : "attention.head_count_kv", "must not be zero");
        }
        if (state != State::nowhere && keys_.lists("ple.layers", block_)) layer_.add(ngrams());
        add_feed_forward();
        return layer_;
    }

private:
    using Convolves = GgufArchitecture::Convolves;
    using Indexers = GgufArchitecture::Indexers;
    using State = GgufArchitecture::State;
    using Windows = GgufArchitecture::Windows;

    std::uint32_t number(const char* name, std::optional<std::uint32_t> fallback = GgufKeys::required,
                         std::uint32_t limit = max_width) {
        return keys_.number(name, fallback, block_, limit);
    }

    // A size that the layers with a window can have a key of their own for.
    std::uint32_t attention_size(const char* name, const char* with_window, std::optional<std::uint32_t> fallback) {
        return number(layer_.retention.limited() && keys_.has(with_window) ? with_window : name, fallback);
    }

    std::uint32_t implied_head_size() { return model_.hidden / greater(keys_.number("attention.head_count"), 1U); }
    std::uint32_t head_size() { return number("attention.key_length", implied_head_size()); }

    Retention retention() {
        const char* const pattern = "attention.sliding_window_pattern";
        const Windows where = architecture_.windows;
        if (where == Windows::nowhere) return {};
        const Tokens window{number("attention.sliding_window", field(architecture_.default_window), ~std::uint32_t{0})};
        if (window == Tokens{0}) return {};
        const Retention limited = where == Windows::chunks ? chunked(window) : sliding_window(window);
        if (where == Windows::everywhere) return limited;
        // As in llama.cpp, an array marks the sliding layers, and a scalar replaces the period.
        if (where == Windows::by_array || keys_.length(pattern) != 0) {
            return number(pattern) != 0 ? limited : Retention{};
        }
        const std::uint32_t period = number(pattern, architecture_.window_period);
        const std::uint32_t position = where == Windows::first_of_period ? block_ : block_ + 1;
        return period != 0 && position % period == 0 ? Retention{} : limited;
    }

    Attention attention() {
        const QueryHeads heads{heads_};
        if (architecture_.indexers == Indexers::compressed) {
            return tied_kv(heads, HeadDim{number("attention.key_length")}, QueryRank{number("attention.q_lora_rank")},
                           Groups{number("attention.output_group_count")}, Rank{number("attention.output_lora_rank")});
        }
        if (const std::uint32_t key = attention_size("attention.key_length_mla", "attention.key_length_mla_swa", 0)) {
            const std::uint32_t rope = number("rope.dimension_count", GgufKeys::required, key);
            const Rank rank{attention_size("attention.kv_lora_rank", "attention.kv_lora_rank_swa", GgufKeys::required)};
            const ValueDim value{
                attention_size("attention.value_length_mla", "attention.value_length_mla_swa", GgufKeys::required)};
            return mla(heads, rank, RopeDim{rope}, HeadDim{key - rope}, value,
                       QueryRank{number("attention.q_lora_rank", 0)});
        }
        const HeadDim key{attention_size("attention.key_length", "attention.key_length_swa", implied_head_size())};
        const ValueDim value{
            attention_size("attention.value_length", "attention.value_length_swa", implied_head_size())};
        if (heads_ % kv_heads_ != 0) keys_.fail("attention.head_count_kv", "does not divide head_count");
        return gqa(heads, KvHeads{kv_heads_}, key, value);
    }

    bool has_indexer() {
        if (keys_.has("attention.indexer.types")) return number("attention.indexer.types") != 0;
        switch (architecture_.indexers) {
            case Indexers::after_dense_layers: return block_ >= number("leading_dense_block_count", 0);
            case Indexers::shared_at_a_million:
                return model_.context < Tokens{1U << 20U} || block_ < 2 || block_ % 4 == 2;
            case Indexers::compressed: return layer_.compression != 0 && layer_.compression <= 4;
            case Indexers::everywhere: break;
        }
        return true;
    }

    void add_attention() {
        layer_.add(retention());
        layer_.add(attention());
        if (architecture_.encoder) layer_.add(Trait::uncached);
        if (keys_.has("attention.kv_source_map") && number("attention.kv_source_map") != block_) {
            layer_.add(Trait::shared_cache);
        }
        // The same key says how DeepSeek V4 pools its entries, and how Qwen4 pools its index keys.
        const bool compressed = architecture_.indexers == Indexers::compressed;
        const char* const ratios = "attention.compress_ratios";
        const char* const sources = "attention.kv_source_layers";  // in V4.1, the other layers read these ones' entries
        if (compressed && (!keys_.has(sources) || keys_.lists(sources, block_))) layer_.compression = number(ratios);
        if (!has_indexer()) return;
        layer_.add(sparse_indexer(Heads{number("attention.indexer.head_count", 0)},
                                  HeadDim{number("attention.indexer.key_length", 0)},
                                  Pooling{compressed ? 0 : number("attention.indexer.kpool", number(ratios, 0))}));
    }

    // Qwen4's. The table's rows are in the tensor table, and have no bearing on the cache.
    NgramTable ngrams() {
        const std::uint32_t length = number("ple.ngram_size", GgufKeys::required, 8);
        const Heads heads{(greater(length, 1U) - 1) * number("ple.heads_per_ngram")};
        return ngram_embedding(Vocab{1}, heads, HeadDim{number("embedding_length_per_layer_input")}, Tokens{length},
                               Kernel{number("ple.conv_kernel")},
                               Width{channels(Heads{model_.hyper_streams}, HeadDim{model_.hidden})});
    }

    bool has_state() {
        switch (architecture_.state) {
            case State::nowhere: return false;
            case State::without_kv: return kv_heads_ == 0;
            case State::without_kv_ffn: return kv_heads_ == 0 && width_ == 0;
            case State::between: break;
            case State::only:
            case State::beside: return true;
        }
        if (keys_.has("attention.recurrent_layers")) return number("attention.recurrent_layers") != 0;
        const std::uint32_t usual = architecture_.recurrent == Recurrent::Kind::lightning ? 8 : 4;
        return (block_ + 1) % greater(number("full_attention_interval", usual), 1U) != 0;
    }

    Recurrent convolution() {
        if (architecture_.convolves == Convolves::queries_and_keys) {
            return short_conv(Width{channels(Heads{2 * (heads_ + kv_heads_) + kv_heads_ / 2}, HeadDim{head_size()})},
                              Kernel{number("ssm.conv_kernel")});
        }
        const Kernel kernel{number("shortconv.l_cache")};
        if (architecture_.convolves == Convolves::hidden_state) return short_conv(Width{model_.hidden}, kernel);
        std::uint32_t most_heads = 0;  // every layer takes the room of the widest
        for (std::uint32_t i = 0; i < keys_.blocks - model_.draft_layers; ++i) {
            most_heads = greater(most_heads, keys_.number("attention.head_count_kv", heads_, i));
        }
        return short_conv(Width{2 * (channels(Heads{most_heads}, HeadDim{head_size()}) + model_.hidden)}, kernel);
    }

    // RWKV is linear attention that also keeps the last token's input to each of its blocks.
    Recurrent linear_attention() {
        if (architecture_.state != State::only) return lightning(Heads{heads_}, HeadDim{head_size()});
        const std::uint32_t size = number("wkv.head_size");
        Recurrent state = lightning(Heads{model_.hidden / greater(size, 1U)}, HeadDim{size});
        state.kernel = 1 + number("token_shift_count", 2);
        return state;
    }

    Recurrent recurrent() {
        using Kind = Recurrent::Kind;
        const Kind kind = architecture_.recurrent;
        if (kind == Kind::short_conv) return convolution();
        if (kind == Kind::lightning) return linear_attention();
        const Kernel kernel{number("ssm.conv_kernel")};
        if (kind == Kind::kimi_delta) return kimi_delta(Heads{heads_}, HeadDim{number("kda.head_dim")}, kernel);
        const std::uint32_t width = number("ssm.inner_size");
        const StateDim state{number("ssm.state_size")};
        const std::uint32_t rank = number("ssm.time_step_rank");  // the head count, in all but Mamba
        if (kind == Kind::mamba) return mamba(Width{width}, state, kernel, Rank{rank});
        if (rank == 0 || width % rank != 0) keys_.fail("ssm.time_step_rank", "does not divide ssm.inner_size");
        const HeadDim dim{width / greater(rank, 1U)};
        const Groups groups{number("ssm.group_count")};
        return kind == Kind::mamba2 ? mamba2(Heads{rank}, dim, state, groups, kernel)
                                    : gated_delta(Heads{rank}, dim, state, groups, kernel);
    }

    // This sizes the compute buffer and the active parameters. The weights come from the tensor table.
    void add_feed_forward() {
        const bool one_block_a_layer = architecture_.state == State::without_kv_ffn;
        const std::uint32_t experts = number("expert_count", 0);
        const bool sparse = experts > 1 && (width_ != 0 || !one_block_a_layer) &&
                            block_ >= number("leading_dense_block_count", 0) &&
                            (block_ + 1) % greater(number("interleave_moe_layer_step", 1), 1U) == 0;
        if (!sparse) {
            if (width_ != 0) layer_.add(Dense{architecture_.dense, width_});
            return;
        }
        const std::uint32_t own_width = number("expert_feed_forward_length", 0);
        const std::uint32_t routed = own_width != 0 ? own_width : width_;
        const std::uint32_t shared = keys_.has("expert_shared_feed_forward_length")
                                         ? number("expert_shared_feed_forward_length")
                                         : channels(Heads{number("expert_shared_count", 0)}, HeadDim{routed});
        const Hidden latent{number(keys_.has("moe_latent_size") ? "moe_latent_size" : "expert_latent_length", 0)};
        layer_.add(
            moe(Experts{experts}, Active{number("expert_used_count")}, Width{routed}, SharedWidth{shared}, latent));
    }

    GgufKeys& keys_;
    const GgufArchitecture& architecture_;
    const ModelInfo& model_;
    std::uint32_t block_;
    std::uint32_t heads_ = 0;
    std::uint32_t kv_heads_ = 0;
    std::uint32_t width_ = 0;  // of the feed-forward block
    Layer layer_;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
