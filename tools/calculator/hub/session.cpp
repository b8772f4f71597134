#include "hub/session.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <kvsize/io/hub_cache.hpp>

#include "hub/variables.hpp"
#include "text.hpp"
#include "threads.hpp"

namespace calculator {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_connections = 32;
constexpr int most_redirects = 10;
constexpr int most_attempts = 5;
constexpr std::chrono::seconds longest_wait = 60s;

// The file has a section for each login, with a line `hf_token = ...`.
std::string token_of_profile(const std::string& profile, const std::filesystem::path& stored_tokens) {
    std::ifstream file(stored_tokens);
    std::string section;
    for (std::string line; std::getline(file, line);) {
        if (starts_with(line, "[")) section = line.substr(1, line.rfind(']') - 1);
        if (section == "oauth-" + profile && starts_with(line, "hf_token")) return line.substr(line.find('=') + 1);
    }
    return {};
}

std::string find_token(const Host& host) {
    std::string token = first_variable(host, {"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"});
    const std::filesystem::path file =
        kvsize::path_in_variable("HF_TOKEN_PATH", kvsize::hub_home_folder(host.variable) / "token", host.variable);
    std::error_code ignored;
    if (token.empty() && std::filesystem::is_regular_file(file, ignored)) std::ifstream(file) >> token;
    // A profile's token replaces every other, even if it has none.
    if (const std::string profile = first_variable(host, {"HF_PROFILE"}); !profile.empty()) {
        token = token_of_profile(profile, file.parent_path() / "stored_tokens");
    }
    // A line break would start another header.
    token.erase(std::remove_if(token.begin(), token.end(), [](char c) { return c <= ' ' || c > '~'; }), token.end());
    return is_switched_on(host, {"HF_HUB_DISABLE_IMPLICIT_TOKEN"}) ? "" : token;
}

// The variables are those that huggingface_hub's HTTP client reads.
HttpRequest request_for(const std::string& url, const Host& host) {
    constexpr std::uint64_t default_timeout = 10;
    constexpr std::uint64_t longest_timeout = 3600;
    HttpRequest request;
    request.url = url;
    const std::uint64_t timeout = leading_number(first_variable(host, {"HF_HUB_DOWNLOAD_TIMEOUT"})).value_or(0);
    request.timeout_seconds = static_cast<long>(timeout != 0 ? std::min(timeout, longest_timeout) : default_timeout);
    request.proxy = starts_with(lower_case(url), "https:")
                        ? first_variable(host, {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"})
                        : first_variable(host, {"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"});
    request.no_proxy = first_variable(host, {"no_proxy", "NO_PROXY"});
    request.certificates_file = first_variable(host, {"SSL_CERT_FILE"});
    request.certificates_folder = first_variable(host, {"SSL_CERT_DIR"});
    return request;
}

// The hub's own header is `RateLimit: "api";r=0;t=55`, where t is the seconds until its window ends.
std::uint64_t seconds_asked_for(const HttpResponse& response) {
    const std::string limit = response.header("ratelimit");
    const std::size_t at = limit.rfind("t=");
    if (response.status != 429 || at == std::string::npos) return response.retry_after_seconds;
    return std::max(response.retry_after_seconds, leading_number(limit.substr(at + 2)).value_or(0));
}

std::string server_of(const std::string& url) {
    const std::string shown = shown_url(url);
    return shown.substr(0, shown.find('/', shown.find("//") + 2));
}

}  // namespace

std::string shown_url(const std::string& url) {
    std::string shown = url.substr(0, url.find_first_of("?#"));
    const std::size_t scheme = shown.find("//");
    const std::size_t start = scheme == std::string::npos ? 0 : scheme + 2;
    const std::size_t at = shown.rfind('@', shown.find('/', start));
    if (at != std::string::npos && at >= start) shown.erase(start, at + 1 - start);
    return shown;
}

Session::Session(Host host, std::string subject)
    : host_(std::move(host)), subject_(std::move(subject)), token_(find_token(host_)) {
    if (host_.show_progress && !is_switched_on(host_, {"HF_HUB_DISABLE_PROGRESS_BARS"})) {
        progress_ = std::thread([this] { report_progress(); });
    }
}

Session::~Session() {
    {
        const std::lock_guard<std::mutex> lock(mutex_);
        finished_ = true;
    }
    changed_.notify_all();
    if (progress_.joinable()) progress_.join();
}

void Session::report_progress() {
    constexpr std::size_t longest_subject = 32;  // so that the line does not wrap
    const std::string subject =
        safe_text(subject_.substr(subject_.size() - std::min(subject_.size(), longest_subject)));
    std::unique_lock<std::mutex> lock(mutex_);
    const auto finished = [this] { return finished_; };
    if (changed_.wait_for(lock, 1s, finished)) return;
    for (bool done = false; !done; done = changed_.wait_for(lock, 200ms, finished)) {
        host_.show_progress(waiting_ != 0
                                ? fmt::format("Reading {}: waiting to try again", subject)
                                : fmt::format("Reading {}: {}, {}", subject, counted(requests_.load(), "request"),
                                              kvsize::Bytes{bytes_.load()}));
    }
    host_.show_progress("");
}

kvsize::LoadError Session::fail(const std::string& message) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!failure_) failure_ = kvsize::LoadError{message};
    changed_.notify_all();
    return *failure_;
}

