#include "report/chart.hpp"

#include <algorithm>
#include <cmath>

#include "text.hpp"

namespace calculator {
namespace {

using namespace kvsize;

constexpr double left = 64;
constexpr double right = 736;
constexpr double top = 48;
constexpr double bottom = 360;
constexpr double line_height = 20;

// Okabe and Ito's palette, which colour-blind readers can tell apart.
constexpr const char* colours[] = {"#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000"};

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char c : text) safe += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
    return safe;
}

std::string label(double x, double y, const char* anchor, std::string_view text) {
    return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor, escaped(text));
}

std::string point(double x, double y) { return fmt::format("{:.1f},{:.1f} ", x, y); }

std::string line(const std::string& points, const std::string& style) {
    return fmt::format("<polyline fill='none' {} points='{}'/>\n", style, points);
}

std::string curve_style(std::size_t index) {
    const std::size_t count = std::size(colours);
    return fmt::format("stroke='{}' stroke-width='2.5'{}", colours[index % count],
                       index >= count ? " stroke-dasharray='2 4'" : "");
}

double gibibytes(Bytes size) { return static_cast<double>(value_of(size)) / static_cast<double>(value_of(1_GiB)); }

// The least of 1, 2 or 5 times a power of ten that covers `span` in six steps.
double round_step(double span) {
    const double power = std::pow(10, std::floor(std::log10(span / 6)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power * 6 >= span) return factor * power;
    }
    return 10 * power;
}

}  // namespace

std::string chart(const std::vector<Curve>& curves, const std::optional<Ceiling>& limit) {
    std::uint64_t longest = 1;
    double highest = limit ? gibibytes(limit->memory) : 0;
    for (const Curve& curve : curves) {
        longest = std::max(longest, value_of(curve.end));
        highest = std::max({highest, gibibytes(curve.fixed + curve.layout.bytes(curve.end)), 0.01});
    }
    const double step = round_step(highest * 1.05);
    const int steps = static_cast<int>(std::ceil(highest * 1.05 / step));
    const auto x = [&](std::uint64_t tokens) {
        return left + (right - left) * static_cast<double>(tokens) / static_cast<double>(longest);
    };
    const auto y = [&](double size) { return bottom - (bottom - top) * size / (step * steps); };
    const auto level = [&](double size) { return point(left, y(size)) + point(right, y(size)); };

    std::string svg = fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='768' height='{0:.0f}' viewBox='0 0 768 {0:.0f}' "
        "font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n",
        bottom + 64 + line_height * static_cast<double>(curves.size()));
    const std::string title = limit ? "Weights, reserve and" : "Weights and";
    svg += "<g font-size='16'>" + label(left, 28, "start", title + " the cache of one sequence, in GiB") + "</g>\n";
    for (int i = 0; i <= steps; ++i) {
        svg += line(level(i * step), i == 0 ? "stroke='#555'" : "stroke='#ddd'") +
               label(left - 8, y(i * step) + 4, "end", fmt::format("{:.{}f}", i * step, step < 1 ? 3 : 0));
    }
    std::uint64_t tick = 1;
    while (tick * 8 < longest) tick *= 2;
    for (std::uint64_t tokens = 0; tokens <= longest; tokens += tick) {
        svg += line(point(x(tokens), bottom) + point(x(tokens), bottom + 5), "stroke='#555'") +
               label(x(tokens), bottom + 20, "middle", tokens_text(Tokens{tokens}));
    }
    svg += label((left + right) / 2, bottom + 40, "middle", "Context, in tokens");
    if (limit) {
        svg += line(level(gibibytes(limit->memory)), "stroke='#555' stroke-width='1.5' stroke-dasharray='8 5'");
        svg += label(left + 6, y(gibibytes(limit->memory)) + 16, "start",
                     fmt::format("{}: {} usable", limit->name, limit->memory));
    }
    for (std::size_t i = 0; i < curves.size(); ++i) {
        constexpr std::uint64_t samples = 64;
        std::string points;
        for (std::uint64_t sample = 0; sample <= samples; ++sample) {
            const std::uint64_t tokens = value_of(curves[i].end) * sample / samples;
            points += point(x(tokens), y(gibibytes(curves[i].fixed + curves[i].layout.bytes(Tokens{tokens}))));
        }
        const double row = bottom + 60 + line_height * static_cast<double>(i);
        svg += line(points, curve_style(i)) + line(point(left, row) + point(left + 28, row), curve_style(i)) +
               label(left + 36, row + 4, "start", curves[i].name);
    }
    return svg + "</svg>\n";
}

}  // namespace calculator
