// How memory grows with the context, for a chart. Opt-in: kvsize.hpp does not include it.
#pragma once

#include <cstdint>

#include "kvsize/plan/verdict.hpp"

namespace kvsize {
inline namespace v0_2 {

// Calls `visit(Tokens, const Footprint&)` for `steps + 1` contexts from one token to `end`, leaving out any that the
// engine cannot size. The other settings stay as they were judged. A pool fills its memory whatever the context is, so
// for an engine with one the footprint is that of a single request, on GPUs of no stated size.
template <class Engine, class Visit>
constexpr Error trace_context(Subject subject, const Judgement<Engine>& judged, Tokens end, std::uint32_t steps,
                              Visit visit) {
    const bool pooled = judged.footprint.pooled;
    if (pooled) subject.hardware = {};
    return detail::as_loaded<Engine>(subject, judged.settings, [&](const Subject& loaded) {
        Result<typename Engine::Settings> settings = judged.settings;
        if (pooled) settings = Engine::resolve(loaded, judged.settings);
        if (!settings) return settings.error();
        for (std::uint32_t step = 0; step <= steps; ++step) {
            const Tokens context = detail::greater(end * step / detail::greater(steps, 1U), Tokens{1});
            if (!Engine::apply(Change(context), *settings)) break;
            const Result<typename Engine::Details> details = Engine::allocate(loaded, *settings, Bound::centre);
            if (details) visit(context, Engine::footprint(loaded, *settings, *details));
        }
        return Error{};
    });
}

}  // namespace v0_2
}  // namespace kvsize
