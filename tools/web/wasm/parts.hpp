// The parts of the page, as JSON that page/types.ts describes. Sizes are in words, and places are shares of a length.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "form.hpp"
#include "report/report.hpp"

namespace calculator::web {

// What the form offers: models, cards, and each engine with its cache types and weight formats.
Json lists();

// A question that the calculator is answering.
struct Asked {
    const Form& form;
    const Syntax& syntax;
    const Parsed& parsed;
    const Report& report;

    // The generic layout's nearest cache type to the form's.
    CachePrecision precision() const;
};

// The verdict, bars, figures, arithmetic, remedies and notes.
Json view(const Asked& asked);
Json verdict_view(const Report& report);

// The texts of the copy buttons.
Json copies(const Asked& asked);

double share(std::uint64_t part, std::uint64_t whole);

// Memory against context, on the device that the first model fills first.
class Plot {
public:
    explicit Plot(const Report& report);
    void add(const Report& report);
    Json json() const;

private:
    struct Sample {
        Tokens context;
        DeviceUse use;
    };
    struct Line {
        std::string name;
        std::vector<Sample> samples;
    };

    const DeviceUse& device_in(const Footprint& footprint) const;
    Bytes top() const;

    std::optional<std::uint32_t> rank_;  // of the GPU; empty for the host
    Sample asked_;
    Tokens end_;
    std::string caption_;
    std::vector<Line> lines_;
};

}  // namespace calculator::web
