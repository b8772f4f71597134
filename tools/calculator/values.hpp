// The values of flags. Each function throws an InputError that names the flag.
#pragma once

#include <cstdint>
#include <kvsize/io/model_file.hpp>
#include <kvsize/kvsize.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "flags.hpp"

namespace calculator {

using namespace kvsize;

// The value of a Result or a Loaded.
template <class Outcome>
auto checked_value(Outcome result) {
    if (!result) throw InputError(result.error().message);
    return *std::move(result);
}

// In vLLM's flags, k is 1000 and K is 1024. Elsewhere both are 1024.
enum class Suffixes : std::uint8_t { binary, vllm };

std::uint64_t parse_count(std::string_view flag, std::string_view text, std::uint64_t least = 1,
                          std::uint64_t most = 0xFFFF'FFFF, Suffixes suffixes = Suffixes::binary);
std::uint64_t count_of(const Arguments& arguments, std::string_view flag, std::uint64_t otherwise,
                       std::uint64_t least = 1, Suffixes suffixes = Suffixes::binary);
std::uint32_t ranks_of(const Arguments& arguments, std::string_view flag);
double parse_real(std::string_view flag, std::string_view text);
Bytes parse_size(std::string_view flag, std::string_view text);
Precision parse_precision(std::string_view flag, std::string_view text);

// The flag's value, which must be one of `choices`, separated by spaces; the first of them if it is absent.
std::string choice_of(const Arguments& arguments, std::string_view flag, std::string_view choices);

// PyTorch's names for a type, in --dtype or another flag. `auto` is `otherwise`.
Precision dtype_of(const Arguments& arguments, Precision otherwise, std::string_view flag = "--dtype");

struct Card {
    std::string name;
    Bytes memory{};
};

// --gpu: names or sizes, separated by commas.
std::vector<Card> cards_of(const Arguments& arguments);

struct NamedFormat {
    std::string name;
    WeightFormat format;
};

NamedFormat parse_format(std::string_view text);

// A catalogue model, or nothing.
std::optional<ModelFile> catalog_model(std::string_view name);
std::string model_suggestion(std::string_view name);

}  // namespace calculator
