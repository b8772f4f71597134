// Ollama's store, in which each name has a manifest that lists blobs by their digests.
#pragma once

#include <kvsize/io/files.hpp>
#include <memory>
#include <string>
#include <vector>

#include "calculator.hpp"

namespace calculator {

// As `ollama list` shows them.
std::vector<std::string> ollama_names(const Host& host);

// The blobs of [HOST/][NAMESPACE/]NAME[:TAG], named as a repository's files are. Null if there is no such model.
std::unique_ptr<kvsize::Files> ollama_files(const std::string& name, const Host& host);

}  // namespace calculator
