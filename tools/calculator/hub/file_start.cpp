#include "hub/file_start.hpp"

#include <algorithm>

#include "hub/variables.hpp"

namespace calculator {
namespace {

// The first request covers nearly every safetensors header. A GGUF's header is megabytes long and does not say how
// long, so each further request is three times all before it, up to a limit on what is fetched in vain.
std::uint64_t bytes_to_ask_for(const std::string& held, std::uint64_t end) {
    constexpr std::uint64_t first_request = std::uint64_t{128} << 10U;
    constexpr std::uint64_t longest_guess = std::uint64_t{4} << 20U;
    const std::uint64_t guess = held.empty()                ? first_request
                                : starts_with(held, "GGUF") ? std::min(std::uint64_t{3} * held.size(), longest_guess)
                                                            : 0;
    return std::max(guess, end - held.size());
}

// From `Content-Range: bytes 0-99/1234`, or else from a reply that is the whole file.
std::optional<std::uint64_t> whole_size(const HttpResponse& response, std::uint64_t start) {
    const std::string range = response.header("content-range");
    if (response.status == 206) return leading_number(range.substr(range.find('/') + 1));
    return response.broken_off ? leading_number(response.header("content-length")) : start + response.body.size();
}

}  // namespace

std::optional<kvsize::LoadError> FileStart::extend_to(std::uint64_t end, Session& session) {
    // A server may send less than it was asked for.
    while (bytes.size() < std::min(end, size.value_or(end))) {
        const std::uint64_t start = bytes.size();
        const std::uint64_t count = std::min(bytes_to_ask_for(bytes, end), size ? *size - start : ~std::uint64_t{0});
        const kvsize::Loaded<Session::Reply> reply =
            session.get(url, authorized, static_cast<std::size_t>(count), start);
        if (!reply) return reply.error();
        const HttpResponse& response = reply->response;
        if (response.status != 200 && response.status != 206) {
            refusal = response.status;
            refusal_code = response.header("x-error-code");
            return kvsize::LoadError{fmt::format("the server refuses the file (HTTP {})", response.status)};
        }
        if (response.status == 206 && !starts_with(response.header("content-range"), fmt::format("bytes {}-", start))) {
            return kvsize::LoadError{"the server sent another part of the file than was asked for"};
        }
        const std::optional<std::uint64_t> reported = whole_size(response, start);
        if (!size) size = reported;
        if (!size) {
            return kvsize::LoadError{"the server does not give the file's size; pipe it from curl to `kvsize -`"};
        }
        if (reported.value_or(*size) != *size || (response.body.empty() && start < *size)) {
            return kvsize::LoadError{
                "the server sent a file of another size than it listed; is a proxy or a login page in the way?"};
        }
        bytes += response.body;
        // The next range goes straight to where the hub keeps the file.
        authorized = authorized && reply->url == url;
        url = reply->url;
    }
    return std::nullopt;
}

}  // namespace calculator
