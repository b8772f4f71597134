// Whether a plan in the generic layout fits, its limits, and what would make it fit.
#pragma once

#include "report.hpp"

namespace calculator {

struct GenericQuestion {
    const Source& source;
    const Weights& weights;
    const Workload& workload;
    const Deployment& deployment;

    bool fits_with(const Weights& other_weights, const Deployment& other) const {
        const Result<Plan> trial = plan(source.file.model, other_weights, workload, other);
        return trial && trial->fits;
    }
};

void add_verdict(Report& report, const GenericQuestion& q, const Plan& result);

}  // namespace calculator
