// The numbers under one architecture's name in GGUF metadata.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "kvsize/io/gguf/metadata.hpp"
#include "kvsize/io/model_file.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

// It keeps the first error, and notes each key that it reads among the file's inputs.
class GgufKeys {
public:
    static constexpr std::nullopt_t required = std::nullopt;

    GgufKeys(const GgufMetadata& metadata, const char* architecture, ModelFile& file)
        : metadata_(metadata), prefix_(std::string(architecture) + "."), file_(file) {}

    bool has(const char* name) const { return metadata_.contains(prefix_ + name); }
    // Of an array. It is 0 for anything else.
    std::uint64_t length(const char* name) const { return metadata_.array_length(prefix_ + name).value_or(0); }

    // A key that is one number, or one for each block.
    std::uint32_t number(const char* name, std::optional<std::uint32_t> fallback = required, std::uint32_t block = 0,
                         std::uint32_t limit = max_width) {
        const std::string full = prefix_ + name;
        if (!metadata_.contains(full)) {
            if (!fallback) fail(name, "is missing");
            if (fallback.value_or(0) != 0) record(full, std::to_string(*fallback), false);
            return fallback.value_or(0);
        }
        const std::optional<std::uint64_t> entries = metadata_.array_length(full);
        const std::optional<std::int64_t> value = metadata_.integer(full, block);
        const bool overlong = entries > blocks && allows_long_arrays;
        if (entries && *entries != blocks && *entries != blocks - file_.model.draft_layers && !overlong) {
            fail(name, "has " + std::to_string(*entries) + " entries for " + std::to_string(blocks) + " layers");
        } else if (!value || *value < 0 || *value > limit) {
            fail(name, "must be a whole number from 0 to " + std::to_string(limit));
        } else {
            record(full, entries ? "one for each layer" : std::to_string(*value), true);
            return field(*value);
        }
        return 0;
    }

    // Whether an array of blocks' indices has this one.
    bool lists(const char* name, std::uint32_t block) const {
        for (std::uint32_t i = 0; i < lesser<std::uint64_t>(length(name), blocks); ++i) {
            if (metadata_.integer(prefix_ + name, i) == std::int64_t{block}) return true;
        }
        return false;
    }

    void fail(const char* name, const std::string& cause) {
        if (!error) error = LoadError{"key " + prefix_ + name + " " + cause};
    }

    std::uint32_t blocks = 0;  // the length of an array
    bool allows_long_arrays = false;
    std::optional<LoadError> error;

private:
    void record(const std::string& full, std::string value, bool from_file) {
        for (const ModelFile::Input& input : file_.inputs) {
            if (input.key == full) return;
        }
        file_.inputs.push_back({full, std::move(value), from_file});
    }

    const GgufMetadata& metadata_;
    std::string prefix_;
    ModelFile& file_;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
