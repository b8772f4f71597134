#include "text.hpp"

#include <algorithm>
#include <kvsize/io/printable.hpp>

namespace calculator {
namespace {

std::size_t columns(std::string_view text) {
    return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; }));
}

}  // namespace

bool starts_with(std::string_view text, std::string_view prefix) { return text.substr(0, prefix.size()) == prefix; }

bool ends_with(std::string_view text, std::string_view suffix) {
    return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lower;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    for (const char c : text) c == separator ? static_cast<void>(parts.emplace_back()) : parts.back().push_back(c);
    return parts;
}

std::string safe_text(std::string_view text) {
    const bool plain = std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; });
    return plain ? std::string(text) : kvsize::printable(text);
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 80;
    return fmt::format("'{}{}'", safe_text(text.substr(0, longest)), text.size() > longest ? "..." : "");
}

std::string shell_line(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) {
        if (!line.empty()) line += ' ';
        if (!word.empty() &&
            lower_case(word).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-+.,/:@=") == std::string::npos) {
            line += word;
        } else {
            line += fmt::format("'{}'", fmt::join(split(word, '\''), R"('\'')"));
        }
    }
    return line;
}

std::string tokens_text(kvsize::Tokens tokens) {
    const std::uint64_t n = value_of(tokens);
    return n != 0 && n % 1024 == 0 ? fmt::format("{}k", n / 1024) : fmt::to_string(n);
}

std::string wrapped(std::string_view text, std::string_view lead) {
    constexpr std::size_t width = 80;
    std::string done;
    std::string line(lead);
    bool fresh = true;
    for (const std::string& word : split(safe_text(text), ' ')) {
        if (word.empty()) continue;
        if (!fresh && columns(line) + 1 + columns(word) > width) {
            done += line + "\n";
            line.assign(lead.size(), ' ');
        } else if (!fresh) {
            line += ' ';
        }
        line += word;
        fresh = false;
    }
    return done + line + "\n";
}

std::string table(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], columns(row[i]));
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            text += i == 0 ? fmt::format("{:<{}}", row[i], widths[i]) : fmt::format("{:>{}}", row[i], widths[i] + 2);
        }
        text.erase(text.find_last_not_of(' ') + 1).append("\n");
    }
    return text;
}

}  // namespace calculator
