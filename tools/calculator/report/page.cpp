// A report as text for a terminal.
#include <algorithm>
#include <cmath>
#include <utility>

#include "report/report.hpp"

namespace calculator {
namespace {

class Page {
public:
    Page(const Report& report, bool colour) : report_(report), footprint_(report.footprint), colour_(colour) {}

    std::string text() const {
        const bool fails = footprint_.refusal != nullptr || report_.verdict == Verdict::does_not_fit;
        const Style style = fails ? red : report_.verdict == Verdict::none ? bold : report_.certain ? green : yellow;
        std::string page = paint(wrapped(headline(report_)), style) + "\n" + subject() + section("Exact", false) +
                           section("Estimated", true) + device_table() + bar();
        if (!report_.remedies.empty()) page += "\nAny one of these would fit\n";
        for (const Advice& remedy : report_.remedies) page += wrapped(remedy.text, "  - ");
        if (fails && !report_.fleet_launch.empty()) {
            page += "\nTo launch each replica\n" + command_lines(report_.fleet_launch);
        }
        page += report_.explanation + (report_.notes.empty() ? "" : "\nNotes\n");
        for (const std::string& note : report_.notes) page += wrapped(note, "  - ");
        return page;
    }

private:
    enum Style { bold = 1, red = 31, green = 32, yellow = 33, blue = 34, cyan = 36 };

    std::string paint(const std::string& text, Style style) const {
        return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(style), text) : text;
    }

    // As a shell takes it, with backslashes where it is too long for a line.
    static std::string command_lines(const Words& words) {
        std::string done;
        std::string line = " ";
        for (const std::string& word : words) {
            const std::string next = safe_text(shell_line({word}));
            if (word[0] == '-' && line.size() + next.size() > 66) done += std::exchange(line, "   ") + " \\\n";
            line += " " + next;
        }
        return done + line + "\n";
    }

    std::string subject() const {
        std::string model = report_.source.name;
        if (const std::optional<ParameterCount>& count = report_.source.file.parameters) {
            model += fmt::format(", {:.2f} billion parameters", static_cast<double>(count->total) / 1e9);
            if (count->active != count->text) {
                model += fmt::format(" ({:.2f} billion active)", static_cast<double>(count->active) / 1e9);
            }
        }
        std::string lines = wrapped(model, "Model     ");
        if (!report_.workload.empty()) lines += wrapped(report_.workload, "Workload  ");
        if (report_.engine != "generic") lines += wrapped(report_.engine + ", " + report_.engine_version, "Engine    ");
        return lines;
    }

    static std::string row(const std::string& label, const std::string& values, const std::string& remark = "") {
        const std::string start = fmt::format("  {:<20}{:>12}", label, values);
        return remark.empty() ? start + "\n" : wrapped(remark, start + "  ");
    }

    static std::string size_row(const std::string& label, Bytes size, const std::string& remark = "") {
        return row(label, fmt::format("{:>12}{:>11}", size, SizeText(size, Units::decimal).c_str()), remark);
    }

    static std::string figure_row(const Figure& figure) {
        const Figure::Number& value = figure.value;
        if (const auto* size = std::get_if<Bytes>(&value)) return size_row(figure.label, *size, figure.unit);
        if (const auto* count = std::get_if<std::uint64_t>(&value)) {
            return row(figure.label, grouped(*count), figure.unit);
        }
        if (const auto* ratio = std::get_if<double>(&value)) {
            return row(figure.label, fmt::format("{:.{}f}{}", *ratio, figure.decimals, figure.unit));
        }
        return "";
    }

    std::string reserve_rows() const {
        const Estimate& reserve = report_.reserve;
        if (report_.hardware.empty() || reserve.centre == Bytes{0}) return "";
        std::string label = report_.reserve_name + (footprint_.gpu_count() > 1 ? ", each GPU" : "");
        label[0] = static_cast<char>(label[0] - 'a' + 'A');
        const std::string range = row("", fmt::format("{:>12} to {}", reserve.low, reserve.high));
        return size_row(label, reserve.centre, report_.reserve_holds) + (reserve.low != reserve.high ? range : "");
    }

