// The whole answer, in one shape for every engine.
#pragma once

#include "kvsize/plan/remedies.hpp"

namespace kvsize {
inline namespace v0_2 {

template <class Engine>
struct Answer : Judgement<Engine> {
    Limit<Tokens> max_context;
    Limit<Sequences> max_sequences;
    Fleet fleet;
    Remedies<Engine> remedies;  // if it does not fit, any one of these would
};

template <class Engine>
constexpr Result<Answer<Engine>> ask(const Subject& subject, const typename Engine::Settings& settings = {}) {
    Result<Answer<Engine>> result(InPlace{});
    const Error failure = detail::as_loaded<Engine>(subject, settings, [&](const Subject& loaded) {
        Answer<Engine>& answer = *result;
        if (const Error error = detail::judge_loaded<Engine>(loaded, settings, answer)) return error;
        if (answer.verdict == Verdict::none) return Error{};
        answer.max_context = detail::longest_context<Engine>(loaded, answer);
        answer.max_sequences = detail::most_sequences<Engine>(loaded, answer);
        answer.fleet = detail::find_fleet<Engine>(loaded, settings, answer.footprint);
        if (!answer.fits()) {
            detail::RemedySearch<Engine>(subject, loaded, settings, answer.footprint, answer.remedies)
                .run(answer.fleet);
        }
        return Error{};
    });
    if (failure) result.fail(failure);
    return result;
}

}  // namespace v0_2
}  // namespace kvsize
