#include "scripted_hub.hpp"

#include <algorithm>
#include <hub/http.hpp>
#include <sstream>
#include <vector>

#include "fuzzing.hpp"

namespace {

struct Scripted {
    std::string url_part;
    calculator::HttpResponse response;
};

std::vector<Scripted> script;

Scripted read_reply(const std::string& text) {
    std::istringstream lines(text);
    Scripted reply;
    calculator::HttpResponse& response = reply.response;
    std::string line;
    std::getline(lines, reply.url_part);
    std::getline(lines, line);
    std::istringstream(line) >> response.status;
    while (std::getline(lines, line) && !line.empty()) {
        response.headers[line.substr(0, line.find(':'))] = line.substr(line.find(':') + 1);
    }
    std::getline(lines, response.body, fuzzing::reply_separator);
    response.redirect = response.header("location");
    response.retry_after_seconds = 3600;  // so that the client gives up, and does not sleep
    return reply;
}

}  // namespace

void fuzzing::script_replies(const std::string& replies) {
    script.clear();
    std::istringstream stream(replies);
    for (std::string reply; std::getline(stream, reply, reply_separator);) script.push_back(read_reply(reply));
}

calculator::HttpResponse calculator::http_get(const HttpRequest& request) {
    fuzzing::require(request.token.empty() || request.url.rfind(fuzzing::hub_endpoint + std::string("/"), 0) == 0);
    const auto found = std::find_if(script.begin(), script.end(), [&](const Scripted& reply) {
        return request.url.find(reply.url_part) != std::string::npos;
    });
    HttpResponse response;
    response.status = 404;
    if (found != script.end()) response = found->response;
    response.body.erase(0, request.range_start.value_or(0));
    response.broken_off = response.body.size() > request.most_bytes;
    if (response.broken_off) response.body.resize(request.most_bytes);
    return response;
}

std::string calculator::url_escaped(const std::string& text) { return text; }
std::string calculator::url_unescaped(const std::string& text) { return text; }
