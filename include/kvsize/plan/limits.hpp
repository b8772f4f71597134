// How far one setting can go with the others held.
#pragma once

#include <cstdint>

#include "kvsize/memory/cache_layout.hpp"
#include "kvsize/plan/verdict.hpp"

namespace kvsize {
inline namespace v0_2 {

template <class Count>
struct Limit {
    enum class Kind : std::uint8_t {
        unknown,    // there is no verdict, or the engine has no such setting
        unlimited,  // memory sets none
        at_most,
    };

    Kind kind = Kind::unknown;
    Count value{};

    constexpr explicit operator bool() const { return kind == Kind::at_most; }
};

namespace detail {

// The largest Count, up to `most`, with which the engine serves a sequence. The search begins at `start`.
template <class Engine, class Count>
constexpr Limit<Count> find_limit(const Subject& subject, const typename Engine::Settings& settings, Count start,
                                  Count most, Bound bound = Bound::centre) {
    using Kind = typename Limit<Count>::Kind;
    typename Engine::Settings trial = settings;
    if (!Engine::apply(Change(start), trial)) return {};
    const std::uint64_t found =
        largest_around(value_of(start), lesser(value_of(most), max_setting), [&](std::uint64_t n) {
            Engine::apply(Change(Count{n}), trial);
            return try_settings<Engine>(subject, trial, bound).serves();
        });
    return {found == max_setting ? Kind::unlimited : Kind::at_most, Count{found}};
}

template <class Engine>
constexpr Limit<Tokens> longest_context(const Subject& subject, const Judgement<Engine>& judged) {
    const Footprint& footprint = judged.footprint;
    return find_limit<Engine>(subject, judged.settings, footprint.context, footprint.context_limit);
}

template <class Engine>
constexpr Limit<Sequences> most_sequences(const Subject& subject, const Judgement<Engine>& judged) {
    const Footprint& footprint = judged.footprint;
    if (footprint.pooled) return {Limit<Sequences>::Kind::at_most, judged.fits() ? footprint.sequences : Sequences{0}};
    return find_limit<Engine>(subject, judged.settings, footprint.sequences, Sequences{max_setting});
}

}  // namespace detail

}  // namespace v0_2
}  // namespace kvsize
