// The `kvsize` command: the calculator, with a terminal, an environment, threads and the network.
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <new>
#include <thread>

#include "calculator.hpp"
#include "hub/network.hpp"
#include "threads.hpp"
#include "yaml.hpp"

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

std::optional<std::string> output_of(const char* command) {
#ifdef _WIN32
    const std::string quiet = std::string(command) + " 2>NUL";
#else
    const std::string quiet = std::string(command) + " 2>/dev/null";
#endif
    std::FILE* pipe = popen(quiet.c_str(), "r");
    if (pipe == nullptr) return std::nullopt;
    std::string text(std::size_t{1} << 16U, '\0');
    text.resize(std::fread(text.data(), 1, text.size(), pipe));
    return pclose(pipe) == 0 ? std::optional(text) : std::nullopt;
}

void run_on_all_cores(std::size_t count, const std::function<void(std::size_t)>& task) {
    calculator::run_on_threads(std::thread::hardware_concurrency(), count, task);
}

void show_progress(const std::string& line) { std::fprintf(stderr, "\r%s\033[K", line.c_str()); }

calculator::Host this_machine() {
    calculator::Host host;
    host.variable = variable;
    host.input = &std::cin;
    host.run_tasks = run_on_all_cores;
    host.colour = wants_colour();
    host.connect = calculator::connect;
    if (isatty(fileno(stderr)) != 0 && variable("TERM") != "dumb") host.show_progress = show_progress;
    host.output_of = output_of;
    host.yaml_as_json = calculator::yaml_as_json;
    return host;
}

int fail(const char* message) {
    std::fprintf(stderr, "kvsize: %s\n", message);
    return static_cast<int>(Status::bad_input);
}

// std::bad_alloc would not do: a JSON tree allocates while it is destroyed.
void exit_when_out_of_memory() {
    // Printing can make the stack grow, and so some address space is kept back for it.
    static void* const spare = ::operator new (std::size_t{256} << 10U);
    std::set_new_handler([] {
        static std::once_flag first_thread;
        std::call_once(first_thread, [] {
            ::operator delete(spare);
            std::_Exit(fail("out of memory"));
        });
    });
}

}  // namespace

int main(int argc, char** argv) {
    exit_when_out_of_memory();
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
#endif
    const calculator::Reply reply = calculator::run({argv + 1, argv + argc}, this_machine());
    if (reply.status == Status::bad_input) return fail(reply.text.c_str());
    if (std::fwrite(reply.text.data(), 1, reply.text.size(), stdout) != reply.text.size() || std::fflush(stdout) != 0) {
        return fail("cannot write to standard output");
    }
    return static_cast<int>(reply.status);
}
