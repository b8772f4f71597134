// Writes a model as a C++ header that holds its Architecture type.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kvsize/io/model_file.hpp"
#include "kvsize/io/text.hpp"
#include "kvsize/io/trait_names.hpp"
#include "kvsize/io/type_name.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// The arguments of one template.
class Arguments {
public:
    Arguments& add(std::string text) {
        if (!text.empty()) items_.push_back(std::move(text));
        return *this;
    }
    Arguments& count(const char* type, std::uint64_t n) {
        return add(std::string(type) + "{" + std::to_string(n) + "}");
    }
    Arguments& unless_zero(const char* type, std::uint64_t n) { return n == 0 ? *this : count(type, n); }

    Arguments& traits(Trait set) {
        std::uint64_t unnamed = value_of(set);
        for (const auto& [trait, name] : trait_names) {
            if (has(set, trait)) add(std::string("Trait::") + name);
            unnamed &= ~value_of(trait);
        }
        unless_zero("Trait", unnamed);
        return *this;
    }

    // On one line if that is short enough, or else one to a line. Empty if there are no arguments.
    std::string of(const std::string& name) const {
        if (items_.empty()) return "";
        std::string line;
        std::string lines;
        for (const std::string& item : items_) {
            line += (line.empty() ? "" : ", ") + item;
            lines += lines.empty() ? "\n    " : ",\n    ";
            for (const char c : item) lines += c == '\n' ? "\n    " : std::string(1, c);
        }
        return name + "<" + (name.size() + line.size() <= 100 && !contains(line, "\n") ? line : lines) + ">";
    }

private:
    std::vector<std::string> items_;
};

inline std::string attention_type(const Attention& a) {
    Arguments arguments;
    arguments.count("QueryHeads", a.query_heads);
    switch (a.kind) {
        case Attention::Kind::none: return "";
        case Attention::Kind::latent:
            arguments.count("Rank", a.latent_rank)
                .count("RopeDim", a.rope_dim)
                .count("HeadDim", a.key_dim - a.rope_dim);
            return arguments.count("ValueDim", a.value_dim).unless_zero("QueryRank", a.query_rank).of("Mla");
        case Attention::Kind::tied_kv:
            arguments.count("HeadDim", a.key_dim).count("QueryRank", a.query_rank).count("Groups", a.output_groups);
            return arguments.count("Rank", a.output_rank).of("TiedKv");
        case Attention::Kind::heads: break;
    }
    if (a.key_dim == a.value_dim && (a.kv_heads == 1 || a.kv_heads == a.query_heads)) {
        return arguments.count("HeadDim", a.key_dim).of(a.kv_heads == a.query_heads ? "Mha" : "Mqa");
    }
    arguments.count("KvHeads", a.kv_heads).count("HeadDim", a.key_dim);
    return arguments.unless_zero("ValueDim", a.value_dim == a.key_dim ? 0 : a.value_dim).of("Gqa");
}

inline std::string recurrent_type(const Recurrent& r) {
    using Kind = Recurrent::Kind;
    Arguments arguments;
    if (!r) return "";
    if (r.kind == Kind::short_conv) return arguments.count("Width", r.width).count("Kernel", r.kernel).of("ShortConv");
    if (r.kind == Kind::mamba) {
        return arguments.count("Width", r.width)
            .count("StateDim", r.state_dim)
            .count("Kernel", r.kernel)
            .count("Rank", r.step_rank)
            .of("Mamba");
    }
    arguments.count("Heads", r.heads).count("HeadDim", r.width / r.heads);
    if (r.kind == Kind::lightning) return arguments.of("Lightning");
    if (r.kind == Kind::kimi_delta) return arguments.count("Kernel", r.kernel).of("KimiDelta");
    arguments.count("StateDim", r.state_dim).count("Groups", r.groups).count("Kernel", r.kernel);
    return arguments.unless_zero("Tokens", r.scan_chunk == 256 ? 0 : r.scan_chunk)
        .of(r.kind == Kind::mamba2 ? "Mamba2" : "GatedDelta");
}

inline std::string layers_type(const std::string& count, const Layer& layer) {
    Arguments parts;
    parts.add(count).add(attention_type(layer.attention));
    if (layer.retention.limited()) {
        const bool window = layer.retention.kind == Retention::Kind::window;
        parts.add(Arguments().count("Tokens", value_of(layer.retention.span)).of(window ? "SlidingWindow" : "Chunked"));
    }
    parts.add(Arguments()
                  .unless_zero("Heads", layer.indexer.heads)
                  .unless_zero("HeadDim", layer.indexer.dim)
                  .unless_zero("Pooling", layer.indexer.pool)
                  .unless_zero("Width", layer.indexer.waiting_dim)
                  .of("SparseIndexer"));
    parts.add(recurrent_type(layer.recurrent));
    if (const NgramTable& n = layer.ngrams) {
        Arguments table;
        table.count("Vocab", n.rows).count("Heads", n.heads).count("HeadDim", n.dim).count("Tokens", n.length);
        parts.add(table.count("Kernel", n.kernel).count("Width", n.channels).of("NgramEmbedding"));
    }
    parts.add(Arguments()
                  .unless_zero("Width", layer.dense.width)
                  .of(layer.dense.kind == Dense::Kind::gated ? "GatedMlp" : "Mlp"));
    if (const Mixture& m = layer.mixture) {
        Arguments experts;
        experts.count("Experts", m.experts).count("Active", m.active).count("Width", m.width);
        if (m.shared_width != 0 || m.latent_width != 0) experts.count("SharedWidth", m.shared_width);
        parts.add(experts.unless_zero("Hidden", m.latent_width).of("Moe"));
    }
    Arguments options;
    options.unless_zero("Compression", layer.compression)
        .unless_zero("AdapterRank", layer.adapter_rank)
        .unless_zero("LayerParameters", layer.extra_parameters)
        .traits(layer.traits);
    return parts.add(options.of("With")).of("Layers");
}

