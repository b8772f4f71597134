// Regular expressions from users' files.
#include <kvsize/io/regex.hpp>

#include "support/checks.hpp"

using namespace support;
using kvsize::detail::Regex;
using kvsize::detail::RegexSteps;

TEST_CASE("regular expressions match as Python's do") {
    struct Case {
        const char* pattern;
        bool at_start;
        bool anywhere;
    };
    const Case cases[] = {{R"(model\.layers\.\d{1,2}\.)", true, true},
                          {R"(mlp\.(gate|up)_proj$)", false, true},
                          {R"(.*layers\.\d\.)", false, false},
                          {R"(^(?!.*mlp).*)", false, false},
                          {R"(((?!attn).)*$)", true, true},
                          {R"(.*\b([1-9]|[12]\d|30)\b)", true, true}};
    for (const Case& c : cases) {
        CAPTURE(std::string(c.pattern));
        RegexSteps steps;
        const Regex regex = must(Regex::compile(c.pattern));
        CHECK(regex.match_start("model.layers.12.mlp.up_proj", steps) == c.at_start);
        CHECK(regex.search("model.layers.12.mlp.up_proj", steps) == c.anywhere);
        CHECK_FALSE(steps.exhausted());
    }
}

TEST_CASE("a regular expression that is malformed, unsupported or too slow is refused") {
    for (const char* pattern : {"(a", "a)", "*a", "[a", "[z-a]", "a{2,1}", "a**", "\\"}) {
        check_refused(Regex::compile(pattern), "not a valid");
    }
    for (const char* pattern : {"(?<!a)b", "(?i)a", "(a)\\1", "a\\Z", "[[:alpha:]]"}) {
        check_refused(Regex::compile(pattern), "does not support");
    }
    for (const char* pattern : {"(|)(|)x", "(a*)*b", "((ab)+c)+", "a{1000}"}) {
        check_refused(Regex::compile(pattern), "too long");
    }
    check_refused(Regex::compile(std::string(1025, 'a')), "past the limit");

    RegexSteps steps;
    steps.take(29'900'000);  // most of them, to keep the test short
    CHECK_FALSE(must(Regex::compile("(a+)+b")).search(std::string(100, 'a'), steps));
    CHECK(steps.exhausted());
}
