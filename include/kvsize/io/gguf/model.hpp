// A model from GGUF metadata.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "kvsize/io/gguf/architectures.hpp"
#include "kvsize/io/gguf/metadata.hpp"
#include "kvsize/io/model_file.hpp"
#include "kvsize/io/text.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

class GgufModelReader {
public:
    GgufModelReader(const GgufMetadata& metadata, const GgufArchitecture& architecture, ModelFile& file)
        : metadata_(metadata), architecture_(architecture), file_(file) {}

    std::optional<LoadError> read() {
        Model& model = file_.model;
        blocks_ = number("block_count", std::nullopt, 0, max_layers);
        model.family = architecture_.family;
        model.add(Trait::cache_only | architecture_.traits);
        model.hidden = number("embedding_length");
        model.context = Tokens{number("context_length", 0, 0, ~std::uint32_t{0})};
        model.vocab =
            field(lesser<std::uint64_t>(metadata_.array_length("tokenizer.ggml.tokens").value_or(0), max_width + 1));
        if (model.vocab == 0) model.vocab = number("vocab_size", 0);
        model.draft_layers = number("nextn_predict_layers", 0, 0, blocks_);
        if (!metadata_.contains(key("ple.layers"))) {
            model.layer_input_width = number("embedding_length_per_layer_input", 0);
        }
        model.hyper_streams = number("hyper_connection.count", 0);
        model.hyper_rank = number("hyper_connection.low_rank", 0);

        // Gemma 4's assistant counts all its blocks as draft layers, and they read its target's cache.
        const bool assistant = same_text(architecture_.name, "gemma4-assistant");
        if (assistant) model.draft_layers = 0;
        const std::uint32_t depth = blocks_ - model.draft_layers;
        const std::uint32_t shared = assistant ? depth : number("attention.shared_kv_layers", 0, 0, depth);
        for (std::uint32_t i = 0; i < depth && !error_; ++i) {
            LayerRun run{1, layer(i)};
            if (i >= depth - shared) run.layer.add(Trait::shared_cache);
            model.add(run);
        }
        if (const Error error = check(model); error && !error_) return LoadError{error.message};
        return error_;
    }

private:
    using Indexers = GgufArchitecture::Indexers;
    using State = GgufArchitecture::State;

    std::string key(const char* name) const { return std::string(architecture_.name) + "." + name; }

    void fail(const char* name, const std::string& cause) {
        if (!error_) error_ = LoadError{"key " + key(name) + " " + cause};
    }

    // A key that is one number, or one for each layer. It is required unless it has a `fallback`.
    std::uint32_t number(const char* name, std::optional<std::uint32_t> fallback = std::nullopt,
                         std::uint32_t index = 0, std::uint32_t limit = max_width) {
        const std::string full = key(name);
        if (!metadata_.contains(full)) {
            if (!fallback) fail(name, "is missing");
            if (fallback.value_or(0) != 0) record(full, std::to_string(*fallback), false);
            return fallback.value_or(0);
        }
        const std::optional<std::uint64_t> length = metadata_.array_length(full);
        const std::optional<std::int64_t> value = metadata_.integer(full, index);
        // DeepSeek V4's ratios go on past its blocks, for a draft layer that is left out.
        const bool overlong = length > blocks_ && architecture_.indexers == Indexers::compressed;
        if (length && *length != blocks_ && *length != blocks_ - file_.model.draft_layers && !overlong) {
            fail(name, "has " + std::to_string(*length) + " entries for " + std::to_string(blocks_) + " layers");
        } else if (!value || *value < 0 || *value > limit) {
            fail(name, "must be a whole number from 0 to " + std::to_string(limit));
        } else {
            record(full, length ? "one for each layer" : std::to_string(*value), true);
            return field(*value);
        }
        return 0;
    }

    bool lists(const char* name, std::uint32_t layer) const {
        const std::string full = key(name);
        for (std::uint32_t i = 0; i < lesser<std::uint64_t>(metadata_.array_length(full).value_or(0), blocks_); ++i) {
            if (metadata_.integer(full, i) == std::int64_t{layer}) return true;
        }
        return false;
    }

    void record(const std::string& full, std::string value, bool from_file) {
        for (const ModelFile::Input& input : file_.inputs) {
            if (input.key == full) return;
        }
        file_.inputs.push_back({full, std::move(value), from_file});
    }

    Retention retention(std::uint32_t i) {
        using Windows = GgufArchitecture::Windows;
        const char* const pattern = "attention.sliding_window_pattern";
        const Windows where = architecture_.windows;
        if (where == Windows::nowhere) return {};
        const Tokens window{
            number("attention.sliding_window", field(architecture_.default_window), 0, ~std::uint32_t{0})};
        if (window == Tokens{0}) return {};
        const Retention limited = where == Windows::chunks ? chunked(window) : sliding_window(window);
        if (where == Windows::everywhere) return limited;
        // As in llama.cpp, an array marks the sliding layers, and a scalar replaces the period.
        if (where == Windows::by_array || metadata_.array_length(key(pattern))) {
            return number(pattern, std::nullopt, i) != 0 ? limited : Retention{};
        }
        const std::uint32_t period = number(pattern, architecture_.window_period);
        return period != 0 && (where == Windows::first_of_period ? i : i + 1) % period == 0 ? Retention{} : limited;
    }

