#include "source.hpp"

#include <kvsize/io.hpp>
#include <kvsize/names.hpp>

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
    source.file.dtype = entry.format.plain;
    source.use_format({format_name(entry.format), entry.format});
    return source;
}

std::string advice_on(const std::string& name) {
    const char* meant = suggest_name(catalog, name);
    std::string advice = meant != nullptr ? fmt::format("did you mean {}?", meant) : "`kvsize list` shows the names";
    for (const char* format : {"awq", "gptq", "fp8", "fp4", "gguf", "bit"}) {
        if (lower_case(name).find(format) != std::string::npos)
            return advice + " (--weights gives the size of a quantized one)";
    }
    return advice;
}

Source find_model(const std::string& model, const LoadOptions& options, const Host& host) {
    if (model == "-" && host.input != nullptr) {
        ByteSource input(*host.input);
        Loaded<ModelFile> file = read_model(input, options);
        if (!file) throw InputError("standard input: {}", file.error().message);
        return {"standard input", *std::move(file)};
    }
    if (is_there(model)) return {display_name(model), checked_value(load_model(model, options))};
    const std::optional<fs::path> cached = find_in_hub_cache(model);
    const CatalogEntry* entry = find_named(catalog, model);
    if (cached && (is_there(*cached / "config.json") || entry == nullptr)) {
        return {model, checked_value(load_model(*cached, options))};
    }
    if (entry == nullptr) {
        throw InputError("{}: not found as a file, in the Hugging Face cache or in the catalogue; {}", model,
                         advice_on(model));
    }
    if (!options.as_family.empty()) throw InputError("--as applies to a config.json, not to a catalogue name");
    return from_catalog(model, *entry);
}

}  // namespace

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
    const auto read = [&] { return find_model(model, options, host); };
    const std::string key = shell_line({model, options.as_family, options.prefer_gguf ? "gguf" : ""});
    Source source = host.remember ? host.remember(key, read) : read();
    source.name = safe_text(source.name);
    if (inputs.weights) source.use_format(Value{"--weights", *inputs.weights}.weight_format());
    return source;
}

std::string model_argument(const Inputs& inputs, const Parsed& parsed) {
    const std::size_t expected = inputs.model ? 0 : 1;
    if (parsed.positional.size() < expected) throw InputError("name a model; --help shows how");
    if (parsed.positional.size() > expected)
        throw InputError("unexpected argument {}", in_quotes(parsed.positional[expected]));
    return inputs.model ? *inputs.model : parsed.positional[0];
}

std::vector<std::string_view> known_families() { return family_names(); }

std::string format_name(const WeightFormat& format) {
    if (format.kind == WeightFormat::Kind::mix) return format.mix.name;
    return format.kind == WeightFormat::Kind::packed ? format.packing.name : format.plain.name;
}

}  // namespace calculator
