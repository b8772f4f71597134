#include "source.hpp"

#include <kvsize/io.hpp>
#include <kvsize/names.hpp>

#include "hub/find.hpp"
#include "hub/shelf.hpp"

namespace calculator {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

std::string display_name(const fs::path& path) {
    std::error_code ignored;
    fs::path full = fs::absolute(path, ignored).lexically_normal();
    if (!full.has_filename() || full.filename() == "config.json") full = full.parent_path();
    const std::string extension = lower_case(full.extension().string());
    return (extension == ".json" || extension == ".gguf" || extension == ".safetensors" ? full.stem() : full.filename())
        .string();
}

Source from_catalog(const std::string& name, const CatalogEntry& entry) {
    Source source{name, {}};
    source.file.model = to_model(entry.model);
    source.file.parameters = checked_value(count_parameters(entry.model));
    source.file.dtype = entry.format.plain == fp8 ? bf16 : entry.format.plain;
    source.use_format({format_name(entry.format), entry.format});
    return source;
}

// A slip in a file's name or a catalogue name is not sent to the hub.
bool may_be_on_hub(const Wanted& wanted) {
    const Address& address = wanted.address;
    if (!address.url.empty() || starts_with(wanted.argument, "hf://")) return true;
    const std::string extension = lower_case(fs::path(address.repository).extension().string());
    for (const char* of_a_file : {".json", ".gguf", ".safetensors", ".bin", ".txt", ".yaml"}) {
        if (extension == of_a_file) return false;
    }
    const bool has_owner = address.repository.find('/') != std::string::npos;
    return has_owner ||
           (wanted.argument.find(':') == std::string::npos && suggest_name(catalog, address.repository) == nullptr);
}

std::string advice_on(const std::string& name) {
    if (name.find(':') != std::string::npos && name.find_first_of("/\\") == std::string::npos) {
        return "Ollama has no such model here either, and `ollama list` shows those that it has";
    }
    const char* meant = suggest_name(catalog, name);
    return meant != nullptr ? fmt::format("did you mean {}?", meant) : "`kvsize list` shows the names";
}

Source from_standard_input(std::istream& stream, const LoadOptions& options) {
    ByteSource input(stream);
    Loaded<ModelFile> file = read_model(input, options);
    if (!file) throw InputError("standard input: {}", file.error().message);
    return {"standard input", *std::move(file)};
}

Source find_model(const std::string& model, const Inputs& inputs, const LoadOptions& options, const Host& host) {
    if (const ModelFile* file = host.stand_in ? host.stand_in(model) : nullptr) return {model, *file};
    if (model == "-" && host.input != nullptr) return from_standard_input(*host.input, options);
    if (is_there(model)) return {display_name(model), checked_value(load_model(model, options))};

    const std::optional<Address> address = Address::parse(model);
    Wanted wanted{model, address.value_or(Address{}), inputs, options};
    if (inputs.revision && wanted.address.revision.empty()) wanted.address.revision = *inputs.revision;
    if (inputs.hub_file) wanted.address.file = *inputs.hub_file;
    const CatalogEntry* entry = wanted.address.revision.empty() ? find_named(catalog, model) : nullptr;
    if (std::optional<Source> cached = address ? find_on_this_machine(wanted, entry != nullptr, host) : std::nullopt) {
        return *std::move(cached);
    }
    if (entry != nullptr) {
        if (!options.as_family.empty()) throw InputError("--as applies to a config.json, not to a catalogue name");
        return from_catalog(model, *entry);
    }
    if (std::optional<Source> pulled = find_in_ollama(wanted, host)) return *std::move(pulled);
    if (address && host.connect && may_be_on_hub(wanted)) {
        try {
            return find_on_network(wanted, host);
        } catch (const SeveralModels&) {
            throw;
        } catch (const InputError& error) {
            const char* meant = address->url.empty() ? suggest_name(catalog, model) : nullptr;
            if (meant == nullptr) throw;
            throw InputError("{}; or did you mean {}?", error.what(), meant);
        }
    }
    throw InputError("{}: not found as a file, in the Hugging Face cache or in the catalogue; {}", model,
                     advice_on(model));
}

}  // namespace

// It is here so that the readers are compiled once.
ModelFile Shelf::load(const std::string& file) const {
    ModelFile model = checked_value(file.empty() ? load_model(*files, options) : load_model(*files, file, options));
    keep();
    return model;
}

Checkpoint Source::checkpoint() const {
    Checkpoint result = file.checkpoint();
    if (assumed) result.format = *assumed;
    return result;
}

void Source::use_format(const NamedFormat& format) {
    require_architecture();
    assumed = format.format;
    file.weights = checked_value(file.weigh(format.format));
    file.format = format.name;
    file.stored.reset();
    if (format.format.kind == WeightFormat::Kind::mix) file.stored = file.weights->stored();
    file.weight_notes.clear();
}

void Source::require_architecture() const {
    if (file.model.depth() != 0) return;
    throw InputError("{}: this needs the model's architecture. {}", name, fmt::join(file.notes, " "));
}

void Source::override_context(const Value& json) {
    if (const std::optional<LoadError> error = kvsize::override_context(file.model, json.text)) {
        throw InputError("{}: {}", json.flag, error->message);
    }
}

Source open_model(const std::string& model, const Inputs& inputs, const Host& host) {
    LoadOptions options;
    options.as_family = inputs.family.value_or("");
    options.run_tasks = host.run_tasks;
    options.prefer_gguf = inputs.prefer_gguf;
    const auto read = [&] { return find_model(model, inputs, options, host); };
    const std::string key =
        shell_line({model, options.as_family, options.prefer_gguf ? "gguf" : "", inputs.revision.value_or(""),
                    inputs.hub_file.value_or(""), inputs.finds_projector ? "projector" : ""});
    Source source = host.remember && !host.stand_in ? host.remember(key, read) : read();
    source.name = safe_text(source.name);
    if (inputs.weights) source.use_format(Value{"--weights", *inputs.weights}.weight_format());
    return source;
}

std::string model_argument(const Inputs& inputs, const Parsed& parsed) {
    const std::size_t expected = inputs.model || inputs.hub_model ? 0 : 1;
    if (parsed.positional.size() < expected) throw InputError("name a model; --help shows how");
    if (parsed.positional.size() > expected) {
        throw InputError("unexpected argument {}", in_quotes(parsed.positional[expected]));
    }
    if (inputs.hub_model) return "hf://" + *inputs.hub_model;
    return inputs.model ? *inputs.model : parsed.positional[0];
}

std::vector<std::string_view> known_families() { return family_names(); }

std::string format_name(const WeightFormat& format) {
    if (format.kind == WeightFormat::Kind::mix) return format.mix.name;
    return format.kind == WeightFormat::Kind::packed ? format.packing.name : format.plain.name;
}

}  // namespace calculator
