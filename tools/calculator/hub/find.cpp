#include "hub/find.hpp"

#include <algorithm>
#include <kvsize/io/related_files.hpp>
#include <kvsize/launch/llama_cpp_companions.hpp>

#include "hub/local_stores.hpp"
#include "hub/ollama.hpp"
#include "hub/shelf.hpp"
#include "hub/variables.hpp"

namespace calculator {
namespace {

std::string shelf_name(const Wanted& wanted) {
    const Address& address = wanted.address;
    return address.repository + (address.revision.empty() ? "" : "@") + address.revision;
}

Shelf local_shelf(const Wanted& wanted, const std::filesystem::path& folder) {
    return {shelf_name(wanted), std::make_shared<Folder>(folder), wanted.options};
}

// `prefix` is that of the repository's files, where they share a folder with others.
Source open_gguf(const Wanted& wanted, const Shelf& shelf, const std::string& file, const std::string& prefix = {}) {
    Source source{wanted.as_llama_cpp_downloads() ? wanted.argument.substr(5) : wanted.argument, shelf.load(file)};
    if (!ends_with(file, ".json")) {
        source.file.weight_notes.push_back(fmt::format("The weights are those of {}.", file));
    }
    if (!wanted.as_llama_cpp_downloads() || !wanted.inputs.finds_projector) return source;
    std::vector<Files::Entry> entries = checked_value(shelf.files->list());
    const auto is_foreign = [&](const Files::Entry& entry) { return !starts_with(entry.name, prefix); };
    entries.erase(std::remove_if(entries.begin(), entries.end(), is_foreign), entries.end());
    if (const std::string projector = choose_projector(entries, file); !projector.empty()) {
        source.projector = checked_value(llama_cpp::load_projector(*shelf.files, projector));
        source.file.weight_notes.push_back(fmt::format("-hf also loads {}, unless --no-mmproj is given.", projector));
        shelf.keep();
    }
    return source;
}

// An interrupted download leaves only some of the shards that `file` is one of, and the hub has the rest.
bool is_partly_downloaded(const std::vector<Files::Entry>& entries, const std::string& file, const Host& host) {
    return !is_offline(host) && lacks_shards(entries, file);
}

std::optional<Source> find_local_gguf(const Wanted& wanted, const std::string& tag, const Host& host) {
    for (const LocalCopy& copy : local_copies(wanted.address, host)) {
        const Shelf shelf = local_shelf(wanted, copy.folder);
        std::vector<GgufModel> models;
        std::string prefix;  // in the files' own letter case
        for (GgufModel model : checked_value(gguf_models(*shelf.files))) {
            if (!starts_with(lower_case(model.name), lower_case(copy.prefix))) continue;
            prefix = model.name.substr(0, copy.prefix.size());
            model.name.erase(0, copy.prefix.size());
            models.push_back(model);
        }
        const std::optional<GgufModel> chosen = choose_gguf(models, tag);
        if (chosen && !is_partly_downloaded(checked_value(shelf.files->list()), prefix + chosen->name, host)) {
            return open_gguf(wanted, shelf, prefix + chosen->name, prefix);
        }
    }
    return std::nullopt;
}

bool has_safetensors(const std::vector<Files::Entry>& entries) {
    return std::any_of(entries.begin(), entries.end(), [](const Files::Entry& entry) {
        return ends_with(entry.name, ".safetensors") && entry.name.find('/') == std::string::npos;
    });
}

bool has_config(const std::vector<Files::Entry>& entries) {
    return std::any_of(entries.begin(), entries.end(),
                       [](const Files::Entry& entry) { return entry.name == "config.json"; });
}

Source open_whole(const Wanted& wanted, const Shelf& shelf, const std::string& shown) {
    const std::vector<GgufModel> ggufs = checked_value(gguf_models(*shelf.files));
    if (ggufs.size() > 1 && (wanted.options.prefer_gguf || !has_safetensors(checked_value(shelf.files->list())))) {
        throw SeveralModels({shelf, ggufs, wanted.argument, wanted.inputs});
    }
    return {shown, shelf.load("")};
}

}  // namespace

std::optional<Source> find_on_this_machine(const Wanted& wanted, bool in_catalog, const Host& host) {
    const Address& address = wanted.address;
    if (!address.url.empty()) return std::nullopt;
    if (wanted.names_a_gguf()) {
        const std::string tag = address.file.empty() ? address.tag : address.file;
        // With no tag, llama.cpp would download Q4_K_M before it settled for another that is here.
        return find_local_gguf(wanted, tag.empty() && !is_offline(host) ? "Q4_K_M" : tag, host);
    }
    const std::optional<std::filesystem::path> snapshot = cached_snapshot(address, host);
    for (const LocalCopy& copy : local_copies(address, host)) {
        if (!copy.prefix.empty()) continue;
        const Shelf shelf = local_shelf(wanted, copy.folder);
        const std::vector<Files::Entry> entries = checked_value(shelf.files->list());
        const auto is_shard = [](const Files::Entry& entry) { return starts_with(entry.name, "model-0"); };
        const auto shard = std::find_if(entries.begin(), entries.end(), is_shard);
        if (shard != entries.end() && is_partly_downloaded(entries, shard->name, host)) continue;
        const bool has_weights = has_safetensors(entries) || !checked_value(gguf_models(*shelf.files)).empty();
        if (has_config(entries) || (has_weights && !in_catalog && copy.folder == snapshot)) {
            return open_whole(wanted, shelf, wanted.argument);
        }
    }
    return std::nullopt;
}

std::optional<Source> find_in_ollama(const Wanted& wanted, const Host& host) {
    const Shelf shelf{wanted.argument, ollama_files(wanted.argument, host), wanted.options};
    if (!shelf.files) return std::nullopt;
    Source source{wanted.argument, shelf.load("")};
    const std::string name = choose_projector(checked_value(shelf.files->list()), "");
    if (name.empty() || !source.file.weights || !wanted.inputs.finds_projector) return source;
    // llama.cpp places a projector by rules of its own. To any other engine it is a part of the model.
    const llama_cpp::Projector projector = checked_value(llama_cpp::load_projector(*shelf.files, name));
    if (wanted.options.prefer_gguf) {
        source.projector = projector;
    } else {
        source.file.weights->towers += projector.weights;
        source.file.stored = source.file.weights->stored();
    }
    source.file.weight_notes.emplace_back("The weights include the multimodal projector that Ollama loads with them.");
    return source;
}

Source find_on_network(const Wanted& wanted, const Host& host) {
    const std::shared_ptr<RemoteFiles> remote = host.connect(wanted.address, host);
    const bool is_url = !wanted.address.url.empty();
    Shelf shelf{is_url ? remote->locate("") : shelf_name(wanted), remote, wanted.options, [remote] { remote->keep(); }};
    shelf.options.run_tasks = remote->task_runner();
    if (const std::string file = remote->named_file(); !file.empty()) {
        return is_url ? Source{remote->locate(file), shelf.load(file)} : open_gguf(wanted, shelf, file);
    }
    if (!wanted.names_a_gguf()) return open_whole(wanted, shelf, is_url ? shelf.name : wanted.argument);

    const std::vector<GgufModel> ggufs = checked_value(gguf_models(*remote));
    if (ggufs.empty()) {
        throw InputError("{} has no GGUF model; --weights Q4_K_M, say, sizes one from its config", shelf.name);
    }
    const std::optional<GgufModel> chosen = choose_gguf(ggufs, wanted.address.tag);
    if (!chosen) {
        throw InputError("{} has no GGUF of the tag {}; it has {}", shelf.name, in_quotes(wanted.address.tag),
                         tag_list(ggufs));
    }
    return open_gguf(wanted, shelf, chosen->name);
}

}  // namespace calculator
