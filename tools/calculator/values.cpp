#include "values.hpp"

#include <cmath>
#include <cstdlib>
#include <kvsize/io/text.hpp>
#include <kvsize/names.hpp>

#include "text.hpp"

namespace calculator {
namespace {

using detail::excerpt;

[[noreturn]] void refuse(std::string_view flag, std::string_view text, const std::string& why) {
    throw InputError(std::string(flag) + ": " + excerpt(text) + " " + why);
}

// Splits "72.82GiB" into its number and its unit. The number is negative if there is none.
std::pair<long double, std::string> number_and_unit(std::string_view text) {
    const std::string digits(text.substr(0, text.find_first_not_of("0123456789.")));
    char* end = nullptr;
    const long double number = std::strtold(digits.c_str(), &end);
    std::string_view unit = text.substr(digits.size());
    if (detail::starts_with(unit, " ")) unit.remove_prefix(1);
    return {digits.empty() || *end != '\0' ? -1 : number, std::string(unit)};
}

template <class Entry, std::size_t size>
std::string hint(const Entry (&table)[size], std::string_view text) {
    const char* near_miss = suggest_name(table, text);
    return near_miss != nullptr ? std::string("did you mean ") + near_miss + "?" : "`kvsize list` shows the names";
}

template <class Entry, std::size_t size>
const Entry& look_up(const Entry (&table)[size], std::string_view flag, std::string_view text) {
    const Entry* entry = find_named(table, text);
    if (entry == nullptr) refuse(flag, text, "is not known; " + hint(table, text));
    return *entry;
}

}  // namespace

std::uint64_t parse_count(std::string_view flag, std::string_view text, std::uint64_t least, std::uint64_t most,
                          Suffixes suffixes) {
    auto [number, unit] = number_and_unit(text);
    const std::size_t power = unit.empty()       ? 0
                              : unit.size() == 1 ? std::string_view("?kmgt").find(detail::lower_case(unit))
                                                 : 5;
    const bool decimal = suffixes == Suffixes::vllm && unit == detail::lower_case(unit);
    for (std::size_t i = 0; i < power && i < 5; ++i) number *= decimal ? 1000 : 1024;
    const long double whole = std::round(number);
    if (power > 4 || unit == "?" || std::abs(whole - number) > 1e-6L || whole < static_cast<long double>(least) ||
        whole > static_cast<long double>(most)) {
        refuse(flag, text, "is not a whole number in the range " + grouped(least) + " to " + grouped(most));
    }
    return static_cast<std::uint64_t>(whole);
}

std::uint64_t count_of(const Arguments& arguments, std::string_view flag, std::uint64_t otherwise, std::uint64_t least,
                       Suffixes suffixes) {
    return arguments.has(flag) ? parse_count(flag, arguments.text(flag), least, 0xFFFF'FFFF, suffixes) : otherwise;
}

std::uint32_t ranks_of(const Arguments& arguments, std::string_view flag) {
    return static_cast<std::uint32_t>(parse_count(flag, arguments.text(flag, "1"), 1, 256));
}

double parse_real(std::string_view flag, std::string_view text) {
    const auto [number, unit] = number_and_unit(text);
    if (number < 0 || number > 1e18L || !unit.empty()) refuse(flag, text, "is not a number");
    return std::strtod(std::string(text).c_str(), nullptr);
}

Bytes parse_size(std::string_view flag, std::string_view text) {
    constexpr Named<Bytes> units[] = {{"B", Bytes{1}}, {"KiB", 1_KiB}, {"MiB", 1_MiB}, {"GiB", 1_GiB}, {"TiB", 1_TiB},
                                      {"kB", 1_kB},    {"MB", 1_MB},   {"GB", 1_GB},   {"TB", 1_TB}};
    const auto [number, unit] = number_and_unit(text);
    // A small bare number is more likely a slip than a count of bytes.
    const bool bare_bytes = unit.empty() && (number == 0 || number >= 1e6L);
    const Named<Bytes>* found = find_named(units, bare_bytes ? "B" : unit);
    if (number < 0 || found == nullptr) refuse(flag, text, "is not a size with a unit, such as 24GiB or 80GB");
    const long double bytes = number * static_cast<long double>(value_of(found->value));
    if (bytes > 1e18L) refuse(flag, text, "is too large");
    return Bytes{static_cast<std::uint64_t>(bytes + 1e-3L)};
}

Precision parse_precision(std::string_view flag, std::string_view text) {
    return look_up(precision_names, flag, text).value;
}

std::string choice_of(const Arguments& arguments, std::string_view flag, std::string_view choices) {
    std::string text = detail::lower_case(arguments.text(flag, choices.substr(0, choices.find(' '))));
    if (!detail::among(text, choices)) refuse(flag, text, "is not supported; the choices are " + std::string(choices));
    return text;
}

Precision dtype_of(const Arguments& arguments, Precision otherwise, std::string_view flag) {
    const std::string name = choice_of(arguments, flag, "auto bfloat16 bf16 float16 f16 half float32 f32 float");
    if (name == "auto") return otherwise;
    return name[0] == 'b' ? bf16 : detail::among(name, "float32 f32 float") ? f32 : f16;
}

std::vector<Card> cards_of(const Arguments& arguments) {
    std::vector<Card> cards;
    const std::string list = arguments.text("--gpu");
    for (const std::string_view text : detail::split(list, ',')) {
        if (const std::vector<Gpu> known = gpus_named(text); known.size() == 1) {
            cards.push_back({known[0].name, known[0].memory});
        } else if (number_and_unit(text).first >= 0) {
            const Bytes size = parse_size("--gpu", text);
            if (size == Bytes{0}) refuse("--gpu", text, "is not the size of a card");
            cards.push_back({size_text(size) + " card", size});
        } else {
            refuse("--gpu", text, "is not known; give its size, such as 12GiB, or " + hint(gpu_names, text));
        }
    }
    if (arguments.has("--gpu") && cards.empty()) refuse("--gpu", list, "names no GPU");
    return cards;
}

NamedFormat parse_format(std::string_view text) {
    const Named<WeightFormat>& entry = look_up(format_names, "--weights", text);
    return {entry.name, entry.value};
}

std::optional<ModelFile> catalog_model(std::string_view name) {
    const CatalogEntry* entry = find_named(catalog, name);
    if (entry == nullptr) return std::nullopt;
    std::optional<ModelFile> file(std::in_place);
    file->model = to_model(entry->model);
    file->weights = checked_value(weigh(entry->model, entry->format));
    file->parameters = checked_value(count_parameters(entry->model));
    file->dtype = entry->format.plain;
    file->quantized = entry->format.kind != WeightFormat::Kind::uniform;
    file->format = file->quantized ? entry->format.packing.name : entry->format.plain.name;
    return file;
}

std::string model_suggestion(std::string_view name) {
    const std::string lower = detail::lower_case(name);
    const auto named = [&](const char* format) { return detail::contains(lower, format); };
    const bool quantized =
        named("awq") || named("gptq") || named("fp8") || named("fp4") || named("gguf") || named("bit");
    return hint(catalog, name) + (quantized ? " (--weights gives the size of a quantized one)" : "");
}

}  // namespace calculator
