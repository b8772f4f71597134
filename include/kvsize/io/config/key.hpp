// A setting of config.json, as data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "kvsize/model/dimensions.hpp"
#include "kvsize/model/traits.hpp"

namespace kvsize {
inline namespace v0_2 {
namespace detail {

enum class Depth : std::uint32_t {};

// The value comes from the first of its names that the file has. A dot in a name looks inside an object.
// A null in the file is not the fallback: like a fallback of 0, it means "none" or "derive it".
struct Key {
    const char* name = nullptr;
    std::uint32_t fallback = 0;
    const char* alias = nullptr;
    const char* second_alias = nullptr;
};

// A value that no file can change.
constexpr Key fixed(std::uint32_t value) { return {nullptr, value}; }

constexpr Key yes_no(const char* name, bool fallback, const char* alias = nullptr) {
    return {name, fallback ? 1U : 0U, alias};
}

// A boolean key that turns traits on or off. Its default is whether its owner has them.
struct Switch {
    const char* key = nullptr;
    Trait traits = Trait::none;
    const char* alias = nullptr;
    bool turns_off = false;
};

constexpr Switch turns_off(const char* key, Trait traits) {
    Switch result{key, traits};
    result.turns_off = true;
    return result;
}

// The values in one object of a config. A bad one fails the reading as a whole, and reads here as a harmless 1.
class ConfigValues {
public:
    virtual std::uint32_t count(const Key& key, std::uint32_t most = max_width) = 0;   // at least 1
    virtual std::uint32_t amount(const Key& key, std::uint32_t most = max_width) = 0;  // null is 0
    virtual std::uint32_t count_or(const Key& key, std::uint64_t otherwise) = 0;       // null is `otherwise`
    virtual double real(const Key& key) = 0;                                           // above 0
    virtual bool flag(const Key& key) = 0;
    virtual bool given(const Key& key) = 0;
    virtual bool says(const Key& key, std::string_view text) = 0;  // it is this text, or a list that holds it
    virtual bool lists(const Key& key, std::uint32_t layer) = 0;

    // Of a list. The key's fallback stands for the result where the file has none, and a number for every element.
    virtual std::uint32_t length(const Key& key) = 0;
    virtual std::uint32_t element(const Key& key, std::uint32_t index, std::uint32_t most) = 0;

protected:
    ConfigValues() = default;
    ~ConfigValues() = default;
};

// A view of a constant table.
template <class Row>
class Rows {
public:
    constexpr Rows() = default;
    template <std::size_t size>
    constexpr Rows(const Row (&rows)[size]) : begin_(rows), end_(rows + size) {}

    constexpr const Row* begin() const { return begin_; }
    constexpr const Row* end() const { return end_; }

private:
    const Row* begin_ = nullptr;
    const Row* end_ = nullptr;
};

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
