// One HTTP request. The command links curl.cpp for this, and another host can link a transport of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace calculator {

struct HttpRequest {
    std::string url;
    std::string token;
    std::optional<std::uint64_t> range_start;  // asks for `most_bytes` from here
    std::size_t most_bytes = 0;                // the transfer is broken off beyond them
    long timeout_seconds = 0;                  // to connect, and for any stall
    std::string proxy;
    std::string no_proxy;
    std::string certificates_file;
    std::string certificates_folder;
};

struct HttpResponse {
    enum class Failure : std::uint8_t { none, interrupted, unreachable };

    Failure failure = Failure::none;
    std::string message;  // of the failure
    long status = 0;
    std::map<std::string, std::string> headers;  // by their names in lower case
    std::string body;                            // from `range_start`, even if the server ignores the range
    bool broken_off = false;
    std::string redirect;  // an absolute URL
    std::uint64_t retry_after_seconds = 0;

    std::string header(const std::string& name) const { return headers.count(name) != 0 ? headers.at(name) : ""; }
};

// It follows no redirect. Any thread may call these, and connections are kept between calls.
HttpResponse http_get(const HttpRequest& request);
std::string url_escaped(const std::string& text);
std::string url_unescaped(const std::string& text);

}  // namespace calculator
