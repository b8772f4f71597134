// Numbers, paragraphs and tables as text.
#pragma once

#include <cstdint>
#include <kvsize/size_text.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace calculator {

std::string grouped(std::uint64_t n);                             // 131,072
std::string counted(std::uint64_t n, std::string_view singular);  // 2 sequences
std::string fixed(double x, int decimals);
std::string size_text(kvsize::Bytes size);
std::string tokens_text(kvsize::Tokens tokens);  // 8k where that is exact

std::string pad_right(std::string text, std::size_t width);
std::string pad_left(std::string text, std::size_t width);

// Printable lines of at most 80 columns: the first begins with `lead`, and the others are indented to match.
std::string wrapped(std::string_view text, std::string_view lead = "");

// The first column is aligned left and the others right.
std::string table(const std::vector<std::vector<std::string>>& rows);

void print(std::string_view text);
void write_file(const std::string& path, std::string_view text);

}  // namespace calculator
