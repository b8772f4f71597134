// `kvsize list`
#include <kvsize/names.hpp>

#include "commands.hpp"
#include "source.hpp"

namespace calculator {
namespace {

template <class Entry, std::size_t size>
std::string names_in(const Entry (&entries)[size]) {
    std::vector<std::string_view> names;
    for (const Entry& entry : entries) names.emplace_back(entry.name);
    return wrapped(fmt::to_string(fmt::join(names, ", ")), "  ");
}

std::string model_list() {
    std::string text = "Models, by name or hub id\n";
    for (const CatalogEntry& entry : catalog) text += fmt::format("  {:<24}{}\n", entry.name, entry.also);
    return text;
}

std::string gpu_list() {
    std::vector<std::vector<std::string>> rows{{"GPUs (--gpu)", "total", "free"}};
    for (const Named<Gpu>& entry : gpu_names) {
        rows.push_back({fmt::format("  {}", entry.name), fmt::to_string(entry.value.memory),
                        fmt::to_string(entry.value.free_when_idle())});
    }
    return table(rows) + "  mac-16gb, mac-64gb and so on\n";
}

}  // namespace

Reply run_list(const Words& words, const Host& host) {
    const Syntax syntax{"kvsize list [models|gpus|types|formats|families]",
                        "The names that kvsize knows.",
                        {},
                        "Example:\n  kvsize list gpus"};
    const Parsed parsed = parse(syntax, words, host);
    if (parsed.wants_help) return {Status::answered, help(syntax)};
    const std::pair<std::string, std::string> sections[] = {
        {"models", model_list()},
        {"gpus", gpu_list()},
        {"types", "Cache types (--kv)\n" + names_in(precision_names)},
        {"formats", "Weight formats (--weights)\n" + names_in(format_names)},
        {"families", "Families (--as)\n" + wrapped(fmt::to_string(fmt::join(known_families(), ", ")), "  ")}};
    Words shown;
    for (const auto& [name, text] : sections) {
        if (parsed.positional.empty() || parsed.positional == Words{name}) shown.push_back(text);
    }
    if (shown.empty()) throw InputError("list takes one of models, gpus, types, formats and families");
    return {Status::answered, fmt::to_string(fmt::join(shown, "\n"))};
}

}  // namespace calculator
