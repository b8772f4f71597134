#include "engines/command.hpp"

namespace calculator {

void add_line_notes(Report& report, const Parsed& parsed, const Hardware& hardware) {
    if (const std::uint32_t used = report.footprint.gpu_count(); used < hardware.count()) {
        report.notes.push_back(fmt::format("This split uses {} of the {} GPUs.", used, hardware.count()));
    }
    if (system_use(hardware).centre != Bytes{0} && report.footprint.host.need() != Bytes{0}) {
        report.notes.emplace_back(
            "The host's figure includes an estimate for the operating system. With --ram in GiB, all of it is free.");
    }
    if (!parsed.variables.empty()) {
        report.notes.push_back(fmt::format("From the environment: {}.", fmt::join(parsed.variables, ", ")));
    }
    if (!parsed.skipped.empty()) {
        report.notes.push_back(
            fmt::format("Passed over, and taken to have no bearing on memory: {}.", fmt::join(parsed.skipped, ", ")));
    }
}

}  // namespace calculator
