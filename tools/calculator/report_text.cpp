#include <algorithm>
#include <cmath>

#include "report.hpp"
#include "text.hpp"

namespace calculator {
namespace {

class Page {
public:
    Page(const Report& report, bool colour) : report_(report), file_(report.source.file), colour_(colour) {}

    std::string text() const {
        std::string page =
            headline() + "\n" + subject() + section("Exact", false) + section("Estimated", true) + devices();
        if (!report_.remedies.empty()) page += "\nAny one of these would fit\n";
        for (const std::string& remedy : report_.remedies) page += wrapped(remedy, "  - ");
        page += report_.explanation;
        std::string notes;
        // A refusal is the first note, and the headline has already given it.
        for (std::size_t i = report_.refusal != nullptr ? 1 : 0; i < report_.notes.size(); ++i) {
            notes += wrapped(report_.notes[i], "  - ");
        }
        return notes.empty() ? page : page + "\nNotes\n" + notes;
    }

private:
    enum Style { bold = 1, red = 31, green = 32, yellow = 33, blue = 34, cyan = 36 };

    std::string paint(const std::string& text, Style style) const {
        return colour_ ? "\x1b[" + std::to_string(style) + "m" + text + "\x1b[0m" : text;
    }

    std::string headline() const {
        const std::string scope = file_.weights && !file_.weights->complete ? " (language model only)" : "";
        if (report_.refusal != nullptr) {
            return paint(wrapped(report_.engine + " would not start: " + report_.refusal + "."), red);
        }
        if (report_.fits) {
            const std::string verdict =
                (*report_.fits ? "Fits on " : "Does not fit on ") + report_.hardware + scope + ". ";
            return paint(wrapped(verdict + report_.answer), *report_.fits ? green : red);
        }
        std::string sizes;
        if (report_.kv) sizes = size_text(*report_.kv + report_.state) + " of cache";
        if (const auto size = report_.weights) {
            sizes += (sizes.empty() ? "" : " and ") + size_text(*size) + " of weights" + scope;
        }
        return paint(wrapped(sizes + ". " + report_.answer), bold);
    }

    std::string subject() const {
        std::string model = report_.source.name;
        if (const auto& p = file_.parameters) {
            const auto billions = [](std::uint64_t n) { return fixed(static_cast<double>(n) / 1e9, 2) + " billion"; };
            model += ", " + billions(p->total) + " parameters";
            if (p->active != p->text) model += " (" + billions(p->active) + " active)";
        }
        std::string lines = wrapped(model, "Model     ");
        if (!report_.workload.empty()) lines += wrapped(report_.workload, "Workload  ");
        if (report_.engine != "generic") lines += wrapped(report_.engine + ", " + report_.engine_version, "Engine    ");
        return lines;
    }

    static std::string row(const std::string& label, const std::string& value, const std::string& rest = "") {
        const std::string start = "  " + pad_right(label, 20) + pad_left(value, 12);
        return rest.empty() ? start + "\n" : wrapped(rest, start + "  ");
    }

    static std::string size_row(const std::string& label, Bytes size, const std::string& remark = "") {
        const std::string start = "  " + pad_right(label, 20) + pad_left(size_text(size), 12) +
                                  pad_left(SizeText(size, Units::decimal).c_str(), 11);
        return remark.empty() ? start + "\n" : wrapped(remark, start + "  ");
    }

    static std::string figure_row(const Figure& figure) {
        if (const auto* size = std::get_if<Bytes>(&figure.value)) return size_row(figure.label, *size);
        if (const auto* count = std::get_if<std::uint64_t>(&figure.value)) {
            return row(figure.label, grouped(*count), figure.unit);
        }
        if (const auto* ratio = std::get_if<double>(&figure.value)) return row(figure.label, fixed(*ratio, 2) + "x");
        return "";
    }

