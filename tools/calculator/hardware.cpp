#include "hardware.hpp"

#include "text.hpp"

namespace calculator {

Hardware hardware_of(const Arguments& arguments) {
    if (arguments.has("--memory") && arguments.has("--gpu")) throw InputError("give --gpu or --memory, but not both");
    if (arguments.has("--utilization") && !arguments.has("--gpu")) throw InputError("--utilization applies to --gpu");
    Hardware hardware{{}, cards_of(arguments)};
    const double utilization = arguments.has("--utilization")
                                   ? parse_real("--utilization", arguments.text("--utilization"))
                                   : default_utilization;
    for (const Card& card : hardware.cards) {
        hardware.deployment.add_device(checked_value(usable_memory(card.memory, utilization)));
    }
    if (arguments.has("--memory")) {
        const Bytes memory = parse_size("--memory", arguments.text("--memory"));
        hardware.cards.push_back({size_text(memory), memory});
        hardware.deployment.add_device(memory);
    }
    if (arguments.has("--reserve")) {
        hardware.deployment.set_reserve(parse_size("--reserve", arguments.text("--reserve")));
    }

    const std::string types = arguments.text("--kv", "f16");
    const std::size_t comma = types.find(',');
    hardware.deployment.precision = {parse_precision("--kv", types.substr(0, comma)),
                                     parse_precision("--kv", types.substr(comma + 1))};
    return hardware;
}

}  // namespace calculator
