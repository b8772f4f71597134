// The requests for one model: redirects, retries, the token, and progress.
#pragma once

#include <atomic>
#include <condition_variable>
#include <kvsize/io/loaded.hpp>
#include <mutex>
#include <string>
#include <thread>

#include "calculator.hpp"
#include "hub/http.hpp"

namespace calculator {

// Without a user name, a password or a query, any of which can be a secret.
std::string shown_url(const std::string& url);

class Session {
public:
    struct Reply {
        HttpResponse response;
        std::string url;  // that gave it, after any redirects
    };

    // `subject` is what the progress line calls the model.
    Session(Host host, std::string subject);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    Session(Session&&) = delete;
    Session& operator=(Session&&) = delete;
    ~Session();

    const Host& host() const { return host_; }
    bool has_token() const { return !token_.empty(); }

    // A reply of any status that is final. An error means that there was none, and then later requests fail at once.
    // With `authorized`, the first request carries the token, so `url` must be the hub's.
    kvsize::Loaded<Reply> get(const std::string& url, bool authorized, std::size_t most_bytes,
                              std::optional<std::uint64_t> range_start = std::nullopt);

    // Runs the tasks on as many threads as there may be connections to one server.
    static void run_tasks(std::size_t count, const std::function<void(std::size_t)>& task);

private:
    kvsize::Loaded<HttpResponse> get_with_retries(const HttpRequest& request);
    kvsize::LoadError fail(const std::string& message);
    void report_progress();

    Host host_;
    std::string subject_;
    std::string token_;
    std::atomic<std::uint64_t> requests_{0};
    std::atomic<std::uint64_t> bytes_{0};
    std::atomic<std::uint64_t> waiting_{0};  // requests that wait to be tried again

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<kvsize::LoadError> failure_;
    bool finished_ = false;
    std::thread progress_;
};

}  // namespace calculator
