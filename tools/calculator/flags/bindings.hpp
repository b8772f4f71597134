// Ties a flag to a typed setting, which must outlive the binding.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "flags/syntax.hpp"
#include "text.hpp"

namespace calculator::bind {

using Shown = std::optional<std::string>;

// A setting that is out of range is unset, and so is not shown.
template <class Count>
Binding count(Count& setting, const CountRule& rule = {}) {
    return {Arity::one, "N", [&setting, rule](const Value& value) { setting = static_cast<Count>(value.count(rule)); },
            [&setting, rule] {
                const std::uint64_t n = value_of(setting);
                return n >= rule.least && n <= rule.most ? Shown(fmt::to_string(n)) : Shown();
            }};
}

// Above 0 and at most 1. At 0 it is unset.
inline Binding share(double& setting) {
    return {Arity::one, "X",
            [&setting](const Value& value) {
                setting = value.real();
                if (setting <= 0 || setting > 1) value.refuse("is not above 0 and at most 1");
            },
            [&setting] { return setting > 0 ? Shown(fmt::to_string(setting)) : Shown(); }};
}

inline Binding text(std::optional<std::string>& setting, std::string value_name) {
    return {Arity::one, std::move(value_name), [&setting](const Value& value) { setting = value.text; },
            [&setting] { return setting; }};
}

template <class T>
struct Choice {
    std::string_view name;
    T value;
};

// Letter case does not count. A setting is shown by the first name that it has.
template <class T>
Binding choice(T& setting, std::string value_name, std::vector<Choice<T>> choices) {
    std::vector<std::string_view> names;
    names.reserve(choices.size());
    for (const Choice<T>& known : choices) names.push_back(known.name);
    return {Arity::one, std::move(value_name),
            [&setting, choices, names](const Value& value) {
                for (const Choice<T>& known : choices) {
                    if (lower_case(known.name) == lower_case(value.text)) {
                        return static_cast<void>(setting = known.value);
                    }
                }
                value.refuse(fmt::format("is not supported; the choices are {}", fmt::join(names, ", ")));
            },
            [&setting, choices] {
                for (const Choice<T>& known : choices) {
                    if (known.value == setting) return Shown(known.name);
                }
                return Shown();
            },
            names};
}

// A switch's variable, or `--switch=VALUE`, can say no.
inline bool says_yes(const Value& value) {
    bool yes = true;
    if (value.text.empty()) return yes;
    choice(yes, "",
           {{"on", true},
            {"true", true},
            {"1", true},
            {"enabled", true},
            {"yes", true},
            {"off", false},
            {"false", false},
            {"0", false},
            {"disabled", false},
            {"no", false}})
        .set(value);
    return yes;
}

// A switch that gives the setting one value. Its opposite is another row.
template <class T>
Binding sets(T& setting, T to) {
    return {Arity::none, "",
            [&setting, to](const Value& value) {
                if (says_yes(value)) setting = to;
            },
            [&setting, to] { return setting == to ? Shown("") : Shown(); }};
}

inline Binding sets(bool& setting, bool to = true) {
    return {Arity::none, "", [&setting, to](const Value& value) { setting = says_yes(value) == to; },
            [&setting, to] { return setting == to ? Shown("") : Shown(); }};
}

// PyTorch's names. "auto" leaves the setting empty.
inline Binding dtype(Precision& setting) {
    return choice(setting, "TYPE",
                  {{"auto", {}},
                   {"bfloat16", bf16},
                   {"bf16", bf16},
                   {"float16", f16},
                   {"f16", f16},
                   {"half", f16},
                   {"float32", f32},
                   {"f32", f32},
                   {"float", f32}});
}

// The same binding, with something more to do after it has set its setting.
inline Binding and_then(Binding binding, std::function<void(const Value&)> more) {
    binding.set = [set = std::move(binding.set), more = std::move(more)](const Value& value) {
        set(value);
        more(value);
    };
    return binding;
}

// A number of ranks. Once one is given, the split no longer spreads over all the GPUs.
inline Binding ranks(std::uint32_t& setting, bool& spread) {
    return and_then(count(setting, of_ranks), [&spread](const Value& /*value*/) { spread = false; });
}

// Likewise. One tensor rank has to be asked for, since it is also what spreading starts from.
inline Binding tensor_ranks(std::uint32_t& setting, bool& spread) {
    Binding binding = ranks(setting, spread);
    binding.show = [&setting, &spread] { return spread && setting == 1 ? Shown() : fmt::to_string(setting); };
    return binding;
}

}  // namespace calculator::bind
