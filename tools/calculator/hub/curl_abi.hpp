// The part of libcurl's interface that kvsize calls. It has been stable since 2019, and declaring it here lets the
// calculator be built where libcurl's headers are not installed. Where they are, they check it.
#pragma once

#include <cstddef>

#if __has_include(<curl/curl.h>)
#include <curl/curl.h>
#define KVSIZE_CURL_CONSTANT(name, theirs, value) \
    inline constexpr int name = value;            \
    static_assert((name) == (theirs))
#else
#define KVSIZE_CURL_CONSTANT(name, theirs, value) inline constexpr int name = value
#endif

namespace calculator::curl {

KVSIZE_CURL_CONSTANT(write_data, CURLOPT_WRITEDATA, 10001);
KVSIZE_CURL_CONSTANT(url, CURLOPT_URL, 10002);
KVSIZE_CURL_CONSTANT(proxy, CURLOPT_PROXY, 10004);
KVSIZE_CURL_CONSTANT(range, CURLOPT_RANGE, 10007);
KVSIZE_CURL_CONSTANT(write_function, CURLOPT_WRITEFUNCTION, 20011);
KVSIZE_CURL_CONSTANT(user_agent, CURLOPT_USERAGENT, 10018);
KVSIZE_CURL_CONSTANT(low_speed_limit, CURLOPT_LOW_SPEED_LIMIT, 19);
KVSIZE_CURL_CONSTANT(low_speed_time, CURLOPT_LOW_SPEED_TIME, 20);
KVSIZE_CURL_CONSTANT(http_header, CURLOPT_HTTPHEADER, 10023);
KVSIZE_CURL_CONSTANT(header_data, CURLOPT_HEADERDATA, 10029);
KVSIZE_CURL_CONSTANT(ca_info, CURLOPT_CAINFO, 10065);
KVSIZE_CURL_CONSTANT(connect_timeout, CURLOPT_CONNECTTIMEOUT, 78);
KVSIZE_CURL_CONSTANT(header_function, CURLOPT_HEADERFUNCTION, 20079);
KVSIZE_CURL_CONSTANT(ca_path, CURLOPT_CAPATH, 10097);
KVSIZE_CURL_CONSTANT(no_signal, CURLOPT_NOSIGNAL, 99);
KVSIZE_CURL_CONSTANT(no_proxy, CURLOPT_NOPROXY, 10177);

KVSIZE_CURL_CONSTANT(response_code, CURLINFO_RESPONSE_CODE, 0x200002);
KVSIZE_CURL_CONSTANT(redirect_url, CURLINFO_REDIRECT_URL, 0x10001F);
KVSIZE_CURL_CONSTANT(retry_after, CURLINFO_RETRY_AFTER, 0x600039);

KVSIZE_CURL_CONSTANT(global_default, CURL_GLOBAL_DEFAULT, 3);
KVSIZE_CURL_CONSTANT(ok, CURLE_OK, 0);
KVSIZE_CURL_CONSTANT(partial_file, CURLE_PARTIAL_FILE, 18);
KVSIZE_CURL_CONSTANT(got_nothing, CURLE_GOT_NOTHING, 52);
KVSIZE_CURL_CONSTANT(send_error, CURLE_SEND_ERROR, 55);
KVSIZE_CURL_CONSTANT(receive_error, CURLE_RECV_ERROR, 56);
KVSIZE_CURL_CONSTANT(http2_stream, CURLE_HTTP2_STREAM, 92);

struct Functions {
    int (*global_init)(long flags);
    void* (*easy_init)();
    void (*easy_reset)(void* handle);
    int (*easy_setopt)(void* handle, int option, ...);
    int (*easy_perform)(void* handle);
    int (*easy_getinfo)(void* handle, int what, ...);
    const char* (*easy_strerror)(int code);
    char* (*easy_escape)(void* handle, const char* text, int length);
    char* (*easy_unescape)(void* handle, const char* text, int length, int* result_length);
    void (*free)(void* text);
    void* (*slist_append)(void* list, const char* line);
    void (*slist_free_all)(void* list);
};

}  // namespace calculator::curl