kvsize::Loaded<HttpResponse> Session::get_with_retries(const HttpRequest& request) {
    const std::string server = server_of(request.url);
    std::chrono::milliseconds pause = 0ms;
    for (int attempt = 1;; ++attempt) {
        {
            std::unique_lock<std::mutex> lock(mutex_);
            waiting_ += attempt > 1 ? 1U : 0U;
            const bool failed = changed_.wait_for(lock, pause, [this] { return failure_.has_value(); });
            waiting_ -= attempt > 1 ? 1U : 0U;
            if (failed) return failure_.value_or(kvsize::LoadError{});
        }
        HttpResponse response = http_get(request);
        ++requests_;
        bytes_ += response.body.size();
        const bool interrupted = response.failure == HttpResponse::Failure::interrupted;
        if (response.failure == HttpResponse::Failure::unreachable || (interrupted && attempt == most_attempts)) {
            return fail(fmt::format("cannot reach {} ({}); check the network and any proxy, or give a local file",
                                    server, response.message));
        }
        const bool may_pass = interrupted || response.status == 408 || response.status == 429 || response.status >= 500;
        if (!may_pass) return response;
        const std::uint64_t asked = seconds_asked_for(response);
        if (attempt == most_attempts || asked > static_cast<std::uint64_t>(longest_wait.count())) {
            return fail(fmt::format("{} {} (HTTP {}); try again {}", server,
                                    response.status == 429 ? "is limiting requests" : "is failing", response.status,
                                    asked != 0 ? fmt::format("in {} seconds", asked) : "later"));
        }
        pause = std::max<std::chrono::milliseconds>(
            attempt == 1 ? 250ms : 2 * std::min<std::chrono::milliseconds>(pause, 2s), std::chrono::seconds(asked));
    }
}

kvsize::Loaded<Session::Reply> Session::get(const std::string& url, bool authorized, std::size_t most_bytes,
                                            std::optional<std::uint64_t> range_start) {
    std::string place = url;
    for (int hop = 0; hop <= most_redirects; ++hop) {
        if (!starts_with(lower_case(place), "http://") && !starts_with(lower_case(place), "https://")) {
            return fail(fmt::format("{} is not an HTTP address", in_quotes(shown_url(place))));
        }
        HttpRequest request = request_for(place, host_);
        if (authorized && hop == 0) request.token = token_;
        request.most_bytes = most_bytes;
        request.range_start = range_start;
        kvsize::Loaded<HttpResponse> response = get_with_retries(request);
        if (!response) return response.error();
        if (response->redirect.empty()) return Reply{*std::move(response), place};
        place = response->redirect;
    }
    return fail(fmt::format("{} redirects more than {} times", server_of(url), most_redirects));
}

void Session::run_tasks(std::size_t count, const std::function<void(std::size_t)>& task) {
    run_on_threads(most_connections, count, task);
}

}  // namespace calculator
