// The files of one model, wherever they are kept: a folder, a hub repository, or what was dropped on a page.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "kvsize/io/loaded.hpp"

namespace kvsize {
inline namespace v0_2 {

class Files {
public:
    struct Entry {
        std::string name;  // in UTF-8, with a slash after each sub-folder
        std::uint64_t size = 0;
    };

    Files() = default;
    Files(const Files&) = delete;
    Files& operator=(const Files&) = delete;
    Files(Files&&) = delete;
    Files& operator=(Files&&) = delete;
    virtual ~Files() = default;

    // In any order.
    virtual Loaded<std::vector<Entry>> list() = 0;

    // Exactly `count` bytes, which lie within the listed size. A reader goes through a file from its start, and stops
    // soon after the header. With LoadOptions::run_tasks, different files are read at the same time.
    virtual Loaded<std::string> read(const std::string& name, std::uint64_t offset, std::size_t count) = 0;

    // What a message calls the file. The empty name stands for all of them.
    virtual std::string locate(const std::string& name) const { return name; }
};

}  // namespace v0_2
}  // namespace kvsize
