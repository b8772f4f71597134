// What every engine's command does. An engine supplies only its flags and the labels of its figures:
//
// struct Command {
//     using Engine = ...;
//     static constexpr std::string_view name = ...;  // as typed
//     Engine::Settings settings;
//     Inputs inputs;                                 // and whatever else its flags set
//
//     Syntax syntax();                               // bound to this object
//     Source open(const Parsed&, const Host&);       // the model, as the flags change it
//     void describe(Report&, const Subject&, const Answer<Engine>&) const;
// };
#pragma once

#include <kvsize/plan/curve.hpp>
#include <memory>

#include "hub/shelf.hpp"
#include "machine.hpp"
#include "report/report.hpp"

namespace calculator {

// Most commands open their model so.
inline Source open_architecture(const Inputs& inputs, const Parsed& parsed, const Host& host) {
    Source source = open_model(model_argument(inputs, parsed), inputs, host);
    source.require_architecture();
    return source;
}

// Notes on variables, skipped flags and idle GPUs.
void add_line_notes(Report& report, const Parsed& parsed, const Hardware& hardware);

template <class Engine>
void copy_answer(Report& report, const Answer<Engine>& answer, const Subject& subject) {
    const Checkpoint& given = subject.target;
    if (given.weights == nullptr ? answer.weights.known
                                 : format_name(answer.weights.format) != format_name(given.format)) {
        report.weight_format = format_name(answer.weights.format);
        report.stored.reset();
        if (answer.weights.format.kind == WeightFormat::Kind::mix) report.stored = answer.weights.stored;
    }
    report.weights = answer.weights;
    report.has_cache = true;
    report.footprint = answer.footprint;
    report.context = answer.footprint.context;
    report.verdict = answer.verdict;
    report.certain = answer.certain;
    report.reserve = answer.reserve;
    report.max_context = answer.max_context;
    report.max_sequences = answer.max_sequences;
    report.fleet = answer.fleet;
}

template <class Command>
Advice advice_for(const Report& report, const Remedy<typename Command::Engine>& remedy, Command& asked,
                  const Parsed& parsed, const Machine& machine) {
    Command changed = asked;
    changed.settings = remedy.settings;
    if (remedy.gpus != 0) changed.inputs.gpu = machine.several(remedy.gpus);
    if (remedy.checkpoint.happens) changed.inputs.weights = format_name(remedy.checkpoint.format);
    return advise(report, remedy.kind, rewrite(Command::name, parsed, asked.syntax(), changed.syntax()),
                  remedy.weights);
}

template <class Command>
Reply answer_for_one_model(const Words& words, const Host& host, Command command) {
    using Engine = typename Command::Engine;
    command.inputs.host = &host;
    Command defaults = command;
    const Syntax syntax = command.syntax();
    const Parsed parsed = parse(syntax, words, host);
    if (parsed.wants_help) return {Status::answered, help(syntax)};
    if (host.inspect && !host.inspect(Command::name, syntax, parsed)) return {};
    const Machine machine(command.inputs);
    const Source source = command.open(parsed, host);
    Report report(source);
    if (source.file.model.depth() == 0) return deliver(report, command.inputs, host);

    Subject subject(source.checkpoint(), machine.hardware);
    std::unique_ptr<Source> draft_source;
    std::optional<Checkpoint> draft;
    if (command.inputs.draft) {
        Inputs own;
        own.prefer_gguf = command.inputs.prefer_gguf;
        draft_source = std::make_unique<Source>(open_model(*command.inputs.draft, own, host));
        draft_source->require_architecture();
        subject.draft = &draft.emplace(draft_source->checkpoint());
    }
    const Answer<Engine> answer = checked_value(ask<Engine>(subject, command.settings));

    copy_answer(report, answer, subject);
    report.hardware = machine.describe(answer.footprint.gpu_count());
    report.trace = [&](Tokens end, std::uint32_t steps, const Report::Visit& visit) {
        return trace_context<Engine>(subject, answer, end, steps, visit);
    };
    Command resolved = command;
    resolved.settings = answer.settings;
    if (answer.fits()) report.launch = launch_flags(defaults.syntax(), syntax, resolved.syntax());
    for (const Remedy<Engine>& remedy : answer.remedies) {
        report.remedies.push_back(advice_for(report, remedy, command, parsed, machine));
    }
    command.describe(report, subject, answer);
    add_line_notes(report, parsed, machine.hardware);
    return deliver(report, command.inputs, host);
}

template <class Command>
Reply run_engine(const Words& words, const Host& host, const Command& command = {}) {
    const auto run = [&](const Host& with) { return answer_for_one_model(words, with, command); };
    try {
        return run(host);
    } catch (const SeveralModels& several) {
        return list_quantizations(several, host, run);
    }
}

}  // namespace calculator
