#include "machine.hpp"

#include <algorithm>
#include <kvsize/names/gpus.hpp>

#include "this_machine.hpp"

namespace calculator {
namespace {

struct LabelledGpu {
    Gpu gpu;
    std::string label;
};

Bytes size_above_zero(const Value& value, Gigabytes gigabytes) {
    const Bytes size = value.size(gigabytes);
    if (size == Bytes{0}) value.refuse("is no memory at all");
    return size;
}

std::string unit_of(const std::string& size) {
    return lower_case(size.substr(std::min(size.find_first_not_of("0123456789. "), size.size())));
}

bool is_as_sold(const std::string& size) {
    const std::string unit = unit_of(size);
    return unit == "gb" || unit == "g" || unit == "tb";
}

// "Apple M4 Max", "macbook", "m3 ultra"
bool names_a_mac(const std::string& lower) {
    const auto digit_at = [&](std::size_t i) { return lower.find_first_of("0123456789", i) == i; };
    const bool chip = starts_with(lower, "m") && digit_at(1) && !digit_at(2);
    return chip || starts_with(lower, "mac") || starts_with(lower, "apple");
}

std::optional<LabelledGpu> named_gpu(const Value& value) {
    std::vector<std::string_view> names;
    const std::vector<Gpu> found = gpus_named(value.text);
    names.reserve(found.size());
    for (const Gpu& gpu : found) names.emplace_back(gpu.name);
    if (found.size() > 1) value.refuse(fmt::format("is sold in several sizes; say {}", fmt::join(names, " or ")));
    return found.empty() ? std::nullopt : std::optional(LabelledGpu{found[0], found[0].name});
}

LabelledGpu gpu_of(const Value& value) {
    if (std::optional<LabelledGpu> named = named_gpu(value)) return *named;
    const std::string lower = lower_case(value.text);
    if (names_a_mac(lower)) {
        const std::string size = lower.substr(lower.find_last_of("- ") + 1);
        if (unit_of(size).empty() || unit_of(size) == size) {
            value.refuse("is a Mac, which is named by its memory, as in mac-64gb");
        }
        return {mac(size_above_zero(value.part(size), Gigabytes::as_sold)), "mac-" + size};
    }
    // A name can begin with digits, but a size has nothing after them except its unit.
    const std::string unit = unit_of(lower);
    const bool is_unit = unit.empty() || unit == "g" || (unit.size() <= 3 && unit.back() == 'b');
    if (unit.size() < lower.size() && is_unit) {
        const Bytes size = size_above_zero(value, Gigabytes::as_sold);
        if (unit == "gb" || unit == "g") return {card_sold_as(size), fmt::format("{} GB card", std::stod(lower))};
        return {Gpu{"card", size}, fmt::format("{} card", size)};
    }
    const char* meant = suggest_name(gpu_names, value.text);
    value.refuse(meant != nullptr ? fmt::format("is not known; did you mean {}?", meant)
                                  : "is not known; give its size, such as 12GB, or see `kvsize list gpus`");
}

// "2x3090,3060" and, as people and kvsize's own reports write it, "2 × 3090 + 3060".
Words listed_cards(std::string text) {
    constexpr std::string_view times = "\u00D7";
    for (std::size_t at = text.find(times); at != std::string::npos; at = text.find(times, at)) {
        text.replace(at, times.size(), "x");
    }
    std::replace(text.begin(), text.end(), '*', 'x');
    std::replace(text.begin(), text.end(), '+', ',');
    Words items = split(text, ',');
    for (std::string& item : items) item.erase(item.find_last_not_of(' ') + 1).erase(0, item.find_first_not_of(' '));
    return items;
}

}  // namespace

Machine::Machine(const Inputs& inputs) {
    if (inputs.memory && inputs.gpu) throw InputError("give --gpu or --memory, but not both");
    if (inputs.ram) {
        hardware.ram = size_above_zero({"--ram", *inputs.ram}, Gigabytes::as_sold);
        hardware.ram_holds_system = is_as_sold(*inputs.ram);
    }
    if (inputs.memory) {
        const Bytes size = Value{"--memory", *inputs.memory}.size();
        hardware.add(Gpu{"memory", size});
        cards_.push_back({"", fmt::to_string(size)});
    }
    const bool automatic = lower_case(inputs.gpu.value_or("")) == "auto";
    if (automatic) add_this_machine(*inputs.host);
    for (const std::string& item : inputs.gpu && !automatic ? listed_cards(*inputs.gpu) : Words{}) add({"--gpu", item});
    if (const Error error = check(hardware)) throw InputError("--gpu: {}", error.message);
}

void Machine::add_this_machine(const Host& host) {
    const ThisMachine found = probe(host);
    if (hardware.ram == Bytes{0}) hardware.ram = found.ram;
    for (auto first = found.gpus.begin(); first != found.gpus.end();) {
        // Cards of a kind work as equals, so each has what the fullest of them has.
        const auto end =
            std::find_if(first, found.gpus.end(), [&](const FoundGpu& next) { return next.word != first->word; });
        const auto fullest = std::max_element(
            first, end, [](const FoundGpu& a, const FoundGpu& b) { return a.gpu.idle_use < b.gpu.idle_use; });
        const auto count = static_cast<std::uint32_t>(end - first);
        hardware.add(fullest->gpu, count);
        cards_.push_back({first->word, fmt::format("{} ({} free)", first->word, fullest->gpu.free_when_idle()), count});
        first = end;
    }
}

void Machine::add(const Value& item) {
    // In "2x3090" and "4xT4" the x follows a count, and in "7900xtx" it does not.
    const std::size_t x = item.text.find_first_not_of("0123456789 ");
    const std::string rest = x != 0 && x <= 4 ? lower_case(item.text.substr(x)) : "";
    const bool radeon = x == 4 && starts_with(rest, "xt");
    const bool counted = starts_with(rest, "x") && !radeon && !named_gpu(item);
    const Value card =
        counted ? item.part(item.text.substr(std::min(item.text.find_first_not_of(' ', x + 1), item.text.size())))
                : item;
    const auto count = counted ? static_cast<std::uint32_t>(item.part(item.text.substr(0, x)).count()) : 1;
    const LabelledGpu found = gpu_of(card);
    hardware.add(found.gpu, count);
    cards_.push_back({card.text, found.label, count});
}

std::string Machine::describe(std::uint32_t gpus) const {
    if (cards_.empty()) return hardware.ram != Bytes{0} ? fmt::format("a host with {}", hardware.ram) : "";
    if (hardware.alike()) return fmt::format("{} x {}", grouped(gpus), first_label());
    std::vector<std::string> parts;
    for (const Card& card : cards_) {
        const std::uint32_t used = std::min(card.count, gpus);
        if (used != 0) parts.push_back(used == 1 ? card.label : fmt::format("{} x {}", used, card.label));
        gpus -= used;
    }
    return fmt::to_string(fmt::join(parts, " + "));
}

std::string Machine::several(std::uint32_t count) const { return fmt::format("{}x{}", count, cards_.at(0).word); }

}  // namespace calculator
