#include "flags/values.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <kvsize/names.hpp>

#include "text.hpp"

namespace calculator {
namespace {

std::size_t leading_digits(std::string_view text) {
    return std::min(text.find_first_not_of("0123456789"), text.size());
}

// Whether a comma between these two can be the kind that groups digits.
bool groups_digits(std::string_view before, std::string_view after) {
    return !before.empty() && before.size() <= 3 && leading_digits(before) == before.size() &&
           leading_digits(after) == 3;
}

struct Quantity {
    long double number = -1;  // negative if there is none
    std::string unit;
};

// "72.82GiB", "131,072"
Quantity quantity_of(std::string_view text) {
    const std::vector<std::string> groups = split(text, ',');
    std::string joined = groups[0];
    for (std::size_t i = 1; i < groups.size(); ++i) {
        if (!groups_digits(groups[i - 1], groups[i]) || groups[0][0] == '0') return {};
        joined += groups[i];
    }
    const std::string digits = joined.substr(0, joined.find_first_not_of("0123456789."));
    char* end = nullptr;
    const long double number = std::strtold(digits.c_str(), &end);
    if (digits.empty() || *end != '\0') return {};
    return {number, joined.substr(digits.size() + (joined[digits.size()] == ' ' ? 1 : 0))};
}

template <class Entry, std::size_t size>
const Entry& look_up(const Entry (&table)[size], const Value& value) {
    if (const Entry* entry = find_named(table, value.text)) return *entry;
    const char* meant = suggest_name(table, value.text);
    value.refuse(meant != nullptr ? fmt::format("is not known; did you mean {}?", meant)
                                  : "is not known; `kvsize list` shows the names");
}

}  // namespace

void Value::refuse(std::string_view why) const { throw InputError("{}: {} {}", flag, in_quotes(text), why); }

std::uint64_t Value::count(const CountRule& rule) const {
    auto [number, unit] = quantity_of(text);
    const bool iec = rule.suffixes == Suffixes::sglang && unit.size() == 2 && unit[1] == 'i';
    if (iec) unit.pop_back();
    const std::size_t suffix = unit.size() == 1 ? std::string_view("kmgt").find(lower_case(unit)) : std::string::npos;
    const bool decimal =
        rule.suffixes == Suffixes::vllm ? unit == lower_case(unit) : rule.suffixes == Suffixes::sglang && !iec;
    if (suffix != std::string::npos) {
        number *= std::pow(decimal ? 1000.0L : 1024.0L, static_cast<long double>(suffix + 1));
    }
    const long double whole = std::round(number);
    if ((!unit.empty() && suffix == std::string::npos) || std::abs(whole - number) > 1e-6L ||
        whole < static_cast<long double>(rule.least) || whole > static_cast<long double>(rule.most)) {
        refuse(fmt::format("is not a whole number in the range {} to {}", grouped(rule.least), grouped(rule.most)));
    }
    return static_cast<std::uint64_t>(whole);
}

double Value::real() const {
    const auto [number, unit] = quantity_of(text);
    if (number < 0 || number > 1e18L || !unit.empty()) refuse("is not a number");
    // Rounding twice would not give the double that an engine reads.
    return text.find(',') == std::string::npos ? std::strtod(text.c_str(), nullptr) : static_cast<double>(number);
}

Bytes Value::size(Gigabytes gigabytes) const {
    const bool sold = gigabytes == Gigabytes::as_sold;
    const Named<Bytes> units[] = {{"B", Bytes{1}},
                                  {"KiB", 1_KiB},
                                  {"MiB", 1_MiB},
                                  {"GiB", 1_GiB},
                                  {"TiB", 1_TiB},
                                  {"kB", 1_kB},
                                  {"MB", 1_MB},
                                  {"GB", sold ? 1_GiB : 1_GB, sold ? "G" : ""},
                                  {"TB", sold ? 1_TiB : 1_TB}};
    const auto [number, unit] = quantity_of(text);
    // A small bare number is more likely a slip than a count of bytes.
    const bool bare_bytes = unit.empty() && (number == 0 || number >= 1e6L);
    const Named<Bytes>* found = find_named(units, bare_bytes ? "B" : unit);
    if (number < 0 || found == nullptr) refuse("is not a size with a unit, such as 24GiB or 80GB");
    const long double bytes = number * static_cast<long double>(value_of(found->value));
    if (bytes > 1e18L) refuse("is too large");
    return Bytes{static_cast<std::uint64_t>(bytes + 1e-3L)};
}

Precision Value::precision() const { return look_up(precision_names, *this).value; }

NamedFormat Value::weight_format() const {
    const Named<WeightFormat>& entry = look_up(format_names, *this);
    return {entry.name, entry.value};
}

std::vector<Value> Value::numbers(Commas commas) const {
    const std::vector<std::string> parts = split(text, ',');
    std::vector<Value> list;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::string& next = parts[i];
        // "512k" is a length of its own, and nobody writes a length as "072".
        const bool may_group = i != 0 && next.size() == 3 && groups_digits(parts[i - 1], next);
        if (may_group && next[0] == '0') {
            list.back().text += "," + next;
        } else if (may_group && commas == Commas::ambiguous) {
            refuse(fmt::format("is ambiguous: write {0}{1} for one number, or '{0}, {1}' for two", parts[i - 1], next));
        } else {
            list.push_back(part(next.substr(std::min(next.find_first_not_of(' '), next.size()))));
        }
    }
    return list;
}

}  // namespace calculator
