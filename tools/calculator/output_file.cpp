#include "output_file.hpp"

#include <filesystem>
#include <fstream>

#include "input_error.hpp"

namespace calculator {
namespace {

bool is_of_kind(const std::string& path, const OutputKind& kind) {
    std::string start(1024, '\0');
    std::ifstream file(path, std::ios::binary);
    start.resize(
        static_cast<std::size_t>(file.read(start.data(), static_cast<std::streamsize>(start.size())).gcount()));
    // A model's file can quote anything, but is binary or begins as JSON does.
    const bool may_be_model = start.find('\0') != std::string::npos || start.find('{') < start.find(kind.mark);
    return start.find(kind.mark) != std::string::npos && !may_be_model;
}

}  // namespace

void write_output(const std::string& path, std::string_view text, const OutputKind& kind,
                  const std::vector<std::string>& inputs) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    for (const std::string& input : inputs) {
        if (fs::equivalent(path, input, ignored)) throw InputError("{} is an input, so it is left as it is", path);
    }
    if (fs::is_regular_file(path, ignored) && fs::file_size(path, ignored) != 0 && !is_of_kind(path, kind)) {
        throw InputError("{} exists and is not {}, so it is left as it is; name another file", path, kind.name);
    }
    std::ofstream file(path, std::ios::binary);
    file << text;
    file.close();
    if (!file) throw InputError("cannot write {}", path);
}

}  // namespace calculator