    std::string section(const char* title, bool estimates) const {
        std::string rows;
        if (report_.weights && file_.weights->estimated == estimates) {
            rows += size_row("Weights", *report_.weights, file_.format);
        }
        if (report_.kv && report_.cache_is_estimate == estimates) {
            if (*report_.kv != Bytes{0}) rows += size_row("KV cache", *report_.kv, report_.cache_type);
            if (report_.state != Bytes{0}) rows += size_row("Recurrent state", report_.state);
        }
        for (const Figure& figure : report_.figures) {
            if (figure.estimate == estimates && !figure.label.empty()) rows += figure_row(figure);
        }
        const DeviceUse* device = tightest();
        if (device != nullptr && device->reserve != Bytes{0} && !report_.reserve_holds.empty() &&
            report_.reserve_is_estimate == estimates) {
            rows += size_row(report_.devices.size() > 2 ? "Reserve, each GPU" : "Reserve", device->reserve,
                             report_.reserve_holds);
        }
        return rows.empty() ? "" : "\n" + std::string(title) + "\n" + rows;
    }

    const DeviceUse* tightest() const {
        const DeviceUse* found = nullptr;
        for (const DeviceUse& device : report_.devices) {
            if (device.memory &&
                (found == nullptr || device.need() + *found->memory > found->need() + *device.memory)) {
                found = &device;
            }
        }
        return found;
    }

    // Neighbours that hold the same are one row.
    std::string device_table() const {
        std::vector<std::vector<std::string>> rows{{"", "weights", "cache", report_.reserve_name, "usable"}};
        const auto& all = report_.devices;
        for (std::size_t i = all[0].need() == Bytes{0} ? 1 : 0, end = 0; i < all.size(); i = end) {
            const DeviceUse& d = all[i];
            const auto same = [&](const DeviceUse& other) {
                return other.weights == d.weights && other.cache == d.cache && other.memory == d.memory;
            };
            for (end = i + 1; i != 0 && end < all.size() && same(all[end]);) ++end;
            const std::string name =
                i == 0 ? "Host"
                       : "GPU " + std::to_string(i - 1) + (end > i + 1 ? " to " + std::to_string(end - 2) : "");
            rows.push_back({name, report_.weights ? size_text(d.weights) : "?", size_text(d.cache),
                            size_text(d.reserve), d.memory ? size_text(*d.memory) : "-"});
        }
        return "\n" + table(rows);
    }

    std::string bar(const DeviceUse& device) const {
        constexpr double width = 76;
        const Bytes memory = device.memory.value_or(Bytes{0});
        const auto scale = static_cast<double>(value_of(std::max({device.need(), memory, Bytes{1}})));
        const auto column = [&](Bytes size) {
            return static_cast<std::size_t>(std::lround(static_cast<double>(value_of(size)) / scale * width));
        };
        const Bytes free = memory - device.need();
        const struct {
            const char* name;
            char mark;
            Style style;
            Bytes size;
        } parts[] = {{"weights", '#', blue, device.weights},
                     {"cache", '=', cyan, device.cache},
                     {report_.reserve_name.c_str(), '~', yellow, device.reserve},
                     {"free", '.', green, free}};

        std::string marks;
        std::string legend;
        Bytes so_far{};
        int shown = 0;
        for (const auto& part : parts) {
            if (part.size == Bytes{0}) continue;
            marks += paint(std::string(column(so_far + part.size) - column(so_far), part.mark), part.style);
            legend += " " + paint(std::string(1, part.mark), part.style) + " " + pad_right(part.name, 8) +
                      pad_left(size_text(part.size), 11);
            legend += ++shown % 2 == 0 ? "\n" : "     ";
            so_far += part.size;
        }
        const std::string title =
            (report_.devices.size() > 2 ? "Tightest GPU, " : "GPU, ") + size_text(memory) + " usable";
        const std::string limit = device.need() > memory ? std::string(column(memory), ' ') + "^\n" : "";
        const std::string over =
            device.need() > memory ? ", " + size_text(device.need() - memory) + " over (past the ^)" : "";
        return "\n" + title + over + "\n[" + marks + "]\n" + limit + legend.erase(legend.find_last_not_of(" \n") + 1) +
               "\n";
    }

    std::string devices() const {
        const bool spread =
            report_.devices.size() > 2 || (report_.devices.size() == 2 && report_.devices[0].need() != Bytes{0});
        const DeviceUse* device = tightest();
        return (spread ? device_table() : "") + (device != nullptr && report_.fits ? bar(*device) : "");
    }

    const Report& report_;
    const ModelFile& file_;
    bool colour_;
};

}  // namespace

std::string as_text(const Report& report, bool colour) { return Page(report, colour).text(); }

}  // namespace calculator
