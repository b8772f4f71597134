// `kvsize list`
#include <kvsize/names.hpp>

#include "commands.hpp"
#include "text.hpp"

namespace calculator {
namespace {

template <class Entry, std::size_t size>
std::string names_in(const Entry (&entries)[size]) {
    std::string names;
    for (const Entry& entry : entries) names += (names.empty() ? "" : ", ") + std::string(entry.name);
    return wrapped(names, "  ");
}

std::string model_list() {
    std::string text = "Models, by name or hub id\n";
    for (const CatalogEntry& entry : catalog) text += "  " + pad_right(entry.name, 22) + entry.also + "\n";
    return text;
}

std::string gpu_list() {
    std::vector<std::vector<std::string>> rows;
    for (const Named<Gpu>& entry : gpu_names) {
        rows.push_back({std::string("  ") + entry.name, size_text(entry.value.memory)});
    }
    return "GPUs (--gpu), as their runtime reports them\n" + table(rows);
}

}  // namespace

int run_list(const Words& words) {
    const Syntax syntax{"kvsize list [models|gpus|types|formats|families]", "The names that kvsize knows.\n", {}, ""};
    const std::optional<Arguments> arguments = parse_flags(syntax, words);
    if (!arguments) return 0;
    const std::pair<std::string_view, std::string> sections[] = {
        {"models", model_list()},
        {"gpus", gpu_list()},
        {"types", "Cache types (--kv)\n" + names_in(precision_names)},
        {"formats", "Weight formats (--weights)\n" + names_in(format_names)},
        {"families", "Families (--as)\n" + wrapped(family_list(), "  ")}};
    std::string page;
    for (const auto& [name, text] : sections) {
        if (arguments->positional.empty() || arguments->positional == Words{std::string(name)}) {
            page += (page.empty() ? "" : "\n") + text;
        }
    }
    if (page.empty()) throw InputError("list takes one of models, gpus, types, formats and families");
    print(page);
    return 0;
}

}  // namespace calculator
