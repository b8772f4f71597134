// The `kvsize` command: the calculator, with a terminal, an environment and threads.
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <iostream>
#include <new>
#include <thread>

#include "calculator.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

namespace {

using calculator::Status;

std::optional<std::string> variable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

bool wants_colour() {
    return isatty(fileno(stdout)) != 0 && variable("NO_COLOR").value_or("").empty() &&
           variable("TERM").value_or("dumb") != "dumb";
}

void run_on_all_cores(std::size_t count, const std::function<void(std::size_t)>& task) {
    std::atomic<std::size_t> next{0};
    const auto work = [&] {
        for (std::size_t i = next++; i < count; i = next++) task(i);
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min<std::size_t>(count, std::thread::hardware_concurrency())) {
        helpers.push_back(std::async(work));
    }
    work();
    for (std::future<void>& helper : helpers) helper.get();
}

int fail(const char* message) {
    std::fprintf(stderr, "kvsize: %s\n", message);
    return static_cast<int>(Status::bad_input);
}

}  // namespace

int main(int argc, char** argv) {
    // std::bad_alloc would not do: a JSON tree allocates while it is destroyed.
    std::set_new_handler([] { std::_Exit(fail("out of memory")); });
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
#endif
    const calculator::Reply reply =
        calculator::run({argv + 1, argv + argc}, {variable, &std::cin, run_on_all_cores, wants_colour()});
    if (reply.status == Status::bad_input) return fail(reply.text.c_str());
    if (std::fwrite(reply.text.data(), 1, reply.text.size(), stdout) != reply.text.size() || std::fflush(stdout) != 0) {
        return fail("cannot write to standard output");
    }
    return static_cast<int>(reply.status);
}
