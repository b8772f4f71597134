// Numbers, paragraphs, tables and command lines as text.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <kvsize/size_text.hpp>
#include <string>
#include <string_view>
#include <vector>

// "2.00 GiB"
template <>
struct fmt::formatter<kvsize::Bytes> : fmt::formatter<std::string_view> {
    template <class Context>
    auto format(kvsize::Bytes size, Context& context) const {
        return fmt::formatter<std::string_view>::format(kvsize::SizeText(size).c_str(), context);
    }
};

namespace calculator {

bool starts_with(std::string_view text, std::string_view prefix);
bool ends_with(std::string_view text, std::string_view suffix);
std::string lower_case(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);  // empty parts are kept

// A user's text, with nothing in it that a terminal would act on.
std::string safe_text(std::string_view text);
// The same in quotes, at a length that leaves a message readable.
std::string in_quotes(std::string_view text);
// Words that a POSIX shell splits back into the same words.
std::string shell_line(const std::vector<std::string>& words);

// 131,072
template <class Count>
std::string grouped(Count n) {
    return fmt::to_string(fmt::group_digits(kvsize::value_of(n)));
}

// 2 sequences
template <class Count>
std::string counted(Count n, std::string_view singular) {
    return fmt::format("{} {}{}", grouped(n), singular, kvsize::value_of(n) == 1 ? "" : "s");
}

std::string tokens_text(kvsize::Tokens tokens);  // 8k where that is exact

// Safe lines of at most 80 columns: the first begins with `lead`, and the others are indented to match.
std::string wrapped(std::string_view text, std::string_view lead = "");

// The first column is aligned left and the others right.
std::string table(const std::vector<std::vector<std::string>>& rows);

}  // namespace calculator
