// Runs tasks on several threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <vector>

namespace calculator {

#ifdef __EMSCRIPTEN__
inline constexpr bool has_threads = false;
#else
inline constexpr bool has_threads = true;
#endif

// The calling thread is one of them.
inline void run_on_threads(std::size_t most_threads, std::size_t count, const std::function<void(std::size_t)>& task) {
    std::atomic<std::size_t> next{0};
    const auto work = [&] {
        for (std::size_t i = next++; i < count; i = next++) task(i);
    };
    std::vector<std::future<void>> helpers;
    while (has_threads && helpers.size() + 1 < std::min(count, most_threads)) helpers.push_back(std::async(work));
    work();
    for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace calculator
