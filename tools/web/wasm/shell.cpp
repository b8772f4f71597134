#include "shell.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

#include "input_error.hpp"

namespace calculator::web {
namespace {

bool is_one_of(char c, std::string_view marks) { return marks.find(c) != std::string_view::npos; }

class Splitter {
public:
    explicit Splitter(std::string_view line) : rest_(line) {}

    Words split() && {
        while (!rest_.empty()) step(take());
        end_word();
        return std::move(words_);
    }

private:
    char take() {
        const char c = rest_.front();
        rest_.remove_prefix(1);
        return c;
    }
    void skip_to(std::size_t end) { rest_.remove_prefix(std::min(end, rest_.size())); }
    std::string& word() { return word_ ? *word_ : word_.emplace(); }
    void end_word() {
        if (word_) words_.push_back(*std::exchange(word_, std::nullopt));
    }

    // Pages and editors leave blanks after a continuation mark.
    bool skip_line_end() {
        const std::size_t next = rest_.find_first_not_of(" \t\r");
        if (next != std::string_view::npos && rest_[next] != '\n') return false;
        skip_to(next == std::string_view::npos ? next : next + 1);
        return true;
    }

    void step(char c) {
        if (is_one_of(c, "\\^`") && skip_line_end()) return;
        if (c == '&' && !rest_.empty() && rest_.front() == '&') {  // after an export
            skip_to(1);
            end_word();
        } else if (is_one_of(c, " \t\r\n;")) {
            end_word();
        } else if (c == '#' && !word_) {
            skip_to(rest_.find('\n'));
        } else if (is_one_of(c, "|>&")) {
            if (c == '>' && (word_ == "1" || word_ == "2")) word_.reset();
            rest_ = {};
        } else if (is_one_of(c, "'\"")) {
            read_quoted(c);
        } else {
            // Before a letter or a digit, a backslash is part of a Windows path.
            const bool escapes = c == '\\' && std::isalnum(static_cast<unsigned char>(rest_.front())) == 0;
            word() += escapes ? take() : c;
        }
    }

    void read_quoted(char quote) {
        std::string& text = word();
        while (!rest_.empty()) {
            const char c = take();
            if (c == quote) return;
            const bool may_escape = quote == '"' && c == '\\';
            if (may_escape && skip_line_end()) continue;
            text += may_escape && is_one_of(rest_.front(), "\"\\$`") ? take() : c;
        }
        throw InputError("a {} is opened and never closed", quote);
    }

    std::string_view rest_;
    std::optional<std::string> word_;
    Words words_;
};

}  // namespace

Words split_line(std::string_view line) { return Splitter(line).split(); }

}  // namespace calculator::web