    Attention attention(std::uint32_t heads, std::uint32_t kv_heads, bool windowed) {
        if (architecture_.indexers == Indexers::compressed) {
            return tied_kv(QueryHeads{heads}, HeadDim{number("attention.key_length")},
                           QueryRank{number("attention.q_lora_rank")}, Groups{number("attention.output_group_count")},
                           Rank{number("attention.output_lora_rank")});
        }
        if (const std::uint32_t key_dim = number("attention.key_length_mla", 0); key_dim != 0) {
            const std::uint32_t rope = number("rope.dimension_count", std::nullopt, 0, key_dim);
            return mla(QueryHeads{heads}, Rank{number("attention.kv_lora_rank")}, RopeDim{rope},
                       HeadDim{key_dim - rope}, ValueDim{number("attention.value_length_mla")},
                       QueryRank{number("attention.q_lora_rank", 0)});
        }
        const std::uint32_t implied = file_.model.hidden / greater(number("attention.head_count"), 1U);
        std::uint32_t key_dim = number("attention.key_length", implied);
        std::uint32_t value_dim = number("attention.value_length", implied);
        if (windowed && metadata_.contains(key("attention.key_length_swa"))) {
            key_dim = number("attention.key_length_swa");
        }
        if (windowed && metadata_.contains(key("attention.value_length_swa"))) {
            value_dim = number("attention.value_length_swa");
        }
        if (heads % kv_heads != 0) fail("attention.head_count_kv", "does not divide head_count");
        return gqa(QueryHeads{heads}, KvHeads{kv_heads}, HeadDim{key_dim}, ValueDim{value_dim});
    }

    bool has_indexer(std::uint32_t i, const Layer& layer) {
        if (metadata_.contains(key("attention.indexer.types"))) return number("attention.indexer.types", 0, i) != 0;
        switch (architecture_.indexers) {
            case Indexers::after_dense_layers: return i >= number("leading_dense_block_count", 0);
            case Indexers::shared_at_a_million: return file_.model.context < Tokens{1U << 20U} || i < 2 || i % 4 == 2;
            case Indexers::compressed: return layer.compression != 0 && layer.compression <= 4;
            case Indexers::everywhere: break;
        }
        return true;
    }

    void add_attention(std::uint32_t i, std::uint32_t heads, std::uint32_t kv_heads, Layer& layer) {
        layer.add(retention(i));
        layer.add(attention(heads, kv_heads, layer.retention.limited()));
        if (architecture_.encoder) layer.add(Trait::uncached);
        // The same key says how DeepSeek V4 pools its entries, and how Qwen4 pools its index keys.
        const bool compressed = architecture_.indexers == Indexers::compressed;
        const char* const ratios = "attention.compress_ratios";
        const char* const sources = "attention.kv_source_layers";  // in V4.1, the other layers read these ones' entries
        if (compressed && (!metadata_.contains(key(sources)) || lists(sources, i))) {
            layer.compression = number(ratios, std::nullopt, i);
        }
        if (!has_indexer(i, layer)) return;
        layer.add(sparse_indexer(Heads{number("attention.indexer.head_count", 0)},
                                 HeadDim{number("attention.indexer.key_length", 0)},
                                 Pooling{compressed ? 0 : number("attention.indexer.kpool", number(ratios, 0, i))}));
    }

    // Qwen4's. The table's rows are in the tensor table, and have no bearing on the cache.
    NgramTable ngrams(std::uint32_t i) {
        if (architecture_.state == State::nowhere || !lists("ple.layers", i)) return {};
        const std::uint32_t length = number("ple.ngram_size", std::nullopt, 0, 8);
        const Heads heads{(greater(length, 1U) - 1) * number("ple.heads_per_ngram")};
        return ngram_embedding(Vocab{1}, heads, HeadDim{number("embedding_length_per_layer_input")}, Tokens{length},
                               Kernel{number("ple.conv_kernel")},
                               Width{channels(Heads{file_.model.hyper_streams}, HeadDim{file_.model.hidden})});
    }

