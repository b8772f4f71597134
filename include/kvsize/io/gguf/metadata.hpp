// A GGUF file's key-value pairs. An engine that has parsed them already implements this, and calls model_from_gguf.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace kvsize {
inline namespace v0_2 {

class GgufMetadata {
public:
    GgufMetadata() = default;
    GgufMetadata(const GgufMetadata&) = default;
    GgufMetadata& operator=(const GgufMetadata&) = default;
    GgufMetadata(GgufMetadata&&) = default;
    GgufMetadata& operator=(GgufMetadata&&) = default;
    virtual ~GgufMetadata() = default;

    virtual bool contains(const std::string& key) const = 0;

    // Each is empty where the key is absent or holds something else.
    virtual std::optional<std::string> text(const std::string& key) const = 0;
    virtual std::optional<std::uint64_t> array_length(const std::string& key) const = 0;
    // An integer or boolean: element `index` of an array, or a scalar whatever the index.
    virtual std::optional<std::int64_t> integer(const std::string& key, std::uint32_t index) const = 0;
};

}  // namespace v0_2
}  // namespace kvsize
