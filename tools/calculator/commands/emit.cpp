// `kvsize emit`
#include <kvsize/io/emit.hpp>

#include "commands.hpp"
#include "output_file.hpp"
#include "source.hpp"

namespace calculator {

Reply run_emit(const Words& words, const Host& host) {
    Inputs inputs;
    std::optional<std::string> name;
    std::optional<std::string> output;
    const Syntax syntax{"kvsize emit MODEL",
                        "Prints a C++ header with the model as an Architecture type.",
                        {{{"--name"}, "of the type; default: MyModel", bind::text(name, "NAME")},
                         {{"--output"}, "in place of standard output", bind::text(output, "FILE")},
                         inputs.family_flag()},
                        "Example:\n  kvsize emit config.json --name MyModel --output MyModel.hpp"};
    const Parsed parsed = parse(syntax, words, host);
    if (parsed.wants_help) return {Status::answered, help(syntax)};
    const Source source = open_model(model_argument(inputs, parsed), inputs, host);
    source.require_architecture();
    const std::string header = checked_value(emit_header(source.file, name.value_or("MyModel")));
    if (!output) return {Status::answered, header};
    write_output(*output, header, {"a header that kvsize wrote", "// Written by `kvsize emit`"}, parsed.positional);
    return {};
}

}  // namespace calculator
