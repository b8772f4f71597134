// Defines what compiled.hpp declares. Include it in exactly one source file of a program.
#pragma once

#include "kvsize/io.hpp"
#include "kvsize/io/compiled.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace compiled {

// NOLINTBEGIN(misc-definitions-in-headers)
Loaded<ModelFile> load_model(const std::filesystem::path& path, const LoadOptions& options) {
    return kvsize::load_model(path, options);
}
Loaded<ModelFile> load_model(Files& files, const LoadOptions& options) { return kvsize::load_model(files, options); }
Loaded<ModelFile> load_model(Files& files, const std::string& name, const LoadOptions& options) {
    return kvsize::load_model(files, name, options);
}
Loaded<ModelFile> parse_model(std::string_view bytes, const LoadOptions& options) {
    return kvsize::parse_model(bytes, options);
}
Loaded<ModelFile> read_model(ByteSource& source, const LoadOptions& options) {
    return kvsize::read_model(source, options);
}
// NOLINTEND(misc-definitions-in-headers)

}  // namespace compiled
}  // namespace v0_2
}  // namespace kvsize