inline std::string options_type(const ModelInfo& m) {
    Arguments options;
    options.add(m.has_family() ? "family" : "").traits(m.traits);
    options.unless_zero("Positions", m.positions).unless_zero("EmbeddingWidth", m.embedding_width);
    options.unless_zero("InputOnlyTokens", m.input_only_tokens).unless_zero("LayerInputVocab", m.layer_input_vocab);
    options.unless_zero("LayerInputWidth", m.layer_input_width).unless_zero("AltUpStreams", m.altup_streams);
    options.unless_zero("LaurelRank", m.laurel_rank).unless_zero("HyperStreams", m.hyper_streams);
    options.unless_zero("HyperRank", m.hyper_rank).unless_zero("DraftLayers", m.draft_layers);
    options.unless_zero("OutputRows", m.output_rows).unless_zero("FeatureWidth", m.feature_width);
    options.unless_zero("SourceTokens", value_of(m.source_tokens)).unless_zero("ExtraParameters", m.extra_parameters);
    options.unless_zero("OriginalContext", value_of(m.original_context));
    return options.unless_zero("ExtendedContext", value_of(m.extended_context)).of("With");
}

inline std::string kind_name(std::uint32_t kind) { return "Kind" + std::to_string(kind + 1); }

// Layers [begin, end) as runs, with the pattern that repeats furthest from each place folded.
inline void add_runs(Arguments& parts, const ModelView& model, std::uint32_t begin, std::uint32_t end) {
    const auto repeats = [&](std::uint32_t period) {
        std::uint32_t length = period;
        while (begin + length < end && model.kind_of(begin + length) == model.kind_of(begin + length - period)) {
            ++length;
        }
        return length / period;
    };
    while (begin < end) {
        std::uint32_t period = 1;
        std::uint32_t times = repeats(1);
        for (std::uint32_t longer = 2; begin + 2 * longer <= end; ++longer) {
            if (const std::uint32_t n = repeats(longer); n > 1 && n * longer > times * period) {
                period = longer;
                times = n;
            }
        }
        if (period == 1) {
            parts.add(model.kind_count() == 1 ? layers_type(std::to_string(times), model.kind(0))
                                              : kind_name(model.kind_of(begin)) + "<" + std::to_string(times) + ">");
        } else {
            Arguments pattern;
            add_runs(pattern.add(std::to_string(times)), model, begin, begin + period);
            parts.add(pattern.of("Repeat"));
        }
        begin += period * times;
    }
}

}  // namespace detail

// A header that declares the type `name` and, where the source settles them, `name`_weight_bytes and
// `name`_weight_bytes_are_exact. No text from the model's files goes into it.
inline Loaded<std::string> emit_header(const ModelFile& file, const std::string& name) {
    if (const char* fault = detail::type_name_fault(name)) {
        return LoadError{"the name " + detail::excerpt(name) + " " + fault};
    }
    const ModelView model = file.model;
    if (const Error error = check(model)) return LoadError{error.message};

    const std::string scope = "kvsize::emitted::for_" + name;
    std::string text =
        "// Written by `kvsize emit`.\n#pragma once\n\n#include <kvsize/kvsize.hpp>\n\nnamespace " + scope + " {\n\n";
    if (model.has_family()) text += std::string("inline constexpr char family[] = \"") + model.family + "\";\n\n";
    for (std::uint32_t i = 0; model.kind_count() > 1 && i < model.kind_count(); ++i) {
        text += "template <std::uint32_t n>\nusing " + detail::kind_name(i) + " = " +
                detail::layers_type("n", model.kind(i)) + ";\n\n";
    }
    detail::Arguments parts;
    parts.count("Hidden", model.hidden).count("Vocab", model.vocab).count("Tokens", value_of(model.context));
    detail::add_runs(parts, model, 0, model.depth());
    if (const Tower& tower = model.tower) {
        detail::Arguments arguments;
        arguments.count("Hidden", tower.hidden)
            .add(detail::layers_type(std::to_string(tower.blocks.count), tower.blocks.layer));
        parts.add(arguments.count("Parameters", tower.other_parameters)
                      .of(tower.encodes_source ? "SourceEncoder" : "VisionTower"));
    }
    text += "using Type = " + parts.add(detail::options_type(model)).of("Architecture") + ";\n\n";
    text += "}  // namespace " + scope + "\n\nusing " + name + " = " + scope + "::Type;\n";
    if (file.weights) {
        text += std::string("\n// In the format that the source declares") +
                (file.weights->estimated ? "; an estimate" : "") +
                (file.weights->complete ? "" : "; language model only") + ".\n";
        text += "inline constexpr kvsize::Bytes " + name + "_weight_bytes{" +
                std::to_string(value_of(file.weights->loaded())) + "U};\n";
        text += "inline constexpr bool " + name +
                "_weight_bytes_are_exact = " + (file.weights->exact() ? "true" : "false") + ";\n";
    }
    return text;
}

}  // namespace v0_2
}  // namespace kvsize