    std::string section(const char* title, bool estimates) const {
        std::string rows;
        if (report_.weights.known && report_.weights.estimated == estimates) {
            rows += size_row("Weights", footprint_.weights, report_.weight_format);
        }
        if ((report_.cache_is_estimate || report_.source.file.cache_inferred) == estimates) {
            if (footprint_.kv != Bytes{0}) rows += size_row("KV cache", footprint_.kv, report_.cache_type);
            if (footprint_.state != Bytes{0}) rows += size_row("Recurrent state", footprint_.state);
        }
        for (const Figure& figure : report_.figures) {
            if (figure.estimate == estimates && !figure.label.empty()) rows += figure_row(figure);
        }
        if (report_.reserve_is_estimate == estimates) rows += reserve_rows();
        return rows.empty() ? "" : fmt::format("\n{}\n{}", title, rows);
    }

    // Neighbours that hold the same are one row.
    std::string device_table() const {
        const bool uses_host = footprint_.host.need() != Bytes{0};
        if (footprint_.gpu_count() + (uses_host ? 1 : 0) < 2) return "";
        std::vector<std::vector<std::string>> rows{{"", "weights", "cache", report_.reserve_name, "usable"}};
        const auto cells = [&](const DeviceUse& use) {
            return std::vector<std::string>{"Host", report_.weights.known ? fmt::to_string(use.weights) : "?",
                                            fmt::to_string(use.cache), fmt::to_string(use.reserve),
                                            use.bounded ? fmt::to_string(use.usable) : "-"};
        };
        if (uses_host) rows.push_back(cells(footprint_.host));
        std::uint32_t first = 0;
        std::uint32_t end = 0;
        for (const DeviceUse* use = footprint_.begin(); use != footprint_.end(); ++use) {
            end += use->count;
            if (use + 1 != footprint_.end() && cells(use[1]) == cells(*use)) continue;
            rows.push_back(cells(*use));
            rows.back()[0] =
                end - first == 1 ? fmt::format("GPU {}", first) : fmt::format("GPU {} to {}", first, end - 1);
            first = end;
        }
        return "\n" + table(rows);
    }

    std::string bar() const {
        const bool on_host = footprint_.gpu_count() == 0 || (footprint_.host.over() > footprint_.tightest().over());
        const DeviceUse& device = on_host ? footprint_.host : footprint_.tightest();
        if (!device.bounded || report_.verdict == Verdict::none) return "";
        constexpr double width = 76;
        const auto scale = static_cast<double>(value_of(std::max({device.need(), device.usable, Bytes{1}})));
        const auto column = [&](Bytes size) {
            return static_cast<std::size_t>(std::lround(static_cast<double>(value_of(size)) / scale * width));
        };
        const struct {
            std::string_view name;
            char mark;
            Style style;
            Bytes size;
        } parts[] = {{"weights", '#', blue, device.weights},
                     {"cache", '=', cyan, device.cache},
                     {report_.reserve_name, '~', yellow, device.reserve},
                     {"free", '.', green, device.usable - device.need()}};

        std::string marks;
        std::string legend;
        Bytes so_far{};
        int shown = 0;
        for (const auto& part : parts) {
            if (part.size == Bytes{0}) continue;
            marks += paint(std::string(column(so_far + part.size) - column(so_far), part.mark), part.style);
            legend += fmt::format(" {} {:<8}{:>11}{}", paint(std::string(1, part.mark), part.style), part.name,
                                  part.size, ++shown % 2 == 0 ? "\n" : "     ");
            so_far += part.size;
        }
        const bool over = device.over() != Bytes{0};
        return fmt::format("\n{}, {} usable{}\n[{}]\n{}{}\n",
                           on_host                      ? "Host"
                           : footprint_.gpu_count() > 1 ? "Tightest GPU"
                                                        : "GPU",
                           device.usable, over ? fmt::format(", {} over (past the ^)", device.over()) : "", marks,
                           over ? std::string(column(device.usable), ' ') + "^\n" : "",
                           legend.erase(legend.find_last_not_of(" \n") + 1));
    }

    const Report& report_;
    const Footprint& footprint_;
    bool colour_;
};

}  // namespace

std::string as_text(const Report& report, bool colour) { return Page(report, colour).text(); }

}  // namespace calculator
