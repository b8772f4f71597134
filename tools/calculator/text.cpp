#include "text.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <kvsize/io/printable.hpp>
#include <kvsize/io/text.hpp>
#include <stdexcept>

namespace calculator {
namespace {

std::size_t columns(std::string_view text) {
    return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; }));
}

}  // namespace

std::string grouped(std::uint64_t n) {
    std::string text = std::to_string(n);
    for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, ",");
    return text;
}

std::string counted(std::uint64_t n, std::string_view singular) {
    return grouped(n) + " " + std::string(singular) + (n == 1 ? "" : "s");
}

std::string fixed(double x, int decimals) {
    char text[64];
    std::snprintf(text, sizeof text, "%.*f", decimals, x);
    return text;
}

std::string size_text(kvsize::Bytes size) { return kvsize::SizeText(size).c_str(); }

std::string tokens_text(kvsize::Tokens tokens) {
    const std::uint64_t n = value_of(tokens);
    return n != 0 && n % 1024 == 0 ? std::to_string(n / 1024) + "k" : std::to_string(n);
}

std::string pad_right(std::string text, std::size_t width) {
    return text.append(width - std::min(width, columns(text)), ' ');
}
std::string pad_left(std::string text, std::size_t width) {
    return text.insert(0, width - std::min(width, columns(text)), ' ');
}

std::string wrapped(std::string_view text, std::string_view lead) {
    constexpr std::size_t width = 80;
    std::string done;
    std::string line(lead);
    bool fresh = true;
    const std::string safe = kvsize::printable(text);
    for (const std::string_view word : kvsize::detail::split(safe, ' ')) {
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
            text += i == 0 ? pad_right(row[i], widths[i]) : pad_left(row[i], widths[i] + 2);
        }
        text.erase(text.find_last_not_of(' ') + 1).append("\n");
    }
    return text;
}

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void write_file(const std::string& path, std::string_view text) {
    if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) {
        throw std::runtime_error("cannot write " + path);
    }
}

}  // namespace calculator
