#include "report.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "text.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace calculator {
namespace {

bool wants_colour() {
    const char* no_colour = std::getenv("NO_COLOR");
    const char* terminal = std::getenv("TERM");
    return isatty(fileno(stdout)) != 0 && (no_colour == nullptr || *no_colour == '\0') && terminal != nullptr &&
           std::string_view(terminal) != "dumb";
}

std::vector<std::string> model_notes(const Report& report) {
    const ModelFile& file = report.source.file;
    std::vector<std::string> notes = file.notes;
    notes.insert(notes.end(), file.weight_notes.begin(), file.weight_notes.end());
    if (file.model.beyond_context(report.context)) {
        notes.push_back(grouped(value_of(report.context)) + " tokens is past the trained context of " +
                        grouped(value_of(file.model.context)) + "; the arithmetic holds, but the model may not.");
    }
    if (file.weights && !file.weights->complete) {
        notes.emplace_back("The weights are the language model only: a vision or audio tower is not counted.");
    }
    if (file.weights && file.weights->estimated) {
        notes.emplace_back(
            "The weights are an estimate: no published size confirms this layout. The model's own files give the exact "
            "figure.");
    }
    if (file.model.has(Trait::unmodelled_tower) && file.weights && file.weights->complete) {
        notes.emplace_back("The total of parameters is not known: a tower is counted in bytes only.");
    }
    return notes;
}

}  // namespace

int deliver(Report& report, const Arguments& arguments) {
    Bytes sum = report.weights.value_or(Bytes{0}) + report.kv.value_or(Bytes{0}) + report.state;
    for (const DeviceUse& device : report.devices) sum += device.need();
    if (sum == too_large) throw InputError("the size is too large: it overflows 64 bits");

    const std::vector<std::string> common = model_notes(report);
    report.notes.insert(report.notes.begin(), common.begin(), common.end());
    if (report.refusal != nullptr) {
        report.notes.insert(report.notes.begin(), report.engine + " would not start: " + report.refusal + ".");
    }
    const bool json = arguments.has("--json");
    if (json && report.weights && !report.source.file.stored) {
        report.notes.emplace_back("stored_bytes needs the weight files, which can also hold draft layers and copies.");
    }
    print(json ? as_json(report) : as_text(report, wants_colour()));
    return report.refusal != nullptr || report.fits == false ? 1 : 0;
}

std::string describe_types(const Precision& keys, const Precision& values) {
    return keys == values ? keys.name : std::string(keys.name) + " and " + values.name;
}

std::string describe_cards(const std::vector<Card>& cards, std::uint64_t ranks) {
    const auto like_first = [&](const Card& card) { return card.name == cards[0].name; };
    if (cards.empty()) return "";
    if (std::all_of(cards.begin(), cards.end(), like_first)) return grouped(ranks) + " x " + cards[0].name;
    std::string list;
    for (const Card& card : cards) list += (list.empty() ? "" : " + ") + card.name;
    return list;
}

}  // namespace calculator
