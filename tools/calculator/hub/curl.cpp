// HTTP by libcurl, which is loaded on first use so that a local answer does not wait for it.
#include "hub/http.hpp"

#include <algorithm>
#include <kvsize/kvsize.hpp>
#include <memory>
#include <mutex>
#include <vector>

#include "hub/curl_abi.hpp"
#include "input_error.hpp"
#include "text.hpp"

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace calculator {
namespace {

#ifdef _WIN32
constexpr const char* library_names[] = {"libcurl.dll", "libcurl-x64.dll", "libcurl-4.dll"};
void* open_library(const char* name) { return LoadLibraryExA(name, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS); }
void* symbol(void* library, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}
#else
constexpr const char* library_names[] = {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"};
void* open_library(const char* name) { return dlopen(name, RTLD_LAZY); }
void* symbol(void* library, const char* name) { return dlsym(library, name); }
#endif

curl::Functions load_functions() {
    void* library = nullptr;
    for (const char* name : library_names) library = library != nullptr ? library : open_library(name);
    const auto bind = [library](auto& function, const char* name) {
        void* address = library != nullptr ? symbol(library, name) : nullptr;
        if (address == nullptr) {
            throw InputError("reading from the network needs libcurl; install it, or give a local file");
        }
        function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(address);
    };
    curl::Functions all{};
    bind(all.global_init, "curl_global_init");
    bind(all.easy_init, "curl_easy_init");
    bind(all.easy_reset, "curl_easy_reset");
    bind(all.easy_setopt, "curl_easy_setopt");
    bind(all.easy_perform, "curl_easy_perform");
    bind(all.easy_getinfo, "curl_easy_getinfo");
    bind(all.easy_strerror, "curl_easy_strerror");
    bind(all.easy_escape, "curl_easy_escape");
    bind(all.easy_unescape, "curl_easy_unescape");
    bind(all.free, "curl_free");
    bind(all.slist_append, "curl_slist_append");
    bind(all.slist_free_all, "curl_slist_free_all");
    all.global_init(curl::global_default);
    return all;
}

const curl::Functions& libcurl() {
    static const curl::Functions functions = load_functions();
    return functions;
}

// A handle keeps its connections open, so it goes back to a pool. The pool lasts as long as the process does.
class Handle {
public:
    Handle() {
        const std::lock_guard<std::mutex> lock(pool().mutex);
        if (pool().idle.empty()) pool().idle.push_back(libcurl().easy_init());
        handle_ = pool().idle.back();
        pool().idle.pop_back();
        if (handle_ == nullptr) throw InputError("libcurl could not be started");
    }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    Handle(Handle&&) = delete;
    Handle& operator=(Handle&&) = delete;
    ~Handle() {
        libcurl().easy_reset(handle_);
        const std::lock_guard<std::mutex> lock(pool().mutex);
        pool().idle.push_back(handle_);
    }

    void* get() const { return handle_; }

    template <class Value>
    void set(int option, Value value) const {
        libcurl().easy_setopt(handle_, option, value);
    }

    template <class Value>
    Value info(int what) const {
        Value value{};
        libcurl().easy_getinfo(handle_, what, &value);
        return value;
    }

private:
    struct Pool {
        std::mutex mutex;
        std::vector<void*> idle;
    };

    static Pool& pool() {
        static Pool& only = *new Pool;
        return only;
    }

    void* handle_ = nullptr;
};

struct Transfer {
    const HttpRequest& request;
    const Handle& handle;
    HttpResponse response = {};
    std::uint64_t passed_over = 0;
};

std::size_t take_header(const char* data, std::size_t /*one*/, std::size_t size, Transfer* transfer) {
    const std::string_view line(data, size);
    if (starts_with(line, "HTTP/")) transfer->response.headers.clear();  // those were a proxy's
    const std::size_t colon = line.find(':');
    const std::size_t first = colon == std::string_view::npos ? colon : line.find_first_not_of(" \t\r\n", colon + 1);
    if (first != std::string_view::npos) {
        transfer->response.headers[lower_case(line.substr(0, colon))] =
            line.substr(first, line.find_last_not_of(" \t\r\n") + 1 - first);
    }
    return size;
}

// Returning less than `size` breaks the transfer off.
std::size_t take_body(const char* data, std::size_t /*one*/, std::size_t size, Transfer* transfer) {
    std::string_view bytes(data, size);
    if (transfer->handle.info<long>(curl::response_code) == 200) {  // the whole file, whatever was asked for
        const std::uint64_t unwanted = transfer->request.range_start.value_or(0) - transfer->passed_over;
        bytes.remove_prefix(static_cast<std::size_t>(std::min<std::uint64_t>(unwanted, size)));
        transfer->passed_over += size - bytes.size();
    }
    HttpResponse& response = transfer->response;
    const std::size_t room = transfer->request.most_bytes - response.body.size();
    response.body.append(bytes.substr(0, room));
    response.broken_off = bytes.size() > room;
    return response.broken_off ? 0 : size;
}

HttpResponse::Failure failure_of(int code) {
    for (const int passing :
         {curl::partial_file, curl::got_nothing, curl::send_error, curl::receive_error, curl::http2_stream}) {
        if (code == passing) return HttpResponse::Failure::interrupted;
    }
    return HttpResponse::Failure::unreachable;
}

std::string taken(char* text) {
    const std::unique_ptr<char, void (*)(void*)> owner(text, libcurl().free);
    return text != nullptr ? text : "";
}

}  // namespace

HttpResponse http_get(const HttpRequest& request) {
    constexpr long stalled_bytes_a_second = 1024;
    const Handle handle;
    Transfer transfer{request, handle};
    const std::unique_ptr<void, void (*)(void*)> headers(
        request.token.empty() ? nullptr
                              : libcurl().slist_append(nullptr, ("Authorization: Bearer " + request.token).c_str()),
        libcurl().slist_free_all);
    handle.set(curl::url, request.url.c_str());
    handle.set(curl::http_header, headers.get());
    handle.set(curl::user_agent, fmt::format("kvsize/{}", kvsize::version).c_str());
    if (const std::optional<std::uint64_t> start = request.range_start) {
        handle.set(curl::range, fmt::format("{}-{}", *start, *start + request.most_bytes - 1).c_str());
    }
    handle.set(curl::no_signal, 1L);
    handle.set(curl::connect_timeout, request.timeout_seconds);
    handle.set(curl::low_speed_time, request.timeout_seconds);
    handle.set(curl::low_speed_limit, stalled_bytes_a_second);
    handle.set(curl::proxy, request.proxy.c_str());
    handle.set(curl::no_proxy, request.no_proxy.c_str());
    if (!request.certificates_file.empty()) handle.set(curl::ca_info, request.certificates_file.c_str());
    if (!request.certificates_folder.empty()) handle.set(curl::ca_path, request.certificates_folder.c_str());
    handle.set(curl::header_function, take_header);
    handle.set(curl::header_data, &transfer);
    handle.set(curl::write_function, take_body);
    handle.set(curl::write_data, &transfer);

    const int code = libcurl().easy_perform(handle.get());
    HttpResponse& response = transfer.response;
    if (code != curl::ok && !response.broken_off) {
        response.failure = failure_of(code);
        response.message = libcurl().easy_strerror(code);
    }
    response.status = handle.info<long>(curl::response_code);
    if (const char* redirect = handle.info<const char*>(curl::redirect_url)) response.redirect = redirect;
    response.retry_after_seconds =
        static_cast<std::uint64_t>(std::max<std::int64_t>(handle.info<std::int64_t>(curl::retry_after), 0));
    return std::move(response);
}

std::string url_escaped(const std::string& text) {
    return taken(libcurl().easy_escape(Handle().get(), text.c_str(), 0));
}

std::string url_unescaped(const std::string& text) {
    return taken(libcurl().easy_unescape(Handle().get(), text.c_str(), 0, nullptr));
}

}  // namespace calculator
