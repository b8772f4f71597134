#include "transport.hpp"

#include <cctype>
#include <charconv>
#include <map>
#include <utility>

#include "hub/http.hpp"
#include "hub/network.hpp"
#include "text.hpp"

namespace calculator {
namespace {

std::string hub;
std::map<std::string, HttpResponse> replies;
std::map<std::string, web::Json> wanted;

HttpResponse unreachable(const std::string& why) {
    HttpResponse response;
    response.failure = HttpResponse::Failure::unreachable;
    response.message = why;
    return response;
}

}  // namespace

HttpResponse http_get(const HttpRequest& request) {
    // Otherwise a link could send its reader's browser anywhere.
    if (!starts_with(request.url, hub + "/")) return unreachable("this page reads only from the hub");
    const web::Json start = request.range_start ? web::Json(*request.range_start) : web::Json();
    const std::string key = fmt::format("{} {} {}", start.dump(), request.most_bytes, request.url);
    if (const auto found = replies.find(key); found != replies.end()) return found->second;
    wanted[key] = {{"key", key}, {"url", request.url}, {"start", start}, {"most", request.most_bytes}};
    HttpResponse not_yet;
    not_yet.status = 404;  // after which the client goes on to the other shards
    return not_yet;
}

std::string url_escaped(const std::string& text) {
    std::string escaped;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        const bool plain = std::isalnum(byte) != 0 || c == '-' || c == '.' || c == '_' || c == '~';
        escaped += plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
    }
    return escaped;
}

std::string url_unescaped(const std::string& text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char byte = 0;
        const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                               std::from_chars(&text[i + 1], &text[i + 3], byte, 16).ptr == &text[i + 3];
        plain += is_escape ? static_cast<char>(byte) : text[i];
        if (is_escape) i += 2;
    }
    return plain;
}

namespace web {

void use_hub(const std::string& endpoint) { hub = endpoint; }

Host host_with_hub() {
    Host host;
    host.connect = connect;
    host.variable = [](const std::string& name) { return name == "HF_ENDPOINT" ? std::optional(hub) : std::nullopt; };
    return host;
}

bool awaits_replies() { return !wanted.empty(); }

Json take_wanted() {
    Json list = Json::array();
    for (const auto& [key, request] : std::exchange(wanted, {})) list.push_back(request);
    return list;
}

void give_reply(const Json& reply, std::string body) {
    HttpResponse response;
    reply.at("status").get_to(response.status);
    reply.at("headers").get_to(response.headers);
    reply.at("brokenOff").get_to(response.broken_off);
    response.body = std::move(body);
    // The client would wait and try again, and would only get this same reply.
    if (response.status == 429 || response.status >= 500) {
        response = unreachable(fmt::format("HTTP {}; try again later", response.status));
    }
    if (const std::string failure = reply.at("failure"); !failure.empty()) response = unreachable(failure);
    replies[reply.at("key")] = std::move(response);
}

void forget_replies() { replies.clear(); }

}  // namespace web
}  // namespace calculator
