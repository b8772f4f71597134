// The values of flags.
#pragma once

#include <cstdint>
#include <kvsize/memory/weight_format.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "input_error.hpp"

namespace calculator {

using namespace kvsize;

// In vLLM's flags, k is 1000 and K is 1024. In SGLang's, k is 1000 and Ki is 1024. Elsewhere k and K are both 1024.
enum class Suffixes : std::uint8_t { binary, vllm, sglang };

struct CountRule {
    std::uint64_t least = 1;
    std::uint64_t most = 0xFFFF'FFFF;
    Suffixes suffixes = Suffixes::binary;
};

inline constexpr CountRule zero_or_more{0};
inline constexpr CountRule of_ranks{1, 256};

// Whether "16GB" is 16,000,000,000 bytes, or 16 GiB as memory is sold.
enum class Gigabytes : std::uint8_t { decimal, as_sold };

// What the comma in "8,192" does where a list is allowed. In "1,024" it can only group digits.
enum class Commas : std::uint8_t { ambiguous, separate };

struct NamedFormat {
    std::string name;
    WeightFormat format;
};

// Each reading throws an InputError that names the flag. Numbers may be grouped as kvsize prints them: 131,072.
struct Value {
    std::string flag;
    std::string text;

    [[noreturn]] void refuse(std::string_view why) const;
    Value part(std::string_view of_text) const { return {flag, std::string(of_text)}; }

    std::uint64_t count(const CountRule& rule = {}) const;
    double real() const;
    Bytes size(Gigabytes gigabytes = Gigabytes::decimal) const;
    Precision precision() const;
    NamedFormat weight_format() const;

    // The numbers in a list that commas separate.
    std::vector<Value> numbers(Commas commas = Commas::ambiguous) const;
};

}  // namespace calculator
