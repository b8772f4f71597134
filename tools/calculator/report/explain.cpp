// --explain
#include <algorithm>

#include "report/report.hpp"

namespace calculator {
namespace {

std::string element(const Precision& precision) {
    return grouped(precision.block_bytes) + (precision.blocked() ? "/" + grouped(precision.block_elements) : "") +
           " B" + (precision.head_bytes != 0 ? fmt::format(" + {} B of scale", precision.head_bytes) : "");
}

std::string step(const std::string& arithmetic) { return wrapped(arithmetic, "    "); }

std::string title(const Layer& layer) {
    std::string text;
    const std::string span = grouped(layer.retention.span);
    if (layer.attention) {
        text = layer.attention.kind == Attention::Kind::latent ? "latent attention" : "attention";
        text += !layer.retention.limited()                        ? " over all tokens"
                : layer.retention.kind == Retention::Kind::window ? " in a window of " + span
                                                                  : " in chunks of " + span;
    }
    if (layer.has(Trait::shared_cache)) text = "attention to an earlier layer's cache";
    if (layer.has(Trait::cross_attention)) text = "attention to an image";
    if (layer.recurrent) text += (text.empty() ? "" : ", and ") + std::string("recurrent state");
    return text.empty() ? "feed-forward only" : text;
}

std::string attention_steps(const Layer& layer, const LayerCache& cache, const CachePrecision& precision,
                            Tokens context) {
    const Attention& a = layer.attention;
    const std::string keys = " x " + element(precision.keys);
    std::string row = grouped(a.key_dim) + " (one vector for K and V)" + keys;
    if (a.kind == Attention::Kind::latent) {
        row = "(" + grouped(a.latent_rank) + " latent + " + grouped(a.rope_dim) + " rotary)" + keys;
    }
    if (a.kind == Attention::Kind::heads) {
        row = counted(a.kv_heads, "KV head") + " x (K " + grouped(a.key_dim) + keys + " + V " + grouped(a.value_dim) +
              " x " + element(precision.values) + ")";
    }
    if (!layer.owns_kv()) row = "no K or V of its own";
    std::string text = step(row + " = " + grouped(cache.unit.keys + cache.unit.values) + " B a token");
    if (layer.indexer) {
        text += step("+ " + grouped(layer.indexer.dim) + " indexer" + keys + " = " + grouped(cache.unit.index) +
                     " B an entry");
    }
    const LayerBytes held = cache.bytes(context);
    const std::string pooled = layer.compression == 0 ? "" : ", and 1 entry for every " + grouped(layer.compression);
    return text + step("x " + counted(cache.recent_rows(context), "token") + " kept" + pooled + " = " +
                       fmt::to_string(held.keys + held.values + held.index));
}

std::string source_steps(const LayerCache& cache) {
    const Bytes row = cache.unit.source_keys + cache.unit.source_values;
    if (row == Bytes{0}) return "";
    return step(fmt::format("cross-attention {} B x {} of the source = {}", grouped(row),
                            counted(cache.source, "token"), row * value_of(cache.source)));
}

std::string state_steps(const Layer& layer, const LayerCache& cache, const CachePrecision& precision) {
    const Recurrent& r = layer.recurrent;
    std::string text;
    if (r.kernel != 0) {
        text += step("convolution " + grouped(r.conv_channels()) + " x " + grouped(r.kernel - 1) + " x " +
                     element(precision.convolution) + (layer.ngrams ? ", and the n-gram history" : "") + " = " +
                     fmt::to_string(cache.unit.convolution));
    }
    if (r.state_dim != 0) {
        text += step("state " + grouped(r.width) + " x " + grouped(r.state_dim) + " x " + element(precision.state) +
                     " = " + fmt::to_string(cache.unit.state));
    }
    return text;
}

std::string inputs(const ModelFile& file, bool from_file, const char* heading) {
    std::string list;
    for (const ModelFile::Input& input : file.inputs) {
        if (input.from_file == from_file) list += wrapped(input.key + ": " + input.value, "  ");
    }
    return list.empty() ? "" : "\n" + std::string(heading) + "\n" + list;
}

}  // namespace

std::string explain(const Source& source, const CacheRules& rules, Tokens context) {
    const CachePrecision& precision = rules.precision;
    // Layers that differ only in their feed-forward blocks have the same arithmetic, and are one group.
    struct Group {
        std::string title;
        std::string steps;
        Bytes each;
        std::uint64_t count;
    };
    std::vector<Group> groups;
    const Model& model = source.file.model;
    for (std::uint32_t i = 0; i < model.depth(); ++i) {
        const Layer& layer = model.layer(i);
        const LayerCache cache = checked_value(layer_cache(model, i, rules));
        const Group group{
            title(layer),
            (layer.owns_kv() || layer.owns_index() ? attention_steps(layer, cache, precision, context) : "") +
                source_steps(cache) + state_steps(layer, cache, precision),
            cache.bytes(context).total(), 0};
        auto found = std::find_if(groups.begin(), groups.end(),
                                  [&](const Group& g) { return g.title == group.title && g.steps == group.steps; });
        if (found == groups.end()) found = groups.insert(found, group);
        ++found->count;
    }
    std::string text = "\nOne sequence of " + counted(context, "token") + ", before paging or splitting\n";
    Bytes total{};
    for (const Group& group : groups) {
        total += group.each * group.count;
        text += wrapped(counted(group.count, "layer") + ": " + group.title, "  ") + group.steps;
        text += step(group.steps.empty()
                         ? "no cache"
                         : "x " + counted(group.count, "layer") + " = " + fmt::to_string(group.each * group.count));
    }
    text += wrapped(fmt::format("In all, {} bytes", grouped(total)), "  ");
    const bool catalogued = source.file.inputs.empty() && model.has_family();
    return text + inputs(source.file, true, "From the file") +
           inputs(source.file, false, "From the family's defaults") +
           (catalogued ? "\nEvery input is from the catalogue.\n" : "");
}

}  // namespace calculator
