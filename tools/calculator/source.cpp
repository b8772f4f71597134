#include "source.hpp"

#include <atomic>
#include <future>
#include <iostream>
#include <kvsize/io.hpp>
#include <thread>

#include "text.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace calculator {
namespace {

namespace fs = std::filesystem;

std::string display_name(const fs::path& path) {
    std::error_code ignored;
    fs::path full = fs::absolute(path, ignored).lexically_normal();
    if (!full.has_filename() || full.filename() == "config.json") full = full.parent_path();
    const bool known_extension =
        detail::among(detail::lower_case(full.extension().string()), ".json .gguf .safetensors");
    return detail::file_name(known_extension ? full.stem() : full);
}

void run_on_all_cores(std::size_t count, const std::function<void(std::size_t)>& task) {
    std::atomic<std::size_t> next{0};
    const auto work = [&] {
        for (std::size_t i = next++; i < count; i = next++) task(i);
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min<std::size_t>(count, std::thread::hardware_concurrency())) {
        helpers.push_back(std::async(work));
    }
    work();
    for (std::future<void>& helper : helpers) helper.get();
}

ModelFile read_standard_input(const LoadOptions& options) {
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
#endif
    ByteSource input(std::cin);
    Loaded<ModelFile> file = read_model(input, options);
    if (!file) throw InputError("standard input: " + file.error().message);
    return *std::move(file);
}

Source find_model(const std::string& model, const LoadOptions& options) {
    if (model == "-") return {"standard input", read_standard_input(options)};
    if (detail::exists_at(model)) return {display_name(model), checked_value(load_model(model, options))};
    const std::optional<fs::path> cached = find_in_hub_cache(model);
    if (cached && (detail::exists_at(*cached / "config.json") || !catalog_model(model))) {
        return {model, checked_value(load_model(*cached, options))};
    }
    if (std::optional<ModelFile> file = catalog_model(model)) {
        if (!options.as_family.empty()) throw InputError("--as applies to a config.json, not to a catalogue name");
        return {model, std::move(*file)};
    }
    throw InputError(model + ": not found as a file, in the Hugging Face cache or in the catalogue; " +
                     model_suggestion(model));
}

}  // namespace

const Weights& Source::weights() const {
    static const Weights none;
    return file.weights ? *file.weights : none;
}

void Source::use_format(const NamedFormat& format) {
    require_architecture(*this);
    file.weights = checked_value(file.weigh(format.format));
    file.format = format.name;
    file.quantized = format.format.kind != WeightFormat::Kind::uniform;
    file.stored.reset();
    if (format.format.kind == WeightFormat::Kind::mix) file.stored = file.weights->stored();
    file.weight_notes.clear();
}

Source open_model(const std::string& model, const Arguments& arguments) {
    Source source = find_model(model, {arguments.text("--as"), run_on_all_cores});
    source.name = printable(source.name);

    if (arguments.has("--weights")) source.use_format(parse_format(arguments.text("--weights")));
    return source;
}

void override_context(Source& source, const Arguments& arguments) {
    Model& model = source.file.model;
    for (const std::string flag : {"--hf-overrides", "--rope-scaling"}) {
        if (!arguments.has(flag)) continue;
        const std::string text =
            flag == "--rope-scaling" ? "{\"rope_scaling\": " + arguments.text(flag) + "}" : arguments.text(flag);
        if (const auto error = kvsize::override_context(model, text)) throw InputError(flag + ": " + error->message);
    }
}

std::string model_argument(const Arguments& arguments) {
    if (arguments.positional.empty()) throw InputError("name a model; --help shows how");
    if (arguments.positional.size() > 1) {
        throw InputError("unexpected argument " + detail::excerpt(arguments.positional[1]));
    }
    return arguments.positional[0];
}

std::string family_list() {
    std::string names;
    for (const std::string_view family : family_names()) {
        names += (names.empty() ? "" : ", ") + std::string(family);
    }
    return names;
}

void require_architecture(const Source& source) {
    if (source.file.model.depth() == 0) {
        throw InputError(source.name + ": this needs the model's config.json beside its weights");
    }
}

}  // namespace calculator
