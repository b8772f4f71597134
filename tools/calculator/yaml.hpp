// YAML files, which only the command reads: a page has no files, and so needs no libyaml.
#pragma once

#include <string>

namespace calculator {

// The file's first document as JSON, with the types that PyYAML would give its values.
std::string yaml_as_json(const std::string& path);

}  // namespace calculator
