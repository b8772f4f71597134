// A folder on this machine as Files.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "kvsize/io/files.hpp"
#include "kvsize/io/text.hpp"

namespace kvsize {
inline namespace v0_2 {

namespace detail {

inline std::string utf8_of(const std::filesystem::path& path) {
    const auto text = path.u8string();  // std::u8string from C++20 on
    return {text.begin(), text.end()};
}

inline std::string file_name(const std::filesystem::path& path) { return utf8_of(path.filename()); }

}  // namespace detail

inline std::filesystem::path path_of(std::string_view utf8) {
#if defined(__cpp_char8_t)
    return std::u8string(utf8.begin(), utf8.end());
#else
    return std::filesystem::u8path(utf8);
#endif
}

// Without hidden entries, such as .git and macOS's "._" companions. Empty if the folder cannot be read.
inline std::vector<std::filesystem::directory_entry> entries_of(const std::filesystem::path& folder) {
    std::vector<std::filesystem::directory_entry> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (!detail::starts_with(detail::file_name(entry->path()), ".")) entries.push_back(*entry);
    }
    return entries;
}

class Folder : public Files {
public:
    // Repositories keep a large quantization in a sub-folder, so one level of them is listed unless told otherwise.
    explicit Folder(std::filesystem::path path, std::uint32_t sub_folder_levels = 1)
        : path_(std::move(path)), levels_(sub_folder_levels) {}

    Loaded<std::vector<Entry>> list() override {
        std::vector<Entry> entries;
        add_entries("", levels_, entries);
        return entries;
    }

    Loaded<std::string> read(const std::string& name, std::uint64_t offset, std::size_t count) override {
        const std::filesystem::path path = path_ / path_of(name);
        std::error_code ignored;
        // Opening a named pipe would wait for a writer.
        if (std::filesystem::is_other(path, ignored)) {
            return LoadError{"this is a named pipe or a device, not a regular file"};
        }
        std::ifstream file(path, std::ios::binary);
        if (!file) return LoadError{"cannot open the file: it does not exist, or is not readable"};
        std::string bytes(count, '\0');
        if (!file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(count))) {
            return LoadError{"cannot read the file as far as byte " + std::to_string(offset + count)};
        }
        return bytes;
    }

    std::string locate(const std::string& name) const override {
        return detail::utf8_of(name.empty() ? path_ : path_ / path_of(name));
    }

private:
    void add_entries(const std::string& prefix, std::uint32_t levels, std::vector<Entry>& entries) const {
        for (const std::filesystem::directory_entry& entry : entries_of(path_ / path_of(prefix))) {
            const std::string name = prefix + detail::file_name(entry.path());
            std::error_code error;
            if (entry.is_directory(error)) {
                if (levels != 0) add_entries(name + "/", levels - 1, entries);
            } else {
                // A pipe or a broken link has no size. One byte gets it read, and read() says what is wrong with it.
                const std::uintmax_t size = entry.file_size(error);
                entries.push_back({name, error ? 1 : size});
            }
        }
    }

    std::filesystem::path path_;
    std::uint32_t levels_;
};

}  // namespace v0_2
}  // namespace kvsize
