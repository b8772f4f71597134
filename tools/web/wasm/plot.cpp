#include <algorithm>

#include "parts.hpp"

namespace calculator::web {
namespace {

constexpr std::uint32_t plot_steps = 32;

std::uint64_t power_of_two_from(std::uint64_t least) {
    std::uint64_t power = 1;
    while (power < least && power < std::uint64_t{1} << 62U) power *= 2;
    return power;
}

// Far enough to show where the limit is met, and no further than the model goes.
Tokens plot_end(const Report& report) {
    const Footprint& footprint = report.footprint;
    const Tokens longest = report.max_context ? report.max_context.value : Tokens{0};
    const Tokens wanted{power_of_two_from(value_of(std::max(footprint.context * 2, longest + longest / 4)))};
    return std::max(footprint.context, std::min(wanted, footprint.context_limit));
}

// At most six round steps from 0 to `end`.
template <class Label>
Json ticks(std::uint64_t end, Label label) {
    Json list = Json::array();
    const std::uint64_t step = power_of_two_from(end / 6 + 1);
    for (std::uint64_t i = 0; i <= end / step; ++i) {
        list.push_back({{"at", share(i * step, end)}, {"label", label(i * step)}});
    }
    return list;
}

std::string round_size(std::uint64_t bytes) {
    std::string text = fmt::to_string(Bytes{bytes});
    const std::size_t zeros = text.find(".00");
    return bytes == 0 ? "0" : zeros != std::string::npos ? text.erase(zeros, 3) : text;
}

const DeviceUse& tightest_device(const Footprint& footprint) {
    const bool on_host = footprint.gpu_count() == 0 || footprint.host.over() > footprint.tightest().over();
    return on_host ? footprint.host : footprint.tightest();
}

std::optional<std::uint32_t> tightest_rank(const Footprint& footprint) {
    std::uint32_t rank = 0;
    for (const DeviceUse& use : footprint) {
        if (&use == &tightest_device(footprint)) return rank;
        rank += use.count;
    }
    return std::nullopt;
}

// The GPU with the least room now need not be the one whose cache grows fastest.
std::optional<std::uint32_t> first_to_fill(const Report& report) {
    std::optional<std::uint32_t> rank = tightest_rank(report.footprint);
    if (report.verdict == Verdict::fits && report.max_context && !report.footprint.pooled) {
        report.trace(report.max_context.value, 1,
                     [&rank](Tokens /*context*/, const Footprint& footprint) { rank = tightest_rank(footprint); });
    }
    return rank;
}

}  // namespace

Plot::Plot(const Report& report)
    : rank_(first_to_fill(report)),
      asked_{report.footprint.context, device_in(report.footprint)},
      end_(plot_end(report)) {
    const Footprint& footprint = report.footprint;
    caption_ = !rank_                                      ? "On the host"
               : footprint.gpu_count() == 1                ? "On the GPU"
               : footprint.gpu_count() == asked_.use.count ? "On each GPU"
                                                           : fmt::format("On GPU {}, which fills first", *rank_);
    if (footprint.pooled) caption_ += ", with the cache of one request";
    if (!footprint.pooled && footprint.sequences > Sequences{1}) {
        caption_ += ", for " + counted(footprint.sequences, "sequence");
    }
    if (footprint.spills) caption_ += ", with this offload";
    add(report);
}

const DeviceUse& Plot::device_in(const Footprint& footprint) const {
    std::uint32_t end = 0;
    for (const DeviceUse& use : footprint) {
        end += use.count;
        if (rank_ && *rank_ < end) return use;
    }
    return rank_ ? tightest_device(footprint) : footprint.host;
}

void Plot::add(const Report& report) {
    Line& line = lines_.emplace_back(Line{report.source.name, {}});
    if (!report.trace) return;
    const Footprint& answered = report.footprint;
    const Tokens end = std::min(end_, std::max(answered.context, answered.context_limit));
    report.trace(end, plot_steps, [&](Tokens context, const Footprint& footprint) {
        DeviceUse use = device_in(footprint);
        if (answered.pooled) use.reserve = device_in(answered).reserve;  // which depends on the card
        line.samples.push_back({context, use});
    });
}

// A curve may leave by the top, so that the limit and the question stay easy to read.
Bytes Plot::top() const {
    Bytes needed = std::max(asked_.use.usable, asked_.use.need());
    Bytes highest = needed;
    for (const Line& line : lines_) {
        if (line.samples.empty()) continue;
        needed = std::max(needed, line.samples.front().use.need());
        highest = std::max(highest, line.samples.back().use.need());
    }
    const Bytes shown = std::min(highest, needed * 2);
    return shown + shown / 8;
}

Json Plot::json() const {
    if (lines_.front().samples.size() < 2) return nullptr;
    const std::uint64_t height = value_of(top());
    const auto y = [height](Bytes size) { return share(value_of(size), height); };
    const auto x = [this](Tokens context) { return share(value_of(context), value_of(end_)); };
    Json lines = Json::array();
    for (const Line& line : lines_) {
        Json points = Json::array();
        for (const auto& [context, use] : line.samples) {
            points.push_back({{"x", x(context)},
                              {"weights", y(use.weights)},
                              {"cache", y(use.weights + use.cache)},
                              {"total", y(use.need())},
                              {"label", fmt::format("{} at {}", use.need(), counted(context, "token"))}});
        }
        lines.push_back({{"name", line.name}, {"points", points}});
    }
    const DeviceUse& device = asked_.use;
    return {
        {"caption", caption_},
        {"lines", lines},
        {"asked", {{"at", x(asked_.context)}, {"label", tokens_text(asked_.context)}}},
        {"limit",
         device.bounded ? Json{{"at", y(device.usable)}, {"label", fmt::format("{} usable", device.usable)}} : Json()},
        {"across", ticks(value_of(end_), [](std::uint64_t n) { return tokens_text(Tokens{n}); })},
        {"up", ticks(height, round_size)}};
}

}  // namespace calculator::web