    Recurrent recurrent(std::uint32_t i) {
        using Kind = Recurrent::Kind;
        const Kind kind = architecture_.recurrent;
        if (kind == Kind::short_conv) return short_conv(Width{file_.model.hidden}, Kernel{number("shortconv.l_cache")});
        if (kind == Kind::lightning) {
            const std::uint32_t heads = number("attention.head_count", std::nullopt, i);
            return lightning(Heads{heads},
                             HeadDim{number("attention.key_length", file_.model.hidden / greater(heads, 1U))});
        }
        const Kernel kernel{number("ssm.conv_kernel")};
        if (kind == Kind::kimi_delta) {
            return kimi_delta(Heads{number("attention.head_count", std::nullopt, i)}, HeadDim{number("kda.head_dim")},
                              kernel);
        }
        const std::uint32_t width = number("ssm.inner_size");
        const StateDim state{number("ssm.state_size")};
        const std::uint32_t rank = number("ssm.time_step_rank");  // the head count, in all but Mamba
        if (kind == Kind::mamba) return mamba(Width{width}, state, kernel, Rank{rank});
        if (rank == 0 || width % rank != 0) fail("ssm.time_step_rank", "does not divide ssm.inner_size");
        const HeadDim dim{width / greater(rank, 1U)};
        const Groups groups{number("ssm.group_count")};
        return kind == Kind::mamba2 ? mamba2(Heads{rank}, dim, state, groups, kernel)
                                    : gated_delta(Heads{rank}, dim, state, groups, kernel);
    }

    bool has_state(std::uint32_t i, std::uint32_t kv_heads, std::uint32_t width) {
        switch (architecture_.state) {
            case State::nowhere: return false;
            case State::without_kv: return kv_heads == 0;
            case State::without_kv_ffn: return kv_heads == 0 && width == 0;
            case State::between:
                if (metadata_.contains(key("attention.recurrent_layers"))) {
                    return number("attention.recurrent_layers", 0, i) != 0;
                }
                return (i + 1) % greater(number("full_attention_interval",
                                                architecture_.recurrent == Recurrent::Kind::lightning ? 8 : 4),
                                         1U) !=
                       0;
            default: return true;
        }
    }

    Layer layer(std::uint32_t i) {
        Layer layer;
        const std::uint32_t heads =
            architecture_.state == State::only ? 0 : number("attention.head_count", std::nullopt, i);
        const std::uint32_t kv_heads = heads == 0 ? 0 : number("attention.head_count_kv", heads, i);
        const std::uint32_t width = number("feed_forward_length", 0, i);
        if (has_state(i, kv_heads, width)) layer.add(recurrent(i));
        if (kv_heads != 0 && (!layer.recurrent || architecture_.state == State::beside)) {
            add_attention(i, heads, kv_heads, layer);
        } else if (!layer.recurrent && !metadata_.array_length(key("attention.head_count_kv"))) {
            fail(heads == 0 ? "attention.head_count" : "attention.head_count_kv", "must not be zero");
        }

        layer.add(ngrams(i));

        // These size the compute buffer and the active parameters; the weights come from the tensor table.
        const std::uint32_t experts = number("expert_count", 0);
        const bool has_block = width != 0 || architecture_.state != State::without_kv_ffn;
        if (experts > 1 && has_block && i >= number("leading_dense_block_count", 0)) {
            const std::uint32_t own_width = number("expert_feed_forward_length", 0, i);
            const std::uint32_t routed = own_width != 0 ? own_width : width;
            const char* const shared_key = "expert_shared_feed_forward_length";
            const std::uint32_t shared = metadata_.contains(key(shared_key))
                                             ? number(shared_key)
                                             : channels(Heads{number("expert_shared_count", 0)}, HeadDim{routed});
            layer.add(moe(Experts{experts}, Active{number("expert_used_count")}, Width{routed}, SharedWidth{shared}));
        } else if (width != 0) {
            layer.add(architecture_.state == State::without_kv_ffn ? mlp(Width{width}) : gated_mlp(Width{width}));
        }
        return layer;
    }

    const GgufMetadata& metadata_;
    const GgufArchitecture& architecture_;
    ModelFile& file_;
    std::uint32_t blocks_ = 0;
    std::optional<LoadError> error_;
};

}  // namespace detail

// The architecture alone: metadata settles the cache, and the weights need the tensor table.
inline Loaded<ModelFile> model_from_gguf(const GgufMetadata& metadata) {
    if (metadata.text("general.type") == "adapter") return LoadError{"this is a LoRA adapter; give its base model"};
    const std::optional<std::string> name = metadata.text("general.architecture");
    if (!name) return LoadError{"key general.architecture is missing"};
    if (name == "clip") return LoadError{"this is a multimodal projector (mmproj); give its language model"};
    const detail::GgufArchitecture* architecture = detail::find_gguf_architecture(*name);
    if (architecture == nullptr) {
        return LoadError{"general.architecture " + detail::excerpt(*name) + " is not one that kvsize knows"};
    }
    Loaded<ModelFile> file(std::in_place);
    if (auto error = detail::GgufModelReader(metadata, *architecture, *file).read()) return *error;
    return file;
}

}  // namespace v0_2
}  // namespace kvsize
