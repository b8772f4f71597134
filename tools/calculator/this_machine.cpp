#include "this_machine.hpp"

#include <kvsize/names/gpus.hpp>
#include <sstream>

#include "input_error.hpp"
#include "text.hpp"

namespace calculator {
namespace {

using namespace kvsize;

using Table = std::vector<Words>;

Table lines_of(const Host& host, const char* command, char separator) {
    Table lines;
    for (const std::string& line : split(host.output_of(command).value_or(""), '\n')) {
        if (line.find_first_not_of(" \r") != std::string::npos) lines.push_back(split(line, separator));
    }
    return lines;
}

// 0 for "[N/A]" and the like.
double number_in(const std::string& text) {
    double number = 0;
    std::istringstream(text) >> number;
    return number > 0 && number < 1e15 ? number : 0;
}

// The table's card if the name is one of its own, at that size; otherwise one of the size that the tool gives.
FoundGpu identify(const std::string& name, Bytes total, Gpu otherwise) {
    for (const Gpu& known : gpus_named(name)) {
        if (total == Bytes{0} || (known.memory <= total && known.memory >= total * 0.9)) return {known, known.name};
    }
    return {otherwise, fmt::format("{}MiB", otherwise.free_when_idle() / 1_MiB)};
}

void add_nvidia(const Host& host, ThisMachine& machine) {
    const char* command =
        "nvidia-smi --query-gpu=name,memory.total,memory.free,compute_cap --format=csv,noheader,nounits";
    for (const Words& row : lines_of(host, command, ',')) {
        if (row.size() != 4) throw InputError("--gpu auto: nvidia-smi printed {}", in_quotes(row[0]));
        const Bytes total = 1_MiB * number_in(row[1]);
        Gpu unlisted = card_sold_as(total);
        unlisted.maker = Maker::nvidia;
        unlisted.generation = Generation{static_cast<std::uint16_t>(std::min(number_in(row[3]) * 10 + 0.5, 1000.0))};
        FoundGpu found = identify(row[0], total, unlisted);
        if (found.gpu.memory == Bytes{0}) {
            throw InputError("--gpu auto: nvidia-smi gives no size for {}", in_quotes(row[0]));
        }
        // With unified memory it gives no sizes.
        if (total != Bytes{0}) found.gpu = with_free_memory(found.gpu, 1_MiB * number_in(row[2]));
        machine.gpus.push_back(found);
    }
}

void add_amd(const Host& host, ThisMachine& machine) {
    const Table table = lines_of(host, "rocm-smi --showmeminfo vram --showproductname --csv", ',');
    const auto cell = [&](const Words& row, std::string_view heading) {
        for (std::size_t i = 0; i < std::min(row.size(), table[0].size()); ++i) {
            if (lower_case(table[0][i]) == heading) return row[i];
        }
        return std::string();
    };
    for (std::size_t i = 1; i < table.size(); ++i) {
        const Bytes total = Bytes{1} * number_in(cell(table[i], "vram total memory (b)"));
        if (total == Bytes{0}) continue;
        FoundGpu found = identify(cell(table[i], "card series"), total, Gpu{"card", total, Bytes{0}, Maker::amd});
        found.gpu =
            with_free_memory(found.gpu, total - Bytes{1} * number_in(cell(table[i], "vram total used memory (b)")));
        machine.gpus.push_back(found);
    }
}

void add_host(const Host& host, ThisMachine& machine) {
    for (const Words& row : lines_of(host, "cat /proc/meminfo", ':')) {
        if (row.size() == 2 && row[0] == "MemAvailable") machine.ram = 1_KiB * number_in(row[1]);
    }
    if (machine.ram != Bytes{0}) return;
    const Table mac_facts = lines_of(host, "sysctl -n hw.memsize machdep.cpu.brand_string", '\n');
    if (mac_facts.size() != 2) return;
    machine.ram = Bytes{1} * number_in(mac_facts[0][0]);
    if (starts_with(mac_facts[1][0], "Apple")) {
        machine.gpus.push_back({mac(machine.ram), fmt::format("mac-{}gb", machine.ram / 1_GiB)});
    }
}

}  // namespace

ThisMachine probe(const Host& host) {
    if (!host.output_of) throw InputError("--gpu auto cannot see this machine's cards from here; name them");
    ThisMachine machine;
    add_nvidia(host, machine);
    // One engine does not drive both makers' cards, and beside NVIDIA's an AMD one is usually the processor's own.
    if (machine.gpus.empty()) add_amd(host, machine);
    add_host(host, machine);
    if (machine.gpus.empty() && machine.ram == Bytes{0}) {
        throw InputError("--gpu auto found neither a card nor the host's memory; name them with --gpu and --ram");
    }
    return machine;
}

}  // namespace calculator
