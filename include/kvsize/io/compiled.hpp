// io.hpp's readers, compiled once. Include this wherever you load a model, and compiled_definitions.hpp in one source
// file. Only that file needs nlohmann/json.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "kvsize/io/byte_source.hpp"
#include "kvsize/io/files.hpp"
#include "kvsize/io/load_options.hpp"
#include "kvsize/io/model_file.hpp"
#include "kvsize/io/printable.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace compiled {

Loaded<ModelFile> load_model(const std::filesystem::path& path, const LoadOptions& options = {});
Loaded<ModelFile> load_model(Files& files, const LoadOptions& options = {});
Loaded<ModelFile> load_model(Files& files, const std::string& name, const LoadOptions& options);
Loaded<ModelFile> parse_model(std::string_view bytes, const LoadOptions& options = {});
Loaded<ModelFile> read_model(ByteSource& source, const LoadOptions& options = {});

}  // namespace compiled
}  // namespace v0_2
}  // namespace kvsize
