// `kvsize emit`
#include <kvsize/io/emit.hpp>

#include "commands.hpp"
#include "text.hpp"

namespace calculator {

int run_emit(const Words& words) {
    const Syntax syntax{"kvsize emit MODEL",
                        "Prints a C++ header with the model as an Architecture type.\n",
                        {{"--name", "NAME", "of the type; default: MyModel"},
                         {"--output", "FILE", "in place of standard output"},
                         as_flag},
                        "Example:\n  kvsize emit config.json --name MyModel --output MyModel.hpp"};
    const std::optional<Arguments> arguments = parse_flags(syntax, words);
    if (!arguments) return 0;
    const Source source = open_model(model_argument(*arguments), *arguments);
    require_architecture(source);
    const std::string header = checked_value(emit_header(source.file, arguments->text("--name", "MyModel")));
    arguments->has("--output") ? write_file(arguments->text("--output"), header) : print(header);
    return 0;
}

}  // namespace calculator
