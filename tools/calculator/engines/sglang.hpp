// The command for SGLang. sglang_table.cpp has its flags.
#pragma once

#include <kvsize/engines/sglang/engine.hpp>
#include <utility>

#include "engines/command.hpp"

namespace calculator {

struct Sglang {
    using Engine = sglang::Engine;
    static constexpr std::string_view name = "sglang";

    sglang::Settings settings;
    Inputs inputs;
    std::optional<Value> quantization;
    std::optional<Value> overrides;
    bool replicas_are_groups = false;  // --enable-dp-attention

    Syntax syntax();
    Source open(const Parsed& parsed, const Host& host);
    void describe(Report& report, const Subject& subject, const Answer<Engine>& answer) const;
};

}  // namespace calculator
