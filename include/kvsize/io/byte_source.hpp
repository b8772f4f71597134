// Bytes from memory, a stream or one of some Files, read no further than a header needs.
#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "kvsize/io/folder.hpp"
#include "kvsize/io/model_file.hpp"
#include "kvsize/io/text.hpp"

namespace kvsize {
inline namespace v0_2 {

class ByteSource {
public:
    explicit ByteSource(std::string_view bytes) : window_(bytes), fetched_(bytes.size()), size_(bytes.size()) {}
    explicit ByteSource(std::istream& stream) : stream_(&stream) {}
    explicit ByteSource(const std::filesystem::path& path) : file_(path, std::ios::binary), stream_(&file_) {
        std::error_code error;
        const std::uintmax_t size = std::filesystem::file_size(path, error);
        if (!error) size_ = size;  // a pipe has none
    }
    ByteSource(Files& files, Files::Entry entry) : files_(&files), name_(std::move(entry.name)), size_(entry.size) {}
    ByteSource(const ByteSource&) = delete;
    ByteSource& operator=(const ByteSource&) = delete;
    ByteSource(ByteSource&&) = delete;
    ByteSource& operator=(ByteSource&&) = delete;
    ~ByteSource() = default;

    bool is_open() const { return stream_ != &file_ || file_.is_open(); }
    std::optional<std::uint64_t> size() const { return size_; }
    // Why the Files gave no more bytes. To a reader, that looks like the end of the input.
    const std::optional<LoadError>& failure() const { return failure_; }
    std::uint64_t offset() const { return fetched_ - window_.size(); }

    // At least the next `count` bytes, or all that are left. Valid until the next call.
    std::string_view peek(std::size_t count) {
        if (window_.size() < count && stream_ != nullptr) fetch_from_stream(count);
        if (window_.size() < count && files_ != nullptr) fetch_from_files(count);
        return window_;
    }

    // Returns false if the input ends first.
    bool skip(std::uint64_t count) {
        while (count > window_.size()) {
            count -= window_.size();
            window_ = {};
            if (peek(1).empty()) return false;
        }
        window_.remove_prefix(static_cast<std::size_t>(count));
        return true;
    }

private:
    static constexpr std::size_t chunk = std::size_t{64} << 10U;

    // In pieces, so that a large header is not held twice.
    void fetch_from_files(std::size_t count) {
        constexpr std::uint64_t largest_piece = std::uint64_t{8} << 20U;
        auto wanted =
            detail::lesser<std::uint64_t>(detail::greater(count - window_.size(), chunk), size_.value_or(0) - fetched_);
        if (wanted == 0 || failure_) return;
        buffer_.erase(0, buffer_.size() - window_.size());
        buffer_.reserve(buffer_.size() + static_cast<std::size_t>(wanted));
        while (wanted != 0 && !failure_) {
            const auto piece = static_cast<std::size_t>(detail::lesser(wanted, largest_piece));
            const Loaded<std::string> bytes = files_->read(name_, fetched_, piece);
            if (bytes && bytes->size() == piece) {
                buffer_ += *bytes;
                fetched_ += piece;
                wanted -= piece;
            } else {
                failure_ = bytes ? LoadError{"the file is not of the size that was listed"} : bytes.error();
            }
        }
        window_ = buffer_;
    }

    // Grows with the bytes that arrive, not with the count that a header claims.
    void fetch_from_stream(std::size_t count) {
        std::size_t held = window_.size();
        if (held != 0) std::memmove(buffer_.data(), window_.data(), held);
        while (held < count && stream_->good()) {
            const std::uint64_t left =
                size_ && *size_ >= fetched_ ? *size_ - fetched_ + 1 : detail::greater(held, chunk);
            const auto wanted =
                static_cast<std::size_t>(detail::lesser<std::uint64_t>(detail::greater(count - held, chunk), left));
            if (buffer_.size() < held + wanted) buffer_.resize(held + wanted);
            const auto got =
                static_cast<std::size_t>(stream_->read(&buffer_[held], static_cast<std::streamsize>(wanted)).gcount());
            held += got;
            fetched_ += got;
        }
        window_ = {buffer_.data(), held};
    }

    std::ifstream file_;
    std::istream* stream_ = nullptr;
    Files* files_ = nullptr;
    std::string name_;
    std::optional<LoadError> failure_;
    std::string buffer_;
    std::string_view window_;
    std::uint64_t fetched_ = 0;
    std::optional<std::uint64_t> size_;
};

namespace detail {

template <class Integer>
Integer little_endian(const char* bytes) {
    Integer n = 0;
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (std::size_t i = sizeof n; i-- > 0;) n = static_cast<Integer>(n << 8U | static_cast<unsigned char>(bytes[i]));
#else
    std::memcpy(&n, bytes, sizeof n);
#endif
    return n;
}

inline LoadError in_file(const std::string& place, LoadError error) {
    if (!place.empty()) error.message.insert(0, place + ": ");
    return error;
}

// Why these bytes are no model, if they are one of the things that people save by mistake.
inline const char* known_mistake(ByteSource& source) {
    if (!source.is_open()) return "cannot open the file: it does not exist, or is not readable";
    std::string_view start = source.peek(256).substr(0, 256);
    if (start.size() > 8 && start[7] == '\0' && start[6] == '\0' && start[8] == '{') return nullptr;  // safetensors
    if (starts_with(start, "\xFF\xFE") || starts_with(start, "\xFE\xFF") || starts_with(start, {"{\0", 2}) ||
        starts_with(start, {"\0{", 2})) {
        return "the text is UTF-16; save it as UTF-8";
    }
    if (starts_with(start, "PK\x03\x04")) {
        return "this is a zip archive or a PyTorch pickle; give config.json, GGUF or safetensors";
    }
    if (starts_with(start, "\x1F\x8B")) return "this is a gzip archive; unpack it first";
    if (starts_with(start, "\xEF\xBB\xBF")) start.remove_prefix(3);
    start.remove_prefix(lesser(start.find_first_not_of(" \t\r\n"), start.size()));
    if (start.empty() && source.peek(256).size() < 256) return "the file is empty";
    if (starts_with(start, "version https://git-lfs")) {
        return "this is a Git LFS pointer, not the file itself; run `git lfs pull`";
    }
    if (starts_with(start, "```")) return "the text is inside a Markdown code fence; remove it";
    if (starts_with(start, "<")) return "this is a saved web page (HTML); download the raw file";
    return nullptr;
}

}  // namespace detail
}  // namespace v0_2
}  // namespace kvsize
